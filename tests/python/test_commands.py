"""Each function gives what its command gives."""
import inspect
import json
import pickle
import re
from pathlib import Path

import foucault
import numpy as np
import pandas as pd
import pytest
import tomli_w
import xarray as xr
from foucault import _requests
from samples import TEAM15, grooves, opened


def assert_same_json(found, expected):
    def leaves(value, path=""):
        items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else None
        if items is None:
            return {} if path.endswith("_s") else {path: value}  # times differ
        return {key: leaf for name, item in items for key, leaf in leaves(item, f"{path}/{name}").items()}
    assert leaves(found) == pytest.approx(leaves(expected), rel=1e-6, abs=1e-12)


@pytest.fixture(scope="module")
def study(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "grooves.toml").write_text(tomli_w.dumps(grooves(48)))
    command("simulate", "grooves.toml", "-o", "signals.h5", cwd=folder)
    return folder


def test_a_dict_is_simulated_as_its_file_is(study):
    signals, stored = foucault.simulate(grooves(48)), opened(study / "signals.h5")
    xr.testing.assert_allclose(signals, stored, rtol=1e-9, atol=0)
    assert signals.attrs == stored.attrs and set(signals.coords) == set(stored.coords)
    xr.testing.assert_identical(foucault.read(study / "signals.h5"), stored)


def test_a_scenario_may_hold_numpy_values_and_reads_back():
    scenario = grooves() | {"frequencies_hz": np.array([1e5]), "scan": {"x_mm": np.arange(-8, 9)}, "seed": np.int64(3)}
    resolved = foucault.read_scenario(scenario)
    assert resolved == foucault.read_scenario(grooves()) == foucault.read_scenario(resolved)


def test_a_bad_dict_gets_the_message_of_a_bad_file(command):
    scenario = grooves() | {"layer": [{"thickness_mm": -3, "conductivity_s_per_m": 1e6}]}
    Path("bad.toml").write_text(tomli_w.dumps(scenario))
    message = command("check", "bad.toml", code=2).stderr.removeprefix("foucault: ").strip()
    for source, expected in (("bad.toml", message), (scenario, re.sub(r"bad.toml:\d+", "scenario", message))):
        with pytest.raises(foucault.InputError) as raised:
            foucault.simulate(source)
        assert str(raised.value) == expected


def test_training_and_inference(command, study):
    expected = command("train", study / "signals.h5", "-o", "model.h5", "--method", "elm", "--set",
                       "effects.noise_of_peak=0.01", "--bench", "ideal", "--json")
    signals = foucault.read(study / "signals.h5")
    model = foucault.train(signals, method="elm", effects={"noise_of_peak": 0.01}, bench="ideal")
    assert_same_json(model.training, json.loads(expected.stdout))
    answers = json.loads(command("infer", "model.h5", study / "signals.h5", "--json").stdout)
    model.save("own.h5")
    for each in (model, *map(foucault.load_model, ["own.h5", "model.h5"]), pickle.loads(pickle.dumps(model))):
        assert_same_json(each.infer(signals), answers)
    found = model.infer([signals.isel(case=[0]), signals.isel(case=[5])])
    assert list(found.to_pandas()["case"]) == ["groove-1", "groove-6"]
    assert "groove-6" in str(found) and "groove-6" in found.report().html

    command("train", study / "signals.h5", "--update", "model.h5")
    assert_same_json(model.update(signals).infer(signals), foucault.load_model("model.h5").infer(signals))


def test_effects_and_masks(command, study):
    signals = foucault.read(study / "signals.h5")
    command("disturb", study / "signals.h5", "-o", "noisy.h5", "--set", "repeats=2", "--seed", 5)
    xr.testing.assert_identical(foucault.disturb(signals, repeats=2, seed=5), opened("noisy.h5"))
    command("masks", study / "signals.h5", "-o", "masks.h5", "--depth-mm", "0:1.3:0.1")
    xr.testing.assert_identical(foucault.masks(signals, depth_mm=(0, 1.3, 0.1)), opened("masks.h5")["mask"])


def test_derived_channels(command):
    command("simulate", "scenarios/invert-tube.toml", "-o", "tube.h5", "--tolerance", 0.03)
    command("channels", "tube.h5", "--difference", "lead,trail", "--keep", "lead-trail", "-o", "out.h5")
    derived = foucault.channels(opened("tube.h5"), difference=[("lead", "trail")], keep="lead-trail")
    xr.testing.assert_identical(derived, opened("out.h5"))


def test_inversion_with_its_text_and_report(command):
    files = "scenarios/invert-conductivity.toml", "examples/measured/half-space.csv"
    found = foucault.invert(foucault.read_scenario(files[0]), foucault.read(files[1]))
    assert_same_json(found, json.loads(command("invert", *files, "--json").stdout))
    assert str(found) + "\n" == command("invert", *files).stdout
    found.report().save("fit.html")
    assert "conductivity_s_per_m" in Path("fit.html").read_text()
    assert type(pickle.loads(pickle.dumps(found))) is list


def test_inversion_with_a_standard(command):
    scenario = "scenarios/invert-conductivity.toml"
    solver = foucault.Solver(scenario)
    for name, conductivity in (("block", 2e7), ("standard", 1e7)):
        values = dict(zip(solver.names, solver.middle)) | {"layer.0.conductivity_s_per_m": conductivity}
        foucault.write(f"{name}.h5", foucault.from_arrays(
            base=1.02 * solver(values)[:, 0, 0], frequency_hz=solver.coords["frequency"], channel="coil"))
    expected = command("invert", scenario, "block.h5", "--calibrate", "standard.h5:conductivity_s_per_m=1e7", "--json")
    standard = foucault.Standard(opened("standard.h5"), {"conductivity_s_per_m": 1e7})
    [found] = foucault.invert(scenario, "block.h5", calibrate=standard)
    assert_same_json(found["parameters"], json.loads(expected.stdout)[0]["parameters"])
    assert found["parameters"]["layer.0.conductivity_s_per_m"]["value"] == pytest.approx(2e7, rel=0.03)


def test_comparison(command):
    expected = command("compare", "scenarios/team15-900hz.toml", TEAM15, "--fit", "gain,phase", "--json")
    found = foucault.compare(foucault.read_scenario("scenarios/team15-900hz.toml"), TEAM15, fit=["gain", "phase"])
    assert_same_json(found, json.loads(expected.stdout))


def test_detection_from_trials_and_from_simulations(command, study):
    trials = "examples/simulated/trials.csv"
    for keywords in ({"response": "volts", "threshold": 0.4}, {"hit": "found"}):
        options = [word for name, value in keywords.items() for word in (f"--{name}", value)]
        expected = command("pod", trials, "--size", "length_mm", *options, "--json")
        assert_same_json(foucault.pod(pd.read_csv(trials), size="length_mm", **keywords), json.loads(expected.stdout))
    expected = command("pod", study / "signals.h5", "--size", "height_mm", "--noise", 0.1, "--json")
    assert_same_json(foucault.pod(grooves(48), size="height_mm", noise=0.1), json.loads(expected.stdout))


def test_indications(command):
    pull = "examples/simulated/pull.csv"
    expected = json.loads(command("indications", pull, "--frequency", 4e5, "--json").stdout)
    assert expected
    assert_same_json(foucault.indications(pd.read_csv(pull), frequency=4e5, baseline=False),
                     [entry | {"case": "table"} for entry in expected])


def test_a_whole_study(command):
    Path("study.toml").write_text(tomli_w.dumps(grooves(24) | {"study": {"method": "linear"}}))
    expected = json.loads(command("run", "study.toml", "-o", "theirs", "--json").stdout)
    found = foucault.run("study.toml", "ours")
    assert_same_json(found, expected)
    assert found.report().html == Path("ours/report.html").read_text()


def test_a_report_is_the_commands_page_in_a_frame(command):
    command("report", TEAM15, "-o", "page.html")
    report = foucault.report(TEAM15)
    assert report.html == Path("page.html").read_text()
    inline = report._repr_html_()
    assert inline.startswith("<iframe") and inline.count("<") == 2 and "&lt;script&gt;" in inline


@pytest.mark.parametrize("name, function", [
    ("import", foucault.read), ("channels", foucault.channels), ("disturb", foucault.disturb),
    ("train", foucault.train), ("infer", foucault.Model.infer), ("invert", foucault.invert), ("pod", foucault.pod),
    ("masks", foucault.masks), ("compare", foucault.compare), ("indications", foucault.indications)])
def test_each_option_of_a_command_is_a_keyword(command, name, function):
    options = {option.replace("-", "_") for option in re.findall(r"^  (?:-\w \[ )?--([\w-]+)",
                                                                 command(name, "--help").stdout, re.MULTILINE)}
    keywords = set(inspect.signature(function).parameters)
    if "reading" in keywords:
        keywords |= {*_requests.MEASUREMENT_VALUES, *_requests.MEASUREMENT_SPANS, *_requests.MEASUREMENT_FLAGS,
                     *_requests.MEASUREMENT_SIGNALS}
    of_a_process = {"output", "force", "json", "threads", "quiet", "help", "max_error"}
    assert len(options) > 5 and options - keywords - of_a_process <= {"set", "update"}
