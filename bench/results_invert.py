#!/usr/bin/python3
"""Regenerates results/invert-team15.png: the slot found from the measured TEAM 15 scan, and the fit."""
import tempfile
from pathlib import Path

from common import FOUCAULT, PROJECT, RESULTS, timed
from figures import save_figures


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "fit.html")
        timed(FOUCAULT, "invert", PROJECT / "scenarios/invert-team15.toml",
              PROJECT / "examples/measured/team15-900hz.csv", "-o", page)
        figures = ["The defect found", "reactance", "resistance", "residual"]
        save_figures(page, RESULTS / "invert-team15.png", figures, width=900)


if __name__ == "__main__":
    main()
