"""Signals cross between the library, xarray, pandas and NumPy with all that is known of them."""
import csv
import tracemalloc
from pathlib import Path

import foucault
import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import xarray as xr
from samples import TEAM15, grooves, opened


@pytest.fixture(scope="module")
def signals():
    return foucault.simulate(grooves(6) | {"frequencies_hz": [1e5, 2e5]})


def test_every_stored_file_reads_and_writes_back(project, command):
    files = [*project.glob("tests/data/stored/*/*.csv"), *(file for file in project.glob("tests/data/stored/*/*.h5")
             if "delta" in h5py.File(file))]
    assert len(files) >= 4
    for file in files:
        signals = foucault.read(file)
        command("import", file, "-o", "theirs.h5", "--force")
        xr.testing.assert_identical(signals, opened("theirs.h5"))
        foucault.write("ours.h5", signals, force=True)
        xr.testing.assert_identical(foucault.read("ours.h5"), signals)


@pytest.mark.parametrize("change", [
    lambda s: s.isel(case=2), lambda s: s.isel(case=[4, 1], position=slice(None, None, 2)), lambda s: s.transpose(),
    lambda s: s.sel(frequency=2e5), lambda s: s.sel(channel="lead.Z"), lambda s: s.sortby("x_mm", ascending=False),
    lambda s: s.where(s.parameters.sel(parameter="x_mm", drop=True) > 0, drop=True),
    lambda s: xr.concat([s, s], "case"), lambda s: s.assign(delta=2 * s.delta, own=("case", np.zeros(6, "M8[ns]")))])
def test_a_changed_dataset_means_what_its_file_would(signals, change):
    changed = change(signals)
    changed.to_netcdf("changed.h5", engine="h5netcdf", invalid_netcdf=True)
    xr.testing.assert_identical(foucault.read(changed), foucault.read("changed.h5"))


def test_corrections_stay_with_a_dataset():
    corrected = foucault.read(TEAM15, baseline=True, label="slot")
    assert foucault.read(corrected.isel(position=slice(30))).reference.item() == "baseline"
    foucault.write("scan.csv", corrected)
    xr.testing.assert_equal(foucault.read("scan.csv"), corrected)
    with pytest.raises(foucault.InputError, match="would replace measured signals"):
        foucault.write("scan.csv", corrected)


def test_a_file_that_xarray_holds_open_can_be_read(signals):
    foucault.write("open.h5", signals)
    with xr.open_dataset("open.h5", engine="h5netcdf") as lazy:
        xr.testing.assert_identical(foucault.read("open.h5"), foucault.read(lazy))


def test_readings_are_not_copied_into_or_out_of_numpy():
    given = np.ones((100, 10_000), complex)
    signals = foucault.from_arrays(given, frequency_hz=1e3, x_mm=np.arange(10_000))
    tracemalloc.start()
    foucault.write("large.h5", signals)
    signals = foucault.read("large.h5")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < given.nbytes / 10
    delta = signals.delta.values
    del signals
    delta += 1  # it outlives its Dataset, and may be changed
    assert (delta == 2).all()


def test_tables_of_all_kinds_read_as_their_file():
    frame = pd.read_csv(TEAM15)
    names = ["frequency_hz", "x_mm", "delta_l_uH", "delta_r_ohm"]
    scipy.io.savemat("scan.mat", dict(zip(names[1:], frame.to_numpy().T[1:]), frequency_hz=900))
    sheet = pd.DataFrame([["Slot, 900 Hz", None, None, None], list(frame.columns), *frame.to_numpy().tolist()])
    expected = foucault.read(TEAM15, name="scan")
    for table, options in [(frame, {}), (frame.set_index("x (mm)"), {}), (frame.convert_dtypes(), {}), (sheet, {}),
                           (frame.to_records(index=False), {}), (frame.to_numpy(), {"columns": names}),
                           (frame.set_axis(list("abcd"), axis=1), {"columns": dict(zip("abcd", names))}),
                           (frame.iloc[:, 1:].to_dict("list"), {"frequency": 900}), (scipy.io.loadmat("scan.mat"), {})]:
        xr.testing.assert_equal(foucault.read(table, name="scan", **options), expected)


def test_a_table_keeps_every_digit_sign_and_label():
    random = np.random.default_rng(1)
    z = random.lognormal(0, 8, 5000) + 1j * random.lognormal(0, 8, 5000)
    columns = {"f (Hz)": np.arange(1, 5001), "label": ['-5 %, "deep"'] * 5000}
    for readings in ({"Z (ohm)": z}, {"Re(Z) (ohm)": z.real, "-Im(Z) (ohm)": -z.imag}):
        signals = foucault.read(columns | readings)
        assert (signals.base.values.ravel() == z).all() and signals.label.item() == '-5 %, "deep"'


@pytest.mark.parametrize("seed", range(6))
def test_a_table_in_memory_means_what_its_file_does(seed):
    random = np.random.default_rng(seed)
    rows = 3000
    frame = pd.DataFrame({"case": np.repeat(["a", "# b, c"], rows // 2), "f (kHz)": 20,
                          "x (mm)": np.tile(np.arange(rows // 2, dtype=np.float32) / 10, 2),
                          "R (ohm)": random.normal(5, 1, rows), "X (ohm)": random.integers(20, 2000, rows),
                          "depth (mm)": np.repeat([1.25, np.nan], rows // 2)})
    frame.loc[random.integers(rows, size=3), "R (ohm)"] = np.nan
    frame = frame.iloc[:, random.permutation(frame.shape[1])]
    frame.loc[rows] = np.nan  # an empty row
    frame.to_csv("table.csv", index=False, quoting=csv.QUOTE_NONNUMERIC)
    with pytest.warns(UserWarning, match="missing"):
        xr.testing.assert_equal(foucault.read(frame), foucault.read("table.csv"))


def test_a_gap_in_a_table_is_a_warning_at_the_callers_line():
    frame = pd.read_csv(TEAM15)
    frame.iloc[3, 2] = np.nan
    with pytest.warns(foucault.FoucaultWarning) as caught:
        assert foucault.read(frame).sizes["position"] == len(frame) - 1
    assert caught[0].filename == __file__


def test_own_arrays_become_signals(signals):
    depths = signals.parameters.sel(parameter="depth_mm").values
    own = foucault.from_arrays(signals.delta.values[..., 0], base=signals.base.values[0, :, :1, 0], channel="lead",
                               frequency_hz=[1e5, 2e5], x_mm=signals.x_mm, case=signals.case.values,
                               label=[1, 2] * 3, numbers={"depth_mm": depths})
    assert (own.delta.values == signals.delta.values).all() and (own.base.values == signals.base.values).all()
    assert (own.quantity.item(), own.channel.item(), own.attrs["origin"]) == ("Z", "lead.Z", "measured")
    assert list(own.label) == ["1", "2"] * 3 and (own.parameters.values[:, 0] == depths).all()
    assert foucault.compare(signals, own)["rms_of_peak"] == 0


def test_own_sweeps_pulses_and_rasters():
    sweep = foucault.from_arrays(base=[1 + 2j, 1 + 4j], frequency_hz=[1e3, 2e3])
    assert sweep.base.shape == (1, 2, 1, 1) and (sweep.delta == 0).all()
    pulses = foucault.from_arrays(np.ones((5, 3)), time_s=[1e-3, 2e-3, 3e-3], channel="pickup.V")
    assert pulses.delta.dims[1] == "time" and pulses.delta.dtype == float and pulses.base.isnull().all()
    raster = foucault.from_arrays(np.arange(4) * 1j, frequency_hz=1e3, x_mm=[0, 1, 0, 1], z_mm=[0, 0, 1, 1])
    assert list(raster.z_mm) == [0, 0, 1, 1]


@pytest.mark.parametrize("arguments, message", [
    (dict(delta=np.ones((3, 2), complex), x_mm=[0, 1, 2]), "have the shape"),
    (dict(delta=np.ones(3), x_mm=[0, 1, 2]), "phasors are complex"),
    (dict(delta=np.ones(3, complex), x_mm=[0, 1, 1]), "x_mm has a value twice"),
    (dict(delta=np.ones(3, complex), x_mm=[0, 1, np.nan]), "must be finite"),
    (dict(delta=np.ones(3, complex), label=["a", "b"]), "there are 3 cases"),
    (dict(delta=np.array([1j, np.inf])), "infinite"),
    (dict(delta=[1j], reference="vacuum"), "it must be none, air")])
def test_arrays_that_make_no_signals_are_refused(arguments, message):
    with pytest.raises(foucault.InputError, match=message):
        foucault.from_arrays(frequency_hz=1e3, **arguments)


def test_a_failed_write_leaves_nothing(signals):
    with pytest.raises(foucault.InputError, match="has no 'base'"):
        foucault.write("out.h5", signals[["delta"]])
    assert sorted(file.name for file in Path().iterdir()) == ["examples", "scenarios"]
