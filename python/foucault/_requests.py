"""Turns Python's arguments into a job's operands and options."""
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeGuard

import numpy as np
import pandas as pd
import tomli_w
import xarray as xr
from numpy.typing import NDArray

from . import _arrays
from ._native import core, solver
from ._work import Progress, watched
from .errors import InputError, NeedsSolver

PathLike: TypeAlias = str | os.PathLike[str]
Scenario: TypeAlias = PathLike | Mapping[str, Any]
Table: TypeAlias = pd.DataFrame | Mapping[str, Any] | NDArray[Any]
Signals: TypeAlias = PathLike | xr.Dataset | Table
Steps: TypeAlias = tuple[float, float, float]
Words: TypeAlias = str | Sequence[str]

# The options that say how to read and correct a measurement, by the kind of their values.
MEASUREMENT_VALUES = {"columns", "frequency", "tank_capacitance_pf", "channel", "decimal", "traces", "time_step",
                      "trigger", "speed", "stray_capacitance_pf", "wire_resistance_ohm"}
MEASUREMENT_SPANS = {"zero", "gates"}
MEASUREMENT_FLAGS = {"baseline", "drift"}
MEASUREMENT_SIGNALS = {"air", "sound", "notch", "notch_expected"}


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))


def _is_scenario(source: object) -> TypeGuard[Mapping[str, Any]]:
    """Of a dict, which might also be a table's columns."""
    return (isinstance(source, Mapping) and not isinstance(source, xr.Dataset)
            and (isinstance(source.get("geometry"), str) or isinstance(source.get("probe"), Mapping)))


def _plain(value: Any, key: str) -> Any:
    """With Python's own types in place of NumPy's, and without the keys whose value is None."""
    if isinstance(value, Mapping):
        return {str(name): _plain(item, f"{key}.{name}") for name, item in value.items() if item is not None}
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, (list, tuple, range)):
        return [_plain(item, f"{key}[{i}]") for i, item in enumerate(value)]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if not isinstance(value, (str, int, float)):
        raise InputError(f"{key.lstrip('.')} is {value!r}; it must be a number, text, a list or a dict")
    return value


def toml_of(keys: Mapping[str, Any]) -> str:
    return tomli_w.dumps(_plain(keys, ""))


def path_text(path: PathLike) -> str:
    if not isinstance(path, (str, os.PathLike)):
        raise TypeError(f"a file's name belongs here, not a {type(path).__name__}")
    text = os.fsdecode(path)
    if "\0" in text:
        raise InputError(f"{text!r}: a file's name cannot hold a null character")
    return text


class Request:
    """Each method that takes options leaves out those that are None."""

    def __init__(self) -> None:
        self.native = core.Request()
        self._names: set[str] = set()

    def _new_name(self, kind: str) -> str:
        """What messages call an input that is in memory. No file has that name."""
        name, number = kind, 1
        while name in self._names or os.path.lexists(name):
            number += 1
            name = f"{kind}-{number}"
        self._names.add(name)
        return name

    def scenario(self, scenario: Scenario) -> str:
        """Takes it in, and returns the name to call it by. So do the next three."""
        if isinstance(scenario, (str, os.PathLike)):
            return path_text(scenario)
        if not isinstance(scenario, Mapping) or isinstance(scenario, xr.Dataset):
            raise TypeError(f"a scenario is a path or a dict, not {type(scenario).__name__}")
        name = self._new_name("scenario")
        self.native.hold_scenario(name, toml_of(scenario))
        return name

    def signals(self, signals: Signals) -> str:
        if isinstance(signals, (str, os.PathLike)):
            return path_text(signals)
        if isinstance(signals, xr.Dataset):
            name = self._new_name("signals")
            self.native.hold_signals(name, _arrays.variables_of(signals), _arrays.attributes_of(signals))
            return name
        if _is_scenario(signals):
            raise InputError("this is a scenario, and signals belong here; foucault.simulate makes signals of it")
        if not isinstance(signals, (pd.DataFrame, Mapping, np.ndarray)):
            raise TypeError("signals are a path, an xarray.Dataset, or a table such as a DataFrame, "
                            f"not {type(signals).__name__}")
        name = self._new_name("table")
        self.native.hold_table(name, *_arrays.columns_of(_arrays.frame_of(signals)))
        return name

    def either(self, source: Scenario | Signals) -> str:
        return self.scenario(source) if _is_scenario(source) else self.signals(source)

    def model(self, model: core.Model) -> str:
        name = self._new_name("model")
        core.hold_model(self.native, name, model)
        return name

    def operands(self, *names: str) -> None:
        for name in names:
            self.native.add_operand(os.fsencode(name))

    def signal_operands(self, signals: Signals | Sequence[Signals]) -> None:
        several: Sequence[Any] = signals if isinstance(signals, (list, tuple)) else [signals]
        if not several:
            raise InputError("no signals are given")
        self.operands(*map(self.signals, several))

    def options(self, **options: Any) -> None:
        """A list is an option that is repeated."""
        for name, value in options.items():
            values = [] if value is None else list(value) if _is_list(value) else [value]
            if values:
                self.native.add_option(name.replace("_", "-"), [os.fsencode(str(each)) for each in values])

    def joined(self, separator: str, **options: Any) -> None:
        """For options such as FROM:TO:STEP."""
        self.options(**{name: separator.join(map(str, value)) if _is_list(value) else value
                        for name, value in options.items()})

    def flags(self, **flags: object) -> None:
        for name, value in flags.items():
            if not (value is None or isinstance(value, (bool, np.bool_))):
                raise TypeError(f"{name} must be True or False, not {value!r}")
            if value:
                self.native.add_option(name.replace("_", "-"), [])

    def signal_options(self, **options: Signals | None) -> None:
        self.options(**{name: self.signals(value) for name, value in options.items() if value is not None})

    def study(self, study: Scenario | None) -> None:
        self.options(study=None if study is None else self.scenario(study))

    def keys(self, keys: Mapping[str, Any]) -> None:
        self.options(set=toml_of(dict(keys)) or None)

    def measurement(self, reading: Mapping[str, Any]) -> None:
        for name, value in reading.items():
            if name == "columns" and isinstance(value, Mapping):
                self.options(columns=[f"{heading}={meaning}" for heading, meaning in value.items()])
            elif name in MEASUREMENT_VALUES:
                self.options(**{name: value})
            elif name in MEASUREMENT_SPANS:
                self.joined(":", **{name: value})
            elif name in MEASUREMENT_FLAGS:
                self.flags(**{name: value})
            elif name in MEASUREMENT_SIGNALS:
                self.signal_options(**{name: value})
            else:
                raise TypeError(f"unexpected keyword argument '{name}'")

    def run(self, job: str, progress: Progress = False) -> Any:
        """Loads the finite-element libraries only for a job that needs them."""
        if hasattr(core, job):
            try:
                return watched(getattr(core, job), self.native, progress=progress)
            except NeedsSolver:
                pass
        return watched(getattr(solver(), job), self.native, progress=progress)
