"""B-H curves, bias fields, harmonics and hysteresis, as users meet them."""
import csv
import json
import sys
import tomllib

import pytest
import tomli_w

STEEL = [[0, 0], [200, 0.1], [400, 0.6], [700, 1.1], [1500, 1.45], [5000, 1.7], [30000, 2.0]]
LOOP = {"ms_a_per_m": 1.6e6, "a_a_per_m": 1100, "k_a_per_m": 400, "c": 0.2, "alpha": 1.6e-3}


@pytest.fixture(scope="module")
def bench(project):
    sys.path.insert(0, str(project / "bench"))
    import common
    import saturation
    return common, saturation


def leakage(law=None, **changes):
    """A steady field over a far-side groove."""
    magnet = {"name": "magnet", "inner_radius_mm": 10, "outer_radius_mm": 30, "height_mm": 10, "turns": 500,
              "x_mm": 20, "y_mm": 2, "dc_a": 12}
    return {"geometry": "planar",
            "layer": [{"thickness_mm": 3, "conductivity_s_per_m": 5e6} | (law or {"bh_curve": STEEL})],
            "probe": {"lift_off_mm": 1, "coil": [magnet],
                      "sensor": [{"name": "hall", "width_mm": 1, "height_mm": 0.5}]},
            "scan": {"x_mm": [-4, -2, 0, 2, 4]}, "case": [grooved(1.2)]} | changes


def grooved(height, **more):
    return {"defects": [{"shape": "rectangle", "side": "far", "width_mm": 3, "height_mm": height}]} | more


def written(folder, scenario, name="steel"):
    (folder / f"{name}.toml").write_text(tomli_w.dumps(scenario))
    return folder / f"{name}.toml"


@pytest.mark.parametrize("name, limit", [("saturated-plate", 1.2e-2), ("hysteresis-plate", 2e-2)])
def test_default_settings_match_the_references(foucault, bench, tmp_path, name, limit):
    common, _ = bench
    foucault("simulate", common.CASES / f"{name}.toml", "-o", tmp_path / "result.csv")
    assert max(common.scan_errors(tmp_path / "result.csv", common.CASES / f"{name}.csv")) <= limit


@pytest.mark.parametrize("seed", [
    pytest.param(4, id="a faint harmonic"), pytest.param(7, id="a field that reaches far"),
    pytest.param(46, id="a small signal on the curve's kinks"), pytest.param(52, id="orders that share an error"),
    pytest.param(48, id="orders that agree by chance"),
    pytest.param(81, id="a steady field")])
def test_random_scenarios_on_the_measured_steels_hold_the_tolerance(bench, tmp_path, seed):
    assert bench[1].campaign(tmp_path, [seed], 2e-3) == 0


def test_a_wall_of_many_steel_layers_reads_as_one(foucault, bench, tmp_path):
    """Thin cells in a steel with a sharp knee make Newton's first steps long."""
    common, saturation = bench
    whole = saturation.random_steel(64) | {"harmonics": [1], "case": [{"defects": []}], "scan": {"x_mm": [0]}}
    wall, = whole["layer"]
    for name, layers in (("one", [wall]), ("many", 16 * [wall | {"thickness_mm": wall["thickness_mm"] / 16}])):
        foucault("simulate", written(tmp_path, whole | {"layer": layers}, name), "-o", tmp_path / f"{name}.csv")
    assert max(common.scan_errors(tmp_path / "many.csv", tmp_path / "one.csv")) <= 1e-2


def test_flux_leakage_is_stored_at_0_hz_then_fitted_and_learnt(foucault, tmp_path):
    foucault("simulate", written(tmp_path, leakage()), "-o", tmp_path / "scan.csv")
    with open(tmp_path / "scan.csv") as file:
        assert {float(row["frequency_hz"]) for row in csv.DictReader(file)} == {0}
    unknown = {"min": 0.5, "max": 2}
    candidate = written(tmp_path, leakage(case=[grooved(unknown)]), "fit")
    fit, = json.loads(foucault("invert", candidate, tmp_path / "scan.csv", "--json").stdout)
    assert fit["parameters"]["defects.0.height_mm"]["value"] == pytest.approx(1.2, abs=0.03)
    drawn = written(tmp_path, leakage(case=[grooved(unknown, count=24)]), "set")
    foucault("simulate", drawn, "-o", tmp_path / "set.h5")
    foucault("train", tmp_path / "set.h5", "-o", tmp_path / "model.h5")
    assert len(json.loads(foucault("infer", tmp_path / "model.h5", tmp_path / "scan.csv", "--json").stdout)) == 1


@pytest.mark.parametrize("table", [
    "h_A_per_m,b_T\n0,0\n200,0.1\n5000,1.7\n", "B (mT);H (kA/m)\n100;0,2\n1700;5\n", "200 0.1\n5000 1.7\n",
    "No.,B (T),mu_r,H (A/m)\n1,0.1,398,200\n2,1.7,271,5000\n",
    "H [Oe],B [G]\r\n62.83185307,17000\r\n2.513274123,1000\r\n"])
def test_a_table_in_any_usual_form_gives_the_same_curve(foucault, tmp_path, table):
    (tmp_path / "steel.csv").write_text(table)
    scenario = leakage({"bh_curve": "steel.csv"}, scan={"x_mm": [0]}, case=[{}])
    foucault("simulate", written(tmp_path, scenario), "-o", tmp_path / "out.h5")
    curve = tomllib.loads(foucault("info", tmp_path / "out.h5", "--scenario").stdout)["layer"][0]["bh_curve"]
    assert sum(curve, []) == pytest.approx([0, 0, 200, 0.1, 5000, 1.7])


@pytest.mark.parametrize("row", ["2,about 0.1", "2,", "n/a,0.1"])
def test_a_faulty_first_row_does_not_hide_the_tables_units(foucault, tmp_path, row):
    (tmp_path / "steel.csv").write_text(f"H (A/cm),B (T)\n{row}\n4,0.6\n15,1.45\n50,1.7\n")
    assert "steel.csv:2" in foucault("check", written(tmp_path, leakage({"bh_curve": "steel.csv"})), code=2).stderr


@pytest.mark.parametrize("scenario, words", [
    (leakage({"bh_curve": [[0, 0], [500, 1.2], [900, 1.1]]}), "layer[0].bh_curve goes from [500, 1.2] to [900, 1.1]"),
    (leakage({"bh_curve": [[h, 1000 * b] for h, b in STEEL]}), "B in T"),
    (leakage({"bh_curve": [[b, h] for h, b in STEEL]}), "each pair is [H, B]"),
    (leakage({"bh_curve": [[h / 1000, b] for h, b in STEEL]}), "kA/m"),
    (leakage({"bh_curve": "en8"}), "'EN9' and 'TEAM-13'"),
    (leakage({"bh_curve": STEEL, "relative_permeability": 200}), "leave out relative_permeability"),
    (leakage({"bh_curve": STEEL, "hysteresis": LOOP}), "give one of them"),
    (leakage({"hysteresis": LOOP | {"alpha": 3e-3}}), "below 3 a / ms"),
    (leakage(frequencies_hz=[50, 150], harmonics=[1, 3]), "both at 150 Hz"),
    (leakage(geometry="plate", case=[{}]), "layer[0].bh_curve works only in 2D"),
    (leakage({"relative_permeability": 50}, geometry="plate", case=[{}]), "dc_a works only in 2D"),
    (leakage(pulse={"waveform": "step-off", "times_s": [1e-3]}), "cannot go with a [pulse]")])
def test_a_fault_is_refused_with_its_cause(foucault, tmp_path, scenario, words):
    assert words in foucault("check", written(tmp_path, scenario), code=2).stderr


def test_fields_and_the_report_show_the_steel(foucault, tmp_path):
    scenario = leakage(frequencies_hz=[20], harmonics=[1, 2], scan={"x_mm": [0, 2]})
    scenario["probe"]["coil"][0]["current_a"] = 2
    foucault("fields", written(tmp_path, scenario), "--frequency-hz", 40, "-o", tmp_path / "fields.vtu")
    for array in ("relative_permeability", "differential_permeability", "B_peak", "hysteresis_loss_density"):
        assert f'Name="{array}"'.encode() in (tmp_path / "fields.vtu").read_bytes()
    assert "none of the scenario's harmonics" in foucault(
        "fields", tmp_path / "steel.toml", "--frequency-hz", 70, "-o", tmp_path / "other.vtu", code=2).stderr
    foucault("report", tmp_path / "steel.toml", "-o", tmp_path / "report.html")
    for title in ("Where the steel is saturated", "The B-H loop at a point", "Harmonics"):
        assert title in (tmp_path / "report.html").read_text()
