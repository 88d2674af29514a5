#!/usr/bin/python3
"""Times a detection curve for a crack at a fastener hole, from 200 simulated cases, and prints it."""
import sys
import tempfile
from pathlib import Path

from common import FOUCAULT, PROJECT, timed


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        signals = Path(sys.argv[1] if len(sys.argv) > 1 else temporary, "cracks.h5")
        solving = timed(FOUCAULT, "simulate", PROJECT / "scenarios/fastener-pod.toml", "-o", signals, "--threads", 1)
        scanning = timed(FOUCAULT, "pod", signals, "--size", "length_mm", "--threads", 1)
    print(scanning.stdout)
    print(f"CPU time: {solving.cpu_s:.0f} s to solve 200 cases, and {scanning.cpu_s:.1f} s for the curve")


if __name__ == "__main__":
    main()
