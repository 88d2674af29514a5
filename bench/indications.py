#!/usr/bin/python3
"""Finds and sizes the flaws of long, noisy, simulated pulls, as a Markdown table.

With --example it writes the tutorial's pull instead.
"""
import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import pulls
from common import FOUCAULT, PROJECT, timed

FREQUENCIES = [1e5, 4e5]
STANDARD = {"100": pulls.pit(100, 1.32), "80": pulls.pit(80, 1.98), "60": pulls.pit(60, 2.78),
            "40": pulls.pit(40, 4.76), "20": pulls.pit(20, 4.76)}
UNLIKE = {"30": pulls.pit(30, 2), "50": pulls.pit(50, 1.5), "70": pulls.pit(70, 4)}
DIFFERENCE = np.array([1, -1])


def row(title: str, folder: Path, standard: pulls.Library, flaws: pulls.Library, ring: pulls.Library,
        length_m: int = 20, under: int = 0, mixed: bool = False) -> None:
    random = np.random.default_rng(length_m + under)
    x = np.arange(0, 1000 * length_m, 0.5)
    supports, places = pulls.layout(x[-1], length_m * 5 // 2, random)
    places[:under] = [support + random.uniform(-11, 11) for support in supports[:2 * under:2]]
    names = [list(flaws.changes)[i % len(flaws.changes)] for i in range(len(places))]
    faintest = min(2 * np.abs(change[-1] @ DIFFERENCE).max() for change in standard.changes.values())
    placed = [(flaws, name, place) for name, place in zip(names, places)] + [(ring, "support", at) for at in supports]
    values = pulls.pull(x, placed, faintest / 30 / np.sqrt(2), faintest / 20, random)
    file = pulls.write(folder / "pull.csv", x, FREQUENCIES, {"lead.Z": values[..., 0], "trail.Z": values[..., 1]})
    files = [file, standard.file]
    if mixed:
        files = [folder / "mixed-pull.h5", folder / "mixed-standard.h5"]
        for source, target in zip((file, standard.file), files):
            timed(FOUCAULT, "channels", source, "--difference", "lead,trail", "--keep", "lead-trail",
                  "--ring", ring.file, "-o", target, "--force")
    run = timed(FOUCAULT, "indications", files[0], "--standard", files[1], "--json", "--threads", 1)
    listed = json.loads(run.stdout)
    calls = [call for call in listed if call["kind"] != "support"]
    errors = [abs((call["depth_percent"] or 0) - int(name))
              for name, place in zip(names, places) for call in calls if abs(call["x_mm"] - place) < 3]
    print(f"| {title} | {len(errors)} of {len(places)} | {len(calls) - len(errors)} | "
          f"{len(listed) - len(calls)} of {len(supports)} | {max(errors):.1f} | {run.cpu_s:.2f} |", flush=True)


def write_example(standard: pulls.Library, ring: pulls.Library) -> None:
    x = np.arange(0, 1000.1, 0.5)
    flaws = {"40": 205.2, "80": 331.9, "60": 507.3, "20": 655.6, "100": 781.1}
    placed = [(standard, *flaw) for flaw in flaws.items()] + [(ring, "support", at) for at in range(100, 1000, 200)]
    values = pulls.pull(x, placed, 0.001, 0.002, np.random.default_rng(1))[-1] @ DIFFERENCE
    rows = "".join(f"{place:g},{value.real:.4f},{value.imag:.4f}\n" for place, value in zip(x, values))
    (PROJECT / "examples/simulated/pull.csv").write_text("x_mm,delta_r_ohm,delta_x_ohm\n" + rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--example", action="store_true")
    parser.add_argument("--folder", type=Path, help="keep the simulated flaws here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.folder or Path(temporary)
        standard = pulls.simulated(folder / "standard.h5", STANDARD, FREQUENCIES)
        ring = pulls.simulated(folder / "ring.h5", {"support": pulls.SUPPORT}, FREQUENCIES, 30)
        if options.example:
            return write_example(standard, ring)
        unlike = pulls.simulated(folder / "unlike.h5", UNLIKE, FREQUENCIES)
        print("| Pull | Flaws found | False calls | Supports | Worst depth error (% of the wall) | CPU (s) |")
        print("| --- " * 6 + "|")
        row("20 m", folder, standard, standard, ring)
        row("200 m", folder, standard, standard, ring, length_m=200)
        row("20 m, mixed", folder, standard, standard, ring, mixed=True)
        row("20 m, eight flaws under supports", folder, standard, standard, ring, under=8)
        row("20 m, pits of other sizes than the standard's", folder, standard, unlike, ring)


if __name__ == "__main__":
    main()
