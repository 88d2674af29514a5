#!/usr/bin/python3
"""Times the non-linear solver beside its baseline and the linear solver, and holds it against random scenarios."""
import argparse
import math
import re
import statistics
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path

import tomli_w

from common import CASES, FOUCAULT, PEERS, PROJECT, scan_errors, timed
from random_scenarios import Table
from random_steels import random_steel


def simulated(scenario: Table, stem: Path, *options: object) -> float:
    """The seconds of the whole process, which writes STEM.csv."""
    stem.with_suffix(".toml").write_text(tomli_w.dumps(scenario))
    return timed(FOUCAULT, "simulate", stem.with_suffix(".toml"), "-o", stem.with_suffix(".csv"), "--threads", 1,
                 *options).cpu_s


def reference_cases(folder: Path) -> None:
    seconds = {}
    for name, runs in (("saturated-plate", 3), ("hysteresis-plate", 1)):
        scenario = tomllib.loads((CASES / f"{name}.toml").read_text())
        seconds[name] = min(simulated(scenario, folder / "ours") for _ in range(runs))
        error = max(scan_errors(folder / "ours.csv", CASES / f"{name}.csv"))
        print(f"{name}: {seconds[name]:.2f} s with start-up, error {error:.1e}")
    run = timed(sys.executable, PEERS / "section/balance.py", CASES / "saturated-plate.toml",
                "--size", 1.5, "--order", 3, "--highest", 11, "--tolerance", 1e-3)
    (folder / "theirs.csv").write_text(run.stdout)
    theirs = float(re.findall(r"solve_cpu_s (\S+)", run.stderr)[-1])
    error = max(scan_errors(folder / "theirs.csv", CASES / "saturated-plate.csv"))
    print(f"its baseline: {theirs:.1f} s, error {error:.1e}; {theirs / seconds['saturated-plate']:.0f} times as long")


def small_signal(folder: Path) -> None:
    """A position beside a linear solve of one: the same probe, groove and tolerance, at a permeability of 100. That is
    timed by the quickest solver, and by the one that meshes the probe, as saturation must. Start-up and the sound tube
    are left out of all."""
    cored: Table = tomllib.loads((PROJECT / "scenarios/saturated-tube.toml").read_text()) | {"tolerance": 1e-2}
    magnet, bobbin = cored["probe"]["coil"]
    bare: Table = cored | {"probe": {"coil": [magnet | {"dc_a": 100}, bobbin]}}
    groove = cored["case"][0]["defects"][0]
    places = list(range(-8, 9, 2))

    def linear(part: Table) -> Table:
        steel = {"relative_permeability": 100} if "bh_curve" in part else {}
        return {key: value for key, value in part.items() if key not in ("bh_curve", "dc_a")} | steel

    def seconds_a_case(scenario: Table, count: int) -> float:
        # Grooves of slightly different widths, so that no two share a solve.
        cases = [{"defects": [groove | {"width_mm": 3 + i / 1e3}]} for i in range(count + 1)]
        more, fewer = (simulated(scenario | {"case": some}, folder / "scan") for some in (cases, cases[:1]))
        return (more - fewer) / count

    for name, biased, solves in (("on a steel spool", cored, 2), ("without cores", bare, 100)):
        probe = {kind: [linear(part) for part in parts] for kind, parts in biased["probe"].items()}
        plain = biased | {"layer": [linear(biased["layer"][0])], "probe": probe, "scan": {"x_mm": [0]}}
        each = seconds_a_case(biased | {"scan": {"x_mm": places}}, 1) / len(places)
        straight = biased["layer"][0] | {"bh_curve": [[1e4, 1e4 * 100 * 4e-7 * math.pi]]}
        solve, meshed = seconds_a_case(plain, solves), seconds_a_case(plain | {"layer": [straight]}, 4)
        print(f"a small signal on a bias, {name}: {each * 1e3:.0f} ms a position. That is {each / solve:.1f} linear "
              f"solves of {solve * 1e3:.0f} ms, or {each / meshed:.1f} of {meshed * 1e3:.0f} ms with the probe meshed")


def campaign(folder: Path, seeds: Sequence[int], finer: float | None, quick_s: float = math.inf) -> int:
    """Returns the number of scenarios that fail, or err by more than the default tolerance."""
    seconds, errors = [], []
    failures = 0
    for seed in seeds:
        try:
            seconds.append(simulated(random_steel(seed), folder / "usual"))
            print(f"seed {seed}: {seconds[-1]:.1f} s", end="")
            if finer and seconds[-1] <= quick_s:
                simulated(random_steel(seed), folder / "finer", "--tolerance", finer)
                errors.append(max(scan_errors(folder / "usual.csv", folder / "finer.csv")))
                print(f", error {errors[-1]:.1e}", end="")
            print(flush=True)
        except RuntimeError as failure:
            failures += 1
            print(f"\nseed {seed}: {failure}", flush=True)
    print(f"{len(seconds)} of {len(seeds)} converged, in a median of {statistics.median(seconds):.2f} s; "
          f"{sum(each > 10 for each in seconds)} took over 10 s, and the slowest {max(seconds):.0f} s")
    if errors:
        print(f"{sum(error <= 1e-2 for error in errors)} of {len(errors)} within 1e-2; the median error is "
              f"{statistics.median(errors):.1e} and the largest {max(errors):.1e}")
    return failures + sum(error > 1e-2 for error in errors)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["references", "small-signal", "campaign"])
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--finer", type=float, default=2e-3, metavar="TOLERANCE",
                        help="solve each random scenario again to this tolerance, and compare")
    parser.add_argument("--quick", type=float, default=2, metavar="SECONDS",
                        help="but only those that took no longer, as it takes about five times as long")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.only in (None, "references"):
            reference_cases(Path(scratch))
        if args.only in (None, "small-signal"):
            small_signal(Path(scratch))
        if args.only in (None, "campaign"):
            seeds = range(args.first_seed, args.first_seed + args.count)
            return int(campaign(Path(scratch), seeds, args.finer, args.quick) > 0)
    return 0


if __name__ == "__main__":
    sys.exit(main())
