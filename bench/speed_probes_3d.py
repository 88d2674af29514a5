#!/usr/bin/python3
"""Times cored probes over slots on one thread: beside FEniCSx, and in training sets beside their bare coils."""
import argparse
import re
import tempfile
import tomllib
from pathlib import Path

from common import CASES, scan_errors, timed
from speed_probes import ranged, seconds, training_cost


def beside_fenicsx(folder: Path, baseline: list[str] | None) -> None:
    scenario, reference = CASES / "cored-slot.toml", CASES / "cored-slot.csv"
    ours = seconds(scenario, folder / "ours.csv")
    print(f"cored-slot: {ours:.3f} s, error {max(scan_errors(folder / 'ours.csv', reference)):.1e}", flush=True)
    if baseline:
        run = timed(*baseline, scenario)
        (folder / "theirs.csv").write_text(run.stdout)
        theirs = float(re.findall(r"solve_s (\S+)", run.stderr)[-1])
        print(f"FEniCSx: {theirs:.1f} s, error {max(scan_errors(folder / 'theirs.csv', reference)):.1e}; "
              f"we are {theirs / ours:.0f} times faster", flush=True)


def training_sets(folder: Path, count: int) -> None:
    for title, name, frequency, size in (("pencil", "cored-slot", 5e5, 1), ("cup", "cup-core-sweep", 2e4, 2.5)):
        scenario = tomllib.loads((CASES / f"{name}.toml").read_text())
        slot = {"shape": "slot", "length_mm": ranged(size, 5 * size), "width_mm": 0.2, "depth_mm": ranged(0.3, 2),
                "x_mm": ranged(-size, size)}
        cored = scenario["probe"] | {"lift_off_mm": ranged(0.2, 0.3)}
        scenario |= {"frequencies_hz": [frequency], "scan": {"x_mm": {"from": -5 * size, "to": 5 * size, "count": 41}},
                     "layer": scenario["layer"][-1:], "case": [{"count": count, "defects": [slot]}],
                     "probe": {key: value for key, value in cored.items() if key != "core"}}
        training_cost(folder, title, scenario, cored)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", nargs="+", metavar="WORD", help="the command that runs fenicsx_scan.py")
    parser.add_argument("--count", type=int, default=100, help="of the cases in a training set")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        beside_fenicsx(Path(scratch), args.baseline)
        training_sets(Path(scratch), args.count)
