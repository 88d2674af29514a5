#!/usr/bin/python3
"""Trains with defaults on simulated TEAM 15 slots, with several seeds, and answers the measured scans."""
import json
import sys
import tempfile
from pathlib import Path

from common import FOUCAULT, PROJECT, timed

TRUTH_MM = {"length_mm": 12.6, "depth_mm": 5}


def main(seeds: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        signals, model = Path(name) / "signals.h5", Path(name) / "model.h5"
        for scenario, scan in ("team15-slots", "900hz"), ("team15-slots-7khz", "7khz"):
            timed(FOUCAULT, "simulate", PROJECT / f"tests/data/learning/{scenario}.toml", "-o", signals)
            for seed in range(1, seeds + 1):
                run = timed(FOUCAULT, "train", signals, "-o", model, "--seed", seed, "--threads", 1)
                measured = PROJECT / f"examples/measured/team15-{scan}.csv"
                [answer] = json.loads(timed(FOUCAULT, "infer", model, measured, "--json").stdout)
                line = f"{scan}, seed {seed}, trained in {run.cpu_s:.1f} s:"
                for size, truth in TRUTH_MM.items():
                    low, high = answer["intervals"][size].values()
                    verdict = "holds" if low <= truth <= high else "MISSES"
                    line += f" {size} {low:.2f} to {high:.2f} ({(high - low) / truth:.0%} wide) {verdict} {truth};"
                print(line, *answer["flags"], flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
