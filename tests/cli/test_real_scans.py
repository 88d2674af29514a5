"""Models trained with defaults on simulations, on scans with the errors of a real bench."""
import csv
import json
import re

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d


@pytest.fixture(scope="module")
def data(project):
    return project / "tests/data/learning"


@pytest.fixture(scope="module")
def infer(foucault):
    return lambda model, *scans: json.loads(foucault("infer", model, *scans, "--json").stdout)


@pytest.fixture(scope="module")
def notches(foucault, data, tmp_path_factory):
    """A folder with the notches' signals, and the model that they give by default."""
    folder = tmp_path_factory.mktemp("notches")
    foucault("simulate", data / "notches.toml", "-o", folder / "signals.h5")
    foucault("train", folder / "signals.h5", "-o", folder / "model.h5")
    return folder


@pytest.fixture(scope="module")
def long_scan_model(foucault, data, notches):
    foucault("train", notches / "signals.h5", "--study", data / "long-scan-study.toml", "-o", notches / "long.h5")
    return notches / "long.h5"


def holds(answer, name, truth):
    return answer["intervals"][name]["low"] <= truth <= answer["intervals"][name]["high"]


def width(answer, name):
    return answer["intervals"][name]["high"] - answer["intervals"][name]["low"]


def write_scans(path, x, scans, frequency):
    """As a lab's table, so they count as measured."""
    rows = [f"s{i},{frequency},{at},{z.real},{z.imag}\n" for i, scan in enumerate(scans) for at, z in zip(x, scan)]
    path.write_text("case,f (Hz),x (mm),dR (ohm),dX (ohm)\n" + "".join(rows))
    return path


def simulate(foucault, folder, text, part="delta"):
    """One row of readings for each case."""
    (folder / "own.toml").write_text(text)
    foucault("simulate", folder / "own.toml", "-o", folder / "own.csv")
    with open(folder / "own.csv") as file:
        rows = list(csv.DictReader(file))
    values = np.array([complex(float(row[f"{part}_re"]), float(row[f"{part}_im"])) for row in rows])
    return values.reshape(len({row["case"] for row in rows}), -1)


def setup_of(scenario):
    return scenario.read_text().partition("[[case]]")[0]


def notch(x, width_mm, height_mm, side="near"):
    return f'{{shape="rectangle", side="{side}", x_mm={x}, width_mm={width_mm}, height_mm={height_mm}}}'


def cases(*defects):
    return "".join(f'[[case]]\nname = "c{i}"\ndefects = [{one}]\n' for i, one in enumerate(defects))


def wobble(random, count, points, rms_mm=0.01):
    """From rough to smooth."""
    rows = [gaussian_filter1d(random.normal(size=points + 80), random.uniform(0.3, 8))[40:-40] for _ in range(count)]
    return np.array([rms_mm * row / np.sqrt(np.mean(row**2)) for row in rows])


def lift_off_changes(foucault, folder, setup, gap_mm, wobbles):
    """By a parabola through three solved gaps, so not by the slope that training uses."""
    gaps = [gap_mm - 0.03, gap_mm, gap_mm + 0.03]
    bases = simulate(foucault, folder, re.sub(r"lift_off_mm = .*", f"lift_off_mm = {gaps}", setup), "base")[:, 0]
    return np.polyval(np.polyfit([-0.03, 0, 0.03], bases - bases[1], 2), wobbles)


@pytest.mark.parametrize("scenario, scan, suffix", [("team15-slots", "900hz", "h5"),
                                                    ("team15-slots-7khz", "7khz", "csv")])
def test_the_measured_team15_slot_lies_within_its_intervals(foucault, infer, project, data, tmp_path, scenario, scan,
                                                            suffix):
    foucault("simulate", data / f"{scenario}.toml", "-o", tmp_path / f"slots.{suffix}")
    assert "lift-off" not in foucault("train", tmp_path / f"slots.{suffix}", "-o", tmp_path / "model.h5").stdout
    [answer] = infer(tmp_path / "model.h5", project / f"examples/measured/team15-{scan}.csv")
    assert holds(answer, "length_mm", 12.6) and holds(answer, "depth_mm", 5) and answer["flags"] == []
    if scan == "900hz":
        assert width(answer, "length_mm") < 0.2 * 12.6 and width(answer, "depth_mm") < 0.6 * 5


@pytest.mark.parametrize("scan", ["phase-3deg", "one-missing"])
def test_a_turned_phase_and_a_missing_reading_are_allowed_for(infer, data, notches, scan):
    [answer] = infer(notches / "model.h5", data / f"{scan}.csv")
    assert holds(answer, "depth_mm", 1.2) and holds(answer, "x_mm", 0.7) and answer["flags"] == []


def test_fresh_notches_are_held_under_small_errors_and_flagged_under_large_ones(foucault, infer, data, notches,
                                                                                tmp_path):
    random = np.random.default_rng(1)
    depths = random.uniform(0.5, 2.5, 40)
    scans = simulate(foucault, tmp_path, setup_of(data / "notches.toml") + cases(
        *(notch(random.uniform(-3, 3), random.uniform(0.2, 1), depth) for depth in depths)))
    x = np.arange(-10, 10.1, 0.5)
    noise = random.normal(size=(*scans.shape, 2)) @ [1, 1j]

    def answers(changed):
        return infer(notches / "model.h5", write_scans(tmp_path / "scans.csv", x, changed, 5000))

    for changed in scans * np.exp(1j * np.radians(1)), 1.03 * scans + 0.003 * noise:
        found = answers(changed)
        assert np.mean([holds(answer, "depth_mm", depth) for answer, depth in zip(found, depths)]) >= 0.85
        assert sum(answer["unfamiliar"] for answer in found) <= 2
    for changed in scans * np.exp(1j * np.radians(-35)), scans + 0.1 * noise, -scans:
        assert all(answer["unfamiliar"] and not answer["sound"] for answer in answers(changed))


def test_a_model_for_an_ideal_bench_flags_every_measured_scan(foucault, infer, data, notches, tmp_path):
    foucault("train", notches / "signals.h5", "--bench", "ideal", "--method", "elm", "-o", tmp_path / "ideal.h5")
    assert not any("ideal-bench" in answer["flags"] for answer in infer(tmp_path / "ideal.h5", notches / "signals.h5"))
    [answer] = infer(tmp_path / "ideal.h5", data / "phase-3deg.csv")
    assert answer["unfamiliar"] and "ideal-bench" in answer["flags"]
    done = foucault("infer", tmp_path / "ideal.h5", data / "phase-3deg.csv", "--sweep")
    assert "ideal bench" in done.stdout and "--bench careful" in done.stderr


def test_a_bare_table_of_simulated_scans_is_trained_for_a_careful_bench_too(foucault, infer, data, notches, tmp_path):
    """It says neither where it is from nor what lift-off does."""
    foucault("import", notches / "signals.h5", "-o", tmp_path / "all.csv")
    kept = "case frequency_hz x_mm channel base_re base_im delta_re delta_im group depth_mm".split()
    with open(tmp_path / "all.csv") as source, open(tmp_path / "bare.csv", "w") as target:
        writer = csv.DictWriter(target, kept, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(csv.DictReader(source))
    said = foucault("train", tmp_path / "bare.csv", "--method", "elm", "-o", tmp_path / "model.h5").stdout
    assert "careful bench" in said and "wobble was drawn in all directions" in said
    [answer] = infer(tmp_path / "model.h5", data / "phase-3deg.csv")
    assert holds(answer, "depth_mm", 1.2)


def test_wobble_is_no_defect_and_hides_no_clear_one(foucault, infer, data, tmp_path):
    foucault("run", data / "second-layer.toml", "-o", tmp_path / "study")
    model = tmp_path / "study/model.h5"
    assert [(a["label"], a["sound"]) for a in infer(model, data / "wobble.csv", "--frequency", 1500)] == [
        ("sound", True)] * 5

    random = np.random.default_rng(2)
    setup = setup_of(data / "second-layer.toml")
    x = np.arange(-16, 17)
    scans = lift_off_changes(foucault, tmp_path, setup, 0.3, wobble(random, 400, len(x)))
    scans += random.normal(0, 3e-4, (*scans.shape, 2)) @ [1, 1j]
    sound = infer(model, write_scans(tmp_path / "sound.csv", x, scans, 1500))
    assert np.mean([not answer["sound"] for answer in sound]) <= 0.03
    [crack] = simulate(foucault, tmp_path, re.sub(r"lift_off_mm = .*", "lift_off_mm = 0.3", setup) + cases(
        '{shape="slot", layer=2, side="near", length_mm=5, width_mm=0.1, depth_mm=1.2}'))
    cracked = infer(model, write_scans(tmp_path / "cracked.csv", x, scans + crack, 1500))
    assert all(answer["label"] == "slot" and not answer["sound"] for answer in cracked)
    assert np.mean([holds(answer, "length_mm", 5) for answer in cracked]) >= 0.85


def test_a_long_wobbling_scan_shows_its_notches_and_nothing_else(foucault, infer, data, long_scan_model, tmp_path):
    random = np.random.default_rng(3)
    setup = setup_of(data / "notches.toml")
    x = np.arange(0, 300.1, 0.5)
    scans = lift_off_changes(foucault, tmp_path, setup, 0.5, wobble(random, 40, len(x)))
    scans += random.normal(0, 0.003, (*scans.shape, 2)) @ [1, 1j]
    found = infer(long_scan_model, write_scans(tmp_path / "sound.csv", x, scans, 5000), "--sweep")
    assert len({answer["case"] for answer in found}) <= 2
    [notch_scan] = simulate(foucault, tmp_path, setup.replace("-10, to = 10", "-20, to = 20") + cases(notch(0, 0.5, 1)))
    scans[:, 260:341] += notch_scan
    found = infer(long_scan_model, write_scans(tmp_path / "notched.csv", x, scans[:10], 5000), "--sweep")
    assert [answer["x_mm"] for answer in found] == pytest.approx([150] * 10, abs=0.5)


def test_a_sweep_loses_no_faint_defect_and_prints_what_it_knows(foucault, infer, data, long_scan_model, tmp_path):
    foucault("simulate", data / "faint.toml", "-o", tmp_path / "faint.h5")
    found = {}
    for answer in infer(long_scan_model, tmp_path / "faint.h5", "--sweep"):
        found.setdefault(answer["case"], []).append(answer)
        assert 0 <= answer["intervals"]["depth_mm"]["low"] <= answer["intervals"]["depth_mm"]["high"] <= 5
    for gap in 13, 15, 18, 22, 26, 30, 40:
        faint, strong = found[f"gap{gap}"]
        assert holds(faint, "x_mm", 12100) and holds(faint, "depth_mm", 0.55)
        assert holds(strong, "x_mm", 12100 + gap) and holds(strong, "depth_mm", 2.5) and strong["flags"] == []
        assert gap < 22 or faint["flags"] == []
    assert [holds(answer, "x_mm", x) for answer, x in zip(found["near-end"], (12004, 12599))] == [True, True]
    assert all(answer["unfamiliar"] for case in ("far-side", "long-loss") for answer in found[case])

    said = foucault("infer", long_scan_model, tmp_path / "faint.h5", "--sweep").stdout
    assert re.search(r"far-apart +x_mm 12400\.5\d ± 0\.\d\d ", said) and "sound" not in said


def test_notches_that_merge_are_flagged_and_single_ones_are_not(foucault, infer, data, long_scan_model, tmp_path):
    pairs = [f"{notch(0, 0.4, 2)}, {notch(gap, 0.4, 0.7)}" for gap in (0.8, -1.2, 4)]
    singles = [notch(0.1, *size) for size in ((0.2, 0.5), (1, 0.5), (0.4, 2), (1, 2.5))]
    simulate(foucault, tmp_path, setup_of(data / "notches.toml").replace("-10, to = 10", "-30, to = 30")
             + cases(*pairs, *singles))
    flagged = {a["case"]: a["unfamiliar"] for a in infer(long_scan_model, tmp_path / "own.csv", "--sweep")}
    assert list(flagged.values()) == [True] * 3 + [False] * 4


def test_a_weak_clear_signal_is_not_sound(foucault, infer, data, notches, tmp_path):
    simulate(foucault, tmp_path, setup_of(data / "notches.toml")
             + cases(notch(0, 0.5, 3.5, "far"), notch(0, 0.2, 0.5), ""))
    far, shallow, none = infer(notches / "model.h5", tmp_path / "own.csv")
    assert (far["sound"], far["flags"][0]) == (False, "unlike-training")
    assert (shallow["sound"], none["sound"]) == (False, True)


def test_inductance_alone_trains_and_is_answered(foucault, infer, data, notches, tmp_path):
    with open(data / "phase-3deg.csv") as file:
        rows = [f"{row['x (mm)']},{5500 + 1e6 * float(row['dX (ohm)']) / (2 * np.pi * 5000)}\n"
                for row in csv.DictReader(file)]
    (tmp_path / "chip.csv").write_text("x (mm),L (uH)\n" + "".join(rows))
    scan = tmp_path / "chip.csv", "--frequency", 5000
    assert "--component imaginary" in foucault("infer", notches / "model.h5", *scan, code=2).stderr
    foucault("train", notches / "signals.h5", "--component", "imaginary", "--method", "elm", "-o", tmp_path / "x.h5")
    [answer] = infer(tmp_path / "x.h5", *scan)
    assert holds(answer, "depth_mm", 1.2) and holds(answer, "x_mm", 0.7) and not answer["sound"]

    random = np.random.default_rng(4)
    x = np.arange(-5, 5.1, 0.5)
    rows = [f"s{i},{depth},{at},{3.5 + 0.1 * depth * np.exp(-at * at / 4) + random.normal(0, 1e-3)}\n"
            for i, depth in enumerate(np.linspace(1, 2, 30)) for at in x]
    (tmp_path / "set.csv").write_text("case,depth_mm,x (mm),L (uH)\n" + "".join(rows))
    foucault("import", tmp_path / "set.csv", "--frequency", 1e6, "-o", tmp_path / "set.h5")
    foucault("train", tmp_path / "set.h5", "--size", "depth_mm", "-o", tmp_path / "chip.h5")
    found = infer(tmp_path / "chip.h5", tmp_path / "set.h5")
    for sizes in [a["depth_mm"] for a in found], [a["from_peaks"]["depth_mm"]["value"] for a in found]:
        assert sizes == pytest.approx(np.linspace(1, 2, 30), abs=0.04)
    assert "one part only" in foucault("train", tmp_path / "set.h5", "--component", "real", "-o", tmp_path / "no.h5",
                                       code=2).stderr


def test_cases_with_other_frequencies_get_advice_that_works(foucault, data, tmp_path):
    said = foucault("train", data / "two-bands.csv", "-o", tmp_path / "model.h5", code=2).stderr
    assert "x_mm" not in said
    foucault("train", data / "two-bands.csv", "-o", tmp_path / "model.h5", "--set", re.search("--set '(.*)'", said)[1])
    assert "%" not in foucault("infer", tmp_path / "model.h5", data / "two-bands.csv").stdout


MIXED = """
[[case]]
name = "open"
label = "open"
count = 4
defects = [{shape = "rectangle", side = "near", width_mm = 1, height_mm = {min = 0.5, max = 1}}]
[[case]]
name = "buried"
label = "buried"
count = 4
defects = [{shape = "rectangle", top_mm = {min = 0.5, max = 1}, width_mm = 1, height_mm = {min = 0.5, max = 1}}]
"""


@pytest.mark.parametrize("tables", [MIXED, MIXED[MIXED.rindex("[[case]]"):]], ids=["mixed", "buried"])
def test_the_depth_of_buried_defects_points_to_top_and_height(foucault, data, tmp_path, tables):
    text = setup_of(data / "notches.toml") + tables
    simulate(foucault, tmp_path, text)
    train = "train", tmp_path / "own.csv", "-o", tmp_path / "model.h5", "--method", "linear"
    assert set(json.loads(foucault(*train, "--json").stdout)["errors"]) == {"top_mm", "height_mm"}
    refusals = [foucault(*train, option, "depth_mm", code=2) for option in ("--target", "--size")]
    for study in 'targets = ["depth_mm"]', 'sizing = [{target = "depth_mm"}]':
        (tmp_path / "study.toml").write_text(f"{text}[study]\n{study}\n")
        refusals += [foucault("check", tmp_path / "study.toml", code=2),
                     foucault("run", tmp_path / "study.toml", "-o", tmp_path / "study", code=2)]
    assert all("top_mm" in done.stderr and "height_mm" in done.stderr for done in refusals)
    if tables == MIXED:
        foucault(*train, "--size", "depth_mm=open")
