"""Seeded random probes for the planar and tube scenarios of random_scenarios.py."""
import math
import random

from random_scenarios import Table, log_uniform


def core_material(rng: random.Random) -> Table:
    if rng.random() < 0.7:
        return {"relative_permeability": log_uniform(rng, 5, 5000)}
    return {"conductivity_s_per_m": log_uniform(rng, 1e6, 6e7),
            "relative_permeability": log_uniform(rng, 10, 1000) if rng.random() < 0.3 else 1.0}


def ring(inner: float, outer: float, height: float, **place: float) -> Table:
    return {"inner_radius_mm": inner, "outer_radius_mm": outer, "height_mm": height, **place}


def cores_round(rng: random.Random, coil: Table, is_tube: bool) -> list[Table]:
    """A rod or a sleeve under the winding and, by even odds, a cup or flanges round it."""
    inner, outer, height = coil["inner_radius_mm"], coil["outer_radius_mm"], coil["height_mm"]
    rod, material = inner * rng.choice([1, rng.uniform(0.6, 1)]), core_material(rng)
    length = height * rng.choice([1, rng.uniform(1, 3)])
    cores = [ring(rng.choice([0, 0.6 * rod]), rod, length) | material]
    if rng.random() < 0.5:
        return cores
    if is_tube:
        return cores + [ring(rod, outer, 0.1 * outer, x_mm=side * (height / 2 + 0.06 * outer)) | core_material(rng)
                        for side in (-1, 1)]
    return cores + [ring(1.02 * outer, 1.15 * outer, length) | core_material(rng),
                    ring(0, 1.15 * outer, 0.2 * outer, y_mm=length) | material]


def reach_beyond(scenario: Table) -> float:
    """The depth of the far side, or of the deepest body beyond it."""
    bodies = scenario["case"][0]["defects"] + scenario.get("feature", [])
    return float(max([sum(layer["thickness_mm"] for layer in scenario["layer"])]
                     + [depth for body in bodies for _, depth in body.get("vertices_mm", [])]))


def skins_deep(scenario: Table) -> float:
    """Of the whole wall. No instrument hears through more than a few."""
    per_mm = 2e-3 * math.pi * math.sqrt(1e-7 * scenario["frequencies_hz"][0])
    return float(sum(layer["thickness_mm"] * per_mm
                     * math.sqrt(layer["conductivity_s_per_m"] * layer["relative_permeability"])
                     for layer in scenario["layer"]))


def with_random_probe(scenario: Table, seed: int) -> Table:
    """Gives the driver cores, and by chance tilts the probe, turns a coil or moves parts to the far side."""
    rng = random.Random(f"probe {seed}")
    probe, is_tube = scenario["probe"], scenario["geometry"] == "tube"
    driver, radius = probe["coil"][0], probe["coil"][0]["outer_radius_mm"]
    beyond = reach_beyond(scenario) + radius * log_uniform(rng, 0.02, 0.5)
    kind = rng.choice(["cored", "cored", "cored", "through", "beyond"]) if skins_deep(scenario) < 8 else "cored"
    if kind == "cored" or rng.random() < 0.4:
        probe["core"] = cores_round(rng, driver, is_tube)
        probe.pop("sensor", None)  # it would lie in a core
    if kind == "through":
        probe["coil"][1:] = [driver | {"name": "pickup", "current_a": 0, "x_mm": 0.3 * radius}]
    moved = {"cored": [], "through": probe["coil"][1:], "beyond": probe["coil"] + probe.get("core", [])}[kind]
    if is_tube:
        innermost = min((part["inner_radius_mm"] for part in moved), default=0)
        shift = scenario["tube"]["inner_radius_mm"] + beyond - innermost
        for part in moved:
            part["inner_radius_mm"] += shift
            part["outer_radius_mm"] += shift
        if "sensor" not in probe:
            del probe["lift_off_mm"]
        return scenario
    for part in moved:
        part["y_mm"] = -probe["lift_off_mm"] - beyond - part["height_mm"] - part.get("y_mm", 0)
    if kind == "cored" and len(probe["coil"]) > 1 and rng.random() < 0.5:
        probe["coil"][1]["axis"] = "x"
    if rng.random() < 0.4:
        probe["tilt_deg"] = round(rng.uniform(-15, 15), 2)
    return scenario
