"""Cores, arrays and the other probes, as a user meets them."""
import csv
import json
import subprocess
import sys
import tomllib

import pytest
import tomli_w

PROBES = ["pencil", "cup-core", "reflection", "cross-wound", "bobbin", "array"]
COIL = {"inner_radius_mm": 1, "outer_radius_mm": 2, "height_mm": 1, "turns": 50, "current_a": 0.01}
ROD = {"inner_radius_mm": 0, "outer_radius_mm": 0.9, "height_mm": 3, "relative_permeability": 60}
PLANAR = {"geometry": "planar", "frequencies_hz": [2e4], "layer": [{"thickness_mm": 2, "conductivity_s_per_m": 1e7}]}
TUBE = PLANAR | {"geometry": "tube", "tube": {"inner_radius_mm": 2.5}}
NOTCH = {"shape": "rectangle", "side": "near", "width_mm": 0.5, "height_mm": 0.8}


def written(folder, name, scenario):
    (folder / name).write_text(tomli_w.dumps(scenario))
    return folder / name


def with_probe(specimen, **probe):
    return specimen | {"probe": ({} if specimen is TUBE else {"lift_off_mm": 0.4}) | {"coil": [COIL]} | probe}


def test_a_cored_bobbin_meets_its_reference(foucault, project, tmp_path):
    case = project / "tests/data/cases/cored-bobbin"
    foucault("simulate", case.with_suffix(".toml"), "-o", tmp_path / "ours.csv")
    subprocess.run([sys.executable, project / "bench/peers/compare.py", tmp_path / "ours.csv", case.with_suffix(".csv"),
                    "3e-4"], check=True)


@pytest.mark.parametrize("probe", PROBES)
def test_a_starter_probe_is_valid_and_reads_back_from_its_resolved_text(foucault, tmp_path, probe):
    foucault("new", "mine", "--probe", probe, cwd=tmp_path)
    foucault("new", probe, cwd=tmp_path)
    assert (tmp_path / f"{probe}.toml").read_text() == (tmp_path / "mine.toml").read_text()
    resolved = foucault("check", tmp_path / "mine.toml", "--resolved").stdout
    (tmp_path / "again.toml").write_text(resolved)
    assert foucault("check", tmp_path / "again.toml", "--resolved").stdout == resolved


@pytest.mark.parametrize("scenario, said", [
    (with_probe(PLANAR, core=[ROD | {"outer_radius_mm": 1.1}]), "probe.core[0] overlaps probe.coil[0]"),
    (with_probe(PLANAR, core=[ROD | {"outer_radius_mm": {"min": 0.5, "max": 1.1}}]), "probe.core[0] overlaps"),
    (with_probe(PLANAR, core=[ROD | {"x_mm": 2.5}]), "probe.core[0] overlaps probe.coil[0]"),
    (with_probe(PLANAR, coil=[COIL | {"y_mm": -3}]), "or at most -3.4 for the far side"),
    (with_probe(PLANAR, coil=[COIL | {"axis": "z"}]), "probe.coil[0].axis"),
    (with_probe(PLANAR, eccentricity_mm=0.1), "probe.eccentricity_mm moves only bobbins"),
    (with_probe(TUBE, eccentricity_mm=0.6), "probe.eccentricity_mm takes probe.coil[0] 0.1 mm into the wall"),
    (with_probe(TUBE, coil=[COIL | {"inner_radius_mm": 4, "outer_radius_mm": 6}]), "it must be at least 4.5"),
    (with_probe(TUBE, coil=[COIL | {"axis": "y"}]), "probe.lift_off_mm is missing"),
    (with_probe(TUBE, coil=[COIL | {"around_deg": 30}]), "probe.coil[0].around_deg has no meaning"),
    (with_probe(PLANAR, channel=[{"name": "a", "read": "coli"}]), "probe.channel[0].read names 'coli'"),
    (with_probe(PLANAR, coil=[COIL, COIL | {"name": "b", "current_a": 0}],
                channel=[{"name": "a", "read": ["coil", "-b"]}]), "adds a pick-up's voltage to a driven coil's"),
    (with_probe(TUBE, coil=[COIL | {"inner_radius_mm": 5, "outer_radius_mm": 6}])
     | {"case": [{"defects": [{"shape": "rectangle", "top_mm": 2, "width_mm": 1, "height_mm": 0.6,
                               "conductivity_s_per_m": 1e6}]}]}, "into the path of the probe"),
])
def test_a_probe_that_cannot_be_is_refused_by_its_key(foucault, tmp_path, scenario, said):
    assert said in foucault("check", written(tmp_path, "bad.toml", scenario), code=2).stderr


def test_a_bridge_is_the_difference_of_its_coils(foucault, tmp_path):
    foucault("new", "bobbin", cwd=tmp_path)
    scenario = tomllib.loads((tmp_path / "bobbin.toml").read_text())
    scenario |= {"frequencies_hz": [1e5], "scan": {"x_mm": [1]}, "case": scenario["case"][:1]}
    coils_only = scenario | {"probe": {"coil": scenario["probe"]["coil"]}}
    deltas = {}
    for each in (scenario, coils_only):
        foucault("simulate", written(tmp_path, "each.toml", each), "-o", tmp_path / "each.csv")
        with open(tmp_path / "each.csv") as file:
            deltas |= {row["channel"]: complex(float(row["delta_re"]), float(row["delta_im"]))
                       for row in csv.DictReader(file)}
    assert deltas["differential.Z"] == pytest.approx(deltas["lead.Z"] - deltas["trail.Z"], rel=1e-6)
    assert deltas["absolute.Z"] == pytest.approx(deltas["lead.Z"], rel=1e-6)


def test_an_array_is_drawn_as_a_c_scan_and_has_fields_in_each_slot(foucault, tmp_path):
    foucault("new", "array", cwd=tmp_path)
    foucault("simulate", "array.toml", "-o", "array.h5", cwd=tmp_path)
    foucault("report", "array.h5", "-o", "array.html", cwd=tmp_path)
    page = (tmp_path / "array.html").read_text()
    assert "left*.V at 100 kHz" in page and "right*.V at 100 kHz" in page
    assert "left1" in foucault("fields", "array.toml", "--channel", "lift1", "-o", "f.vtu", cwd=tmp_path, code=2).stderr


def test_a_core_is_fitted_on_a_standard_and_then_finds_a_conductivity(foucault, tmp_path):
    def sweep(name, core, conductivity):
        layers = [{"thickness_mm": 2, "conductivity_s_per_m": conductivity}] if conductivity else []
        specimen = PLANAR | {"frequencies_hz": [5e3, 5e4], "layer": layers}
        return written(tmp_path, f"{name}.toml", with_probe(specimen, core=[core]))

    def fitted(scenario, signals, *options):
        done = foucault("invert", scenario, signals, "--air", "air.csv", "--json", *options, cwd=tmp_path)
        return json.loads(done.stdout)[0]["parameters"]

    true = ROD | {"relative_permeability": 8}
    for name, conductivity in (("air", 0), ("standard", 1e7), ("specimen", 3e7)):
        foucault("simulate", sweep(name, true, conductivity), "-o", tmp_path / f"{name}.csv")
    unknown = ROD | {"relative_permeability": {"min": 2, "max": 100, "log": True}}
    found = fitted(sweep("use", unknown, {"min": 5e6, "max": 6e7}), "specimen.csv",
                   "--calibrate", "standard.csv:conductivity_s_per_m=1e7")
    assert found["layer.0.conductivity_s_per_m"]["value"] == pytest.approx(3e7, rel=0.01)


def test_tilt_is_a_measurement_effect_and_eccentricity_needs_a_tube(foucault, tmp_path):
    notches = {"count": 12, "defects": [NOTCH | {"height_mm": {"min": 0.2, "max": 1}}]}
    scenario = with_probe(PLANAR) | {"scan": {"x_mm": {"from": -5, "to": 5, "step": 1}}, "case": [notches]}
    foucault("simulate", written(tmp_path, "set.toml", scenario), "-o", tmp_path / "set.h5")
    options = ["--bench", "ideal", "-o", tmp_path / "model.h5", "--set"]
    assert "tilt_deg = 2" in foucault("train", tmp_path / "set.h5", *options, "effects.tilt_deg=2").stdout
    foucault("infer", tmp_path / "model.h5", tmp_path / "set.h5")
    assert "needs a probe in or round a tube" in foucault("train", tmp_path / "set.h5", *options,
                                                          "effects.eccentricity_mm=0.1", code=2).stderr
