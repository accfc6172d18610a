import gc
import logging

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from leafwise_gui import dialogs, theme
from leafwise_gui.pages.base import Page
from leafwise_gui.store import Store
from leafwise_gui.window import Window
from tests import samples


@pytest.fixture(autouse=True)
def surroundings(qapp, tmp_path, monkeypatch, caplog):
    """Keep preferences apart, collect garbage only on this thread, and fail on any unforeseen error."""
    monkeypatch.setenv("LEAFWISE_HOME", str(tmp_path / "home"))
    theme.apply("light")
    gc.disable()
    yield
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(0)
    gc.enable()
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not errors


@pytest.fixture
def store(surroundings):
    """A store with no worker processes. ``store.errors`` lists the faults that the user was told of."""
    store = Store()
    store.errors = []
    store.failed.connect(store.errors.append)
    yield store
    store.close()


@pytest.fixture
def settle(qtbot, store):
    """Wait until no job runs and every visible page is up to date."""

    def calm():
        pages = (widget for widget in QApplication.allWidgets() if isinstance(widget, Page))
        return store.jobs.idle and all(page.up_to_date for page in pages)

    def wait():
        QApplication.processEvents()
        qtbot.waitUntil(calm, timeout=180_000)

    return wait


@pytest.fixture
def show(qtbot, settle):
    """Show a widget at the size that a page has on a 1366 × 768 screen."""

    def shown(widget):
        qtbot.addWidget(widget)
        widget.resize(1280, 660)
        widget.show()
        settle()
        return widget

    return shown


class Answers:
    """What the user will say to the next dialog. None cancels it."""

    path = None
    choice = None
    text = None

    def __init__(self):
        self.questions = []

    def to_question(self, parent, question, answers, detail=""):
        self.questions.append(question)
        assert self.choice is None or self.choice in answers
        return self.choice


@pytest.fixture(autouse=True)
def answers(monkeypatch):
    answers = Answers()
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_, **__: (str(answers.path or ""), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_, **__: str(answers.path or ""))
    monkeypatch.setattr(dialogs, "ask", answers.to_question)
    monkeypatch.setattr(dialogs, "ask_text", lambda *_, **__: answers.text)
    return answers


@pytest.fixture
def window(qtbot, store, settle):
    """The whole window, at the size that it has on a 1366 × 768 screen."""
    window = Window(store)
    window.showNormal()
    window.resize(1366, 700)
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    settle()
    yield window
    store.close()
    window.recovery.close()
    window.hide()
    window.deleteLater()


@pytest.fixture
def unsaved(window, store, settle, regression_project):
    store.set_project(regression_project, saved=False)
    window.show_page("start")
    settle()
    return regression_project


@pytest.fixture
def table(tmp_path):
    return samples.write_csv(tmp_path / "other.csv", samples.some(samples.compounds(), slice(30)))
