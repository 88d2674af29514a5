"""Long, noisy pulls through a tube, put together from the simulated signals of single flaws and supports."""
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from common import FOUCAULT, timed
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline
from scipy.ndimage import gaussian_filter1d

Readings = NDArray[np.complex128]  # by frequency, position and coil
WALL_MM = 1.27
COIL = "inner_radius_mm = 7.5, outer_radius_mm = 9, height_mm = 1.5, turns = 70, current_a = 0.01"
SETUP = """
geometry = "tube"
frequencies_hz = {frequencies}
tube.inner_radius_mm = 9.85
layer = [{{ thickness_mm = 1.27, conductivity_s_per_m = 1.0e6 }}]
probe.coil = [
  {{ name = "lead", {coil}, x_mm = 1.5 }},
  {{ name = "trail", {coil}, x_mm = -1.5 }},
]
scan.x_mm = {{ from = -{reach}, to = {reach}, step = 0.25 }}
"""
SUPPORT = """{ shape = "rectangle", top_mm = 1.47, width_mm = 19, height_mm = 10, conductivity_s_per_m = 5e6, \
relative_permeability = 100 }"""


def groove(percent: float, width_mm: float, side: str = "far") -> str:
    return f'{{ shape = "rectangle", side = "{side}", width_mm = {width_mm}, height_mm = {WALL_MM * percent / 100} }}'


def pit(percent: float, diameter_mm: float) -> str:
    return f'{{ shape = "pit", side = "far", diameter_mm = {diameter_mm}, depth_mm = {WALL_MM * percent / 100} }}'


@dataclass
class Library:
    """The changes that each of some defects causes, and the reading in the sound tube."""
    file: Path
    frequencies: list[float]
    x: NDArray[np.float64]
    base: Readings
    changes: dict[str, Readings]

    def at(self, name: str, x: NDArray[np.float64]) -> Readings:
        inside = np.abs(x) <= self.x[-1]
        values = np.zeros((len(self.frequencies), len(x), 2), complex)
        values[:, inside] = CubicSpline(self.x, self.changes[name], axis=1)(x[inside])
        return values


def simulated(file: Path, defects: dict[str, str], frequencies: list[float], reach_mm: float = 12) -> Library:
    """Simulates each defect as a case, unless the file is there."""
    if not file.exists():
        cases = "".join(f'[[case]]\nname = "{name}"\ndefects = [{defect}]\n' for name, defect in defects.items())
        file.with_suffix(".toml").write_text(SETUP.format(frequencies=frequencies, reach=reach_mm, coil=COIL) + cases)
        timed(FOUCAULT, "simulate", file.with_suffix(".toml"), "-o", file, "--threads", 1)
    with h5py.File(file) as data:
        return Library(file, frequencies, data["x_mm"][:], data["base"][0, :, :1], dict(zip(defects, data["delta"][:])))


def pull(x: NDArray[np.float64], placed: list[tuple[Library, str, float]], noise_ohm: float, wobble_ohm: float,
         random: np.random.Generator) -> Readings:
    """Whole readings, with white noise on each coil, a slow drift, and a wobble along one direction."""
    base = placed[0][0].base
    values = np.repeat(base, len(x), axis=1)
    for library, name, centre in placed:
        near = slice(*np.searchsorted(x, [centre - library.x[-1], centre + library.x[-1]]))
        values[:, near] += library.at(name, x[near] - centre)
    wobble = gaussian_filter1d(random.normal(size=(len(x), 2)), 8 / (x[1] - x[0]), axis=0)
    values += wobble_ohm * np.exp(2.2j) * wobble / wobble.std()
    values += 20 * noise_ohm * np.sin(x[:, None] / 900 + np.array([0, 2])) * np.exp(0.4j)
    return values + noise_ohm * (random.normal(size=values.shape) + 1j * random.normal(size=values.shape))


def write(file: Path, x: NDArray[np.float64], frequencies: list[float], channels: dict[str, Readings]) -> Path:
    """As a signal table; each channel's values are by frequency and position."""
    with file.open("w") as table:
        table.write("case,frequency_hz,x_mm,channel,base_re,base_im,delta_re,delta_im\n")
        for name, values in channels.items():
            for frequency, row in zip(frequencies, values):
                table.writelines(f"pull,{frequency:g},{place:.2f},{name},{value.real:.9g},{value.imag:.9g},0,0\n"
                                 for place, value in zip(x, row))
    return file


def layout(length_mm: float, flaws: int, random: np.random.Generator) -> tuple[list[float], list[float]]:
    """Supports a metre apart, and the places of flaws, at least 40 mm from them and from each other."""
    supports = list(np.arange(500, length_mm, 1000))
    places: list[float] = []
    while len(places) < flaws:
        place = random.uniform(40, length_mm - 40)
        if np.abs(np.array(places + supports) - place).min() > 40:
            places.append(place)
    return supports, sorted(places)
