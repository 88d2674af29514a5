#!/usr/bin/python3
"""Times each function of the Python module beside its command, and a warm solve beside the same in C++.

Each call is the first in a new interpreter, on one thread. The clock starts when the module is imported and the inputs
are in memory, so loading the solver counts. Memory is how far the call raises the peak, beside the command's peak.
"""
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import tomli_w
from common import FOUCAULT, ONE_THREAD, PROJECT, run_parts, timed

BUILD = Path(FOUCAULT).parent
sys.path.insert(0, str(BUILD / "python"))
import foucault  # noqa: E402

CALLER = """
import sys, time, warnings, foucault, pandas
def megabytes(key):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(key)) / 1024
warnings.simplefilter("ignore")
foucault.set_threads(1)
exec(sys.argv[1])
open("/proc/self/clear_refs", "w").write("5")
before, start = megabytes("VmRSS"), time.process_time()
result = eval(sys.argv[2])
print(time.process_time() - start, megabytes("VmHWM") - before)
"""
SIGNALS = "signals = foucault.read('signals.h5')"
# The command, what Python has in memory before, and the call.
CALLS = {
    "simulate": ("simulate grooves.toml -o out.h5", "", "foucault.simulate('grooves.toml')"),
    "read": ("import signals.h5 -o out.h5", "", "foucault.read('signals.h5')"),
    "read a CSV table": ("import table.csv -o out.h5", "", "foucault.read('table.csv')"),
    "read a DataFrame": ("import table.csv -o out.h5", "table = pandas.read_csv('table.csv')", "foucault.read(table)"),
    "write": ("import signals.h5 -o out.h5", SIGNALS, "foucault.write('out.h5', signals)"),
    "disturb": ("disturb signals.h5 -o out.h5", SIGNALS, "foucault.disturb(signals)"),
    "masks": ("masks signals.h5 -o out.h5", SIGNALS, "foucault.masks(signals)"),
    "train": ("train signals.h5 -o model.h5 --method linear --target height_mm --bench ideal", SIGNALS,
              "foucault.train(signals, method='linear', target='height_mm', bench='ideal')"),
    "load_model, infer": ("infer model.h5 signals.h5 --json", SIGNALS,
                          "foucault.load_model('model.h5').infer(signals)"),
    "invert": ("invert fit.toml few.h5 --json", "few = foucault.read('few.h5')", "foucault.invert('fit.toml', few)"),
    "compare": ("compare signals.h5 signals.h5 --json", SIGNALS, "foucault.compare(signals, signals)"),
    "pod": ("pod trials.csv --size size_mm --response volts --threshold 1 --json",
            "table = pandas.read_csv('trials.csv')",
            "foucault.pod(table, size='size_mm', response='volts', threshold=1)"),
    "report": ("report signals.h5 -o out.html", SIGNALS, "foucault.report(signals).save('out.html')"),
}


def grooves(count: int) -> str:
    scenario = foucault.read_scenario(PROJECT / "scenarios/invert-tube.toml")
    scenario["case"][0]["count"] = count
    scenario["case"][0]["defects"][0] |= {"shape": "rectangle", "side": "far"}
    return tomli_w.dumps(scenario)


def make_inputs(simulated: int, repeats: int, fitted: int, rows: int) -> None:
    Path("grooves.toml").write_text(grooves(simulated))
    Path("fit.toml").write_text(grooves(1))
    signals = foucault.disturb(foucault.simulate("grooves.toml", tolerance=0.01), repeats=repeats, bench="ideal",
                               noise_of_peak=0.01)
    foucault.write("signals.h5", signals)
    foucault.write("few.h5", signals.isel(case=slice(0, fitted * repeats, repeats)))
    random = np.random.default_rng(0)
    pd.DataFrame({"frequency_hz": 1e5, "x_mm": np.arange(rows) / 10, "delta_r_ohm": random.normal(size=rows).round(6),
                  "delta_x_ohm": random.normal(size=rows).round(6)}).to_csv("table.csv", index=False)
    sizes = random.uniform(0.2, 3, rows // 10).round(3)
    pd.DataFrame({"size_mm": sizes, "volts": random.normal(1 + np.log(sizes), 0.2).round(3)}).to_csv("trials.csv",
                                                                                                     index=False)
    print(f"{signals.sizes['case']} scans, whose readings take {2 * signals.delta.nbytes / 1e6:.1f} MB; {rows} rows")


def beside_commands(folder: Path, rounds: int, *sizes: int) -> None:
    """The best of so many rounds counts."""
    shutil.rmtree(folder / "inputs", ignore_errors=True)
    (folder / "inputs").mkdir()
    os.chdir(folder / "inputs")
    make_inputs(*sizes)
    print(f"{'':18} {'command s':>10} {'function s':>10} {'ratio':>6} {'command MB':>11} {'function MB':>11}")
    for name, (command, before, call) in CALLS.items():
        runs, calls = [], []
        for _ in range(rounds):  # in turns, so that a busy spell slows both
            # GNU time gives the command's own peak. A child of this process would inherit ours.
            runs.append(timed("/usr/bin/time", "-f", "%M", FOUCAULT, *command.split(), "--threads", 1,
                              "--force" if " -o " in command else "-q"))
            Path("out.h5").unlink(missing_ok=True)
            printed = timed(sys.executable, "-c", CALLER, before, call, env=ONE_THREAD | {"PYTHONPATH": sys.path[0]})
            calls.append(tuple(map(float, printed.stdout.split())))
        seconds, megabytes = min(calls)
        best, peak = min(run.cpu_s for run in runs), int(runs[0].stderr.split()[-1]) / 1024
        print(f"{name:18} {best:10.3f} {seconds:10.3f} {seconds / best:6.2f} {peak:11.0f} {megabytes:11.0f}",
              flush=True)


def warm_solves(folder: Path) -> None:
    subprocess.run(["cmake", "--build", BUILD, "--target", "bench_warm_solves"], check=True, stdout=subprocess.DEVNULL)
    conductivities = foucault.read_scenario(PROJECT / "scenarios/invert-conductivity.toml") | {"case": [{"count": 300}]}
    for name, text in (("a groove in a tube", grooves(100)), ("a plain block", tomli_w.dumps(conductivities))):
        file = folder / "warm.toml"
        file.write_text(text)
        solver = foucault.Solver(file)
        points = foucault.simulate(file, tolerance=0.1).parameters.sel(parameter=list(solver.names)).values
        before = f"points = {points.tolist()}; s = foucault.Solver('{file}'); s(points[0])"
        count = len(points) - 1

        def from_python(method: str) -> float:
            return float(timed(sys.executable, "-c", CALLER, before, f"[s.{method}(point) for point in points[1:]]",
                               env=ONE_THREAD | {"PYTHONPATH": sys.path[0]}).stdout.split()[0]) / count

        native, python = np.min([(float(timed(BUILD / "bench_warm_solves", file).stdout), from_python("readings"))
                                 for _ in range(5)], axis=0)
        print(f"{name}: {1e3 * native:.3f} ms in C++, {1e3 * python:.3f} ms from Python ({python / native:.2f}); "
              f"with the Jacobian of {len(solver.names)} numbers, {1e3 * from_python('jacobian'):.3f} ms")


if __name__ == "__main__":
    run_parts(__doc__, {"small": lambda folder: beside_commands(folder, 3, 12, 2, 1, 400),
                        "large": lambda folder: beside_commands(folder, 3, 200, 100, 4, 1_000_000),
                        "warm": warm_solves})
