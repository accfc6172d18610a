import numpy as np
import pytest

from leafwise.errors import InputError
from leafwise.explain.nodes import summarise_leaves
from leafwise.explain.steering import can_edit, prune, split, split_candidates
from leafwise.validation.comparison import compare
from leafwise.validation.permutation import with_held_out_importance
from leafwise.validation.plan import Plan
from leafwise.validation.scrambling import with_scrambling
from tests.explain.made import index_of, trained, two_regimes


def test_candidates_are_ranked_by_the_variance_that_they_really_remove():
    run = prune(trained(two_regimes(gaps=True), "cart", {}, Plan("none")), 0)
    X, y = run.dataset.X, run.dataset.y
    candidates = split_candidates(run, 0)
    assert candidates[0].text.startswith("switch ≤ 0.")
    assert [each.gain for each in candidates] == sorted((each.gain for each in candidates), reverse=True)
    assert index_of(run, "solvent") in [each.descriptor for each in candidates]
    for each in candidates:
        sides = [y[edge.holds(X[:, each.descriptor])] for edge in each.edges]
        assert tuple(map(len, sides)) == each.sizes
        assert each.gain == pytest.approx(
            1 - sum(len(side) * side.var() for side in sides) / len(y) / y.var()
        )


def test_splitting_then_pruning_gives_the_first_model_back(regimes):
    edited = split(regimes, 1, split_candidates(regimes, 1)[0])
    sizes = [len(leaf.rows) for leaf in summarise_leaves(edited)]
    assert [sizes[0] + sizes[1], sizes[2]] == [len(leaf.rows) for leaf in summarise_leaves(regimes)]
    assert len(edited.model.leaf_importances()) == 3
    assert np.array_equal(prune(edited, 1).test.predicted, regimes.test.predicted)


def test_an_edited_run_is_scored_only_on_the_test_set(regimes):
    edited = prune(regimes, 0)
    assert edited.hand_edited
    assert (edited.validation, len(edited.test)) == (None, 60)
    assert [each.run for each in compare([regimes, edited]).standings] == [regimes]
    assert with_held_out_importance(edited).held_out_importance.overall.values.max() > 1
    with pytest.raises(InputError, match="hand-edited"):
        with_scrambling(edited, 2)


def test_impossible_edits_are_refused(regimes, classes):
    with pytest.raises(InputError, match="already a leaf"):
        prune(regimes, 1)
    with pytest.raises(InputError, match="already split"):
        split(regimes, 0, split_candidates(regimes, 1)[0])
    with pytest.raises(InputError, match="test set"):
        with_held_out_importance(prune(classes, 0))
    forest = trained(two_regimes(40), "random-forest", plan=Plan("none"))
    assert not can_edit(forest)
    with pytest.raises(InputError, match="cannot be edited"):
        prune(forest, 0)
