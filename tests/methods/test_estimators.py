import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from leafwise import DTRFClassifier, DTRFRegressor


@pytest.mark.parametrize("plus", [False, True])
@pytest.mark.parametrize("kind", [DTRFRegressor, DTRFClassifier])
def test_passes_scikit_learns_checks(kind, plus):
    check_estimator(kind(trees=5, max_depth=2, plus=plus), on_skip=None)


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(200, 4)), columns=list("abcd"))
    return X, np.where(X.a > 0, 10 + X.b, X.c)


def test_each_leaf_has_its_own_importances(table):
    X, y = table
    model = DTRFRegressor(trees=20, max_depth=1).fit(X, y)
    assert np.array_equal(model.apply(X), 1 + (X.a > 0))
    assert model.leaf_importances_.argmax(axis=1).tolist() == [2, 1]
    assert model.feature_importances_.argmax() == 0


def test_cross_validates_with_named_classes_and_a_huge_value(table):
    X, y = table
    X = X.assign(d=X.d * 1e160)
    scores = cross_val_score(DTRFClassifier(trees=5), X, np.where(y > 5, "RB", "NRB"), cv=3)
    assert scores.min() > 0.9


def test_a_bad_setting_is_named(table):
    with pytest.raises(ValueError, match="trees"):
        DTRFRegressor(trees=0).fit(*table)
