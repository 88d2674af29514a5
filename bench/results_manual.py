#!/usr/bin/python3
"""Regenerates the pictures of the README's gallery, and of the manual's pages on tubes, fasteners, pulses and probes.

All of them are of simulated signals. The detection curve takes a few minutes.
"""
from pathlib import Path

from common import FOUCAULT, PROJECT, RESULTS, run_parts, timed
from figures import save_figures

SCENARIOS = PROJECT / "scenarios"
ONE_FIGURE_WIDE, TWO_FIGURES_WIDE = 480, 960


def report_of(folder: Path, *command: object) -> Path:
    page = folder / "report.html"
    timed(FOUCAULT, *command, "-o", page)
    return page


def save_pair(page: Path, name: str, left: str, right: str) -> None:
    save_figures(page, RESULTS / f"{name}.png", [left, right], width=TWO_FIGURES_WIDE)


def save_for_gallery(page: Path, name: str, figure: str) -> None:
    save_figures(page, RESULTS / f"gallery-{name}.png", [figure], width=ONE_FIGURE_WIDE)


def fastener(folder: Path) -> None:
    page = report_of(folder, "report", SCENARIOS / "fastener-crack.toml")
    save_pair(page, "fastener-crack", "Set-up", "reactance")
    save_for_gallery(page, "fastener", "Flux lines")
    page = report_of(folder, "report", SCENARIOS / "fastener-probes.toml")
    save_figures(page, RESULTS / "fastener-probes.png", ["Signal over noise against frequency"], width=760)


def detection(folder: Path) -> None:
    page = report_of(folder, "pod", SCENARIOS / "fastener-pod.toml", "--size", "length_mm")
    save_pair(page, "fastener-pod", "Probability of detection", "Response against size")
    save_for_gallery(page, "pod", "Probability of detection")


def tube(folder: Path) -> None:
    timed(FOUCAULT, "simulate", SCENARIOS / "calibration-tube.toml", "-o", folder / "standard.h5")
    page = report_of(folder, "indications", PROJECT / "examples/simulated/pull.csv", "--frequency", 400000,
                     "--channel", "lead-trail", "--standard", folder / "standard.h5")
    save_pair(page, "tube-standard", "The standard's flaws", "Phase to depth")
    save_pair(page, "tube-pull", "vertical", "without the supports")
    save_for_gallery(page, "tube", "The standard's flaws")


def pulses(folder: Path) -> None:
    page = report_of(folder, "invert", SCENARIOS / "pulsed-wall.toml", PROJECT / "examples/pulsed-wall-scope.csv",
                     "--channel", "pickup", "--zero=-0.01:0", "--gates", "1e-3:5e-2:24")
    save_pair(page, "pulsed-wall", "decay", "residual")


def probes(folder: Path) -> None:
    page = report_of(folder, "report", PROJECT / "cli/assets/probes/cup-core.toml")
    save_pair(page, "cup-core", "Set-up", "From above")


if __name__ == "__main__":
    run_parts(__doc__, {part.__name__: part for part in (fastener, detection, tube, pulses, probes)})
