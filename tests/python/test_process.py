"""The module is a good guest in the interpreter."""
import os
import random
import signal
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import foucault
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from foucault.learners import Regressor
from samples import TEAM15, grooves

START = f"import foucault, os, sys, threading, time\ngrooves = {grooves()!r}\n"


def test_only_solving_loads_the_finite_element_libraries_and_it_changes_nothing_else(python):
    python(f"""
import numpy, scipy.linalg, subprocess, threadpoolctl
def state():
    handlers = [line for line in open("/proc/self/status") if line.startswith("SigCgt")]
    environment = [line for line in subprocess.check_output("env", text=True).split() if "BLAS" in line]
    return int(handlers[0].split()[1], 16) % 2**31, environment, sys.float_info.min / 2 > 0
def blas_threads():
    return {{pool["filepath"]: pool["num_threads"] for pool in threadpoolctl.threadpool_info()}}
import sys
before, threads = state(), blas_threads()
{START}
foucault.write("scan.h5", foucault.read("{TEAM15}"))
foucault.compare("scan.h5", "scan.h5").report()
assert not any(name in open("/proc/self/maps").read() for name in ("deal", "vtk", "libmpi"))
foucault.simulate(grooves)
assert "deal" in open("/proc/self/maps").read()
assert state() == before and threads.items() <= blas_threads().items()
""")


def test_progress_reaches_a_function_on_the_callers_thread():
    steps = []
    foucault.simulate(grooves(8), progress=lambda *step: steps.append((threading.current_thread(), *step)))
    assert steps[-1] == (threading.current_thread(), "simulating", 8, 8)


def test_a_notebook_is_shown_progress(python):
    assert "\rsimulating: " in python(START + """
sys.modules["ipykernel"], sys.stderr = sys, sys.stdout
grooves["case"][0]["count"] = 20000
threading.Timer(2.5, os.kill, (os.getpid(), 2)).start()
try:
    foucault.simulate(grooves)
except KeyboardInterrupt:
    pass""").replace("\n", "\r")


def long_fit():
    foucault.invert(grooves(), xr.concat([foucault.simulate(grooves(2))] * 500, "case"), tolerance=1e-5)


def long_training():
    Regressor("mlp", tune=False, hidden=[30, 30], members=100).fit(*np.random.default_rng(0).normal(size=(2, 400, 8)))


@pytest.mark.parametrize("hours_of_work", [
    lambda: foucault.simulate(grooves(100_000), tolerance=1e-5), long_fit, long_training,
    lambda: foucault.Solver(grooves(), tolerance=1e-5).jacobian(np.tile([0, 2, 0.5], (100_000, 1)))])
def test_ctrl_c_ends_the_work_and_the_module_works_on(hours_of_work):
    # The timer could not fire if the work held the GIL.
    timer = threading.Timer(0.7, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            hours_of_work()
    finally:
        timer.cancel()
    for worker in threading.enumerate():
        if worker.name == "foucault":
            worker.join(30)
            assert not worker.is_alive()
    assert foucault.simulate(grooves()).delta.notnull().all()


def test_the_interpreter_can_exit_while_a_background_thread_solves(python):
    python(START + """
solver = foucault.Solver(grooves)
def solve():
    while True:
        solver(solver.middle)
grooves["case"][0]["count"] = 100000
for work in solve, lambda: foucault.simulate(grooves):
    threading.Thread(target=work, daemon=True).start()
time.sleep(0.5)""")


def test_forked_workers_can_share_a_stream(python):
    python(START + """
import multiprocessing, warnings
warnings.simplefilter("ignore", DeprecationWarning)
stream = foucault.Stream(grooves, 4, bench="ideal")
def batch(number):
    return stream[number]
first = batch(1)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(batch, range(3))[1].identical(first)""")


def test_threads_share_everything_and_get_the_same_numbers():
    signals = foucault.simulate(grooves(12))
    model, solver = foucault.train(signals, method="linear", bench="ideal"), foucault.Solver(grooves())
    stream = foucault.Stream(grooves(), 2)
    foucault.write("shared.h5", signals)

    def work(number):
        foucault.write(f"{number}.h5", signals)
        model.save(f"model-{number}.h5")
        with pytest.raises(foucault.InputError):
            foucault.read(f"model-{number}.h5")
        return (foucault.load_model(f"model-{number}.h5").infer(f"{number}.h5"), model.infer("shared.h5"),
                xr.load_dataset(f"{number}.h5", engine="h5netcdf").delta.values.tolist(),
                solver.jacobian(solver.middle)[1].tolist(), stream[0].delta.values.tolist(),
                foucault.simulate(grooves(2)).delta.values.tolist())

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(12))) == [work(12)] * 12


def test_no_bad_argument_does_more_than_raise():
    signals = foucault.simulate(grooves(12))
    model, solver = foucault.train(signals, method="linear", bench="ideal"), foucault.Solver(grooves())
    Path("junk.h5").write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(200))
    junk = [None, -1, 0, 1e300, np.nan, True, "", "\0", "\udcff", "junk.h5", ".", b"\xff", [], [[]], {}, {"a": {1: ()}},
            object(), np.zeros((0, 0)), np.zeros((2, 2, 2)), pd.DataFrame(), xr.Dataset(), signals.delta, model,
            signals.isel(case=[]), signals.isel(position=[]), signals.drop_vars("x_mm"), signals.expand_dims(own=2),
            signals.assign(delta=signals.delta.real), signals.assign(delta=signals.delta.astype(str)),
            signals.assign(delta=signals.delta * np.nan), signals.assign(parameters=1j), signals.assign_coords(x_mm=0),
            signals.assign_attrs(scenario=1), signals.assign_attrs(scenario="?"),
            signals.assign_attrs(format_version=1),
            signals.assign_coords(outline_mm="POLYGON ((0"), signals.rename(position="case2", case="position")]
    calls = [(foucault.simulate, [grooves()], ["tolerance", "progress"]), (foucault.load_model, ["model.h5"], []),
             (foucault.read, [signals], ["grid", "air", "columns", "label", "gates", "notch", "frequency"]),
             (foucault.write, ["out.h5", signals], ["force"]), (foucault.report, [signals], []),
             (model.infer, [signals], ["sweep", "sound"]), (model.update, [signals], []),
             (foucault.disturb, [signals], ["seed", "repeats", "study"]), (foucault.masks, [signals], ["x_mm"]),
             (lambda *given, **more: foucault.train(*given, method="linear", bench="ideal", **more), [signals],
              ["target", "settings", "size", "components"]),
             (foucault.compare, [signals, signals], ["fit", "case"]), (foucault.indications, [signals], ["standard"]),
             (lambda given, **more: foucault.pod(given, size="height_mm", **more), ["none.csv"], ["hit"]),
             (foucault.channels, [signals], ["mix", "ring", "difference"]), (solver.jacobian, [solver.middle], []),
             (lambda *given, **more: foucault.Stream(*given, bench="ideal", **more), [grooves(), 2],
              ["seed", "effects"]),
             (lambda *given, **more: foucault.from_arrays(*given, frequency_hz=1, **more), [[1j]],
              ["x_mm", "z_mm", "base", "case", "channel", "numbers"]),
             (lambda given: foucault.invert(grooves(), signals.isel(case=[]), calibrate=given), [None], [])]
    trials = [(function, [*good[:i], bad, *good[i + 1:]], {}) for function, good, _ in calls
              for i in range(len(good)) for bad in junk]
    trials += [(function, good, {name: bad}) for function, good, names in calls for name in names for bad in junk[:22]]
    random.Random(0).shuffle(trials)

    def is_refused(trial):
        function, arguments, keywords = trial
        try:
            function(*arguments, **keywords)
        except (TypeError, ValueError, foucault.Error):
            return True
        return False

    with warnings.catch_warnings(), ThreadPoolExecutor(3) as pool:
        warnings.simplefilter("ignore")
        assert sum(pool.map(is_refused, trials)) > 0.7 * len(trials)


def test_the_thread_limit_holds():
    foucault.set_threads(1)
    try:
        assert foucault.threads() == 1
    finally:
        foucault.set_threads(0)
    with pytest.raises(foucault.InputError):
        foucault.set_threads(-1)
