"""Seeded random 3D scenarios: plates and tubes with every kind of feature and defect, steel among them."""
import math
import random

from random_scenarios import Table, log_uniform

ALUMINIUM: Table = {"conductivity_s_per_m": 1.9e7}
TITANIUM: Table = {"conductivity_s_per_m": 5.8e5}
INCONEL: Table = {"conductivity_s_per_m": 1e6}
BRASS: Table = {"conductivity_s_per_m": 1.5e7}
STEEL: Table = {"conductivity_s_per_m": 5e6, "relative_permeability": 100}


def between(rng: random.Random, low: float, high: float) -> float:
    return round(rng.uniform(low, high), 3)


def frequency(metal: Table, skin_mm: float) -> float:
    mu = 4e-7 * math.pi * metal.get("relative_permeability", 1)
    return float(f"{1 / (math.pi * mu * metal['conductivity_s_per_m'] * (skin_mm * 1e-3) ** 2):.3g}")


def slot(rng: random.Random, size: float, wall: float) -> Table:
    depth = between(rng, 0.15 * wall, 0.8 * wall)
    profiles: list[Table] = [
        {"depth_mm": depth}, {"depth_mm": wall}, {"depth_mm": depth, "profile": "semi-elliptical"},
        {"depth_mm": depth, "lean_deg": between(rng, -40, 40)},
        {"depths_mm": [0, *(between(rng, 0.2 * depth, depth) for _ in range(rng.randint(1, 4))), 0]}]
    profile = rng.choice(profiles)
    return {"shape": "slot", "length_mm": between(rng, 0.5 * size, 3 * size),
            "width_mm": rng.choice([0, log_uniform(rng, 0.03, 0.3), log_uniform(rng, 0.03, 0.3)]),
            "angle_deg": rng.choice([0, 90, between(rng, 0, 180)]),
            "side": rng.choice(["near", "near", "far"])} | profile


def pit(rng: random.Random, size: float, wall: float) -> Table:
    diameter, profile = between(rng, 0.4 * size, 1.5 * size), rng.choice(["flat", "flat", "spherical", "conical"])
    depth = between(rng, 0.1 * wall, 0.8 * wall) if profile != "flat" or rng.random() < 0.7 else wall
    return {"shape": "pit", "diameter_mm": diameter, "profile": profile, "side": rng.choice(["near", "far"]),
            "depth_mm": min(depth, diameter / 2) if profile == "spherical" else depth}


def crack_at(rng: random.Random, size: float, layers: list[Table], angle: float) -> Table:
    layer = rng.randrange(len(layers))
    thickness = layers[layer]["thickness_mm"]
    depth = between(rng, 0.3 * thickness, 0.7 * thickness)
    anchored: Table = {"layer": layer, "side": rng.choice(["near", "far"])}
    kind = rng.choice([anchored | {"depth_mm": thickness}, anchored | {"depth_mm": depth},
                       anchored | {"depth_mm": depth, "profile": "quarter-elliptical"},
                       {"top_mm": between(rng, 0.1, 0.25) * thickness, "depth_mm": depth,
                        "profile": "semi-elliptical"}])
    return {"shape": "slot", "feature": "part", "length_mm": between(rng, 0.3 * size, 1.2 * size), "angle_deg": angle,
            "width_mm": rng.choice([0, log_uniform(rng, 0.03, 0.25)])} | kind


def plate(rng: random.Random) -> Table:
    radius, metal = log_uniform(rng, 1.5, 6), rng.choice([ALUMINIUM, ALUMINIUM, TITANIUM, STEEL])
    layers = [{"thickness_mm": between(rng, 0.3 * radius, radius)} | metal for _ in range(rng.choice([1, 1, 2]))]
    wall = sum(layer["thickness_mm"] for layer in layers)
    features: list[Table] = []
    kind = rng.choice(["free", "free", "hole", "hole", "edge"])
    if kind == "free":
        defects = [rng.choice([slot, pit])(rng, radius, wall)]
        if rng.random() < 0.25:
            defects.append(pit(rng, radius, wall) | {"x_mm": 3.5 * radius, "z_mm": between(rng, -radius, radius)})
    elif kind == "hole":
        diameter = between(rng, 0.8 * radius, 1.6 * radius)
        sink: Table = {"countersink_diameter_mm": diameter + between(rng, 0.5, 1.5) * layers[0]["thickness_mm"]}
        features = [{"name": "part", "shape": "hole", "diameter_mm": diameter}]
        features[0].update(rng.choice([{}, sink]))
        features[0].update(rng.choice([{}, {}, TITANIUM, STEEL]))
        defects = [crack_at(rng, radius, layers, rng.choice([0, 180, between(rng, 0, 360)]))]
    else:
        features = [{"name": "part", "shape": "edge"}]
        features[0].update(rng.choice([{}, {"layer": 0}]))
        defects = [crack_at(rng, radius, layers[:1], rng.choice([180, 180, between(rng, 140, 220)]))]
    coil = {"inner_radius_mm": radius / 2, "outer_radius_mm": radius, "height_mm": between(rng, 0.3 * radius, radius),
            "turns": 100, "current_a": 0.01}
    return {"geometry": "plate", "frequencies_hz": [frequency(metal, wall * log_uniform(rng, 0.2, 1.5))],
            "layer": layers, "feature": features,
            "probe": {"lift_off_mm": between(rng, 0.05 * radius, 0.3 * radius), "coil": [coil]},
            "scan": {"x_mm": {"from": -2.5 * radius, "to": 2.5 * radius, "count": 11}}, "case": [{"defects": defects}]}


def tube(rng: random.Random) -> Table:
    bore, metal = log_uniform(rng, 5, 12), rng.choice([INCONEL, INCONEL, BRASS, STEEL])
    wall = between(rng, 0.08 * bore, 0.2 * bore)
    defects = [rng.choice([slot, pit])(rng, bore / 4, wall) | {"around_deg": between(rng, 0, 360)}]
    if rng.random() < 0.2:
        defects.append(pit(rng, bore / 4, wall))
        defects[1]["around_deg"] = (defects[0]["around_deg"] + between(rng, 90, 270)) % 360
    support = {"shape": "rectangle", "x_mm": between(rng, 0, bore), "top_mm": wall + 0.2, "width_mm": 1.5 * bore,
               "height_mm": bore / 2} | STEEL
    coil = {"inner_radius_mm": 0.7 * bore, "outer_radius_mm": between(rng, 0.85 * bore, 0.95 * bore),
            "height_mm": between(rng, 0.1 * bore, 0.3 * bore), "turns": 100, "current_a": 0.01}
    return {"geometry": "tube", "frequencies_hz": [frequency(metal, wall * log_uniform(rng, 0.4, 1.5))],
            "tube": {"inner_radius_mm": bore}, "layer": [{"thickness_mm": wall} | metal],
            "feature": [support] if rng.random() < 0.25 else [], "probe": {"coil": [coil]},
            "scan": {"x_mm": {"from": -0.7 * bore, "to": 0.7 * bore, "count": 11}}, "case": [{"defects": defects}]}


def random_part(seed: int) -> Table:
    rng = random.Random(seed)
    part = plate(rng) if rng.random() < 0.7 else tube(rng)
    first = part["case"][0]["defects"][0]
    if "feature" in first and rng.random() < 0.25:
        first["lean_deg"] = between(rng, -20, 20)
    elif "feature" not in first and "lean_deg" not in first and rng.random() < 0.15:
        size = first.get("diameter_mm") or first["length_mm"] / 2
        overlapping = rng.choice([slot, pit])(rng, size, sum(layer["thickness_mm"] for layer in part["layer"]))
        overlapping.pop("lean_deg", None)
        shared = {key: first[key] for key in ("side", "around_deg") if key in first}
        part["case"][0]["defects"].append(overlapping | shared | {"x_mm": between(rng, 0, 0.5 * size)})
    return part
