#!/usr/bin/python3
"""Times the whole classic study beside FreeFEM's database alone, and `infer` beside a small program."""
import statistics
import tempfile
from pathlib import Path

from common import CASES, FOUCAULT, PROJECT, freefem, timed


def median_ms(*command: object) -> float:
    return 1e3 * statistics.median(timed(*command).cpu_s for _ in range(30))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        demo = PROJECT / "scenarios/magnetic-plate.toml"
        whole = timed(FOUCAULT, "run", demo, "-o", folder / "demo")
        print(f"the demo, on all cores: {whole.wall_s:.1f} s, and {whole.cpu_s:.1f} s of CPU")
        (folder / "learner.toml").write_text(demo.read_text().split("\n[fit]")[0])
        run = timed(FOUCAULT, "run", folder / "learner.toml", "-o", folder, "--threads", 1)
        database_s = freefem(CASES / "magnetic-plate.toml", folder / "freefem.csv", "--size", 0.6)
        print(f"without the fit: {run.cpu_s:.2f} s; FreeFEM, the 30 scans alone: {database_s:.1f} s; "
              f"ratio {database_s / run.cpu_s:.1f}")
        infer_ms = median_ms(FOUCAULT, "infer", folder / "model.h5", CASES / "magnetic-plate-unknown.csv")
        print(f"foucault infer on five scans: {infer_ms:.1f} ms; git --version: {median_ms('git', '--version'):.1f} ms")


if __name__ == "__main__":
    main()
