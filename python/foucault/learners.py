"""foucault's learners as scikit-learn estimators, on any table of numbers.

The methods and their settings are those of `foucault train` and of [study.settings]. All columns are scaled by one
factor, as the readings of a scan should be; put a StandardScaler in front if they differ in kind.
"""
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
import sklearn.utils.validation
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, MultiOutputMixin, RegressorMixin, TransformerMixin
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ._native import core
from ._requests import toml_of
from ._work import watched
from .errors import InputError

__all__ = ["Classifier", "KernelPCA", "Regressor", "Whitening"]

Fitted = TypeVar("Fitted", bound="_Learner")
Setting = float | Sequence[float] | None
Seed = int | np.random.RandomState | None

# Fewer rows are answered too soon for Ctrl-C to matter.
FEW_ROWS = 1000


class _Trained:
    """Lets the library's learner be pickled."""

    def __init__(self, native: core.Learner) -> None:
        self.native = native

    def __getstate__(self) -> tuple[Any, Any]:
        numbers, texts = self.native.record()
        return {name: np.array(matrix) for name, matrix in numbers.items()}, texts

    def __setstate__(self, state: tuple[Any, Any]) -> None:
        self.native = core.Learner(*state)


def _setting_of(text: str) -> float | str:
    return text if text.isalpha() else int(text) if text.isdigit() else float(text)


class _Learner(BaseEstimator):
    def _checked(self, *data: Any, **options: Any) -> Any:
        # scikit-learn 1.6 made a function of this method.
        validate = getattr(sklearn.utils.validation, "validate_data", None) or type(self)._validate_data
        return validate(self, *data, dtype=np.float64, order="C", **options)

    def _fit(self: Fitted, method: str, rows: NDArray[Any], classes: Any = (), numbers: Any = (),
             groups: ArrayLike | None = None) -> Fitted:
        settings = self.get_params(deep=False)
        tunes, state = settings.pop("tune", False), settings.pop("random_state", 0)
        settings.pop("method", None)
        is_seed = isinstance(state, (int, np.integer)) and state >= 0
        seed = state if is_seed else check_random_state(state).randint(2**31)
        check_consistent_length(rows, groups)
        group_numbers = [] if groups is None else np.unique(groups, return_inverse=True)[1].tolist()
        wanted = np.array(numbers, float, order="C").reshape(len(numbers), -1 if len(numbers) else 0)
        native = watched(core.fit_learner, method, toml_of(settings), tunes, seed, rows, list(classes), wanted,
                         group_numbers)
        self._trained = _Trained(native)
        self.method_ = native.method
        self.settings_ = {name: _setting_of(text) for name, text in native.settings().items()}
        return self

    def _outputs(self, X: ArrayLike, as_probabilities: bool = False) -> NDArray[np.float64]:
        check_is_fitted(self, "method_")
        rows = self._checked(X, reset=False)
        return np.asarray(watched(core.apply_learner, self._trained.native, rows, as_probabilities,
                                  is_brief=len(rows) < FEW_ROWS))


class _Method(_Learner):
    def __init__(self, method: str = "auto", *, tune: bool = True, random_state: Seed = 0, components: Setting = None,
                 kernel: str | Sequence[str] | None = None, kernel_gamma: Setting = None, degree: Setting = None,
                 landmarks: Setting = None, whitening: Setting = None, inputs: Setting = None,
                 shrinkage: Setting = None, units: Setting = None, unit_gain: Setting = None, ridge: Setting = None,
                 cost: Setting = None, svm_gamma: Setting = None, hidden: Sequence[int] | None = None,
                 decay: Setting = None, iterations: Setting = None, members: Setting = None,
                 prototypes: Setting = None) -> None:
        """method: "lda", "linear", "elm", "kpca-elm", "svm", "kpca-svm", "mlp", "kpca-mlp", "mlp-lvq" or "auto".
        tune: whether cross-validation chooses the settings. Else each takes its first or its usual value.
        The others are the keys of [study.settings]. Each is a value, a list to choose from, or None.

        After `fit`, `method_` and `settings_` hold what was chosen.
        """
        self.method = method
        self.tune = tune
        self.random_state = random_state
        self.components = components
        self.kernel = kernel
        self.kernel_gamma = kernel_gamma
        self.degree = degree
        self.landmarks = landmarks
        self.whitening = whitening
        self.inputs = inputs
        self.shrinkage = shrinkage
        self.units = units
        self.unit_gain = unit_gain
        self.ridge = ridge
        self.cost = cost
        self.svm_gamma = svm_gamma
        self.hidden = hidden
        self.decay = decay
        self.iterations = iterations
        self.members = members
        self.prototypes = prototypes


class Classifier(ClassifierMixin, _Method):
    """Learns classes by any of foucault's methods, such as `Classifier("kpca-elm", components=8)`."""

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> "Classifier":
        """In tuning, rows of one of the `groups` stay on one side of each split."""
        rows, labels = self._checked(X, y)
        check_classification_targets(labels)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("the examples are of 1 class, and a classifier needs two or more")
        return self._fit(self.method, rows, classes=classes.tolist(), groups=groups)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class of each row."""
        best = self._outputs(X).argmax(axis=1)
        return self.classes_[best]

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each class's score, of which the highest wins. Of two classes, the second's lead."""
        scores = self._outputs(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    @available_if(lambda self: self.tune)
    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        """Each class's probability, calibrated on the rows that tuning held out."""
        return self._outputs(X, as_probabilities=True)


class Regressor(MultiOutputMixin, RegressorMixin, _Method):
    """Learns one or several numbers by any of foucault's methods, such as `Regressor("mlp", hidden=[20, 10])`."""

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> "Regressor":
        """In tuning, rows of one of the `groups` stay on one side of each split."""
        rows, numbers = self._checked(X, y, multi_output=True, y_numeric=True)
        self._has_one_axis = numbers.ndim == 1
        return self._fit(self.method, rows, numbers=numbers, groups=groups)

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        """The numbers of each row."""
        numbers = self._outputs(X)
        return numbers[:, 0] if self._has_one_axis else numbers


class _Transform(TransformerMixin, _Learner):
    _kind: str

    def fit(self: Fitted, X: ArrayLike, y: object = None) -> Fitted:
        """`y` plays no part."""
        return self._fit(self._kind, self._checked(X))

    def transform(self, X: ArrayLike) -> NDArray[np.float64]:
        """The components of each row, the largest first. There are fewer if the training rows spanned fewer."""
        return self._outputs(X)


class KernelPCA(_Transform):
    """Kernel principal components, exact up to `landmarks` rows and in linear time beyond.

    `kernel_gamma` is the kernel's gamma times the total variance of the rows, so their unit does not matter.
    """

    _kind = "kernel-pca"

    def __init__(self, components: int = 16, *, kernel: str = "gaussian", kernel_gamma: float = 0.5, degree: int = 3,
                 landmarks: int = 400, random_state: Seed = 0) -> None:
        self.components = components
        self.kernel = kernel
        self.kernel_gamma = kernel_gamma
        self.degree = degree
        self.landmarks = landmarks
        self.random_state = random_state


class Whitening(_Transform):
    """At most `inputs` principal components, evened out down to the share `whitening` of the largest variance."""

    _kind = "whitening"

    def __init__(self, inputs: int = 40, *, whitening: float = 1e-4) -> None:
        self.inputs = inputs
        self.whitening = whitening
