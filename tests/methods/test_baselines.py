"""PLS, support vector machines, nearest neighbours and discriminant analysis."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse, special, stats
from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import SVC, SVR

import leafwise as lw
from leafwise.methods import svm
from leafwise.methods.registry import METHODS
from leafwise.methods.selection import descend
from tests.methods.made import fit, smooth

BASELINES = ("pls", "svm", "knn", "da")
NEW = smooth(count=200, seed=1).X


def scaled(model, sample):
    return model.scaler.transform(sample.X), model.scaler.transform(NEW)


@pytest.mark.parametrize("components", [1, 3, None])
def test_pls_is_scikit_learns(components):
    sample = smooth()
    ours = fit("pls", sample, components=components)
    Z, new = scaled(ours.model, sample)
    theirs = PLSRegression(components or ours.chosen["Components"], scale=False).fit(Z, sample.y)
    assert ours.model.predict(NEW)[:, 0] == pytest.approx(theirs.predict(new))


@pytest.mark.parametrize("classes", [2, 3])
def test_pls_chooses_the_class_that_scikit_learn_scores_highest(classes):
    sample = smooth(classes)
    model = fit("pls", sample, components=2).model
    Z, new = scaled(model, sample)
    theirs = PLSRegression(2, scale=False).fit(Z, sample.targets)
    assert np.array_equal(model.decide(model.predict(NEW)), theirs.predict(new).argmax(axis=1))


def test_pls_credits_nothing_for_merely_having_a_category():
    """The few compounds without a category differ from the rest, which differ nothing by category."""
    sample = smooth(count=400)
    X, y = sample.X.copy(), sample.y.copy()
    X[:, 4] = np.arange(400) % 3
    X[:8, 4], y[:8] = np.nan, y[:8] - 5
    model = fit("pls", replace(sample, X=X, y=y, levels=np.array([0, 0, 0, 0, 3])), components=7).model
    assert np.abs(model.contributions(X[8:], 0).values[:, 4]).max() < 0.5
    assert model.contributions(X[:8], 0).values[:, 4].max() < -3


def test_svr_is_scikit_learns_on_the_autoscaled_endpoint():
    sample = smooth()
    ours = fit("svm", sample)
    Z, new = scaled(ours.model, sample)
    mean, unit = sample.y.mean(), sample.y.std(ddof=1)
    theirs = SVR(C=ours.chosen["C"], epsilon=ours.chosen["ε"], gamma=ours.chosen["γ"])
    expected = mean + unit * theirs.fit(Z, (sample.y - mean) / unit).predict(new)
    assert ours.model.predict(NEW)[:, 0] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
def test_svm_decides_as_scikit_learn_does_for_each_class_against_the_rest(classes):
    sample = smooth(classes)
    ours = fit("svm", sample)
    Z, new = scaled(ours.model, sample)
    theirs = SVC(C=ours.chosen["C"], gamma=ours.chosen["γ"])
    margins = [theirs.fit(Z, sample.y == label).decision_function(new) for label in range(classes)]
    assert 1 <= ours.chosen["C"] <= 50
    assert np.array_equal(ours.model.decide(ours.model.predict(NEW)), np.argmax(margins, axis=0))


def test_the_walk_along_a_grid_passes_one_bump_and_spares_the_far_end():
    losses, asked = [9, 8, 7, 5, 6, 2, 3, 4, 0], []
    assert descend(range(9), 2, lambda at: asked.append(at) or losses[at]) == 5
    assert 8 not in asked


@pytest.mark.parametrize("distance", ["Euclidean", "city-block"])
@pytest.mark.parametrize("classes", [0, 3])
def test_nearest_neighbours_are_scikit_learns(classes, distance):
    sample = smooth(classes)
    ours = fit("knn", sample, distance=distance)
    Z, new = scaled(ours.model, sample)
    kind = KNeighborsClassifier if classes else KNeighborsRegressor
    theirs = kind(ours.chosen["Neighbours"], p=2 if distance == "Euclidean" else 1).fit(Z, sample.y)
    assert 3 <= ours.chosen["Neighbours"] <= 15
    expected = theirs.predict_proba(new) if classes else theirs.predict(new)[:, None]
    assert ours.model.predict(NEW) == pytest.approx(expected)


@pytest.mark.parametrize("classes", [2, 3])
def test_discriminant_analysis_is_scikit_learns(classes):
    sample = smooth(classes)
    model = fit("da", sample, shrinkage=0.3).model
    Z, new = scaled(model, sample)
    expected = QuadraticDiscriminantAnalysis(reg_param=0.3).fit(Z, sample.y).predict_proba(new)
    assert replace(model, sharpness=1.0).predict(NEW) == pytest.approx(expected, abs=0.02)


def test_discriminant_analysis_takes_classes_smaller_than_the_descriptors_are_many():
    sample = replace(smooth(3, 8), y=np.array([0.0, 1, 1, 1, 2, 2, 2, 2]))
    model = fit("da", sample, shrinkage=0.3).model
    Z, new = scaled(model, sample)
    log_odds = [
        np.log(len(own))
        + stats.multivariate_normal(own.mean(0), 0.7 * np.cov(own.T, ddof=0) + 0.3 * np.eye(5)).logpdf(new)
        for own in (Z[sample.y == label] for label in range(3))
    ]
    assert replace(model, sharpness=1.0).predict(NEW) == pytest.approx(special.softmax(log_odds, 0).T)


@pytest.mark.parametrize("key", ["pls", "svm", "knn"])
def test_units_change_nothing(key):
    sample, factors = smooth(count=60), np.float32([2**20, 1, 2**-20, 1, 1])
    other = replace(sample, X=sample.X * factors, y=sample.y * 2**-40)
    expected = fit(key, sample).model.predict(NEW)
    assert fit(key, other).model.predict(NEW * factors) * 2**40 == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("key", BASELINES)
def test_a_table_that_is_too_large_is_refused_with_its_limit(key):
    def reason(compounds, descriptors):
        X, levels = sparse.csr_array((compounds, descriptors)), np.zeros(descriptors, int)
        return METHODS[key].refusal(replace(smooth(2, compounds), X=X, levels=levels))

    assert reason(5000, 200) is None
    assert reason(43, 5305) is None
    assert "too slow on 41,127 compounds: with 2,000 descriptors, it takes up to" in reason(41_127, 2000)


def test_a_refusal_comes_before_any_method_starts(monkeypatch):
    monkeypatch.setattr(svm, "_MOST_COMPOUNDS", 30)
    sample, runs = smooth(count=40), []
    table = lw.table_of({"a": sample.X[:, 1].tolist(), "y": sample.y.tolist()}, "made.csv")
    with pytest.raises(lw.InputError, match="takes up to 30"):
        lw.train(lw.build_dataset(table, lw.Setup(endpoint="y")), ["cart", "svm"], on_run=runs.append)
    assert not runs


@pytest.mark.parametrize("key", [*BASELINES, "cart"])
@pytest.mark.parametrize("groups", [np.arange(12), np.zeros(12, int)], ids=["apart", "one group"])
def test_tuning_copes_with_a_class_of_one(key, groups):
    model = fit(key, replace(smooth(2, 12), y=np.eye(12)[0], groups=groups)).model
    assert model.predict(NEW).sum(axis=1) == pytest.approx(1)
    assert model.decide(model.predict(NEW)).mean() < 0.5
