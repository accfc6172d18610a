"""CART, boosting, tuning and the blends."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import (
    AdaBoostClassifier,
    AdaBoostRegressor,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import leafwise as lw
from leafwise.methods import blends, tuning
from leafwise.methods.base import Fitting
from leafwise.methods.blenders import boosted_blender, linear_blender
from leafwise.methods.gbm import GRADIENT
from leafwise.methods.selection import error
from leafwise.models.base import shares
from leafwise.models.boosted import WeightedTrees
from leafwise.models.encoding import fit_encoder
from leafwise.models.packed import PackedTrees
from tests.methods.made import fit, smooth

MEMBERS = ("random-forest", "extra-trees", "adaboost", "gbm")
BLENDS = ("blend-uniform", "blend-linear", "blend-any")
NEW = smooth(count=200, seed=1).X


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_cart_is_the_tree_that_scikit_learn_prunes_to(classes):
    sample = smooth(classes, 300, noise=1)
    ours = fit("cart", sample, min_leaf=8)
    kind = DecisionTreeClassifier if classes else DecisionTreeRegressor
    full = kind(min_samples_leaf=8, random_state=0).fit(sample.X, sample.y)
    alpha = ours.chosen["Penalty for a leaf"] * full.tree_.impurity[0]
    pruned = kind(min_samples_leaf=8, ccp_alpha=alpha, random_state=0).fit(sample.X, sample.y)
    assert 1 < ours.chosen["Leaves after pruning"] == pruned.get_n_leaves() < full.get_n_leaves()
    expected = pruned.predict_proba(NEW) if classes else pruned.predict(NEW)[:, None]
    assert ours.model.predict(NEW) == pytest.approx(expected)
    assert ours.model.importances().values == pytest.approx(pruned.feature_importances_)
    splits = pruned.tree_.children_left >= 0
    tested = np.bincount(pruned.tree_.feature[splits], pruned.tree_.n_node_samples[splits], 5)
    assert ours.model.usage().values == pytest.approx(shares(tested))


def test_cart_prunes_noise_to_its_root():
    assert fit("cart", smooth(count=300, noise=1000)).chosen["Leaves after pruning"] == 1


@pytest.mark.parametrize("classes", [0, 2])
def test_gradient_boosting_is_scikit_learns(classes):
    sample = smooth(classes, noise=1)
    whole = {"descriptor_fraction": 1, "compound_fraction": 1, "seeds": 1}
    ours = fit("gbm", sample, trees=15, learning_rate=0.1, max_depth=2, min_leaf=10, **whole).model
    kind = GradientBoostingClassifier if classes else GradientBoostingRegressor
    theirs = kind(n_estimators=15, max_depth=2, min_samples_leaf=10, random_state=0).fit(sample.X, sample.y)
    expected = theirs.predict_proba(NEW) if classes else theirs.predict(NEW)[:, None]
    assert ours.predict(NEW) == pytest.approx(expected, abs=1e-5)
    assert ours.importances().values == pytest.approx(theirs.feature_importances_, abs=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_adaboost_for_classes_is_scikit_learns(classes):
    sample = smooth(classes, noise=1)
    ours = fit("adaboost", sample, trees=12, max_depth=1, descriptor_fraction=1, seeds=1).model
    theirs = AdaBoostClassifier(n_estimators=12, random_state=0).fit(sample.X, sample.y)
    assert ours.weights == pytest.approx(shares(theirs.estimator_weights_))
    assert np.array_equal(ours.decide(ours.predict(NEW)), theirs.predict(NEW))
    assert ours.importances().values == pytest.approx(theirs.feature_importances_)


def test_adaboost_for_values_takes_scikit_learns_weighted_median_and_is_as_accurate():
    sample, new = smooth(count=300), smooth(count=1000, seed=1)
    theirs = AdaBoostRegressor(DecisionTreeRegressor(max_depth=5), n_estimators=40, random_state=0)
    expected = theirs.fit(sample.X, sample.y).predict(new.X)[:, None]
    trees = PackedTrees.of([it.tree_ for it in theirs.estimators_])
    encoder = fit_encoder(sample.X, sample.levels)
    converted = WeightedTrees(encoder, trees, 1, weights=shares(theirs.estimator_weights_))
    assert converted.predict(new.X) == pytest.approx(expected, abs=1e-5)
    ours = fit("adaboost", sample, trees=40, max_depth=5, descriptor_fraction=1, seeds=1).model
    assert error(new, ours.predict(new.X)) == pytest.approx(error(new, expected), rel=0.15)


@pytest.mark.parametrize("key", MEMBERS)
def test_the_spread_of_importances_is_that_between_seeds(key):
    sample, once = smooth(count=60), {"seeds": 1} if key in ("adaboost", "gbm") else {}
    singles = [fit(key, sample, Fitting(seed), trees=15, **once).model for seed in range(20)]
    values = np.array([it.importances().values for it in singles])
    model = fit(key, sample, trees=15, **dict.fromkeys(once, 20)).model
    assert model.importances().spread.sum() == pytest.approx(values.std(axis=0, ddof=1).sum(), rel=0.35)
    standard_error = values.std(axis=0, ddof=1) * (1 / 20 + (1 / 20 if once else 1)) ** 0.5
    assert (abs(model.importances().values - values.mean(axis=0)) < 4 * standard_error).all()
    assert np.array_equal(model.importances().values, values[0]) == (not once)
    assert np.array_equal(model.predict(NEW), singles[0].predict(NEW))


def test_tuning_leaves_poor_settings_for_the_best_that_it_tried():
    sample, poor = smooth(), {"trees": 20, "learning_rate": 0.001, "seeds": 1}
    trials = tuning.search(GRADIENT, sample, poor, Fitting())
    assert trials[0].settings["learning_rate"] == 0.001
    best = min(trials, key=lambda it: error(sample, it.held_out)).settings
    tuned = fit("gbm", sample, tune=True, **poor)
    assert tuned.chosen["Learning rate"] == best["learning_rate"] > 0.001
    assert np.array_equal(tuned.model.predict(NEW), fit("gbm", sample, **best).model.predict(NEW))


@pytest.mark.parametrize("key", ["cart", "random-forest", "gbm", "blend-any", "pls", "svm", "knn"])
def test_no_tuning_sees_the_compounds_that_a_fold_holds_out(key):
    """Change one compound's endpoint within its stratum. Only the other folds' predictions may move."""
    sample = smooth(count=40)
    settings = {"trees": 5, "tune": True} if key in MEMBERS + BLENDS else {}
    top, found = sample.y.argmax(), []
    for added in (0, 3):
        columns = {f"x{index}": values.tolist() for index, values in enumerate(sample.X.T)}
        table = lw.table_of(
            {**columns, "y": (sample.y + added * (np.arange(40) == top)).tolist()}, "made.csv"
        )
        dataset = lw.build_dataset(table, lw.Setup(endpoint="y", roles=dict.fromkeys(columns, "descriptor")))
        found.append(lw.train(dataset, {key: settings}, lw.Plan(folds=2))[0].validation)
    own = found[0].fold == found[0].fold[top]
    assert np.array_equal(found[0].scores[own], found[1].scores[own])
    assert not np.array_equal(found[0].scores[~own], found[1].scores[~own])


@pytest.mark.parametrize("key", ["blend-linear", "blend-any"])
def test_a_blender_learns_from_held_out_scores_unless_told_otherwise(key, monkeypatch):
    """The endpoint is noise and every compound is there twice, so only a leak can predict it."""
    noise = smooth(count=50, noise=1000).take(np.repeat(np.arange(50), 2))
    name = "linear_blender" if key == "blend-linear" else "boosted_blender"
    blender, seen = getattr(blends, name), []
    monkeypatch.setattr(blends, name, lambda *given: seen.append(given[1]) or blender(*given))
    fit(key, noise, Fitting(only_for=NEW), trees=10)
    members = fit(key, noise, Fitting(only_for=NEW), trees=10, in_sample=True).model.blend_members()
    assert min(error(noise, scores) for scores in seen[0]) > 0.9 * noise.y.var()
    assert np.array_equal(seen[1], [it.model.predict(noise.X) for it in members])


def test_members_are_tuned_and_fitted_once_for_all_blends(monkeypatch):
    calls = Counter()

    def counted(member):
        return replace(
            member,
            grow=lambda *given: calls.update([(member.title, "final")]) or member.grow(*given),
            try_out=lambda *given: calls.update([(member.title, "inner")]) or member.try_out(*given),
        )

    sample, shared = smooth(count=40), Fitting()
    alone = [fit(key, sample, shared, trees=5, tune=True).model for key in MEMBERS]
    blend = fit("blend-uniform", sample, shared, trees=5, tune=True).model
    assert [it.model for it in blend.blend_members()] == alone

    monkeypatch.setattr(blends, "MEMBERS", tuple(map(counted, blends.MEMBERS)))
    for key in BLENDS:
        fit(key, sample, shared, trees=5, tune=True)
    for member in blends.MEMBERS:
        assert (calls[member.title, "final"], calls[member.title, "inner"]) == (1, 5 * member.draws)


@pytest.mark.parametrize("classes", [0, 3])
def test_a_blends_importance_is_its_members_by_their_weights(classes):
    sample, shared = smooth(classes, 60), Fitting()
    for key in BLENDS:
        model = fit(key, sample, shared, trees=8).model
        members = model.blend_members()
        weights = np.array([it.weight for it in members])
        assert model.importances().values == pytest.approx(
            weights @ [it.model.importances().values for it in members]
        )
        if key == "blend-uniform":
            assert model.predict(NEW) == pytest.approx(np.mean([it.model.predict(NEW) for it in members], 0))
        if key == "blend-linear":
            assert weights == pytest.approx(shares(model.coefficients))


def test_with_much_evidence_the_linear_blender_is_least_squares():
    sample = smooth(count=20_000)
    noise = np.random.default_rng(1).normal(size=(4, len(sample))) * [[0.5], [1], [1], [2]]
    scores = sample.y + 3 + noise
    coefficients, intercept = linear_blender(sample, scores[:, :, None])
    theirs = LinearRegression().fit(scores.T, sample.y)
    assert [*coefficients, *intercept] == pytest.approx([*theirs.coef_, theirs.intercept_], abs=0.005)


@pytest.mark.parametrize("classes", [0, 2])
def test_blenders_favour_the_one_member_that_knows(classes):
    sample = smooth(classes, 400)
    useless = [sample.targets[np.random.default_rng(seed).permutation(400)] for seed in range(3)]
    scores = 0.1 + 0.8 * np.array([useless[0], sample.targets, *useless[1:]])
    assert shares(linear_blender(sample, scores)[0])[1] > 0.7
    assert boosted_blender(sample, scores, Fitting())[2][1] > 0.7


@pytest.mark.parametrize("key", [*MEMBERS, "blend-linear", "blend-any"])
def test_tuning_copes_with_a_class_that_an_inner_fold_lacks(key):
    sample = replace(smooth(2, 12), y=np.eye(12)[0])
    model = fit(key, sample, Fitting(only_for=NEW), trees=3, tune=True).model
    assert model.predict(NEW).sum(axis=1) == pytest.approx(1)
    assert model.predict(NEW)[:, 0].mean() > 0.5
