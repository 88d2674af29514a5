"""Files that each released format version wrote still open, whole. They are never regenerated."""
import csv
import json
from pathlib import Path

import pytest

STORED = Path(__file__).parents[1] / "data/stored"


def named(files):
    return pytest.mark.parametrize("file", sorted(files), ids=lambda file: f"{file.parent.name}/{file.stem}")


def rows_of(table):
    with open(table, newline="") as file:
        return list(csv.DictReader(file))


def leaves(value, path=""):
    if not isinstance(value, (dict, list)):
        return {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {key: leaf for name, item in items for key, leaf in leaves(item, f"{path}/{name}").items()}


@named(STORED.glob("*/*.csv"))
def test_stored_signals_hold_what_they_held(foucault, tmp_path, file):
    for source in file.with_suffix(".h5"), file:
        foucault("import", source, "-o", tmp_path / "now.csv")
        now, then = rows_of(tmp_path / "now.csv"), rows_of(file)
        assert now[0].pop("history").removesuffix(f" | taken from {source.name}") == then[0].pop("history")
        assert now == then


@named(STORED.glob("*/*.json"))
def test_a_stored_model_answers_as_it_did(foucault, file):
    answers = json.loads(foucault("infer", file.with_suffix(".h5"), file.with_name("signals.h5"), "--json").stdout)
    then = leaves(json.loads(file.read_text()))
    now = leaves(answers[::4])
    assert {key: now[key] for key in then} == pytest.approx(then, abs=1e-6)


@named(STORED.glob("*/signals.h5"))
def test_a_stored_database_still_trains_by_its_own_scenario(foucault, tmp_path, file):
    summary = json.loads(foucault("train", file, "-o", tmp_path / "model.h5", "--method", "lda", "--json").stdout)
    assert (summary["cases"], summary["data"]) == (14, "simulated")
