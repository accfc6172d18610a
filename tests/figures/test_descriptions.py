from dataclasses import replace

import numpy as np
import pytest

from leafwise.explain.compound import explain_compound
from leafwise.explain.dependence import partial_dependence
from leafwise.explain.nodes import summarise_leaves
from leafwise.figures import accuracy, importance, trust
from leafwise.figures.distributions import endpoint_figure, screening_figure
from leafwise.figures.explanations import dependence_figure, waterfall_figure
from leafwise.figures.marks import Box, Line, Picture, Points
from leafwise.figures.structures import nearest_figure, structures_figure
from leafwise.models.base import Importances, Member
from leafwise.validation.comparison import compare
from leafwise.validation.metrics import confusion, score
from leafwise.validation.run import HeldOutImportance, Scrambling
from leafwise.validation.trust import leverage
from tests.figures import awkward
from tests.figures.pages import targets


@pytest.fixture
def run():
    return awkward.project().runs[0]


@pytest.fixture
def classifier():
    return awkward.project(classes=True).runs[0]


def marks(figure, kind, panel=0):
    return [mark for mark in figure.panels[panel].marks if isinstance(mark, kind)]


def bars(figure, colours=("blue", "orange"), panel=0):
    return [box for box in marks(figure, Box, panel) if box.fill in colours]


def test_each_compound_is_in_one_bar_of_the_endpoint(run, classifier):
    for dataset in (run.dataset, classifier.dataset):
        rows = np.concatenate([target.rows for target in targets(endpoint_figure(dataset).panels[0].marks)])
        assert sorted(rows) == list(range(len(dataset)))
    for low, high, count in endpoint_figure(run.dataset).numbers.rows:
        assert count == np.sum((run.dataset.y >= low) & (run.dataset.y < high))


def test_measured_against_predicted_shows_held_out_predictions_by_default(run):
    figure = accuracy.measured_figure(run)
    (points,) = marks(figure, Points)
    assert np.array_equal(points.x, run.validation.observed)
    assert np.array_equal(points.y, run.validation.predicted)
    assert figure.panels[0].notes[0] == f"R² = {score(run, 'validation')['r2']:.3f}"
    assert np.array_equal(marks(accuracy.residual_figure(run), Points)[0].y, points.x - points.y)


def test_training_figures_never_stand_alone(run, classifier):
    for each in (run, classifier):
        titles = [panel.title for panel in accuracy.performance_figure(each, "training").panels]
        assert titles == ["Training", "Validation"]
    unvalidated = replace(run, validation=None, test=None)
    assert accuracy.measured_figure(unvalidated).panels[0].title == "Training (not validated)"


def test_a_leaf_shows_only_its_own_compounds(run):
    leaf = max(summarise_leaves(run), key=lambda each: len(each.test_rows))
    for part, rows in (("validation", leaf.rows), ("test", leaf.test_rows)):
        (points,) = marks(accuracy.measured_figure(run, part, rows), Points)
        assert (sorted(points.rows), points.compounds.part) == (sorted(rows), part)
    assert accuracy.measured_figure(run, "test", np.arange(0)) is None


def test_confusion_cells_hold_their_counts_and_compounds(classifier):
    counts = confusion(classifier.test, 3)
    for cell in marks(accuracy.confusion_figure(classifier, "test"), Box):
        measured, called = round(cell.y0 + 0.5), round(cell.x0 + 0.5)
        assert cell.label == (
            str(counts[measured, called]),
            f"{counts[measured, called] / counts[measured].sum():.0%}",
        )
        assert len(cell.target.rows) == counts[measured, called]
        assert np.all(classifier.test_set.y[cell.target.rows] == measured)


def test_roc_curves_enclose_the_stated_area(classification_project):
    runs = classification_project.runs
    figure = accuracy.roc_figure(runs)
    for run, curve, key in zip(runs, marks(figure, Line)[1:], figure.legend, strict=True):
        auc = score(run, "validation")["auc"]
        assert np.trapezoid(curve.y, curve.x) == pytest.approx(auc, abs=1e-3)
        assert key.label == f"{run.name} (AUC {auc:.3f})"


def test_the_comparison_shows_each_interval():
    comparison = compare(awkward.project().runs)
    intervals = [tuple(line.x) for line in marks(accuracy.comparison_figure(comparison), Line)[1:]]
    assert intervals == [(each.low, each.high) for each in comparison.standings]


def test_a_leaf_has_local_beside_global_bars_and_marks_the_locally_important(run):
    leaf = next(each for each in summarise_leaves(run) if each.locally_important)
    figure = importance.importance_figure(run, leaf.node)
    shown = [target.descriptor for target in figure.panels[0].y.targets]
    assert [bar.x1 for bar in bars(figure)] == sorted(leaf.importances.values[shown], reverse=True)
    assert [bar.x1 for bar in bars(figure, ["grey"])] == list(run.model.importances().values[shown])
    marked = [index for index, bar in zip(shown, bars(figure), strict=True) if bar.fill == "orange"]
    assert tuple(marked) == leaf.locally_important


def test_a_single_tree_has_usage_beside_impurity():
    cart = awkward.project().runs[1]
    figure = importance.importance_figure(cart)
    shown = [target.descriptor for target in figure.panels[0].y.targets]
    assert [bar.x1 for bar in bars(figure, ["grey"])] == list(cart.model.usage().values[shown])


def test_all_leaves_share_one_scale_and_match_the_heat_map(run):
    leaves, names = summarise_leaves(run), [each.name for each in run.dataset.descriptors]
    panels = importance.leaves_figure(run).panels
    assert [panel.target.node for panel in panels] == [leaf.node for leaf in leaves]
    assert len({panel.x.high for panel in panels}) == 1
    assert f"2 largest of {len(leaves)}" in importance.leaves_figure(run, most=2).caption
    for name, _, *shares in importance.heat_map_figure(run).numbers.rows:
        assert shares == [leaf.importances.values[names.index(name)] for leaf in leaves]


def test_runs_side_by_side_are_matched_by_name():
    runs = awkward.project().runs
    names = [each.name for each in runs[0].dataset.descriptors]
    for name, *shares in importance.runs_importance_figure(runs).numbers.rows:
        assert shares == [run.model.importances().values[names.index(name)] for run in runs]


def test_held_out_importance_is_by_group_with_its_error(run):
    found = Importances(np.array([0.1, -0.02, 0.4]), np.array([0.01, 0.01, 0.05]))
    grouped = replace(run, held_out_importance=HeldOutImportance(((0,), (1,), (2, 3)), found, {}))
    assert list(importance.held_out_figure(grouped).numbers.rows) == [
        (f"{awkward.JAPANESE}, {awkward.MATHS}", 0.4, 0.05),
        (awkward.LONG, 0.1, 0.01),
    ]


def test_blend_weights(run, monkeypatch):
    members = (Member("Forest", 0.7, run.model), Member("Ridge", 0.3, run.model))
    monkeypatch.setattr(type(run.model), "blend_members", lambda _: members)
    assert [bar.x1 for bar in bars(importance.blend_figure(run))] == [0.7, 0.3]


def test_the_domain_limit_parts_inside_from_outside(run, classifier):
    (points,) = marks(trust.domain_figure(run), Points)
    (limit,) = marks(trust.domain_figure(run), Line)
    assert np.array_equal(points.x <= limit.x[0], run.validation.in_domain)
    wrong = sum(bar.y1 - bar.y0 for bar in bars(trust.domain_figure(classifier), ["orange"]))
    assert wrong == np.sum(classifier.validation.observed != classifier.validation.predicted)


def test_the_williams_plot_has_both_held_out_parts(run):
    figure, found = trust.williams_figure(run), leverage(run)
    for points, part in zip(marks(figure, Points), ("validation", "test"), strict=True):
        assert np.array_equal(points.y, found.residuals[part])
    assert marks(figure, Line)[-1].x[0] == found.limit


def test_scrambling_sets_the_true_score_apart(run):
    scrambled = replace(run, scrambling=Scrambling(0.8, np.array([-0.1, 0.05]), np.array([0.02, 0.1])))
    shuffled, true = marks(trust.scrambling_figure(scrambled), Points)
    assert (shuffled.y.tolist(), true.x[0], true.y[0]) == ([-0.1, 0.05], 1, 0.8)


def test_dependence_follows_numbers_and_lists_categories(run):
    numeric, categorical = partial_dependence(run, 0), partial_dependence(run, 4)
    assert np.array_equal(marks(dependence_figure(run, numeric), Points)[0].y, numeric.response)
    assert set(dependence_figure(run, categorical).panels[0].y.categories) == set(awkward.SOLVENTS)


def test_the_waterfall_reaches_the_prediction_however_few_steps_it_shows(run):
    explanation = explain_compound(run, run.dataset.X[[3]])
    figure = waterfall_figure(run, explanation, top=2)
    assert figure.panels[0].y.categories[-2] == "3 others"
    assert bars(figure)[0].x0 == explanation.baseline
    assert bars(figure)[-1].x1 == pytest.approx(run.model.predict(run.dataset.X[[3]])[0, 0], abs=1e-4)


def test_screening_counts_every_predicted_candidate(run):
    figure = screening_figure(
        run, np.array([0.5, 1.5, np.nan, 9.1]), np.array([1, 1, 0, 0], bool), (5, np.inf)
    )
    assert np.sum(list(figure.numbers.rows), axis=0)[2:].tolist() == [3, 2]
    assert bars(screening_figure(run, np.array([np.nan]))) == []


def test_a_structure_grid_spans_the_endpoint(regression_project):
    run = regression_project.runs[0]
    figure = structures_figure(run.dataset, np.arange(len(run.dataset)), limit=6)
    rows = [targets(card.marks)[0].rows[0] for card in figure.drawings]
    assert run.dataset.y[rows[0]] == run.dataset.y.min() and run.dataset.y[rows[-1]] == run.dataset.y.max()
    cards = nearest_figure(run, np.array([4, 2]), np.array([0.1, 0.2])).drawings
    drawn = [mark.smiles for card in cards for mark in card.marks if isinstance(mark, Picture)]
    assert drawn == run.dataset.structures[[4, 2]].tolist()


def test_figures_that_do_not_apply_are_none(run, classifier):
    assert (
        accuracy.confusion_figure(run) is accuracy.roc_figure([run]) is importance.blend_figure(run) is None
    )
    assert accuracy.residual_figure(classifier) is trust.williams_figure(classifier) is None
    assert importance.leaves_figure(awkward.project().runs[1]) is trust.scrambling_figure(run) is None
