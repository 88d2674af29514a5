"""What a job found: the command's JSON, with its text and its report."""
import html
import json
import os
from collections.abc import Callable
from typing import Any

import pandas as pd

from ._native import core
from ._requests import PathLike, path_text
from ._work import at_once, warn, watched


class Report:
    """One HTML page that needs no network. As the last value of a notebook's cell, it shows there."""

    def __init__(self, page: str) -> None:
        self.html = page

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Writes the page. Only with `force` does it replace a file that is not such a report."""
        at_once(core.write_page, os.fsencode(path_text(path)), self.html, force)

    def __repr__(self) -> str:
        return f"<foucault.Report of {len(self.html) // 1000} kB>"

    def _repr_html_(self) -> str:
        # The frame keeps the page's style and scripts apart from the notebook's. Without a base of its own, a link
        # to a section would load the notebook into it.
        page = self.html.replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (f'<iframe title="foucault report" sandbox="allow-scripts" srcdoc="{html.escape(page)}" '
                'style="width: 100%; height: 800px; border: 0; background: white"></iframe>')


def report_of(findings: core.Findings) -> Report | None:
    page = watched(core.form_of, findings, "html")
    return None if page is None else Report(page)


class _Found:
    def _keep(self, findings: core.Findings, with_page: Callable[[], core.Findings] | None = None) -> Any:
        """Returns the JSON. `with_page` runs the job again, if it makes a page only when asked."""
        self._findings = findings
        self._with_page = with_page
        if findings.failure:
            warn(findings.failure)
        return json.loads(at_once(core.form_of, findings, "json") or "null")

    def _report(self) -> Report | None:
        return report_of(self._with_page() if self._with_page else self._findings)

    def report(self) -> Report:
        """The page that the command writes with `-o`."""
        if page := self._report():
            return page
        raise ValueError("this result has no report; print it")

    def __str__(self) -> str:
        return (at_once(core.form_of, self._findings, "text") or "").rstrip("\n")

    def _repr_html_(self) -> str:
        page = self._report()
        return page._repr_html_() if page else f"<pre>{html.escape(str(self))}</pre>"


class Result(_Found, dict[str, Any]):
    """The dict that the command prints with `--json`. `print` gives its text, and a notebook shows its report.

    A copy or a pickle is a plain dict.
    """

    def __init__(self, findings: core.Findings) -> None:
        super().__init__(self._keep(findings))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Results(_Found, list[dict[str, Any]]):
    """The list that the command prints with `--json`. `print` gives its text, and a notebook shows its report.

    A copy or a pickle is a plain list.
    """

    def __init__(self, findings: core.Findings, with_page: Callable[[], core.Findings] | None = None) -> None:
        super().__init__(self._keep(findings, with_page))

    def to_pandas(self) -> pd.DataFrame:
        """One row for each entry. Nested keys are joined by dots, as in `intervals.depth_mm.low`."""
        return pd.json_normalize(list(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)
