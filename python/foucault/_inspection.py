"""The inspector's questions: what is there, how large is it, and what would be missed."""
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from ._models import Model, file_of
from ._requests import PathLike, Request, Scenario, Signals, Words
from ._results import Report, Result, Results, report_of
from ._work import Progress


class Standard(NamedTuple):
    """A reading of a standard or a notch, taken with the same probe, for `invert`.

    known: its own numbers, such as {"conductivity_s_per_m": 17.47e6}.
    scenario: for one with layers or a notch of its own.
    """

    signals: Signals
    known: Mapping[str, float] = {}
    scenario: Scenario | None = None


def _standard_text(request: Request, standard: Standard) -> str:
    items = [f"{key}={value}" for key, value in standard.known.items()]
    if standard.scenario is not None:
        items.append(request.scenario(standard.scenario))
    return f"{request.signals(standard.signals)}:{','.join(items)}"


def invert(scenario: Scenario, signals: Signals | Sequence[Signals], *, calibrate: Standard | Sequence[Standard] = (),
           indications: bool = False, component: Literal["real", "imaginary"] | None = None,
           repeats: Literal["mean", "each"] | None = None, start: Model | PathLike | None = None,
           surrogate: Signals | None = None, model_error: float | None = None, tolerance: float | None = None,
           progress: Progress = True, **reading: Any) -> Results:
    """Fits the scenario's {min, max} numbers to each case, with 90 % intervals and doubts, as `foucault invert` does.

    A case that cannot be fitted gets a warning, and an "error" in its entry.

    calibrate: readings of standards, which tell the probe's errors.
    indications: fit each indication of long pulls or rasters.
    component: fit only the resistance, or only the reactance.
    repeats: fit the mean of a specimen's repeats, or each of them.
    start: a trained model, for the first guesses.
    surrogate: signals of this scenario, to interpolate instead of solving.
    model_error: a smooth error of this share, in place of a real probe's usual errors.
    Other keywords say how to read and correct the signals, as for `read`.
    """
    request = Request()
    request.operands(request.scenario(scenario))
    request.signal_operands(signals)
    standards = [calibrate] if isinstance(calibrate, Standard) else calibrate
    if not all(isinstance(standard, Standard) for standard in standards):
        raise TypeError("calibrate takes a foucault.Standard, or a list of them")
    request.options(calibrate=[_standard_text(request, standard) for standard in standards], component=component,
                    repeats=repeats, model_error=model_error, tolerance=tolerance)
    request.flags(indications=indications)
    request.signal_options(surrogate=surrogate)
    request.measurement(reading)
    with file_of(start) as file:
        request.options(start=file)
        return Results(request.run("invert", progress))


def compare(simulated: Scenario | Signals, measured: Signals, *, case: str | None = None, fit: Words | None = None,
            progress: Progress = True, **reading: Any) -> Result:
    """Lays a scenario's simulation, or signals, over a measurement, as `foucault compare` does.

    case: the simulated case. By default, cases are paired by name.
    fit: any of "gain", "phase", "shift" and "offset". By default nothing is fitted.
    Other keywords say how to read and correct the measurement, as for `read`.
    """
    request = Request()
    request.operands(request.either(simulated), request.signals(measured))
    request.options(case=case, fit=fit)
    request.measurement(reading)
    return Result(request.run("compare", progress))


def pod(source: Scenario | Signals, *, size: str, size_scale: Literal["log", "linear"] | None = None,
        response: Words | None = None, threshold: float | None = None, floor: float | None = None,
        ceiling: float | None = None, response_scale: Literal["linear", "log"] | None = None,
        hit: Words | None = None, flaw: str | None = None, decimal: Literal["point", "comma"] | None = None,
        false_calls: float | None = None, channel: str | None = None, frequency: float | None = None,
        noise: float | None = None, wobble_mm: float | None = None, study: Scenario | None = None,
        progress: Progress = True) -> Result:
    """The sizes a50, a90 and a90_95 at which flaws are found, as from `foucault pod`.

    For a table of trials, name the columns: `size`, and either `response` with a `threshold`, or `hit`. Responses up
    to `floor` are lost in noise, and those from `ceiling` on are saturated. Rows of one `flaw` are repeats.

    For a scenario or its signals, `size` is a number of the cases, and `false_calls` the share of sound scans that may
    be called (0.01). `channel` and `frequency` choose what is read. `noise`, `wobble_mm` and `study` replace the
    scenario's effects.
    """
    request = Request()
    request.operands(request.either(source))
    request.options(size=size, size_scale=size_scale, response=response, threshold=threshold, floor=floor,
                    ceiling=ceiling, response_scale=response_scale, hit=hit, flaw=flaw, decimal=decimal,
                    false_calls=false_calls, channel=channel, frequency=frequency, noise=noise, wobble_mm=wobble_mm)
    request.study(study)
    return Result(request.run("pod", progress))


def indications(signals: Signals | Sequence[Signals], *, standard: Signals | None = None,
                standard_flaws: Words | None = None, volts: float | None = None, reversed: bool = False,
                threshold: float | None = None, longest_mm: float | None = None, progress: Progress = True,
                **reading: Any) -> Results:
    """Lists each indication of long pulls or rasters, as `foucault indications` does.

    standard, standard_flaws: a calibration standard's scans, and its flaws in order if its cases do not say.
    volts: the amplitude of its through-wall hole (4).
    reversed: the pull runs the other way than the standard.
    threshold: leave out fainter indications.
    longest_mm: list the ends of anything longer apart (100).
    Other keywords say how to read and correct the signals, as for `read`.
    """
    request = Request()
    request.signal_operands(signals)
    request.signal_options(standard=standard)
    request.options(standard_flaws=standard_flaws, volts=volts, threshold=threshold, longest_mm=longest_mm)
    request.flags(reversed=reversed)
    request.measurement(reading)
    return Results(request.run("indications", progress))


def report(source: Scenario | Signals, *, progress: Progress = True) -> Report:
    """Draws signals, or a scenario's set-up, flux lines and some of its signals, as `foucault report` does."""
    request = Request()
    request.operands(request.either(source))
    page = report_of(request.run("report", progress))
    assert page is not None
    return page
