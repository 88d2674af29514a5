"""Detection curves: the handbook's answers, refusals, and model-assisted curves."""
import json
import math

import h5py
import numpy as np
import pytest


def pod(foucault, *arguments):
    return json.loads(foucault("pod", *arguments, "--json").stdout)


@pytest.mark.parametrize("file, options, answers", [
    ("signal-response", "size_mil --response ahat_arbitrary --threshold 200 --floor 50 --ceiling 1375",
     (8.8, 12.69, 13.68)),
    ("signal-response-repeated",
     "size_mil --response ahat_A,ahat_B,ahat_C,ahat_D --threshold 200 --floor 50 --ceiling 1300", (9.112, 12.69, 13.6)),
    ("hit-miss", "length_in --hit hit --size-scale linear", (0.1156, 0.1709, 0.1974)),
    ("hit-miss", "length_in --hit hit", (None, None, 0.2106)),
])
def test_the_handbooks_examples(foucault, shared, file, options, answers):
    result = pod(foucault, shared / f"measured/pod/{file}.csv", "--size", *options.split())
    for key, answer in zip(("a50", "a90", "a90_95"), answers):
        assert answer is None or result[key] == pytest.approx(answer, rel=0.005)
    assert result.get("a90_95_wald", answers[2]) == pytest.approx(answers[2], rel=0.001)


RESPONSE = "--size length_mm --response volts --threshold 0.8 --floor 0.2 --ceiling 2.2".split()


def test_repeats_add_no_flaws_and_a_spreadsheets_form_changes_nothing(foucault, project, tmp_path):
    clean = project / "examples/simulated/trials.csv"
    header, *rows = clean.read_text().splitlines()
    text = "\r\n".join(["Trials of May", "", header, *rows, *rows]).replace(",", ";").replace(".", ",")
    (tmp_path / "twice.csv").write_text(text)
    once, twice = pod(foucault, clean, *RESPONSE), pod(foucault, tmp_path / "twice.csv", *RESPONSE)
    assert twice["flaws"] == 60 and twice["a90_95"] == pytest.approx(once["a90_95"], rel=1e-5)
    # The file was drawn from volts = 1.1 + 0.9 ln length, with a scatter of 0.22.
    assert once["a90"] == pytest.approx(math.exp((0.8 - 1.1 + 1.2816 * 0.22) / 0.9), rel=0.1)
    assert once["doubts"] == []
    assert "straight line" in pod(foucault, clean, *RESPONSE, "--size-scale", "linear")["doubts"][0]


@pytest.mark.parametrize("outcomes, message", [
    ("0 0 0 0 1 1 1 1", "perfectly separated"),
    ("1 1 1 1 1 1 1 1", "every flaw was found"),
    ("1 1 0 1 0 1 0 0", "do not show that larger flaws"),
    ("0 0 1 0 2 1 1 1", "t.csv:6:"),
    ("0 0 1 0 n/a 1 1 1", "t.csv:6: this flaw has no result"),
])
def test_trials_that_bound_nothing_get_no_number(foucault, tmp_path, outcomes, message):
    (tmp_path / "t.csv").write_text("a,hit\n" + "".join(f"{i + 1},{hit}\n" for i, hit in enumerate(outcomes.split())))
    done = foucault("pod", tmp_path / "t.csv", "--size", "a", "--hit", "hit", "--json", code=2)
    assert message in done.stderr and done.stdout == ""


@pytest.fixture(scope="module")
def grooves(foucault, project, tmp_path_factory):
    file = tmp_path_factory.mktemp("pod") / "grooves.h5"
    foucault("simulate", project / "scenarios/groove-pod.toml", "-o", file)
    return file


def test_a_model_assisted_curve_names_what_costs_most(foucault, grooves):
    result = pod(foucault, grooves, "--size", "depth_mm")
    assert result["simulated"] and result["a50"] < result["a90"] < result["a90_95"] < 1.5 * result["a90"]
    costs = {cost["name"]: cost for cost in result["costs"]}
    assert set(list(costs)[:2]) == {"wobble_mm", "defects.0.width_mm"}
    assert costs["layer.0.conductivity_iacs"]["a90_without"] > 0.8 * result["a90"]
    assert costs["defects.0.width_mm"]["worst_value"] < 0.35
    sizes = [point["a90"] for point in result["operating_points"]]
    assert sizes == sorted(sizes, reverse=True)


def test_a_model_assisted_curve_agrees_with_counting_by_hand(foucault, project, grooves, tmp_path):
    """With white noise alone, the threshold and the hits can be worked out here."""
    ideal = (project / "scenarios/groove-pod.toml").read_text().replace("wobble_mm = 0.02", 'bench = "ideal"')
    (tmp_path / "ideal.toml").write_text(ideal)
    result = pod(foucault, grooves, "--size", "depth_mm", "--study", tmp_path / "ideal.toml", "--false-calls", "5%",
                 "--noise", 0.005)
    assert result["doubts"] == []
    with h5py.File(grooves) as data:
        delta, x = data["delta"][:, 0, :, 0], data["x_mm"][:]
        depths = data["parameters"][:, list(data["parameter"].asstr()).index("depth_mm")]
        slope = data["lift_off_slope_re"][:].mean() + 1j * data["lift_off_slope_im"][:].mean()
    random = np.random.default_rng(1)

    def responses(scans):
        noisy = scans + 0.005 * random.normal(size=scans.shape)
        line = np.polynomial.polynomial.polyfit(x, noisy.T, 1)
        return np.ptp(noisy - line[0][:, None] - line[1][:, None] * x, axis=1)

    threshold = np.quantile(responses(np.zeros((20000, len(x)))), 0.95)
    assert result["threshold"] == pytest.approx(threshold, rel=0.02)
    found = np.mean([responses((delta * abs(slope) / slope).imag) > threshold for _ in range(100)], axis=0)
    for key, share in (("a50", 0.5), ("a90", 0.9)):
        assert found[np.abs(np.log(depths / result[key])) < 0.25].mean() == pytest.approx(share, abs=0.08)


def test_a_request_is_checked_before_anything_is_solved(foucault, project):
    scenario = project / "scenarios/fastener-pod.toml"
    assert "did you mean 'length_mm'" in foucault("pod", scenario, "--size", "lenght_mm", code=2).stderr
    assert "false-call rate" in foucault("pod", scenario, "--size", "length", "--false-calls", "0", code=2).stderr
