"""Free outlines, masks and disturbed signals. bench/outlines.py has the full-size runs."""
import importlib
import json
import re
import sys

import h5py
import numpy as np
import pytest


@pytest.fixture(scope="module")
def bench(project):
    sys.path.insert(0, str(project / "bench"))
    return importlib.import_module("outlines")


def fits_of(foucault, *arguments):
    return json.loads(foucault("invert", *arguments, "--json").stdout)


def covers(number, truth):
    return number["low"] <= truth <= number["high"]


def stored_outlines(database):
    with h5py.File(database) as file:
        return [np.array(re.findall(r"(-?[\d.e-]+) (-?[\d.e-]+)", text), float) for text in file["outline_mm"].asstr()]


def in_tube(project, folder, tables, name="tube.toml"):
    (folder / name).write_text((project / "scenarios/invert-tube.toml").read_text().split("[[case]]")[0] + tables)
    return folder / name


@pytest.mark.parametrize("noise, least", [(0, 0.95), (0.01, 0.86)])
def test_the_five_voids_are_drawn_from_another_solvers_scans(foucault, bench, tmp_path, noise, least):
    source = bench.CASES / "magnetic-plate-unknown"
    truth = bench.true_voids(source.with_suffix(".toml"))
    scenario = bench.with_defect(source.with_suffix(".toml"), bench.FREE_VOID % (5, 50), tmp_path / "free.toml")
    fits = fits_of(foucault, scenario, bench.with_noise(source.with_suffix(".csv"), noise, 0, tmp_path / "scans.csv"))
    assert np.mean([bench.overlap(np.array(fit["outline_mm"]), truth[fit["case"]]) for fit in fits]) > least
    assert [fit["doubts"] for fit in fits] == [[]] * 5
    for fit in fits:
        inner, outer = (np.array(fit["band_mm"][side]) for side in ("inner", "outer"))
        assert bench.area(inner) < fit["area_mm2"]["value"] < bench.area(outer)
        if noise:
            assert inner[:, 1].min() - outer[:, 1].min() < outer[:, 1].max() - inner[:, 1].max(), "the top is surer"
    if not noise:
        corners = {fit["case"]: len(fit["outline_mm"]) for fit in fits}
        assert (corners["inverse-right-triangle-8"], corners["square-5.5"], corners["circle-7"]) == (3, 4, 24)
        assert covers(fits[0]["least_wall_mm"], 24) and covers(fits[0]["greatest_depth_mm"], 8)


def test_wall_loss_gets_its_side_and_both_its_lobes(foucault, project, bench, tmp_path):
    corners = [[-5, 1.27], [-3, 0.6], [-0.5, 1.1], [2.5, 0.85], [5, 1.27]]
    truth = in_tube(project, tmp_path, f'[[case]]\ndefects = [{{ shape = "polygon", vertices_mm = {corners} }}]')
    foucault("simulate", truth, "-o", tmp_path / "scan.h5", "--tolerance", 1e-4)
    free = bench.with_defect(truth, bench.FREE_LOSS.replace("max = 10", "max = 14"), tmp_path / "free.toml")
    fit, = fits_of(foucault, free, tmp_path / "scan.h5", "-o", tmp_path / "fit.html")
    assert "far" in fit["candidate"] and fit["support"] > 0.99
    assert bench.overlap(np.array(fit["outline_mm"]), np.array(corners)) > 0.9
    assert fit["least_wall_mm"]["value"] == pytest.approx(0.6, abs=0.1)
    assert all(text in (tmp_path / "fit.html").read_text() for text in ("90 % band", "overlap with the true outline"))


def test_named_shapes_and_a_sound_case_stand_beside_a_free_one(foucault, project, bench, tmp_path):
    groove = 'shape = "rectangle", side = "far", width_mm = 2, height_mm = 0.5'
    truth = in_tube(project, tmp_path, f'[[case]]\ndefects = [{{ {groove} }}]\n[[case]]\ndefects = []', "true.toml")
    foucault("simulate", truth, "-o", tmp_path / "clean.h5")
    foucault("disturb", tmp_path / "clean.h5", "-o", tmp_path / "scans.h5", "--bench", "ideal",
             "--set", "noise_ohm=2e-3")
    sizes = 'side = "far", width_mm = { min = 0.5, max = 5 }, height_mm = { min = 0.1, max = 1 }'
    scenario = in_tube(project, tmp_path, f"""
        [[case]]
        name = "any"
        defects = [{{ shape = "free", {sizes} }}]
        [[case]]
        name = "groove"
        defects = [{{ shape = "rectangle", {sizes} }}]
        [[case]]
        name = "nothing"
        """)
    flawed, sound = fits_of(foucault, scenario, tmp_path / "scans.h5")
    assert [each["candidate"] for each in flawed["candidates"]] == ["any", "groove", "nothing"]
    x = np.array(flawed["outline_mm"])[:, 0]
    assert x.min() + x.max() == pytest.approx(0, abs=1e-6), "a fixed x_mm holds exactly"
    assert covers(flawed["area_mm2"], 1)
    assert sound["candidate"] == "nothing" and "outline_mm" not in sound


def test_the_team15_slot_is_drawn_from_its_measured_scan(foucault, project, bench):
    fit, = fits_of(foucault, project / "scenarios/outline-team15.toml", project / "examples/measured/team15-900hz.csv")
    assert bench.overlap(np.array(fit["outline_mm"]), np.array([[-6.3, 0], [6.3, 0], [6.3, 5], [-6.3, 5]])) > 0.8
    assert covers(fit["greatest_depth_mm"], 5)


def test_two_free_outlines_and_a_surrogate_are_refused(foucault, project, bench, tmp_path):
    scans = bench.CASES / "magnetic-plate-unknown.csv"
    void = bench.FREE_VOID % (5, 50)
    two = bench.with_defect(scans.with_suffix(".toml"), f"{void}, {void}", tmp_path / "two.toml")
    assert "more than one free outline" in foucault("invert", two, scans, code=2).stderr
    one = bench.with_defect(scans.with_suffix(".toml"), void, tmp_path / "one.toml")
    assert "leave out --surrogate" in foucault("invert", one, scans, "--surrogate", scans, code=2).stderr


@pytest.fixture(scope="module")
def drawn(foucault, project, bench, tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawn")
    scenario = in_tube(project, folder, f"""
        [[case]]
        count = 6
        defects = [{bench.FREE_LOSS}]
        [[case]]
        count = 4
        defects = [{{ shape = ["free", "ellipse"], top_mm = 0.2, width_mm = 2, height_mm = 0.8 }}]
        [[case]]
        defects = [{{ shape = "rectangle", side = "near", x_mm = 0.13, width_mm = 0.002, height_mm = 1 }}]
        [[case]]
        """)
    foucault("simulate", scenario, "-o", folder / "set.h5", "--tolerance", 1e-2)
    return folder / "set.h5"


def test_each_case_keeps_its_outline_and_its_mask_has_that_area(foucault, bench, drawn, tmp_path):
    outlines = stored_outlines(drawn)
    with h5py.File(drawn) as file:
        numbers = dict(zip(file["parameter"].asstr(), file["parameters"][:].T))
    for i, corners in enumerate(outlines[:-1]):
        assert [np.ptp(corners[:, 0]), corners[:, 1].min()] == pytest.approx(
            [numbers["width_mm"][i], numbers["top_mm"][i]], abs=2e-4)
    assert len({round(bench.area(each) / np.ptp(each, 0).prod(), 4) for each in outlines[:6]}) == 6
    foucault("masks", drawn, "-o", tmp_path / "masks.h5", "--x-mm=-8:8:0.25", "--depth-mm", "0:1.3:0.1")
    with h5py.File(tmp_path / "masks.h5") as file:
        masks = file["mask"][:]
        assert masks.shape == (12, 13, 64) and file["x_mm"][0] == -7.875
    assert masks.sum((1, 2)) * 0.025 == pytest.approx([*map(bench.area, outlines[:-1]), 0], rel=1e-4)
    assert masks[10, :10, 32] == pytest.approx(0.008, rel=1e-3), "a crack far narrower than a pixel"
    foucault("masks", drawn, "-o", tmp_path / "masks.h5")
    assert "would replace" in foucault("masks", tmp_path / "masks.h5", "-o", drawn, code=2).stderr
    assert "make no grid" in foucault("masks", drawn, "-o", tmp_path / "masks.h5", "--x-mm", "3:1:1", code=2).stderr


def test_a_table_without_outlines_gets_no_empty_masks(foucault, drawn, tmp_path):
    foucault("import", drawn, "-o", tmp_path / "set.csv")
    assert "has no outline" in foucault("masks", tmp_path / "set.csv", "-o", tmp_path / "masks.h5", code=2).stderr


def test_disturbed_signals_have_the_noise_asked_for_and_keep_their_outlines(foucault, drawn, tmp_path):
    noisy = tmp_path / "noisy.h5"
    foucault("disturb", drawn, "-o", noisy, "--bench", "ideal", "--set", "noise_ohm=0.01", "--set", "repeats=2")
    with h5py.File(drawn) as clean, h5py.File(noisy) as file:
        assert np.std((file["delta"][:] - clean["delta"][:].repeat(2, 0)).real) == pytest.approx(0.01, rel=0.05)
        assert list(file["outline_mm"]) == list(clean["outline_mm"][:].repeat(2))
    assert "no effect" in foucault("disturb", drawn, "-o", noisy, "--bench", "ideal", code=2).stderr
