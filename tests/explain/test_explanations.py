from dataclasses import replace

import numpy as np
import pytest

from leafwise.explain.compound import explain_compound
from leafwise.explain.dependence import partial_dependence
from leafwise.explain.disagreement import disagreement
from leafwise.explain.nodes import leaves_for_range, summarise_leaves, summarise_nodes
from leafwise.explain.stability import split_stability
from leafwise.validation.plan import Plan
from leafwise.validation.run import TopSplit
from tests.explain.made import index_of, trained, two_regimes


def test_each_leaf_finds_its_own_descriptor(regimes):
    root, low, high = summarise_nodes(regimes)
    assert (root.title, low.title, high.title) == ("All compounds", "Leaf 1", "Leaf 2")
    assert root.top_descriptors[0] == index_of(regimes, "switch")
    assert high.locally_important[0] == index_of(regimes, "down")
    assert low.locally_important[0] in (index_of(regimes, "up"), index_of(regimes, "up cubed"))
    assert not low.too_small


def test_a_leafs_figures_are_those_of_its_own_compounds(regimes):
    for leaf in summarise_leaves(regimes):
        held_out, test = regimes.validation.take(leaf.rows), regimes.test.take(leaf.test_rows)
        assert leaf.value == pytest.approx(regimes.dataset.y[leaf.rows].mean())
        assert leaf.validation["mae"] == pytest.approx(np.abs(held_out.observed - held_out.predicted).mean())
        assert leaf.test["mae"] == pytest.approx(np.abs(test.observed - test.predicted).mean())


def test_a_wanted_range_leads_to_its_leaf(regimes):
    assert [(leaf.number, share) for leaf, share in leaves_for_range(regimes, 10, np.inf)] == [(2, 1.0)]
    assert leaves_for_range(regimes, 100, 200) == []


def test_partial_dependence_shows_the_direction_within_a_leaf(regimes):
    down = partial_dependence(regimes, index_of(regimes, "down"), node=2)
    assert down.direction == "falls"
    assert 2 < down.response[0] - down.response[-1] < 5
    assert partial_dependence(regimes, index_of(regimes, "switch")).direction == "rises"
    assert partial_dependence(regimes, index_of(regimes, "switch"), node=1).values.max() < 0.51
    assert set(partial_dependence(regimes, index_of(regimes, "solvent")).levels) >= {"water", "DMSO"}


def test_contributions_sum_to_the_prediction(regimes):
    X = regimes.test_set.X
    for row in range(5):
        found = explain_compound(regimes, X[row])
        assert found.score == pytest.approx(regimes.test.predicted[row])
        assert found.baseline + sum(each.amount for each in found.contributions) == pytest.approx(
            found.score, abs=1e-4
        )
        assert found.contributions[0].label.startswith("switch = ")
        assert found.leaf == 1 + (regimes.test_set.y[row] > 10)


def test_a_class_is_explained_up_to_its_calibrated_probability(classes):
    X = classes.dataset.X[:1]
    found = explain_compound(classes, X)
    calibrated = classes.trust.probabilities.apply(classes.model.predict(X))[0, found.output]
    assert found.baseline + sum(each.amount for each in found.contributions) == pytest.approx(
        calibrated, abs=1e-5
    )


def test_a_compound_between_the_printed_and_the_true_threshold_is_not_contradicted(regimes):
    edge = regimes.model.readable_tree().conditions[1]
    for shift, sign in ((-1e-6, "≤"), (1e-6, ">")):
        X = regimes.dataset.X[:1].copy()
        X[0, edge.descriptor] = edge.threshold + shift
        _, shown, limit, _, value = explain_compound(regimes, X).steps[0].strip(")").split()
        assert shown == sign
        assert (float(value) <= float(limit)) == (sign == "≤")


def test_a_model_without_trees_has_no_path_or_contributions():
    run = trained(two_regimes(40), "knn", {}, Plan("none"))
    found = explain_compound(run, run.dataset.X[0])
    assert (found.path, found.contributions, found.baseline) == ((), (), found.score)
    assert summarise_nodes(run) == split_stability(run) == ()
    assert disagreement(run) is None


def test_stability_counts_the_folds_that_agree(regimes):
    (first,) = split_stability(regimes)
    assert (first.same, first.folds, first.rival) == (3, 3, "")
    assert 0.45 < first.low <= first.high < 0.55
    stray = TopSplit(2, (), index_of(regimes, "noise"), 0.1)
    (first,) = split_stability(replace(regimes, top_splits=(*regimes.top_splits[:2], stray)))
    assert "2 of 3 folds" in first.sentence
    assert "noise takes its place in 1" in first.sentence


def test_disagreement_lists_exactly_the_compounds_that_members_class_differently():
    test = two_regimes(60, seed=1)
    run = trained(two_regimes(80), "blend-uniform", {"trees": 8}, Plan("none"), test, class_threshold=2.5)
    calls = [member.model.predict(run.test_set.X).argmax(axis=1) for member in run.model.blend_members()]
    found = disagreement(run)
    assert found.part == "test"
    assert sorted(found.rows) == np.flatnonzero(np.ptp(calls, axis=0)).tolist() != []
