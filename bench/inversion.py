#!/usr/bin/python3
"""Measures 'foucault invert': its errors on measured and independent data, its intervals' coverage, its cost.

    inversion.py [team15] [standards] [independent] [coverage] [surrogate] [bench]
"""
import csv
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from common import CASES, FOUCAULT, PROJECT, timed

SCENARIOS = PROJECT / "scenarios"
MEASURED = PROJECT / "examples/measured"
STANDARDS = PROJECT.parent / "shared/measured/conductivity-standards"
STATED_S_PER_M = {1: 3.948e6, 2: 17.47e6, 3: 34.43e6, 4: 58.18e6}
CONDUCTIVITY = "layer.0.conductivity_s_per_m"

FLAT_COIL = """
geometry = "plate"
frequencies_hz = { from = 100, to = 1e6, count = 41, log = true }
layer = [{ thickness_mm = 15, conductivity_s_per_m = { min = 5e5, max = 1e8 } }]
probe.lift_off_mm = { min = 0.01, max = 1 }
[[probe.coil]]
name = "coil"
inner_radius_mm = 0.6
outer_radius_mm = 10.05
height_mm = 0.025
turns = 40
current_a = 0.01
"""

# The defects of the reference solutions: the scenario that fits them, the right candidate and the true numbers.
INDEPENDENT: dict[str, dict[str, tuple[str, dict[str, float]]]] = {
    "magnetic-plate-unknown": {
        "square-5.5": ("rectangle", {"x_mm": 27.5, "top_mm": 2, "width_mm": 6, "height_mm": 6}),
        "rectangle-3": ("rectangle", {"x_mm": 15, "top_mm": 2, "width_mm": 3, "height_mm": 6}),
        "circle-7": ("circle", {"x_mm": 35, "top_mm": 2, "width_mm": 6}),
    },
    "tube-bobbin": {
        "outer-20": ("groove (rectangle, far)", {"x_mm": 0, "width_mm": 1.5, "height_mm": 0.254}),
        "outer-60": ("groove (rectangle, far)", {"x_mm": 0, "width_mm": 1.5, "height_mm": 0.762}),
        "inner-10": ("groove (rectangle, near)", {"x_mm": 0, "width_mm": 1.5, "height_mm": 0.127}),
    },
}
FITTED_BY = {"magnetic-plate-unknown": "invert-voids.toml", "tube-bobbin": "invert-tube.toml"}


def invert(*arguments: object) -> tuple[list[dict[str, Any]], float]:
    """The fits and the CPU seconds, on one thread."""
    run = timed(FOUCAULT, "invert", *arguments, "--json", "--threads", 1)
    return json.loads(run.stdout), run.cpu_s


def read_rows(file: Path) -> list[dict[str, str]]:
    with open(file, newline="") as table:
        return list(csv.DictReader(table))


def write_rows(file: Path, rows: list[dict[str, str]]) -> Path:
    with open(file, "w", newline="") as table:
        writer = csv.DictWriter(table, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return file


def team15(folder: Path, name: str, *options: object) -> tuple[dict[str, Any], float]:
    """Length and depth from a measured scan, within 4 to 25 and 1 to 10 mm."""
    text = (CASES / f"team15-{name}.toml").read_text()
    scenario = folder / f"invert-team15-{name}.toml"
    scenario.write_text(text.replace("length_mm = 12.6", "length_mm = { min = 4, max = 25 }")
                        .replace("depth_mm = 5", "depth_mm = { min = 1, max = 10 }"))
    fits, cpu_s = invert(scenario, MEASURED / f"team15-{name}.csv", *options)
    return fits[0], cpu_s


def standard(folder: Path, number: int, *options: object) -> list[dict[str, Any]]:
    """The fits of a conductivity standard's sweeps, over all their frequencies."""
    (folder / "flat-coil.toml").write_text(FLAT_COIL)
    return invert(folder / "flat-coil.toml", STANDARDS / f"flat-coil-standard-{number}.csv",
                  "--air", STANDARDS / "flat-coil-air.csv", *options)[0]


def calibrated_standard(folder: Path, number: int, *options: object) -> list[dict[str, Any]]:
    known = f"{STANDARDS}/flat-coil-standard-2.csv:{CONDUCTIVITY}={STATED_S_PER_M[2]}"
    return standard(folder, number, "--calibrate", known, *options)


def independent_errors(folder: Path, name: str) -> dict[str, tuple[bool, float]]:
    """For each defect: whether its shape ranked first, and its worst error over its smaller size."""
    rows = [row for row in read_rows(CASES / f"{name}.csv") if row["case"] in INDEPENDENT[name]]
    errors = {}
    for fit in invert(SCENARIOS / FITTED_BY[name], write_rows(folder / f"{name}.csv", rows))[0]:
        shape, truth = INDEPENDENT[name][fit["case"]]
        size = min(truth["width_mm"], truth.get("height_mm", np.inf))
        found = next(each["parameters"] for each in fit["candidates"] if each["candidate"] == shape)
        worst = max(abs(found[f"defects.0.{key}"]["value"] - value) for key, value in truth.items())
        errors[fit["case"]] = (fit["candidate"] == shape, worst / size)
    return errors


def groove_scenario(folder: Path, count: int, seed: int) -> Path:
    text = (SCENARIOS / "invert-tube.toml").read_text().replace("count = 4", f"count = {count}")
    text = text.replace('["rectangle", "isosceles-triangle"]', '"rectangle"').replace('["near", "far"]', '"far"')
    file = folder / f"grooves-{seed}.toml"
    file.write_text(f"seed = {seed}\n{text}")
    return file


def noisy_grooves(folder: Path, count: int, noise: float) -> Path:
    """Outer grooves solved on a finer mesh than the fit's, with white noise of that share of each case's peak."""
    timed(FOUCAULT, "simulate", groove_scenario(folder, count, 1), "--tolerance", 1e-4, "-o", folder / "clean.csv")
    rows = read_rows(folder / "clean.csv")
    peaks: dict[str, float] = {}
    for row in rows:
        peaks[row["case"]] = max(peaks.get(row["case"], 0), np.hypot(float(row["delta_re"]), float(row["delta_im"])))
    random = np.random.default_rng(1)
    for row in rows:
        for part in ("delta_re", "delta_im"):
            row[part] = str(float(row[part]) + noise * peaks[row["case"]] * random.normal())
    return write_rows(folder / "noisy.csv", rows)


def coverage(fits: list[dict[str, Any]], signals: Path) -> dict[str, float]:
    """The share of intervals that hold the true value, by key."""
    truths = {row["case"]: row for row in read_rows(signals)}
    return {key: float(np.mean([fit["parameters"][key]["low"] <= float(truths[fit["case"]][key])
                                <= fit["parameters"][key]["high"] for fit in fits]))
            for key in fits[0]["parameters"]}


def interval_text(number: dict[str, float], unit: float = 1) -> str:
    return "{:.4g} ({:.4g} to {:.4g})".format(*(number[part] / unit for part in ("value", "low", "high")))


def show_team15(folder: Path) -> None:
    for name in ("900hz", "7khz"):
        forward = timed(FOUCAULT, "simulate", CASES / f"team15-{name}.toml", "-o", folder / "scan.csv", "--threads", 1)
        fit, cpu_s = team15(folder, name)
        sizes = ", ".join(f"{key} {interval_text(number)}" for key, number in fit["parameters"].items())
        print(f"TEAM 15 {name}: {sizes}; {fit['solves']} solves, {cpu_s:.1f} s = {cpu_s / forward.cpu_s:.1f} scans")


def show_standards(folder: Path) -> None:
    if not STANDARDS.is_dir():
        print("conductivity standards: skipped, as their files may not be copied into the project")
        return
    for number, stated in STATED_S_PER_M.items():
        plain = standard(folder, number)[0]["parameters"][CONDUCTIVITY]
        mean = calibrated_standard(folder, number)[0]["parameters"][CONDUCTIVITY]
        sweeps = [fit["parameters"][CONDUCTIVITY]["value"] / stated - 1
                  for fit in calibrated_standard(folder, number, "--repeats", "each")]
        print(f"standard {number}, {stated / 1e6} MS/m: reads {interval_text(plain, 1e6)}, calibrated "
              f"{interval_text(mean, 1e6)}, {mean['value'] / stated - 1:+.1%}; worst sweep {max(sweeps, key=abs):+.1%}")


def show_independent(folder: Path) -> None:
    for name in INDEPENDENT:
        for case, (is_first, error) in independent_errors(folder, name).items():
            shape = "right" if is_first else "WRONG"
            print(f"{name} {case}: worst error {error:.2%} of its smaller size, shape {shape}")


def show_noisy_fits(folder: Path, title: str, *options: object) -> None:
    signals = folder / "noisy.csv"
    if not signals.exists():
        noisy_grooves(folder, 200, 0.02)
    fits, cpu_s = invert(groove_scenario(folder, 200, 1), signals, *options)
    shares = ", ".join(f"{key} {share:.1%}" for key, share in coverage(fits, signals).items())
    print(f"200 noisy grooves, {title}: coverage {shares}; {1e3 * cpu_s / len(fits):.0f} ms and "
          f"{np.mean([fit['solves'] for fit in fits]):.0f} solves a case", *fits[0]["notes"][-1:])


def show_surrogate(folder: Path) -> None:
    timed(FOUCAULT, "simulate", groove_scenario(folder, 1000, 2), "-o", folder / "grooves.h5")
    show_noisy_fits(folder, "surrogate of 1000 cases", "--surrogate", folder / "grooves.h5")


def show_bench_errors(folder: Path) -> None:
    scenario, clean, signals = groove_scenario(folder, 100, 3), folder / "clean.h5", folder / "disturbed.csv"
    timed(FOUCAULT, "simulate", scenario, "-o", clean)
    noise = ("--bench", "ideal", "--set", "noise_of_peak=0.01")
    for title, effects, options in (("noise of 1 %", noise, ()),
                                    ("and wobble of 0.02 mm", (*noise, "--set", "wobble_mm=0.02"), ()),
                                    ("a careful bench", (), ()),
                                    ("the same, with a model error of 5 %", (), ("--model-error", 0.05))):
        timed(FOUCAULT, "disturb", clean, "-o", signals, *effects)
        fits, _ = invert(scenario, signals, *options)
        depths = {row["case"]: float(row["defects.0.height_mm"]) for row in read_rows(signals)}
        errors = [abs(fit["parameters"]["defects.0.height_mm"]["value"] - depths[fit["case"]]) for fit in fits]
        shares = ", ".join(f"{key} {share:.0%}" for key, share in coverage(fits, signals).items())
        print(f"100 grooves, {title}: coverage {shares}; the depth's median error is {np.median(errors):.4f} mm")


def main() -> None:
    parts = {"team15": show_team15, "standards": show_standards, "independent": show_independent,
             "coverage": lambda folder: show_noisy_fits(folder, "solver"), "surrogate": show_surrogate,
             "bench": show_bench_errors}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
