"""The compare command, on closed-form signals and on published measurements."""
import cmath
import json
import math
import os
import random

import pytest


def lobes(x):
    return complex(1, 2) * math.exp(-(x - 2) ** 2 / 4) + complex(0.5, -0.3) * math.exp(-(x + 2) ** 2 / 4)


def write_scan(file, positions, reading, change="Delta "):
    file.write_text(f"f (Hz),x (mm),{change}R (ohm),{change}X (ohm)\n"
                    + "".join(f"900,{x},{reading(x).real},{reading(x).imag}\n" for x in positions))
    return file


@pytest.fixture
def compare(foucault):
    return lambda *arguments: json.loads(foucault("compare", *arguments, "--json").stdout)


@pytest.fixture
def model(tmp_path):
    return write_scan(tmp_path / "model.csv", [i / 4 for i in range(-48, 49)], lobes)


POSITIONS = [0.7 * i + 0.05 for i in range(-14, 15)]


def test_errors_follow_their_definitions_on_another_grid(compare, foucault, model, tmp_path):
    gain = cmath.rect(1.1, math.radians(5))
    measured = write_scan(tmp_path / "m.csv", POSITIONS + [13], lambda x: gain * lobes(x))
    result = compare(model, measured)
    rms = math.sqrt(sum(abs((1 - gain) * lobes(x)) ** 2 for x in POSITIONS) / len(POSITIONS))
    assert result["rms_of_peak"] == pytest.approx(rms / max(abs(gain * lobes(x)) for x in POSITIONS), rel=1e-3)
    assert result["peak_error"] == pytest.approx(1 / 1.1 - 1, rel=1e-3)
    assert result["phase_error_deg"] == pytest.approx(-5, rel=1e-3)
    assert result["fitted"] == {} and result["points"] == 29 and result["points_left_out"] == 1
    assert "over --max-error" in foucault("compare", model, measured, "--max-error", "0.01", code=1).stderr
    assert "left out" in foucault("compare", model, measured, "--max-error", "10%").stderr
    foucault("compare", model, measured, "--max-error", "4", code=2)


def test_what_is_fitted_is_found_and_printed(compare, foucault, model, tmp_path):
    measured = write_scan(tmp_path / "m.csv", POSITIONS, lambda x: cmath.rect(0.8, 0.5) * lobes(x - 1.3) + 0.2j)
    result = compare(model, measured, "--fit", "gain,phase,shift,offset")
    assert result["rms_of_peak"] < 1e-4
    assert list(result["fitted"].values()) == pytest.approx([1.3, 0.8, math.degrees(0.5), 0, 0.2], abs=1e-3)
    assert "shift_mm = " in foucault("compare", model, measured, "--fit", "shift").stdout


def test_whole_readings_need_a_reference_to_meet_a_change(compare, foucault, model, tmp_path):
    measured = write_scan(tmp_path / "m.csv", POSITIONS, lambda x: lobes(x) + 40 + 90j + 0.01 * x, change="")
    assert "--baseline" in foucault("compare", model, measured, code=2).stderr
    assert compare(model, measured, "--baseline")["rms_of_peak"] < 1e-4


def test_the_simulation_gets_the_measurements_baseline(compare, model, tmp_path):
    short = [x for x in POSITIONS if abs(x) < 5]  # the defect still shows at its ends
    measured = write_scan(tmp_path / "m.csv", short, lambda x: lobes(x) + 40 + 90j, change="")
    assert compare(model, measured, "--baseline")["rms_of_peak"] < 1e-4


def test_a_wrong_defect_cannot_hide_in_whole_readings(compare, foucault, tmp_path):
    model, measured = (write_scan(tmp_path / f"{size}.csv", POSITIONS, lambda x: 900j + size * lobes(x), change="")
                       for size in (1, 2))
    result = compare(model, measured)
    assert result["rms_of_peak"] < 0.01 and result["variation"]["peak_error"] == pytest.approx(-0.5)
    foucault("compare", model, measured, "--max-error", "4%", code=1)


def test_sweeps_on_different_frequencies_and_against_air(compare, foucault, tmp_path):
    def sweep(name, exponents, change):
        rows = [(10 ** e, 5 + 2e-3j * math.pi * 10 ** e * (1 + change / (1 + 3e3 / 1j / 10 ** e))) for e in exponents]
        (tmp_path / name).write_text("f (Hz),R (ohm),X (ohm)\n" + "".join(f"{f},{z.real},{z.imag}\n" for f, z in rows))
        return tmp_path / name
    dense, offset = [i / 10 for i in range(20, 51)], [i / 7 for i in range(15, 35)]
    result = compare(sweep("a.csv", dense, -0.3), sweep("b.csv", offset, -0.3))
    assert result["quantity"] == "whole reading" and result["points"] == 20 and result["rms_of_peak"] < 1e-5
    result = compare(tmp_path / "a.csv", sweep("b.csv", dense, -0.15), "--air", sweep("air.csv", dense, 0))
    assert result["quantity"] == "change from air" and result["peak_error"] == pytest.approx(1)
    message = foucault("compare", sweep("a.csv", [6], 0), tmp_path / "b.csv", code=2).stderr
    assert "needs the frequency 1000000 Hz" in message


@pytest.mark.parametrize("seed", range(5))
def test_a_weak_frequency_is_judged_on_its_own_but_not_by_its_noise(compare, foucault, tmp_path, seed):
    noise = random.Random(seed)

    def table(name, points, gain_at_low_frequencies=1, sigma=0):
        rows = [(f, x, f / 1e3 * lobes(x) * (gain_at_low_frequencies if f < 1e4 else 1)
                 + complex(noise.gauss(0, sigma), noise.gauss(0, sigma))) for f, x in points]
        (tmp_path / name).write_text("f (Hz),x (mm),dR (ohm),dX (ohm)\n"
                                     + "".join(f"{f},{x},{z.real},{z.imag}\n" for f, x, z in rows))
        return tmp_path / name
    sweep = [(10 ** (e / 10), 2) for e in range(10, 61)]
    scans = [(f, x) for f in (1e3, 1e6) for x in POSITIONS]
    for points in (sweep, scans):
        model = table("model.csv", points)
        foucault("compare", model, table("noisy.csv", points, sigma=0.3), "--max-error", "1%")
        wrong = table("wrong.csv", points, 1.25, sigma=0.001)
        result = compare(model, wrong)
        assert result["rms_of_peak"] < 0.001 and result["worst_part"]["highest_hz"] < 1e4
        shape = 1 if points is sweep else math.sqrt(sum(abs(lobes(x)) ** 2 for x in POSITIONS) / 29) / abs(lobes(2))
        assert result["worst_part"]["rms_of_peak"] == pytest.approx(0.2 * shape, rel=0.1)
        assert "of the peak of Z " in foucault("compare", model, wrong, "--max-error", "1%", code=1).stderr


def test_two_signal_files_give_a_page_without_loading_the_solver(foucault, model, tmp_path):
    measured = write_scan(tmp_path / "<img src=x>.csv", POSITIONS, lobes)
    done = foucault("compare", model, measured, "-o", tmp_path / "page.html", env={**os.environ, "LD_DEBUG": "files"})
    assert "libc.so" in done.stderr and "deal" not in done.stderr
    page = (tmp_path / "page.html").read_text()
    assert ": impedance plane" in page and ": residual" in page and "<img src=x" not in page


@pytest.mark.parametrize("name, points", [("team15-900hz", 44), ("team15-7khz", 30)])
def test_team_15_agrees_within_4_percent(compare, project, name, points):
    result = compare(project / f"tests/data/cases/{name}.toml", project / f"examples/measured/{name}.csv")
    assert result["rms_of_peak"] < 0.04 and result["points"] == points and result["fitted"] == {}


def test_a_change_over_sound_metal_is_the_change_from_air(compare, foucault, project, tmp_path):
    scenario, measured = project / "scenarios/coil-sweep.toml", project / "examples/measured/half-space.csv"
    foucault("simulate", scenario, "-o", tmp_path / "sweep.h5")
    for simulation in (scenario, tmp_path / "sweep.h5"):
        result = compare(simulation, measured)
        assert result["quantity"] == "change from air" and result["points"] == 3 and result["rms_of_peak"] < 0.005


def test_joined_cases_are_compared_each_by_its_own_reference(compare, foucault, model, tmp_path):
    def tilted(x):
        return lobes(x) + 40 + 90j + 0.01 * x
    write_scan(tmp_path / "whole.csv", POSITIONS[9:-9], tilted, change="")
    write_scan(tmp_path / "change.csv", POSITIONS[9:-9], lobes)
    foucault("import", "whole.csv", "--baseline", "-o", "less-line.h5", cwd=tmp_path)
    foucault("import", "less-line.h5", "change.csv", "-o", "changes.h5", cwd=tmp_path)
    assert [curve["rms_of_peak"] < 1e-4 for curve in compare(model, tmp_path / "changes.h5")["curves"]] == [True, True]
    foucault("import", "whole.csv", "change.csv", "-o", "mixed.h5", cwd=tmp_path)
    assert "compare them apart" in foucault("compare", model, tmp_path / "mixed.h5", code=2).stderr
