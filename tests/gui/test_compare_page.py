from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from leafwise.explain.steering import prune
from leafwise.figures.marks import Box
from leafwise.tabular import format_cell
from leafwise.validation.comparison import compare
from leafwise.validation.metrics import STATISTICS, score
from leafwise.validation.plan import Plan
from leafwise.validation.reliability import probabilities_of
from leafwise_gui.drawing import FigureView
from leafwise_gui.pages.compare import ComparePage
from leafwise_gui.pages.compare.topic import TableCard
from tests.explain.made import trained, two_regimes
from tests.gui.user import choose, click, click_named
from tests.reports.awkward import project_of

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page_of(store, show):
    def opened(project):
        store.set_project(project)
        return show(ComparePage(store))

    return opened


@pytest.fixture
def open_tab(settle):
    def opened(page, title):
        index = [page.tabs.tabText(each) for each in range(page.tabs.count())].index(title)
        QTest.mouseClick(page.tabs, LEFT, pos=page.tabs.tabRect(index).center())
        settle()
        assert page.topic.title == title
        return page.topic

    return opened


def offered(page):
    return [page.tabs.tabText(each) for each in range(page.tabs.count()) if page.tabs.isTabVisible(each)]


def listed(page):
    """Return the table of runs as {name: {header: cell}}, in the order on screen."""
    grid = page.runs.view.as_grid()
    return {row[0]: dict(zip(grid.headers, row, strict=True)) for row in grid.rows}


def click_row(view, place):
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(place, 0)).center())


def test_with_no_run_the_page_leads_to_training(page_of, store, regression_project, qtbot):
    page = page_of(replace(regression_project, runs=()))
    with qtbot.waitSignal(store.page_wanted) as wanted:
        click(page.empty.button)
    assert wanted.args == ["train"]


def test_runs_are_ranked_with_validated_figures_first(page_of, store, settle, regression_project):
    page = page_of(regression_project)
    best, other = compare(store.runs).standings
    rows = listed(page)
    assert list(rows) == [best.run.name, other.run.name]
    first = rows[best.run.name]
    assert list(first)[:4] == ["Run", "Standing", "R² (validation)", "95% interval (validation)"]
    assert (first["Standing"], first["R² (validation)"]) == ("Best", pytest.approx(best.value))
    assert first["95% interval (validation)"] == f"{best.low:.3f} to {best.high:.3f}"
    assert first["R² (training)"] == score(best.run, "training")["r2"]
    assert page.runs.verdict.text().startswith(f"{best.run.name} scores best in validation")

    page.runs.view.horizontalHeader().setSortIndicator(2, Qt.SortOrder.AscendingOrder)
    click_row(page.runs.view, 0)
    settle()
    assert store.run is page.topic.shown is other.run
    assert format_cell(score(other.run, "validation")["mae"]) in page.topic.summary.text()

    click_named(page.runs, "Copy")
    settle()
    assert QGuiApplication.clipboard().text().splitlines()[0].startswith("Run\tStanding\tR² (validation)\t")


def test_edited_pending_and_outdated_runs_are_marked(page_of, store, settle, regression_project):
    first = regression_project.runs[0]
    edited = prune(first, 0)
    early = replace(first, id="early", name="Early", pending=True, validation=None, trust=None)
    page = page_of(regression_project.with_run(edited).with_run(early))
    rows = listed(page)
    assert rows[edited.name]["Standing"].startswith("Hand-edited, ")
    assert rows[edited.name]["Standing"].endswith(" on test")
    assert rows[edited.name]["R² (validation)"] is None
    assert rows[edited.name]["R² (test)"] == score(edited, "test")["r2"]
    assert [cell for cell in rows["Early"].values() if cell] == ["Early", "Validating…"]

    store.select_run("early")
    settle()
    assert page.waiting.isVisible()
    store.put_run(replace(first, id="early", name="Early"))
    settle()
    assert page.topic.isVisible()
    assert page.topic.shown is store.run

    store.edit_setup("Exclude", excluded_rows=(0,))
    settle()
    assert all("outdated" in row["Standing"].lower() for row in listed(page).values())


def test_a_run_is_renamed_run_again_and_deleted(page_of, store, settle, answers, regression_project):
    page = page_of(regression_project)
    answers.text = name = "<b>x</b> & =1+1"
    click_named(page, "Rename…")
    settle()
    assert name in listed(page)
    assert page.name.text() == name
    assert all(each.textFormat() == Qt.TextFormat.PlainText for each in page.findChildren(QLabel))

    click_named(page, "Run again…")
    assert store.template is store.run

    click_named(page, "Delete")
    assert len(store.runs) == 2
    answers.choice = "Delete"
    click_named(page, "Delete")
    settle()
    assert list(listed(page)) == ["Random forest"]
    assert not {"Ranking", "Leaves"} & set(offered(page))


def test_dragging_selects_the_same_compounds_everywhere(page_of, open_tab, store, settle, regression_project):
    page = page_of(regression_project)
    canvas = page.topic.second.canvas.viewport()
    QTest.mousePress(canvas, LEFT, pos=QPoint(1, 1))
    QTest.mouseRelease(canvas, LEFT, pos=QPoint(canvas.width() // 2, canvas.height() - 1))
    settle()
    predicted, chosen = store.run.validation.predicted, list(store.compounds)
    assert 0 < len(chosen) < len(predicted)
    assert predicted[chosen].max() <= np.delete(predicted, chosen).min()
    assert sorted(page.selected.grid.rows) == chosen
    assert len(page.topic.performance.canvas.highlights[0].x) == len(chosen)

    table = open_tab(page, "Predictions").predictions
    assert sorted(table.listing.rows[table.view.selected_rows()]) == chosen
    choose(page.part, "test")
    settle()
    click_row(table.view, 0)
    test = store.run.test
    assert (store.compounds, store.compounds_part) == (
        (np.abs(test.observed - test.predicted).argmax(),),
        "test",
    )

    open_tab(page, "Accuracy")
    click(page.selected.clear)
    settle()
    assert not page.selected.isVisible()


def test_a_confusion_cell_selects_its_compounds(page_of, store, settle, classification_project):
    page = page_of(classification_project)
    view = page.topic.performance
    assert [panel.title for panel in view.figure.panels] == ["Validation", "Test set", "Training"]
    cells = [mark for mark in view.canvas.marks if isinstance(mark, Box) and mark.target]
    cell = next(each for each in cells if each.target.part == "test")
    centre = QPoint(int(cell.x0 + cell.x1) // 2, int(cell.y0 + cell.y1) // 2)
    QTest.mouseClick(view.canvas.viewport(), LEFT, pos=centre)
    settle()
    test = store.run.test
    assert store.compounds_part == "test"
    assert list(store.compounds) == test.rows[(test.observed == 0) & (test.predicted == 0)].tolist()
    assert page.selected.isVisible()


def test_the_threshold_recounts_the_confusion_table(page_of, open_tab, store, settle, classification_project):
    topic = open_tab(page_of(classification_project), "Threshold")
    endpoint = store.run.dataset.endpoint

    def called():
        rows = topic.confusion.figure.numbers.rows
        return sum(row[3] for row in rows if row[2] == endpoint.classes[endpoint.positive])

    own = called()
    QTest.keyClick(topic.threshold.slider, Qt.Key.Key_Home)
    settle()
    assert store.threshold == 0.01
    assert called() == np.sum(probabilities_of(store.run, "validation")[:, endpoint.positive] >= 0.01) > own
    click(topic.threshold.reset)
    settle()
    assert (store.threshold, called()) == (None, own)


def test_statistics_explain_themselves_and_leaves_select(
    page_of, open_tab, store, settle, regression_project
):
    page = page_of(regression_project)
    topic = open_tab(page, "Statistics")
    for card, name, meaning in (
        (topic.statistics, "CCC", STATISTICS["ccc"].meaning),
        (topic.detail, "Pearson r² > 0.6", "squared correlation"),
    ):
        place = [row[0] for row in card.view.grid.rows].index(name)
        assert meaning in card.view.model().index(place, 0).data(Qt.ItemDataRole.ToolTipRole)

    click_row(open_tab(page, "Leaves").leaves.view, 1)
    settle()
    tree = store.run.model.readable_tree()
    assert store.node == tree.leaves[1]
    assert list(store.compounds) == np.flatnonzero(tree.apply(store.run.dataset.X) == store.node).tolist()


def test_slow_analyses_run_on_request_and_stay_with_the_run(page_of, open_tab, store, settle):
    page = page_of(project_of(trained(two_regimes(60), "random-forest", {"trees": 4})))
    topic = open_tab(page, "Y-scrambling")
    topic.rounds.setValue(2)
    click(topic.analysis.start)
    assert not topic.analysis.start.isEnabled()
    importances = open_tab(page, "Importances")
    click(importances.analysis.start)
    store.rename_run(store.run.id, "Mine")
    settle()
    assert (store.run.name, len(store.run.scrambling.scores)) == ("Mine", 2)
    assert importances.held_out.figure.numbers.rows[0][0] == "switch"
    assert "In 2 rounds" in open_tab(page, "Y-scrambling").summary.text()
    assert store.modified


def blend_of_three_classes():
    columns = two_regimes(45)
    columns["y"] = [("low", "middle", "high")[rank // 15] for rank in columns["y"].argsort().argsort()]
    return project_of(trained(columns, "blend-uniform", {"trees": 3}, Plan("holdout")))


def unvalidated():
    return project_of(trained(two_regimes(40), "knn", {}, Plan("none")))


@pytest.mark.parametrize(
    ("make", "has", "lacks"),
    [
        ("regression_project", {"Ranking", "Leaves", "Intervals"}, {"Threshold", "Blend"}),
        (blend_of_three_classes, {"Threshold", "Blend", "Domain"}, {"Intervals", "Leaves"}),
        (unvalidated, {"Accuracy", "Settings"}, {"Domain", "Intervals", "Ranking"}),
    ],
)
def test_tabs_follow_what_the_run_offers(page_of, open_tab, store, request, make, has, lacks):
    page = page_of(request.getfixturevalue(make) if isinstance(make, str) else make())
    assert has <= set(offered(page))
    assert not lacks & set(offered(page))
    for title in offered(page):
        topic = open_tab(page, title)
        shown = [
            each for kind in (FigureView, TableCard) for each in topic.findChildren(kind) if each.isVisible()
        ]
        assert shown or topic.analysis.isVisible(), title
    assert page.minimumSizeHint().width() <= 1280
    assert not store.errors
