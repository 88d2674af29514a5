#!/usr/bin/python3
"""Classifies noisy repeats of the ten slots beside scikit-learn, on one thread.

classification.py [--large] also trains on 50,000 scans, whose table takes a while to write.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from common import FOUCAULT, PEERS, timed

METHODS = ["auto", "kpca-elm", "kpca-svm"]


def slot_table(folder: Path, repeats: int, seed: int) -> Path:
    table = folder / f"slots-{repeats}-{seed}.csv"
    with open(table, "w") as file:
        subprocess.run([sys.executable, PEERS / "noisy_slots.py", str(repeats), str(seed)], stdout=file, check=True)
    return table


def accuracy_on(model: Path, table: Path) -> float:
    answers = json.loads(timed(FOUCAULT, "infer", model, table, "--json").stdout)
    return sum(answer["case"].split("-")[0] == answer["label"] for answer in answers) / len(answers)


def report(table: Path, test: Path, scans: int) -> None:
    print(f"\n{scans} scans{'':11}{'fit_s':>8}{'ratio':>8}{'accuracy':>10}{'all, CPU s':>12}{'peak MB':>9}")
    run = timed(sys.executable, PEERS / "sklearn_baseline.py", table, test)
    baseline = json.loads(run.stdout)
    baseline_s = baseline["fit_s"] * min(1.0, run.cpu_s / run.wall_s)
    print(f"{'scikit-learn':20}{baseline_s:8.4f}{1:8.1f}{baseline['accuracy']:10.4f}"
          f"{run.cpu_s:12.2f}{run.peak_mb:9.0f}")
    model = table.with_suffix(".h5")
    for method in METHODS:
        run = timed(FOUCAULT, "train", table, "-o", model, "--method", method, "--threads", 1, "--json")
        summary = json.loads(run.stdout)
        fit_s = summary["fit_s"] * min(1.0, run.cpu_s / run.wall_s)
        name = method if method == summary["method"] else f"{method}: {summary['method']}"
        print(f"{name:20}{fit_s:8.4f}{baseline_s / fit_s:8.1f}{accuracy_on(model, test):10.4f}"
              f"{run.cpu_s:12.2f}{run.peak_mb:9.0f}")
    reading = timed(FOUCAULT, "import", table, "-o", table.with_name("copy.h5"), "--force", "--threads", 1)
    print(f"reading the table and storing it: {reading.cpu_s:.2f} s")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        test = slot_table(folder, 200, 2)
        for repeats in [10, 500] + ([5000] if "--large" in sys.argv else []):
            report(slot_table(folder, repeats, 1), test, 10 * repeats)


if __name__ == "__main__":
    main()
