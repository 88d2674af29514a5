#!/usr/bin/python3
"""Times pulses beside time stepping in FreeFEM, and long sweeps beside single frequencies, on one thread."""
import re
import sys
import tempfile
import tomllib
from pathlib import Path

import numpy as np
import tomli_w

from common import CASES, FOUCAULT, PEERS, scan_errors, timed
from random_scenarios import Table

# The cheapest setting of the script that reaches our default tolerance.
BASELINE = "--size 1.7 --order 3 --steps 2 --start-steps 4 --far-mm 3000".split()
COPIES = 3  # of each case, so that the start-up's scatter does not count


def seconds_per_case(scenario: Table, folder: Path) -> float:
    """Each copy has a lift-off of its own, so it shares no mesh and no field with the others."""
    def seconds(copies: int) -> float:
        gaps = [scenario["probe"]["lift_off_mm"] * (1 + 1e-4 * i) for i in range(copies)]
        probe = scenario["probe"] | {"lift_off_mm": gaps}
        (folder / "copies.toml").write_text(tomli_w.dumps(scenario | {"probe": probe}))
        command = FOUCAULT, "simulate", folder / "copies.toml", "-o", folder / "copies.h5", "--threads", 1
        return timed(*command).cpu_s
    return (seconds(COPIES + 2) - seconds(2)) / COPIES


def lap_joint(folder: Path) -> None:
    scenario, reference = CASES / "pulsed-lap-joint.toml", CASES / "pulsed-lap-joint.csv"
    ours = min(timed(FOUCAULT, "simulate", scenario, "-o", folder / "ours.csv", "--threads", 1).cpu_s for _ in range(5))
    start_up = min(timed(FOUCAULT, "simulate", "--help").cpu_s for _ in range(5))
    run = timed(sys.executable, PEERS / "section/pulsed.py", scenario, *BASELINE)
    (folder / "theirs.csv").write_text(run.stdout)
    theirs = float(re.findall(r"solve_cpu_s (\S+)", run.stderr)[-1])
    print(f"pulsed-lap-joint: {ours - start_up:.3f} s after {start_up:.2f} s of start-up, error "
          f"{max(scan_errors(folder / 'ours.csv', reference)):.1e}; FreeFEM {theirs:.2f} s, error "
          f"{max(scan_errors(folder / 'theirs.csv', reference)):.1e}; {theirs / (ours - start_up):.0f} times faster")


def sweeps(folder: Path) -> None:
    """A single frequency's cost is the mean over 20 that span the sweep, which are too few to be interpolated."""
    for name, low, high in (("pulsed-lap-joint", 1e2, 1e6), ("magnetic-plate-unknown", 1e1, 1e5)):
        scenario = tomllib.loads((CASES / f"{name}.toml").read_text())
        scenario = {key: value for key, value in scenario.items() if key != "pulse"} | {"case": scenario["case"][:1]}
        few, many = (seconds_per_case(scenario | {"frequencies_hz": np.geomspace(low, high, count).tolist()}, folder)
                     for count in (20, 1000))
        print(f"{name}, {low:g} to {high:g} Hz: 1000 frequencies take {many:.2f} s, "
              f"as {20 * many / few:.0f} single ones do")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        lap_joint(Path(scratch))
        sweeps(Path(scratch))
