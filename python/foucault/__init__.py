"""Eddy-current testing: simulate inspections, learn from the signals, and size defects.

    signals = foucault.simulate("scenarios/magnetic-plate.toml")
    model = foucault.train(signals)
    answers = model.infer("scans.csv")

The functions do what the commands of the same names do. An option such as `--model-error` is the keyword
`model_error`. A scenario is a path or a dict. Signals come back as an `xarray.Dataset`, and go in as one, as a
path or as a table. `foucault.learners` has the learners as scikit-learn estimators.
"""
from ._inspection import Standard, compare, indications, invert, pod, report
from ._models import Model, load_model, train
from ._native import core as _module
from ._results import Report, Result, Results
from ._signals import channels, disturb, from_arrays, masks, read, write
from ._simulation import Solver, Stream, read_scenario, run, simulate
from ._work import set_threads, threads
from .errors import Error, FoucaultWarning, InputError

__version__: str = _module.version
__all__ = [
    "Error", "FoucaultWarning", "InputError", "Model", "Report", "Result", "Results", "Solver", "Standard", "Stream",
    "channels", "compare", "disturb", "from_arrays", "indications", "invert", "load_model", "masks", "pod", "read",
    "read_scenario", "report", "run", "set_threads", "simulate", "threads", "train", "write",
]
