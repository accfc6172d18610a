from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from leafwise.descriptors.glossary import meaning
from leafwise.figures.accuracy import confusion_figure, measured_figure
from leafwise.figures.importance import heat_map_figure, importance_figure, leaves_figure
from leafwise.figures.marks import Box, Points
from leafwise.figures.structures import nearest_figure
from leafwise_gui import theme
from leafwise_gui.drawing import FigureView
from leafwise_gui.drawing.exporting import SaveDialog
from tests.figures import awkward

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def view(store, show):
    view = show(FigureView(store.jobs, empty="Train first"))
    view.resize(520, 420)
    QApplication.processEvents()
    return view


@pytest.fixture
def run(regression_project):
    return regression_project.runs[0]


def cloud(view):
    return next(mark for mark in view.canvas.marks if isinstance(mark, Points))


def boxes(view):
    return [mark for mark in view.canvas.marks if isinstance(mark, Box) and mark.target]


def middle(box):
    return QPoint(round((box.x0 + box.x1) / 2), round((box.y0 + box.y1) / 2))


def pixel(view, place):
    image = view.canvas.viewport().grab().toImage()
    return image.pixelColor(place * image.devicePixelRatio())


def test_an_empty_view_says_what_to_do(view, run):
    assert view.empty.isVisible() and not view.copy_button.isEnabled()
    view.set_figure(measured_figure(run))
    assert not view.empty.isVisible() and view.copy_button.isEnabled() and view.save_button.isVisible()


def test_a_drag_selects_the_points_inside_and_a_click_on_nothing_clears(qtbot, view, run):
    view.set_figure(measured_figure(run))
    points, surface = cloud(view), view.canvas.viewport()
    limit = int(np.median(points.x))
    with qtbot.waitSignal(view.compounds_selected) as dragged:
        qtbot.mousePress(surface, LEFT, pos=QPoint(1, 1))
        qtbot.mouseRelease(surface, LEFT, pos=QPoint(limit, surface.height() - 1))
    assert (sorted(dragged.args[0]), dragged.args[1]) == (
        sorted(points.rows[points.x <= limit]),
        "validation",
    )
    with qtbot.waitSignal(view.compounds_selected) as clicked:
        qtbot.mouseClick(surface, LEFT, pos=QPoint(2, 2))
    assert len(clicked.args[0]) == 0


def test_the_linked_selection_is_painted_only_on_its_own_part(view, run):
    view.set_figure(measured_figure(run))
    points = cloud(view)
    place = QPoint(int(points.x[5]), int(points.y[5]))
    assert pixel(view, place).blue() > pixel(view, place).red()
    view.set_selection(points.rows[[5]], "training")
    assert pixel(view, place).blue() < pixel(view, place).red()
    view.set_selection(points.rows[[5]], "test")
    assert view.canvas.highlights == []


def test_hovering_a_point_shows_its_compound(qtbot, view, run):
    view.set_figure(measured_figure(run))
    points = cloud(view)
    lowest = points.x.argmin()
    qtbot.mouseMove(view.canvas.viewport(), QPoint(round(points.x[lowest]), round(points.y[lowest])))
    qtbot.waitUntil(lambda: "<img" in QToolTip.text())
    assert f"<b>{run.dataset.names[points.rows[lowest]]}</b>" in QToolTip.text()


def test_a_bar_explains_and_names_its_descriptor(qtbot, view, run):
    view.set_figure(importance_figure(run))
    bar, surface = boxes(view)[0], view.canvas.viewport()
    best = int(run.model.importances().values.argmax())
    QApplication.sendEvent(
        surface, QHelpEvent(QEvent.Type.ToolTip, middle(bar), surface.mapToGlobal(middle(bar)))
    )
    assert meaning(run.dataset.descriptors[best].name)[:15] in QToolTip.text()
    with qtbot.waitSignal(view.descriptor_clicked) as clicked:
        qtbot.mouseClick(surface, LEFT, pos=middle(bar))
    assert clicked.args == [best]


def test_tips_keep_markup_as_text(view):
    view.set_figure(importance_figure(awkward.project().runs[0]))
    place = middle(next(box for box in boxes(view) if box.target.tip == awkward.MARKUP))
    QApplication.sendEvent(
        view.canvas.viewport(), QHelpEvent(QEvent.Type.ToolTip, place, view.mapToGlobal(place))
    )
    assert "&lt;b&gt;x&lt;/b&gt; &amp; #y" in QToolTip.text()


def test_cells_select_compounds_and_leaves(qtbot, view, run, classification_project):
    classifier = classification_project.runs[0]
    view.set_figure(confusion_figure(classifier))
    with qtbot.waitSignal(view.compounds_selected) as clicked:
        qtbot.mouseClick(view.canvas.viewport(), LEFT, pos=middle(boxes(view)[0]))
    found = classifier.validation
    assert sorted(clicked.args[0]) == sorted(found.rows[(found.observed == 0) & (found.predicted == 0)])
    view.set_selection(*clicked.args)
    assert len(view.canvas.highlights) == 1

    view.set_figure(heat_map_figure(run))
    cell = next(box for box in boxes(view) if box.target.node)
    with qtbot.waitSignal(view.node_clicked) as clicked:
        qtbot.mouseClick(view.canvas.viewport(), LEFT, pos=middle(cell))
    assert clicked.args == [run.model.readable_tree().leaves[0]]


def test_the_view_follows_the_theme_and_its_size(qtbot, view, run):
    view.set_figure(measured_figure(run))
    assert pixel(view, QPoint(2, 2)).lightness() == 255
    theme.apply("dark")
    qtbot.waitUntil(lambda: pixel(view, QPoint(2, 2)).lightness() < 80)
    view.resize(300, 260)
    qtbot.waitUntil(lambda: cloud(view).x.max() < 300 and cloud(view).y.max() < 260)


def test_a_tall_figure_scrolls_instead_of_shrinking(qtbot, view):
    view.set_figure(leaves_figure(awkward.project().runs[0]))
    qtbot.waitUntil(lambda: view.canvas.height() > 2 * view.height())


def test_structures_arrive_without_being_asked_twice(qtbot, view, run, settle):
    view.set_figure(nearest_figure(run, np.arange(2)))
    before = view.canvas.viewport().grab().toImage()
    settle()
    assert view.canvas.viewport().grab().toImage() != before


def test_copy_puts_a_light_print_quality_picture_on_the_clipboard(qtbot, view, run, settle):
    theme.apply("dark")
    view.set_figure(measured_figure(run))
    qtbot.mouseClick(view.copy_button, LEFT)
    settle()
    image = QApplication.clipboard().image()
    assert image.width() == pytest.approx(85 / 25.4 * 300, abs=1)
    assert image.dotsPerMeterX() == pytest.approx(300 / 0.0254, abs=2)
    assert image.pixelColor(0, 0).lightness() == 255


def open_dialog(qtbot, view, settle):
    qtbot.mouseClick(view.save_button, LEFT)
    settle()
    return next(dialog for dialog in view.findChildren(SaveDialog) if dialog.isVisible())


def test_saving_uses_the_dialogs_wording_size_and_format(qtbot, view, run, settle, answers, tmp_path):
    view.set_figure(measured_figure(run))
    dialog = open_dialog(qtbot, view, settle)
    assert not dialog.preview.pixmap().isNull() and dialog.note.text().startswith("85 × ")
    dialog.millimetres.setValue(127)
    dialog.resolution.setCurrentText("150 dpi")
    answers.path = tmp_path / "figure.png"
    qtbot.mouseClick(dialog.save_button, LEFT)
    settle()
    with Image.open(answers.path) as image:
        assert image.width == 750

    dialog = open_dialog(qtbot, view, settle)
    assert dialog.resolution.value == 150
    dialog.format.setCurrentText("SVG with editable text")
    dialog.title.setText("Fig. 1 $a$")
    dialog.x_label.setText("Observed <x>")
    answers.path = tmp_path / "figure"
    qtbot.mouseClick(dialog.save_button, LEFT)
    settle()
    texts = {text.text for text in ElementTree.parse(tmp_path / "figure.svg").iterfind(".//{*}text")}
    assert {"Fig. 1 $a$", "Observed <x>", "Predicted logS"} <= texts


def test_a_failed_save_keeps_the_dialog_and_says_why(qtbot, view, run, settle, answers, tmp_path):
    view.set_figure(importance_figure(run))
    dialog = open_dialog(qtbot, view, settle)
    answers.path = tmp_path / "absent" / "figure.png"
    qtbot.mouseClick(dialog.save_button, LEFT)
    settle()
    assert dialog.isVisible() and dialog.save_button.isEnabled()
    assert "folder does not exist" in dialog.problem.text()
