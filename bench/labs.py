"""Simulated labs whose probes differ from their drawings, by Dodd and Deeds' integrals and not by foucault."""
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import j1

MU0 = 4e-7 * np.pi
Layers = list[tuple[float, float]]  # thickness in mm and conductivity in S/m, from the surface on


@dataclass
class Coil:
    inner_mm: float
    outer_mm: float
    height_mm: float
    turns: float

    def impedance(self, frequencies_hz: NDArray[np.float64], lift_off_mm: float,
                  layers: Layers) -> NDArray[np.complex128]:
        nodes, weights = np.polynomial.legendre.leggauss(8)
        edges = np.concatenate([[0], np.geomspace(1e-3, 1, 10), np.arange(2, 120)]) / self.outer_mm
        k = (edges[:-1, None] + np.diff(edges)[:, None] * (nodes + 1) / 2).ravel()
        dk = (np.diff(edges)[:, None] * weights / 2).ravel()
        nodes, weights = np.polynomial.legendre.leggauss(32)
        radii = self.inner_mm + (self.outer_mm - self.inner_mm) * (nodes + 1) / 2
        spectrum = dk * (self.turns * j1(np.outer(k, radii)) @ (radii * weights / 2) / (k * self.height_mm)) ** 2
        omega = 2 * np.pi * frequencies_hz[:, None]
        admittance = k + 0j * omega
        for thickness_mm, conductivity in reversed(layers):
            own = np.sqrt(k ** 2 + 1j * omega * MU0 * conductivity * 1e-6)
            tanh = np.tanh(own * thickness_mm)
            admittance = own * (admittance + own * tanh) / (own + admittance * tanh)
        fade = -np.expm1(-k * self.height_mm)
        reflected = (k - admittance) / (k + admittance) * (fade * np.exp(-k * lift_off_mm)) ** 2
        henries = 1e-3 * np.pi * MU0 * (2 * (k * self.height_mm - fade) + reflected) @ spectrum
        return np.asarray(1j * omega[:, 0] * henries)


@dataclass
class Errors:
    """Standard deviations, as shares unless the name has a unit."""
    lift_off_mm: float = 0
    turns: float = 0
    size: float = 0  # of both radii together
    each_radius: float = 0
    height: float = 0
    drift: float = 0  # of the wire's resistance, anew in each measurement
    leads_uh: float = 0
    phase_deg: float = 0
    most_capacitance_pf: float = 0
    skin_effect: float = 0  # the rise of the wire's resistance at 1 MHz
    noise: tuple[float, float] = (0, 0)  # of the whole impedance: the least and the most among the labs
    noise_of_change: float = 0
    is_uniform: bool = False

    def times(self, factor: float) -> "Errors":
        sizes = {name: factor * value for name, value in vars(self).items() if isinstance(value, float)}
        return replace(self, **sizes, noise=(factor * self.noise[0], factor * self.noise[1]))  # type: ignore[arg-type]


class Lab:
    """One probe on one analyzer."""

    def __init__(self, drawing: Coil, wire_ohm: float, errors: Errors, random: np.random.Generator):
        self.errors, self.random, self.wire_ohm = errors, random, wire_ohm
        size = 1 + self.draw(errors.size)
        self.coil = Coil(drawing.inner_mm * size * (1 + self.draw(errors.each_radius)),
                         drawing.outer_mm * size * (1 + self.draw(errors.each_radius)),
                         drawing.height_mm * (1 + self.draw(errors.height)),
                         drawing.turns * (1 + self.draw(errors.turns)))
        self.extra_lift_off_mm = self.draw(errors.lift_off_mm)
        self.leads_h = 1e-6 * abs(self.draw(errors.leads_uh))
        self.phase = np.radians(self.draw(errors.phase_deg))
        self.capacitance_f = 1e-12 * random.uniform(0, errors.most_capacitance_pf)
        least, most = errors.noise
        self.noise = least * (most / least) ** random.uniform() if least else 0

    def draw(self, deviation: float) -> float:
        return float(deviation * (self.random.uniform(-3 ** 0.5, 3 ** 0.5) if self.errors.is_uniform
                                  else self.random.normal()))

    def measure(self, file: Path, frequencies_hz: NDArray[np.float64], true_lift_off_mm: float, layers: Layers) -> Path:
        coil = self.coil.impedance(frequencies_hz, true_lift_off_mm, layers)
        change = coil - self.coil.impedance(frequencies_hz, 0, []) if self.errors.noise_of_change else 0 * coil
        rise = self.errors.skin_effect * (frequencies_hz / 1e6) ** 0.5
        wire = self.wire_ohm * (1 + self.draw(self.errors.drift) + rise)
        j_omega = 2j * np.pi * frequencies_hz
        shown = np.exp(1j * self.phase) / (1 / (coil + wire + j_omega * self.leads_h) + j_omega * self.capacitance_f)
        noise = np.hypot(self.noise * abs(shown), self.errors.noise_of_change * abs(change))
        shown += noise * (self.random.normal(size=len(shown)) + 1j * self.random.normal(size=len(shown)))
        file.write_text("f (Hz),R (ohm),X (ohm)\n" +
                        "".join(f"{f:.10g},{z.real:.10g},{z.imag:.10g}\n" for f, z in zip(frequencies_hz, shown)))
        return file
