"""Holes, edges, pits and curved cracks against FEniCSx, and through the other commands."""
import csv
import json
import tomllib

import numpy as np
import pytest
import tomli_w


def column(file, part):
    with open(file) as table:
        rows = sorted(csv.DictReader(table), key=lambda row: (
            row["case"], float(row["frequency_hz"]), row["channel"], float(row["x_mm"])))
    scans = {(row["case"], float(row["frequency_hz"]), row["channel"]) for row in rows}
    values = [complex(float(row[part + "_re"]), float(row[part + "_im"])) for row in rows]
    return np.reshape(values, (len(scans), -1))


@pytest.mark.parametrize("name", ["fastener-hole", "plate-edge", "tube-pits", "two-lobed-crack", "steel-slot",
                                  "semi-ellipse", "countersunk-crack"])
def test_the_references_are_met_to_the_tolerance(foucault, project, tmp_path, name):
    case = project / "tests/data/cases" / name
    foucault("simulate", case.with_suffix(".toml"), "-o", tmp_path / "ours.csv")
    for part in ("delta", "base"):
        ours, theirs = (column(file, part) for file in (tmp_path / "ours.csv", case.with_suffix(".csv")))
        variation = abs(theirs - theirs[:, :1]).max(axis=1)
        scale = abs(theirs).max(axis=1) * (1 if part == "delta" else 1e-3)
        assert all(abs(ours - theirs).max(axis=1) < 1e-2 * (scale if part == "delta" else np.maximum(variation, scale)))


def test_the_steep_ends_of_a_crack_in_steel_are_resolved(foucault, project, tmp_path):
    """The reference took all functions of order 3. A choice that overlooks those at the ends errs by 5 %."""
    foucault("simulate", project / "bench/parts/steel-semi-ellipse.toml", "-o", tmp_path / "ours.csv")
    theirs = column(project / "tests/data/steel-semi-ellipse.csv", "delta")
    assert abs(column(tmp_path / "ours.csv", "delta") - theirs).max() < 1e-2 * abs(theirs).max()


def test_a_pit_is_sized_from_an_independent_scan(foucault, project, tmp_path):
    case = project / "tests/data/cases/tube-pits"
    scenario = tomllib.loads(case.with_suffix(".toml").read_text())
    scenario["case"] = [{"defects": [scenario["case"][1]["defects"][0] | {"depth_mm": {"min": 0.2, "max": 1.2}}]}]
    (tmp_path / "fit.toml").write_text(tomli_w.dumps(scenario))
    header, *rows = case.with_suffix(".csv").read_text().splitlines()
    (tmp_path / "pit.csv").write_text("\n".join([header, *(row for row in rows if row.startswith("outer-pit"))]))
    [fit] = json.loads(foucault("invert", tmp_path / "fit.toml", tmp_path / "pit.csv", "--json").stdout)
    depth = fit["parameters"]["defects.0.depth_mm"]
    assert depth["low"] < 0.76 < depth["high"] and depth["value"] == pytest.approx(0.76, abs=0.01)


def test_slots_that_no_one_grid_holds_go_to_the_general_solver(foucault, project, tmp_path):
    scenario = tomllib.loads((project / "tests/data/cases/semi-ellipse.toml").read_text())
    slot = {"shape": "slot", "length_mm": 2, "width_mm": 0.4, "depth_mm": 1}

    def scan(angle_deg):
        scenario["case"] = [{"defects": [slot, slot | {"x_mm": 2, "angle_deg": angle_deg}]}]
        (tmp_path / "pair.toml").write_text(tomli_w.dumps(scenario | {"scan": {"x_mm": [0, 2, 4]}}))
        foucault("simulate", tmp_path / "pair.toml", "-o", tmp_path / "pair.csv")
        return column(tmp_path / "pair.csv", "delta")
    square, slanted = scan(90), scan(90.01)
    assert abs(slanted - square).max() < 1.2e-2 * abs(square).max()
