#!/usr/bin/python3
"""Holds the 3D solvers' tolerance against random slots or whole parts, each also solved much more finely."""
import argparse
import itertools
import math
import random
import statistics
import sys
import tempfile
from pathlib import Path

import tomli_w

from campaign import simulate, worst_error
from common import FOUCAULT, scan_errors, timed
from random_parts import random_part
from random_probes_3d import with_random_3d_probe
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


def for_fenicsx(scenario: Table) -> Table | None:
    """The part as the FEniCSx script takes it, if it can: one open defect, mirrored across the scan line."""
    [defect, *others] = scenario["case"][0]["defects"]
    defect.pop("around_deg", None)
    is_mirrored = defect.get("angle_deg", 0) % (180 if "feature" in defect else 90) == 0
    is_plain = not {"lean_deg", "top_mm", "depths_mm"} & set(defect) and defect.get("profile") != "conical"
    is_tube = scenario["geometry"] == "tube"
    if others or not is_mirrored or not is_plain or defect.get("width_mm") == 0:
        return None
    if is_tube and (scenario["feature"] or defect.get("profile", "flat") != "flat"):
        return None
    for feature in scenario["feature"]:
        feature["x_mm"] = 0
    scenario["probe"]["coil"][0]["name"] = "coil"
    scenario["case"][0]["name"] = "part"
    scenario["scan"]["x_mm"] = [scenario["scan"]["x_mm"]["to"] * i / 5 for i in range(-5, 6)]
    return scenario


def share_of_tolerance(scenario: Table, tolerance: float, finer: float,
                       fenicsx: list[str] | None = None) -> tuple[float, float]:
    """The error over the tolerance, NaN if only the reference is out of reach, and our CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        file, ours, theirs = (Path(folder, name) for name in ("slots.toml", "ours.csv", "theirs.csv"))
        file.write_text(tomli_w.dumps(scenario))
        seconds = math.inf
        try:
            seconds = timed(FOUCAULT, "simulate", file, "-o", ours, "--tolerance", tolerance, "--threads", 1).cpu_s
            if not fenicsx:
                return worst_error(ours, simulate(file, tolerance / finer)) / tolerance, seconds
            is_steel = any("relative_permeability" in part for part in scenario["layer"] + scenario["feature"])
            theirs.write_text(timed(*fenicsx, file, "--corner", 0.1 if is_steel else 0.5, "--far", 2).stdout)
            return scan_errors(ours, theirs)[0] / tolerance, seconds
        except RuntimeError as failure:
            print(failure, flush=True)
            return math.nan if seconds < math.inf else math.inf, seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--tolerance", type=float, default=1e-2)
    parser.add_argument("--finer", type=float, default=10, help="the reference's tolerance is this many times less")
    parser.add_argument("--parts", action="store_true", help="holes, edges, pits, tubes and cracks of any shape")
    parser.add_argument("--probes", action="store_true", help="cores, tilt, and coils of other shapes and places")
    parser.add_argument("--slots", type=int, default=1, help="in each case")
    parser.add_argument("--fenicsx", nargs="+", metavar="WORD",
                        help="the command that runs fenicsx_scan.py, as the reference for the parts that it takes")
    args = parser.parse_args()
    shares, times = [], []
    for seed in itertools.count(args.first_seed):
        scenario = random_part(seed) if args.parts else random_slots(seed, args.slots)
        if args.probes:
            scenario = with_random_3d_probe(scenario, seed)
        if args.fenicsx and not for_fenicsx(scenario):
            continue
        share, seconds = share_of_tolerance(scenario, args.tolerance, args.finer, args.fenicsx)
        shares.append(share)
        times.append(seconds)
        print(f"seed {seed}: {share:.2f} of the tolerance, in {seconds:.1f} s", file=sys.stderr)
        if len(shares) == args.count:
            break
    checked = sorted(share for share in shares if not math.isnan(share))
    print(f"{sum(share <= 1 for share in checked)} of {len(checked)} within {args.tolerance:g}; the error over the "
          f"tolerance has a median of {checked[len(checked) // 2]:.2f} and is at most {checked[-1]:.2f}; "
          f"{len(shares) - len(checked)} had no reference; the median time is {statistics.median(times):.1f} s and "
          f"the longest {max(times):.1f} s")
    return int(checked[-1] > 1)


if __name__ == "__main__":
    sys.exit(main())
