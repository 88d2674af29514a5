#!/usr/bin/python3
"""Regenerates the classic study's picture, and the cross-validation on its 30 known voids that fixed its settings."""
import csv
import itertools
import json
import tempfile
from pathlib import Path

from common import FOUCAULT, PROJECT, RESULTS, timed
from figures import save_figures

PITCH_MM = 5


def error_on_left_out_shapes(study: Path, component: str, scaling: str, whitening: float, decay: float) -> float:
    run = timed(FOUCAULT, "train", study / "signals.h5", "-o", study / "trial.h5", "--json", "--target", "x_mm",
                "--component", component, "--set", f"settings={{scaling='{scaling}', {whitening=}, {decay=}}}")
    return round(json.loads(run.stdout)["errors"]["x_mm"]["mean"] / PITCH_MM, 3)


def main() -> None:
    RESULTS.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        study = Path(folder)
        timed(FOUCAULT, "run", PROJECT / "scenarios/magnetic-plate.toml", "-o", study)
        save_figures(study / "report.html", RESULTS / "magnetic-plate.png",
                     ["Fitted outlines", "Flux lines", "Class map"])
        grid = itertools.product(["real", "imaginary", "magnitude", "both"], ["plain", "shape", "envelope"],
                                 [1, 0.01], [0.001, 0.01, 0.1])
        rows = sorted((error_on_left_out_shapes(study, *settings), *settings) for settings in grid)
    with open(RESULTS / "magnetic-plate-settings.csv", "w") as file:
        csv.writer(file, lineterminator="\n").writerows([("error_pitch", "component", "scaling", "whitening", "decay"),
                                                         *rows])


if __name__ == "__main__":
    main()
