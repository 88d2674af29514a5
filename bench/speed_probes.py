#!/usr/bin/python3
"""Times cored probes and arrays on one thread: beside FreeFEM, and in training sets beside one air-cored coil."""
import re
import sys
import tomllib
from pathlib import Path

import tomli_w

from common import CASES, FOUCAULT, PEERS, run_parts, scan_errors, timed
from random_scenarios import Table


def seconds(scenario: Path, output: Path, repeats: int = 5) -> float:
    """Without the program's start."""
    def best(*arguments: object) -> float:
        return min(timed(FOUCAULT, "simulate", *arguments).cpu_s for _ in range(repeats))
    return best(scenario, "-o", output, "--threads", 1) - best("--help")


def beside_freefem(folder: Path) -> None:
    scenario, reference = CASES / "cored-bobbin.toml", CASES / "cored-bobbin.csv"
    ours = seconds(scenario, folder / "ours.csv", repeats=9)
    runs = [timed(sys.executable, PEERS / "section/cored.py", scenario, "--size", 1.1, "--order", 2, "--far-mm", 300)
            for _ in range(3)]
    (folder / "theirs.csv").write_text(runs[0].stdout)
    theirs = min(float(re.findall(r"solve_cpu_s (\S+)", run.stderr)[-1]) for run in runs)
    print(f"cored-bobbin: {ours:.3f} s, error {max(scan_errors(folder / 'ours.csv', reference)):.1e}; FreeFEM "
          f"{theirs:.2f} s, error {max(scan_errors(folder / 'theirs.csv', reference)):.1e}; "
          f"{theirs / ours:.1f} times faster")


def ranged(low: float, high: float) -> Table:
    return {"min": low, "max": high}


def training_cost(folder: Path, title: str, plain: Table, probe: Table) -> None:
    costs = []
    for scenario in (plain, plain | {"probe": probe}):
        (folder / "set.toml").write_text(tomli_w.dumps(scenario))
        costs.append(seconds(folder / "set.toml", folder / "set.h5", repeats=2) / plain["case"][0]["count"])
    print(f"{title}: {costs[1] * 1e3:.1f} ms a case against {costs[0] * 1e3:.1f} ms; "
          f"{costs[1] / costs[0]:.1f} times the cost", flush=True)


def cored_sets(folder: Path) -> None:
    tube = tomllib.loads((CASES / "cored-bobbin.toml").read_text())
    groove = {"shape": "rectangle", "side": ["near", "far"], "x_mm": ranged(-2, 2), "width_mm": ranged(0.3, 3),
              "height_mm": ranged(0.1, 1)}
    tube |= {"scan": {"x_mm": {"from": -10, "to": 10, "step": 0.5}}, "case": [{"count": 100, "defects": [groove]}]}
    training_cost(folder, "bobbin on a rod", tube | {"probe": {"coil": tube["probe"]["coil"]}}, tube["probe"])
    coil = {"inner_radius_mm": 2.3, "outer_radius_mm": 4.2, "height_mm": 2.5, "turns": 120, "current_a": 0.01}
    planar: Table = {"geometry": "planar", "frequencies_hz": [2e4], "scan": tube["scan"], "case": tube["case"],
                     "layer": [{"thickness_mm": 2, "conductivity_s_per_m": 1.9e7}],
                     "probe": {"lift_off_mm": 0.5, "coil": [coil]}}
    rings = [{"inner_radius_mm": inner, "outer_radius_mm": outer, "height_mm": height, "y_mm": y,
              "relative_permeability": 2000}
             for inner, outer, height, y in ((0, 2, 3, 0), (4.5, 5.5, 3, 0), (0, 5.5, 1.2, 3))]
    training_cost(folder, "planar rod", planar, planar["probe"] | {"core": rings[:1]})
    training_cost(folder, "planar cup", planar, planar["probe"] | {"core": rings})


def array_sets(folder: Path) -> None:
    """Two staggered rows of sixteen, each coil driven and read in a slot of its own."""
    coil = {"inner_radius_mm": 0.5, "outer_radius_mm": 1.2, "height_mm": 1, "turns": 60, "current_a": 0.01}
    slot = {"shape": "slot", "x_mm": ranged(-2, 2), "z_mm": ranged(-2, 2), "length_mm": ranged(2, 8), "width_mm": 0.2,
            "depth_mm": ranged(0.3, 1.5)}
    plate: Table = {"geometry": "plate", "frequencies_hz": [1e5],
                    "scan": {"x_mm": {"from": -10, "to": 10, "step": 0.5}},
                    "layer": [{"thickness_mm": 3, "conductivity_s_per_m": 1.9e7}],
                    "probe": {"lift_off_mm": 0.3, "coil": [coil]}, "case": [{"count": 6, "defects": [slot]}]}
    coils = [coil | {"name": f"c{i}", "x_mm": 2.5 * (i % 2) - 1.25, "z_mm": 1.3 * (i - 15.5)} for i in range(32)]
    channels = [{"name": f"e{i}", "drive": f"c{i}", "read": f"c{i}"} for i in range(32)]
    training_cost(folder, "32 coils over slots", plate, plate["probe"] | {"coil": coils, "channel": channels})


if __name__ == "__main__":
    run_parts(__doc__, {"baseline": beside_freefem, "cores": cored_sets, "arrays": array_sets})
