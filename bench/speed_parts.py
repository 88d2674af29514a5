#!/usr/bin/python3
"""Times the general 3D solver on one thread: its references beside the FEniCSx baseline, hard parts, and fits."""
import argparse
import json
import re
import sys
import tempfile
import tomllib
from pathlib import Path

import tomli_w

from common import CASES, FOUCAULT, PROJECT, Run, scan_errors, timed
from random_scenarios import Table

WITH_BASELINE = ("fastener-hole", "plate-edge", "tube-pits")
OTHERS = ("two-lobed-crack", "steel-slot", "semi-ellipse")
PARTS = PROJECT / "bench/parts"


def quickest(*command: object) -> Run:
    return min((timed(*command) for _ in range(3)), key=lambda run: run.cpu_s)


def simulate(scenario: Path, output: Path, *options: object) -> Run:
    return quickest(FOUCAULT, "simulate", scenario, "-o", output, "--threads", 1, *options)


def references(folder: Path, baseline: list[str] | None, tolerance: float) -> float:
    """Returns the worst error."""
    worst = 0.0
    print("case              CPU (s)  peak (MB)  error    FEniCSx (s)  its error  times faster")
    start_up = simulate(PROJECT / "scenarios/coil-sweep.toml", folder / "sound.csv").cpu_s
    for name in WITH_BASELINE + OTHERS:
        scenario, reference, output = CASES / f"{name}.toml", CASES / f"{name}.csv", folder / f"{name}.csv"
        ours = simulate(scenario, output, "--tolerance", tolerance)
        error = scan_errors(output, reference)[0]
        worst = max(worst, error)
        row = f"{name:<18}{ours.cpu_s - start_up:<9.2f}{ours.peak_mb:<11.0f}{error:<9.1e}"
        if baseline and name in WITH_BASELINE:
            theirs = quickest(*baseline, scenario)
            output.write_text(theirs.stdout)
            solve_s = float(re.findall(r"solve_s (\S+)", theirs.stderr)[-1])
            row += f"{solve_s:<13.2f}{scan_errors(output, reference)[0]:<11.1e}{solve_s / (ours.cpu_s - start_up):.1f}"
        print(row, flush=True)
    return worst


def hard_parts(folder: Path) -> None:
    for scenario in sorted(PARTS.glob("*.toml")):
        run = simulate(scenario, folder / "part.h5")
        print(f"{scenario.stem:<20}{run.cpu_s:.2f} s with start-up, {run.peak_mb:.0f} MB", flush=True)


def fit(scenario: Table, defect: Table, unknowns: dict[str, tuple[float, float]], scan: Path) -> None:
    ranges = {key: {"min": low, "max": high} for key, (low, high) in unknowns.items()}
    file = scan.with_name("fit.toml")
    file.write_text(tomli_w.dumps(scenario | {"case": [{"defects": [defect | ranges]}]}))
    run = timed(FOUCAULT, "invert", file, scan, "--json", "--threads", 1)
    found = json.loads(run.stdout)[0]["parameters"]
    sizes = (f"{key} {found[f'defects.0.{key}']['value']:.3f} for {defect[key]}" for key in unknowns)
    print(f"{scan.stem:<20}{run.cpu_s:.1f} s: {', '.join(sizes)}", flush=True)


def fits(folder: Path) -> None:
    """Sizes from the independent scans, then from a simulated raster of 64 by 64."""
    for name, unknowns in (("fastener-hole", {"length_mm": (0.5, 6.0)}), ("tube-pits", {"depth_mm": (0.1, 1.27)})):
        scenario = tomllib.loads((CASES / f"{name}.toml").read_text())
        header, *rows = (CASES / f"{name}.csv").read_text().splitlines()
        for case in scenario["case"]:
            scan = folder / f"{case['name']}.csv"
            scan.write_text("\n".join([header, *(row for row in rows if row.startswith(case["name"] + ","))]))
            fit(scenario, case["defects"][0], unknowns, scan)
    raster = tomllib.loads((PARTS / "raster.toml").read_text())
    for axis in raster["scan"].values():
        axis["count"] = 64
    (folder / "raster.toml").write_text(tomli_w.dumps(raster))
    timed(FOUCAULT, "simulate", folder / "raster.toml", "-o", folder / "raster.h5")
    fit(raster, raster["case"][0]["defects"][0], {"length_mm": (2, 10), "depth_mm": (0.3, 3)}, folder / "raster.h5")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("references", "parts", "fits"))
    parser.add_argument("--tolerance", type=float, default=1e-2, help="of the references")
    parser.add_argument("--baseline", nargs="+", metavar="WORD", help="the command that runs fenicsx_scan.py")
    args = parser.parse_args()
    worst = 0.0
    with tempfile.TemporaryDirectory() as scratch:
        if args.only in (None, "references"):
            worst = references(Path(scratch), args.baseline, args.tolerance)
        for name, part in (("parts", hard_parts), ("fits", fits)):
            if args.only in (None, name):
                part(Path(scratch))
    return int(worst > 1.2e-2)


if __name__ == "__main__":
    sys.exit(main())
