"""Each job's starter does what its opening comment says, and the help leads a new user to it."""
import json
import re
import shlex
from pathlib import Path

import pytest
import xarray

STARTERS = sorted((Path(__file__).resolve().parents[2] / "cli/assets").glob("*/*.toml"))
JOBS = [file.stem for file in STARTERS if file.parent.name == "jobs"]


def assert_fits_find_what_was_drawn(fits, database):
    with xarray.open_dataset(database, engine="h5netcdf") as signals:
        assert len(fits) == signals.sizes["case"]
        for fit in fits:
            assert fit["parameters"] and not fit["doubts"]
            for key, found in fit["parameters"].items():
                drawn = float(signals.parameters.sel(case=fit["case"], parameter=key))
                assert found["value"] == pytest.approx(drawn, rel=0.01), key  # the tolerance of a 3D solve


@pytest.mark.parametrize("job", JOBS)
def test_the_commands_in_a_starter_lead_to_a_report(foucault, tmp_path, job):
    foucault("new", job, cwd=tmp_path)
    foucault("new", "mine", "--job", job, cwd=tmp_path)
    text = (tmp_path / f"{job}.toml").read_text()
    assert text == (tmp_path / "mine.toml").read_text()
    for command in map(shlex.split, re.findall(r"^#   foucault (.*)", text, re.MULTILINE)):
        if command[0] == "invert":
            fits = json.loads(foucault(*command, "--json", cwd=tmp_path).stdout)
            assert_fits_find_what_was_drawn(fits, tmp_path / command[2])
        else:
            assert "warning" not in foucault(*command, cwd=tmp_path).stderr
    assert len(list(tmp_path.glob("*.html"))) == 1


def test_the_help_lists_every_starter_with_its_first_line(foucault):
    listed = dict(re.findall(r"^  ([a-z][a-z-]*)  +(.*)", foucault("new", "--help").stdout, re.MULTILINE))
    assert listed == {file.stem: file.read_text().partition("\n")[0].removeprefix("# ") for file in STARTERS}


def test_two_starters_or_an_unknown_one_are_refused(foucault, tmp_path):
    assert "leave out --probe" in foucault("new", "a", "--job", "pod", "--probe", "array", cwd=tmp_path, code=2).stderr
    assert "fastener" in foucault("new", "a", "--job", "fastner", cwd=tmp_path, code=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_the_help_groups_the_commands_by_job(foucault):
    groups = {block.partition("\n")[0]: re.findall(r"^  ([a-z-]+) ", block, re.MULTILINE)
              for block in foucault("--help").stdout.split("\n\n")}
    assert groups["Use machine learning"][:3] == ["run", "train", "infer"]
    assert groups["Describe and simulate an inspection"][0] == "new"
