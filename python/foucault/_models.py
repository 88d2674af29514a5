"""Trained models: signals in, defect out."""
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from ._native import core
from ._requests import PathLike, Request, Scenario, Signals, Words, path_text
from ._results import Result, Results
from ._signals import Bench
from ._work import Progress


class Model:
    """From `train` or `load_model`. It never changes, so threads may share it.

    training: its scores on held-out cases, as `foucault train --json` gives them. None if it was loaded.
    """

    def __init__(self, native: core.Model, training: Result | None = None) -> None:
        self._native = native
        self.training = training

    def infer(self, signals: Signals | Sequence[Signals], *, sweep: bool = False, indications: bool = False,
              progress: Progress = True, **reading: Any) -> Results:
        """Each scan's class, place and sizes with 90 % intervals and flags, as from `foucault infer`.

        sweep: slide along long scans, and list every defect found.
        indications: answer for each indication of long pulls or rasters.
        Other keywords say how to read and correct the signals, as for `read`.
        """
        request = Request()
        request.operands(request.model(self._native))
        request.signal_operands(signals)
        request.flags(sweep=sweep, indications=indications)
        request.measurement(reading)

        def with_page() -> Any:
            request.flags(output=True)
            return request.run("infer")

        return Results(request.run("infer", progress), with_page)

    def update(self, signals: Signals | Sequence[Signals]) -> "Model":
        """A model that has learnt these cases too. This one must be an elm or a kpca-elm."""
        request = Request()
        request.signal_operands(signals)
        with file_of(self) as file:
            request.options(update=file)
            native, findings = request.run("train")
        return Model(native, Result(findings))

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Writes the file that the commands read. Only with `force` does it replace one that is not a model."""
        request = Request()
        request.operands(request.model(self._native))
        request.options(output=path_text(path))
        request.flags(force=force)
        request.run("save_model")

    def __repr__(self) -> str:
        return "<foucault.Model>" if self.training is None else f"<foucault.Model>\n{self.training}"

    def __reduce__(self) -> tuple[Any, ...]:
        # As its file, which every later release can read.
        with file_of(self) as file:
            return _model_of_bytes, (Path(file).read_bytes(),)


@contextmanager
def file_of(model: Model | PathLike | None) -> Iterator[Any]:
    """The name of a file that holds the model; None for None."""
    if not isinstance(model, Model):
        yield None if model is None else path_text(model)
        return
    with tempfile.TemporaryDirectory() as folder:
        model.save(f"{folder}/model.h5")
        yield f"{folder}/model.h5"


def _model_of_bytes(content: bytes) -> Model:
    with tempfile.NamedTemporaryFile(suffix=".h5") as file:
        Path(file.name).write_bytes(content)
        return load_model(file.name)


def load_model(path: PathLike) -> Model:
    """Reads a model that `Model.save`, `foucault train` or `foucault run` wrote."""
    request = Request()
    request.operands(path_text(path))
    return Model(request.run("load_model"))


def train(signals: Signals | Sequence[Signals], *, method: str | None = None, target: Words | None = None,
          channel: Words | None = None, component: Literal["both", "real", "imaginary", "magnitude"] | None = None,
          baseline: Literal["auto", "none", "offset", "drift"] | None = None, bench: Bench | None = None,
          components: int | None = None, kernel: str | None = None, size: Words | None = None,
          effects: Mapping[str, Any] | None = None, settings: Mapping[str, Any] | None = None,
          study: Scenario | None = None, no_study: bool = False, seed: int | None = None, progress: Progress = True,
          **keys: Any) -> Model:
    """Trains a model on labelled signals and scores it on held-out cases, as `foucault train` does.

    Simulated signals are trained as their scenario's [study] says, with the errors of a careful bench.

    method: such as "kpca-elm" or "mlp". By default several are tried.
    target: "label", or numbers such as "depth_mm". By default, those that vary.
    channel, component, baseline: which readings to learn from, and what to take out of each scan.
    bench: "ideal" allows only for the stated effects.
    components, kernel: of kernel PCA.
    size: fit a straight line from the scans' peaks to this size.
    effects, settings: as [study.effects] and [study.settings]. Other keywords are other keys of [study].
    study: the scenario whose [study] to follow. With no_study=True, there is none.
    """
    request = Request()
    request.signal_operands(signals)
    request.options(method=method, target=target, channel=channel, component=component, baseline=baseline, bench=bench,
                    components=components, kernel=kernel, size=size, seed=seed)
    request.flags(no_study=no_study)
    request.study(study)
    request.keys({"effects": effects, "settings": settings, **keys})
    native, findings = request.run("train", progress)
    return Model(native, Result(findings))
