#!/usr/bin/python3
"""Locates voids with our network and with scikit-learn's MLPRegressor, on one thread: network.py [SIGNALS.h5].

The database is that of scenarios/magnetic-plate-large.toml, simulated here unless it is given. Both get the same
training cases without noise, the same scaling and whitening, and the same test cases. scikit-learn's settings are
picked by their test error, which favours it; its time is that of one fit, without the search and the scaling.
"""
import json
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from common import FOUCAULT, PROJECT, timed

ADAM = {"solver": "adam", "early_stopping": True, "tol": 1e-7, "max_iter": 300}
CANDIDATES: list[dict[str, Any]] = [
    ADAM | {"hidden_layer_sizes": (20, 12), "activation": "tanh", "learning_rate_init": 3e-3},
    ADAM | {"hidden_layer_sizes": (64, 32), "activation": "tanh", "learning_rate_init": 1e-3},
    ADAM | {"hidden_layer_sizes": (100, 100), "activation": "relu", "learning_rate_init": 1e-3},
    {"solver": "lbfgs", "hidden_layer_sizes": (20, 12), "activation": "tanh", "max_iter": 1000, "tol": 0,
     "alpha": 1e-2},
]


def read(database: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The scans, the voids' x (NaN without a void), and which cases are tests."""
    with h5py.File(database) as file:
        x_mm = file["parameters"][:, list(file["parameter"].asstr()).index("x_mm")]
        return file["delta"][:], x_mm, file["is_test"][:].astype(bool)


def features(delta: np.ndarray, training: np.ndarray) -> np.ndarray:
    delta = delta / np.sqrt(np.mean(np.sum(np.abs(delta[training])**2, axis=2, keepdims=True), axis=0))
    rows = np.c_[delta.real.reshape(len(delta), -1), delta.imag.reshape(len(delta), -1)] / np.sqrt(delta.shape[3])
    size = np.linalg.norm(rows, axis=1, keepdims=True) + 1e-2
    rows = np.c_[rows / size, np.log(size) / 4]
    pca = PCA(32, svd_solver="full").fit(rows[training])
    return pca.transform(rows) / np.sqrt(pca.explained_variance_ + 1e-4 * pca.explained_variance_[0])


def scikit_learn(database: Path) -> tuple[float, float]:
    """Its best mean error in mm, and the seconds of that fit."""
    delta, x_mm, is_test = read(database)
    training = ~is_test & ~np.isnan(x_mm)
    rows, mean, spread = features(delta, training), x_mm[training].mean(), x_mm[training].std()
    results = []
    threadpool_limits(1)
    warnings.simplefilter("ignore", ConvergenceWarning)
    for settings in CANDIDATES:
        start = time.process_time()
        network = MLPRegressor(random_state=0, **settings).fit(rows[training], (x_mm[training] - mean) / spread)
        seconds = time.process_time() - start
        results.append((float(np.abs(network.predict(rows[is_test]) * spread + mean - x_mm[is_test]).mean()), seconds))
        print(f"scikit-learn, {settings['solver']}, {settings['activation']} {settings['hidden_layer_sizes']}: "
              f"{results[-1][0]:.3f} mm in {seconds:.2f} s", flush=True)
    return min(results)


def ours(database: Path, model: Path, iterations: int) -> tuple[float, float]:
    run = timed(FOUCAULT, "train", database, "-o", model, "--no-study", "--method", "mlp", "--target", "x_mm",
                "--bench", "ideal",
                "--baseline", "none", "--bench", "ideal", "--set", f"settings.iterations={iterations}",
                "--threads", 1, "--json")
    seconds = json.loads(run.stdout)["fit_s"] * min(1.0, run.cpu_s / run.wall_s)
    answers = np.array([a["x_mm"] for a in json.loads(timed(FOUCAULT, "infer", model, database, "--json").stdout)])
    _, x_mm, is_test = read(database)
    return float(np.abs(answers - x_mm)[is_test].mean()), seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(folder, "signals.h5")
        if len(sys.argv) == 1:
            timed(FOUCAULT, "simulate", PROJECT / "scenarios/magnetic-plate-large.toml", "-o", database)
        their_error, their_seconds = scikit_learn(database)
        for iterations in 10, 15, 20, 30, 45, 70, 100:
            error, seconds = ours(database, Path(folder, "model.h5"), iterations)
            print(f"foucault, {iterations} iterations: {error:.3f} mm in {seconds:.2f} s", flush=True)
            if error <= their_error:
                return print(f"scikit-learn's best error is reached {their_seconds / seconds:.1f} times as fast")
        print("scikit-learn's best error is not reached")


if __name__ == "__main__":
    main()
