#!/usr/bin/python3
"""Measures free outlines and crack profiles: their overlap with the truth, their intervals' coverage, their cost.

    outlines.py [voids] [cracks] [coverage] [wall-loss] [cost] [--cases N]
"""
import argparse
import csv
import json
import re
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from common import CASES, FOUCAULT, PROJECT, timed

Corners = NDArray[np.float64]
FREE_VOID = ('{ shape = "free", x_mm = { min = %g, max = %g }, top_mm = { min = 0.5, max = 6 }, '
             'width_mm = { min = 1, max = 12 }, height_mm = { min = 1, max = 12 } }')
FREE_CRACK = ('{ shape = "slot", profile = "free", x_mm = { min = -5, max = 5 }, length_mm = { min = 4, max = 22 }, '
              'depth_mm = { min = 0.3, max = 5 }, width_mm = 0.2 }')
FREE_LOSS = ('{ shape = "free", side = ["near", "far"], x_mm = { min = -2, max = 2 }, '
             'width_mm = { min = 2, max = 10 }, height_mm = { min = 0.15, max = 1 } }')


def inside(corners: Corners, x: Corners, depth: Corners) -> NDArray[np.bool_]:
    """Over (x, depth): whether an odd number of edges lies above the point."""
    odd = np.zeros((len(x), len(depth)), bool)
    for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, 1, 0)):
        under = (x0 > x) != (x1 > x)
        odd[under] ^= (y0 + (y1 - y0) * (x[under] - x0) / (x1 - x0))[:, None] < depth
    return odd


def overlap(first: Corners, second: Corners) -> float:
    """Intersection over union, on 250,000 points."""
    both = np.vstack([first, second])
    x, depth = (low + (high - low) * (np.arange(500) + 0.5) / 500 for low, high in zip(both.min(0), both.max(0)))
    a, b = inside(first, x, depth), inside(second, x, depth)
    return float((a & b).sum() / (a | b).sum())


def area(corners: Corners) -> float:
    x, y = corners.T
    return float(abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2)


def true_voids(scenario: Path) -> dict[str, Corners]:
    voids = {}
    for case in tomllib.loads(scenario.read_text())["case"]:
        void = case["defects"][0]
        if void["shape"] == "circle":
            turn = np.linspace(0, 2 * np.pi, 360)
            corners = void["width_mm"] / 2 * np.stack([np.cos(turn), 1 + np.sin(turn)], 1) + [0, void["top_mm"]]
        else:
            corners = np.array(void["vertices_mm"])
        voids[case["name"]] = corners + [void["x_mm"], 0]
    return voids


def with_defect(scenario: Path, defect: str, output: Path, count: int = 1) -> Path:
    """The scenario's set-up with one table of that defect."""
    setup = scenario.read_text().split("[[case]]")[0]
    output.write_text(f'{setup}[[case]]\nname = "free"\ncount = {count}\ndefects = [{defect}]\n')
    return output


def with_noise(signals: Path, share: float, seed: int, output: Path, cases: int = 10**9) -> Path:
    """Each part of each reading gets white noise of that share of its scan's peak."""
    with open(signals, newline="") as table:
        rows = list(csv.DictReader(table))
    scans: dict[tuple[str, str, str], list[dict[str, str]]] = {}
    kept = list(dict.fromkeys(row["case"] for row in rows))[:cases]
    rows = [row for row in rows if row["case"] in kept]
    for row in rows:
        scans.setdefault((row["case"], row["frequency_hz"], row["channel"]), []).append(row)
    random = np.random.default_rng(seed)
    for scan in scans.values():
        peak = max(np.hypot(float(row["delta_re"]), float(row["delta_im"])) for row in scan)
        for row in scan:
            for part in ("delta_re", "delta_im"):
                row[part] = str(float(row[part]) + share * peak * random.normal())
    with open(output, "w", newline="") as table:
        writer = csv.DictWriter(table, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return output


def invert(*arguments: object) -> tuple[list[dict[str, Any]], float]:
    """The fits and the CPU seconds, on one thread."""
    run = timed(FOUCAULT, "invert", *arguments, "--json", "--threads", 1)
    return json.loads(run.stdout), run.cpu_s


def simulate(scenario: Path, output: Path, *options: object) -> float:
    return timed(FOUCAULT, "simulate", scenario, "-o", output, "--force", "--threads", 1, *options).cpu_s


def voids(folder: Path, _: int) -> None:
    for name, reach, noise, seeds in [("magnetic-plate-unknown", (5, 50), 0, 1), ("random-voids", (-10, 10), 0, 1),
                                      ("magnetic-plate-unknown", (5, 50), 0.01, 4)]:
        truth = true_voids(CASES / f"{name}.toml")
        scenario = with_defect(CASES / f"{name}.toml", FREE_VOID % reach, folder / "free.toml")
        overlaps = []
        for seed in range(seeds):
            fits, _seconds = invert(scenario, with_noise(CASES / f"{name}.csv", noise, seed, folder / "scans.csv"))
            overlaps.append([overlap(np.array(fit["outline_mm"]), truth[fit["case"]]) for fit in fits])
        print(f"{name}, {noise:.0%} noise: mean overlap {np.mean(overlaps):.3f};",
              "by case", np.mean(overlaps, 0).round(2), "by draw of noise", np.mean(overlaps, 1).round(3))


def cracks(folder: Path, _: int) -> None:
    scenario = with_defect(CASES / "two-lobed-crack.toml", FREE_CRACK, folder / "free.toml")
    (fit,), seconds = invert(scenario, with_noise(CASES / "two-lobed-crack.csv", 0.01, 0, folder / "scan.csv"))
    scan_s = simulate(CASES / "two-lobed-crack.toml", folder / "forward.csv")
    depths = tomllib.loads((CASES / "two-lobed-crack.toml").read_text())["case"][0]["defects"][0]["depths_mm"]
    corners = np.array(sorted(fit["outline_mm"]))
    x = np.linspace(-7, 7, 141)
    found = np.interp(x, corners[:, 0], corners[:, 1], left=0, right=0)
    error = np.sqrt(np.mean((found - np.interp(x, np.linspace(-7, 7, len(depths)), depths)) ** 2)) / max(depths)
    peaks = x[1:-1][(found[1:-1] > found[:-2]) & (found[1:-1] >= found[2:])]
    print(f"two-lobed-crack, 1% noise: RMS error {error:.1%} of the greatest depth, lobes at x = {peaks.round(1)} mm;",
          f"{seconds:.1f} s, or {seconds / scan_s:.1f} forward scans")
    (fit,), seconds = invert(PROJECT / "scenarios/outline-team15.toml", PROJECT / "examples/measured/team15-900hz.csv")
    rectangle = np.array([[-6.3, 0], [6.3, 0], [6.3, 5], [-6.3, 5]])
    print(f"TEAM 15 at 900 Hz, measured: overlap {overlap(np.array(fit['outline_mm']), rectangle):.3f},",
          f"area {fit['area_mm2']}, depth {fit['greatest_depth_mm']}; {seconds:.1f} s")


def print_coverage(title: str, fits: list[dict[str, Any]], truth: dict[str, Corners], is_open: bool) -> None:
    def covers(key: str, values: list[float]) -> str:
        low, high = (np.array([fit[key][end] for fit in fits]) for end in ("low", "high"))
        return (f"{np.mean((low <= values) & (values <= high)):.0%} ({np.mean(values < low):.0%} below), "
                f"median width {np.median((high - low) / values):.0%}")
    outlines = [truth[fit["case"]] for fit in fits]
    depths = [np.ptp(corners[:, 1]) if is_open else corners[:, 1].max() for corners in outlines]
    overlaps = [overlap(np.array(fit["outline_mm"]), corners) for fit, corners in zip(fits, outlines)]
    print(f"{title}, {len(fits)} cases: area covered in {covers('area_mm2', list(map(area, outlines)))};",
          f"greatest depth in {covers('greatest_depth_mm', depths)}; mean overlap {np.mean(overlaps):.3f}")


def coverage(folder: Path, cases: int) -> None:
    """The scans are solved ten times more finely than the fit solves, and of course on other outlines' meshes."""
    tables = (CASES / "random-voids.toml").read_text().split("[[case]]")[:cases + 1]
    (folder / "true.toml").write_text("[[case]]".join(tables))
    simulate(folder / "true.toml", folder / "true.csv", "--tolerance", 1e-4)
    fits, _ = invert(with_defect(CASES / "random-voids.toml", FREE_VOID % (-10, 10), folder / "free.toml"),
                     with_noise(folder / "true.csv", 0.01, 0, folder / "scans.csv"))
    print_coverage("random-voids, 1% noise", fits, true_voids(folder / "true.toml"), False)


def wall_loss(folder: Path, cases: int) -> None:
    scenario = with_defect(PROJECT / "scenarios/invert-tube.toml", FREE_LOSS, folder / "free.toml", cases)
    simulate(scenario, folder / "true.h5", "--tolerance", 1e-4)
    timed(FOUCAULT, "import", folder / "true.h5", "-o", folder / "true.csv", "--force")
    with h5py.File(folder / "true.h5") as database:
        truth = {name: np.array(re.findall(r"(-?[\d.e-]+) (-?[\d.e-]+)", text), float)
                 for name, text in zip(database["case"].asstr(), database["outline_mm"].asstr())}
    fits, _ = invert(scenario, with_noise(folder / "true.csv", 0.01, 0, folder / "scans.csv"))
    print_coverage("Wall loss in a tube, either side, 1% noise", fits, truth, True)


def cost(folder: Path, _: int) -> None:
    """Whole processes, less the time of one that solves nothing."""
    start_s = timed(FOUCAULT, "invert", "--help").cpu_s
    void_s = (simulate(CASES / "random-voids.toml", folder / "all.h5") - start_s) / 200
    scenario = with_defect(CASES / "random-voids.toml", FREE_VOID % (-10, 10), folder / "free.toml")
    for noise in (0, 0.01):
        fits, seconds = invert(scenario, with_noise(CASES / "random-voids.csv", noise, 0, folder / "scans.csv"))
        each_s = (seconds - start_s) / len(fits)
        print(f"An outline at {noise:.0%} noise: {each_s:.2f} s, or {each_s / void_s:.0f} solves of one void",
              f"({1e3 * void_s:.1f} ms); it factorises {np.mean([fit['solves'] for fit in fits]):.0f} times")


if __name__ == "__main__":
    parts = {"voids": voids, "cracks": cracks, "coverage": coverage, "wall-loss": wall_loss, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(parts))
    parser.add_argument("--cases", type=int, default=100)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts or parts:
            parts[part](Path(scratch), arguments.cases)
