#!/usr/bin/python3
"""The periodic steady state of one bh_curve layer (planar or tube) by harmonic balance, in SciPy.

Newton's method on all harmonics at once. GMRES is preconditioned by each harmonic's matrix at the mean dH/dB.
"""
import argparse
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import quads
import scenario as sc
import table
from curve import Curve

Operator = Callable[[np.ndarray], np.ndarray]


def gmres(apply: Operator, b: np.ndarray, tolerance: float, limit: int = 120) -> np.ndarray:
    basis, hessenberg = np.empty((limit + 1, b.size)), np.zeros((limit + 1, limit))
    norm = np.linalg.norm(b)
    basis[0] = b.ravel() / norm
    for j in range(1, limit + 1):
        w = apply(basis[j - 1].reshape(b.shape)).ravel()
        for _ in range(2):
            overlap = basis[:j] @ w
            w -= overlap @ basis[:j]
            hessenberg[:j, j - 1] += overlap
        hessenberg[j, j - 1] = np.linalg.norm(w)
        basis[j] = w / hessenberg[j, j - 1]
        q, r = np.linalg.qr(hessenberg[:j + 1, :j], "complete")
        if abs(q[0, j]) < tolerance:
            break
    return (np.linalg.solve(r[:j], norm * q[0, :j]) @ basis[:j]).reshape(b.shape)


class Balance:
    """The unknowns are real: one row per node, and the real and imaginary part of each harmonic as columns."""

    def __init__(self, model: quads.Model, curve: Curve, sigma: float, omega: float, orders: list[int],
                 flawed: bool) -> None:
        self.model, self.curve, self.orders = model, curve, np.array(orders)
        self.void = model.in_void & flawed
        self.mass, self.rates = model.mass(sigma * ~self.void), 1j * omega * self.orders
        samples = 4 * len(orders)  # twice the fewest; odd harmonics need only half a period
        phase = np.outer(orders, np.arange(samples) * (2 if 0 in orders else 1) * math.pi / samples)
        self.to_time = np.stack([np.cos(phase), -np.sin(phase)], axis=1).reshape(-1, samples)
        self.to_phasor = self.to_time.T * np.repeat(np.where(self.orders, 2, 1), 2) / samples
        self.drive = np.array([self.orders == 1, self.orders == 0], complex)
        self.load = (model.loads.T @ self.drive).view(float)

    def flux_density(self, a: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.model.bx @ a @ self.to_time, self.model.by @ a @ self.to_time

    def weak_form(self, a: np.ndarray, hx: np.ndarray, hy: np.ndarray) -> np.ndarray:
        return (self.model.air @ a + self.mass @ (a.view(complex) * self.rates).view(float)
                + self.model.divergence(hx @ self.to_phasor, hy @ self.to_phasor))

    def linearise(self, a: np.ndarray) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
        """The residual, and the tensor dH/dB at each point and time."""
        bx, by = self.flux_density(a)
        b = np.sqrt(bx**2 + by**2 + 1e-30)
        nu, slope = self.curve.reluctivities(b)
        nu[self.void] = slope[self.void] = 1 / sc.MU0
        extra = (slope - nu) / b**2
        tensor = nu + extra * bx**2, extra * bx * by, nu + extra * by**2
        return self.weak_form(a, nu * bx, nu * by) - self.load, tensor

    def solve(self, a: np.ndarray, tolerance: float) -> np.ndarray:
        """Until a Newton step is below this share of the solution."""
        residual, (xx, xy, yy) = self.linearise(a)
        change = 1.0
        for _ in range(60):
            if change > 3e-3:  # else the old factors will do
                mean = self.model.stiffness(*(part.mean(axis=1) for part in (xx, xy, xy, yy)))
                factors = [quads.factorise(mean + rate * self.mass) for rate in self.rates]

            def precondition(r: np.ndarray) -> np.ndarray:
                return np.column_stack([lu.solve(column) for lu, column in zip(factors, r.view(complex).T)]).view(float)

            def jacobian(d: np.ndarray) -> np.ndarray:
                bx, by = self.flux_density(d)
                return precondition(self.weak_form(d, xx * bx + xy * by, xy * bx + yy * by))

            step = gmres(jacobian, -precondition(residual), 0.03)
            descent, length = -np.vdot(step, residual), 1.0
            while True:  # the operator is monotone, so step . residual rises along the step
                residual, (xx, xy, yy) = self.linearise(a + length * step)
                if np.vdot(step, residual) < 0.7 * abs(descent) or length < 1e-3:
                    break
                length /= 2
            a = a + length * step
            change = float(np.linalg.norm(step) / np.linalg.norm(a))
            if change < tolerance:
                return a
        raise RuntimeError("Newton's method did not converge")

    def read(self, a: np.ndarray, harmonics: list[int]) -> np.ndarray:
        readings = self.model.readers @ a.view(complex) + self.model.direct @ self.drive
        return readings.T[[list(self.orders).index(n) for n in harmonics]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", type=Path)
    parser.add_argument("--size", type=float, default=1.0, help="scales every element size")
    parser.add_argument("--order", type=int, default=3)
    parser.add_argument("--highest", type=int, default=9, help="the highest harmonic solved for")
    parser.add_argument("--tolerance", type=float, default=1e-5, help="of the last Newton step")
    parser.add_argument("--far-mm", type=float, default=30000)
    parser.add_argument("--x-mm", type=float, nargs="+", help="only these positions")
    parser.add_argument("--linear-table", action="store_true", help="join the curve's points by straight lines")
    args = parser.parse_args()
    s, start = sc.read(args.scenario), time.process_time()
    s["xs"] = args.x_mm or s["xs"]
    (layer,), (frequency,) = s["layer"], s["frequencies_hz"]
    curve = Curve(layer["bh_curve"], args.linear_table)
    sigma, omega = layer["conductivity_s_per_m"], 2 * math.pi * frequency
    skin = math.sqrt(2 / (omega * sigma * sc.MU0 * sc.permeability(layer))) / sc.MM
    biased = any(coil.get("dc_a") for coil in s["probe"]["coil"])
    orders = list(range(args.highest + 1) if biased else range(1, args.highest + 1, 2))
    channels = sc.channels(s, 0)
    values = np.zeros((len(s["case"]), 2, len(s["harmonics"]), len(s["xs"]), len(channels)), complex)
    for c, case in enumerate(s["case"]):
        for p, x in enumerate(s["xs"]):
            model = quads.Model(s, case, x, args.size, args.order, skin, args.far_mm)
            first, peaks = np.zeros((model.air.shape[0], 2)), []
            for flawed in False, True:
                # A rough solution with the lowest harmonic, then three, starts the full one.
                a = first = Balance(model, curve, sigma, omega, orders[:1], flawed).solve(first, 1e-3)
                for count, tolerance in [(3, 3e-3)] * (len(orders) > 4) + [(len(orders), args.tolerance)]:
                    problem = Balance(model, curve, sigma, omega, orders[:count], flawed)
                    a = problem.solve(np.pad(a, [(0, 0), (0, 2 * count - a.shape[1])]), tolerance)
                values[c, int(flawed), :, p] = problem.read(a, s["harmonics"])
                peak = np.hypot(*problem.flux_density(a)).max(axis=1)
                peaks.append(peak)
            column = model.x == model.x[peaks[0].argmax()]
            print(f"x_mm {x:g} unknowns {len(a)} sound_peak_t {peaks[0].max():.3f} "
                  f"least_across_the_wall_there {peaks[0][column].min():.3f}", file=sys.stderr)
    print(f"solve_cpu_s {time.process_time() - start:.2f}", file=sys.stderr)
    table.print_phasors(s, [n * frequency for n in s["harmonics"]], channels, values)


if __name__ == "__main__":
    main()
