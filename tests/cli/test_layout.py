"""Includes go one way."""
import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def included(project):
    """For each library, the others that it includes."""
    def library_of(folder):
        return next(part for part in (folder, *folder.parents) if (project / part / "CMakeLists.txt").exists())

    libraries = defaultdict(set)
    for top in {file.parent.name for file in project.glob("*/CMakeLists.txt")} - {"tests"}:
        for file in [*(project / top).rglob("*.cc"), *(project / top).rglob("*.h")]:
            own = library_of(file.parent.relative_to(project))
            folders = re.findall(r'#include "foucault/(.+)/[^/]+"', file.read_text())
            others = {library_of(Path(name)) for name in folders}
            libraries[own.as_posix()] |= {other.as_posix() for other in others - {own}}
    return libraries


def test_no_libraries_include_each_other(included):
    assert next(TopologicalSorter(included).static_order()) == "support"


def test_a_library_includes_only_the_rows_above_its_own_in_the_architecture(project, included):
    table = (project / "docs/architecture.md").read_text().split("## Libraries")[1].split("\n## ")[0]
    rows = [re.findall(r"`(\w+)`", line.split("|")[1]) for line in table.splitlines() if line.startswith("| `")]
    row_of = {library: i for i, row in enumerate(rows) for library in row}
    for folder, others in included.items():
        library = folder.split("/")[0]
        for other in {other.split("/")[0] for other in others} - {library}:
            assert row_of[other] < row_of[library], f"{folder} includes {other}"
