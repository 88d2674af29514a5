#!/usr/bin/python3
"""Times the general 3D solver on its references, on one thread, beside the FEniCSx baseline."""
import argparse
import re
import sys
import tempfile
from pathlib import Path

from common import CASES, FOUCAULT, PROJECT, scan_errors, timed

WITH_BASELINE = ("fastener-hole", "plate-edge", "tube-pits")
OTHERS = ("two-lobed-crack", "steel-slot", "semi-ellipse")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", nargs="+", metavar="WORD", help="the command that runs fenicsx_scan.py")
    args = parser.parse_args()
    worst = 0.0
    print("case              CPU (s)  peak (MB)  error    FEniCSx (s)  its error  times faster")
    with tempfile.TemporaryDirectory() as folder:
        def simulate(scenario: Path, output: Path) -> tuple[float, float]:
            run = timed(FOUCAULT, "simulate", scenario, "-o", output, "--threads", 1)
            return run.cpu_s, run.peak_mb

        start_up, _ = simulate(PROJECT / "scenarios/coil-sweep.toml", Path(folder, "sound.csv"))
        for name in WITH_BASELINE + OTHERS:
            scenario, reference, output = CASES / f"{name}.toml", CASES / f"{name}.csv", Path(folder, f"{name}.csv")
            cpu_s, peak_mb = simulate(scenario, output)
            error = scan_errors(output, reference)[0]
            worst = max(worst, error)
            row = f"{name:<18}{cpu_s - start_up:<9.2f}{peak_mb:<11.0f}{error:<9.1e}"
            if args.baseline and name in WITH_BASELINE:
                run = timed(*args.baseline, scenario)
                output.write_text(run.stdout)
                solve_s = float(re.findall(r"solve_s (\S+)", run.stderr)[-1])
                row += f"{solve_s:<13.2f}{scan_errors(output, reference)[0]:<11.1e}{solve_s / (cpu_s - start_up):.1f}"
            print(row, flush=True)
    return int(worst > 1.2e-2)


if __name__ == "__main__":
    sys.exit(main())
