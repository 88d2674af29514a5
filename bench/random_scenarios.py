"""Seeded random planar and tube scenarios that aim at everything that is hard for a mesh."""
import itertools
import math
import random
from typing import Any

Table = dict[str, Any]


def log_uniform(rng: random.Random, low: float, high: float) -> float:
    return float(f"{low * (high / low) ** rng.random():.4g}")


def material(rng: random.Random, may_insulate: bool) -> Table:
    return {"conductivity_s_per_m": 0.0 if may_insulate and rng.random() < 0.25 else log_uniform(rng, 1e5, 6e7),
            "relative_permeability": log_uniform(rng, 1, 5000) if rng.random() < 0.5 else 1.0}


def coil(rng: random.Random, name: str, radius: float, current: float, x: float) -> Table:
    return {"name": name, "inner_radius_mm": round(radius * rng.uniform(0.3, 0.9), 4), "outer_radius_mm": radius,
            "height_mm": log_uniform(rng, 0.05 * radius, radius), "turns": 100, "current_a": current, "x_mm": x}


def polygon(x: float, vertices: list[tuple[float, float]]) -> Table:
    return {"shape": "polygon", "x_mm": x, "vertices_mm": [list(vertex) for vertex in vertices]}


def defect(rng: random.Random, radius: float, faces: list[float], skin: float, gap: float, plain: bool) -> Table:
    """A void or an inclusion, mostly within a few skin depths of the surface so that it has a signal."""
    size, x, wall = radius * log_uniform(rng, 0.01, 10), round(radius * rng.uniform(-1, 1), 4), faces[-1]
    top = 0.0 if rng.random() < 0.4 else log_uniform(rng, 0.01, 0.8) * min(wall, 4 * skin, 2 * radius)
    bottom = min(top + size * log_uniform(rng, 0.2, 2), wall if rng.random() < 0.3 else top + 0.9 * (wall - top))
    kinds = ["rectangle", "star", "crack", "sliver", "circle"]
    kind = rng.choice(kinds if plain else kinds + ["ellipse", "touching", "touching", "deposit"])
    if kind == "rectangle":
        shape = polygon(x, [(-size / 2, top), (size / 2, top), (size / 2, bottom), (-size / 2, bottom)])
    elif kind == "star":
        top = top or 0.1 * bottom
        count = rng.randint(3, 9)
        rays = [(2 * math.pi * (i + rng.uniform(0, 0.4)) / count, rng.uniform(0.3, 0.99)) for i in range(count)]
        shape = polygon(x, [(size / 2 * r * math.cos(a), (top + bottom + (bottom - top) * r * math.sin(a)) / 2)
                            for a, r in rays])
    elif kind in ("crack", "sliver"):
        width, lean = (bottom - top) / log_uniform(rng, 10, 30 if plain else 1000), size * rng.uniform(-0.5, 0.5)
        lean = max(-bottom + top, min(bottom - top, lean)) if plain else lean
        tip = [(lean, bottom)] if kind == "sliver" else [(lean + width, bottom), (lean, bottom)]
        shape = polygon(x, [(0, top), (width, top), *tip])
    elif kind in ("circle", "ellipse"):
        top = top or (0.1 * bottom if plain else 0.0)
        shape = {"shape": kind, "x_mm": x, "top_mm": top, "width_mm": 0.99 * (bottom - top)}
        if kind == "ellipse":
            shape.update(width_mm=size, height_mm=0.99 * (bottom - top))
    elif kind == "touching":
        face = rng.choice([depth for depth in faces if depth < 4 * skin])
        reach = min(size, 0.8 * (wall - face)) if face < wall else -min(size, 0.8 * wall)
        shape = polygon(x, [(0, face), (size * rng.uniform(0.1, 1), face + reach), (-size / 2, face + 0.8 * reach)])
    else:
        face, reach = (0.0, -min(size, 0.7 * gap)) if gap > 0 and rng.random() < 0.6 else (wall, size)
        start = face + (0.2 * reach if rng.random() < 0.3 else 0)
        shape = polygon(x, [(-size / 2, start), (size / 2, start), (size / 3, face + reach), (-size / 2, face + reach)])
    return shape | material(rng, True) if kind == "deposit" or (not plain and rng.random() < 0.2) else shape


def structure(rng: random.Random, radius: float, faces: list[float], skin: float, gap: float) -> Table:
    """A support behind the wall, a window through it, or a body like any defect."""
    kind, x = rng.choice(["support", "window", "any"]), round(radius * rng.uniform(-4, 4), 4)
    width = radius * log_uniform(rng, 0.3, 10)
    if kind == "any":
        return defect(rng, radius, faces, skin, gap, False) | {"x_mm": x}
    top, bottom = 0.0, rng.choice(faces[1:])
    if kind == "support":
        top = faces[-1] + (0 if rng.random() < 0.3 else radius * log_uniform(rng, 0.005, 0.3))
        bottom = top + radius * log_uniform(rng, 0.1, 3)
    shape = polygon(x, [(-width / 2, top), (width / 2, top), (width / 2, bottom), (-width / 2, bottom)])
    return shape | material(rng, False) if kind == "support" else shape


def random_scenario(seed: int, plain: bool = False, magnetic: bool = False, feature: bool = False) -> Table:
    """A plain one keeps to what the FreeFEM script reads and can mesh: voids, and skins that are not too thin.

    In a magnetic one the first layer has a permeability of 300 to 5000, and each other has by even odds.
    """
    rng = random.Random(seed)
    radius, is_tube = log_uniform(rng, 1, 20), rng.random() < 0.35
    layers = [{"thickness_mm": log_uniform(rng, (0.1 if plain else 0.01) * radius, 3 * radius)} | material(rng, i > 0)
              for i in range(rng.choice([1, 1, 2, 3]))]
    for i, layer in enumerate(layers):
        if magnetic and (i == 0 or rng.random() < 0.5):
            layer["relative_permeability"] = log_uniform(rng, 300, 5000)
    skin_at_1_hz = min(1e3 / math.sqrt(4e-7 * math.pi**2 * each["conductivity_s_per_m"] * each["relative_permeability"])
                       for each in layers if each["conductivity_s_per_m"])
    frequency = log_uniform(rng, 1, min(1e7, max(1, (skin_at_1_hz / (0.15 * radius))**2)) if plain else 1e7)
    gap = log_uniform(rng, 0.02 * radius, 0.5 * radius) if plain or is_tube or rng.random() < 0.9 else 0.0
    probe: Table = {"lift_off_mm": gap, "coil": [coil(rng, "driver", radius, 0.1, 0.0)]}
    if rng.random() < 0.4:
        probe["coil"].append(coil(rng, "pickup", radius, 0, round(2.2 * radius, 4)))
    if rng.random() < 0.4 and not (plain and is_tube):
        probe["sensor"] = [{"name": "sensor", "width_mm": 0.2 * radius, "height_mm": 0.1 * radius,
                            "x_mm": round((-1.2 if is_tube else 0.1) * radius, 4)}]
    faces = [0.0, *itertools.accumulate(layer["thickness_mm"] for layer in layers)]
    skin = skin_at_1_hz / math.sqrt(frequency)
    defects = [defect(rng, radius, faces, skin, gap, plain) for _ in range(1 if plain else rng.choice([1, 1, 1, 2]))]
    features = {"feature": [{"name": "feature"} | structure(rng, radius, faces, skin, gap)]} if feature else {}
    return {"geometry": "tube" if is_tube else "planar", "frequencies_hz": [frequency],
            **({"tube": {"inner_radius_mm": radius + gap}} if is_tube else {}), "layer": layers, "probe": probe,
            **features,
            "scan": {"x_mm": [round(radius * i / 2, 3) for i in range(-3 if plain else -7, 4 if plain else 8)]},
            "case": [{"name": f"random-{seed}", "defects": defects}]}
