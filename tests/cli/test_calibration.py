"""foucault invert with standards, on probes that differ from their drawings. bench/calibration.py has the full runs."""
import importlib
import json
import sys

import numpy as np
import pytest


@pytest.fixture(scope="module")
def bench(project):
    sys.path.insert(0, str(project / "bench"))
    return importlib.import_module("calibration")


@pytest.fixture(scope="module")
def data(project):
    return project / "tests/data/calibration"


@pytest.fixture(scope="module")
def run(foucault, data):
    """Inverts a simulated sweep with the scenario and the air of `name`."""
    def inverted(name, *options, sweep=None, code=0):
        done = foucault("invert", f"{name}.toml", f"{sweep or name}.csv", "--air", f"{name}-air.csv", "--json",
                        *options, cwd=data, code=code)
        return done.stderr if code else json.loads(done.stdout)[0]
    return inverted


def holds(fit, key, truth, within, numbers="parameters"):
    """Whether the interval holds the truth, and lies within that share of it."""
    number = fit[numbers][key]
    return truth * (1 - within) < number["low"] <= truth <= number["high"] < truth * (1 + within)


def kinds(fit):
    return {doubt["kind"] for doubt in fit["doubts"]}


def test_a_shim_finds_the_probes_true_lift_off(run):
    fit = run("coating", "--calibrate", "coating-shim.csv:layer.0.thickness_mm=0.05,conductivity_s_per_m=1.75e7")
    assert holds(fit, "layer.0.thickness_mm", 0.25, 0.01)
    assert holds(fit, "lift_off_mm", 0.03, 0.8, "probe_errors")
    assert fit["doubts"] == []
    plain = run("coating")
    assert holds(plain, "layer.0.thickness_mm", 0.25, 0.35)
    assert kinds(plain) == {"model-error"}


def test_a_standard_has_its_own_thickness(run, data, tmp_path):
    block = tmp_path / "block.toml"
    block.write_text((data / "sheet.toml").read_text().replace("thickness_mm = 1\n", "thickness_mm = 15\n"))
    for known in ("thickness_mm=15", block):
        fit = run("sheet", "--calibrate", f"sheet-standard.csv:conductivity_s_per_m=17e6,{known}")
        assert holds(fit, "layer.0.conductivity_s_per_m", 20e6, 0.002)
        assert fit["doubts"] == []
    mistaken = run("sheet", "--calibrate", "sheet-standard.csv:conductivity_s_per_m=17e6")
    assert holds(mistaken, "layer.0.conductivity_s_per_m", 20e6, 0.15)
    assert "poor-standard" in kinds(mistaken)


def test_miscounted_turns_are_a_gain_and_no_lift_off(run, tmp_path):
    fit = run("block", "--calibrate", "block-standard.csv:conductivity_s_per_m=17e6", "-o", tmp_path / "fit.html")
    assert holds(fit, "probe.lift_off_mm", 1, 0.02)
    assert holds(fit, "layer.0.conductivity_s_per_m", 25e6, 0.002)
    assert holds(fit, "coil.Z.gain_percent", 100 * ((268 / 250) ** 2 - 1), 0.2, "probe_errors")
    assert "How the probe differs" in (tmp_path / "fit.html").read_text()


def test_whole_readings_of_a_wrong_coil_need_no_air(foucault, data):
    for options, within in (([], 0.3), (["--calibrate", "block-standard.csv:conductivity_s_per_m=17e6"], 0.03)):
        fit, = json.loads(foucault("invert", "block.toml", "block.csv", "--json", *options, cwd=data).stdout)
        assert holds(fit, "layer.0.conductivity_s_per_m", 25e6, within)


def test_the_probes_own_unknowns_are_shared_with_the_standard(foucault, data, tmp_path):
    scenario = tmp_path / "turns.toml"
    scenario.write_text((data / "block.toml").read_text().replace("250", "{ min = 200, max = 300 }"))
    fit, = json.loads(foucault("invert", scenario, "block.csv", "--air", "block-air.csv", "--json", "--calibrate",
                               "block-standard.csv:conductivity_s_per_m=17e6", cwd=data).stdout)
    assert holds(fit, "probe.coil.0.turns", 268, 0.02)
    assert holds(fit, "layer.0.conductivity_s_per_m", 25e6, 0.005)


def test_a_standard_that_the_model_cannot_follow_leaves_the_result_undetermined(run):
    fit = run("block", "--calibrate", "vague-standard.csv:conductivity_s_per_m=17e6", sweep="vague")
    assert holds(fit, "layer.0.conductivity_s_per_m", 25e6, 0.5)
    assert {"undetermined", "poor-standard"} <= kinds(fit)


@pytest.mark.parametrize("options", [[], ["--component", "imaginary"]])
def test_a_warm_wire_leaves_the_reactance(run, options):
    fit = run("warm", *options)
    assert fit["parameters"]["layer.0.conductivity_s_per_m"]["value"] == pytest.approx(17e6, rel=0.005)
    assert holds(fit, "layer.0.conductivity_s_per_m", 17e6, 0.3)
    assert fit["resistance_offsets_ohm"] == ({} if options else {"coil.Z": pytest.approx(0.5, abs=0.005)})


def test_either_component_alone_serves_a_sweep(run):
    for component in ("real", "imaginary"):
        fit = run("block", "--calibrate", "block-standard.csv:conductivity_s_per_m=17e6", "--component", component)
        assert holds(fit, "layer.0.conductivity_s_per_m", 25e6, 0.03)


def test_inductance_alone_is_fitted_and_calibrated(foucault, data, tmp_path):
    for name in ("block", "block-air", "block-standard"):
        hz, _, ohm = np.loadtxt(data / f"{name}.csv", delimiter=",", skiprows=1).T
        np.savetxt(tmp_path / f"{name}.csv", np.c_[hz, 1e6 * ohm / (2 * np.pi * hz)], delimiter=",",
                   header="f (Hz),L (uH)", comments="")
    fit, = json.loads(foucault("invert", data / "block.toml", "block.csv", "--air", "block-air.csv", "--json",
                               "--calibrate", "block-standard.csv:conductivity_s_per_m=17e6", cwd=tmp_path).stdout)
    assert holds(fit, "layer.0.conductivity_s_per_m", 25e6, 0.01)


def test_a_standard_that_cannot_be_is_refused_with_its_cause(run, data):
    def refusal(known):
        return run("coating", "--calibrate", f"coating-shim.csv:{known}", code=2)

    assert "check the unit" in refusal("thickness_mm=0.05,conductivity_s_per_m=17.5")
    assert "check the unit" in refusal("thickness_mm=0.05,conductivity_s_per_m=58e6")
    assert "must be above 0" in refusal("thickness_mm=-1")
    assert "layer.0.relative_permeability or layer.1" in refusal("relative_permeability=2")
    assert "no number of the specimen" in refusal("turns=100")
    assert "twice" in refusal("thickness_mm=0.05,layer.0.thickness_mm=0.06")
    assert "FILE:KEY=VALUE" in refusal("thickness_mm=thin")
    assert "the coils" in refusal(data / "block.toml")


def test_repeats_tell_the_noise_at_one_frequency(bench, tmp_path):
    widths = []
    for noise in (3e-5, 3e-3):
        coil, hz = bench.Coil(3, 4.5, 5, 250), np.array([2e4])
        lab = bench.Lab(coil, 5, bench.Errors(noise=(noise, noise)), np.random.default_rng(1))
        unknowns = ("layer = [{ thickness_mm = 15, conductivity_s_per_m = { min = 1e6, max = 1e8 } }]\n"
                    "probe.lift_off_mm = 1")
        arguments = bench.prepare(tmp_path, coil, lab, hz, unknowns, 1, [])
        for name, layers in (("air", []), ("specimen", [(15, 25e6)]), ("block", [(15, 20e6)])):
            rows = [lab.measure(tmp_path / "one.csv", hz, 1, layers).read_text().split()[-1] for _ in range(8)]
            (tmp_path / f"{name}.csv").write_text("f (Hz),R (ohm),X (ohm)\n" + "\n".join(rows) + "\n")
        fit, = bench.invert(*arguments, "--calibrate", f"{tmp_path}/block.csv:conductivity_s_per_m=20e6")[0]
        number = fit["parameters"]["layer.0.conductivity_s_per_m"]
        widths.append(number["high"] - number["low"])
    assert widths[1] > 8 * widths[0]


def test_sound_metal_calibrates_the_probe_for_a_defects_scan(foucault, tmp_path):
    text = """
    geometry = "planar"
    frequencies_hz = [2e3, 2e4]
    layer = [{{ thickness_mm = 5, conductivity_s_per_m = 2e7 }}]
    probe.lift_off_mm = {}
    probe.coil = [{{ inner_radius_mm = 1, outer_radius_mm = 2, height_mm = 2, turns = {}, current_a = 0.01 }}]
    """
    notch = """scan.x_mm = {{ from = -6, to = 6, step = 1 }}
    case = [{{ defects = [{{ shape = "rectangle", side = "near", width_mm = 0.5, height_mm = {} }}] }}]"""
    for name, scenario in (("standard", text.format(0.6, 95)), ("scan", text.format(0.6, 95) + notch.format(1.2))):
        (tmp_path / f"{name}.toml").write_text(scenario)
        foucault("simulate", f"{name}.toml", "-o", f"{name}.csv", cwd=tmp_path)
    (tmp_path / "fit.toml").write_text(text.format(0.5, 100) + notch.format("{ min = 0.2, max = 3 }"))
    plain, calibrated = (json.loads(foucault("invert", "fit.toml", "scan.csv", "--json", *more, cwd=tmp_path).stdout)[0]
                         for more in ([], ["--calibrate", "standard.csv:conductivity_s_per_m=2e7"]))
    assert abs(plain["parameters"]["defects.0.height_mm"]["value"] - 1.2) > 0.1
    assert holds(calibrated, "defects.0.height_mm", 1.2, 0.015)


def test_intervals_cover_the_truth_in_labs_with_random_probes(bench, tmp_path):
    both = [bench.campaign(tmp_path, job, "usual", is_sweep, 4, seed)
            for seed, (job, is_sweep) in enumerate([("conductivity", True), ("coating", False), ("sheet", True)])]
    assert np.mean([score.coverage for pair in both for scores in pair for score in scores.values()]) > 0.75
    for plain, calibrated in both:
        assert all(calibrated[key].half_width < plain[key].half_width for key in plain)
