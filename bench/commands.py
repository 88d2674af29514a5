#!/usr/bin/python3
"""Times every feature on an input of a usual size and on ten times as much, as a Markdown table."""
import argparse
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import numpy as np

import command_jobs as jobs
import pulls
from common import FOUCAULT, ONE_THREAD, PROJECT, Run, timed

# A job, its input at scale 1, and its cost. Each function that yields them takes a scale of 1 or 10.
Rows = Iterator[tuple[str, str, Run]]


def measured(*words: object, env: dict[str, str] | None = ONE_THREAD) -> Run:
    """The peak memory is that of GNU time's child, as this script's own children start with its peak."""
    run = timed("/usr/bin/time", "--format=%M", *words, env=env)
    return replace(run, peak_mb=int(run.stderr.split()[-1]) / 1024)


def command(line: str) -> Run:
    return measured(FOUCAULT, *shlex.split(line), "--threads", 1)


def simulate(name: str, scenario: str, options: str = "") -> Run:
    """Leaves NAME.toml and NAME.h5."""
    Path(f"{name}.toml").write_text(scenario)
    return command(f"simulate {name}.toml -o {name}.h5 {options}")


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


def solvers(scale: int) -> Rows:
    line = jobs.scan(41)
    for job, count, setup, defect in [
            ("grooves in a tube", 100, jobs.tube(), jobs.GROOVE),
            ("the same, with a ferrite core", 100, jobs.tube() + jobs.FERRITE, jobs.GROOVE),
            ("the same, pulsed", 4, jobs.tube(drive=jobs.PULSE), jobs.GROOVE),
            ("grooves in steel that saturates", 1, jobs.STEEL + jobs.scan(11), jobs.GROOVE),
            ("slots in a plate", 4, jobs.SHEET + line, jobs.SLOT),
            ("pits in a tube", 2, jobs.tube(), jobs.PIT),
            ("cracks at a hole", 1, jobs.SHEET + jobs.RIVET + line, jobs.CRACK)]:
        yield f"`simulate`: {job}", f"{count} case{'s' * (count > 1)}", simulate(
            "job", setup + jobs.cases(count * scale, defect))
        if jobs.PULSE in setup:
            yield "`pulses`", f"{count} cases", command("pulses job.h5 --all-positions")
    yield "`simulate`: a slot's raster", "4,000 positions", simulate("job", jobs.rasters(4000 * scale, 1))


def sets(scale: int) -> Rows:
    simulate("set", jobs.tube() + jobs.cases(100 * scale, jobs.GROOVE))
    for part in 1, 2:
        command(f"simulate set.toml -o part-{part}.h5 --shard {part}/2")
    # In order: later commands read what earlier ones wrote.
    for line in ["check set.toml", "merge part-1.h5 part-2.h5 -o merged.h5", "info set.h5",
                 "channels set.h5 --difference fore,aft -o channels.csv", "import channels.csv -o read.h5",
                 "disturb set.h5 -o noisy.h5", "masks set.h5 -o masks.h5", "report set.h5 -o set.html",
                 "pod set.h5 --size height_mm --noise 0.002 -o pod.html", "train set.h5 -o model.h5",
                 "infer model.h5 set.h5 --json", "run set.toml -o study"]:
        yield f"`{line.split()[0]}`", "100 cases", command(line)


def training(scale: int) -> Rows:
    simulate("classes", jobs.classes(4 * scale), "--tolerance 1e-2")
    yield "`train`: classes of ten cases", "4 classes", command("train classes.h5 -o classes-model.h5")
    simulate("rasters", jobs.rasters(1000 * scale, 60), "--tolerance 1e-2")
    yield "`train`: 60 rasters", "1,000 positions", command("train rasters.h5 -o rasters-model.h5")


def scans(scale: int) -> Rows:
    positions, one = 100 * scale + 1, jobs.cases(1, jobs.ONE_GROOVE)
    simulate("one", jobs.tube(positions) + one)
    command("disturb one.h5 -o measured.h5 --bench ideal --set noise_of_peak=0.01")
    Path("shapes.toml").write_text(jobs.tube() + jobs.cases(1, jobs.FOUR_SHAPES))
    Path("free.toml").write_text(jobs.tube() + jobs.cases(1, jobs.ANY_OUTLINE))
    Path("coil.toml").write_text(jobs.tube(positions, pick_ups="") + one)
    for job, line in [("`compare`", "compare one.toml measured.h5 -o compared.html"),
                      ("`invert`: four candidate shapes", "invert shapes.toml measured.h5 -o fit.html"),
                      ("`invert`: a free outline", "invert free.toml measured.h5 -o outline.html"),
                      ("`fields`", "fields one.toml -o fields.vtu")]:
        yield job, "100 positions", command(line)
    yield "`acquire`", "100 positions", acquire_from_virtual_bench()


def inspections(scale: int) -> Rows:
    random, frequencies = np.random.default_rng(1), [1e5, 4e5]
    flaws = pulls.simulated(Path("flaws.h5"), {"groove": pulls.groove(40, 1.5)}, frequencies)
    x = np.arange(0, 5000 * scale, 0.5)
    placed = [(flaws, "groove", place) for place in pulls.layout(x[-1], 12 * scale, random)[1]]
    values = pulls.pull(x, placed, 1e-3, 2e-3, random)
    pulls.write(Path("pull.csv"), x, frequencies, {"lead.Z": values[..., 0], "trail.Z": values[..., 1]})
    yield "`indications`", "a pull of 5 m", command("indications pull.csv -o pull.html")
    sizes = random.uniform(0.2, 3, 100 * scale)
    trials = np.c_[sizes, sizes * random.lognormal(0, 0.4, len(sizes)) > 1]
    np.savetxt("trials.csv", trials, "%g", ",", header="length_mm,hit", comments="")
    yield "`pod`: hits and misses", "100 trials", command("pod trials.csv --size length_mm --hit hit -o trials.html")


def library(scale: int) -> Rows:
    Path("set.toml").write_text(jobs.tube() + jobs.cases(100 * scale, jobs.GROOVE))
    run = measured(build_outside_program(Path("../outside").resolve()), "set.toml", env=None)
    yield "`foucault::simulate`, from an outside program", "100 cases", run


def main() -> None:
    parts: dict[str, Callable[[int], Rows]] = {
        part.__name__: part for part in (solvers, library, sets, training, scans, inspections)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, nargs="+")
    print("| Job | Input | CPU (s) | At ten times | Growth | Peak (MB) | At ten times |")
    print("| --- " * 7 + "|")
    for name in parser.parse_args().only or parts:
        with tempfile.TemporaryDirectory() as scratch:
            rows = []
            for scale in 1, 10:
                Path(scratch, str(scale)).mkdir()
                with chdir(Path(scratch, str(scale))):
                    rows.append(list(parts[name](scale)))
        for (job, size, usual), (_, _, large) in zip(*rows, strict=True):
            print(f"| {job} | {size} | {usual.cpu_s:.2f} | {large.cpu_s:.2f} | {large.cpu_s / usual.cpu_s:.1f} | "
                  f"{usual.peak_mb:.0f} | {large.peak_mb:.0f} |", flush=True)


if __name__ == "__main__":
    main()
