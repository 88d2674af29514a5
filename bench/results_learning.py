#!/usr/bin/python3
"""Regenerates the figures and tables of the large and the aluminium studies: results_learning.py [FOLDER].

The studies run in FOLDER, where their signals are kept for the next time.
"""
import csv
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from common import FOUCAULT, PROJECT, RESULTS, timed
from figures import save_figures

FIGURES = {
    "magnetic-plate-large": ["x_mm against noise", "x_mm against training", "wrong (%) against noise",
                             "wrong (%) against training"],
    "aluminium-slots": ["components 1 and 2 of X", "kpca-elm from X", "length_mm from the peak of X",
                        "depth_mm from the peak of X"],
    "aluminium-slots-sampled": ["length_mm in validation", "depth_mm in validation"],
}


def table_row(variant: dict[str, Any]) -> dict[str, Any]:
    """Its scores on the test cases, or in validation if the study has none."""
    scores = variant.get("test", variant)
    row = {key: variant[key] for key in ("name", "method", "component", "noise_of_peak", "cases")}
    row |= {f"{name}_error": round(error["mean"], 4) for name, error in scores.get("errors", {}).items()}
    if "accuracy" in scores:
        row["accuracy"] = round(scores["accuracy"], 4)
    if "published_accuracy" in variant:
        row["published_accuracy"] = variant["published_accuracy"]
    return row


def save_study(name: str, study: Path) -> None:
    save_figures(study / "report.html", RESULTS / f"{name}.png", FIGURES[name])
    rows = [table_row(variant) for variant in json.loads((study / "summary.json").read_text())["comparisons"]]
    with open(RESULTS / f"{name}.csv", "w") as file:
        writer = csv.DictWriter(file, rows[0].keys(), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    RESULTS.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name in FIGURES:
            study = Path(sys.argv[1] if len(sys.argv) > 1 else scratch, name)
            run = timed(FOUCAULT, "run", PROJECT / f"scenarios/{name}.toml", "-o", study)
            print(f"{run.stdout}{name}: {run.cpu_s:.0f} s of CPU, {run.peak_mb:.0f} MB\n", flush=True)
            save_study(name, study)


if __name__ == "__main__":
    main()
