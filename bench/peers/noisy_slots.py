#!/usr/bin/python3
"""Print repeated scans of the ten slots as a labelled signal table: noisy_slots.py REPEATS SEED [NOISE_OHM].

They are simulated, not measured: cases/aluminium-slots.csv with white noise on R and X (2 milliohm
unless given) and, for each scan, an offset (20 milliohm), a gain error (1 %) and a shift (0.1 mm).
"""
import csv
import sys
from collections import defaultdict
from pathlib import Path
from typing import Iterator

import numpy as np
from scipy.interpolate import CubicSpline


def scans(repeats: int, seed: int, noise: float = 2e-3) -> Iterator[tuple[str, int, np.ndarray, complex, np.ndarray]]:
    """Yield (label, repeat, positions in mm, base, deviation)."""
    rng, slots = np.random.default_rng(seed), defaultdict(list)
    with open(Path(__file__).resolve().parents[2] / "tests/data/cases/aluminium-slots.csv") as file:
        for row in csv.DictReader(file):
            slots[row["case"]].append([float(row[k]) for k in ("x_mm", "base_re", "base_im", "delta_re", "delta_im")])
    for label, rows in slots.items():
        x, base_re, base_im, re, im = np.array(rows).T
        clean = CubicSpline(x, re + 1j * im)
        for repeat in range(repeats):
            signal = clean(x + rng.normal(0, 0.1)) * rng.normal(1, 0.01) + rng.normal(0, 0.02, 2) @ [1, 1j]
            yield label, repeat, x, base_re[0] + 1j * base_im[0], signal + rng.normal(0, noise, (len(x), 2)) @ [1, 1j]


if __name__ == "__main__":
    print("case,frequency_hz,x_mm,channel,base_re,base_im,delta_re,delta_im,label")
    for label, repeat, xs, base, signal in scans(int(sys.argv[1]), int(sys.argv[2]), *map(float, sys.argv[3:])):
        for x, z in zip(xs, signal):
            print(f"{label}-{repeat},450000,{x:g},coil.Z,{base.real:.7g},{base.imag:.7g},"
                  f"{z.real:.6g},{z.imag:.6g},{label}")
