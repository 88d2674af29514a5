#!/usr/bin/python3
"""Holds the 3D solvers' tolerance against random slots or whole parts, each also solved much more finely."""
import argparse
import math
import random
import sys
import tempfile
from pathlib import Path

import tomli_w

from campaign import simulate, worst_error
from random_parts import random_part
from random_scenarios import Table, coil, log_uniform, material


def slot(rng: random.Random, radius: float, wall: float) -> Table:
    length, depth = radius * log_uniform(rng, 0.1, 6), wall * log_uniform(rng, 0.05, 0.9)
    place: Table = rng.choice([{}, {}, {"side": "far"}, {"top_mm": (wall - depth) * rng.uniform(0.02, 0.9)},
                               {"depth_mm": wall}])
    return {"shape": "slot", "length_mm": length, "depth_mm": depth,
            "width_mm": min(length, log_uniform(rng, 0.05, 1)), "z_mm": rng.choice([0, radius * rng.uniform(-1, 1)]),
            "angle_deg": rng.choice([0, 90, rng.uniform(0, 180)]),
            **place, **(material(rng, True) if rng.random() < 0.1 else {})}


def random_slots(seed: int, count: int) -> Table:
    rng = random.Random(seed)
    radius = log_uniform(rng, 1, 15)
    layers = [{"thickness_mm": log_uniform(rng, 0.3, 12)} | material(rng, False) for _ in range(rng.choice([1, 1, 2]))]
    if len(layers) == 2 and rng.random() < 0.5:
        layers.insert(1, {"thickness_mm": log_uniform(rng, 0.02, 0.5), "conductivity_s_per_m": 0.0})
    probe: Table = {"lift_off_mm": radius * log_uniform(rng, 0.03, 0.5) if rng.random() < 0.9 else 0.0,
                    "coil": [coil(rng, "driver", radius, 0.1, 0.0)]}
    if rng.random() < 0.3:
        probe["coil"].append(coil(rng, "pickup", radius / 2, 0, 1.6 * radius) | {"z_mm": radius * rng.uniform(-1, 1)})
    if rng.random() < 0.3:
        probe["sensor"] = [{"name": "sensor", "width_mm": 0.2 * radius, "height_mm": 0.1 * radius,
                            "y_mm": 0.05 * radius, "z_mm": 0.1 * radius}]
    slots = [slot(rng, radius, sum(layer["thickness_mm"] for layer in layers)) for _ in range(count)]
    pitch = radius * log_uniform(rng, 0.5, 10)
    for number, each in enumerate(slots[1:], 1):
        each.update(x_mm=number * pitch, angle_deg=slots[0]["angle_deg"] + rng.choice([0, 90]))
    reach = 1.5 * radius + slots[0]["length_mm"] / 2
    return {"geometry": "plate", "frequencies_hz": [log_uniform(rng, 1, 1e7)], "layer": layers, "probe": probe,
            "scan": {"x_mm": [round(-reach + (2 * reach + (count - 1) * pitch) * i / 14, 4) for i in range(15)]},
            "case": [{"name": f"random-{seed}", "defects": slots}]}


def share_of_tolerance(scenario: Table, tolerance: float, finer: float) -> float:
    """The error over the tolerance; NaN if only the finer solve is out of reach."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "slots.toml")
        file.write_text(tomli_w.dumps(scenario))
        result = None
        try:
            result = simulate(file, tolerance)
            return worst_error(result, simulate(file, tolerance / finer)) / tolerance
        except RuntimeError as failure:
            print(failure, flush=True)
            return math.nan if result else math.inf


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--tolerance", type=float, default=1e-2)
    parser.add_argument("--finer", type=float, default=10, help="the reference's tolerance is this many times less")
    parser.add_argument("--parts", action="store_true", help="holes, edges, pits, tubes and cracks of any shape")
    parser.add_argument("--slots", type=int, default=1, help="in each case")
    args = parser.parse_args()
    shares = []
    for seed in range(args.first_seed, args.first_seed + args.count):
        scenario = random_part(seed) if args.parts else random_slots(seed, args.slots)
        shares.append(share_of_tolerance(scenario, args.tolerance, args.finer))
        print(f"seed {seed}: {shares[-1]:.2f} of the tolerance", file=sys.stderr)
    checked = sorted(share for share in shares if not math.isnan(share))
    print(f"{sum(share <= 1 for share in checked)} of {len(checked)} within {args.tolerance:g}; the error over the "
          f"tolerance has a median of {checked[len(checked) // 2]:.2f} and is at most {checked[-1]:.2f}; "
          f"{len(shares) - len(checked)} had no reference")
    return int(checked[-1] > 1)


if __name__ == "__main__":
    sys.exit(main())
