"""Signals in and out, and what is derived from them."""
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from ._arrays import dataset_of
from ._native import core
from ._requests import PathLike, Request, Scenario, Signals, Steps, Words, path_text
from ._work import Progress
from .errors import InputError

Bench = Literal["auto", "careful", "ideal"]


def read(*sources: Signals, label: Words | None = None, name: Words | None = None, label_by_folder: bool = False,
         list: PathLike | None = None, grid: Steps | None = None, progress: Progress = True,
         **reading: Any) -> xr.Dataset:
    """Reads, joins and corrects signals, as `foucault import` does.

    A source is a file of any format that foucault knows, a Dataset, or a table: a DataFrame, a dict of columns, or a
    2D array with `columns`. A table's headings mean what they would in a CSV file, so `pandas.read_excel(file)` and
    `scipy.io.loadmat(file)` can be passed as they are.

    label, name: of all sources, or of each in turn. Sources of one name are parts of one scan.
    label_by_folder: label each file with its folder's name.
    list: a table of more files, with their labels and numbers.
    grid: (from, to, step) in mm, to resample every scan to.

    `reading` is also taken by `invert`, `compare`, `indications` and `Model.infer`:
    columns: a meaning such as "x_mm" or "r_ohm" for each column, or a dict from headings to meanings.
    frequency, channel, decimal, tank_capacitance_pf: what a table does not say itself.
    traces, time_step, trigger, zero, gates, speed: the same for traces over time.
    air, sound: signals to take the change from. With baseline=True, it is from the line through each scan's ends.
    stray_capacitance_pf, wire_resistance_ohm: a number to take out, or "fit". With drift=True, the wire's drift too.
    notch, notch_expected: the measured and the simulated scan of a notch, which set gain and phase.
    """
    request = Request()
    if sources:
        request.signal_operands(sources[0] if len(sources) == 1 else sources)
    request.options(label=label, name=name, list=None if list is None else path_text(list))
    request.flags(label_by_folder=label_by_folder)
    request.joined(":", grid=grid)
    request.measurement(reading)
    return dataset_of(request.run("read", progress))


def write(path: PathLike, signals: Signals, *, force: bool = False) -> None:
    """Writes signals as .h5 or .csv, whole or not at all.

    Only with `force` does it replace a measurement, or a file that foucault did not write.
    """
    request = Request()
    request.operands(request.signals(signals))
    request.options(output=path_text(path))
    request.flags(force=force)
    request.run("write")


def from_arrays(delta: ArrayLike | None = None, *, base: ArrayLike | None = None,
                frequency_hz: ArrayLike | None = None, time_s: ArrayLike | None = None, x_mm: ArrayLike = 0.0,
                z_mm: ArrayLike | None = None, channel: Words = "Z", case: Words | None = None,
                label: Words = "", group: Words = "", numbers: Mapping[str, ArrayLike] | None = None,
                origin: Literal["measured", "simulated"] = "measured",
                reference: Literal["none", "air", "sound metal", "baseline"] = "none") -> xr.Dataset:
    """Makes signals of your own arrays, in ohms, volts or tesla.

    The readings have an axis for each of `frequency_hz` (or `time_s`), `x_mm` and `channel` that is a list, in that
    order. One more axis in front counts the cases. So 200 scans of one coil at one frequency have the shape
    (200, len(x_mm)). Phasors are complex, and pulses real.

    delta: the change that a defect causes. For whole readings, such as a sweep, give `base` alone.
    base: the reading over the sound specimen. It is broadcast against `delta`.
    z_mm: for a raster, one for each of `x_mm`.
    channel: a coil's name, or one such as "pickup.V" or "gmr.By".
    case, label, group: the name, the class and the specimen, of all cases or of each.
    numbers: what is known of all cases or of each, such as {"depth_mm": depths}.
    reference: what `delta` is the change from, if not from the sound specimen.
    """
    if delta is None and base is None:
        raise InputError("give the readings: delta for changes, or base for whole readings")
    if (frequency_hz is None) == (time_s is None):
        raise InputError("give either frequency_hz or time_s")
    sample, sample_name = ("frequency", "frequency_hz") if time_s is None else ("time", "time_s")
    axes: dict[str, Any] = {sample_name: frequency_hz if time_s is None else time_s, "x_mm": x_mm, "channel": channel}
    given = np.asarray(base if delta is None else delta)
    listed = {name: len(values) for name, values in axes.items() if np.ndim(values) > 0}
    leading = given.ndim - len(listed)
    if leading not in (0, 1) or given.shape[leading:] != tuple(listed.values()):
        raise InputError(f"the readings have the shape {given.shape}; it must be that of {listed}, "
                         "after one more axis if there are several cases")
    shape = (len(given) if leading else 1, *(listed.get(name, 1) for name in axes))
    if z_mm is not None and np.shape(z_mm) not in ((), np.shape(x_mm)):
        raise InputError(f"z_mm has the shape {np.shape(z_mm)}; a raster has one for each of x_mm")
    places = np.atleast_1d(x_mm) if z_mm is None else np.column_stack(np.broadcast_arrays(x_mm, z_mm))
    names, quantities = zip(*(core.plain_channel(str(name)) for name in np.atleast_1d(channel)))
    for name, values in ((sample_name, np.atleast_1d(axes[sample_name])), ("x_mm", places), ("channel", names)):
        if len(np.unique(values, axis=0)) < len(values):
            raise InputError(f"{name} has a value twice; average such readings, or make them cases of their own")

    def readings(values: ArrayLike | None, otherwise: float) -> tuple[tuple[str, ...], Any]:
        filled = np.result_type(given, float).type(otherwise) if values is None else np.asarray(values)
        return ("case", sample, "position", "channel"), np.broadcast_to(filled, given.shape).reshape(shape)

    def per_case(name: str, values: Any) -> Any:
        if np.shape(values) not in ((), shape[:1]):
            raise InputError(f"{name} has the shape {np.shape(values)}, and there are {shape[0]} cases")
        return np.broadcast_to(values, shape[:1])

    is_pulse = time_s is not None and not np.iscomplexobj(given)
    if time_s is None and not np.iscomplexobj(given):
        raise InputError("the readings are real, and phasors are complex; pass resistance + 1j * reactance")
    variables: dict[str, Any] = {
        "base": readings(base, np.nan), "delta": readings(delta, 0),
        sample_name: (sample, np.atleast_1d(axes[sample_name])), "x_mm": ("position", np.atleast_1d(x_mm)),
        "channel": list(names), "quantity": ("channel", list(quantities)), "known_part": "real" if is_pulse else "",
        "case": per_case("case", [f"case-{i + 1}" for i in range(shape[0])] if case is None else case),
        "label": ("case", per_case("label", label)), "group": ("case", per_case("group", group)),
        "origin": origin, "reference": reference}
    if z_mm is not None:
        variables["z_mm"] = ("position", places[:, 1])
    if known := dict(numbers or {}):
        variables["parameter"] = list(known)
        variables["parameters"] = (("parameter", "case"), [per_case(*entry) for entry in known.items()])
    return read(xr.Dataset(variables, attrs={"history": "made from arrays"}))


def channels(signals: Signals, *, difference: Sequence[tuple[str, str]] = (), ring: Signals | None = None,
             ring_case: str | None = None, mix: tuple[float, float] | None = None, lift_off: Signals | None = None,
             lift_off_case: str | None = None, keep: Words | None = None) -> xr.Dataset:
    """Derives an inspector's channels, as `foucault channels` does.

    difference: pairs of coils, such as [("lead", "trail")].
    ring, ring_case, mix: mix two frequencies so that this support ring cancels.
    lift_off, lift_off_case: rotate so that these readings at growing gaps run flat.
    keep: the channels to return.
    """
    request = Request()
    request.operands(request.signals(signals))
    request.options(difference=[pair if isinstance(pair, str) else ",".join(pair) for pair in difference],
                    ring_case=ring_case, lift_off_case=lift_off_case, keep=keep)
    request.joined(",", mix=mix)
    request.signal_options(ring=ring, lift_off=lift_off)
    return dataset_of(request.run("channels"))


def disturb(signals: Signals, *, bench: Bench | None = None, study: Scenario | None = None, seed: int | None = None,
            **effects: Any) -> xr.Dataset:
    """The signals as a bench would have measured them, as from `foucault disturb`.

    The effects are those of the scenario's [study], or of `study`, on a careful bench. With bench="ideal" there are
    only those stated. Other keywords are keys of [study.effects], such as noise_of_peak=0.01 or repeats=5.
    """
    request = Request()
    request.operands(request.signals(signals))
    request.options(bench=bench, seed=seed)
    request.study(study)
    request.keys(effects)
    return dataset_of(request.run("disturb"))


def masks(signals: Signals, *, x_mm: Steps | None = None, depth_mm: Steps | None = None) -> xr.DataArray:
    """The share of each pixel that a case's defects fill, over (case, depth_mm, x_mm), as from `foucault masks`.

    `x_mm` and `depth_mm` give the pixels' edges as (from, to, step). By default they hold all the defects.
    """
    request = Request()
    request.operands(request.signals(signals))
    request.joined(":", x_mm=x_mm, depth_mm=depth_mm)
    return dataset_of(request.run("masks"))["mask"]
