#!/usr/bin/python3
"""How simulate scales: with the number of cases, and with threads and MPI ranks.

The threads and ranks are timed by the clock on the wall, so they need two idle cores.
"""
import argparse
import tempfile
from pathlib import Path

from common import CASES, FOUCAULT, Run, timed

VOIDS = """
[[case]]
count = {count}
[[case.defects]]
shape = "random-polygon"
x_mm = {{ min = -5, max = 5 }}
top_mm = {{ min = 1, max = 4 }}
width_mm = {{ min = 2, max = 8 }}
height_mm = {{ min = 2, max = 8 }}
"""


def simulate(count: int, threads: int, *launcher: object) -> Run:
    """Solves that many different voids in the magnetic plate, each scanned at 41 positions."""
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "voids.toml")
        scenario.write_text((CASES / "random-voids.toml").read_text().split("[[case]]")[0] + VOIDS.format(count=count))
        return timed(*launcher, FOUCAULT, "simulate", scenario, "-o", Path(folder, "voids.h5"), "--threads", threads)


def compare_sizes(count: int) -> None:
    for cases in (count, 10 * count):
        run = simulate(cases, 1)
        case_ms = run.cpu_s / cases * 1e3
        print(f"{cases:>6} cases: {case_ms:.2f} ms of CPU a case, peak {run.peak_mb:.0f} MB", flush=True)


def compare_workers(count: int) -> None:
    one = simulate(count, 1).wall_s
    print(f"{count:>6} cases: {one:.1f} s on one thread", flush=True)
    print(f"  two threads: {one / simulate(count, 2).wall_s:.2f} times as fast", flush=True)
    ranks = simulate(count, 1, "mpirun", "--allow-run-as-root", "--oversubscribe", "-n", 2)
    print(f"    two ranks: {one / ranks.wall_s:.2f} times as fast")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["sizes", "workers"])
    parser.add_argument("--cases", type=int, default=2000, help="the smaller size; the workers get twice as many")
    arguments = parser.parse_args()
    if arguments.only != "workers":
        compare_sizes(arguments.cases)
    if arguments.only != "sizes":
        compare_workers(2 * arguments.cases)
