"""Slots in plates against independent solvers and published findings."""
import csv
import sys
import tomllib

import numpy as np
import pytest
import tomli_w


@pytest.fixture(scope="module")
def bench(project):
    sys.path.insert(0, str(project / "bench"))
    import common
    import slot_campaign
    return common, slot_campaign


def rows_of(file):
    with open(file) as table:
        return list(csv.DictReader(table))


def deltas(rows):
    return np.array([complex(float(row["delta_re"]), float(row["delta_im"])) for row in rows])


@pytest.fixture
def team15(project):
    return tomllib.loads((project / "scenarios/team15-900hz.toml").read_text())


@pytest.fixture
def simulate(foucault, tmp_path):
    def run(scenario, *options):
        (tmp_path / "plate.toml").write_text(tomli_w.dumps(scenario))
        foucault("simulate", tmp_path / "plate.toml", "-o", tmp_path / "plate.csv", *options)
        return rows_of(tmp_path / "plate.csv")
    return run


@pytest.mark.parametrize("name, limit", [("team15-900hz", 4e-4), ("team15-7khz", 2e-3)])
def test_team15_matches_the_reference(foucault, project, bench, tmp_path, name, limit):
    common, _ = bench
    done = foucault("simulate", project / f"scenarios/{name}.toml", "-o", tmp_path / "result.csv", "--verify")
    deviation, base = common.scan_errors(tmp_path / "result.csv", common.CASES / f"{name}.csv")
    assert deviation <= limit and base <= 1e-5
    assert "verified" in done.stdout


def peak_count(values):
    return int(np.sum((values[1:-1] > values[:-2]) & (values[1:-1] >= values[2:]) & (values[1:-1] > values.max() / 2)))


def test_aluminium_slots_match_the_reference_and_the_published_shapes(foucault, bench, tmp_path):
    common, _ = bench
    foucault("simulate", common.CASES / "aluminium-slots.toml", "-o", tmp_path / "result.csv")
    assert max(common.scan_errors(tmp_path / "result.csv", common.CASES / "aluminium-slots.csv")) <= 4e-3
    for number, scan in enumerate(deltas(rows_of(tmp_path / "result.csv")).reshape(10, 101)):
        assert peak_count(scan.real) == 2 and scan.real[50] < scan.real.max() / 2
        if number == 0:  # L1 is flat-topped
            assert scan.imag[45:56].min() > 0.98 * scan.imag.max()
        else:
            assert peak_count(scan.imag) == 1


def test_a_raster_holds_the_line_scans(simulate, team15):
    steps = {"from": -20, "to": 20, "step": 1}
    team15["case"][0]["defects"][0].update(angle_deg=30, z_mm=3)
    raster = simulate(team15 | {"scan": {"x_mm": steps, "z_mm": steps}})
    team15["case"][0]["defects"][0].update(z_mm=-4)
    line = deltas(simulate(team15 | {"scan": {"x_mm": steps}}))
    row = deltas(row for row in raster if float(row["z_mm"]) == 7)
    assert len(raster) == 41 * 41 and abs(row - line).max() < 1e-4 * abs(line).max()


def test_sampled_slots_do_not_depend_on_the_thread_count(simulate, team15):
    team15["case"][0].update(count=8)
    team15["case"][0]["defects"][0].update(length_mm={"min": 4, "max": 12}, angle_deg={"min": 0, "max": 90})
    assert simulate(team15, "--threads", 1) == simulate(team15, "--threads", 3)


def test_a_slot_too_large_for_memory_is_refused_with_its_size(foucault, team15, tmp_path):
    team15["case"][0]["defects"][0].update(length_mm=3000, width_mm=3000)
    (tmp_path / "huge.toml").write_text(tomli_w.dumps(team15))
    message = foucault("simulate", tmp_path / "huge.toml", "-o", tmp_path / "huge.csv", code=2).stderr
    assert "unknowns" in message and "GB" in message


@pytest.mark.parametrize("seed", range(6))
def test_random_slots_are_within_tolerance(bench, seed):
    _, campaign = bench
    assert campaign.share_of_tolerance(campaign.random_slots(seed, 1), 1e-2, 10)[0] <= 1
