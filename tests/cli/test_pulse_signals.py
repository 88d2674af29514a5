"""Traces over time through import, corrections, features, comparison, learning, fitting and reports."""
import json
import tomllib
from pathlib import Path

import h5py
import numpy as np
import pandas
import pytest
import tomli_w

from pulse_scenarios import reference_case, simulated

PROJECT = Path(__file__).parents[2]
TABLES = PROJECT / "tests/data/tables"
WALL = PROJECT / "scenarios/pulsed-wall.toml"
TIMES = np.arange(10) * 1e-4
DECAYS = np.exp(-np.outer([2e3, 5e3], TIMES))


@pytest.fixture
def run(foucault, tmp_path):
    return lambda *words, code=0: foucault(*words, code=code, cwd=tmp_path)


@pytest.fixture
def imported(run, tmp_path):
    def read(file, *options):
        run("import", file, *options, "-o", "read.csv", "--force")
        return pandas.read_csv(tmp_path / "read.csv")
    return read


def rows(*columns, separator=","):
    return "".join(separator.join(f"{cell}" for cell in row) + "\n" for row in zip(*columns))


def save_trace(file, times, volts):
    file.write_text("Time (s),CH1 (V)\n" + rows(times, volts))


def wall(thickness_mm, lift_off_mm, **keys):
    scenario = tomllib.loads(WALL.read_text()) | {"case": [{"name": "wall"}]} | keys
    scenario["layer"][0]["thickness_mm"] = thickness_mm
    scenario["probe"]["lift_off_mm"] = lift_off_mm
    return scenario


def test_a_long_table_of_pulses_keeps_its_cases_and_labels(imported):
    table = imported(TABLES / "pulses.csv", "--channel", "pickup")
    assert table.case.nunique() == 10 and set(table.label) == {"d0", "d1"} and set(table.channel) == {"pickup.V"}
    assert table.query("case == 'c0' and time_s == 2e-4").base.item() == 0.3679


@pytest.mark.parametrize("options", [[], ["--columns", "time_s,r_ohm,x_ohm"]])
def test_a_hand_probe_gives_a_complex_trace(imported, options):
    table = imported(TABLES / "hand-probe.csv", "--frequency", 5e5, *options)
    peak = table.query("time_s == 0.019531")
    assert peak[["base_re", "base_im", "carrier_hz"]].values.tolist() == [[0.01, 0.03, 5e5]]


def test_a_hand_probes_trace_becomes_a_scan_at_its_speed(imported):
    table = imported(TABLES / "hand-probe.csv", "--frequency", 5e5, "--speed", 100)
    assert table.query("x_mm == 1.9531")[["frequency_hz", "base_im"]].values.tolist() == [[5e5, 0.03]]


@pytest.mark.parametrize("text, options, kept_by", [
    ("Model,Scope\nInterval,1e-4\n\nTIME,CH1,CH2\n" + rows(TIMES, *DECAYS), [], "channel"),
    ("Time,Channel A,Channel B\n(ms),(mV),(V)\n\n" + rows(1e3 * TIMES, 1e3 * DECAYS[0], DECAYS[1]), [], "channel"),
    ("Time,CH1,CH2\nms,mV,V\n" + rows(1e3 * TIMES, 1e3 * DECAYS[0], DECAYS[1]), [], "channel"),
    ("time_ms,CH1 (V),CH2 (V)\nms,-,-\n" + rows(1e3 * TIMES, *DECAYS), [], "channel"),
    ("x-axis,1,2\nsecond,Volt,Volt\n" + rows(TIMES, *DECAYS), [], "channel"),
    ("t/µs;a.V (V);b.V (V)\n" + rows(1e6 * TIMES, *DECAYS, separator=";").replace(".", ","), [], "channel"),
    ("time_s,spot 1 (V),spot 2 (V)\n" + rows(TIMES, *DECAYS), [], "case"),
    (rows(TIMES, *DECAYS), ["--columns", "time_s,a.V,b.V"], "channel"),
    (rows(*DECAYS), ["--time-step", 1e-4], "case"),
    (rows(*DECAYS.T), ["--time-step", 1e-4], "case"),
    (rows(*np.vstack([TIMES, DECAYS]).T), ["--traces", "rows"], "case"),
    (rows(["case", "a", "b"], *np.vstack([TIMES, DECAYS]).T), [], "case"),
    (rows(["label", "a", "b"], ["wall (mm)", 4, 5],
          *([f"{t * 1e3:.1f} ms", *v] for t, v in zip(TIMES, DECAYS.T))), [], "case"),
    (rows(["label", "a", "b"], *([f"s{i}", *v] for i, v in enumerate(DECAYS.T))), ["--time-step", 1e-4], "case"),
], ids=lambda value: repr(value[:22]) if isinstance(value, str) else "")
def test_every_layout_gives_the_same_traces(imported, tmp_path, text, options, kept_by):
    (tmp_path / "scope.csv").write_text(text)
    table = imported("scope.csv", *options).pivot(index=kept_by, columns="time_s", values="base")
    assert list(table.columns) == pytest.approx(TIMES) and table.values == pytest.approx(DECAYS)


@pytest.mark.parametrize("text, options, cause", [
    (rows(*np.ones((12, 12))), ["--time-step", 1e-4], "give --traces"),
    (rows(["case", "a"], *enumerate(DECAYS[0])), [], "give --time-step"),
    ("time_ms,V (V)\ns,V\n0,1\n1,2\n", ["--traces", "cases"], "contradicts"),
    ("time (s),B (mT)\n0,1\n1,2\n", [], "--channel sensor.By"),
    ("time (s),R (ohm),X (ohm)\n0,1,2\n1,2,3\n", [], "--frequency"),
    ("time (s),V (V)\n0,1\n1,2x\n2,3\n", [], "scope.csv:3"),
    ("time (s),V (V)\n0,1\n1,2\n", ["--zero=-2:-1"], "no reading from -2 to -1 s")])
def test_an_unclear_table_is_refused(run, tmp_path, text, options, cause):
    (tmp_path / "scope.csv").write_text(text)
    assert cause in run("import", "scope.csv", *options, "-o", "x.csv", code=2).stderr


def test_trigger_zero_and_gates_recover_a_decay_from_its_noise(imported, tmp_path):
    times = np.arange(-2000, 20000) * 1e-6
    noise = 1e-3 * np.random.default_rng(0).standard_normal(times.size)
    save_trace(tmp_path / "scope.csv", times + 0.5, np.where(times > 0, np.exp(-times / 4e-3), 0) + 0.2 + noise)
    table = imported("scope.csv", "--trigger", 0.5, "--zero=-2e-3:-1e-5", "--gates", "2e-3:1.6e-2:10")
    assert list(table.base) == pytest.approx(np.exp(-table.time_s / 4e-3), abs=2e-4)


def test_a_reference_is_subtracted_at_other_times_and_a_notch_sets_one_gain(imported, run, tmp_path):
    times, others = np.linspace(1e-4, 1e-3, 50), np.linspace(0, 2e-3, 777)
    change = 0.01 * np.sin(times * 5e3)
    save_trace(tmp_path / "sound.csv", others, np.exp(-others * 2e3))
    save_trace(tmp_path / "flaw.csv", times, np.exp(-times * 2e3) + change)
    (tmp_path / "expected.csv").write_text("time (s),delta V (V)\n" + rows(times, 3 * change))
    assert list(imported("flaw.csv", "--sound", "sound.csv").delta) == pytest.approx(change, abs=1e-9)
    table = imported("flaw.csv", "--sound", "sound.csv", "--notch", "flaw.csv", "--notch-expected", "expected.csv")
    assert list(table.delta) == pytest.approx(3 * change, abs=1e-8)


@pytest.mark.parametrize("noise, allowed", [(0, 1e-3), (1e-4, 0.04)])
def test_the_features_of_a_known_trace(run, tmp_path, noise, allowed):
    times = np.linspace(0, 8e-3, 4000 if noise else 200)
    fine = np.linspace(0, 1e-3, 100001)

    def trace(t):
        tail = 0.2 * np.exp(-t / 1e-3) * (1 - np.exp(-t / 1e-4))
        return 4 * np.exp(-t / 2e-4) - 3 * np.exp(-t / 1e-4) - np.exp(-t / 5e-5) - tail

    scatter = noise * np.random.default_rng(1).standard_normal(times.size)
    save_trace(tmp_path / "scope.csv", times, trace(times) + scatter)
    found, = json.loads(run("pulses", "scope.csv", "--json").stdout)
    expected = [trace(fine).max(), fine[trace(fine).argmax()], fine[trace(fine) > 0][-1], 1e3]
    keys = "peak", "time_to_peak_s", "zero_crossing_s", "decay_rate_per_s"
    assert [found[key] for key in keys] == pytest.approx(expected, rel=max(allowed, 5e-3))


def test_a_walls_late_decay_rate_follows_its_thickness(foucault, run, tmp_path):
    """The rate stays under the slab's π²/μσd², as flux that spreads along the wall dies more slowly."""
    base, _ = simulated(foucault, tmp_path, wall([5, 10], 20))
    rates = [row["decay_rate_per_s"] for row in json.loads(run("pulses", "case.h5", "--json").stdout)[1::2]]
    times = np.geomspace(1e-3, 5e-2, 24)
    for rate, volts in zip(rates, base[:, :, 0, 1], strict=True):
        slopes = -np.gradient(np.log(abs(volts)), times)
        assert rate == pytest.approx(slopes[np.argmax(slopes * times)], rel=0.25)
    assert rates[0] > 1.5 * rates[1]


def test_at_the_intersection_the_lift_off_hardly_counts(foucault, run, tmp_path):
    joint = reference_case("pulsed-lap-joint") | {"case": [{"name": "sound"}], "scan": {}}
    joint["pulse"] = {"waveform": "step-on", "voltage_v": 10, "resistance_ohm": 1000,
                      "times_s": {"from": 1e-6, "to": 1e-3, "count": 100, "log": True}}
    joint["probe"]["lift_off_mm"] = [0.5, 0.7, 0.9]
    base, _ = simulated(foucault, tmp_path, joint)
    found = [row for row in json.loads(run("pulses", "case.h5", "--lift-off", "case.h5", "--json").stdout)
             if row["channel"] == "pickup.V"]
    assert np.ptp([row["at_intersection"] for row in found]) < 0.02 * np.ptp(base[:, :, 0, 1], axis=0).max()


@pytest.fixture(scope="module")
def decays(foucault, tmp_path_factory):
    """Simulated voltages of three walls at two lift-offs, with 0.3 % and 1 µV of noise, as a lab's table."""
    folder = tmp_path_factory.mktemp("decays")
    base, _ = simulated(foucault, folder, wall([5, 9.1, 13], [15, 50]))
    with h5py.File(folder / "case.h5") as file:
        times = file["time_s"][:]
    draws = np.random.default_rng(2).standard_normal((2, *base.shape[:2]))
    volts = base[:, :, 0, 1] * (1 + 0.003 * draws[0]) + 1e-6 * draws[1]
    foucault("import", "case.h5", "-o", "case.csv", cwd=folder)
    walls = pandas.read_csv(folder / "case.csv").groupby("case", sort=False)["layer.0.thickness_mm"].first().values
    names = ["case", *(f"spot-{i}" for i in range(len(volts)))]
    (folder / "decays.csv").write_text(rows(names, *np.vstack([times, volts]).T))
    return folder / "decays.csv", walls


def test_a_fit_finds_each_wall_through_unknown_insulation(run, decays):
    file, walls = decays
    cases = json.loads(run("invert", WALL, file, "--channel", "pickup", "--json").stdout)
    for case, truth in zip(cases, walls, strict=True):
        found = case["parameters"]["layer.0.thickness_mm"]
        assert found["value"] == pytest.approx(truth, rel=0.02) and found["low"] < truth < found["high"]


def test_a_model_learns_walls_from_decays(run, decays, tmp_path):
    file, walls = decays
    run("simulate", WALL, "-o", "walls.h5")
    run("train", "walls.h5", "--channel", "pickup.V", "--target", "layer.0.thickness_mm", "--method", "kpca-elm",
        "-o", "model.h5")
    run("import", file, "--channel", "pickup", "-o", "decays.h5")
    answers = json.loads(run("infer", "model.h5", "decays.h5", "--json").stdout)
    assert [answer["layer.0.thickness_mm"] for answer in answers] == pytest.approx(walls, rel=0.03)
    assert "24, from 0.001 to 0.05 s" in run("info", "model.h5").stdout
    sweep = PROJECT / "examples/measured/half-space.csv"
    assert "needs traces over time" in run("infer", "model.h5", sweep, code=2).stderr


def test_a_comparison_sees_a_wrong_wall_in_the_faint_end(foucault, run, tmp_path):
    times = np.linspace(1e-3, 5e-2, 500)
    pulse = {"waveform": "step-off", "ramp_s": 5e-5, "times_s": list(times)}
    base, _ = simulated(foucault, tmp_path, wall(10, 20, pulse=pulse))
    save_trace(tmp_path / "scope.csv", times, base[0, :, 0, 1])
    for thickness, is_right in ((10, True), (9.5, False)):
        (tmp_path / "wall.toml").write_text(tomli_w.dumps(wall(thickness, 20)))
        done = run("compare", "wall.toml", "scope.csv", "--channel", "pickup", "--json", "-o", "page.html")
        found = json.loads(done.stdout)
        worst = found.get("worst_part", {"rms_of_peak": 0})
        assert found["rms_of_peak"] < 0.01
        assert (worst["rms_of_peak"] < 1e-6 if is_right else worst["rms_of_peak"] > 0.05)


def test_a_report_draws_decays_and_lists_their_features(foucault, run, tmp_path):
    simulated(foucault, tmp_path, wall([5, 10], 20))
    run("report", "case.h5", "-o", "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "pickup.V: decay" in page and "Late decay rate" in page
