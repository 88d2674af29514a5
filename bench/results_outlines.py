#!/usr/bin/python3
"""Regenerates the pictures of docs/tutorials/outline.md, and the outline in the README's gallery."""
import tempfile
from pathlib import Path

from common import FOUCAULT, PROJECT, RESULTS, timed
from figures import save_figures


def main() -> None:
    void = PROJECT / "scenarios/outline-void.toml"
    with tempfile.TemporaryDirectory() as folder:
        clean, noisy, page = (Path(folder, name) for name in ("void.h5", "scan.h5", "fit.html"))
        timed(FOUCAULT, "simulate", void, "-o", clean)
        timed(FOUCAULT, "disturb", clean, "-o", noisy, "--bench", "ideal", "--set", "noise_of_peak=0.01")
        for name, scenario, scan in [("void", void, noisy), ("team15", PROJECT / "scenarios/outline-team15.toml",
                                                             PROJECT / "examples/measured/team15-900hz.csv")]:
            timed(FOUCAULT, "invert", scenario, scan, "-o", page)
            save_figures(page, RESULTS / f"outline-{name}.png", ["The defect found"], width=760)
            if name == "void":
                save_figures(page, RESULTS / "gallery-outline.png", ["The defect found"], width=480)


if __name__ == "__main__":
    main()
