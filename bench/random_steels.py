"""Seeded random planar and tube scenarios on the two measured steels, from a weak field to 2.2 T and beyond."""
import math
import random

from random_scenarios import Table, log_uniform

# The conductivity, and the field in A/m at which the curve reaches 2.2 T.
STEELS = {"EN9": (4.54e6, 1.8e5), "TEAM-13": (7.505e6, 3.3e5)}
KINDS = ("harmonics", "steady", "small signal", "biased harmonics")


def flaw(rng: random.Random, wall: float) -> Table:
    shape = rng.choice(["rectangle", "rectangle", "ellipse", "right-triangle"])
    height = round(wall * rng.uniform(0.1, 0.7), 4)
    sized = {"shape": shape, "width_mm": round(wall * log_uniform(rng, 0.1, 3), 4), "height_mm": height}
    if shape == "ellipse":
        return sized | {"top_mm": round((wall - height) * rng.uniform(0.2, 0.8), 4)}
    return sized | {"side": rng.choice(["near", "far"])}


def random_steel(seed: int) -> Table:
    """A magnetising coil with a small coil and a sensor under it. The seed picks the kind of drive in turn."""
    rng = random.Random(seed)
    steel = rng.choice(list(STEELS))
    conductivity, strongest = STEELS[steel]
    kind = KINDS[seed % len(KINDS)]
    wall, gap = log_uniform(rng, 1, 8), log_uniform(rng, 0.3, 2)
    length, build, small = (round(wall * rng.uniform(*span), 3) for span in ((3, 10), (1.5, 4), (0.2, 0.6)))
    under = gap + 2.5 * small
    sensor = {"name": "hall", "width_mm": small, "height_mm": small / 2}
    if rng.random() < 0.5:
        scenario: Table = {"geometry": "planar"}
        inner = round(length * rng.uniform(0.3, 1), 3)
        magnet: Table = {"inner_radius_mm": inner, "outer_radius_mm": inner + length, "height_mm": build,
                         "x_mm": inner + length / 2, "y_mm": under - gap}
        coil: Table = {"inner_radius_mm": small, "outer_radius_mm": 2 * small, "height_mm": small, "y_mm": small}
        path = 2 * (length + build + under)
    else:
        bore = round(under + build + wall * rng.uniform(0.5, 6), 3)
        scenario = {"geometry": "tube", "tube": {"inner_radius_mm": bore}}
        magnet = {"inner_radius_mm": bore - under - build, "outer_radius_mm": bore - under, "height_mm": length}
        coil = {"inner_radius_mm": bore - gap - 2 * small, "outer_radius_mm": bore - gap - small, "height_mm": small}
        path = 4 * (length + build + under)
    field = strongest if rng.random() < 0.2 else log_uniform(rng, 300, strongest)
    current = float(f"{field * path * 1e-3 / 500:.4g}")
    magnet |= {"name": "magnet", "turns": 500}
    coil |= {"name": "coil", "turns": 100}
    # From a wall that the field passes to one of five skin depths, at a relative permeability of 300.
    frequency = (log_uniform(rng, 0.3, 5) / (wall * 1e-3)) ** 2 / (math.pi * 4e-7 * math.pi * 300 * conductivity)
    if kind == "harmonics":
        magnet["current_a"], scenario["harmonics"] = current, [1, 3]
    elif kind == "biased harmonics":
        share = rng.uniform(0.1, 0.6)
        magnet["dc_a"], magnet["current_a"], scenario["harmonics"] = (1 - share) * current, share * current, [1, 2]
    else:
        magnet["dc_a"] = current
    if kind == "small signal":
        coil["current_a"], frequency = 1e-4, frequency * 30
    if kind != "steady":
        scenario["frequencies_hz"] = [float(f"{frequency:.3g}")]
    defect = flaw(rng, wall)
    return scenario | {
        "layer": [{"thickness_mm": wall, "conductivity_s_per_m": conductivity, "bh_curve": steel}],
        "probe": {"lift_off_mm": gap, "coil": [magnet, coil], "sensor": [sensor]},
        "scan": {"x_mm": [round(rng.uniform(-0.3, 0.3) * wall, 3), round(defect["width_mm"] / 2 + gap + small, 3)]},
        "case": [{"name": kind.replace(" ", "-"), "defects": [defect]}]}
