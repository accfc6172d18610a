from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from leafwise_gui.drawing import TreeView, tree_view
from leafwise_gui.drawing.painting import rectangle
from leafwise_gui.drawing.tree_canvas import LEGIBLE
from tests.figures import awkward

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def run():
    return awkward.project().runs[1]


@pytest.fixture
def tree(run):
    return run.model.readable_tree()


@pytest.fixture
def view(store, show, run):
    view = show(TreeView(store.jobs))
    view.resize(720, 600)
    view.set_tree(run)
    QApplication.processEvents()
    return view


def area(view, node):
    return view.canvas.mapFromScene(rectangle(view.canvas.arrangement.frames[node])).boundingRect()


def in_view(view, *nodes):
    return all(
        view.canvas.viewport().rect().contains(area(view, node)) for node in nodes or view.visible_nodes
    )


def wheel(view, place, notches):
    buttons, keys, phase = (
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
    )
    turn = QPoint(0, 120 * notches)
    event = QWheelEvent(QPointF(place), QPointF(place), QPoint(), turn, buttons, keys, phase, False)
    QApplication.sendEvent(view.canvas.viewport(), event)


def test_a_large_tree_opens_folded_whole_and_legible(view, tree):
    assert 3 < len(view.visible_nodes) < len(tree)
    assert in_view(view) and view.canvas.zoom >= LEGIBLE


def test_a_click_selects_and_a_right_click_asks_for_a_menu(qtbot, view):
    node, surface = view.visible_nodes[-1], view.canvas.viewport()
    before = surface.grab().toImage()
    with qtbot.waitSignal(view.node_selected) as selected:
        qtbot.mouseClick(surface, LEFT, pos=view.canvas.centre_of(node))
    assert selected.args == [node] == [view.node]
    assert surface.grab().toImage() != before
    place = view.canvas.centre_of(0)
    with qtbot.waitSignal(view.menu_requested) as asked:
        QApplication.sendEvent(surface, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))
    assert asked.args[0] == view.node == 0


def test_the_knob_folds_and_opens_and_the_selection_stays_visible(qtbot, view):
    shown = view.visible_nodes
    view.set_node(shown[-1])
    for expected in ([0], shown):
        knob = QPoint(area(view, 0).center().x(), area(view, 0).bottom() + 3)
        qtbot.mouseClick(view.canvas.viewport(), LEFT, pos=knob)
        assert view.visible_nodes == expected and view.node == 0 and in_view(view)


def test_the_depth_limit(view, tree):
    view.depth_choice.setCurrentText("1")
    assert view.visible_nodes == [0, *tree.children[0]] and in_view(view)
    view.set_depth(99)
    assert len(view.visible_nodes) == len(tree) and in_view(view)
    assert view.depth_choice.currentText().startswith("All")
    assert not view.canvas.viewport().grab().isNull()


def test_the_wheel_zooms_around_the_pointer_and_fit_returns(qtbot, view):
    node, zoom = view.visible_nodes[2], view.canvas.zoom
    place = view.canvas.centre_of(node)
    wheel(view, place, 4)
    assert view.canvas.zoom > 2 * zoom and not in_view(view)
    assert (view.canvas.centre_of(node) - place).manhattanLength() <= 4
    qtbot.mouseClick(view.fit_button, LEFT)
    assert view.canvas.zoom == zoom and in_view(view)
    wheel(view, place, -20)
    assert view.canvas.zoom == zoom


def test_a_drag_pans_but_cannot_lose_the_tree(qtbot, view):
    surface, before = view.canvas.viewport(), view.canvas.centre_of(0)
    for _ in range(5):
        qtbot.mousePress(surface, LEFT, pos=QPoint(10, 10))
        qtbot.mouseMove(surface, QPoint(700, 500))
        qtbot.mouseRelease(surface, LEFT, pos=QPoint(700, 500))
    assert view.canvas.centre_of(0) != before and view.node is None
    assert any(in_view(view, node) for node in view.visible_nodes)


def test_arrow_keys_reach_a_hidden_leaf_and_keep_it_in_view(qtbot, view, tree):
    for _ in range(30):
        qtbot.keyClick(view.canvas, Qt.Key.Key_Down)
        assert in_view(view, view.node)
    assert view.node == tree.leaves[0]
    qtbot.keyClick(view.canvas, Qt.Key.Key_Right)
    assert view.node == tree.leaves[0] + 1
    qtbot.keyClick(view.canvas, Qt.Key.Key_Up)
    assert view.node == tree.parent[tree.leaves[0]]
    qtbot.keyClick(view.canvas, Qt.Key.Key_Space)
    assert tree.leaves[0] not in view.visible_nodes


def test_a_node_or_path_set_from_outside_is_revealed_without_a_signal(qtbot, view, tree):
    hidden = [leaf for leaf in tree.leaves if leaf not in view.visible_nodes]
    with qtbot.assertNotEmitted(view.node_selected):
        view.set_path(tree.path(hidden[0]))
        assert in_view(view, hidden[0])
        view.set_node(hidden[-1])
        assert in_view(view, hidden[-1])
    assert view.canvas.zoom >= LEGIBLE * 0.8


def test_selected_compounds_are_counted_on_each_node(view, run, tree):
    first, second = tree.children[0]
    rows = tree.members(run.test_set.X)[first][:3]
    view.set_selection(rows, "test")
    assert [view.canvas.badges[node] for node in (0, first, second)] == [3, 3, 0]


def test_the_same_tree_keeps_its_view_and_another_resets_it(view, run):
    view.set_node(1)
    wheel(view, QPoint(300, 200), 2)
    place = area(view, 1)
    view.set_tree(replace(run, name="Renamed"))
    assert (view.node, area(view, 1)) == (1, place)
    view.set_tree(awkward.project(classes=True).runs[0])
    assert view.node is None and in_view(view)
    view.set_tree(None)
    assert view.visible_nodes == [] and not view.save_button.isEnabled()


def test_a_huge_tree_is_prepared_in_the_background(view, run, tree, settle, monkeypatch):
    monkeypatch.setattr(tree_view, "_QUICK", 0)
    view.set_tree(None)
    view.set_tree(run)
    view.set_node(tree.leaves[0])
    assert view.visible_nodes == []
    settle()
    assert in_view(view, tree.leaves[0])


def test_further_pages_replace_no_file_without_asking(qtbot, view, settle, answers, tmp_path):
    answers.path, old = tmp_path / "tree.svg", tmp_path / "tree-2.svg"
    old.write_text("old")
    dialog = view.save()
    dialog.format.setCurrentText("SVG with editable text")
    dialog.millimetres.setValue(60)
    dialog.content.setCurrentText("The branches that are open")
    qtbot.mouseClick(dialog.save_button, LEFT)
    settle()
    assert old.read_text() == "old" and not answers.path.exists()
    answers.choice = "Replace"
    qtbot.mouseClick(dialog.save_button, LEFT)
    settle()
    assert "Subtree 1 (n = " in old.read_text(encoding="utf-8")
