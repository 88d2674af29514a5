#!/usr/bin/python3
"""Regenerates the plot of simulation over measurement for TEAM 7, and its errors."""
import csv
import tempfile
from pathlib import Path

import numpy as np

from common import FOUCAULT, PROJECT, RESULTS, timed
from figures import save_figures

Readings = dict[tuple[float, str], complex]


def vertical_fields(file: Path) -> Readings:
    with open(file) as table:
        return {(float(row["frequency_hz"]), row["channel"]): complex(float(row["base_re"]), float(row["base_im"]))
                for row in csv.DictReader(table) if row["channel"].endswith(".By")}


def write_as_scans(readings: Readings, file: Path) -> None:
    """A sensor's name is its line, a or b, and its place along that in millimetres."""
    rows = [f"plate,{frequency:g},{name[1:-3]},line-{name[0]}.By,0,0,{value.real},{value.imag}"
            for (frequency, name), value in readings.items()]
    file.write_text("\n".join(["case,frequency_hz,x_mm,channel,base_re,base_im,delta_re,delta_im", *rows]) + "\n")


def save_results(simulated: Readings, folder: Path) -> None:
    measured = vertical_fields(PROJECT / "examples/measured/team7.csv")
    lines = ["frequency_hz,rms_of_peak"]
    for frequency in sorted({key[0] for key in measured}):
        keys = [key for key in measured if key[0] == frequency]
        pairs = np.array([(simulated[key], measured[key]) for key in keys])
        error = np.sqrt(np.mean(abs(pairs[:, 0] - pairs[:, 1]) ** 2)) / abs(pairs[:, 1]).max()
        lines.append(f"{frequency:g},{error:.4f}")
        ours, theirs, page = folder / "simulated.csv", folder / "measured.csv", folder / f"{frequency:g}.html"
        write_as_scans({key: simulated[key] for key in keys}, ours)
        write_as_scans({key: measured[key] for key in keys}, theirs)
        timed(FOUCAULT, "compare", ours, theirs, "-o", page)
        save_figures(page, RESULTS / f"team7-{frequency:g}hz.png", ["line-a.By: real", "line-a.By: imaginary"])
    (RESULTS / "team7.csv").write_text("\n".join(lines) + "\n")


def main() -> None:
    RESULTS.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "all.csv")
        run = timed(FOUCAULT, "simulate", PROJECT / "scenarios/team7.toml", "-o", output, "--threads", 1)
        save_results(vertical_fields(output), Path(folder))
    print(f"TEAM 7 took {run.cpu_s:.1f} s of CPU and {run.peak_mb:.0f} MB")


if __name__ == "__main__":
    main()
