from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

import leafwise
from leafwise.descriptors.glossary import meaning
from leafwise.explain.nodes import summarise_leaves, summarise_nodes
from leafwise.figures.marks import Box
from leafwise.validation.metrics import score
from leafwise_gui.pages.tree import TreePage
from leafwise_gui.widgets.basics import tip
from tests.figures import awkward
from tests.gui.user import choose, click, click_named, dialog_of, retype

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture(scope="module")
def project(regression_project):
    """DT-RF with several leaves, a forest, CART and PLS."""
    methods = {"dt-rf": {"trees": 8, "min_leaf": 20}, "random-forest": {"trees": 5}, "cart": {}, "pls": {}}
    dataset, test_table = regression_project.dataset, regression_project.test_table
    return replace(regression_project, runs=leafwise.train(dataset, methods, test_table=test_table))


@pytest.fixture
def page(store, show, project):
    store.set_project(project)
    return show(TreePage(store))


@pytest.fixture
def pick(page, settle):
    """Click a node's card, and return the node's summary."""

    def picked(node):
        page.view.set_depth(None if node in page.view.visible_nodes else 99)
        QTest.mouseClick(page.view.canvas.viewport(), LEFT, pos=page.view.canvas.centre_of(node))
        settle()
        return page.view.chart.nodes[node]

    return picked


def click_box(view, wanted):
    box = next(m for m in view.canvas.marks if isinstance(m, Box) and m.target and wanted(m.target))
    middle = QPoint(round((box.x0 + box.x1) / 2), round((box.y0 + box.y1) / 2))
    QTest.mouseClick(view.canvas.viewport(), LEFT, pos=middle)


def click_tab(tabs, title):
    (index,) = [index for index in range(tabs.count()) if tabs.tabText(index) == title]
    assert tabs.isTabVisible(index) and tabs.rect().contains(tabs.tabRect(index).center())
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(index).center())


def test_one_click_on_a_leaf_gives_its_rule_importances_accuracy_and_compounds(page, store, pick):
    leaf, panel = pick(summarise_leaves(store.run)[1].node), page.panel
    assert (panel.title.text(), panel.rule.phrases) == ("Leaf 2", leaf.rule)
    assert store.node == leaf.node and store.compounds == tuple(leaf.rows)
    numbers = panel.importances.bars.figure.numbers
    top = leaf.top_descriptors[0]
    first = dict(zip(numbers.headers, numbers.rows[0], strict=True))
    assert first["Importance"] == leaf.importances.values[top]
    assert first["All compounds"] == store.run.model.importances().values[top]
    assert [each.title for each in panel.accuracy.plot.figure.panels] == ["Training", "Out-of-fold"]
    rmse = {cells[0]: cells[3] for cells in panel.accuracy.table.grid.rows}
    assert rmse["Out-of-fold"] == score(store.run, "validation", leaf.rows)["rmse"] > rmse["Training"]
    assert sorted(panel.compounds.grid.rows) == leaf.rows.tolist()
    assert np.all(np.diff(store.run.dataset.y[panel.compounds.grid.rows]) >= 0)
    assert not panel.warning.isVisible()


def test_a_rule_explains_its_descriptors(page, store, pick):
    leaf = pick(summarise_leaves(store.run)[0].node)
    sentence = meaning(store.run.dataset.descriptors[leaf.tested[0]].name)
    tips = [each.parent().toolTip() for each in page.panel.rule.findChildren(QLabel) if each.isVisible()]
    assert sentence and tip(f"{leaf.rule[0]}\n{sentence}") in tips


def test_a_bar_shows_which_way_its_descriptor_acts_until_clicked_again(page, store, settle):
    part, top = page.panel.importances, page.focus.node.top_descriptors[0]
    assert store.run.dataset.descriptors[top].name == "MolLogP"
    click_box(part.bars, lambda target: target.descriptor == top)
    settle()
    assert part.dependence.title.text() == "In all compounds, predicted logS falls with MolLogP"
    assert part.dependence.visibleRegion().boundingRect().height() >= part.dependence.height() - 2
    click_box(part.bars, lambda target: target.descriptor == top)
    settle()
    assert not part.dependence.isVisible()


def test_a_chosen_fragment_marks_its_atoms(page, store, settle):
    page.focus.choose_descriptor([each.name for each in store.run.dataset.descriptors].index("fr_benzene"))
    settle()
    assert page.panel.compounds.grid.tiles.highlight == "fr_benzene"
    choose(page.panel.compounds.fragment, "")
    assert page.panel.compounds.grid.tiles.highlight == ""


def test_held_out_importances_are_measured_on_request_and_kept_with_the_run(page, store, pick, settle):
    leaf, part = pick(summarise_leaves(store.run)[0].node), page.panel.importances
    choose(part.kind, "held out")
    settle()
    assert store.run.held_out_importance is None and not part.bars.isVisible()
    click(part.analysis.start)
    settle()
    assert store.node == leaf.node and not part.analysis.isVisible()
    assert part.bars.figure.title == "Held-out importances in leaf 1"
    assert part.bars.figure.numbers.rows[0][1] == store.run.held_out_importance.leaves[leaf.node].values.max()


def test_a_tile_lights_its_compounds_path_and_the_list_stays(page, store, pick, settle):
    leaf, grid = pick(summarise_leaves(store.run)[-1].node), page.panel.compounds.grid
    click_tab(page.panel.sections.tabs, "Compounds")
    settle()
    assert grid.tiles.visibleRegion().boundingRect().height() == grid.tiles.height()
    rows = grid.rows
    QTest.mouseClick(
        grid.tiles.viewport(), LEFT, pos=grid.tiles.visualRect(grid.tiles.model().index(1)).center()
    )
    settle()
    assert store.compounds == (rows[1],) and grid.rows == rows
    assert page.view.canvas.path == set(leaf.tree.path(leaf.node))
    assert page.selection.text() == f"{store.run.dataset.names[rows[1]]} ends in {leaf.title.lower()}"
    grid.tiles.actions()[0].trigger()
    assert QApplication.clipboard().text().splitlines()[1].startswith(store.run.dataset.names[rows[1]] + "\t")
    click(page.clear)
    settle()
    assert (store.node, store.compounds, page.view.canvas.path) == (None, (), set())
    assert len(grid.rows) == len(store.run.dataset)


def test_a_test_compound_takes_its_own_path(page, store, settle):
    tree = store.run.model.readable_tree()
    for row in (0, 7, 20):
        store.select_compounds([row], "test")
        settle()
        assert page.view.canvas.path == set(tree.path(tree.apply(store.run.test_set.X)[row]))


def test_a_confusion_cell_lists_its_compounds(store, show, settle, classification_project):
    store.set_project(classification_project)
    page, found = show(TreePage(store)), store.run.validation
    wrong = found.rows[(found.observed == 0) & (found.predicted == 1)]
    click_box(
        page.panel.accuracy.plot,
        lambda it: it.part == "validation" and np.array_equal(it.rows, np.sort(wrong)),
    )
    settle()
    grid = page.panel.compounds.grid
    assert len(wrong) and sorted(grid.rows) == sorted(wrong) == list(store.compounds)
    assert grid.tiles.gallery.words(0)[2:] == (f"predicted {store.run.dataset.endpoint.classes[1]}", True)


def test_all_leaves_and_the_rules_share_the_selection(page, store, settle, answers, tmp_path):
    leaves = summarise_leaves(store.run)
    click_tab(page.tabs, "All leaves")
    assert len(page.leaves.charts.figure.panels) == len(leaves)
    click_tab(page.leaves.form, "Heat map")
    settle()
    click_box(page.leaves.heat_map, lambda it: it.node == leaves[1].node and it.descriptor is not None)
    settle()
    assert page.panel.importances.dependence.isVisible()
    click_tab(page.tabs, "Rules")
    settle()
    table = page.rules.table
    assert [cells[1] for cells in table.grid.rows] == [leaf.rule_text for leaf in leaves]
    assert table.selected_rows() == [1]
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(0, 1)).center())
    assert store.node == leaves[0].node
    answers.path = tmp_path / "rules.txt"
    click(page.rules.save_text)
    click(page.rules.copy_text)
    settle()
    assert answers.path.read_text(encoding="utf-8") == QApplication.clipboard().text()
    assert f"IF   {leaves[0].rule[0]}" in QApplication.clipboard().text()


def test_any_tree_of_a_forest_opens_and_its_small_leaves_say_so(page, store, pick, settle):
    choose(page.run, store.runs[1].id)
    settle()
    retype(page.member, "4")
    settle()
    chart = page.view.chart
    assert chart.tree.conditions == store.run.model.member_tree(3).conditions
    assert chart.name == "Tree 4 of Random forest"
    page.focus.choose_node(chart.tree.leaves[0])
    settle()
    assert page.panel.title.text() == "Leaf 1" and page.panel.warning.isVisible()
    assert store.node is None and not page.steering.edit.isVisible()
    choose(page.run, store.runs[0].id)
    settle()
    click_tab(page.tabs, "Stability")
    assert not page.member.isVisible()
    assert "of 5 folds" in page.stability.sentences.text()


def test_cart_shows_usage_beside_impurity(page, store, settle):
    choose(page.run, store.runs[2].id)
    settle()
    assert "Usage" in page.panel.importances.bars.figure.numbers.headers


def test_steering_makes_one_hand_edited_copy_that_only_the_test_set_scores(page, store, pick, settle):
    original, runs = store.run, len(store.runs)
    node = next(each for each in summarise_nodes(original)[1:] if not each.is_leaf)
    pick(node.node)
    click_named(page, "Prune")
    settle()
    pruned = store.run
    assert pruned.hand_edited and page.focus.node.is_leaf and original in store.runs
    assert "only on the test set" in page.notice.text()
    assert [cells[0] for cells in page.panel.accuracy.table.grid.rows] == ["Test set", "Training"]
    training, test = page.panel.accuracy.plot.figure.panels
    assert (training.x.low, training.x.high) == (test.x.low, test.x.high)

    click_named(page, "Split…")
    settle()
    dialog = dialog_of(page)
    QTest.keyClick(dialog.table, Qt.Key.Key_Down)
    chosen = dialog.chosen
    assert dialog.table.selected_rows() == [1]
    click(dialog.ok)
    settle()
    assert store.run.model.readable_tree().conditions[store.node] == chosen.edges[0]
    assert len(store.runs) == runs + 1 and store.run.name == "DT-RF, hand-edited"

    click(page.steering.undo)
    settle()
    assert store.run.model is pruned.model
    click(page.steering.undo)
    settle()
    assert store.run is original and len(store.runs) == runs
    assert not page.notice.isVisible() and not page.steering.undo.isVisible() and not store.errors


def test_a_pending_run_shows_its_tree_but_no_training_score_alone(page, store, pick, settle):
    run = store.run
    store.put_run(replace(run, pending=True, validation=None, test=None, top_splits=()))
    settle()
    leaf = pick(summarise_leaves(run)[0].node)
    assert "validating" in page.run.currentText() and "running" in page.panel.verdict.text()
    assert not page.panel.accuracy.plot.isVisible() and not page.steering.edit.isVisible()
    store.put_run(run)
    settle()
    assert page.view.node == leaf.node and "out-of-fold" in page.panel.verdict.text()
    assert page.panel.accuracy.plot.isVisible() and page.steering.edit.isVisible()


def test_an_outdated_run_says_so(page, store, settle):
    store.update_run(store.run.id, fingerprint="other data")
    settle()
    assert page.notice.text().startswith("Outdated") and page.run.currentText() == "DT-RF (outdated)"


def test_without_a_tree_the_page_says_what_to_do(qtbot, page, store, project, settle):
    choose(page.run, store.runs[3].id)
    settle()
    assert page.empty.title.text() == "PLS has no tree" and not page.view.isVisible()
    click(page.empty.button)
    settle()
    assert store.run is store.runs[0] and page.view.isVisible()
    store.set_project(replace(project, runs=()))
    settle()
    with qtbot.waitSignal(store.page_wanted) as wanted:
        click(page.empty.button)
    assert wanted.args == ["train"]


def test_awkward_names_stay_text_and_leave_the_rules_room(store, show, settle):
    store.set_project(awkward.project(classes=True))
    page = show(TreePage(store))
    leaf = next(leaf for leaf in summarise_leaves(store.run) if awkward.LONG in leaf.rule_text)
    store.select_node(leaf.node)
    click_tab(page.tabs, "Rules")
    settle()
    labels = [each for each in page.findChildren(QLabel) if each.isVisible()]
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)
    assert any(awkward.LONG in each.text() for each in labels)
    assert page.rules.table.columnWidth(1) > 300 and page.minimumSizeHint().width() < 1000
