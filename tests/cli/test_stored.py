"""Files that each released format version wrote still open, whole. They are never regenerated."""
import csv
import json
from pathlib import Path

import pytest

STORED = Path(__file__).parents[1] / "data/stored"
FACTS = STORED / "version-1/facts"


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
        foucault("import", source, "-o", tmp_path / "now.csv", "--force")
        now, then = rows_of(tmp_path / "now.csv"), rows_of(file)
        assert now[0]["history"] == then[0]["history"]
        kept = [key for key in then[0] if "format_version" in then[0] or key not in ("origin", "history")]
        assert [[row[key] for key in kept] for row in now] == [[row[key] for key in kept] for row in then]
        assert {row["origin"] for row in now} == {"virtual bench" if file.stem == "scan" else "simulated"}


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


@pytest.fixture
def migrated(foucault, tmp_path):
    """The first row of each case, frequency and channel of a file of version 1, as it is written today."""
    def rows(name):
        foucault("import", FACTS / name, "-o", tmp_path / f"{name}.csv")
        found = rows_of(tmp_path / f"{name}.csv")
        return {(row["case"], row["frequency_hz"], row["channel"]): row for row in reversed(found)}
    return rows


def test_version_1_gives_its_unit_by_its_scenario_and_only_open_defects_keep_a_depth(migrated):
    rows = migrated("plain.h5")
    assert {row["unit"] for row in rows.values()} == {"ohm/m"}
    sizes = {case: [row[key] for key in ("top_mm", "height_mm", "depth_mm")] for (case, _, _), row in rows.items()}
    assert sizes == {"open": ["2", "1", "1"], "buried": ["0.5", "1", ""]}
    [slot] = migrated("slot.csv").values()
    assert (slot["depth_mm"], slot["height_mm"], slot["unit"]) == ("5", "5", "")


def test_version_1_gives_derived_channels_as_deriving_them_today_does(foucault, migrated, tmp_path):
    foucault("channels", FACTS / "plain.h5", "--difference", "lead,trail", "--ring-case", "open", "--lift-off",
             FACTS / "gaps.csv", "-o", tmp_path / "today.csv")
    then = migrated("derived.csv")
    for row in rows_of(tmp_path / "today.csv"):
        old = then[row["case"], row["frequency_hz"], row["channel"]]
        for key in "made_from", "subtracted", "mixed_with_hz", "rotated":
            assert old[key] == row[key]
        for key in "mix_re", "mix_im", "mix_conj_re", "mix_conj_im", "rotation_rad":
            assert float(old[key]) == pytest.approx(float(row[key]), abs=1e-4)  # the history has 0.01 degrees
    assert (old["made_from"], old["subtracted"], old["mixed_with_hz"]) == ("lead.Z", "trail.Z", "2000")


def test_version_1_gives_corrections_and_finds_which_joined_case_has_the_baseline(migrated):
    first, second = (row for _, row in sorted(migrated("joined.h5").items()))
    assert (first["reference"], second["reference"]) == ("baseline", "none")
    assert (first["origin"], first["stray_capacitance_pf"], first["wire_resistance_ohm"]) == ("measured", "20", "1.5")
    [calibrated] = migrated("calibrated.csv").values()
    assert float(calibrated["notch_gain_re"]) == pytest.approx(1, abs=1e-3)


def test_a_journal_of_version_1_imports(migrated):
    assert {(row["channel"], row["quantity"]) for row in migrated("scan.h5.journal.csv").values()} == {("coil.Z", "Z")}
