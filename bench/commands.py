#!/usr/bin/python3
"""Times every command on a small input and on one ten times the usual size, as a Markdown table.

The inspection, a coated brass tube under a send-receive probe, is one that nothing was tuned to.
"""
import shlex
import subprocess
import tempfile
import time
from contextlib import chdir
from pathlib import Path

from common import FOUCAULT, PROJECT, Run, timed

SETUP = """
geometry = "tube"
frequencies_hz = [25000.0]
tube.inner_radius_mm = 7.3
layer = [{{ thickness_mm = 0.05, conductivity_s_per_m = 0 }}, {{ thickness_mm = 1.2, conductivity_s_per_m = 1.45e7 }}]
probe.coil = [
  {{ name = "send", inner_radius_mm = 5.2, outer_radius_mm = 6.6, height_mm = 2, turns = 90, current_a = 0.02 }},
  {{ name = "fore", inner_radius_mm = 5.9, outer_radius_mm = 6.6, height_mm = 1, turns = 200, x_mm = 2.5 }},
  {{ name = "aft", inner_radius_mm = 5.9, outer_radius_mm = 6.6, height_mm = 1, turns = 200, x_mm = -2.5 }},
]
scan.x_mm = {{ from = -10, to = 10, step = {step} }}
"""
GROOVES = """
[[case]]
count = {count}
copies = {copies}
[[case.defects]]
shape = ["rectangle", "isosceles-triangle"]
side = "far"
x_mm = {{ min = -2, max = 2 }}
width_mm = {{ min = 0.5, max = 3 }}
height_mm = {{ min = 0.15, max = 0.9 }}
"""
ONE_GROOVE = """
[[case]]
defects = [{ shape = "rectangle", side = "far", x_mm = 0.4, width_mm = 1.7, height_mm = 0.5 }]
"""

# In order: later commands read what earlier ones wrote.
ON_A_SET = ["new fresh", "check set.toml", "simulate set.toml -o set.h5", "merge part-1.h5 part-2.h5 -o merged.h5",
            "info set.h5", "channels set.h5 --difference fore,aft -o channels.csv", "import channels.csv -o read.h5",
            "train set.h5 -o model.h5", "infer model.h5 set.h5 --json", "report set.h5 -o set.html",
            "run set.toml -o study"]
ON_A_SCAN = ["compare one.toml one.h5 -o compared.html", "invert set.toml one.h5 -o fit.html",
             "fields one.toml -o fields.vtu"]


def command(line: str) -> Run:
    return timed(FOUCAULT, *shlex.split(line), "--threads", 1)


def acquire_from_virtual_bench() -> Run:
    """Of the driven coil alone, as an analyzer reads one impedance."""
    serve = [FOUCAULT, "virtual-bench", "coil.toml", "--pace", "1000"]
    with open("bench.txt", "w") as out, subprocess.Popen(serve, stdout=out, stderr=subprocess.DEVNULL) as bench:
        try:
            while bench.poll() is None and not Path("bench.txt").read_text():
                time.sleep(0.05)
            return command(f"acquire coil.toml {Path('bench.txt').read_text()} --settle-s 0 -o scan.h5")
        finally:
            bench.terminate()


def build_outside_program(folder: Path) -> Path:
    timed("cmake", "--install", Path(FOUCAULT).parent, "--prefix", folder / "prefix")
    timed("cmake", "-S", PROJECT / "examples/library", "-B", folder, "-DCMAKE_BUILD_TYPE=Release",
          f"-DCMAKE_PREFIX_PATH={folder / 'prefix'}")
    timed("cmake", "--build", folder)
    return folder / "scan"


def time_commands(outside_program: Path, count: int, copies: int, step: float) -> dict[str, Run]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("set.toml").write_text(SETUP.format(step=0.5) + GROOVES.format(count=count, copies=copies))
        one = SETUP.format(step=step) + ONE_GROOVE
        Path("one.toml").write_text(one)
        Path("coil.toml").write_text("\n".join(line for line in one.splitlines() if "turns = 200" not in line))
        for line in ("one.toml -o one.h5", "set.toml -o part-1.h5 --shard 1/2", "set.toml -o part-2.h5 --shard 2/2"):
            command(f"simulate {line}")
        runs = {line.split()[0]: command(line) for line in ON_A_SET + ON_A_SCAN}
        return runs | {"acquire": acquire_from_virtual_bench(),
                       "foucault::simulate": timed(outside_program, "set.toml", env=None)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as build:
        program = build_outside_program(Path(build))
        small, large = time_commands(program, 40, 1, 0.5), time_commands(program, 2000, 5, 0.02)
    print("| Command | Small: CPU (s) | Peak (MB) | Large: CPU (s) | Peak (MB) |\n| --- | --- | --- | --- | --- |")
    for name in small:
        print(f"| `{name}` |", *(f"{run.cpu_s:.2f} | {run.peak_mb:.0f} |" for run in (small[name], large[name])))
