"""What is known of a signal survives what users do to its file: joining, sorting, deleting and filtering."""
import json
import re
import shutil
from pathlib import Path

import h5py
import numpy as np
import pandas
import pytest
import xarray

DATA = Path(__file__).parents[1] / "data"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return Path(shutil.copytree(DATA / "history", tmp_path_factory.mktemp("facts"), dirs_exist_ok=True))


@pytest.fixture(scope="module")
def run(foucault, folder):
    return lambda line, code=0: foucault(*line.split(), code=code, cwd=folder)


@pytest.fixture(scope="module")
def table_of(run, folder):
    """Any signals as foucault reads them."""
    def read(name):
        run(f"import {name} -o as-read.csv --force")
        return pandas.read_csv(folder / "as-read.csv", float_precision="round_trip").drop(columns="history")
    return read


def same_rows(found, expected):
    order = [key for key in ("case", "frequency_hz", "time_s", "x_mm", "channel") if key in expected]
    found, expected = (table.dropna(axis=1, how="all").sort_values(order, ignore_index=True)
                       for table in (found, expected))
    pandas.testing.assert_frame_equal(found, expected, check_like=True, check_dtype=False, rtol=1e-12)


def sizes(done, *keys):
    return [[fit["parameters"][f"defects.0.{key}"]["value"] for key in keys] for fit in json.loads(done.stdout)]


def test_deleting_the_first_case_changes_nothing_for_the_second(run, folder):
    run("import scan-a.csv scan-b.csv --baseline -o both.csv")
    lines = (folder / "both.csv").read_text().splitlines(keepends=True)
    (folder / "rest.csv").write_text("".join(line for line in lines if not line.startswith("scan-a,")))
    assert sizes(run("invert notch.toml rest.csv --json"), "height_mm") == [[pytest.approx(1.2, abs=0.003)]]


@pytest.mark.parametrize("kind", ["csv", "h5"])
def test_the_wire_is_not_taken_out_twice(run, kind):
    run(f"import scan-a.csv --wire-resistance-ohm 5 -o once.{kind}")
    done = run(f"import once.{kind} --wire-resistance-ohm 5 -o twice.{kind}", code=2)
    assert "a wire resistance of 5 ohm was already taken out of case 'scan-a'" in done.stderr


@pytest.mark.parametrize("kind", ["csv", "h5"])
def test_a_planar_problem_reads_per_metre_in_both_formats(run, folder, project, kind):
    run(f"simulate {project}/scenarios/lap-joint.toml -o lap-joint.{kind}")
    run(f"report lap-joint.{kind} -o lap-joint.html")
    assert set(re.findall(r"ΔR \(.?(Ω[^)]*)\)", (folder / "lap-joint.html").read_text())) == {"Ω/m"}
    names = pandas.read_csv(folder / "lap-joint.csv").channel
    run(f"import scan-a.csv --channel {names[0]} -o real-{kind}.h5")
    done = run(f"import lap-joint.{kind} real-{kind}.h5 -o x.h5", code=2)
    assert "an impedance in Ω, but an impedance in Ω/m" in done.stderr


@pytest.fixture(scope="module")
def mixed(run, folder, table_of):
    """A rotated difference beside its coils, at two frequencies, in cases with different corrections."""
    facts = DATA / "stored/version-1/facts"
    run(f"import {facts}/plain.h5 --baseline --wire-resistance-ohm 1 -o corrected.h5")
    run(f"import {facts}/plain.h5 corrected.h5 -o four.h5")
    for kind in "h5", "csv":
        run(f"channels four.h5 --difference lead,trail --lift-off {facts}/gaps.csv -o mixed.{kind}")
    table = table_of("mixed.h5")
    assert set(table.reference) == {"none", "baseline"} and table.rotation_rad.notna().all()
    return table


def save(dataset, file):
    dataset.to_netcdf(file, engine="h5netcdf", invalid_netcdf=True)


XARRAY_EDITS = {
    "nothing": (lambda s: s, "x_mm == x_mm"),
    "cases": (lambda s: s.isel(case=[3, 0]), "case in ['open', 'corrected-buried']"),
    "positions": (lambda s: s.sel(position=slice(-3, 3)), "abs(x_mm) <= 3"),
    "one case": (lambda s: s.sel(case="corrected-open"), "case == 'corrected-open'"),
    "one of each": (lambda s: s.isel(case=2, frequency=1, position=0, channel=2),
                    "case == 'corrected-open' and frequency_hz == 8000 and x_mm == -6 and subtracted == 'trail.Z'"),
    "masked cases": (lambda s: s.where(s.reference == "baseline", drop=True), "reference == 'baseline'"),
    "masked positions": (lambda s: s.where(s.x_mm > 0, drop=True), "x_mm > 0"),
    "masked in place": (lambda s: s.where(s.x_mm > 0), "x_mm > 0"),
    "masked channels": (lambda s: s.where(s.subtracted == "", drop=True), "subtracted != 'trail.Z'"),
    "transposed": (lambda s: s.transpose("channel", "position", ...), "x_mm == x_mm"),
    "reversed": (lambda s: s.sortby("frequency", ascending=False), "x_mm == x_mm"),
    "swapped": (lambda s: s.swap_dims(position="x_mm"), "x_mm == x_mm"),
    "without attributes": (lambda s: xarray.Dataset(s.data_vars), "x_mm == x_mm"),
    "joined cases": (lambda s: xarray.concat([s.isel(case=i) for i in (2, 0, 1, 3)], "case"), "x_mm == x_mm"),
    "joined frequencies": (lambda s: xarray.concat([s.isel(frequency=[i]) for i in (0, 1)], "frequency"),
                           "x_mm == x_mm"),
    "joined grids": (lambda s: xarray.concat([s.isel(case=[0], position=[0, 1]),
                                              s.isel(case=[2], position=[1, 2])], "case"),
                     "case == 'open' and x_mm < 0 or case == 'corrected-open' and -3 <= x_mm <= 0"),
}


@pytest.mark.parametrize("edit, rows", XARRAY_EDITS.values(), ids=XARRAY_EDITS)
def test_a_database_keeps_its_facts_through_xarray(mixed, folder, table_of, edit, rows):
    with xarray.open_dataset(folder / "mixed.h5", engine="h5netcdf") as signals:
        save(edit(signals), folder / "edited.h5")
    same_rows(table_of("edited.h5"), mixed.query(rows, engine="python"))


def test_xarray_keeps_the_scenario_the_probe_and_the_history_until_it_joins_another_probe(run, folder, mixed):
    run("import scan-a.csv --channel lead --baseline -o other.h5")
    with xarray.open_dataset(folder / "corrected.h5", engine="h5netcdf") as signals:
        save(signals.isel(case=[1]), folder / "part.h5")
        save(xarray.concat([signals, signals], "case"), folder / "twice.h5")
        with xarray.open_dataset(folder / "other.h5", engine="h5netcdf") as other:
            per_metre = other.assign_coords(unit=("channel", ["ohm/m"]))
            lead = signals[["base", "delta"]].sel(channel=["lead.Z"])
            save(xarray.concat([lead, per_metre], "case"), folder / "two.h5")
    for words in "wire resistance: 1 ohm removed", "probe.coil.0.turns = 100", "baseline (1)":
        assert words in run("info part.h5").stdout
    assert run("info part.h5 --scenario").stdout == run("info corrected.h5 --scenario").stdout
    run("import twice.h5 -o twice.csv")
    assert list(pandas.read_csv(folder / "twice.csv").case.unique()) == ["open", "buried", "open-2", "buried-2"]
    described = run("info two.h5").stdout
    assert "measured (1), simulated (2)" in described and "turns" not in described
    assert "holds no scenario" in run("info two.h5 --scenario", code=2).stderr


@pytest.mark.parametrize("edit, message", [
    (lambda s: s.isel(frequency=0, drop=True), "it has no 'frequency_hz'; in xarray, keep the coordinates"),
    (lambda s: s.drop_vars("base"), "it has no 'base'"),
    (lambda s: s.assign(delta=abs(s.delta)), "'delta' is real"),
    (lambda s: xarray.concat([s, s.assign(delta=2 * s.delta)], "day"), "'delta' varies along 'day'")])
def test_what_xarray_has_made_into_something_else_is_refused_with_the_cause(run, folder, mixed, edit, message):
    with xarray.open_dataset(folder / "mixed.h5", engine="h5netcdf") as signals:
        save(edit(signals), folder / "edited.h5")
    assert message in run("info edited.h5", code=2).stderr


def test_version_1_saved_by_xarray_has_lost_its_corrections_and_is_told_the_way(run, folder):
    with xarray.open_dataset(DATA / "stored/version-1/facts/joined.h5", engine="h5netcdf") as signals:
        save(signals, folder / "edited.h5")
    assert "foucault import OLD.h5 -o NEW.h5" in run("info edited.h5", code=2).stderr


def test_a_table_keeps_its_facts_through_pandas(mixed, folder, table_of):
    table = pandas.read_csv(folder / "mixed.csv")
    kept = table.sample(frac=0.3, random_state=1)
    for dropped in [], ["format_version", "history"]:
        kept[kept.columns[::-1]].drop(columns=dropped).to_csv(folder / "edited.csv", sep=";", decimal=",")
        same_rows(table_of("edited.csv"), mixed.loc[kept.index])


@pytest.mark.parametrize("other, facts", [
    ("own-table.csv", {"mine": ["", "none"]}),
    (DATA / "stored/version-1/facts/calibrated.csv", {"scan-b": ["measured", "baseline"]})])
def test_a_users_own_table_and_one_of_version_1_join_a_new_one_in_pandas(run, folder, table_of, other, facts):
    run("import scan-a.csv --air scan-b.csv --channel coil -o new.csv --force")
    pandas.concat([pandas.read_csv(folder / file) for file in ("new.csv", other)]).to_csv(folder / "all.csv")
    found = table_of("all.csv").groupby("case").first()[["origin", "reference"]].fillna("")
    assert found.T.to_dict("list") == {"scan-a": ["measured", "air"], **facts}


def test_pulses_are_stored_joined_selected_and_described(run, folder, table_of):
    text = "case,time_s,x_mm,channel,base,delta\n" + "".join(
        f"{{0}},{time},0,{coil}.V,{-sign * (1 - time)},{sign * time}\n" for time in (0, 0.25, 0.5)
        for sign, coil in ((1, "up"), (2, "down")))
    for name in "pq":
        (folder / f"{name}.csv").write_text(text.format(name))
    run("import p.csv q.csv -o pulses.h5")
    assert "times         0, 0.25, 0.5 s" in run("info pulses.h5").stdout
    run("channels pulses.h5 --difference up,down --keep up-down -o bridge.h5")
    with h5py.File(folder / "bridge.h5") as file:
        assert file["delta"].dtype == float and file["delta"][1, :, 0, 0].tolist() == [0, -0.25, -0.5]
    with xarray.open_dataset(folder / "pulses.h5", engine="h5netcdf") as signals:
        save(signals.sel(time=slice(0.1, 1)), folder / "late.h5")
    same_rows(table_of("late.h5"), table_of("pulses.h5").query("time_s > 0"))
    for line in ("invert notch.toml {}", "compare notch.toml {}", "channels {0} --lift-off {0} -o x.h5",
                 "import {} --drift -o x.h5"):
        assert "pulses.h5: it holds traces over time, and " in run(line.format("pulses.h5"), code=2).stderr


def test_three_probes_in_one_file_are_each_turned_by_their_own_angle(run, folder):
    (folder / "sound.toml").write_text((folder / "three-probes-lift-off.toml").read_text().replace("[0.3,0.35]", "0.3"))
    run("simulate sound.toml -o probes.h5")
    run("simulate three-probes-lift-off.toml -o lift-off.h5")
    run("channels probes.h5 --lift-off lift-off.h5 -o turned.csv")
    rows = pandas.read_csv(folder / "turned.csv").query("frequency_hz == 500")
    angles = np.degrees(rows.groupby("probe.coil.0.outer_radius_mm").rotation_rad.first())
    assert list(abs(angles)) == pytest.approx([15, 22, 28], abs=0.6)
