"""Slips on the command line: an output that names an original, and operands in the wrong place."""
import re
from pathlib import Path

import pytest

EXPORTS = sorted((Path(__file__).parents[1] / "data/formats").iterdir())
DATA = Path(__file__).parents[1] / "data"
TABLE = "f (Hz),R (ohm),X (ohm)\n1000,3,4\n2000,3,8\n"
ACQUIRED = ("case,frequency_hz,x_mm,channel,base_re,base_im,delta_re,delta_im,origin,history\n"
            "scan,1000,0,coil.Z,3,4,0,0,simulated,acquired with 'VIRTUAL' at 0.5 V\n")
ALLOY = """geometry = "plate"
frequencies_hz = [1000, 10000, 100000]
[[layer]]
thickness_mm = 10
conductivity_s_per_m = {{ min = {0}e6, max = {0}.5e6 }}
[probe]
lift_off_mm = {{ min = 0.2, max = 0.3 }}
[[probe.coil]]
name = "coil"
inner_radius_mm = 2
outer_radius_mm = 4
height_mm = 3
turns = 150
current_a = 0.01
[[case]]
name = "alloy"
label = "alloy-{0}"
count = 12
[study]
method = "{1}"
"""


@pytest.fixture
def run(foucault, tmp_path):
    (tmp_path / "lab.csv").write_text(TABLE)
    (tmp_path / "a.toml").write_text(ALLOY.format(17, "elm"))
    return lambda line, code=0: foucault(*line.split(), code=code, cwd=tmp_path)


@pytest.fixture
def refused(run, tmp_path):
    def check(line, file):
        before = (tmp_path / file).read_bytes()
        assert f"{file}: the output would replace" in run(line, code=2).stderr
        assert (tmp_path / file).read_bytes() == before
    return check


@pytest.mark.parametrize("export", EXPORTS, ids=lambda path: path.name)
def test_an_export_of_any_format_is_kept(refused, tmp_path, export):
    (tmp_path / "raw.csv").write_bytes(export.read_bytes())
    refused("import -o raw.csv lab.csv", "raw.csv")


@pytest.mark.parametrize("line", [
    "simulate a.toml -o raw.csv", "merge lab.csv -o raw.csv", "train lab.csv -o raw.csv", "channels lab.csv -o raw.csv",
    "report lab.csv -o raw.html", "compare lab.csv lab.csv -o raw.html", "invert a.toml lab.csv -o raw.html",
    "fields a.toml -o raw.vtu", "report a.toml -o raw.html", "new raw.toml", "acquire a.toml -o raw.csv"])
def test_no_command_replaces_a_lab_table(refused, tmp_path, line):
    (tmp_path / line.split()[-1]).write_text(TABLE)
    refused(line, line.split()[-1])


def test_every_command_with_an_output_takes_force(run):
    helps = [run(f"{name} --help").stdout for name in re.findall(r"^  ([a-z-]+) ", run("--help").stdout, re.MULTILINE)]
    assert [text.split("\n")[0] for text in helps if ("--output" in text) != ("--force" in text)] == []
    assert sum("--force" in text for text in helps) >= 12


OTHER_FILES = {
    "own table": (DATA / "history/own-table.csv").read_bytes(),
    "own table that says simulated": ACQUIRED.replace(",history", "").partition(",acquired")[0].encode() + b"\n",
    "journal": (DATA / "stored/version-1/facts/scan.h5.journal.csv").read_bytes(),
    "virtual scan": ACQUIRED.encode(),
    "no units": b"f,R,X\n1000,3,4\n",
    "UTF-16": TABLE.encode("utf-16"),
    "workbook": b"PK\x03\x04" + bytes(100),
    "note": b"to do: 1, 2, 3\n",
    "scenario": ALLOY.encode(),
    "damaged database": (DATA / "stored/version-1/signals.h5").read_bytes()[:5000],
    "simulation with a scan below it": (DATA / "stored/version-1/signals.csv").read_bytes() + ACQUIRED.encode(),
}


@pytest.mark.parametrize("content", OTHER_FILES.values(), ids=OTHER_FILES)
def test_what_is_not_foucaults_own_to_make_again_takes_force(run, refused, tmp_path, content):
    (tmp_path / "raw.csv").write_bytes(content)
    for command in "import lab.csv", "train lab.csv", "merge lab.csv":
        refused(f"{command} -o raw.csv", "raw.csv")
    run("import lab.csv -o raw.csv --force")
    assert "measured" in (tmp_path / "raw.csv").read_text()


@pytest.mark.parametrize("file", ["scan.h5", "scan.csv"])
@pytest.mark.parametrize("source", [TABLE, ACQUIRED])
def test_measured_signals_give_way_to_nothing(run, refused, tmp_path, file, source):
    (tmp_path / "lab.csv").write_text(source)
    run(f"import lab.csv -o {file}")
    for command in "import lab.csv", "channels lab.csv", "simulate a.toml", "merge lab.csv", "train lab.csv":
        refused(f"{command} -o {file}", file)


def test_not_even_force_replaces_an_input(refused, tmp_path):
    (tmp_path / "list.csv").write_text("file,label\nlab.csv,a\n")
    (tmp_path / "link.csv").symlink_to("lab.csv")
    for line in "import link.csv", "import --list list.csv", "import list.csv --air lab.csv", "train lab.csv":
        refused(f"{line} -o lab.csv --force", "lab.csv")


@pytest.mark.parametrize("file", ["signals.h5", "model.h5", "report.html", "summary.json", "resolved-scenario.toml"])
def test_a_study_keeps_the_users_files_of_its_names(refused, tmp_path, file):
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / file).write_text(TABLE)
    refused("run a.toml -o study", f"study/{file}")


def test_empty_files_and_earlier_outputs_of_one_kind_are_replaced(run, refused, tmp_path):
    for line in ("simulate a.toml -o s.csv", "simulate a.toml -o s.h5", "train s.h5 -o m.h5", "report s.h5 -o r.html",
                 "import s.h5 -o copy.csv", f"fields {DATA}/history/notch.toml -o f.vtu"):
        output = tmp_path / line.split()[-1]
        output.touch()
        run(line)
        run(line)
        assert output.stat().st_size > 1000
    refused("train s.csv -o s.h5", "s.h5")
    refused("simulate a.toml -o m.h5", "m.h5")
    for old in "signals.h5", "signals.csv":
        (tmp_path / old).write_bytes((DATA / "stored/version-1" / old).read_bytes())
        run(f"import s.h5 -o {old}")


def test_a_huge_table_is_refused_at_once(run, tmp_path):
    run("import lab.csv -o big.csv")
    with open(tmp_path / "big.csv", "a") as file:
        file.truncate(3 << 30)
    assert "would replace" in run("simulate a.toml -o big.csv", code=2).stderr


def test_a_file_in_the_wrong_place_is_called_what_it_is(run):
    run("simulate a.toml -o s.h5")
    run("train s.h5 -o m.h5")
    for line in "compare s.h5 a.toml", "train a.toml -o x.h5", "info a.toml", "infer m.h5 a.toml":
        assert "a.toml: this is a scenario, and signals" in run(line, code=2).stderr
    assert "a foucault signals file (HDF5), and a scenario" in run("invert s.h5 a.toml", code=2).stderr
    assert "a foucault model file (HDF5), and a scenario" in run("check m.h5", code=2).stderr


def test_alloys_are_learnt_from_a_scenario_for_each(run, refused, tmp_path):
    (tmp_path / "b.toml").write_text(ALLOY.format(25, "svm"))
    for name in "ab":
        run(f"simulate {name}.toml -o {name}.h5")
        run(f"simulate {name}.toml -o {name}-part.h5 --shard 1/2")
    for files, method in ("a.h5 b.h5", "elm"), ("b.h5 a.h5", "svm"):
        assert "repeatability" not in run(f"train {files} -o m.h5").stdout
        assert f"label by {method}" in run("info m.h5").stdout
    answers = run("infer m.h5 a.h5 b.h5 --json").stdout
    assert answers.count('"label": "alloy-17"') == answers.count('"label": "alloy-25"') == 12
    refused("train a.h5 b.h5 -o b.h5", "b.h5")
    for files in "a.h5 b.h5", "a-part.h5 b-part.h5", "lab.csv":
        assert "foucault import" in run(f"merge {files} -o all.h5", code=2).stderr
