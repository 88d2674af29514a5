#!/usr/bin/python3
"""Holds the 2D solver's tolerance against random scenarios, of which every third is strongly magnetic."""
import argparse
import csv
import math
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tomli_w

from common import FOUCAULT, ONE_THREAD, freefem, scan_errors, timed
from random_probes import with_random_probe
from random_scenarios import random_scenario

FAINTEST_SIGNAL = 1e-10  # of the base reading: the floor of a scan's peak in the definition of the tolerance


def simulate(scenario: Path, tolerance: float) -> Path:
    output = scenario.with_name(f"{tolerance:g}.csv")
    timed("timeout", 300, FOUCAULT, "simulate", scenario, "-o", output, "--tolerance", tolerance, "--threads", 1)
    return output


def worst_error(result: Path, reference: Path) -> float:
    error: dict[str, float] = defaultdict(float)
    peak: dict[str, float] = defaultdict(float)
    with open(result) as ours, open(reference) as finer:
        for row, exact in zip(csv.DictReader(ours), csv.DictReader(finer), strict=True):
            delta, exact_delta, base = (complex(float(r[part + "_re"]), float(r[part + "_im"]))
                                        for r, part in ((row, "delta"), (exact, "delta"), (exact, "base")))
            scan = row["channel"].split(".")[0]
            error[scan] = max(error[scan], abs(delta - exact_delta))
            peak[scan] = max(peak[scan], abs(exact_delta), FAINTEST_SIGNAL * abs(base))
    return max(error[scan] / peak[scan] for scan in peak)


def written(seed: int, folder: str, probes: bool = False, **kind: bool) -> Path:
    scenario = Path(folder, f"random-{seed}.toml")
    drawn = random_scenario(seed, **kind)
    scenario.write_text(tomli_w.dumps(with_random_probe(drawn, seed) if probes else drawn))
    return scenario


def error_on_unrelated_mesh(seed: int, tolerance: float, **kind: bool) -> float:
    """What --verify finds, in delta or in base."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["timeout", "300", FOUCAULT, "simulate", str(written(seed, folder, **kind)),
                   "-o", f"{folder}/scan.csv", "--tolerance", str(tolerance), "--threads", "1", "--verify"]
        run = subprocess.run(command, capture_output=True, text=True, env=ONE_THREAD)
    found = re.search(r"the largest error is (\S+)", run.stdout)
    if not found:
        raise RuntimeError(run.stderr)
    return float(found[1])


def error_against_finer(seed: int, tolerance: float, **kind: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        scenario = written(seed, folder, **kind)
        result = simulate(scenario, tolerance)
        try:
            reference = simulate(scenario, max(tolerance / 100, 5e-6))
        except RuntimeError:
            print(f"seed {seed}: its reference is only ten times finer", flush=True)
            reference = simulate(scenario, tolerance / 10)
        return worst_error(result, reference)


def error_against_freefem(seed: int, tolerance: float) -> float:
    """FreeFEM's mesh is refined until it agrees or can go no further. NaN where the script solves nothing."""
    error = math.nan
    with tempfile.TemporaryDirectory() as folder:
        scenario, reference = written(seed, folder, plain=True), Path(folder, "freefem.csv")
        result = simulate(scenario, tolerance)
        for size in (0.6, 0.35, 0.2):
            try:
                freefem(scenario, reference, "--order", 3, "--size", size)
            except RuntimeError:
                print(f"seed {seed}: Gmsh or FreeFEM fails at --size {size}", flush=True)
                break
            error = max(scan_errors(result, reference))
            if error <= tolerance:
                break
            print(f"seed {seed}: {error:.1e} from FreeFEM at --size {size}", flush=True)
    return error


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--tolerance", type=float, default=1e-3)
    parser.add_argument("--features", action="store_true", help="give each specimen a feature")
    parser.add_argument("--probes", action="store_true", help="draw cores, shields, tilt and far-side parts too")
    reference = parser.add_mutually_exclusive_group()
    reference.add_argument("--finer", action="store_true", help="compare with a tolerance 100 times smaller")
    reference.add_argument("--freefem", action="store_true", help="compare with FreeFEM, on scenarios it can mesh")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()

    def share_of_tolerance(seed: int) -> float:
        try:
            if args.freefem:
                error = error_against_freefem(seed, args.tolerance)
            else:
                measure = error_against_finer if args.finer else error_on_unrelated_mesh
                error = measure(seed, args.tolerance, magnetic=seed % 3 == 0, feature=args.features, probes=args.probes)
        except RuntimeError as failure:
            print(f"seed {seed}: {failure}", flush=True)
            return math.inf
        if error > args.tolerance / 2:
            print(f"seed {seed}: {error:.1e}", flush=True)
        return error / args.tolerance

    with ThreadPoolExecutor(args.jobs) as pool:
        seeds = range(args.first_seed, args.first_seed + args.count)
        shares = sorted(share for share in pool.map(share_of_tolerance, seeds) if not math.isnan(share))
    within = sum(share <= 1 for share in shares)
    print(f"{within} of {len(shares)} within {args.tolerance:g}; the error over the tolerance has a median of "
          f"{shares[len(shares) // 2]:.2f} and is at most {shares[-1]:.2f}")
    return int(within < 0.99 * len(shares) or shares[-1] > 1.5)


if __name__ == "__main__":
    sys.exit(main())
