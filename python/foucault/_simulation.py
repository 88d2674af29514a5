"""All that solves: a whole scenario, one case at a time, or fresh cases without end."""
import copy
import itertools
import operator
import time
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, Literal

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from ._arrays import dataset_of
from ._native import solver
from ._requests import PathLike, Request, Scenario, Steps, path_text
from ._results import Result
from ._signals import Bench, masks
from ._work import POLL_S, Progress, watched
from .errors import InputError

Values = ArrayLike | Mapping[str, ArrayLike]


def _request_for(scenario: Scenario, **options: Any) -> Request:
    request = Request()
    request.operands(request.scenario(scenario))
    request.options(**options)
    return request


def read_scenario(scenario: Scenario) -> dict[str, Any]:
    """Checks a scenario, and returns it as a dict with its defaults filled in, to change and pass on."""
    return tomllib.loads(_request_for(scenario).run("resolved"))


def simulate(scenario: Scenario, *, tolerance: float | None = None, progress: Progress = True) -> xr.Dataset:
    """Solves every case of a scenario, which is a path or a dict of the same keys.

    The result is laid out as a database is: `base` and `delta` over (case, frequency, position, channel), and each
    case's numbers in `parameters`. `tolerance` is the error of a scan over its peak, in place of the scenario's.
    """
    return dataset_of(_request_for(scenario, tolerance=tolerance).run("simulate", progress))


def run(scenario: Scenario, folder: PathLike, *, force: bool = False, progress: Progress = True) -> Result:
    """Simulates, trains and tests as the scenario's [study] says, as `foucault run` does, and returns the summary.

    The folder gets signals.h5, model.h5 and report.html. After an interruption, the same call carries on.
    """
    request = _request_for(scenario, output=path_text(folder))
    request.flags(force=force)
    return Result(request.run("run", progress))


class Solver:
    """One [[case]] table as a function of its open numbers, for optimisers, samplers and networks.

    It keeps its work warm from call to call, and threads may share it. The methods take a vector of values in the order
    of `names`, or a dict by those names. Leading axes make a batch, which is solved on all cores. Values may lie
    outside `bounds`; one that makes the part impossible raises InputError.

    case: the table's name, if there are several.
    part: which readings to give. By default that is "delta" for a case with defects, and else the "whole" reading.

    names: the scenario's {min, max} numbers, such as "defects.0.depth_mm".
    bounds: their lower and their upper ends, as `scipy.optimize.least_squares` takes them.
    middle: the middle of each range.
    shape: of one point's readings, over (frequency or time, position, channel).
    coords: the values along those axes.
    """

    def __init__(self, scenario: Scenario, case: str | None = None, *,
                 part: Literal["delta", "base", "whole"] | None = None, tolerance: float | None = None) -> None:
        if part not in (None, "delta", "base", "whole"):
            raise InputError(f"part is {part!r}; it must be one of delta, base, whole")
        self._native = _request_for(scenario, case=case, tolerance=tolerance).run("forward_solver")
        self._remake = partial(Solver, copy.deepcopy(scenario), case, part=part, tolerance=tolerance)
        self.part = part or ("delta" if self._native.has_defects() else "whole")
        self._part = getattr(solver().Part, self.part)
        self._is_real = self._native.is_real()
        names, lower, middle, upper = zip(*self._native.unknowns())
        self.names: tuple[str, ...] = names
        self.bounds: tuple[NDArray[np.float64], NDArray[np.float64]] = np.array(lower), np.array(upper)
        self.middle: NDArray[np.float64] = np.array(middle)
        header = dataset_of(self._native.header())
        self.coords = {axis: header[axis].values for axis in ("frequency", "time", "position", "channel")
                       if axis in header}
        self.shape = tuple(map(len, self.coords.values()))
        self._seconds_a_point = np.inf

    def readings(self, values: Values) -> NDArray[Any]:
        """The readings, over (..., frequency, position, channel). They are complex, and real for pulses."""
        points = self._points(values)
        return self._shaped(self._solve(solver().readings, points, self._part), points)

    __call__ = readings

    def jacobian(self, values: Values) -> tuple[NDArray[Any], NDArray[Any]]:
        """The readings, and their derivatives with one more axis for the `names`, from the same factorisations."""
        points = self._points(values)
        readings, slopes = self._solve(solver().tangents, points, self._part)
        return self._shaped(readings, points), self._shaped(slopes, points, len(self.names))

    def signals(self, values: Values) -> xr.Dataset:
        """One case for each point, as `simulate` would give it."""
        return dataset_of(self._solve(solver().signals_at, self._points(values)))

    def _points(self, values: Values) -> NDArray[np.float64]:
        if isinstance(values, Mapping):
            if set(values) != set(self.names):
                raise InputError(f"the values are of {list(values)}, and the open numbers are {list(self.names)}")
            points = np.stack(np.broadcast_arrays(*(values[name] for name in self.names)), axis=-1)
        else:
            points = np.array(values, ndmin=1)
        if points.dtype.kind not in "iuf" or points.shape[-1] != len(self.names):
            raise InputError(f"the values are {points.dtype} of shape {points.shape}; they must be real, with one "
                             f"for each of {list(self.names)} along the last axis")
        return np.array(points, float, order="C")

    def _solve(self, function: Callable[..., Any], points: NDArray[np.float64], *more: Any) -> Any:
        # A thread to watch for Ctrl-C would cost a brief solve more than the solve does.
        count = max(points.size // len(self.names), 1)
        start = time.perf_counter()
        result = watched(function, self._native, points, *more, is_brief=count * self._seconds_a_point < POLL_S)
        self._seconds_a_point = (time.perf_counter() - start) / count
        return result

    def _shaped(self, array: Any, points: NDArray[np.float64], *last: int) -> NDArray[Any]:
        values = np.asarray(array).reshape(*points.shape[:-1], *self.shape, *last)
        return values.real if self._is_real else values

    def __repr__(self) -> str:
        return f"<foucault.Solver of {', '.join(self.names)}: {self.part} of shape {self.shape}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()


class Stream:
    """Batches of fresh training cases without end. Iterate over it, or take `stream[number]`.

    Every case is drawn anew from the scenario's ranges and shapes, solved, and given the measurement effects that
    `train` would add. The [[case]] tables share a batch in the ratio of their counts; those with role = "test" take no
    part. A batch depends only on the seed and its number, so workers can share the numbers and a run can be resumed.

    bench, effects: as for `disturb`. With bench="ideal" and no effects, the cases are clean.
    mask_x_mm, mask_depth_mm: pixels' edges as (from, to, step). With both, a batch has `mask` over
        (case, mask_depth_mm, mask_x_mm): the share of each pixel that defects fill.
    """

    def __init__(self, scenario: Scenario, batch_size: int = 64, *, seed: int | None = None,
                 bench: Bench | None = None, effects: Mapping[str, Any] | None = None, mask_x_mm: Steps | None = None,
                 mask_depth_mm: Steps | None = None, tolerance: float | None = None) -> None:
        if (mask_x_mm is None) != (mask_depth_mm is None):
            raise InputError("give both mask_x_mm and mask_depth_mm, so that all batches have one grid")
        options: dict[str, Any] = dict(batch_size=batch_size, seed=seed, bench=bench, tolerance=tolerance)
        request = _request_for(scenario, **options)
        request.keys(effects or {})
        self._native = request.run("training_stream")
        self._grid = {} if mask_x_mm is None else {"x_mm": mask_x_mm, "depth_mm": mask_depth_mm}
        self._remake = partial(Stream, copy.deepcopy(scenario), effects=copy.deepcopy(effects), mask_x_mm=mask_x_mm,
                               mask_depth_mm=mask_depth_mm, **options)

    def __getitem__(self, number: int) -> xr.Dataset:
        if not 0 <= operator.index(number) < 2**63:
            raise IndexError(f"there is no batch {number}; they are numbered from 0")
        batch = dataset_of(watched(solver().batch, self._native, number))
        if self._grid:
            batch["mask"] = masks(batch, **self._grid).rename({axis: f"mask_{axis}" for axis in self._grid})
        return batch

    def __iter__(self) -> Iterator[xr.Dataset]:
        return (self[number] for number in itertools.count())

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, ()
