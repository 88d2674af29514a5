"""Seeded random probes for the plates and tubes of the 3D campaigns."""
import random

from random_probes import cores_round
from random_scenarios import Table


def over_plate(rng: random.Random, scenario: Table) -> None:
    probe, driver = scenario["probe"], scenario["probe"]["coil"][0]
    radius = driver["outer_radius_mm"]
    kind = rng.choice(["cored", "cored", "cored", "rectangular", "tangential", "through"])
    if kind == "cored":
        driver["inner_radius_mm"] = max(driver["inner_radius_mm"], 0.3 * radius)
        probe["core"] = cores_round(rng, driver, False)
    elif kind == "rectangular":
        driver["straight_mm"] = [radius * rng.uniform(0, 2), radius * rng.uniform(0, 1)]
    elif kind == "tangential":
        driver["axis"] = rng.choice("xz")
    else:
        beyond = probe["lift_off_mm"] + sum(layer["thickness_mm"] for layer in scenario["layer"]) + 0.2 * radius
        probe["coil"][1:] = [driver | {"name": "pickup", "current_a": 0, "y_mm": -beyond - driver["height_mm"]}]
    probe.pop("sensor", None)  # it would lie in the new parts
    for pickup in probe["coil"][1:]:
        pickup["x_mm"] = 0.3 * radius if kind == "through" else 2.8 * radius + driver["height_mm"] / 2
    if rng.random() < 0.35:
        probe["tilt_deg"] = round(rng.uniform(-12, 12), 2)


def in_tube(rng: random.Random, scenario: Table) -> None:
    probe, driver, bore = scenario["probe"], scenario["probe"]["coil"][0], scenario["tube"]["inner_radius_mm"]
    kind = rng.choice(["cored", "off-centre", "pancake", "encircling"])
    if kind == "cored":
        probe["core"] = cores_round(rng, driver, True)
    elif kind == "off-centre":
        probe["eccentricity_mm"] = (bore - driver["outer_radius_mm"]) * rng.uniform(0.1, 0.8)
    elif kind == "pancake":
        driver |= {"axis": "y", "inner_radius_mm": 0.1 * bore, "outer_radius_mm": 0.22 * bore,
                   "around_deg": scenario["case"][0]["defects"][0].get("around_deg", 0)}
        probe["lift_off_mm"] = bore * rng.uniform(0.02, 0.08)
    else:
        outside = bore + scenario["layer"][0]["thickness_mm"]
        driver |= {"inner_radius_mm": 1.08 * outside, "outer_radius_mm": 1.25 * outside}
        scenario["feature"] = []


def with_random_3d_probe(scenario: Table, seed: int) -> Table:
    """Gives the driver cores, another shape or another place."""
    (in_tube if scenario["geometry"] == "tube" else over_plate)(random.Random(f"probe {seed}"), scenario)
    return scenario
