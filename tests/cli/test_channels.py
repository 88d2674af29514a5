"""Inspector channels from simulated signals of a tube with a support ring."""
import cmath
import csv
from collections import defaultdict

import numpy as np
import pytest


def scans(file, part="delta"):
    found = defaultdict(list)
    for row in csv.DictReader(file.open()):
        found[row["case"], float(row["frequency_hz"]), row["channel"]].append(
            complex(float(row[part + "_re"]), float(row[part + "_im"])))
    return {key: np.array(values) for key, values in found.items()}


@pytest.fixture(scope="module")
def tube(foucault, project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tube")
    scenario = (project / "scenarios/support-ring.toml").read_text()
    setup = scenario.split("[[case]]")[0]
    (folder / "tube.toml").write_text(scenario)
    (folder / "gaps.toml").write_text(setup.replace("inner_radius_mm = 9.84", "inner_radius_mm = [9.84, 9.9]"))
    for name in ("tube", "gaps"):
        foucault("simulate", folder / f"{name}.toml", "-o", folder / f"{name}.csv")
    return folder


def test_the_mix_cancels_the_ring_and_uncovers_the_groove(foucault, tube):
    done = foucault("channels", tube / "tube.csv", "--difference", "lead,trail", "--ring-case", "ring",
                    "--keep", "lead-trail,lead-trail.Z", "-o", tube / "mixed.csv")
    assert "difference: lead-trail.Z" in done.stdout and "mix of 400000 Hz" in (tube / "mixed.csv").read_text()
    plain, mixed = scans(tube / "tube.csv"), {key[0]: scan for key, scan in scans(tube / "mixed.csv").items()}
    before = {name: plain[name, 4e5, "lead.Z"] - plain[name, 4e5, "trail.Z"] for name in mixed}
    auxiliary = plain["ring", 1e5, "lead.Z"] - plain["ring", 1e5, "trail.Z"]
    least_squares = np.linalg.lstsq(np.c_[auxiliary.real, auxiliary.imag], before["ring"], rcond=None)[1][0]
    assert (abs(mixed["ring"]) ** 2).sum() == pytest.approx(least_squares, rel=0.01)
    assert abs(mixed["ring"]).max() < abs(before["ring"]).max() / 8
    masked = [abs(scan["both"] - scan["groove"]).max() / abs(scan["groove"]).max() for scan in (before, mixed)]
    assert masked[1] < masked[0] / 2  # the ring also changes the field at the groove, which no mix undoes


def test_a_ring_of_two_coils_serves_a_scan_of_their_difference(foucault, tube):
    difference = "--difference", "lead,trail", "--keep", "lead-trail"
    foucault("channels", tube / "tube.csv", *difference, "-o", tube / "difference.csv")
    ring = "--ring", tube / "tube.csv", "--ring-case", "ring"
    foucault("channels", tube / "difference.csv", *ring, "-o", tube / "later.csv")
    foucault("channels", tube / "tube.csv", *difference, *ring, "-o", tube / "at-once.csv")
    for key, scan in scans(tube / "at-once.csv").items():
        assert scans(tube / "later.csv")[key] == pytest.approx(scan)


def test_rotation_lays_a_wider_bore_flat_and_keeps_magnitudes(foucault, tube):
    for name in ("gaps", "tube"):
        foucault("channels", tube / f"{name}.csv", "--difference", "lead,trail", "--lift-off", tube / "gaps.csv",
                 "-o", tube / f"{name}-flat.csv")
    near, far = (scan[0] for key, scan in scans(tube / "gaps-flat.csv", "base").items()
                 if key[1:] == (1e5, "lead-rotated.Z"))
    assert abs(cmath.phase(near - far)) < 1e-9
    plain, flat = scans(tube / "tube.csv"), scans(tube / "tube-flat.csv")
    turn = flat["groove", 1e5, "lead-rotated.Z"][0] / plain["groove", 1e5, "lead.Z"][0]
    assert abs(turn) == pytest.approx(1)
    assert flat["groove", 1e5, "lead-trail-rotated.Z"] == pytest.approx(
        turn * (plain["groove", 1e5, "lead.Z"] - plain["groove", 1e5, "trail.Z"]), rel=1e-5)


def test_a_misspelt_coil_is_named(foucault, tube):
    done = foucault("channels", tube / "tube.csv", "--difference", "lead,trial", "-o", tube / "x.csv", code=2)
    assert "'trial'" in done.stderr and "trail.Z" in done.stderr
