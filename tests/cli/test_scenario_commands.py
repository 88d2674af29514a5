"""The new, check, schema, info and completion commands, and the scenario's limits."""
import json
import resource
import subprocess
import tomllib
from pathlib import Path

import h5py
import jsonschema
import pytest

GEOMETRIES = ["planar", "tube", "plate"]


@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_a_starter_is_valid_and_never_replaces_a_file(foucault, tmp_path, geometry):
    foucault("new", "mine", "--geometry", geometry, cwd=tmp_path)
    assert f"a valid {geometry} scenario" in foucault("check", tmp_path / "mine.toml").stdout
    assert "would replace" in foucault("new", "mine.toml", cwd=tmp_path, code=2).stderr
    foucault("new", geometry, cwd=tmp_path)
    assert (tmp_path / f"{geometry}.toml").read_text() == (tmp_path / "mine.toml").read_text()


def test_check_shows_the_skin_depth_and_the_job(foucault, project):
    said = foucault("check", project / "tests/data/cases/team15-900hz.toml").stdout
    assert "skin depth 3.033 mm at 900 Hz" in said and "likely time" in said
    said = foucault("check", project / "tests/data/cases/magnetic-plate.toml").stdout
    assert "30 cases of 30 readings, from 3 specimens" in said


def test_the_schema_and_the_reference_page_are_current(foucault, project):
    assert foucault("schema").stdout == (project / "docs/scenario.schema.json").read_text(), "run scripts/update-schema"
    assert foucault("schema", "--markdown").stdout == (project / "docs/reference/scenario-keys.md").read_text()


def test_the_schema_takes_our_scenarios_and_refuses_faults(foucault, project):
    schema = json.loads(foucault("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    for folder in ("scenarios", "tests/data/cases", "cli/assets"):
        for file in (project / folder).rglob("*.toml"):
            validator.validate(tomllib.loads(file.read_text()))
    good = (project / "tests/data/cases/lap-joint.toml").read_text()
    for right, wrong in [("turns", "turn"), ("= 200", "= -200"), ("= 200", "= {min = 1}"), ('"circle"', '"round"')]:
        assert not validator.is_valid(tomllib.loads(good.replace(right, wrong)))


def test_info_describes_databases_tables_and_models(foucault, project, tmp_path):
    signals, model = tmp_path / "signals.h5", tmp_path / "model.h5"
    foucault("simulate", project / "tests/data/cases/magnetic-plate.toml", "-o", signals, "--tolerance", 0.01)
    said = foucault("info", signals).stdout
    assert "simulated signals of 30 cases" in said and "square (10)" in said and "x_mm = 5 to 50" in said
    assert tomllib.loads(foucault("info", signals, "--scenario").stdout)["tolerance"] == 0.01
    assert "driver.Z, pickup.V" in foucault("info", project / "tests/data/cases/lap-joint.csv").stdout
    foucault("train", signals, "-o", model, "--method", "kpca-elm")
    assert "label by kpca-elm" in foucault("info", model).stdout

    for file in (signals, model):
        file.write_bytes(file.read_bytes()[:-100])
        assert "truncated" in foucault("info", file, code=2).stderr
    h5py.File(signals, "w").close()
    assert "another program's HDF5" in foucault("info", signals, code=2).stderr


@pytest.mark.parametrize("typed, completed", [("sim", "simulate"), ("simulate --tol", "--tolerance"),
                                              ("merge --o", "--output"), ("check scen", "")])
def test_bash_completes_commands_and_options(program, typed, completed):
    script = 'source <("$0" completion); COMP_WORDS=("$0" "$@"); COMP_CWORD=$#; _foucault; echo "${COMPREPLY[@]}"'
    assert subprocess.check_output(["bash", "-c", script, program, *typed.split()], text=True).strip() == completed


PAST_THE_LIMITS = {
    "positions": lambda text: text.replace("step = 2", "step = 1e-9"),
    "raster": lambda text: text.replace("planar", "plate")
                               .replace("step = 2 }", "step = 1e-3 }\nz_mm = {from = 0, to = 9, step = 1e-3}"),
    "readings": lambda text: text.replace("step = 2", "step = 3e-5"),
    "frequencies": lambda text: text.replace("[1000.0, 5000.0]", str(list(range(1, 20_000)))),
    "cases": lambda text: text + "[[case]]\ncount = 9000000\n" * 2,
    "grid": lambda text: text.replace("thickness_mm = 1.5", "thickness_mm = {from = 2, to = 3, count = 9000}")
                             .replace("turns = 200", "turns = {from = 1, to = 9000, step = 1}"),
    "vertices": lambda text: text.replace("[-3, 1], ", "[-3, 1], " * 5000),
    "defects": lambda text: text + "[[case]]\n" + "[[case.defects]]\n" * 500,
    "layers": lambda text: text + "[[layer]]\n" * 500,
    "file size": lambda text: text + "#" * 20_000_000,
    "dotted keys": lambda text: "a." * 1_000_000 + "a = 1\n" + text,
    "brackets": lambda text: "a = " + "[" * 1_000_000 + text,
}


@pytest.mark.parametrize("limit", PAST_THE_LIMITS)
def test_a_scenario_past_a_limit_is_refused_within_2_gb(foucault, program, project, tmp_path, limit):
    def cap_memory():
        if b"__asan_init" not in Path(program).read_bytes():  # AddressSanitizer reserves terabytes
            resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    file = tmp_path / "large.toml"
    file.write_text(PAST_THE_LIMITS[limit]((project / "tests/data/cases/lap-joint.toml").read_text()))
    said = foucault("check", file, code=2, preexec_fn=cap_memory).stderr
    assert "large.toml" in said and ("limit" in said or "maximum nested value depth" in said)


CORE = "{ inner_radius_mm = 0, outer_radius_mm = 1, height_mm = 3, relative_permeability = 500"
COIL = "{ inner_radius_mm = 1.1, outer_radius_mm = 1.4, height_mm = 1, turns = 50, current_a = 1"
PLATE = 'geometry = "plate"\nfrequencies_hz = [1e4]\nlayer = [{ thickness_mm = 3, conductivity_s_per_m = 2e7 }]\n'
LEANING = '{ shape = "slot", length_mm = 4, width_mm = 0.2, depth_mm = 1, lean_deg = 20 }'
PIT = '{ shape = "pit", x_mm = 2, diameter_mm = 2, depth_mm = 1 }'
UNSOLVABLE = {
    "all but touch": f"{PLATE}probe.lift_off_mm = 1\nprobe.coil = [{COIL}, y_mm = 3.5 }}]\n"
                     f"probe.core = [{CORE} }}, {CORE}, x_mm = 2.01 }}]\n",
    "make it upright": f"{PLATE}probe.lift_off_mm = 1\nprobe.coil = [{COIL} }}]\n"
                       f"[[case]]\ndefects = [{LEANING}, {PIT}]\n",
}


@pytest.mark.parametrize("cause", UNSOLVABLE)
def test_check_refuses_what_only_the_solver_finds_fault_with(foucault, program, tmp_path, cause):
    file = tmp_path / "hard.toml"
    file.write_text(UNSOLVABLE[cause])
    refusal = subprocess.run([program, "simulate", file, "-o", tmp_path / "hard.csv"], capture_output=True, text=True)
    assert cause in refusal.stderr
    checked = foucault("check", file, code=refusal.returncode)
    assert (checked.stdout, checked.stderr) == ("", refusal.stderr)


def test_check_warns_once_of_each_doubt_and_of_cases_that_would_be_left_out(foucault, tmp_path):
    file = tmp_path / "mixed.toml"
    file.write_text(UNSOLVABLE["make it upright"].replace("2e7", "20") + '[[case]]\nname = "sound"\ndefects = []\n')
    said = foucault("check", file).stderr
    assert said.count("make it upright") == 1 and said.count("MS/m") == 1
