#!/usr/bin/python3
"""Times the 2D solver beside the FreeFEM script, on one thread, and prints the ratios."""
import tomllib
from pathlib import Path

import tomli_w

from common import CASES, FOUCAULT, PROJECT, baseline_seconds_per_void, freefem, run_parts, scan_errors, timed
from random_scenarios import Table

ACCURACY = 1.5e-3  # our default tolerance plus the references' own error


def best_time(*command: object) -> float:
    return min(timed(*command).cpu_s for _ in range(5))


def our_run(name: str, folder: Path) -> tuple[float, float]:
    """The whole process's seconds, and its error."""
    seconds = best_time(FOUCAULT, "simulate", CASES / f"{name}.toml", "-o", folder / "ours.csv", "--threads", 1)
    return seconds, max(scan_errors(folder / "ours.csv", CASES / f"{name}.csv"))


def cheapest_freefem(name: str, folder: Path) -> tuple[float, float, str]:
    """The quickest of the script's settings that is accurate enough: its seconds, error and options."""
    passing = []
    for order in (2, 3):
        for size in (6, 4, 3, 2, 1.5, 1, 0.8, 0.6, 0.45):
            seconds = freefem(CASES / f"{name}.toml", folder / "theirs.csv", "--order", order, "--size", size)
            error = max(scan_errors(folder / "theirs.csv", CASES / f"{name}.csv"))
            if error <= ACCURACY:
                passing.append((seconds, error, f"--order {order} --size {size}"))
                break
    return min(passing)


def training_set(folder: Path) -> None:
    seconds, error = our_run("random-voids", folder)
    baseline = baseline_seconds_per_void()
    print(f"random voids: {seconds / 200 * 1e3:.2f} ms a case with start-up, error {error:.1e}; "
          f"FreeFEM {baseline * 1e3:.0f} ms; {baseline * 200 / seconds:.0f} times faster")


def reference_cases(folder: Path) -> None:
    for name in ("tube-bobbin", "lap-joint", "thin-skin-slots"):
        seconds, error = our_run(name, folder)
        start_up = best_time(FOUCAULT, "simulate", "--help")
        theirs, their_error, options = cheapest_freefem(name, folder)
        print(f"{name}: {seconds - start_up:.3f} s after {start_up:.2f} s of start-up, error {error:.1e}; FreeFEM "
              f"{theirs:.2f} s ({options}), error {their_error:.1e}; {theirs / (seconds - start_up):.0f} times faster")


def supports(folder: Path) -> None:
    """A long pull past supports and grooves, then the fit of one groove with a support beside it and without."""
    file = PROJECT / "bench/parts/long-pull.toml"
    pull = tomllib.loads(file.read_text())
    run = timed(FOUCAULT, "simulate", file, "-o", folder / "pull.csv", "--threads", 1)
    print(f"long pull: {run.cpu_s:.2f} s, {run.peak_mb:.0f} MB")
    ring = pull["case"][0]["defects"][3] | {"x_mm": 0}
    groove = {"shape": "rectangle", "side": "far", "x_mm": 8, "width_mm": 2.5, "height_mm": 0.508}
    unknown = groove | {"x_mm": {"min": -15, "max": 15}, "width_mm": {"min": 0.5, "max": 5},
                        "height_mm": {"min": 0.1, "max": 1.1}}
    kinds: list[tuple[str, list[Table], Table]] = [
        ("no support", [], {}), ("the support as a defect", [ring], {}),
        ("the support as a feature", [], {"feature": [ring | {"name": "ring"}]})]
    for kind, defects, features in kinds:
        scenario = pull | features | {"scan": {"x_mm": {"from": -20, "to": 25, "step": 0.5}}}
        for name, first in (("truth", groove), ("fit", unknown)):
            case = {"name": "groove", "defects": [first, *defects]}
            (folder / f"{name}.toml").write_text(tomli_w.dumps(scenario | {"case": [case]}))
        timed(FOUCAULT, "simulate", folder / "truth.toml", "-o", folder / "scan.csv")
        run = timed(FOUCAULT, "invert", folder / "fit.toml", folder / "scan.csv", "--threads", 1)
        print(f"fitting a groove with {kind}: {run.cpu_s:.2f} s\n{run.stdout}")


if __name__ == "__main__":
    run_parts(__doc__, {"voids": training_set, "references": reference_cases, "supports": supports})
