"""What every registered method must do, for every task that it offers."""

import json
import pickle
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import sparse

from leafwise.errors import Cancelled, InputError
from leafwise.methods.base import Fitting, Sample
from leafwise.methods.fitting import fit_method
from leafwise.methods.registry import METHODS, default_methods, parameters_of, resolve_settings
from leafwise.progress import Progress
from leafwise.project.codec import Decoder, Encoder

QUICK = {"trees": 12, "trials": 3}
LEVELS = np.array([0, 0, 0, 0, 3], dtype=np.int32)
CASES = [
    (key, classes)
    for key, method in METHODS.items()
    for classes in (0, 2, 3)
    if ("classification" if classes else "regression") in method.tasks
]
every_case = pytest.mark.parametrize(("key", "classes"), CASES)
each_task = pytest.mark.parametrize(("key", "classes"), [case for case in CASES if case[1] != 2])
two_classes = pytest.mark.parametrize("key", [key for key, classes in CASES if classes == 2])


def make(classes, count=100, seed=0, noise=0.3):
    """Descriptor 0 and the categorical descriptor 4 matter, and some values are missing."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(count, 5)).astype(np.float32)
    X[:, 4] = random.integers(0, 3, count)
    y = 2 * X[:, 0] + 2 * (X[:, 4] == 1) + random.normal(0, noise, count)
    if classes:
        y = np.digitize(y, {2: [1.5], 3: [-0.5, 1.5]}[classes])
    X[random.random(X.shape) < 0.03] = np.nan
    return Sample(X, y.astype(float), np.arange(count), LEVELS, classes, positive=1 if classes else 0)


def fit(key, sample, fitting=None, **given):
    method, task = METHODS[key], "classification" if sample.classes else "regression"
    quick = {it.name: QUICK[it.name] for it in parameters_of(method, task) if it.name in QUICK}
    return fit_method(method, sample, resolve_settings(method, task, quick | given), fitting or Fitting())


@cache
def fitted(key, classes):
    return fit(key, make(classes)).model


@cache
def unseen(classes):
    return make(classes, 300, seed=1)


def assert_sound(model, sample, X):
    model.check(sample.X.shape[1], sample.outputs)
    scores = model.predict(X)
    assert scores.shape == (X.shape[0], sample.outputs)
    assert np.isfinite(scores).all()
    if sample.classes:
        assert scores.min() >= 0
        assert np.allclose(scores.sum(axis=1), 1, atol=1e-5)
        assert set(model.decide(scores)) <= set(sample.y)


@every_case
def test_learns_from_missing_values_and_categories(key, classes):
    model, new = fitted(key, classes), unseen(classes)
    assert_sound(model, make(classes), new.X)
    scores = model.predict(new.X)
    if classes:
        assert np.mean(model.decide(scores) == new.y) > {2: 0.75, 3: 0.6}[classes]
    else:
        assert np.mean((scores[:, 0] - new.y) ** 2) < 0.5 * new.y.var()


@each_task
def test_only_the_seed_changes_predictions(key, classes):
    X = unseen(classes).X[:3]
    again = fit(key, make(classes), Fitting(threads=2, only_for=X, out_of_bag=True)).model
    assert np.array_equal(again.predict(X), fitted(key, classes).predict(X))


@every_case
def test_a_prediction_ignores_the_other_rows(key, classes):
    model, X = fitted(key, classes), unseen(classes).X
    before = X.copy()
    together = model.predict(X)
    assert np.array_equal(np.vstack([model.predict(X[[row]]) for row in range(5)]), together[:5])
    assert model.predict(X[:0]).shape == (0, classes or 1)
    assert np.array_equal(X, before, equal_nan=True)


@every_case
def test_is_the_same_after_saving_and_after_pickling(key, classes):
    model, X = fitted(key, classes), unseen(classes).X
    encoder = Encoder()
    saved = json.loads(json.dumps(encoder.encode(model)))
    reopened = Decoder(encoder.arrays.__getitem__).decode(saved)
    reopened.check(5, classes or 1)
    assert np.array_equal(reopened.predict(X), model.predict(X))
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(X), model.predict(X))
    with pytest.raises(ValueError):
        reopened.check(2, classes or 1)


@each_task
def test_can_be_cancelled_once_under_way(key, classes):
    answers = iter([False])
    with pytest.raises(Cancelled):
        fit(key, make(classes), Fitting(progress=Progress(cancelled=lambda: next(answers, True))))


@every_case
def test_what_it_offers_adds_up(key, classes):
    model, X = fitted(key, classes), unseen(classes).X[:20]
    if importances := model.importances():
        assert importances.values.argmax() == 0
    for shares in filter(None, [importances, model.usage(), *model.leaf_importances().values()]):
        assert shares.values.shape == (5,)
        assert shares.values.min() >= 0
        assert shares.values.sum() == pytest.approx(1) or not shares.values.any()
    for output in range(classes or 1):
        if parts := model.contributions(X, output):
            assert np.allclose(parts.baseline + parts.values.sum(axis=1), model.predict(X)[:, output])
    members = [model.member_tree(model.tree_count() - 1)] if model.tree_count() else []
    for tree in filter(None, [model.readable_tree(), *members]):
        tree.check(5, tree.value.shape[1])
        reached = tree.members(X)
        assert sorted(row for leaf in tree.leaves for row in reached[leaf]) == list(range(len(X)))


@each_task
def test_copes_with_an_awkward_table(key, classes):
    """More descriptors than compounds, empty, constant and huge columns, and a class with one member."""
    sample = make(classes, 14)
    extra = np.random.default_rng(0).normal(size=(14, 20)).astype(np.float32)
    extra[:, 0], extra[:, 1], extra[0, 2], extra[:, 3] = np.nan, 7, 1e30, extra[:, 3] * 1e29
    X = np.hstack([sample.X, extra])
    X[X[:, 4] == 2, 4] = 0
    y = np.array([2.0, *[0] * 7, *[1] * 6]) if classes else sample.y
    sample = replace(sample, X=X, y=y, levels=np.pad(LEVELS, (0, 20)))
    odd = np.array([[np.nan] * 25, [1e30] * 25, [-1e30] * 25], dtype=np.float32)
    odd[1:, 4] = 2
    assert_sound(fit(key, sample).model, sample, np.vstack([X, odd]))


@each_task
def test_takes_a_sparse_table_that_lacks_a_class(key, classes):
    sample = make(classes, 40)
    y = 2.0 * (sample.y > 0) if classes else sample.y
    sample = replace(sample, X=sparse.csr_array(np.where(sample.X < 0, 0, sample.X)), y=y)
    model = fit(key, sample).model
    assert_sound(model, sample, sample.X)
    assert np.allclose(model.predict(sample.X), model.predict(sample.X.toarray()))


@each_task
def test_a_sample_of_one_class_or_value_predicts_it(key, classes):
    sample = replace(make(classes, 20), y=np.ones(20))
    assert np.array_equal(fit(key, sample).model.predict(sample.X), sample.targets)


@two_classes
def test_a_costlier_miss_raises_sensitivity(key):
    sample, new = make(2, noise=2), make(2, 300, seed=1, noise=2)
    costly = fit(key, sample, miss_cost=30).model
    scores = costly.predict(new.X)[new.y == 1]
    found = [model.decide(scores).mean() for model in (costly.model, replace(costly, miss_cost=2), costly)]
    assert found == sorted(found)
    assert found[0] < found[-1]


@pytest.mark.parametrize(("key", "classes"), dict(reversed(CASES)).items())
def test_ignores_the_descriptors_that_screening_drops(key, classes):
    result = fit(key, make(classes, 40), most_descriptors=1)
    X = unseen(classes).X[:20]
    changed = np.hstack([X[:, :1], X[::-1, 1:]])
    assert np.array_equal(result.model.predict(changed), result.model.predict(X))
    assert result.chosen["Descriptors kept by screening"] == 1


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_the_declaration_is_complete(method):
    assert method.title and method.summary.endswith(".") and method.citation
    for task in method.tasks:
        parameters = parameters_of(method, task)
        defaults = {parameter.name: parameter.default for parameter in parameters}
        assert len(defaults) == len(parameters)
        assert resolve_settings(method, task, {}) == defaults
        assert resolve_settings(method, task, {name: str(it) for name, it in defaults.items()}) == defaults


@pytest.mark.parametrize(
    "given",
    [{"trees": "0"}, {"trees": "2.5"}, {"trees": "nan"}, {"trees": True}, {"trees": None}, {"tress": 5},
     {"descriptor_fraction": "2"}, {"criterion": "gini"}, {"screening": "maybe"}, {"miss_cost": 2}],
)  # fmt: skip
def test_a_bad_setting_is_refused_by_name(given):
    with pytest.raises(InputError, match=next(iter(given))):
        resolve_settings(METHODS["dt-rf"], "regression", given)


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_the_default_methods_serve_the_task(task):
    assert default_methods(task)
    assert all(task in METHODS[key].tasks for key in default_methods(task))


def test_describing_the_methods_needs_no_scikit_learn():
    code = "import sys, leafwise.methods.registry; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
