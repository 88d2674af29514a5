#!/usr/bin/python3
"""Times the non-linear solver beside its baseline and the linear solver, and holds it against random scenarios."""
import argparse
import re
import sys
import tempfile
import tomllib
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
    """A linear solve is that of the same probe and groove at one position, with a permeability of 100."""
    biased = tomllib.loads((PROJECT / "scenarios/saturated-tube.toml").read_text())
    groove = biased["case"][0]["defects"][0] | {"height_mm": 0.84}
    biased["case"] = [{"defects": [groove]}]

    def linear(part: Table) -> Table:
        steel = {"relative_permeability": 100} if "bh_curve" in part else {}
        return {key: value for key, value in part.items() if key not in ("bh_curve", "dc_a")} | steel

    count = 33
    places = [0.5 * i - 8 for i in range(count)]
    probe = biased["probe"] | {kind: [linear(part) for part in biased["probe"][kind]] for kind in ("coil", "core")}
    # Grooves of slightly different widths, so that no two share a solve.
    cases = [{"defects": [groove | {"x_mm": x, "width_mm": 3 + x / 1e3}]} for x in places]
    plain = biased | {"layer": [linear(biased["layer"][0])], "probe": probe, "scan": {"x_mm": [0]}}
    more, fewer = (min(simulated(plain | {"case": cases[:n]}, folder / "linear") for _ in range(2)) for n in (count, 3))
    each_linear = (more - fewer) / (count - 3)
    more, fewer = (min(simulated(biased | {"scan": {"x_mm": xs}}, folder / "biased") for _ in range(2))
                   for xs in (places, places[15:18]))
    each = (more - fewer) / (count - 3)
    print(f"a small signal on a bias: {each * 1e3:.0f} ms a position; a linear solve: {each_linear * 1e3:.0f} ms; "
          f"the ratio is {each / each_linear:.1f}")


def campaign(folder: Path, seeds: range, finer: float | None) -> int:
    """Returns the number of failures."""
    seconds, errors = [], []
    for seed in seeds:
        try:
            seconds.append(simulated(random_steel(seed), folder / "usual"))
            if finer:
                simulated(random_steel(seed), folder / "finer", "--tolerance", finer)
                errors.append(max(scan_errors(folder / "usual.csv", folder / "finer.csv")))
                print(f"seed {seed}: {errors[-1]:.1e}", flush=True)
        except RuntimeError as failure:
            print(f"seed {seed}: {failure}", flush=True)
    print(f"{len(seconds)} of {len(seeds)} converged, in a median of {sorted(seconds)[len(seconds) // 2]:.2f} s and "
          f"at most {max(seconds):.1f} s")
    if errors:
        print(f"{sum(error <= 1e-2 for error in errors)} of {len(errors)} within 1e-2; the median error is "
              f"{sorted(errors)[len(errors) // 2]:.1e} and the largest {max(errors):.1e}")
    return len(seeds) - len(seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["references", "small-signal", "campaign"])
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--finer", type=float, metavar="TOLERANCE", help="compare each random scenario with this one")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if args.only in (None, "references"):
            reference_cases(Path(scratch))
        if args.only in (None, "small-signal"):
            small_signal(Path(scratch))
        if args.only in (None, "campaign"):
            return int(campaign(Path(scratch), range(args.first_seed, args.first_seed + args.count), args.finer) > 0)
    return 0


if __name__ == "__main__":
    sys.exit(main())
