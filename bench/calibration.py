#!/usr/bin/python3
"""How often the 90 % intervals of 'foucault invert' hold the truth, in simulated labs with faulty probes.

    calibration.py [--labs 200] [--errors usual ...] [--jobs coating ...] [--frequencies sweep one]
"""
import argparse
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inversion import invert
from labs import Coil, Errors, Lab, Layers

USUAL = Errors(lift_off_mm=0.03, turns=0.015, size=0.01, each_radius=0.01, height=0.02, drift=0.007, leads_uh=0.5,
               phase_deg=0.1, most_capacitance_pf=40., noise=(1e-4, 1e-3))
ERRORS = {
    "usual": USUAL,  # about what the fit assumes beforehand
    "third": USUAL.times(1 / 3),
    "triple": USUAL.times(3),
    # Fewer kinds than the fit allows for, evenly spread.
    "few": Errors(lift_off_mm=0.025, turns=0.025, size=0.012, drift=0.01, noise=(5e-4, 5e-4), is_uniform=True),
    # Kinds that it has no term for, and a phase far beyond its prior.
    "other": Errors(lift_off_mm=0.03, turns=0.04, each_radius=0.02, drift=0.003, phase_deg=0.5, skin_effect=1.,
                    noise=(5e-5, 5e-5), noise_of_change=2e-3),
}
STANDARD_S_PER_M = 17.5e6
Frequencies = NDArray[np.float64]


@dataclass
class Task:
    """One lab's files, and what is true of its specimen."""
    arguments: list[object]
    calibration: list[object]
    truth: dict[str, float]


def prepare(folder: Path, coil: Coil, lab: Lab, hz: Frequencies, unknowns: str, lift_off_mm: float,
            layers: Layers) -> list[object]:
    (folder / "fit.toml").write_text(
        f'geometry = "plate"\nfrequencies_hz = {hz.tolist()}\n{unknowns}\n'
        f"probe.coil = [{{ inner_radius_mm = {coil.inner_mm}, outer_radius_mm = {coil.outer_mm}, "
        f"height_mm = {coil.height_mm}, turns = {coil.turns}, current_a = 0.01 }}]\n")
    return [folder / "fit.toml", lab.measure(folder / "specimen.csv", hz, lift_off_mm, layers),
            "--air", lab.measure(folder / "air.csv", hz, 0, [])]


def conductivity(folder: Path, errors: Errors, is_sweep: bool, random: np.random.Generator) -> Task:
    """A block's conductivity at an unknown lift-off; the standard's lift-off is unknown too."""
    coil, hz = Coil(3, 4.5, 5, 250), np.geomspace(1e3, 3e5, 11) if is_sweep else np.array([2e4])
    lab = Lab(coil, 5, errors, random)
    s_per_m, lift_off_mm = 1e6 * 10 ** random.uniform(0.7, 1.7), random.uniform(0.5, 1.2)
    unknowns = ("layer = [{ thickness_mm = 15, conductivity_s_per_m = { min = 1e5, max = 1e8, log = true } }]\n"
                "probe.lift_off_mm = { min = 0.1, max = 3 }")
    standard = lab.measure(folder / "block.csv", hz, random.uniform(0.5, 1.2), [(15, STANDARD_S_PER_M)])
    return Task(prepare(folder, coil, lab, hz, unknowns, lift_off_mm, [(15, s_per_m)]),
                ["--calibrate", f"{standard}:conductivity_s_per_m={STANDARD_S_PER_M}"],
                {"layer.0.conductivity_s_per_m": s_per_m, "probe.lift_off_mm": lift_off_mm})


def coating(folder: Path, errors: Errors, is_sweep: bool, random: np.random.Generator) -> Task:
    """Paint on metal of unknown conductivity; the standards are bare metal and a shim on it."""
    coil, hz = Coil(1.5, 3, 1.5, 100), np.geomspace(5e3, 2e6, 16) if is_sweep else np.array([1e5])
    lab = Lab(coil, 4, errors, random)
    thickness_mm, s_per_m = random.uniform(0.1, 0.4), random.uniform(10e6, 35e6)
    unknowns = ("layer = [{ thickness_mm = { min = 0.001, max = 0.8 }, conductivity_s_per_m = 0 },\n"
                "         { thickness_mm = 6, conductivity_s_per_m = { min = 1e6, max = 8e7 } }]\n"
                "probe.lift_off_mm = 0.3")
    gap_mm = 0.3 + lab.extra_lift_off_mm
    calibration: list[object] = []
    for shim_mm in (0, 0.2):
        standard = lab.measure(folder / f"shim-{shim_mm}.csv", hz, gap_mm + shim_mm, [(6, STANDARD_S_PER_M)])
        calibration += ["--calibrate", f"{standard}:thickness_mm={shim_mm},conductivity_s_per_m={STANDARD_S_PER_M}"]
    return Task(prepare(folder, coil, lab, hz, unknowns, gap_mm + thickness_mm, [(6, s_per_m)]), calibration,
                {"layer.0.thickness_mm": thickness_mm, "layer.1.conductivity_s_per_m": s_per_m})


def sheet(folder: Path, errors: Errors, is_sweep: bool, random: np.random.Generator) -> Task:
    """A sheet's thickness and, over a sweep, its conductivity; the standard is a thick block."""
    coil, hz = Coil(3, 4.5, 5, 250), np.geomspace(1e3, 3e5, 11) if is_sweep else np.array([5e3])
    lab = Lab(coil, 5, errors, random)
    thickness_mm, s_per_m = random.uniform(0.3, 1.0), random.uniform(10e6, 35e6) if is_sweep else 20e6
    stated = "{ min = 1e6, max = 8e7 }" if is_sweep else s_per_m
    unknowns = (f"layer = [{{ thickness_mm = {{ min = 0.05, max = 4 }}, conductivity_s_per_m = {stated} }}]\n"
                "probe.lift_off_mm = 0.5")
    gap_mm = 0.5 + lab.extra_lift_off_mm
    standard = lab.measure(folder / "block.csv", hz, gap_mm, [(15, STANDARD_S_PER_M)])
    return Task(prepare(folder, coil, lab, hz, unknowns, gap_mm, [(thickness_mm, s_per_m)]),
                ["--calibrate", f"{standard}:thickness_mm=15,conductivity_s_per_m={STANDARD_S_PER_M}"],
                {"layer.0.thickness_mm": thickness_mm, "layer.0.conductivity_s_per_m": s_per_m})


JOBS: dict[str, Callable[[Path, Errors, bool, np.random.Generator], Task]] = {
    "conductivity": conductivity, "coating": coating, "sheet": sheet}


@dataclass
class Score:
    coverage: float
    half_width: float  # the median, over the true value


def scores(fits: list[dict[str, Any]], truths: list[dict[str, float]]) -> dict[str, Score]:
    found = {}
    for key in fits[0]["parameters"]:
        low, high = (np.array([fit["parameters"][key][end] for fit in fits]) for end in ("low", "high"))
        truth = np.array([each[key] for each in truths])
        found[key] = Score(float(np.mean((low <= truth) & (truth <= high))), float(np.median((high - low) / 2 / truth)))
    return found


def campaign(folder: Path, job: str, errors: str, is_sweep: bool, labs: int,
             seed: int = 1) -> tuple[dict[str, Score], dict[str, Score]]:
    """Each unknown's score without the standards, and with them."""
    plain, calibrated, truths = [], [], []
    for number in range(labs):
        task = JOBS[job](folder, ERRORS[errors], is_sweep, np.random.default_rng([seed, number]))
        plain.append(invert(*task.arguments)[0][0])
        calibrated.append(invert(*task.arguments, *task.calibration)[0][0])
        truths.append(task.truth)
    return scores(plain, truths), scores(calibrated, truths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labs", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--errors", nargs="+", choices=ERRORS, default=list(ERRORS))
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--frequencies", nargs="+", choices=["sweep", "one"], default=["sweep", "one"])
    asked = parser.parse_args()
    print(f"{'':<58}coverage (median half-width): uncalibrated, calibrated")
    with tempfile.TemporaryDirectory() as folder:
        for errors in asked.errors:
            for frequencies in asked.frequencies:
                for job in asked.jobs:
                    both = campaign(Path(folder), job, errors, frequencies == "sweep", asked.labs, asked.seed)
                    for key in both[0]:
                        cells = (f"{each[key].coverage:8.1%} (±{each[key].half_width:6.2%})" for each in both)
                        print(f"{errors:<8}{frequencies:<7}{job:<14}{key:<29}", *cells, flush=True)


if __name__ == "__main__":
    main()
