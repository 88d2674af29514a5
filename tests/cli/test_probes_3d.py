"""Cored and racetrack probes over plates, against independent solvers and a measurement."""
import csv
import subprocess

import numpy as np
import pytest


@pytest.mark.parametrize("name, limit", [("cup-core-air", 1.5e-3), ("cup-core-sweep", 1.5e-3), ("cored-slot", 1.2e-2)])
def test_the_references_are_met(foucault, project, tmp_path, name, limit):
    case = project / "tests/data/cases" / name
    foucault("simulate", case.with_suffix(".toml"), "-o", tmp_path / "ours.csv")
    subprocess.run([project / "bench/peers/compare.py", tmp_path / "ours.csv", case.with_suffix(".csv"), str(limit)],
                   check=True)


def test_team_7_is_met_with_nothing_fitted(foucault, project, tmp_path):
    def readings(file):
        with open(file) as table:
            return {(float(row["frequency_hz"]), row["channel"]): complex(float(row["base_re"]), float(row["base_im"]))
                    for row in csv.DictReader(table)}

    # The default tolerance takes nine times as long; bench/results_team7.py runs that.
    foucault("simulate", project / "scenarios/team7.toml", "-o", tmp_path / "ours.csv", "--tolerance", "0.07")
    ours, measured = readings(tmp_path / "ours.csv"), readings(project / "examples/measured/team7.csv")
    for frequency in (50, 200):
        pairs = np.array([(ours[key], value) for key, value in measured.items() if key[0] == frequency])
        assert len(pairs) == 34
        assert np.sqrt(np.mean(abs(pairs[:, 0] - pairs[:, 1]) ** 2)) < 0.04 * abs(pairs[:, 1]).max()
