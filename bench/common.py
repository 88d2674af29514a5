"""What the benchmarks share: where things are, how a command is timed, and the FreeFEM baseline."""
import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
PEERS = PROJECT / "bench/peers"
CASES = PROJECT / "tests/data/cases"
RESULTS = PROJECT / "results"
FOUCAULT = os.environ.get("FOUCAULT", str(PROJECT / "build/foucault"))
ONE_THREAD = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@dataclass
class Run:
    wall_s: float
    cpu_s: float
    peak_mb: float
    stdout: str
    stderr: str


def timed(*command: object, env: dict[str, str] | None = ONE_THREAD) -> Run:
    """Runs a command, which must succeed, by default with its BLAS on one thread."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=out, stderr=err, env=env)
        _, status, usage = os.wait4(process.pid, 0)
        wall_s = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        run = Run(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, out.read(), err.read())
    if process.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} exited with {process.returncode}:\n{run.stderr}")
    return run


def freefem(scenario: Path, output: Path, *options: object) -> float:
    """Solves a scenario with the FreeFEM script and returns its seconds, meshing excluded.

    On a busy machine the script's own figure is scaled by the share of a core that it got.
    """
    run = timed(sys.executable, PEERS / "freefem_scan.py", scenario, *options)
    output.write_text(run.stdout)
    return float(re.findall(r"freefem_s (\S+)", run.stderr)[-1]) * min(1.0, run.cpu_s / run.wall_s)


def baseline_seconds_per_void() -> float:
    """The 2D speed baseline: FreeFEM on eight random voids at the cheapest setting that reaches 1e-3."""
    with tempfile.TemporaryDirectory() as folder:
        return freefem(CASES / "random-voids.toml", Path(folder, "voids.csv"), "--first", 8, "--size", 0.6) / 8


def scan_errors(result: Path, reference: Path) -> tuple[float, float]:
    """The worst errors of the deviation and of the base signal, over the peak of their scan."""
    printed = timed(sys.executable, PEERS / "compare.py", result, reference).stdout
    deviation, base = re.findall(r"error (\S+)", printed)
    return float(deviation), float(base)


def run_parts(description: str | None, parts: dict[str, Callable[[Path], None]]) -> None:
    """Runs each part of a benchmark in a scratch folder, or the one that --only names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    with tempfile.TemporaryDirectory() as scratch:
        for name, part in parts.items():
            if only in (None, name):
                part(Path(scratch))
