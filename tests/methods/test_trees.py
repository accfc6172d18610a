"""DT-RF, CART and the forests: what each must do beyond the common contract."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import cross_val_predict
from sklearn.tree import DecisionTreeRegressor

from leafwise.methods.base import Fitting, Sample
from leafwise.methods.fitting import refit_leaves
from leafwise.methods.registry import METHODS, resolve_settings
from leafwise.methods.sorting_tree import automatic_min_leaf
from leafwise.models.tree import Condition, Tree
from leafwise.progress import Progress
from tests.methods.test_contract import fit


def sample_of(X, y, classes=0, groups=None):
    groups = np.arange(len(y)) if groups is None else groups
    levels = np.zeros(X.shape[1], dtype=np.int32)
    return Sample(X.astype(np.float32), y.astype(float), groups, levels, classes, positive=int(classes > 0))


def two_regimes(count=300, seed=0):
    """Descriptor 0 separates two families. Descriptor 1 acts in the first, and 2 in the second."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(count, 5))
    return sample_of(X, np.where(X[:, 0] > 0, 10 + X[:, 2], X[:, 1]) + random.normal(0, 0.3, count))


def noise(count, seed=0):
    random = np.random.default_rng(seed)
    return sample_of(random.normal(size=(count, 5)), random.normal(size=count))


def test_the_automatic_leaf_size_gives_the_papers():
    assert [automatic_min_leaf(count) for count in (10, 56, 294, 1290, 15_600)] == [3, 8, 40, 40, 200]


@pytest.mark.parametrize("criterion", ["squared", "absolute"])
def test_the_depth_is_that_of_a_plain_search(criterion):
    sample = two_regimes()
    folds = list(sample.inner_splits(0))

    def xse(depth):
        tree = DecisionTreeRegressor(max_depth=depth, min_samples_leaf=15, criterion=f"{criterion}_error")
        return np.std(sample.y - cross_val_predict(tree, sample.X, sample.y, cv=folds))

    chosen = fit("dt-rf", sample, trees=1, min_leaf=15, max_depth=4, criterion=criterion).chosen
    assert chosen["Depth of the tree"] == min(range(1, 5), key=xse) > 1


@pytest.mark.parametrize("key", ["dt-rf", "dt-rf-plus"])
def test_each_leaf_finds_its_own_descriptor(key):
    model = fit(key, two_regimes(), max_depth=1).model
    assert model.importances().values.argmax() == model.readable_tree().conditions[1].descriptor == 0
    assert {leaf: it.values.argmax() for leaf, it in model.leaf_importances().items()} == {1: 1, 2: 2}


def test_a_fold_grows_only_the_leaves_that_it_needs():
    sample = two_regimes()
    model = fit("dt-rf", sample, Fitting(only_for=sample.X[:1])).model
    assert len(model.models) == 1 < len(model.tree.leaves)
    assert model.importances() is None


@pytest.mark.parametrize("key", ["dt-rf", "dt-rf-plus", "cart", "random-forest"])
def test_units_change_nothing(key):
    sample = two_regimes(100)
    tiny = replace(sample, X=sample.X * np.float32(2**-40), y=sample.y * 2**-40)
    # Rounding in the trend can tip a tie between two splits of a tree.
    tolerance = sample.y.std() / 100 if key == "dt-rf-plus" else 1e-8
    found, expected = (fit(key, it).model.predict(it.X) for it in (tiny, sample))
    assert np.allclose(found * 2**40, expected, atol=tolerance)


@pytest.mark.parametrize("key", ["dt-rf", "dt-rf-plus", "cart"])
def test_leaves_are_refitted_under_a_tree_made_by_hand(key):
    sample, method = two_regimes(), METHODS[key]
    edges = None, Condition(3, "<=", 0.5, missing=True), Condition(3, ">", 0.5)
    tree = Tree(np.array([-1, 0, 0]), edges, np.zeros((3, 1)))
    # Screening alone would drop descriptor 3.
    given = {"most_descriptors": 1} | ({} if key == "cart" else {"trees": 5})
    model = refit_leaves(method, sample, resolve_settings(method, "regression", given), Fitting(), tree)
    model.check(5, 1)
    assert model.readable_tree().conditions == edges
    assert model.readable_tree().value[2, 0] == pytest.approx(sample.y[sample.X[:, 3] > 0.5].mean())


def test_cart_is_the_subtree_that_scikit_learn_prunes_to():
    sample = two_regimes()
    result = fit("cart", sample)
    penalty = result.chosen["Penalty for a leaf"] * sample.y.var()
    theirs = DecisionTreeRegressor(min_samples_leaf=5, ccp_alpha=penalty).fit(sample.X, sample.y)
    assert np.allclose(result.model.predict(sample.X)[:, 0], theirs.predict(sample.X))
    assert np.allclose(result.model.importances().values, theirs.feature_importances_)
    visits = np.asarray(theirs.decision_path(sample.X).sum(axis=0)).ravel()
    is_split = theirs.tree_.children_left >= 0
    usage = np.bincount(theirs.tree_.feature[is_split], visits[is_split], 5)
    assert np.allclose(result.model.usage().values, usage / usage.sum())


def test_cart_prunes_noise_away():
    assert len(fit("cart", noise(300)).model.readable_tree()) == 1


@pytest.mark.parametrize("key", ["random-forest", "extra-trees"])
def test_out_of_bag_scores_never_come_from_a_copy(key):
    once = noise(100)
    thrice = once.take(np.repeat(np.arange(100), 3))
    scores = fit(key, thrice, Fitting(out_of_bag=True), trees=60).out_of_bag[:, 0]
    known = np.isfinite(scores)
    assert known.mean() > 0.8
    assert np.corrcoef(scores[known], thrice.y[known])[0, 1] < 0.3


def test_the_spread_of_importances_is_that_over_seeds():
    sample = two_regimes(100)
    found = [fit("random-forest", sample, Fitting(seed), trees=20).model.importances() for seed in range(30)]
    measured = np.std([it.values for it in found], axis=0, ddof=1)
    assert np.allclose(np.mean([it.spread for it in found], axis=0), measured, rtol=0.35)


def test_balanced_trees_find_more_of_a_rare_class():
    def rare(seed):
        random = np.random.default_rng(seed)
        X = random.normal(size=(600, 4))
        return sample_of(X, X[:, 0] + random.normal(0, 0.7, 600) > 1.8, classes=2)

    new = rare(1)
    balanced, plain = (fit(key, rare(0), trees=30).model for key in ("balanced-rt", "random-forest"))
    assert balanced.member_tree(0).value[0].tolist() == [0.5, 0.5]
    found = [model.decide(model.predict(new.X[new.y == 1])).mean() for model in (balanced, plain)]
    assert found[0] > found[1] + 0.2


@pytest.mark.parametrize("key", ["dt-rf", "dt-rf-plus", "random-forest", "cart"])
def test_progress_only_moves_forward(key):
    seen = []
    fit(key, two_regimes(), Fitting(progress=Progress(lambda fraction, _: seen.append(fraction)), threads=2))
    assert np.all(np.diff(seen) >= -1e-12)
    assert 0.6 <= seen[-1] <= 1


def test_plus_follows_a_trend_past_the_training_range_but_not_without_end():
    random = np.random.default_rng(0)
    X = random.uniform(0, 10, (200, 3))
    sample = sample_of(X, 5 * X[:, 0] + np.sin(X[:, 1]) + random.normal(0, 0.5, 200))
    new = np.array([[13, 5, 5], [-3, 5, 5], [1e30, 5, 5]], dtype=np.float32)
    published, plus = (fit(key, sample).model for key in ("dt-rf", "dt-rf-plus"))
    assert plus.readable_tree().conditions == published.readable_tree().conditions
    assert published.predict(new).max() <= sample.y.max()
    ends = np.array([sample.y.max(), sample.y.min()])
    followed = (plus.predict(new)[:2, 0] - ends) / ([64, -16] - ends)
    assert ((followed > 0.5) & (followed < 1)).all()
    assert plus.predict(new)[2, 0] < 85
    parts = plus.contributions(new, 0)
    assert np.allclose(parts.baseline + parts.values.sum(axis=1), plus.predict(new)[:, 0])
