"""The encoder and the packed trees, against scikit-learn and against altered files."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.ensemble import RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from leafwise.arrays import dense
from leafwise.methods.growing import random_state, split_gains
from leafwise.models.compiled import grow_tree
from leafwise.models.encoding import fit_encoder
from leafwise.models.packed import PackedTrees

NAN = np.nan
layouts = pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])


@pytest.fixture(scope="module")
def data():
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 6)).astype(np.float32)
    return X, X[:, 0] * X[:, 1] + X[:, 2] + random.normal(0, 0.2, 400)


@pytest.fixture(scope="module")
def forests(data):
    theirs = RandomForestRegressor(8, max_features=2, random_state=0).fit(*data)
    return theirs, PackedTrees.of([tree.tree_ for tree in theirs.estimators_])


@layouts
def test_the_encoder_fills_spreads_and_drops(layout):
    # A number, a category of three levels, a constant and an empty column.
    X = np.array([[1, 0, 7, NAN], [2, 1, 7, NAN], [NAN, 1, 7, NAN], [9, NAN, 7, NAN]], dtype=np.float32)
    encoder = fit_encoder(layout(X), np.array([0, 3, 0, 0]))
    assert dense(encoder.transform(layout(X))).tolist() == [[1, 1, 0], [2, 0, 1], [2, 0, 1], [9, 0, 0]]
    new = np.array([[np.inf, 2, 0, 5]], dtype=np.float32)
    assert dense(encoder.transform(layout(new))).tolist() == [[np.finfo(np.float32).max, 0, 0]]
    assert encoder.gather(np.array([0.5, 0.25, 0.25])).tolist() == [0.5, 0.5, 0, 0]


@pytest.mark.parametrize("layout", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"columns_tried": 2}, {"max_features": 2}),
        ({"random_cuts": True, "min_leaf": 5}, {"splitter": "random", "min_samples_leaf": 5}),
        ({"criterion": "absolute_error", "max_depth": 3}, {"criterion": "absolute_error", "max_depth": 3}),
    ],
)
def test_a_grown_tree_is_scikit_learns(data, layout, ours, theirs):
    X, y = data
    weights = np.random.default_rng(1).poisson(1, len(y)).astype(float)
    grown = grow_tree(layout(X), y[:, None], weights, random_state(3), **ours)
    expected = DecisionTreeRegressor(random_state=random_state(3), **theirs).fit(layout(X), y, weights)
    assert np.array_equal(grown.predict(X)[:, 0], expected.predict(X))
    gains = np.bincount(grown.feature.clip(0), split_gains(grown), 6)
    assert np.allclose(gains / gains.sum(), expected.feature_importances_)


def test_squared_error_on_class_indicators_is_gini(data):
    X, y = data
    classes = np.digitize(y, [-0.5, 0.5])
    grown = grow_tree(X, np.eye(3)[classes], None, random_state(0), min_leaf=30, max_depth=2)
    expected = DecisionTreeClassifier(min_samples_leaf=30, max_depth=2).fit(X, classes)
    assert np.allclose(grown.predict(X)[:, :, 0], expected.predict_proba(X))


@layouts
def test_few_and_many_rows_get_scikit_learns_predictions_even_on_a_threshold(forests, layout):
    theirs, ours = forests
    X = np.random.default_rng(2).normal(size=(5000, 6)).astype(np.float32)
    first = theirs.estimators_[0].tree_
    splits = np.flatnonzero(first.children_left >= 0)
    X[: len(splits)] = np.repeat(first.threshold[splits, None], 6, axis=1)
    many = ours.total(layout(X))
    assert np.allclose(many[:, 0], theirs.predict(X), atol=1e-6)
    assert np.array_equal(ours.total(layout(X[:100])), many[:100])


def test_a_member_tree_selects_the_same_compounds_as_the_packed_one():
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=200) * 1e-9, random.integers(0, 4, 200)]).astype(np.float32)
    y = X[:, 0] * 1e9 + (X[:, 1] == 2)
    X[random.random(X.shape) < 0.1] = NAN
    encoder = fit_encoder(X, np.array([0, 5]))
    packed = PackedTrees.of(grow_tree(encoder.transform(X), y[:, None].astype(float), None, random_state(0)))
    tree = packed.readable(0, encoder)
    assert len(tree.leaves) > 150
    X[:20, 1] = 4
    assert np.array_equal(tree.value[tree.apply(X)], packed.total(encoder.transform(X)))


@pytest.mark.parametrize(
    ("field", "index", "value"),
    [
        ("column", 0, 6),
        ("column", 0, -1),
        ("jump", 0, -1),
        ("jump", 0, 1),
        ("jump", 0, 900),
        ("jump", -1, 2),
        ("jump", 0, 2**62),
        ("roots", 0, 1),
        ("roots", 1, 0),
        ("roots", 1, 3),
        ("roots", -1, 10**9),
    ],
)
def test_altered_trees_are_refused_before_compiled_code_sees_them(forests, field, index, value):
    _, trees = forests
    trees.check(6, 1)
    altered = getattr(trees, field).astype(np.int64)
    altered[index] = value
    with pytest.raises(ValueError):
        replace(trees, **{field: altered}).check(6, 1)


def test_a_node_takes_at_most_twelve_bytes(forests):
    _, trees = forests
    arrays = trees.column, trees.threshold, trees.jump, trees.value
    assert sum(array.nbytes for array in arrays) <= 12 * len(trees.jump)
