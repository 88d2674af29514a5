#!/usr/bin/python3
"""Holds the likely time of `foucault check` against `foucault simulate`, on random jobs of every kind."""
import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import tomli_w

from common import FOUCAULT, timed
from random_parts import random_part
from random_probes import with_random_probe
from random_probes_3d import with_random_3d_probe
from random_scenarios import Table, random_scenario
from random_steels import random_steel
from slot_campaign import random_slots


def pulsed(seed: int) -> Table:
    scenario = random_scenario(seed, plain=True)
    period = 1 / scenario.pop("frequencies_hz")[0]
    times = {"from": period / 30, "to": 3 * period, "count": 30, "log": True}
    return scenario | {"pulse": {"waveform": "step-off", "ramp_s": period / 100, "times_s": times}}


# Each kind, with the most cases that its training sets get.
KINDS: dict[str, tuple[Callable[[int], Table], int]] = {
    "2D": (random_scenario, 300),
    "2D, any probe": (lambda seed: with_random_probe(random_scenario(seed), seed), 30),
    "pulse": (pulsed, 10),
    "saturation": (random_steel, 2),
    "slots": (lambda seed: random_slots(seed, 1), 30),
    "slots, any probe": (lambda seed: with_random_3d_probe(random_slots(seed, 1), seed), 5),
    "parts": (random_part, 4),
    "parts, any probe": (lambda seed: with_random_3d_probe(random_part(seed), seed), 2),
}


def as_training_set(scenario: Table, count: int) -> Table:
    """Opens one size of the first defect, or else the first layer's conductivity."""
    case = scenario["case"][0] | {"count": count}
    sizes = [(defect, key) for defect in case["defects"] for key in ("length_mm", "diameter_mm", "width_mm")
             if defect.get(key)]
    table, key = sizes[0] if sizes else (max(scenario["layer"], key=lambda layer: layer["conductivity_s_per_m"]),
                                         "conductivity_s_per_m")
    table[key] = {"min": 0.8 * table[key], "max": table[key]}
    return scenario | {"case": [case]}


def likely_seconds(file: Path) -> float | None:
    """None if it is refused."""
    said = subprocess.run([FOUCAULT, "check", file, "--threads", "1"], capture_output=True, text=True).stdout
    found = re.search(r"about (\S+) (s|min|h) to simulate", said)
    return float(found[1]) * {"s": 1, "min": 60, "h": 3600}[found[2]] if found else None


def true_seconds(file: Path) -> float | None:
    try:
        return timed(FOUCAULT, "simulate", file, "-o", file.with_suffix(".h5"), "--threads", 1).wall_s
    except RuntimeError:
        return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=80)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    hits = 0
    for seed in range(args.first_seed, args.first_seed + args.count):
        kind, (draw, most) = list(KINDS.items())[seed % len(KINDS)]
        count = random.Random(seed).choice([1, most])
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "job.toml")
            file.write_text(tomli_w.dumps(as_training_set(draw(seed), count) if count > 1 else draw(seed)))
            likely, true = likely_seconds(file), true_seconds(file)
        is_hit = 1 / 3 <= likely / true <= 3 if likely and true else likely is true
        hits += is_hit
        print(f"seed {seed}, {kind}, {count} cases: said {likely} s, took {true and round(true, 2)} s"
              f"{'' if is_hit else ', a miss'}", flush=True)
    print(f"{hits} of {args.count} are within a factor of three, or refused by both")
    return int(hits < 0.9 * args.count)


if __name__ == "__main__":
    sys.exit(main())
