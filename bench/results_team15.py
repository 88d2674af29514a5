#!/usr/bin/python3
"""Regenerates the plots of simulation over measurement for both TEAM 15 experiments, and their errors."""
import json
import tempfile
from pathlib import Path

from common import FOUCAULT, PROJECT, RESULTS, timed
from figures import save_figures


def main() -> None:
    RESULTS.mkdir(exist_ok=True)
    lines = ["experiment,rms_of_peak"]
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "comparison.html")
        for name in ("team15-900hz", "team15-7khz"):
            run = timed(FOUCAULT, "compare", PROJECT / f"scenarios/{name}.toml",
                        PROJECT / f"examples/measured/{name}.csv", "-o", page, "--json")
            lines.append(f"{name},{json.loads(run.stdout)['rms_of_peak']:.4f}")
            save_figures(page, RESULTS / f"{name}.png", ["resistance", "reactance"])
    (RESULTS / "team15.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
