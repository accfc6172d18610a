"""The menu bar, and with it the keyboard shortcuts."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QAction, QActionGroup, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu

from leafwise_gui import preferences
from leafwise_gui.pages.catalogue import TUTORIAL
from leafwise_gui.widgets.basics import literal

if TYPE_CHECKING:
    from leafwise_gui.window import Window

_THEMES = {"system": "Same as the &system", "light": "&Light", "dark": "Dar&k"}


class Menus(QObject):
    def __init__(self, window: Window, steps: Iterable[tuple[str, str, str]]) -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self._need_project: list[QAction] = []
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_view(bar.addMenu("&View"), steps)
        self.help = bar.addMenu("&Help")
        _add(self.help, "&Manual", window.show_manual, "F1")
        _add(self.help, "Ten-minute &tutorial", partial(window.show_manual, TUTORIAL))
        self.help.addSeparator()
        _add(self.help, "&Self-test…", self._show_self_test)
        _add(self.help, "Show &log file", self._show_log)
        _add(self.help, "&About Leafwise", self._show_about)
        self._store.data_changed.connect(self._refresh)
        self._refresh()

    def _fill_file(self, menu: QMenu) -> None:
        files = self._window.files
        _add(menu, "&Open…", files.choose, "Ctrl+O")
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        menu.addSeparator()
        self._need_project += [
            _add(menu, "&Save project", files.save, "Ctrl+S"),
            _add(menu, "Save project &as…", files.save_as, "Ctrl+Shift+S"),
            _add(menu, "&Close project", files.close_project, "Ctrl+W"),
        ]
        menu.addSeparator()
        _add(menu, "E&xit", self._window.close, "Ctrl+Q")

    def _fill_edit(self, menu: QMenu) -> None:
        self.undo = _add(menu, "&Undo", self._store.undo, "Ctrl+Z")
        self.redo = _add(menu, "&Redo", self._store.redo)
        self.redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
        menu.addSeparator()
        self.paste = _add(menu, "&Paste as a new table", self._window.files.paste, "Ctrl+V")

    def _fill_view(self, menu: QMenu, steps: Iterable[tuple[str, str, str]]) -> None:
        for number, (key, title, _) in enumerate(steps):
            action = _add(menu, title, partial(self._window.show_page, key), f"Ctrl+{number}")
            self._need_project += [action] if number else []
        menu.addSeparator()
        colours, group = menu.addMenu("&Colours"), QActionGroup(self)
        for choice, words in _THEMES.items():
            action = group.addAction(_add(colours, words, partial(self._window.set_theme, choice)))
            action.setCheckable(True)
            action.setChecked(choice == preferences.settings().value("theme", "system"))

    def _refresh(self) -> None:
        for action in self._need_project:
            action.setEnabled(self._store.project is not None)
        history = self._store.history
        for action, verb, steps in ((self.undo, "&Undo", history.past), (self.redo, "&Redo", history.future)):
            action.setEnabled(bool(steps))
            action.setText(f"{verb} {literal(steps[-1].label)}" if steps else verb)

    def _list_recent(self) -> None:
        self.recent.clear()
        paths = preferences.recent_files()
        for path in paths:
            _add(self.recent, literal(path.name), partial(self._window.files.open, path))
        self.recent.addSeparator()
        _add(self.recent, "Clear this list", self._window.files.forget_recent).setEnabled(bool(paths))

    def _show_log(self) -> None:
        self._store.notified.emit(f"The log is in {preferences.log_path()}")
        QDesktopServices.openUrl(QUrl.fromLocalFile(preferences.log_path()))

    def _show_self_test(self) -> None:
        from leafwise_gui.self_test.dialog import SelfTest

        SelfTest(self._window).open()

    def _show_about(self) -> None:
        from leafwise_gui.about import About

        About(self._window).open()


def _add(menu: QMenu, text: str, call: Callable[[], object], shortcut: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(shortcut))
    action.triggered.connect(lambda: call())
    return action
