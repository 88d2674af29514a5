"""Indications of long pulls and rasters, put together from simulated grooves and supports."""
import csv
import importlib
import json
import sys

import numpy as np
import pytest

FREQUENCIES = [1e5, 4e5]
DIFFERENCE = np.array([1, -1])
NOISE_OHM = 0.01  # a fiftieth of the faintest groove


@pytest.fixture(scope="module")
def pulls(project):
    sys.path.insert(0, str(project / "bench"))
    return importlib.import_module("pulls")


@pytest.fixture(scope="module")
def tube(pulls, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tube")
    grooves = {"100": pulls.groove(100, 0.1), "60": pulls.groove(60, 0.5), "40": pulls.groove(40, 0.8),
               "20": pulls.groove(20, 1), "30": pulls.groove(30, 0.5, "near")}
    ring = pulls.simulated(folder / "ring.h5", {"support": pulls.SUPPORT}, FREQUENCIES, 30)
    ring.changes["support"] *= 10  # as large beside these grooves as it is beside pits
    return pulls.simulated(folder / "standard.h5", grooves, FREQUENCIES), ring


def written(pulls, file, x, placed, seed=0, wobble_ohm=0.02):
    values = pulls.pull(x, placed, NOISE_OHM, wobble_ohm, np.random.default_rng(seed))
    return pulls.write(file, x, FREQUENCIES, {"lead.Z": values[..., 0], "trail.Z": values[..., 1]})


def listed(foucault, *arguments):
    return json.loads(foucault("indications", *arguments, "--json").stdout)


def check_flaws(found, names, places):
    flaws = [each for each in found if each["kind"] != "support"]
    assert [each["x_mm"] for each in flaws] == pytest.approx(places, abs=2)
    assert [each["depth_percent"] for each in flaws] == pytest.approx([int(name) for name in names], abs=5)
    assert [each["side"] for each in flaws] == [{"100": "through", "30": "near"}.get(name, "far") for name in names]


@pytest.mark.parametrize("seed, step, way", [(1, 0.5, "differential"), (2, 0.2, "differential"), (3, 0.7, "mixed"),
                                             (4, 0.5, "absolute")])
def test_all_flaws_of_a_noisy_pull_are_found_and_sized(foucault, pulls, tube, tmp_path, seed, step, way):
    standard, ring = tube
    supports, places = pulls.layout(6000, 20, np.random.default_rng(seed))
    places = sorted([*places, supports[2] + 8])
    names = [list(standard.changes)[i % 5] for i in range(len(places))]
    placed = [(standard, *flaw) for flaw in zip(names, places)] + [(ring, "support", place) for place in supports]
    files = [written(pulls, tmp_path / "pull.csv", np.arange(0, 6000, step), placed, seed), standard.file]
    for i in range(2 * (way == "mixed")):
        foucault("channels", files[i], "--difference", "lead,trail", "--ring", ring.file, "-o", tmp_path / f"{i}.h5")
        files[i] = tmp_path / f"{i}.h5"
    found = listed(foucault, files[0], "--standard", files[1], *(["--channel", "lead"] * (way == "absolute")))
    check_flaws(found, names, np.array(places) - 1.5 * (way == "absolute"))
    assert [each["x_mm"] for each in found if each["kind"] == "support"] == pytest.approx(supports, abs=2)


def test_supports_read_alike_with_and_without_noise_or_a_flaw(foucault, pulls, tube, tmp_path):
    standard, ring = tube
    placed = [(ring, "support", place) for place in (100, 300, 500, 700)] + [(standard, "100", 308)]
    x = np.arange(0, 800, 0.5)
    readings = []
    for noise in (1e-4, 5 * NOISE_OHM):
        values = pulls.pull(x, placed, noise, 0, np.random.default_rng(1))
        file = pulls.write(tmp_path / "pull.csv", x, FREQUENCIES, {"lead.Z": values[..., 0], "trail.Z": values[..., 1]})
        readings += [each for each in listed(foucault, file, "--standard", standard.file) if each["kind"] == "support"]
    assert [each["peak_to_peak"] for each in readings] == pytest.approx([readings[0]["peak_to_peak"]] * 8, rel=0.03)
    assert [each["phase_deg"] for each in readings] == pytest.approx([readings[0]["phase_deg"]] * 8, abs=2)


def test_heavy_wobble_neither_calls_a_flaw_nor_turns_one_into_a_support(foucault, pulls, tube, tmp_path):
    standard, ring = tube
    supports, places = pulls.layout(6000, 12, np.random.default_rng(5))
    placed = [(standard, "60", place) for place in places] + [(ring, "support", place) for place in supports]
    file = written(pulls, tmp_path / "pull.csv", np.arange(0, 6000, 0.5), placed, wobble_ohm=0.4)
    found = listed(foucault, file, "--standard", standard.file, "--channel", "lead")
    assert [each["x_mm"] for each in found if each["kind"] != "support"] == pytest.approx(places, abs=4)


def test_readings_are_those_of_an_analyst(foucault, tube, tmp_path):
    standard, _ = tube
    for each in listed(foucault, standard.file):
        values = standard.changes[each["case"]][-1] @ DIFFERENCE
        chords = np.triu(values[None, :] - values[:, None]).ravel()
        chord = chords[np.abs(chords).argmax()]
        assert each["peak_to_peak"] == pytest.approx(abs(chord), rel=0.01)
        assert each["phase_deg"] == pytest.approx((180 - np.angle(chord, deg=True)) % 360, abs=1)
    for _ in range(2):  # the list may replace itself
        foucault("indications", standard.file, "--standard", standard.file, "--volts", 6, "-o", tmp_path / "list.csv")
    rows = list(csv.DictReader((tmp_path / "list.csv").open()))
    assert [float(rows[0][key]) for key in ("peak_to_peak", "phase_deg")] == pytest.approx([6, 40])
    assert [float(row["depth_percent"]) for row in rows] == pytest.approx([100, 60, 40, 20, 30], abs=0.1)


def test_a_measured_standard_serves_an_instrument_of_any_gain_and_sense(foucault, pulls, tube, tmp_path):
    standard, ring = tube

    def table(name, x, placed, backwards=False):
        values = np.conj(300j * pulls.pull(x, placed, NOISE_OHM / 2, 0, np.random.default_rng(1))[-1] @ DIFFERENCE)
        rows = zip(x[::-1] if backwards else x, values)
        (tmp_path / name).write_text("x (mm);ΔR (ohm);ΔX (ohm)\n" + "".join(
            f"{place:.1f};{value.real:.4f};{value.imag:.4f}\n".replace(".", ",") for place, value in rows))
        return tmp_path / name

    x = np.arange(0, 400.1, 0.5)
    marks = [(standard, name, 40 + 50 * i) for i, name in enumerate(standard.changes)] + [(ring, "support", 330)]
    pull = table("pull.csv", x, [(standard, "40", 100), (ring, "support", 200), (standard, "30", 290)], backwards=True)
    common = [pull, "--frequency", 4e5, "--standard", table("standard.csv", x, marks)]
    assert "6 indications, at x = 40, 90, 140, 190, 240, 330" in foucault("indications", *common, code=2).stderr
    assert "does not follow its depth" in foucault(
        "indications", *common, "--standard-flaws", "100,20,40,60,near-30,-", code=2).stderr
    common += ["--standard-flaws", "100,60,40,20,near-30,support"]
    assert "--reversed" in foucault("indications", *common).stderr
    found = listed(foucault, *common, "--reversed")
    check_flaws(found, ["30", "40"], [110, 300])
    assert [each["kind"] for each in found] == ["flaw", "support", "flaw"]


def test_a_raster_gives_each_indication_once(foucault, tmp_path):
    x, z = np.meshgrid(np.arange(0, 120, 0.5), np.arange(0, 60.0))
    spots = [(20, 15, 1), (22, 42, 0.2j), (85, 30, -0.5)]
    values = sum(size * (x - at) * np.exp(-((x - at) ** 2 + (z - across) ** 2) / 12) for at, across, size in spots)
    values = values + 0.01 * (np.random.default_rng(1).normal(size=(*x.shape, 2)) @ [1, 1j]) + 0.05 * z
    np.savetxt(tmp_path / "raster.csv", np.c_[x.ravel(), z.ravel(), values.real.ravel(), values.imag.ravel()],
               delimiter=",", header="x_mm,z_mm,delta_r_ohm,delta_x_ohm", comments="")
    found = listed(foucault, tmp_path / "raster.csv", "--frequency", 1000)
    assert np.array([(each["x_mm"], each["z_mm"]) for each in found]) == pytest.approx(
        np.array([spot[:2] for spot in spots]), abs=0.5)


@pytest.fixture
def two_grooves(pulls, tube, tmp_path):
    """A pull past two grooves, one of them at a support, and a scenario for such grooves."""
    standard, ring = tube
    placed = [(standard, "60", 140.2), (standard, "40", 707.7)]
    placed += [(ring, "support", at) for at in range(100, 1000, 200)]
    pull = written(pulls, tmp_path / "pull.csv", np.arange(0, 1000, 0.5), placed, wobble_ohm=0)
    scenario = tmp_path / "grooves.toml"
    setup = pulls.SETUP.format(frequencies=FREQUENCIES, reach=8, coil=pulls.COIL).replace("0.25", "0.5")
    scenario.write_text(setup + """
        [[case]]
        count = 40
        copies = 5
        [[case.defects]]
        shape = "rectangle"
        side = "far"
        x_mm = { min = -1, max = 1 }
        width_mm = { min = 0.3, max = 1.2 }
        height_mm = { min = 0.3, max = 1 }""")
    return pull, scenario


def test_invert_takes_each_indication(foucault, two_grooves):
    pull, scenario = two_grooves
    fits = json.loads(foucault("invert", scenario, pull, "--indications", "--json").stdout)
    assert [fit["parameters"]["defects.0.x_mm"]["value"] for fit in fits] == pytest.approx([140.2, 707.7], abs=0.1)
    depths = [fit["parameters"]["defects.0.height_mm"]["value"] for fit in fits]
    assert depths == pytest.approx([0.762, 0.508], abs=0.05)


def test_infer_takes_each_indication(foucault, two_grooves, tmp_path):
    pull, scenario = two_grooves
    foucault("simulate", scenario, "-o", tmp_path / "set.h5")
    foucault("train", tmp_path / "set.h5", "--target", "x_mm,depth_mm", "--method", "elm", "-o", tmp_path / "model.h5")
    answers = json.loads(foucault("infer", tmp_path / "model.h5", pull, "--indications", "--json",
                                  "-o", tmp_path / "answers.html").stdout)
    assert [answer["x_mm"] for answer in answers] == pytest.approx([140.2, 707.7], abs=0.3)
    assert [answer["depth_mm"] for answer in answers] == pytest.approx([0.762, 0.508], abs=0.1)
    assert answers[1]["case"] in (tmp_path / "answers.html").read_text()
