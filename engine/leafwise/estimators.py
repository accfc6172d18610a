"""DT-RF as scikit-learn estimators, for pipelines, searches and ``cross_val_score``."""

from __future__ import annotations

from numbers import Integral
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from leafwise.arrays import Floats, Ints, Matrix
from leafwise.data.setup import Task
from leafwise.methods.base import Fitting, Sample
from leafwise.methods.fitting import fit_method
from leafwise.methods.registry import METHODS, parameters_of, resolve_settings

_INPUT: dict[str, Any] = {
    "accept_sparse": "csr",
    "dtype": [np.float32, np.float64],
    "ensure_all_finite": "allow-nan",
}


class _DTRF(BaseEstimator):
    """What the regressor and the classifier share."""

    def __init__(
        self,
        *,
        trees: int = 100,
        min_leaf: int | None = None,
        max_depth: int = 10,
        descriptor_fraction: float | None = None,
        plus: bool = False,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.trees = trees
        self.min_leaf = min_leaf
        self.max_depth = max_depth
        self.descriptor_fraction = descriptor_fraction
        self.plus = plus
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def apply(self, X: Any) -> Ints:
        """Return the number of each compound's leaf, counted from 1 at the left."""
        X = self._checked(X)
        return self.tree_.leaf_numbers[self.tree_.apply(X)]

    def _fit(self, X: Matrix, y: Floats, groups: Any, classes: int) -> Self:
        check_consistent_length(y, groups)
        groups = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
        sample = Sample(
            _as_float32(X), y.astype(float), groups, np.zeros(X.shape[1], dtype=np.int32), classes
        )

        method = METHODS["dt-rf-plus" if self.plus else "dt-rf"]
        task: Task = "classification" if classes else "regression"
        given = {it.name: getattr(self, it.name, it.default) for it in parameters_of(method, task)}
        seed = self.random_state
        seed = seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31 - 1)
        fitting = Fitting(int(seed), threads=effective_n_jobs(self.n_jobs))
        self.model_ = fit_method(method, sample, resolve_settings(method, task, given), fitting).model

        tree, overall = self.model_.readable_tree(), self.model_.importances()
        assert tree is not None and overall is not None
        self.tree_, self.feature_importances_ = tree, overall.values
        local = self.model_.leaf_importances()
        self.leaf_importances_ = np.array([local.get(leaf, overall).values for leaf in tree.leaves])
        return self

    def _checked(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return _as_float32(validate_data(self, X, reset=False, **_INPUT))


class DTRFRegressor(RegressorMixin, _DTRF):
    """A decision tree with a random forest in each leaf. ``X`` is numeric, and may be sparse or hold NaN.

    Parameters
    ----------
    trees : trees in each leaf.
    min_leaf : fewest compounds in a leaf of the readable tree; None chooses from their number.
    max_depth : the deepest tree that cross-validation tries.
    descriptor_fraction : the share of descriptors tried at each split of a forest; None is automatic.
    criterion : "squared" or "absolute", the error that the readable tree's splits reduce.
    plus : fit DT-RF+ in place of the published method.
    random_state : the seed.
    n_jobs : threads for growing trees. Their number does not change the result.

    Attributes
    ----------
    tree_ : the readable `leafwise.models.tree.Tree`.
    feature_importances_ : shares, shape (descriptors,).
    leaf_importances_ : shares, shape (leaves, descriptors); row 0 is leaf 1.
    """

    def __init__(
        self,
        *,
        trees: int = 100,
        min_leaf: int | None = None,
        max_depth: int = 10,
        descriptor_fraction: float | None = None,
        criterion: str = "squared",
        plus: bool = False,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(
            trees=trees,
            min_leaf=min_leaf,
            max_depth=max_depth,
            descriptor_fraction=descriptor_fraction,
            plus=plus,
            random_state=random_state,
            n_jobs=n_jobs,
        )
        self.criterion = criterion

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rows that share a label in ``groups`` stay in one fold while the depth is chosen."""
        X, y = validate_data(self, X, y, y_numeric=True, **_INPUT)
        return self._fit(X, y, groups, 0)

    def predict(self, X: Any) -> Floats:
        X = self._checked(X)
        return self.model_.predict(X)[:, 0]


class DTRFClassifier(ClassifierMixin, _DTRF):
    """DT-RF for two or more classes. Apart from ``criterion``, all is as in `DTRFRegressor`."""

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rows that share a label in ``groups`` stay in one fold while the depth is chosen."""
        X, y = validate_data(self, X, y, **_INPUT)
        check_classification_targets(y)
        self.classes_, indices = np.unique(y, return_inverse=True)
        return self._fit(X, indices.astype(float), groups, len(self.classes_))

    def predict_proba(self, X: Any) -> Floats:
        X = self._checked(X)
        return self.model_.predict(X)

    def predict(self, X: Any) -> Any:
        scores = self.predict_proba(X)
        return self.classes_[self.model_.decide(scores)]


def _as_float32(X: Matrix) -> Matrix:
    """Cast, holding what float32 cannot (RDKit's ``Ipc``) at its largest value."""
    largest = np.finfo(np.float32).max
    if not sparse.issparse(X):
        return X.clip(-largest, largest).astype(np.float32, copy=False)
    X = sparse.csr_array((_as_float32(X.data), X.indices.copy(), X.indptr.copy()), shape=X.shape)
    X.sum_duplicates()
    return X
