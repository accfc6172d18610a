from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from leafwise.errors import Cancelled
from leafwise.methods.base import Fitting, Sample
from leafwise.methods.c50 import C50
from leafwise.methods.c50.pruning import Pruner
from leafwise.methods.fitting import fit_method
from leafwise.methods.registry import resolve_settings
from leafwise.progress import SILENT, Progress


def fit(X, y, levels=None, classes=2, progress=SILENT, **settings):
    X = X if sparse.issparse(X) else np.asarray(X, dtype=np.float32).reshape(len(y), -1)
    levels = np.zeros(X.shape[1], dtype=int) if levels is None else np.array(levels)
    sample = Sample(X, np.asarray(y, dtype=float), np.arange(len(y)), levels, classes, positive=1)
    return fit_method(
        C50, sample, resolve_settings(C50, "classification", settings), Fitting(progress=progress)
    ).model


def noisy(count, seed=0, gaps=0.0, classes=2):
    """Three numbers, a count and a category of six levels; the third number is irrelevant."""
    random = np.random.default_rng(seed)
    X = np.column_stack(
        [random.normal(size=(count, 3)), random.poisson(0.7, count), random.integers(0, 6, count)]
    )
    signal = X[:, 0] + X[:, 1] - X[:, 3] + np.isin(X[:, 4], (1, 4)) + random.normal(0, 0.5, count)
    X[random.random(X.shape) < gaps] = np.nan
    return X.astype(np.float32), np.digitize(signal, (0, -1.2)[: classes - 1])


LEVELS = [0, 0, 0, 0, 6]


def test_a_threshold_is_the_largest_training_value_below_the_cut():
    tree = fit([1, 2, 3, 4, 10, 11, 12, 13], [0] * 4 + [1] * 4, trials=1).readable_tree()
    assert [(it.operator, it.threshold) for it in tree.conditions[1:]] == [("<=", 4), (">", 4)]
    assert tree.value[1] == pytest.approx([4.5 / 5, 0.5 / 5])


def test_levels_are_grouped_into_one_branch_for_each_class():
    level = np.arange(60) % 6
    model = fit(level, level % 3, [7], classes=3, trials=1)
    groups = sorted(
        tuple(it for it in edge.levels if it < 6) for edge in model.readable_tree().conditions[1:]
    )
    assert groups == [(0, 3), (1, 4), (2, 5)]
    absent = np.array([[6]], dtype=np.float32)
    assert model.predict(absent) == pytest.approx(
        model.readable_tree().value[model.readable_tree().apply(absent)]
    )


def test_a_missing_value_goes_down_every_branch():
    model = fit([0] * 30 + [1] * 10 + [np.nan] * 4, [0] * 30 + [1] * 10 + [0] * 4, trials=1)
    assert model.trees[0].weights[1:] == pytest.approx(np.array([[33, 0], [1, 10]]))
    share, size = 0.25 * 10 / 11, 0.75 * 33 + 0.25 * 11
    assert model.predict(np.array([[np.nan]]))[0, 1] == pytest.approx((size * share + 10 / 44) / (size + 1))


@pytest.mark.parametrize(
    ("weight", "errors", "extra"), [(6, 0, 1.2378), (1, 0, 0.75), (1, 0.5, 0.335), (16, 1, 1.5067)]
)
def test_pessimistic_errors(weight, errors, extra):
    assert Pruner(None, 0.25, False).extra_errors(weight, errors) == pytest.approx(extra, abs=1e-3)


def test_each_kind_of_pruning_makes_the_tree_smaller():
    X, y = noisy(1000)
    loose, local, both = (
        len(fit(X, y, LEVELS, trials=1, confidence=confidence, global_pruning=overall).readable_tree().leaves)
        for confidence, overall in ((1, False), (0.25, False), (0.25, True))
    )
    assert loose > local > both > 1


def test_boosting_predicts_better_than_one_tree():
    (X, y), (new, truth) = noisy(400), noisy(3000, seed=1)
    single, boosted = (fit(X, y, LEVELS, trials=trials) for trials in (1, 10))
    assert (boosted.tree_count(), boosted.readable_tree(), single.tree_count()) == (10, None, 0)
    right = [(model.decide(model.predict(new)) == truth).mean() for model in (single, boosted)]
    assert right[1] > right[0] + 0.01
    assert boosted.importances().values[2] < boosted.importances().values[[0, 1, 3]].min()


def test_boosting_stops_at_a_perfect_tree():
    assert len(fit(range(20), [0] * 10 + [1] * 10, trials=10).readable_tree().leaves) == 2


@pytest.mark.parametrize("trials", [1, 10])
def test_a_dearer_miss_raises_sensitivity(trials):
    (X, y), (new, truth) = noisy(300), noisy(1000, seed=1)
    models = [fit(X, y, LEVELS, trials=trials, miss_cost=cost) for cost in (1, 5, 30)]
    found = [model.decide(model.predict(new))[truth == 1].mean() for model in models]
    assert found[0] < found[1] < found[2]


@pytest.mark.parametrize("trials", [1, 5])
@pytest.mark.parametrize("gaps", [0, 0.2, 0.6])
def test_contributions_sum_to_the_score(trials, gaps):
    X, y = noisy(300, gaps=gaps, classes=3)
    model = fit(np.column_stack([X, np.ones(len(X))]), y, [*LEVELS, 0], classes=4, trials=trials)
    model.check(6, 4)
    new = np.column_stack([noisy(50, seed=1, gaps=gaps)[0], np.full(50, np.nan)])
    parts = model.contributions(new, 1)
    assert parts.baseline + parts.values.sum(axis=1) == pytest.approx(model.predict(new)[:, 1])
    assert parts.values[:, 0].any() and not parts.values[:, 5].any()


def test_the_readable_tree_predicts_as_the_model_does():
    X, y = noisy(500, classes=3)
    model = fit(X, y, LEVELS, classes=3, trials=1)
    tree, (new, _) = model.readable_tree(), noisy(500, seed=1)
    assert any(edge.operator == "in" for edge in tree.conditions[1:])
    assert tree.value[tree.apply(new)] == pytest.approx(model.predict(new))
    assert np.isin(tree.apply(noisy(200, gaps=0.5)[0]), tree.leaves).all()


def test_the_model_is_the_same_from_a_sparse_matrix():
    X, y = noisy(300, gaps=0.1)
    X[X < 0] = 0
    expected = fit(X, y, LEVELS, trials=4).predict(X)
    stored = sparse.csr_array(X)
    assert fit(stored, y, LEVELS, trials=4).predict(stored) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(40))
def test_awkward_small_tables_give_sound_models(seed):
    random = np.random.default_rng(seed)
    count, levels = random.integers(2, 120), random.choice([0, 0, 2, 9], 4)
    X = random.integers(0, np.where(levels, levels, random.choice([1, 3, 99], 4)), (count, 4)).astype(
        np.float32
    )
    X[random.random(X.shape) < random.choice([0, 0.3, 0.9, 1], 4)] = np.nan
    model = fit(X, random.integers(0, 3, count), levels, classes=3, trials=4, min_leaf=1, confidence=0.9)
    model.check(4, 3)
    assert model.predict(X).sum(axis=1) == pytest.approx(1)


def test_cancel_stops_a_single_tree_while_it_grows():
    asked = iter(range(1000))
    with pytest.raises(Cancelled):
        fit(*noisy(300), LEVELS, trials=1, progress=Progress(cancelled=lambda: next(asked) > 10))


@pytest.mark.parametrize(
    ("field", "spoil"),
    [
        ("branches", lambda it: it[::-1]),
        ("descriptor", lambda it: it + 5),
        ("routes", lambda it: it + 9),
        ("weights", lambda it: it * 0),
        ("threshold", lambda it: it[1:]),
    ],
)
def test_an_altered_tree_is_refused(field, spoil):
    (tree,) = fit(*noisy(300), LEVELS, trials=1).trees
    with pytest.raises(ValueError, match="do not fit together"):
        replace(tree, **{field: spoil(getattr(tree, field))}).check(5, 2)


def test_biodegradation_gives_the_results_of_r(shared_data):
    from benchmarks.c50 import cases, run_ours

    case = next(cases(shared_data))
    single, boosted = run_ours(case, 1, 1), run_ours(case, 10, 1)
    right = [(one.predicted == case.y[case.test]).mean() for one in (single, boosted)]
    assert single.leaves == 50
    assert right == pytest.approx([0.817, 0.862], abs=0.005)
