"""foucault invert, on measured, independent and simulated data. bench/inversion.py has the full-size runs."""
import cmath
import importlib
import json
import random
import sys

import pytest


@pytest.fixture(scope="module")
def bench(project):
    sys.path.insert(0, str(project / "bench"))
    return importlib.import_module("inversion")


def fit_of(foucault, *arguments):
    return json.loads(foucault("invert", *arguments, "--json").stdout)


def values(fit):
    return {key.split(".")[-1]: number["value"] for key, number in fit["parameters"].items()}


def kinds(fit):
    return {doubt["kind"] for doubt in fit["doubts"]}


def edited(source, target, *changes):
    text = source.read_text()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    target.write_text(text)
    return target


def change_readings(bench, source, target, change):
    """Rewrites each row's base and delta by change(frequency, base, delta)."""
    rows = bench.read_rows(source)
    for row in rows:
        old = [complex(float(row[f"{part}_re"]), float(row[f"{part}_im"])) for part in ("base", "delta")]
        for part, value in zip(("base", "delta"), change(float(row["frequency_hz"]), *old)):
            row[f"{part}_re"], row[f"{part}_im"] = str(value.real), str(value.imag)
    return bench.write_rows(target, rows)


@pytest.fixture(scope="module")
def grooves(bench, tmp_path_factory):
    """A scenario of outer grooves, and the reference solution's two."""
    folder = tmp_path_factory.mktemp("grooves")
    rows = [row for row in bench.read_rows(bench.CASES / "tube-bobbin.csv") if row["case"] in ("outer-20", "outer-60")]
    return bench.groove_scenario(folder, 200, 2), bench.write_rows(folder / "two.csv", rows)


def test_the_team15_slot_is_sized_from_its_measured_scan(foucault, project):
    fit, = fit_of(foucault, project / "scenarios/invert-team15.toml", project / "examples/measured/team15-900hz.csv")
    for key, truth, error in (("defects.0.length_mm", 12.6, 0.04), ("defects.0.depth_mm", 5, 0.02)):
        number = fit["parameters"][key]
        assert number["value"] == pytest.approx(truth, rel=error)
        assert number["low"] < truth < number["high"] < number["low"] + 0.3 * truth
    assert fit["doubts"] == []


def test_the_half_space_gives_its_conductivity_and_lift_off(foucault, project):
    fit, = fit_of(foucault, project / "scenarios/invert-conductivity.toml",
                  project / "examples/measured/half-space.csv")
    assert values(fit) == pytest.approx({"conductivity_s_per_m": 16.45e6, "lift_off_mm": 1.32}, rel=0.05)


@pytest.mark.parametrize("number", [1, 3, 4])
def test_calibration_on_one_standard_gives_the_others(bench, shared, tmp_path, number):
    for fit in bench.calibrated_standard(tmp_path, number):
        found = fit["parameters"][bench.CONDUCTIVITY]
        assert found["value"] == pytest.approx(bench.STATED_S_PER_M[number], rel=0.012)
        assert found["low"] < bench.STATED_S_PER_M[number] < found["high"]


def test_a_coil_that_is_unlike_its_model_is_pointed_out(bench, shared, tmp_path):
    fit, = bench.standard(tmp_path, 1)
    assert "coil-mismatch" in kinds(fit)


@pytest.mark.parametrize("name", ["magnetic-plate-unknown", "tube-bobbin"])
def test_another_solvers_defects_get_their_shape_place_and_size(bench, tmp_path, name):
    errors = bench.independent_errors(tmp_path, name)
    assert len(errors) == 3
    for case, (is_first, error) in errors.items():
        assert is_first and error < 0.002, case


def test_intervals_cover_noisy_cases_from_another_mesh(bench, tmp_path):
    signals = bench.noisy_grooves(tmp_path, 16, 0.02)
    shares = bench.coverage(bench.invert(bench.groove_scenario(tmp_path, 16, 1), signals)[0], signals)
    assert sum(shares.values()) / 3 > 0.77  # three standard errors of 48 intervals


@pytest.fixture(scope="module")
def wobbly(foucault, bench, tmp_path_factory):
    """A groove's numbers, and a folder with its scans, a sound standard and a scenario for a free outline."""
    folder = tmp_path_factory.mktemp("wobbly")
    groove = {"x_mm": 0.7, "width_mm": 2, "height_mm": 0.25}
    text = bench.groove_scenario(folder, 1, 1).rename(folder / "fit.toml").read_text()
    (folder / "known.toml").write_text(text.split("x_mm = { min")[0] + "\n".join(f"{k} = {groove[k]}" for k in groove))
    (folder / "sound.toml").write_text(text.split("[scan]")[0])
    (folder / "free.toml").write_text(text.replace('"rectangle"', '"free"'))
    for name in ("known", "sound"):
        foucault("simulate", folder / f"{name}.toml", "-o", folder / f"{name}.h5")
    effects = "--bench", "ideal", "--set", "repeats=3", "--set", "noise_of_peak=0.003"
    for name, effect in (("wobbly", "wobble_mm=0.03"), ("steady", "gain=0.01")):
        foucault("disturb", folder / "known.h5", "-o", folder / f"{name}.csv", *effects, "--set", effect)
    return groove, folder


@pytest.mark.parametrize("extra", [(), ("--baseline",)])
def test_wobble_that_outweighs_a_groove_does_not_spoil_its_size(foucault, wobbly, extra):
    groove, folder = wobbly
    for fit in fit_of(foucault, folder / "fit.toml", folder / "wobbly.csv", *extra):
        assert values(fit) == pytest.approx(groove, rel=0.02)
        assert "wobble" in kinds(fit) and "poor-fit" not in kinds(fit)


def test_wobble_is_fitted_along_with_the_errors_of_a_calibrated_probe(foucault, wobbly):
    groove, folder = wobbly
    standard = f"{folder / 'sound.h5'}:{folder / 'sound.toml'}"
    for fit in fit_of(foucault, folder / "fit.toml", folder / "wobbly.csv", "--calibrate", standard):
        height = fit["parameters"]["defects.0.height_mm"]
        assert "wobble" in kinds(fit) and 0.19 < height["low"] < groove["height_mm"] < height["high"] < 0.31


def test_wobble_is_fitted_under_a_free_outline_too_but_never_in_a_steady_scan(foucault, wobbly):
    groove, folder = wobbly
    for fit in fit_of(foucault, folder / "free.toml", folder / "wobbly.csv"):
        assert "wobble" in kinds(fit)
        assert fit["area_mm2"]["value"] == pytest.approx(groove["width_mm"] * groove["height_mm"], rel=0.06)
    assert not any("wobble" in kinds(fit) for fit in fit_of(foucault, folder / "fit.toml", folder / "steady.csv"))


def test_disturbed_signals_are_fitted_as_the_same_readings_would_be_if_measured(foucault, bench, project, tmp_path):
    scenario = project / "scenarios/invert-conductivity.toml"
    foucault("simulate", scenario, "-o", tmp_path / "clean.h5")
    foucault("disturb", tmp_path / "clean.h5", "-o", tmp_path / "disturbed.csv")
    rows = [row | {"origin": "measured", "disturbed": ""} for row in bench.read_rows(tmp_path / "disturbed.csv")]
    measured = fit_of(foucault, scenario, bench.write_rows(tmp_path / "measured.csv", rows))
    disturbed = fit_of(foucault, scenario, tmp_path / "disturbed.csv")
    assert disturbed[0]["probe_errors"] and disturbed[0]["parameters"] == measured[0]["parameters"]


def test_drift_and_self_resonance_are_corrected(foucault, bench, project, tmp_path):
    sweep = project / "scenarios/coil-sweep.toml"
    foucault("simulate", sweep, "-o", tmp_path / "metal.csv")
    foucault("simulate", edited(sweep, tmp_path / "air.toml", ("1.645e7", "0")), "-o", tmp_path / "air.csv")
    for name, ohm in (("metal", 41.5), ("air", 40)):  # 2 pF puts the resonance near 1.5 MHz
        change_readings(bench, tmp_path / f"{name}.csv", tmp_path / f"real-{name}.csv",
                        lambda hz, base, delta: (1 / (1 / (base + ohm) + 2j * cmath.pi * hz * 2e-12), delta))
    scenario = edited(sweep, tmp_path / "fit.toml", ("1.645e7", "{ min = 1e5, max = 1e8 }"),
                      ("1.32", "{ min = 0, max = 5 }"))
    fit, = fit_of(foucault, scenario, tmp_path / "real-metal.csv", "--air", tmp_path / "real-air.csv")
    assert values(fit) == pytest.approx({"conductivity_s_per_m": 1.645e7, "lift_off_mm": 1.32}, rel=1e-3)
    assert fit["resistance_offsets_ohm"]["coil.Z"] == pytest.approx(1.5, rel=1e-2)


def test_thickness_and_permeability_are_fitted_too(foucault, project, tmp_path):
    sweep = project / "scenarios/coil-sweep.toml"
    truth = edited(sweep, tmp_path / "a.toml", ("thickness_mm = 100", "thickness_mm = 0.4\nrelative_permeability = 30"))
    foucault("simulate", truth, "-o", tmp_path / "a.h5")
    scenario = edited(truth, tmp_path / "b.toml", ("= 0.4", "= { min = 0.1, max = 5 }"),
                      ("= 30", "= { min = 1, max = 500 }"))
    fit, = fit_of(foucault, scenario, tmp_path / "a.h5")
    assert values(fit) == pytest.approx({"thickness_mm": 0.4, "relative_permeability": 30}, rel=1e-3)


def test_a_thickness_far_beyond_the_skin_depth_is_undetermined(foucault, project, tmp_path):
    thick = edited(project / "scenarios/invert-conductivity.toml", tmp_path / "a.toml",
                   ("thickness_mm = 100", "thickness_mm = { min = 0.5, max = 50 }"))
    fit, = fit_of(foucault, thick, project / "examples/measured/half-space.csv")
    assert "undetermined" in kinds(fit)
    assert 1 < fit["parameters"]["layer.0.thickness_mm"]["low"] < 10
    assert fit["parameters"]["layer.0.thickness_mm"]["high"] == 50


def test_a_notch_calibrates_an_instrument_of_unknown_gain_and_phase(foucault, bench, grooves, tmp_path):
    scenario, signals = grooves
    scaled = change_readings(bench, signals, tmp_path / "scaled.csv",
                             lambda hz, base, delta: (base, delta * cmath.rect(40, hz / 1e5)))
    rows = [row for row in bench.read_rows(scaled) if row["case"] == "outer-60"]
    notch = bench.write_rows(tmp_path / "notch.csv", rows)
    assert "poor-fit" in kinds(fit_of(foucault, scenario, notch)[0])
    fit = fit_of(foucault, scenario, scaled, "--calibrate", f"{notch}:width_mm=1.5,height_mm=0.762")[0]
    assert values(fit) == pytest.approx({"x_mm": 0, "width_mm": 1.5, "height_mm": 0.254}, abs=0.01)
    assert "height_mm" in foucault("invert", scenario, scaled, "--calibrate", f"{notch}:width_mm=1.5", code=2).stderr


def test_whole_readings_and_a_differential_channel_serve(foucault, bench, grooves, tmp_path):
    scenario, signals = grooves
    whole = change_readings(bench, signals, tmp_path / "whole.csv", lambda hz, base, delta: (base + delta + 3, 0j))
    foucault("channels", signals, "--difference", "lead,trail", "--keep", "lead-trail.Z", "-o", tmp_path / "d.csv")
    for file in (whole, tmp_path / "d.csv"):
        assert values(fit_of(foucault, scenario, file)[1])["height_mm"] == pytest.approx(0.762, abs=0.005)


def test_two_notches_calibrate_together(foucault, bench, grooves, tmp_path):
    scenario, signals = grooves
    scaled = change_readings(bench, signals, tmp_path / "scaled.csv", lambda hz, base, delta: (base, delta * 3j))
    options = []
    for case, height_mm in (("outer-20", 0.254), ("outer-60", 0.762)):
        notch = bench.write_rows(tmp_path / f"{case}.csv", [r for r in bench.read_rows(scaled) if r["case"] == case])
        options += ["--calibrate", f"{notch}:width_mm=1.5,height_mm={height_mm}"]
    fits = fit_of(foucault, scenario, scaled, *options)
    assert [values(fit)["height_mm"] for fit in fits] == pytest.approx([0.254, 0.762], abs=0.005)


def test_mixed_and_rotated_channels_and_one_component_of_them_serve(foucault, project, grooves, tmp_path):
    scenario, signals = grooves
    foucault("simulate", project / "scenarios/support-ring.toml", "-o", tmp_path / "ring.h5")
    wider = edited(scenario, tmp_path / "wider.toml", ("9.84", "[9.84, 9.9]"))
    wider.write_text(wider.read_text().split("[[case]]")[0])
    foucault("simulate", wider, "-o", tmp_path / "gaps.h5")
    mix, turn = ["--ring", tmp_path / "ring.h5", "--ring-case", "ring"], ["--lift-off", tmp_path / "gaps.h5"]
    difference = ["--difference", "lead,trail", "--keep", "lead-trail"]
    for steps, options in ((mix, []), (difference + mix + turn, []), (turn, ["--component", "imaginary"])):
        derived = tmp_path / f"derived-{len(steps)}.h5"
        foucault("channels", signals, *steps, "-o", derived)
        fit = fit_of(foucault, scenario, derived, *options)[1]
        assert values(fit) == pytest.approx({"x_mm": 0, "width_mm": 1.5, "height_mm": 0.762}, abs=0.01)
        assert fit["rms_of_peak"] < 1e-3


def test_each_case_of_a_joined_file_keeps_its_own_reference(foucault, project, tmp_path):
    short = edited(project / "scenarios/team15-900hz.toml", tmp_path / "short.toml",
                   ("from = 0, to = 22, step = 0.5", "from = -10, to = 10, step = 2"))
    foucault("simulate", short, "-o", tmp_path / "a.h5")
    foucault("import", tmp_path / "a.h5", "--baseline", "--name", "other", "-o", tmp_path / "b.h5")
    fits = fit_of(foucault, project / "scenarios/invert-team15.toml", tmp_path / "a.h5", tmp_path / "b.h5")
    assert [values(fit) for fit in fits] == 2 * [pytest.approx({"length_mm": 12.6, "depth_mm": 5}, rel=0.005)]


def test_a_groove_and_the_support_beside_it_are_placed_together(foucault, grooves, tmp_path):
    setup = grooves[0].read_text().split("[[case]]")[0].replace("step = 0.5", "step = 1")
    (tmp_path / "truth.toml").write_text("tolerance = 0.01\n" + setup + """[[feature]]
        shape = "rectangle"
        x_mm = -3.3
        top_mm = 1.5
        width_mm = 6
        height_mm = 4
        conductivity_s_per_m = 5e6
        [[case]]
        defects = [{ shape = "rectangle", side = "far", x_mm = 2, width_mm = 1.5, height_mm = 0.62 }]""")
    foucault("simulate", tmp_path / "truth.toml", "-o", tmp_path / "scan.h5")
    scenario = edited(tmp_path / "truth.toml", tmp_path / "fit.toml", ("-3.3", "{ min = -8, max = 0 }"),
                      ("0.62", "{ min = 0.1, max = 1.1 }"))
    for options in ([], ["--baseline"]):
        fit, = fit_of(foucault, scenario, tmp_path / "scan.h5", *options)
        assert values(fit) == pytest.approx({"x_mm": -3.3, "height_mm": 0.62}, abs=0.005)


def test_a_trained_model_starts_the_fit_of_a_buried_void(foucault, project, tmp_path):
    text = (project / "scenarios/invert-voids.toml").read_text()
    scenario = tmp_path / "circles.toml"
    scenario.write_text("tolerance = 0.01\n" + text[:text.index("[[case]]")] + """[[case]]
        count = 60
        defects = [{ shape = "circle", x_mm = 27, top_mm = { min = 0.5, max = 15 }, width_mm = 6 }]""")
    foucault("simulate", scenario, "-o", tmp_path / "db.h5")
    foucault("train", tmp_path / "db.h5", "-o", tmp_path / "model.h5", "--method", "elm")
    one = edited(scenario, tmp_path / "one.toml", ("{ min = 0.5, max = 15 }", "1.5"), ("count = 60", ""))
    foucault("simulate", one, "-o", tmp_path / "one.h5")
    fit, = fit_of(foucault, scenario, tmp_path / "one.h5", "--start", tmp_path / "model.h5")
    assert values(fit) == pytest.approx({"top_mm": 1.5}, rel=0.01)
    assert fit["solves"] <= 7


def test_a_database_serves_as_a_surrogate_and_trains_a_start(foucault, grooves, project, tmp_path):
    scenario, signals = grooves
    foucault("simulate", scenario, "-o", tmp_path / "db.h5")
    fit = fit_of(foucault, scenario, signals, "--surrogate", tmp_path / "db.h5")[1]
    assert values(fit) == pytest.approx({"x_mm": 0, "width_mm": 1.5, "height_mm": 0.762}, abs=0.05)
    assert "surrogate" in fit["notes"][-1]
    other = edited(scenario, tmp_path / "other.toml", ("1.0e6", "1.1e6"))
    assert "only 0 cases" in foucault("invert", other, signals, "--surrogate", tmp_path / "db.h5", code=2).stderr

    foucault("train", tmp_path / "db.h5", "-o", tmp_path / "model.h5", "--method", "elm")
    plain = fit_of(foucault, scenario, signals)[1]
    started = fit_of(foucault, scenario, signals, "--start", tmp_path / "model.h5")[1]
    assert values(started) == pytest.approx(values(plain), abs=0.005)
    assert started["solves"] < plain["solves"] / 2


RASTER = """
geometry = "plate"
frequencies_hz = [2e4]
layer = [{ thickness_mm = 4, conductivity_s_per_m = 1.9e7 }]
probe.lift_off_mm = 0.5
probe.coil = [{ inner_radius_mm = 1.5, outer_radius_mm = 3, height_mm = 2, turns = 200, current_a = 0.01 }]
scan.x_mm = { from = -12, to = 12, step = 2 }
scan.z_mm = { from = -12, to = 12, step = 2 }
[[case]]
defects = [{ shape = "slot", x_mm = -7.3, z_mm = 6.6, length_mm = 3, width_mm = 0.1, depth_mm = 0.8 }]
"""


def test_a_raster_places_and_sizes_a_slot_and_calibrates_on_one(foucault, tmp_path):
    (tmp_path / "truth.toml").write_text(RASTER)
    foucault("simulate", tmp_path / "truth.toml", "--tolerance", 3e-3, "-o", tmp_path / "raster.csv")
    scenario = edited(tmp_path / "truth.toml", tmp_path / "fit.toml", ("-7.3", "{ min = -10, max = 10 }"),
                      ("6.6", "{ min = -10, max = 10 }"), ("0.8", "{ min = 0.2, max = 3 }"))
    for options in (["-o", tmp_path / "fit.html"], ["--calibrate", f"{tmp_path}/raster.csv:depth_mm=0.8"]):
        fit, = fit_of(foucault, scenario, tmp_path / "raster.csv", *options)
        assert values(fit) == pytest.approx({"x_mm": -7.3, "z_mm": 6.6, "depth_mm": 0.8}, abs=0.02)
        assert fit["doubts"] == []
    assert "C-scan of the residual" in (tmp_path / "fit.html").read_text()


def test_a_case_that_cannot_be_fitted_leaves_the_others(foucault, bench, grooves, tmp_path):
    scenario, signals = grooves
    rows = bench.read_rows(signals)
    file = bench.write_rows(tmp_path / "three.csv", [{**rows[0], "case": "cut-short"}, *rows])
    done = foucault("invert", scenario, file, "--json", "-o", tmp_path / "fit.html", code=1)
    failed, *others = json.loads(done.stdout)
    assert "1 of 3 cases" in done.stderr
    assert failed["case"] == "cut-short" and "more unknowns than data" in failed["error"]
    assert [values(fit)["height_mm"] for fit in others] == pytest.approx([0.254, 0.762], abs=0.005)
    assert "more unknowns than data" in (tmp_path / "fit.html").read_text()
    assert "cut-short: not fitted" in foucault("invert", scenario, file, "--tolerance", 0.01, code=1).stdout


def bare_table(file, rows, along):
    """Whole readings as an instrument saves them: no header, and the wire's resistance in them."""
    file.write_text("".join(f"{float(row[along]):.4g} {3 + float(row['base_re']) + float(row['delta_re'])} "
                            f"{float(row['base_im']) + float(row['delta_im'])}\n" for row in rows))
    return file


def test_a_scan_is_read_and_corrected_as_for_compare(foucault, bench, grooves, tmp_path):
    scenario, signals = grooves
    rows = [row for row in bench.read_rows(signals)
            if (row["case"], row["channel"], float(row["frequency_hz"])) == ("outer-60", "lead.Z", 1e5)]
    scan = bare_table(tmp_path / "scan.txt", rows, "x_mm")
    sound = bare_table(tmp_path / "sound.txt", [{**row, "delta_re": 0, "delta_im": 0} for row in rows], "x_mm")
    reading = ["--columns", "x_mm,r_ohm,x_ohm", "--frequency", 1e5, "--channel", "lead"]
    for correction, step in ((["--sound", sound], "sound metal"), (["--baseline"], "the line")):
        fit, = fit_of(foucault, scenario, scan, *reading, *correction)
        assert values(fit)["height_mm"] == pytest.approx(0.762, abs=0.005)
        assert step in fit["notes"][0]


def test_a_sweep_is_fitted_at_its_own_frequencies_whatever_its_reference(foucault, bench, project, tmp_path):
    block = project / "scenarios/invert-conductivity.toml"
    for name, s_per_m in (("specimen", "2e7"), ("sound", "3e7")):
        truth = edited(block, tmp_path / "truth.toml", ("{ min = 1e6, max = 6e7 }", s_per_m),
                       ("{ min = 0.2, max = 4 }", "1"), ("[1e3, 1e4, 1e5]", "[998, 3210, 25400, 100100]"))
        foucault("simulate", truth, "-o", tmp_path / f"{name}.csv")
        bare_table(tmp_path / f"{name}.txt", bench.read_rows(tmp_path / f"{name}.csv"), "frequency_hz")
    for options in ([], ["--sound", tmp_path / "sound.txt"]):
        done = foucault("invert", block, tmp_path / "specimen.txt", "--columns", "frequency_hz,r_ohm,x_ohm", "--json",
                        *options)
        assert "frequencies" not in done.stderr
        assert values(json.loads(done.stdout)[0]) == pytest.approx({"conductivity_s_per_m": 2e7, "lift_off_mm": 1},
                                                                   rel=1e-3)


def test_several_files_are_joined_and_a_sound_one_is_no_misfit(foucault, bench, grooves, tmp_path):
    scenario, signals = grooves
    (tmp_path / "fit.toml").write_text(scenario.read_text() + '\n[[case]]\nname = "sound"\n')
    rows = [row for row in bench.read_rows(signals)
            if (row["case"], row["channel"], float(row["frequency_hz"])) == ("outer-60", "lead.Z", 1e5)]
    noise = random.Random(1)
    quiet = [{**row, "delta_re": noise.gauss(0, 1e-4), "delta_im": noise.gauss(0, 1e-4)} for row in rows]
    files = [bare_table(tmp_path / "worn.txt", rows, "x_mm"), bare_table(tmp_path / "new.txt", quiet, "x_mm")]
    text = foucault("invert", tmp_path / "fit.toml", *files, "--columns", "x_mm,r_ohm,x_ohm", "--frequency", 1e5,
                    "--channel", "lead", "-o", tmp_path / "fit.html").stdout
    assert "worn: groove" in text and "new: sound, residual only noise" in text
    assert "does not fit" not in text and "e+0" not in text
    assert "mean was removed" in (tmp_path / "fit.html").read_text()


def test_the_result_is_the_same_at_any_thread_count(foucault, grooves):
    assert fit_of(foucault, *grooves, "--threads", 1) == fit_of(foucault, *grooves, "--threads", 3)


def test_what_cannot_be_fitted_is_refused_with_its_cause(foucault, project, tmp_path):
    def refusal(*arguments):
        return foucault("invert", *arguments, code=2).stderr

    block, sweep = project / "scenarios/invert-conductivity.toml", project / "examples/measured/half-space.csv"
    assert "900" in refusal(block, project / "examples/measured/team15-900hz.csv")
    at_one_hertz = edited(block, tmp_path / "a.toml", ("1e3,", "1,"))
    assert "channel" in refusal(at_one_hertz, project / "tests/data/cases/magnetic-plate.csv")
    assert "no unknowns" in refusal(project / "scenarios/coil-sweep.toml", sweep)
    crowded = edited(block, tmp_path / "b.toml", ("[1e3, 1e4, 1e5]", "[1e3]"), ("= 100", "= { min = 1, max = 9 }"))
    assert "more unknowns than data" in refusal(crowded, sweep)
    assert "FILE:KEY=VALUE" in refusal(block, sweep, "--calibrate", sweep)
    assert "conductivity_s_per_m" in refusal(block, sweep, "--calibrate", f"{sweep}:conductivity=16e6")
    assert "check the unit" in refusal(block, sweep, "--calibrate", f"{sweep}:conductivity_s_per_m=16.45")
    assert ".html" in refusal(block, sweep, "-o", tmp_path / "signals.csv")
