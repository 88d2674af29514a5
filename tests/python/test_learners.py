"""The learners are scikit-learn estimators."""
import json
import pickle

import foucault
import numpy as np
import pytest
import sklearn.decomposition
from foucault.learners import Classifier, KernelPCA, Regressor, Whitening
from sklearn.datasets import make_moons
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

CLASSIFIERS = ["lda", "elm", "kpca-elm", "svm", "kpca-svm", "mlp", "kpca-mlp", "mlp-lvq"]
REGRESSORS = ["linear", "elm", "kpca-elm", "svm", "kpca-svm", "mlp", "kpca-mlp"]


@pytest.mark.parametrize("estimator", [
    Classifier(), Regressor(), KernelPCA(), Whitening(), *(Classifier(name, tune=False) for name in CLASSIFIERS),
    *(Regressor(name, tune=False) for name in REGRESSORS)], ids=repr)
def test_scikit_learn_accepts_it(estimator):
    check_estimator(estimator)


def test_the_methods_and_settings_are_those_of_a_study(command):
    study = json.loads(command("schema").stdout)["properties"]["study"]["properties"]
    assert set(study["method"]["enum"]) == {"auto", *CLASSIFIERS, *REGRESSORS}
    of_scans = {"scaling", "window"}
    own = {"method", "tune", "random_state"}
    assert set(study["settings"]["properties"]) - of_scans == set(Classifier().get_params()) - own


@pytest.mark.parametrize("unit, offset", [(1, 0), (1e-9, 0), (1e-4, 100)])
def test_a_classifier_learns_a_curved_border_in_any_unit(unit, offset):
    rows, labels = make_moons(1000, noise=0.2, random_state=0)
    rows, labels = rows * unit + offset, np.array(["near", "far"])[labels]
    model = pickle.loads(pickle.dumps(Classifier().fit(rows[:300], labels[:300])))
    assert model.method_ != "lda" and model.score(rows[300:], labels[300:]) > 0.94
    assert log_loss(labels[300:], model.predict_proba(rows[300:])) < 0.16


def test_linear_regression_is_least_squares():
    random = np.random.default_rng(0)
    rows = random.normal(50, 1e-3, (200, 4))
    numbers = (rows - 50) @ random.normal(size=(4, 2)) + random.normal(0, 1e-4, (200, 2))
    design = np.column_stack([rows - 50, np.ones(200)])
    expected = design @ np.linalg.lstsq(design, numbers, rcond=None)[0]
    assert Regressor("linear", ridge=1e-9).fit(rows, numbers).predict(rows) == pytest.approx(expected, abs=1e-10)


def test_kernel_pca_is_that_of_scikit_learn():
    rows = np.random.default_rng(0).normal(size=(80, 5))
    theirs = sklearn.decomposition.KernelPCA(3, kernel="rbf", gamma=0.5 / rows[:60].var(axis=0).sum()).fit(rows[:60])
    ours = KernelPCA(3).fit(rows[:60])
    assert abs(ours.transform(rows[60:])) == pytest.approx(abs(theirs.transform(rows[60:])), abs=1e-8)


def test_settings_can_be_searched_here_or_by_scikit_learn():
    rows = np.linspace(-3, 3, 120)[:, None]
    numbers = np.sin(3 * rows[:, 0])
    assert Regressor("svm", svm_gamma=[1e-3, 4]).fit(rows, numbers, np.arange(120) % 20).settings_["svm_gamma"] == 4
    search = GridSearchCV(Regressor("svm", tune=False), {"svm_gamma": [1e-3, 4]}, cv=[(np.r_[:120:2], np.r_[1:120:2])])
    assert search.fit(rows, numbers).best_params_ == {"svm_gamma": 4}


@pytest.mark.parametrize("estimator, message", [
    (Regressor("forest"), "not known"), (Regressor("elm", units=-1), "settings: units is -1"),
    (Regressor(tune=False), "needs tuning"), (KernelPCA(kernel="rbf"), "not known")])
def test_bad_settings_are_refused(estimator, message):
    with pytest.raises(foucault.InputError, match=message):
        estimator.fit(np.eye(6), np.arange(6))
