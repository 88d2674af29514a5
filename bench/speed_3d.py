#!/usr/bin/python3
"""Times whole `foucault simulate` runs on 3D slots, on one thread, beside the 2D FreeFEM baseline."""
import sys
import tempfile
import tomllib
from pathlib import Path

import tomli_w

from common import CASES, FOUCAULT, Run, baseline_seconds_per_void, scan_errors, timed
from random_scenarios import Table


def jobs() -> dict[str, Table]:
    named = {name: tomllib.loads((CASES / f"{name}.toml").read_text())
             for name in ("team15-900hz", "team15-7khz", "aluminium-slots")}
    team15 = named["team15-900hz"]
    slot = team15["case"][0]["defects"][0]
    sound = {key: value for key, value in team15.items() if key != "case"} | {"scan": {"x_mm": [0]}}
    steps = {"from": -20, "to": 20, "step": 1}
    notches = [slot | {"x_mm": 40 * i, "depth_mm": 1 + i, "angle_deg": 90} for i in range(5)]
    return named | {
        "41 x 41 raster": team15 | {"scan": {"x_mm": steps, "z_mm": steps}},
        "team15-900hz to 1e-4": team15 | {"tolerance": 1e-4},
        "five notches in a row": team15 | {"scan": {"x_mm": steps | {"to": 180}}, "case": [{"defects": notches}]},
        "sound, 500 frequencies": sound | {"frequencies_hz": [100 * 1.02**i for i in range(500)]},
        "sound, one frequency": sound}


def quickest_run(scenario: Path, output: Path) -> Run:
    return min((timed(FOUCAULT, "simulate", scenario, "-o", output, "--threads", 1) for _ in range(3)),
               key=lambda run: run.cpu_s)


def main() -> int:
    void_s = baseline_seconds_per_void()
    print(f"FreeFEM takes {void_s:.2f} s for one 2D void.")
    print("job                      CPU (s)  peak (MB)  error")
    runs: dict[str, Run] = {}
    with tempfile.TemporaryDirectory() as folder:
        scenario, output = Path(folder, "job.toml"), Path(folder, "job.csv")
        for name, job in jobs().items():
            scenario.write_text(tomli_w.dumps(job))
            run = runs[name] = quickest_run(scenario, output)
            reference = CASES / f"{name}.csv"
            error = f"{scan_errors(output, reference)[0]:.1e}" if reference.exists() else ""
            print(f"{name:<25}{run.cpu_s:<9.2f}{run.peak_mb:<11.0f}{error}", flush=True)
    scan = runs["team15-900hz"]
    return int(scan.cpu_s > 2 * void_s or scan.peak_mb > 1000 or runs["aluminium-slots"].cpu_s > 25 * scan.cpu_s
               or runs["41 x 41 raster"].cpu_s > 10 * scan.cpu_s)


if __name__ == "__main__":
    sys.exit(main())
