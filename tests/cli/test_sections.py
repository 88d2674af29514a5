"""Planar and tube problems against independent solvers and theory."""
import csv
import sys

import numpy as np
import pytest
import tomli_w
from scipy import integrate, special

MU0 = 4e-7 * np.pi


@pytest.fixture(scope="module")
def bench(project):
    sys.path.insert(0, str(project / "bench"))
    import campaign
    import common
    return common, campaign


@pytest.mark.parametrize("name, of_delta, of_base", [
    ("magnetic-plate", 6e-4, 2e-5), ("magnetic-plate-unknown", 7e-4, 2e-5), ("random-voids", 6e-4, 2e-5),
    ("tube-bobbin", 4e-5, 2e-6), ("lap-joint", 1.5e-4, 3e-7), ("thin-skin-slots", 2.5e-4, 1.2e-4)])
def test_default_settings_match_the_freefem_reference(foucault, bench, tmp_path, name, of_delta, of_base):
    common, _ = bench
    foucault("simulate", common.CASES / f"{name}.toml", "-o", tmp_path / "result.csv")
    delta, base = common.scan_errors(tmp_path / "result.csv", common.CASES / f"{name}.csv")
    assert delta <= of_delta and base <= of_base


@pytest.mark.parametrize("tolerance", [1e-2, 1e-3, 1e-4])
def test_random_scenarios_are_within_tolerance(bench, tolerance):
    _, campaign = bench
    first = round(-10 * np.log10(tolerance))
    assert max(campaign.error_against_finer(seed, tolerance) for seed in range(first, first + 8)) <= tolerance


def test_a_strongly_magnetic_tube_holds_the_tolerance_and_verify_finds_its_true_error(bench):
    _, campaign = bench
    error = campaign.error_against_finer(5157, 1e-3)
    assert error <= 5e-4
    assert campaign.error_on_unrelated_mesh(5157, 1e-3) == pytest.approx(error, rel=0.3)


@pytest.mark.parametrize("seed", [10017, 10641])
def test_voids_hundreds_of_skins_deep_in_steel_hold_the_tolerance(bench, seed):
    """One has a short and a long edge at its tip, and the other is a flat ellipse."""
    _, campaign = bench
    assert campaign.error_on_unrelated_mesh(seed, 1e-3, magnetic=True) <= 1e-3


def test_random_features_are_within_tolerance(bench):
    _, campaign = bench
    assert max(campaign.error_on_unrelated_mesh(seed, 1e-3, feature=True) for seed in range(4)) <= 1e-3


def base_impedance(foucault, folder, scenario):
    (folder / "sound.toml").write_text(tomli_w.dumps(scenario | {"scan": {"x_mm": [0]}}))
    foucault("simulate", folder / "sound.toml", "-o", folder / "sound.csv")
    with open(folder / "sound.csv") as file:
        row = next(csv.DictReader(file))
    return complex(float(row["base_re"]), float(row["base_im"]))


def spectral_integral(integrand):
    breaks = np.r_[0, np.geomspace(1e-4, 500, 25), np.arange(1000, 30001, 500)]
    return sum(integrate.fixed_quad(np.vectorize(integrand), a, b, n=12)[0] for a, b in zip(breaks, breaks[1:]))


COIL = {"name": "coil", "inner_radius_mm": 5, "outer_radius_mm": 7, "height_mm": 3, "turns": 100, "current_a": 0.1}


@pytest.mark.parametrize("frequency, conductivity, permeability", [(1e5, 1e6, 1), (50, 5e6, 300), (2e6, 3e7, 1)])
@pytest.mark.parametrize("geometry", ["planar", "tube"])
def test_change_from_air_matches_dodd_deeds(foucault, tmp_path, geometry, frequency, conductivity, permeability):
    omega, density, wall = 2 * np.pi * frequency, 100 / (2e-3 * 3e-3), 1.2e-3

    def planar(k):
        inner = np.sqrt(k * k + 1j * omega * MU0 * permeability * conductivity)
        face, echo = (permeability * k - inner) / (permeability * k + inner), np.exp(-2 * inner * wall)
        source = 2 * (np.cos(5e-3 * k) - np.cos(7e-3 * k)) * (np.exp(-1e-3 * k) - np.exp(-4e-3 * k)) / k**2
        return MU0 / (2 * np.pi * k) * source**2 * face * (1 - echo) / (1 - face**2 * echo)

    def tube(k):
        # Continuity of A and H at both radii, for the four amplitudes, each scaled at the face where it is largest.
        inner, a, b = np.sqrt(k * k + 1j * omega * MU0 * permeability * conductivity), 8e-3, 8e-3 + wall

        def growing(q, r, at, mu=1):
            return np.array([special.ive(1, q * r), q / mu * special.ive(0, q * r)]) * np.exp(np.real(q) * (r - at))

        def fading(q, r, at, mu=1):
            return np.array([special.kve(1, q * r), -q / mu * special.kve(0, q * r)]) * np.exp(q * (at - r))

        system = np.zeros((4, 4), complex)
        system[:2, :3] = np.c_[-growing(k, a, a), growing(inner, a, b, permeability), fading(inner, a, a, permeability)]
        system[2:, 1:] = np.c_[growing(inner, b, b, permeability), fading(inner, b, a, permeability), -fading(k, b, b)]
        reflection = np.linalg.solve(system, np.r_[fading(k, a, a), 0, 0])[0]
        radial = integrate.fixed_quad(lambda r: r * special.ive(1, k * r) * np.exp(k * (r - a)), 5e-3, 7e-3, n=30)[0]
        return 2 * MU0 * (2 * np.sin(1.5e-3 * k) / k * radial)**2 * reflection

    layer = {"thickness_mm": 1.2, "conductivity_s_per_m": conductivity, "relative_permeability": permeability}
    scenario = {"geometry": geometry, "frequencies_hz": [frequency], "probe": {"lift_off_mm": 1, "coil": [COIL]}}
    scenario |= {"tube": {"inner_radius_mm": 8}} if geometry == "tube" else {}
    change = base_impedance(foucault, tmp_path, scenario | {"layer": [layer]})
    change -= base_impedance(foucault, tmp_path, scenario)
    expected = 1j * omega * density**2 * spectral_integral(tube if geometry == "tube" else planar)
    assert abs(change / expected - 1) < 1e-5


@pytest.mark.parametrize("name, case", [("support-ring", "both"), ("lap-joint", "two-voids"),
                                        ("coil-sweep", None), ("team15-900hz", "slot")])
def test_fields_open_in_vtk_and_are_finite(foucault, project, tmp_path, name, case):
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader
    foucault("fields", project / f"scenarios/{name}.toml", *(["--case", case] if case else []), "--x-mm", 2,
             "-o", tmp_path / "fields.vtu")
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(str(tmp_path / "fields.vtu"))
    reader.Update()
    assert reader.GetOutput().GetNumberOfCells() > 1000
    for array in ("A_re", "A_im", "B_re", "B_im", "B_abs", "J_re", "J_im", "loss_density"):
        values = vtk_to_numpy(reader.GetOutput().GetPointData().GetArray(array))
        assert np.isfinite(values).all() and np.abs(values).max() > 0


def test_fields_names_the_nearest_case(foucault, project, tmp_path):
    refusal = foucault("fields", project / "scenarios/lap-joint.toml", "--case", "two-void", "-o", tmp_path / "f.vtu",
                       code=2)
    assert "two-voids" in refusal.stderr and not list(tmp_path.iterdir())
