"""Seeded random actions on the whole window. LEAFWISE_MONKEY="SEED ACTIONS" sets another or a longer run."""

import gc
import os
import random
from dataclasses import replace

import psutil
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)

from leafwise.project.file import save_project
from leafwise_gui import dialogs, work
from leafwise_gui.drawing.canvas import Canvas
from leafwise_gui.pages.catalogue import STEPS
from tests import samples

SEED, ACTIONS = map(int, os.environ.get("LEAFWISE_MONKEY", "0 200").split())
#: A longer run also acts while jobs are under way, which no seed can repeat exactly.
IMPATIENT = "LEAFWISE_MONKEY" in os.environ
TEXTS = [
    "",
    "0",
    "-1.5",
    "3",
    "1e999",
    "CCO",
    "c1ccccc1CCCl",
    "C(",
    "MgB2",
    "=1+1",
    "<b>x</b> & #y",
    "溶解度",
]
KEYS = [getattr(Qt.Key, f"Key_{name}") for name in "Up Down Left Right Space Home End Delete Plus".split()]  # noqa: SIM905
#: These end the program, or start another.
AVOIDED = ("E&xit", "&Self-test…", "Show &log file")
KINDS = (QAbstractButton, QComboBox, QTabBar, QLineEdit, QAbstractSlider, QAbstractScrollArea, Canvas)


class Monkey:
    def __init__(self, window, rng):
        self.window, self.rng = window, rng

    def act(self):
        rng, shown = self.rng, [it for it in self.window.findChildren(QDialog) if it.isVisible()]
        if isinstance(popup := QApplication.activePopupWidget(), QMenu):
            popup.close()
            self.choose_from(popup)
        elif shown:
            shown[-1].close() if rng.random() < 0.2 else self.use(shown[-1])
        elif self.window.store.run is None and rng.random() < 0.2:
            self.window.files.choose()
        elif (luck := rng.random()) < 0.03:
            self.choose_from(self.window.menuBar())
        elif luck < 0.11:
            rng.choice(list(self.window.sidebar.buttons.values())).click()
        else:
            self.use(self.window.page(self.window.current) if luck > 0.13 else self.window)

    def choose_from(self, menu):
        if isinstance(menu, QMenu):
            menu.aboutToShow.emit()
        actions = [it for it in menu.actions() if it.isEnabled() and it.text() not in ("", *AVOIDED)]
        if actions:
            action = self.rng.choice(actions)
            inner = [it for it in self.window.findChildren(QMenu) if it.menuAction() is action]
            self.choose_from(inner[0]) if inner else action.trigger()

    def use(self, parent):
        controls = [it for it in parent.findChildren(QWidget) if isinstance(it, KINDS)]
        if not (controls := [it for it in controls if it.isVisible() and it.isEnabled()]):
            return
        rng, control = self.rng, self.rng.choice(controls)
        if isinstance(control, QAbstractButton):
            menu = getattr(control, "menu", lambda: None)()
            self.choose_from(menu) if menu else control.click()
        elif isinstance(control, QComboBox | QTabBar):
            control.setCurrentIndex(rng.randrange(max(control.count(), 1)))
        elif isinstance(control.parent(), QAbstractSpinBox):
            control.parent().stepBy(rng.choice([-3, -1, 1, 2]))
        elif isinstance(control, QLineEdit):
            control.selectAll()
            control.insert(rng.choice(TEXTS))
            QTest.keyClick(control, Qt.Key.Key_Return)
        elif isinstance(control, QAbstractSlider):
            control.setValue(rng.randint(control.minimum(), control.maximum()))
        elif rng.random() < 0.3:
            QTest.keyClick(control, rng.choice(KEYS))
        else:
            self.drag(control.viewport() if isinstance(control, QAbstractScrollArea) else control)

    def drag(self, surface):
        start, end = (
            QPoint(self.rng.randint(0, surface.width()), self.rng.randint(0, surface.height())) for _ in "xy"
        )
        end = self.rng.choice([start, start, end])
        QTest.mousePress(surface, Qt.MouseButton.LeftButton, pos=start)
        QTest.mouseMove(surface, end)
        QTest.mouseRelease(surface, Qt.MouseButton.LeftButton, pos=end)


@pytest.fixture
def monkey(window, monkeypatch, tmp_path, table, regression_project, classification_project):
    rng, train = random.Random(SEED), work.train
    oxides = [(a, b, n) for a in ("La", "Y", "Bi") for b in ("Ba", "Sr") for n in range(1, 7)]
    formulas = {"Formula": [f"{a}{b}2Cu{n}O7" for a, b, n in oxides], "Tc": [9.5 * n for *_, n in oxides]}
    files = [table, samples.write_csv(tmp_path / "oxides.csv", formulas), tmp_path / "absent.csv"]
    for number, project in enumerate([regression_project, classification_project]):
        save_project(project, path := tmp_path / f"{number}.leafwise")
        files += [path, path]

    def train_quickly(project, methods, plan, *rest):
        few = {key: {**it, "trees": 3} if "trees" in it else it for key, it in list(methods.items())[-2:]}
        train(
            project, few, replace(plan, folds=2, repeats=1) if plan.scheme != "loo" else type(plan)(), *rest
        )

    monkeypatch.setattr(work, "train", train_quickly)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(rng.choice(files)), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "saved"), ""))
    monkeypatch.setattr(dialogs, "ask", lambda _, __, answers, *___: rng.choice([*answers, None]))
    monkeypatch.setattr(dialogs, "ask_text", lambda *_: rng.choice(TEXTS) or None)
    window.store.set_project(regression_project)
    for key in STEPS:
        window.page(key)
    return Monkey(window, rng)


def test_random_actions_raise_nothing_and_leave_nothing_behind(monkey, store, settle):
    widgets, megabytes = [], []
    for number in range(1, ACTIONS + 1):
        monkey.act()
        QApplication.processEvents()
        if IMPATIENT and number % 10:
            QTest.qWait(monkey.rng.choice([0, 20]))
        else:
            settle()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if number % (ACTIONS // 10) == 0:
            gc.collect()
            widgets.append(len(QApplication.allWidgets()))
            megabytes.append(psutil.Process().memory_info().rss // 2**20)
    print(widgets, megabytes)
    assert not [message for message in store.errors if "unexpected" in message]
    # The margins are for tabs and libraries that are first used late.
    assert min(widgets[-3:]) < max(widgets[:5]) + 700
    assert min(megabytes[-3:]) < max(megabytes[:5]) + 200
