import subprocess
import sys

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from leafwise.data.examples import EXAMPLES
from leafwise.methods.registry import METHODS
from leafwise.project.file import load_project, save_project
from leafwise_gui import about, manual, preferences, theme
from leafwise_gui.pages.catalogue import STEPS
from leafwise_gui.store import Store
from leafwise_gui.window import Window
from tests.gui.user import click, click_named, dialog_of, drop

CONTROL = Qt.KeyboardModifier.ControlModifier


def modules_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    return set(
        subprocess.run(
            [sys.executable, "-c", script], capture_output=True, text=True, check=True
        ).stdout.split()
    )


def test_the_window_shows_before_any_heavy_library_loads():
    loaded = modules_after(
        "from PySide6.QtWidgets import QApplication\n"
        "from leafwise_gui.application import open_window\n"
        "assert open_window(QApplication([])).isVisible()"
    )
    assert not loaded & {"numpy", "scipy", "pandas", "sklearn", "rdkit", "matplotlib", "pyqtgraph"}


def test_a_command_never_loads_qt():
    loaded = modules_after("from leafwise_gui.launch import main\nassert main(['methods']) == 0")
    assert "leafwise.methods.registry" in loaded
    assert "PySide6" not in loaded


def test_an_example_opens_with_one_click(window, store, settle):
    click(window.start.examples[-1])
    settle()
    assert window.current == "data"
    assert store.dataset.recipe.endpoint.column == EXAMPLES[-1].setup.endpoint
    assert not store.modified


def test_a_saved_project_is_listed_and_reopens(window, store, settle, answers, unsaved, tmp_path):
    answers.path = tmp_path / "work v1.2"
    QTest.keyClick(window, Qt.Key.Key_S, CONTROL)
    settle()
    assert store.path == tmp_path / "work v1.2.leafwise"
    assert not window.isWindowModified()
    QTest.keyClick(window, Qt.Key.Key_W, CONTROL)
    settle()
    assert store.project is None
    click(window.start.recent[0])
    settle()
    assert [run.id for run in store.runs] == [run.id for run in unsaved.runs]
    assert not answers.questions


def test_a_dropped_file_replaces_unsaved_work_only_with_consent(
    window, store, settle, answers, unsaved, table
):
    drop(window, table)
    settle()
    assert answers.questions
    assert store.project is unsaved
    answers.choice = "Don't save"
    drop(window, table)
    settle()
    assert len(store.dataset) == 30


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.csv", b""),
        ("broken.xlsx", b"PK\x03\x04 cut"),
        ("broken.leafwise", b"nonsense"),
        ("gone.csv", None),
    ],
)
def test_bad_input_gets_one_message_and_leaves_work_intact(
    window, store, settle, answers, unsaved, tmp_path, name, content
):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    answers.path = tmp_path / name
    click(window.start.open_button)
    settle()
    assert window.banner.isVisible()
    assert name in window.banner.message.text()
    assert store.project is unsaved
    assert not answers.questions


def test_reopening_a_project_after_saving_over_it_keeps_the_newer_work(
    window, store, settle, answers, regression_project, tmp_path
):
    path = tmp_path / "work.leafwise"
    save_project(regression_project, path)
    store.set_project(regression_project, path)
    store.rename_run(store.run.id, "Newer")
    answers.choice = "Save"
    window.files.open(path)
    settle()
    assert store.runs[0].name == load_project(path).runs[0].name == "Newer"


def test_unsaved_work_is_offered_after_a_crash_but_not_while_its_window_lives(window, settle, qtbot, unsaved):
    window.recovery.timer.timeout.emit()
    settle()
    later = Window(Store())
    assert later.recovery.leftover() is None
    window.recovery._lock.unlock()
    later.show()
    click(later.start.recover_button)
    qtbot.waitUntil(lambda: len(later.store.runs) == 2, timeout=30_000)
    assert later.store.modified
    later.store.close()
    later.recovery.close()
    later.hide()
    later.deleteLater()
    assert not list((preferences.home() / "recovery").iterdir())


def test_every_page_is_reached_by_key_and_fits_the_screen(window, store, settle, classification_project):
    store.set_project(classification_project)
    for number, key in enumerate(STEPS, 1):
        if key != "report":  # Its preview is slow, and has tests of its own.
            QTest.keyClick(window, str(number), CONTROL)
            settle()
            assert window.current == key
    assert window.minimumSizeHint().width() <= 1366
    assert window.minimumSizeHint().height() <= 700
    assert not store.errors


def test_the_theme_is_remembered(window):
    window.set_theme("dark")
    assert theme.is_dark()
    assert QApplication.palette().window().color().lightness() < 60
    assert preferences.settings().value("theme") == "dark"


def test_f1_shows_the_manual_and_search_narrows_it(window):
    QTest.keyClick(window, Qt.Key.Key_F1)
    viewer = dialog_of(window)
    assert all((manual.folder() / step.manual.partition("#")[0]).is_file() for step in STEPS.values())
    QTest.keyClicks(viewer.search, "did not close normally")
    assert viewer.reader.textCursor().selectedText() == "did not close normally"
    assert (
        sum(not viewer.contents.isRowHidden(place) for place in range(viewer.contents.count()))
        < viewer.contents.count()
    )


def test_f1_opens_at_the_heading_of_the_present_step(window, unsaved, settle):
    window.show_page("train")
    QTest.keyClick(window, Qt.Key.Key_F1)
    settle()
    assert dialog_of(window).reader.cursorForPosition(QPoint(40, 12)).block().text() == "Train"


def test_the_manual_fits_pictures_to_the_page_and_hides_comments(window, settle, tmp_path, monkeypatch):
    (tmp_path / "guides").mkdir()
    picture = QImage(3000, 1500, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.red)
    picture.save(str(tmp_path / "wide.png"))
    text = "# Größe\n\n![A picture](../wide.png)\n\n<!-- table -->\n\nThe end.\n"
    (tmp_path / "guides" / "one.md").write_text(text, encoding="utf-8")
    monkeypatch.setattr(manual, "folder", lambda: tmp_path)
    click(window.start.tutorial)
    settle()
    reader = dialog_of(window).reader
    assert reader.toPlainText().split() == ["Größe", "\ufffc", "The", "end."]
    assert reader.horizontalScrollBar().maximum() == 0
    assert reader.grab().toImage().pixelColor(reader.width() // 2, 200) == Qt.GlobalColor.red


def test_about_cites_every_method_and_names_every_dependency(window):
    from importlib.metadata import requires

    window.menus.help.actions()[-1].trigger()
    dialog = dialog_of(window)
    assert all(method.title in dialog.tabs.widget(0).toPlainText() for method in METHODS.values())
    needed = {
        line.split(">")[0].split("<")[0].lower() for line in requires("leafwise") if "extra" not in line
    }
    assert needed <= set(map(str.lower, about.LIBRARIES))
    click_named(dialog, "Close")


def test_no_part_of_a_page_flashes_up_as_a_window_of_its_own(window):
    shown = []

    class Watch(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Show and watched.isWidgetType() and watched.isWindow():
                shown.append(type(watched))
            return False

    QApplication.instance().installEventFilter(watch := Watch())
    for key in STEPS:
        window.page(key)
    QApplication.instance().removeEventFilter(watch)
    assert not shown
