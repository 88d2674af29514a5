"""Whole studies."""
import json
import re
import resource

import numpy as np
import pytest

UNKNOWN_X_MM = [27.5, 20, 40, 15, 35]


@pytest.fixture(scope="module")
def demo(project):
    return (project / "scenarios/magnetic-plate.toml").read_text()


@pytest.fixture(scope="module")
def learner_alone(demo, tmp_path_factory):
    """The demo without its fit, which takes most of its time."""
    file = tmp_path_factory.mktemp("scenario") / "magnetic-plate.toml"
    file.write_text(demo.split("\n[fit]")[0])
    return file


@pytest.fixture(scope="module")
def classic(foucault, learner_alone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("classic")
    foucault("run", learner_alone, "-o", folder)
    return folder


def summary_of(folder):
    return json.loads((folder / "summary.json").read_text())


def test_the_classic_study_locates_the_unknowns_and_names_the_known(classic):
    assert sorted(file.name for file in classic.iterdir()) == [
        "model.h5", "report.html", "resolved-scenario.toml", "signals.h5", "summary.json"]
    summary = summary_of(classic)
    assert summary["training"]["cases"] == 30 and summary["known"]["accuracy"] == 1
    assert summary["mean_position_error_pitch"] < 0.08
    assert summary["published_mean_position_error_pitch"] == pytest.approx(0.28, abs=0.005)
    page = (classic / "report.html").read_text()
    assert all(text in page for text in ("Class map", "Training curve", "3.215", "dimensions are ours", "0 of 5"))
    assert "30 of 30" not in page


def test_the_classic_method_takes_a_shift_for_a_shape(foucault, demo, classic, tmp_path):
    (tmp_path / "slide.toml").write_text(demo.split("[[case]]")[0] + """[[case]]
        defects = [{ shape = "square", x_mm = [25, 26.5, 27.25, 27.5, 27.75, 30], top_mm = 2, width_mm = 6 }]""")
    foucault("simulate", "slide.toml", "-o", "slide.h5", cwd=tmp_path)
    answers = json.loads(foucault("infer", classic / "model.h5", tmp_path / "slide.h5", "--json").stdout)
    assert [answer["label"] for answer in answers] == ["square"] * 2 + ["right-triangle"] * 2 + ["square"] * 2


def test_the_demo_shows_the_model_fit_beside_the_learner_and_the_truth(foucault, project, classic, tmp_path):
    (tmp_path / "signals.h5").write_bytes((classic / "signals.h5").read_bytes())
    said = foucault("run", project / "scenarios/magnetic-plate.toml", "-o", tmp_path).stdout
    assert (tmp_path / "signals.h5").read_bytes() == (classic / "signals.h5").read_bytes()
    summary = summary_of(tmp_path)
    assert summary["tests"] == summary_of(classic)["tests"]
    assert summary["fit"]["named_right"] == 4 and summary["fit"]["mean_position_error_mm"] < 0.025
    for found, test in zip(summary["fit"]["tests"], summary["tests"], strict=True):
        if test["true"]["label"] == "hexagon":
            assert found["label"] in ("ellipse", "circle")
            continue
        assert found["label"] == test["true"]["label"]
        assert all(found[name] == pytest.approx(test["true"][name], abs=0.07) for name in found["intervals"])

    rows = [re.split(r" {2,}", line.strip()) for line in said.splitlines()]
    first = rows.index(["Case", "Answer by", "Class", "x_mm", "top_mm", "width_mm", "height_mm"])
    assert rows[first + 1:first + 3] == [["square-5.5", "truth", "square", "27.5", "2", "6", "6"],
                                         ["published", "square", "27.69"]]
    assert [row[:2] for row in rows[first + 3:first + 5]] == [["mlp-lvq", "right-triangle"], ["model fit", "square"]]
    assert "hexagon-4, by model fit: its shape is no candidate" in said and "whitening" not in said
    assert all(text in (tmp_path / "report.html").read_text() for text in ("Fitted outlines", "4 of 5"))


def test_the_fit_is_not_told_the_answer_by_a_name(foucault, learner_alone, tmp_path):
    text = re.sub(r'\[\[case]]\nname = "(hexagon|inverse|rectangle|circle).*\n.*\n.*\n.*\n|published = \[[^]]*]', "",
                  learner_alone.read_text())
    for name, shape in ("square-5.5", "circle"), ("other", "square"):
        text += f"""
            [[fit.case]]
            name = "{name}"
            defects = [{{ shape = "{shape}", x_mm = {{ min = 25, max = 30 }}, top_mm = 2, width_mm = 6 }}]"""
    (tmp_path / "study.toml").write_text(text)
    [found] = json.loads(foucault("run", "study.toml", "-o", "out", "--json", cwd=tmp_path).stdout)["fit"]["tests"]
    assert (found["label"], found["x_mm"]) == ("square", pytest.approx(27.5, abs=0.005))
    assert "[[fit.case]]" in (tmp_path / "out/resolved-scenario.toml").read_text()
    foucault("check", tmp_path / "out/resolved-scenario.toml")


def test_its_model_answers_another_solvers_signals_alike(foucault, project, classic):
    unknown = project / "tests/data/cases/magnetic-plate-unknown.csv"
    answers = json.loads(foucault("infer", classic / "model.h5", unknown, "--json").stdout)
    assert np.mean(np.abs([answer["x_mm"] for answer in answers] - np.array(UNKNOWN_X_MM))) < 0.08 * 5
    assert [a["x_mm"] for a in answers] == pytest.approx([a["x_mm"] for a in summary_of(classic)["tests"]], abs=0.02)
    known = json.loads(foucault("infer", classic / "model.h5", project / "tests/data/cases/magnetic-plate.csv",
                                "--json").stdout)
    assert [answer["label"] for answer in known] == [answer["case"].rpartition("-")[0] for answer in known]


def test_the_saved_model_and_train_repeat_the_study_exactly(foucault, classic, tmp_path):
    foucault("train", classic / "signals.h5", "-o", tmp_path / "model.h5", "--threads", 1)
    expected = [(test["x_mm"], test["label"]) for test in summary_of(classic)["tests"]]
    for model in classic / "model.h5", tmp_path / "model.h5":
        answers = json.loads(foucault("infer", model, classic / "signals.h5", "--json").stdout)[-5:]
        assert [answer["x_mm"] for answer in answers] == pytest.approx([x for x, _ in expected], abs=1e-10)
        assert [answer["label"] for answer in answers] == [label for _, label in expected]


def test_a_full_disk_leaves_no_mix_of_two_studies(foucault, learner_alone, classic, tmp_path):
    (tmp_path / "signals.h5").write_bytes((classic / "signals.h5").read_bytes())
    (tmp_path / "model.h5").write_text("earlier")
    room = (classic / "report.html").stat().st_size - 10_000  # enough for all but the report
    done = foucault("run", learner_alone, "-o", tmp_path, "--force", code=1,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "report.html: cannot write it" in done.stderr and (tmp_path / "model.h5").read_bytes() == b"earlier"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["model.h5", "signals.h5"]


def test_signals_are_used_again_until_the_cases_change(foucault, learner_alone, classic, tmp_path):
    text = learner_alone.read_text()
    database = tmp_path / "signals.h5"
    database.write_bytes((classic / "signals.h5").read_bytes())
    for old, new, is_reused in ("Voids in a", "<script>", True), ("turns = 100", "turns = 50", False):
        before = database.read_bytes()
        (tmp_path / "study.toml").write_text(text.replace(old, new))
        foucault("run", tmp_path / "study.toml", "-o", tmp_path)
        assert (database.read_bytes() == before) == is_reused
        assert ("&lt;script&gt; magnetic" in (tmp_path / "report.html").read_text()) == is_reused


@pytest.mark.parametrize("old, new, message", [
    ('"mlp-lvq"', '"mlp-lvk"', "mlp-lvq"),
    ('"detector.By"', '"detector.Bz"', "no channel 'detector.Bz'"),
    ('["x_mm", "label"]', '["x_mn"]', "did you mean 'x_mm'"),
    ('case = "circle-7"', 'case = "circle-8"', "circle-8"),
    ('shape = "ellipse", x_mm = { min = 5, max = 50 }, top_mm = { min = 1, max = 4 },', 'shape = "ellipse",',
     "fit.case[3].defects[0].top_mm is missing"),
    ('role = "test"', 'role = "train"', "fit has nothing to be fitted to"),
])
def test_a_faulty_study_is_refused_before_any_work(foucault, demo, tmp_path, old, new, message):
    (tmp_path / "study.toml").write_text(demo.replace(old, new))
    assert message in foucault("run", tmp_path / "study.toml", "-o", tmp_path / "out", code=2).stderr
    assert not (tmp_path / "out").exists()
    assert message in foucault("check", tmp_path / "study.toml", code=2).stderr


def test_the_tube_starter_learns_from_its_differential_channel(foucault, tmp_path):
    foucault("new", "tube", cwd=tmp_path)
    assert "outer-groove, inner-groove" in foucault("check", "tube.toml", cwd=tmp_path).stdout
    foucault("run", "tube.toml", "-o", "study", cwd=tmp_path)
    assert "lead-trail.Z" in foucault("info", "study/model.h5", cwd=tmp_path).stdout
    foucault("channels", "study/signals.h5", "--difference", "lead,trail", "-o", "formed.h5", cwd=tmp_path)
    from_coils, from_difference = (json.loads(foucault("infer", "study/model.h5", file, "--json", cwd=tmp_path).stdout)
                                   for file in ("study/signals.h5", "formed.h5"))
    assert from_coils == from_difference
    assert (from_coils[0]["label"], from_coils[0]["depth_mm"]) == ("outer-groove", pytest.approx(0.44, abs=0.03))


def test_the_fit_allows_for_the_errors_of_a_careful_bench(foucault, demo, tmp_path):
    text = demo.split("# Five unknown")[0] + "".join(f"""
        [[case]]
        role = "test"
        defects = [{{ shape = "circle", x_mm = {x}, top_mm = 2, width_mm = 6 }}]""" for x in range(20, 36, 2)) + """
        [study]
        method = "lda"
        targets = ["label"]
        [[fit.case]]
        defects = [{ shape = "circle", x_mm = { min = 15, max = 40 }, top_mm = 2, width_mm = { min = 4, max = 8 } }]"""
    (tmp_path / "study.toml").write_text(text)
    fits = json.loads(foucault("run", "study.toml", "-o", "out", "--json", cwd=tmp_path).stdout)["fit"]["tests"]
    assert sum(fit["intervals"]["width_mm"]["low"] < 6 < fit["intervals"]["width_mm"]["high"] for fit in fits) >= 6
