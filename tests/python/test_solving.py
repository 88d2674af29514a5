"""The warm solver and the stream."""
import itertools
import pickle

import foucault
import numpy as np
import pytest
import scipy.optimize
import xarray as xr
from samples import grooves


@pytest.fixture(scope="module")
def solver():
    return foucault.Solver(grooves(), tolerance=1e-4)


def test_a_solver_gives_what_simulate_does(solver):
    signals = foucault.simulate(grooves(3), tolerance=1e-4)
    points = signals.parameters.sel(parameter=list(solver.names)).values
    assert solver(points) == pytest.approx(signals.delta.values, rel=1e-9)
    assert (solver(dict(zip(solver.names, points[1]))) == solver(points)[1]).all()
    xr.testing.assert_allclose(solver.signals(points).drop_vars("setup_mark"), signals.drop_vars("setup_mark"),
                               rtol=1e-9, atol=0)
    whole = pickle.loads(pickle.dumps(foucault.Solver(grooves(), part="whole", tolerance=1e-4)))
    assert whole(points) == pytest.approx((signals.base + signals.delta).values, rel=1e-9)


@pytest.mark.parametrize("scenario, tolerance", [
    (grooves(), 1e-4), ("scenarios/invert-conductivity.toml", 1e-4), ("scenarios/invert-team15.toml", 3e-3)])
def test_the_jacobian_agrees_with_differences_of_separate_solves(scenario, tolerance):
    solver = foucault.Solver(scenario, tolerance=tolerance)
    readings, jacobian = solver.jacobian(solver.middle)
    assert np.abs(readings - solver(solver.middle)).max() < tolerance * np.abs(readings).max()
    for k, step in enumerate(np.diag(0.03 * (solver.bounds[1] - solver.bounds[0]))):
        slope = (solver(solver.middle + step) - solver(solver.middle - step)) / (2 * step[k])
        assert np.abs(jacobian[..., k] - slope).max() < 0.02 * np.abs(slope).max()


def test_scipy_finds_a_groove_with_it(solver):
    truth = [{"x_mm": 1.2, "width_mm": 1.5, "height_mm": 0.8}[name.split(".")[-1]] for name in solver.names]
    measured = foucault.Solver(grooves(), tolerance=1e-5)(truth)
    fit = scipy.optimize.least_squares(
        lambda values: (solver(values) - measured).ravel().view(float), solver.middle, bounds=solver.bounds, gtol=None,
        jac=lambda values: np.moveaxis(solver.jacobian(values)[1], -1, 0).reshape(3, -1).copy().view(float).T,
        xtol=1e-5)
    assert fit.x == pytest.approx(truth, rel=5e-3)


def test_pulses_are_real():
    scenario = grooves() | {"frequencies_hz": None, "pulse": {"waveform": "step-off", "times_s": [2e-6, 4e-6]}}
    solver = foucault.Solver(scenario)
    readings, jacobian = solver.jacobian([solver.middle] * 2)
    assert readings.dtype == float and jacobian.shape == (2, *solver.shape, 3) and "time" in solver.coords


@pytest.mark.parametrize("scenario, message", [
    ("scenarios/invert-voids.toml", "name one of rectangle, circle"), ("scenarios/team15-900hz.toml", "no open number"),
    ("scenarios/invert-tube.toml", "several shapes"), ("scenarios/outline-void.toml", "free outline")])
def test_a_case_that_no_vector_fixes_is_refused(scenario, message):
    with pytest.raises(foucault.InputError, match=message):
        foucault.Solver(scenario)


@pytest.mark.parametrize("values",
                         [[1, 2], [0, -1, 0.5], [0, 1, np.nan], [0, 1, 1j], np.empty((0, 3)), {"x": 1}, "abc"])
def test_bad_values_are_refused_and_the_solver_works_on(solver, values):
    with pytest.raises(foucault.InputError):
        solver(values)
    assert np.isfinite(solver(solver.middle)).all()


def test_a_stream_is_fresh_seeded_and_truly_solved():
    stream = foucault.Stream(grooves(), 5, seed=1, bench="ideal")
    batches = xr.concat(list(itertools.islice(stream, 3)), "case")
    assert len(set(batches.parameters.sel(parameter="width_mm").values)) == len(set(batches.case.values)) == 15
    xr.testing.assert_identical(pickle.loads(pickle.dumps(stream))[2], batches.isel(case=slice(10, None)))
    assert not foucault.Stream(grooves(), 5, seed=2, bench="ideal")[0].parameters.equals(stream[0].parameters)
    solver = foucault.Solver(grooves())
    assert solver(batches.parameters.sel(parameter=list(solver.names))) == pytest.approx(batches.delta.values, rel=1e-9)


def test_a_stream_mixes_the_tables_and_draws_fresh_outlines_with_their_masks():
    scenario = grooves(3, shape="free")
    scenario["case"] += [{"name": "sound"}, {"name": "kept-out", "role": "test", "count": 50}]
    batch = foucault.Stream(scenario, 8, bench="ideal", mask_x_mm=(-4, 4, 0.1), mask_depth_mm=(0, 1.3, 0.1))[0]
    assert list(batch.label) == ["free"] * 6 + ["sound"] * 2 and len(set(batch.outline_mm.values)) == 7
    areas = batch["mask"].sum(["mask_x_mm", "mask_depth_mm"]).values * 0.01
    boxes = batch.parameters.sel(parameter=["width_mm", "height_mm"]).prod("parameter").values
    assert (areas[6:] == 0).all() and (0.2 < areas[:6] / boxes[:6]).all() and (areas[:6] / boxes[:6] <= 1.001).all()


def test_the_noise_of_a_stream_does_not_tell_what_a_batch_holds():
    scenario = grooves()
    scenario["case"].append({"name": "sound"})
    noisy = foucault.Stream(scenario, 1, bench="ideal", effects={"noise_of_peak": 0.1})
    clean = foucault.Stream(scenario, 1, bench="ideal")
    noise = {"sound": [], "rectangle": []}
    for number in range(30):
        batch = noisy[number]
        noise[batch.label.item()].append((batch.delta - clean[number].delta).values)
    usual_peak = np.median(abs(foucault.simulate(grooves(32)).delta).max("position"))
    for values in noise.values():
        assert np.std(np.real(values)) == pytest.approx(0.1 * usual_peak, rel=0.3)
    assert "wobble_mm" in foucault.Stream(scenario, 1)[0].attrs["history"]  # by default, a careful bench
