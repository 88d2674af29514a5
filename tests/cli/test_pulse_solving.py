"""Pulses and long sweeps, against closed forms, independent solvers and their own single frequencies."""
import re
import subprocess
import sys

import numpy as np
import pytest
import tomli_w
from scipy.interpolate import CubicSpline
from scipy.special import gammainc

from pulse_scenarios import CASES, reference_case, simulated, with_drive

MU0 = 4e-7 * np.pi
PLATE = reference_case("pulsed-plate")
JOINT = reference_case("pulsed-lap-joint")
SHEET = PLATE | {"layer": [{"thickness_mm": 3, "conductivity_s_per_m": 2e7}]}


@pytest.fixture
def solve(foucault, tmp_path):
    return lambda scenario, **drive: simulated(foucault, tmp_path, with_drive(scenario, **drive))


@pytest.fixture
def traces(solve):
    """Of a sound specimen at one position, over time and channel."""
    return lambda scenario, times_s, **pulse: solve(scenario, pulse={"times_s": list(times_s), **pulse})[0][0, :, 0]


def scan_error(found, expected):
    """At the worst time or frequency and channel, over that scan's peak."""
    return (abs(found - expected).max(axis=-2) / abs(expected).max(axis=-2)).max()


@pytest.mark.parametrize("name", ["pulsed-plate", "pulsed-lap-joint"])
def test_a_reference_case_holds_at_every_time(foucault, project, tmp_path, name):
    foucault("simulate", CASES / f"{name}.toml", "-o", tmp_path / "ours.csv")
    subprocess.run([sys.executable, project / "bench/peers/compare.py", tmp_path / "ours.csv", CASES / f"{name}.csv",
                    "1.5e-3"], check=True)


def test_a_thin_loop_on_a_half_space_follows_its_closed_form_over_eight_decades(traces):
    radius, conductivity, pickup = 0.1, 1e6, 1e-4
    flat = {"height_mm": 1e-4, "turns": 1}
    loop = {"geometry": "plate", "layer": [{"thickness_mm": 1e5, "conductivity_s_per_m": conductivity}], "probe": {
        "lift_off_mm": 0, "sensor": [{"width_mm": 0.01, "height_mm": 1e-4}],
        "coil": [{"name": "loop", "inner_radius_mm": 99.98, "outer_radius_mm": 100.02, "current_a": 1, **flat},
                 {"name": "centre", "inner_radius_mm": 0.0999, "outer_radius_mm": 0.1001, **flat}]}}
    times = np.geomspace(3e-4, 3, 17)
    x = MU0 * conductivity * radius**2 / (4 * times)
    field = MU0 / (2 * radius) * (gammainc(1.5, x) - 1.5 / x * gammainc(2.5, x))
    voltage = -np.pi * pickup**2 * 3 * gammainc(2.5, x) / (conductivity * radius**3)
    found = traces(loop, times, waveform="step-off")
    assert voltage[-1] / voltage[0] < 2e-8
    assert found[:, 1] == pytest.approx(voltage, rel=1e-4, abs=0)
    assert found[:, 3] == pytest.approx(field, rel=1e-4, abs=0)


def test_a_voltage_source_in_air_is_a_circuit_of_r_and_l(solve, traces):
    air = PLATE | {"layer": []}
    own, mutual = solve(air, frequencies_hz=[1e3])[0][0, 0, 0, :2].imag / (2e3 * np.pi) / [1, 2]
    times = np.geomspace(0.01, 10, 12) * own / 5
    found = traces(air, times, waveform="step-on", voltage_v=12, resistance_ohm=5)
    assert found[:, 0] == pytest.approx(12 / 5 * -np.expm1(-5 * times / own), rel=1e-6)
    assert found[:, 1] == pytest.approx(mutual * 12 / own * np.exp(-5 * times / own), rel=1e-5)


def test_a_voltage_source_drives_as_its_own_current_would(solve):
    """The current that a defect leaves is fed back as a table."""
    joint = JOINT | {"scan": {"x_mm": [2]}, "case": JOINT["case"][:1]}
    times = np.geomspace(1e-6, 3e-4, 400)
    source = {"voltage_v": 10, "resistance_ohm": 400}
    base, delta = solve(joint, pulse={"waveform": "step-on", "times_s": list(times), **source})
    whole = (base + delta)[0, :, 0]
    table = [[0, 0], *np.c_[times, whole[:, 0] / 0.5].tolist()]
    again = sum(solve(joint, pulse={"waveform": "table", "table": table, "times_s": list(times[200::40])}))[0, :, 0]
    assert abs(delta[0, :, 0, 3]).max() > 30 * abs(again[:, 3] - whole[200::40, 3]).max()


@pytest.mark.parametrize("seed", range(3))
def test_a_table_is_the_sum_of_its_ramps(traces, seed):
    random = np.random.default_rng(seed)
    ramp = 10 ** random.uniform(-5, -3)
    values = np.r_[0, random.uniform(-1, 1, 5)]
    times = ramp * np.sort(random.uniform(0.1, 12, 9))
    found = traces(SHEET, times, waveform="table", table=np.c_[ramp * np.arange(6), values].tolist())
    delayed = (times - ramp * np.arange(5)[:, None]).ravel()
    steps = traces(SHEET, np.sort(delayed), waveform="step-on", ramp_s=ramp)[np.argsort(np.argsort(delayed))]
    expected = np.tensordot(np.diff(values), steps.reshape(5, 9, -1), 1)
    assert found[:, [0, 1, 3]] == pytest.approx(expected[:, [0, 1, 3]], rel=1e-6, abs=0)


@pytest.mark.parametrize("waveform, duty, levels", [
    ("square", 0.3, [(0, 1), (0.3, 0)]), ("bipolar", 0.5, [(0, 1), (0.25, 0), (0.5, -1), (0.75, 0)]),
    ("bipolar", 1, [(0, 1), (0.5, -1)])])
def test_a_periodic_wave_is_the_end_of_a_long_train(traces, waveform, duty, levels):
    period, ramp, count = 2e-3, 2e-5, 300
    table, last = [], 0
    for start in period * np.arange(count):
        for share, level in levels:
            table += [[start + share * period, last], [start + share * period + ramp, last := level]]
    times = period * np.array([0.005, 0.04, 0.2, 0.33, 0.6, 0.99])
    expected = traces(SHEET, times + period * (count - 1), waveform="table", table=table)
    found = traces(SHEET, times - 7 * period, waveform=waveform, period_s=period, duty=duty, ramp_s=ramp)
    assert found[:, [0, 1, 3]] == pytest.approx(expected[:, [0, 1, 3]], rel=1e-4, abs=0)


def test_a_measured_current_is_read_from_its_file_in_its_own_units(traces, tmp_path):
    (tmp_path / "current.csv").write_text("Time (µs);Current (mA)\r\n0;1000\r\n25;500,0\r\n50;0\r\n")
    times = [1e-5, 1e-4, 1e-3]
    assert traces(SHEET, times, waveform="table", table="current.csv") == pytest.approx(
        traces(SHEET, times, waveform="step-off", ramp_s=5e-5), rel=1e-7, abs=1e-20)


def test_a_groove_in_a_steel_tube_holds_to_a_millionth_of_its_start(foucault, tmp_path):
    coil = {"inner_radius_mm": 6, "outer_radius_mm": 8, "height_mm": 4, "turns": 200}
    tube = {"geometry": "tube", "tube": {"inner_radius_mm": 9},
            "layer": [{"thickness_mm": 2, "conductivity_s_per_m": 5e6, "relative_permeability": 80}],
            "pulse": {"waveform": "step-off", "times_s": {"from": 2e-5, "to": 5.5e-3, "count": 12, "log": True}},
            "probe": {"coil": [coil | {"name": "driver", "current_a": 1}, coil | {"name": "pickup", "x_mm": 12}]},
            "scan": {"x_mm": [-8, -4, 0, 4]},
            "case": [{"defects": [{"shape": "rectangle", "side": "far", "width_mm": 4, "height_mm": 0.8}]}]}
    base, _ = simulated(foucault, tmp_path, tube)
    assert abs(base[0, -1, 0, 0] / base[0, 0, 0, 0]) < 1e-6
    printed = foucault("simulate", "case.toml", "-o", "case.h5", "--verify", cwd=tmp_path).stdout
    assert float(re.search(r"largest error is (\S+)", printed)[1]) < 1e-3


def test_a_3d_slots_pulse_is_the_fourier_series_of_its_frequency_response(solve):
    """A triangular wave's harmonics fall so quickly that some hundreds, from a spline, give the flux density."""
    slot = {"geometry": "plate", "layer": [{"thickness_mm": 2, "conductivity_s_per_m": 2e7}],
            "probe": {"lift_off_mm": 1, "sensor": [{"width_mm": 1, "height_mm": 1}], "coil": [
                {"inner_radius_mm": 3, "outer_radius_mm": 5, "height_mm": 2, "turns": 100, "current_a": 1}]},
            "scan": {"x_mm": [0, 3, 6]},
            "case": [{"defects": [{"shape": "slot", "length_mm": 8, "width_mm": 0.3, "depth_mm": 1.5}]}]}
    period = 1e-3
    times = period * np.array([0.05, 0.15, 0.3, 0.45])
    found = solve(slot, pulse={"waveform": "bipolar", "duty": 1, "period_s": period, "ramp_s": period / 2,
                               "times_s": list(times)})[1][0, :, :, 2]
    solved = np.array([1, 3, 5, 9, 17, 35, 75, 161])
    response = solve(slot, frequencies_hz=list(solved / period))[1][0, :, :, 2]
    orders = np.arange(1, 162, 2)
    waves = -8 / (np.pi * orders)**2 * np.exp(2j * np.pi * np.outer(times / period, orders))
    expected = (waves @ CubicSpline(np.log(solved), response)(np.log(orders))).real
    assert scan_error(found[..., None], expected[..., None]) < 1e-2


@pytest.mark.parametrize("case", JOINT["case"], ids=lambda case: case["name"])
def test_a_long_sweep_agrees_with_its_single_frequencies(solve, case):
    joint = JOINT | {"case": [case]}
    frequencies = np.geomspace(100, 1e6, 1000)
    base, delta = solve(joint, frequencies_hz=list(frequencies))
    chosen = slice(7, None, 83)
    single_base, single_delta = solve(joint | {"tolerance": 1e-4}, frequencies_hz=list(frequencies[chosen]))
    faintest = 1e-10 * abs(single_base).max(axis=(2, 3), keepdims=True)
    is_resolved = abs(single_delta).max(axis=2, keepdims=True) > faintest
    assert scan_error(np.where(is_resolved, delta[:, chosen], 1), np.where(is_resolved, single_delta, 1)) < 1e-3
    assert base[:, chosen, 0, 0].real == pytest.approx(single_base[:, :, 0, 0].real, rel=1e-3)


@pytest.mark.parametrize("pulse, cause", [
    ({"waveform": "square"}, "pulse.period_s is missing"),
    ({"waveform": "square", "period_s": 1e-3, "ramp_s": 6e-4}, "the next edge comes after 0.0005 s"),
    ({"waveform": "step-off", "duty": 0.5}, "pulse.duty does not apply"),
    ({"waveform": "step-on", "voltage_v": 5}, "pulse.resistance_ohm is missing"),
    ({"waveform": "table", "table": [[0, 0], [2, 1], [1, 0]]}, "goes back in time"),
    ({"waveform": "table", "table": "absent.csv"}, "absent.csv")])
def test_a_faulty_pulse_is_refused_with_its_key(foucault, tmp_path, pulse, cause):
    (tmp_path / "bad.toml").write_text(tomli_w.dumps(with_drive(PLATE, pulse=pulse | {"times_s": [1e-3]})))
    assert cause in foucault("check", "bad.toml", code=2, cwd=tmp_path).stderr


def test_the_field_at_a_time_is_what_the_sensor_reads_then(foucault, solve, tmp_path):
    import vtk
    joint = JOINT | {"scan": {"x_mm": [2]}, "case": JOINT["case"][:1], "tolerance": 0.01}
    reading = sum(solve(joint, pulse=JOINT["pulse"] | {"times_s": [3e-4]}))[0, 0, 0, 3]
    foucault("fields", "case.toml", "--time-s", 3e-4, "-o", "fields.vtu", cwd=tmp_path)
    reader, point, probe = vtk.vtkXMLUnstructuredGridReader(), vtk.vtkPointSource(), vtk.vtkProbeFilter()
    reader.SetFileName(str(tmp_path / "fields.vtu"))
    point.SetCenter(2, 0.75, 0)
    point.SetRadius(0)
    probe.SetInputConnection(point.GetOutputPort())
    probe.SetSourceConnection(reader.GetOutputPort())
    probe.Update()
    assert probe.GetOutput().GetPointData().GetArray("B").GetTuple(0)[1] == pytest.approx(reading, rel=0.01)
