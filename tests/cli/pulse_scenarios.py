"""Scenarios and readers that the tests of pulses share."""
import tomllib
from pathlib import Path

import h5py
import tomli_w

CASES = Path(__file__).parents[1] / "data/cases"


def reference_case(name):
    return tomllib.loads((CASES / f"{name}.toml").read_text())


def with_drive(scenario, **drive):
    """`drive` is `pulse` or `frequencies_hz`."""
    return {key: value for key, value in scenario.items() if key not in ("pulse", "frequencies_hz")} | drive


def simulated(foucault, folder, scenario, *options, name="case"):
    """Its base and delta, over case, time or frequency, position and channel."""
    (folder / f"{name}.toml").write_text(tomli_w.dumps(scenario))
    foucault("simulate", f"{name}.toml", "-o", f"{name}.h5", *options, cwd=folder)
    with h5py.File(folder / f"{name}.h5") as file:
        return file["base"][:], file["delta"][:]
