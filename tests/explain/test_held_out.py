import numpy as np
import pytest

from leafwise.errors import Cancelled, InputError
from leafwise.progress import Progress
from leafwise.validation.metrics import score
from leafwise.validation.permutation import group_label, with_held_out_importance
from leafwise.validation.plan import Plan
from leafwise.validation.scrambling import describe_scrambling, with_scrambling
from tests.explain.made import trained, two_regimes


def by_label(run, importances):
    labels = (group_label(run.dataset, group) for group in run.held_out_importance.groups)
    return dict(zip(labels, importances.values, strict=True))


@pytest.mark.parametrize("threshold", [None, 0.5])
def test_a_random_continuous_column_does_not_outrank_a_real_binary_one(threshold):
    rng = np.random.default_rng(0)
    flag = rng.integers(2, size=300) * 1.0
    columns = {"noise": rng.random(300), "flag": flag, "y": flag + rng.normal(0, 0.8, 300)}
    run = with_held_out_importance(trained(columns, "random-forest", class_threshold=threshold))
    impurity, held_out = run.model.importances().values, by_label(run, run.held_out_importance.overall)
    assert impurity[0] > impurity[1]
    assert held_out["flag"] > 0.1 > held_out["noise"]


def test_correlated_descriptors_are_shuffled_together_and_leaves_differ(regimes):
    run = with_held_out_importance(regimes)
    found = run.held_out_importance
    overall, low, high = (by_label(run, each) for each in (found.overall, found.leaves[1], found.leaves[2]))
    assert max(overall, key=overall.get) == "switch"
    assert max(low, key=low.get) in ("up (+1 correlated)", "up cubed (+1 correlated)")
    assert max(high, key=high.get) == "down"
    assert (found.overall.spread > 0).all()
    assert np.array_equal(
        with_held_out_importance(regimes).held_out_importance.overall.values, found.overall.values
    )


def test_a_run_without_validation_is_given_folds():
    run = with_held_out_importance(trained(two_regimes(60, gaps=True), "cart", {}, Plan("none")))
    overall = by_label(run, run.held_out_importance.overall)
    assert max(overall, key=overall.get) == "switch"


def test_scrambling_destroys_a_real_model(regimes):
    run = with_scrambling(regimes, 3)
    assert run.scrambling.true_score == pytest.approx(score(regimes, "validation")["r2"])
    assert run.scrambling.scores.max() < 0.1
    assert len(set(run.scrambling.scores)) == 3
    assert "None did as well" in describe_scrambling(run)


def test_scrambling_exposes_a_model_of_noise():
    rng = np.random.default_rng(1)
    columns = {"a": rng.random(60), "b": rng.random(60), "y": rng.random(60)}
    run = with_scrambling(trained(columns, "random-forest", {"trees": 3}, class_threshold=0.5), 12)
    assert "may be a chance correlation" in describe_scrambling(run)


def test_long_analyses_can_be_cancelled_and_check_their_input(regimes):
    stop = Progress(cancelled=lambda: True)
    with pytest.raises(Cancelled):
        with_held_out_importance(regimes, stop)
    with pytest.raises(Cancelled):
        with_scrambling(regimes, 5, stop)
    with pytest.raises(InputError, match="rounds"):
        with_scrambling(regimes, 0)
