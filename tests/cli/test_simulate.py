"""The simulate and merge commands, with real processes, signals and mpirun."""
import csv
import os
import resource
import shutil
import signal
import subprocess
import time

import h5py
import numpy as np
import pytest

CASES = 150


@pytest.fixture(scope="module")
def scenario(project, tmp_path_factory):
    setup = (project / "tests/data/cases/magnetic-plate.toml").read_text().split("[[case]]")[0]
    file = tmp_path_factory.mktemp("scenario") / "voids.toml"
    file.write_text("tolerance = 1e-2\n" + setup + f"""
        [[case]]
        name = "void"
        count = {(CASES - 2) // 2}
        copies = 2
        [[case.defects]]
        shape = ["random-polygon", "ellipse"]
        x_mm = {{ min = 5, max = 50 }}
        top_mm = {{ min = 1, max = 4 }}
        width_mm = {{ min = 3, max = 8 }}
        height_mm = {{ min = 3, max = 8 }}
        [[case]]
        name = "=1+1"
        role = "test"
        count = 2
        """)
    return file


@pytest.fixture(scope="module")
def whole(foucault, scenario):
    """One thread's uninterrupted run."""
    file = scenario.with_name("whole.h5")
    foucault("simulate", scenario, "-o", file, "--threads", 1)
    return file


def assert_same_database(file, reference):
    with h5py.File(file) as found, h5py.File(reference) as expected:
        assert dict(found.attrs) == dict(expected.attrs)
        for name in ("case", "label", "group", "is_test", "parameter", "parameters"):
            np.testing.assert_array_equal(found[name][:], expected[name][:])
        for name in ("base", "delta"):
            peaks = abs(expected[name][:]).max(axis=(1, 2, 3), keepdims=True)
            assert (abs(found[name][:] - expected[name][:]) <= 1e-9 * peaks).all()
    assert not list(file.parent.glob("*.partial")) + list(file.parent.glob(".*.draft"))


def interrupt(program, scenario, output, number):
    """Starts a run and signals it as soon as some cases are on disk. Returns what it said."""
    process = subprocess.Popen([program, "simulate", scenario, "-o", output, "--threads", "1"],
                               stderr=subprocess.PIPE, text=True,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while sum(file.stat().st_size for file in output.parent.glob("*.partial/*")) < 10_000:
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(number)
    said = process.communicate()[1]
    assert process.returncode == -number
    return said


def test_threads_change_nothing(foucault, scenario, whole, tmp_path):
    foucault("simulate", scenario, "-o", tmp_path / "a.h5", "--threads", 4)
    assert_same_database(tmp_path / "a.h5", whole)


@pytest.mark.skipif(not shutil.which("mpirun"), reason="there is no mpirun")
def test_mpi_ranks_change_nothing(program, scenario, whole, tmp_path):
    done = subprocess.run(["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "3",
                           program, "simulate", scenario, "-o", tmp_path / "a.h5"],
                          capture_output=True, text=True, timeout=600,
                          env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0"})  # Open MPI leaks
    assert done.returncode == 0, done.stderr
    assert done.stdout.count(f"{CASES} simulated cases") == 1
    assert_same_database(tmp_path / "a.h5", whole)


def test_merged_shards_equal_one_run(foucault, scenario, whole, tmp_path):
    shards = [tmp_path / f"{i}.h5" for i in (2, 1)]
    for shard in shards:
        foucault("simulate", scenario, "-o", shard, "--shard", f"{shard.stem}/2")
    assert "75 of the 150 cases are missing" in foucault("merge", shards[0], "-o", tmp_path / "a.h5", code=2).stderr
    assert "replace an input" in foucault("merge", *shards, "-o", shards[0], code=2).stderr
    foucault("merge", *shards, "-o", tmp_path / "a.h5")
    assert_same_database(tmp_path / "a.h5", whole)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_carries_on_after_a_signal(foucault, program, scenario, whole, tmp_path, number):
    output = tmp_path / "a.h5"
    output.write_bytes(whole.read_bytes() + b"an earlier result")
    assert ("carries on" in interrupt(program, scenario, output, number)) == (number == signal.SIGINT)
    assert output.read_bytes().endswith(b"an earlier result")
    assert "resuming" in foucault("simulate", scenario, "-o", output).stderr
    assert_same_database(output, whole)


def test_the_same_command_carries_on_after_a_full_disk(foucault, scenario, whole, tmp_path):
    output = tmp_path / "a.h5"
    for room in (50_000, whole.stat().st_size - 1000):  # while solving, then while writing the file
        said = foucault("simulate", scenario, "-o", output, code=1,
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))).stderr
        assert "cannot write it: File too large" in said and not output.exists()
    assert f"resuming: {CASES} of {CASES}" in foucault("simulate", scenario, "-o", output).stderr
    assert_same_database(output, whole)


def test_csv_holds_exactly_what_hdf5_does(foucault, scenario, whole, tmp_path):
    foucault("simulate", scenario, "-o", tmp_path / "a.csv", "--threads", 1)
    with open(tmp_path / "a.csv", newline="") as file, h5py.File(whole) as database:
        rows = list(csv.DictReader(file))
        deviations = [complex(float(row["delta_re"]), float(row["delta_im"])) for row in rows]
        assert deviations == list(database["delta"][:].flat)
        width = database["parameter"].asstr()[:].tolist().index("defects.0.width_mm")
        assert float(rows[0]["defects.0.width_mm"]) == database["parameters"][0, width]
    assert (rows[-1]["label"], rows[-1]["role"], float(rows[-1]["delta_re"])) == ("sound", "test", 0)
    assert not rows[-1]["case"].startswith("=")


def test_verify_reports_an_error_within_the_tolerance(foucault, project, tmp_path):
    said = foucault("simulate", project / "tests/data/cases/magnetic-plate-unknown.toml", "-o", tmp_path / "a.h5",
                    "--verify", "--tolerance", 0.005).stdout
    assert 0 < float(said.split("the largest error is ")[1].split()[0]) <= 0.005


@pytest.mark.parametrize("options, code, message", [
    (["-o", "a.txt"], 2, ".h5 or .csv"),
    (["-o", "a.h5", "--tolerance", "0"], 2, "the tolerance is 0"),
    (["-o", "a.h5", "--shard", "3/2"], 2, "it must be i/n"),
    (["-o", "a.h5", "--shard", "1/999"], 2, "cannot fill 999 shards"),
    (["-o", "file/a.h5"], 1, "file/a.h5: cannot write it"),
])
def test_bad_options_fail_before_any_work(foucault, scenario, tmp_path, options, code, message):
    (tmp_path / "file").touch()
    assert message in foucault("simulate", scenario, *options, cwd=tmp_path, code=code).stderr
    assert os.listdir(tmp_path) == ["file"]


def test_the_manuals_python_example_opens_the_database(project, whole, monkeypatch, tmp_path):
    shutil.copy(whole, tmp_path / "signals.h5")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec((project / "docs/reference/database.md").read_text().split("```python\n")[1].split("```")[0], names)
    assert names["delta"].shape == (CASES, 1, 10, 3) and names["delta"].dtype == complex
    np.testing.assert_array_equal(names["by"], names["delta"][..., 2])
    assert list(names["by"].x_mm) == list(range(5, 55, 5))
    np.testing.assert_array_equal(names["at_10_mm"], names["delta"][:, :, 1])
    by_default = names["xarray"].open_dataset("signals.h5")  # netCDF4, where that is installed
    assert by_default.base.shape == by_default.delta.shape == names["delta"].shape
    assert 1 < names["top"][0] < 4 and np.isnan(names["top"][-1])
