"""train and infer, on noisy repeats of the ten aluminium slots."""
import csv
import json
import subprocess
import sys

import h5py
import numpy as np
import pytest
from sklearn.decomposition import KernelPCA

SIZES = {f"L{i}": (2 + 2 * i, 2.5) for i in range(1, 6)} | {f"D{i}": (20, i / 2) for i in range(1, 6)}


def read_rows(path):
    with open(path) as file:
        return list(csv.DictReader(file))


def write_rows(path, rows):
    with open(path, "w") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)
    return path


def centred_scans(path):
    values = np.array([(float(row["delta_re"]), float(row["delta_im"])) for row in read_rows(path)]).reshape(-1, 101, 2)
    return (values - values.mean(axis=1, keepdims=True)).reshape(len(values), -1)


def accuracy(answers):
    return np.mean([answer["label"] == answer["case"].split("-")[0] for answer in answers])


@pytest.fixture(scope="module")
def scans(project, tmp_path_factory):
    """Ten repeats to train on, and thirty others to test on."""
    folder = tmp_path_factory.mktemp("scans")
    for name, repeats, seed in ("train", 10, 1), ("test", 30, 2):
        with open(folder / f"{name}.csv", "w") as file:
            subprocess.run([sys.executable, project / "bench/peers/noisy_slots.py", str(repeats), str(seed)],
                           stdout=file, check=True)
    return folder / "train.csv", folder / "test.csv"


@pytest.fixture
def train(foucault, tmp_path):
    def run(table, *options, model="model.h5"):
        return json.loads(foucault("train", table, "-o", tmp_path / model, "--json", *options).stdout)
    return run


@pytest.fixture
def infer(foucault, tmp_path):
    def run(table, *options, model="model.h5"):
        return json.loads(foucault("infer", tmp_path / model, table, "--json", *options).stdout)
    return run


@pytest.mark.parametrize("options, least", [((), 0.99), (("--method", "kpca-elm"), 0.975),
                                            (("--method", "kpca-svm"), 0.95)])
def test_fresh_repeats_are_classified(train, infer, scans, options, least):
    summary = train(scans[0], *options)
    assert summary["accuracy"] >= least - 0.02 and summary["fit_s"] > 0
    assert "repeatability" in " ".join(summary["notes"])
    answers = infer(scans[1])
    assert accuracy(answers) >= least
    assert np.mean([answer["unfamiliar"] or answer["sound"] for answer in answers]) < 0.02


@pytest.mark.parametrize("kernel, theirs", [("gaussian", "rbf"), ("polynomial", "poly"), ("sigmoid", "sigmoid"),
                                            ("linear", "linear")])
def test_kernel_pca_scores_equal_scikit_learns(train, infer, scans, kernel, theirs):
    train(scans[0], "--method", "kpca-elm", "--kernel", kernel, "--components", 4, "--baseline", "offset",
          "--set", "settings={kernel_gamma=0.1, scaling='plain', whitening=1, ridge=1, unit_gain=1}")
    ours = np.array([answer["components"] for answer in infer(scans[1])])
    known, fresh = centred_scans(scans[0]), centred_scans(scans[1])
    scale = np.sqrt(np.mean(np.sum(known**2, axis=1)))
    known, fresh = known / scale, fresh / scale
    pca = KernelPCA(4, kernel=theirs, gamma=0.1 / known.var(axis=0).sum(), eigen_solver="dense").fit(known)
    expected = pca.transform(fresh)
    assert np.abs(ours * np.sign(np.sum(ours * expected, axis=0)) - expected).max() < 1e-8


def test_results_do_not_depend_on_the_thread_count(train, infer, scans):
    answers = []
    for threads in 1, 2:
        train(scans[0], "--method", "kpca-elm", "--threads", threads, "--set", "effects={repeats=7, noise_ohm=1e-3}")
        answers.append(infer(scans[1], "--threads", threads))
    assert answers[0] == answers[1]


def test_random_labels_per_group_score_near_chance(train, scans, tmp_path):
    """Each of 100 scans is a specimen with five near-copies, and its label is drawn by lot."""
    rows = read_rows(scans[0])
    lots = dict(zip(dict.fromkeys(row["case"] for row in rows), np.random.default_rng(0).permutation(100) % 2))
    table = write_rows(tmp_path / "lots.csv", [row | {"label": f"class-{lots[row['case']]}"} for row in rows])
    assert train(table, "--method", "svm", "--set", "effects={repeats=5, noise_ohm=1e-5}")["accuracy"] < 0.7


def test_class_then_size(train, infer, scans, tmp_path):
    rows = [row | {"group": row["label"], "length_mm": SIZES[row["label"]][0], "depth_mm": SIZES[row["label"]][1]}
            for row in read_rows(scans[0])]
    summary = train(write_rows(tmp_path / "sized.csv", rows), "--method", "lda", "--target", "label",
                    "--size", "depth_mm=D1,D2,D3,D4,D5")
    assert "split is by repeat" in " ".join(summary["notes"])
    values = np.array([float(row["delta_im"]) for row in rows]).reshape(100, 101)[50:]
    values -= np.r_[values[:, :11].T, values[:, -11:].T].mean(axis=0)[:, None]
    line = next(fit for fit in summary["sizing"] if fit["component"] == "imaginary")
    assert line["r"] == pytest.approx(np.corrcoef(values.max(axis=1), np.repeat([1, 2, 3, 4, 5], 10))[0, 1], abs=2e-3)
    for answer in infer(scans[1]):
        assert ("depth_mm" in answer) == answer["label"].startswith("D")
        if answer["case"].startswith("D2"):
            assert answer["intervals"]["depth_mm"]["low"] < 1 < answer["intervals"]["depth_mm"]["high"]


def test_an_update_in_two_steps_equals_one_and_learns_a_new_class(train, infer, scans, tmp_path):
    rows = read_rows(scans[0])
    train(write_rows(tmp_path / "first.csv", [row for row in rows if row["label"] != "L3"]), "--method", "elm")
    late = [row for row in rows if row["label"] == "L3"]
    summary = train(write_rows(tmp_path / "late.csv", late), "--update", tmp_path / "model.h5", model="once.h5")
    assert "The class 'L3' is new." in summary["notes"]
    for part in late[:505], late[505:]:
        train(write_rows(tmp_path / "part.csv", part), "--update", tmp_path / "model.h5")
    once, twice = infer(scans[1], model="once.h5"), infer(scans[1])
    assert [a["confidence"] for a in twice] == pytest.approx([a["confidence"] for a in once], abs=1e-5)
    assert accuracy([answer for answer in once if answer["case"].startswith("L3")]) > 0.8


def test_a_sweep_finds_the_slots_in_a_long_scan(train, infer, scans, tmp_path):
    train(scans[0], "--baseline", "offset")
    rows = read_rows(scans[0])
    x = np.cumsum(np.random.default_rng(1).uniform(0.05, 0.12, 1500))
    signal = np.random.default_rng(2).normal(0, 2e-3, (len(x), 2)) @ [1, 1j] + 0.3
    for case, centre in ("L1-0", 30), ("D2-0", 85):
        slot = np.array([complex(float(r["delta_re"]), float(r["delta_im"])) for r in rows if r["case"] == case])
        signal += np.interp(x - centre, np.linspace(-5, 5, 101), slot - np.r_[slot[:3], slot[-3:]].mean(), 0, 0)
    long_scan = [rows[0] | {"case": "long", "x_mm": a, "delta_re": z.real, "delta_im": z.imag}
                 for a, z in zip(x, signal)]
    found = infer(write_rows(tmp_path / "long.csv", long_scan), "--sweep")
    assert [answer["label"] for answer in found] == ["L1", "D2"]
    assert [answer["x_mm"] for answer in found] == pytest.approx([30, 85], abs=0.4)


@pytest.mark.parametrize("change, options, message", [
    (lambda rows: [row | {"label": "L1"} for row in rows], (), "only one class"),
    (lambda rows: [row | {"label": ""} if row["case"] == "L2-3" else row for row in rows], (),
     "'L2-3' is missing its label"),
    (lambda rows: rows[:150] + [rows[150] | {"delta_im": ""}] + rows[151:], (), "delta_im"),
    (lambda rows: rows[:190] + rows[202:], (), "ragged"),
    (lambda rows: rows, ("--method", "kpca-elm", "--components", 101), "only 100 samples"),
    (lambda rows: rows, ("--method", "kpca-elk"), "kpca-elm"),
    (lambda rows: rows, ("--target", "depth_mm"), "no number 'depth_mm'"),
    (lambda rows: rows, ("--set", "effects.nose_ohm=1"), "noise_ohm"),
])
def test_bad_training_input_gets_a_clear_message(foucault, scans, tmp_path, change, options, message):
    table = write_rows(tmp_path / "bad.csv", change(read_rows(scans[0])))
    assert message in foucault("train", table, "-o", tmp_path / "model.h5", *options, code=2).stderr
    assert not (tmp_path / "model.h5").exists()


def write_lab_scans(folder, repeats=1):
    """Six files of each of two specimens."""
    random = np.random.default_rng(1)
    for depth in 1, 2:
        (folder / f"d{depth}").mkdir()
        for scan in range(6):
            rows = [f"1000,{x},{depth * np.exp(-x * x / 4) + random.normal(0, 0.01)},0\n"
                    for x in [*range(-5, 6)] * repeats]
            (folder / f"d{depth}/s{scan}.csv").write_text("f (Hz),x (mm),dR (ohm),dX (ohm)\n" + "".join(rows))
    return sorted(folder.glob("d?/*.csv"))


@pytest.mark.parametrize("repeats, options", [
    (1, ()), (2, ()), (1, ("--set", "effects={repeats=2,noise_ohm=0.01}"))])
@pytest.mark.parametrize("origin", ["measured", "virtual bench"])
def test_scans_without_given_groups_get_the_caveat(foucault, train, tmp_path, repeats, options, origin):
    foucault("import", *write_lab_scans(tmp_path, repeats), "--label-by-folder", "-o", tmp_path / "set.h5")
    with h5py.File(tmp_path / "set.h5", "r+") as file:
        file["origin"][...] = origin
    assert "repeatability" in " ".join(train(tmp_path / "set.h5", "--method", "lda", *options)["notes"])


def test_the_caveat_covers_numbers_and_goes_with_groups(foucault, train, tmp_path):
    files = write_lab_scans(tmp_path)
    for has_groups in False, True:
        rows = [{"file": file, "depth_mm": 1 + i // 6} | ({"group": f"g{i // 2}"} if has_groups else {})
                for i, file in enumerate(files)]
        foucault("import", "--list", write_rows(tmp_path / "list.csv", rows), "-o", tmp_path / "set.h5", "--force")
        assert ("repeatability" in " ".join(train(tmp_path / "set.h5", "--method", "linear")["notes"])) != has_groups


def test_a_missing_reading_stops_training_and_not_inference(foucault, train, infer, tmp_path):
    files = write_lab_scans(tmp_path)
    # A model bridges a gap only in scans that are denser than its own positions.
    foucault("import", *files, "--label-by-folder", "--grid=-4:4:2", "-o", tmp_path / "set.h5")
    train(tmp_path / "set.h5", "--method", "lda")
    lines = files[0].read_text().splitlines(keepends=True)
    files[0].write_text("".join(lines[:2] + ["1000,-4,n/a,n/a\n"] + lines[3:]))
    assert [answer["label"] for answer in infer(*files)] == ["d1"] * 6 + ["d2"] * 6
    foucault("import", *files, "--label-by-folder", "-o", tmp_path / "set.h5", "--force")
    message = foucault("train", tmp_path / "set.h5", "-o", tmp_path / "model.h5", code=2).stderr
    assert "'s0'" in message and "missing" in message


def test_truncated_foreign_and_newer_models_are_refused(foucault, train, scans, tmp_path):
    train(scans[0])
    model = tmp_path / "model.h5"
    (tmp_path / "cut.h5").write_bytes(model.read_bytes()[:5000])
    for bad in tmp_path / "cut.h5", scans[0]:
        assert bad.name in foucault("infer", bad, scans[1], code=2).stderr
    assert "cannot be updated" in foucault("train", scans[0], "--update", model, "-o", model, code=2).stderr
    with h5py.File(model, "r+") as file:
        file.attrs["format_version"] = 99
    assert "99" in foucault("infer", model, scans[1], code=2).stderr


def test_infer_loads_no_solver_library(program):
    libraries = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
    assert not any(name in libraries for name in ("deal.ii", "vtk", "libmpi", "ceres", "openblas"))
