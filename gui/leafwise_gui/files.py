"""Opening, saving and closing, with no way to lose work unasked."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from leafwise_gui import dialogs, preferences, work
from leafwise_gui.dialogs import PROJECT_SUFFIX
from leafwise_gui.store import Store

if TYPE_CHECKING:
    from leafwise.data.setup import Setup
    from leafwise.data.table import ReadOptions
    from leafwise.project.state import Project


class Files(QObject):
    recent_changed = Signal()
    #: The message, and the file or pasted text, of a table that other import options might read.
    unreadable = Signal(str, object)
    #: The message of a project that could not be written, for which another place might do.
    unsaved = Signal(str)

    def __init__(self, store: Store, window: QWidget) -> None:
        super().__init__(window)
        self._store, self._window = store, window
        self._saves = 0

    def choose(self) -> None:
        if path := dialogs.choose_table(self._window, "Open a table or project", projects=True):
            self.open(path)

    def open(self, path: Path) -> None:
        if path.suffix.lower() != PROJECT_SUFFIX:
            self.open_table(path)
            return
        self._store.jobs.run(
            partial(work.load, path),
            lambda project: self._replace(project, path, path=path),
            title=f"Opening {path.name}",
            key="open",
        )

    def open_table(
        self, source: Path | str, options: ReadOptions | None = None, *, example: Setup | None = None
    ) -> None:
        """Start a project from a file or pasted text. The open one stays until that has been read."""
        path = source if isinstance(source, Path) else None

        def failed(message: str) -> None:
            if path is None or path.is_file():
                self.unreadable.emit(message, source)
            else:
                self._store.failed.emit(message)

        self._store.jobs.run(
            partial(work.start_project, source, options, example),
            lambda project: self._replace(project, None if example else path, source=source, options=options),
            title=f"Opening {path.name}" if path else "Reading the pasted table",
            key="open",
            failed=failed,
        )

    def paste(self) -> None:
        clipboard = QGuiApplication.clipboard().mimeData()
        if paths := [
            url.toLocalFile() for url in (clipboard.urls() if clipboard else ()) if url.isLocalFile()
        ]:
            self.open(Path(paths[0]))
        elif clipboard and clipboard.text().strip():
            self.open_table(clipboard.text())
        else:
            self._store.failed.emit(
                "There is no table to paste. In Excel, copy the cells with their headers first."
            )

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._store.path is None:
            self.save_as(then)
        else:
            self._write(self._store.path, then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if self._store.project is None:
            return
        formats = {PROJECT_SUFFIX: "Leafwise project"}
        if path := dialogs.choose_save(self._window, "Save project", self._store.name, formats):
            self._write(path, then)

    def close_project(self) -> None:
        self.when_safe(lambda: self._store.set_project(None))

    def forget_recent(self) -> None:
        preferences.forget_files()
        self.recent_changed.emit()

    def when_safe(self, then: Callable[[], object]) -> None:
        """Call ``then`` once the open work is saved or given up; never after Cancel or a failed save."""
        store = self._store
        if saving := next((job for job in store.jobs.running if job.saves), None):
            store.notified.emit("Waiting until the file has been saved…")
            store.jobs.after(saving, partial(self.when_safe, then))
            return
        if store.project is None or not (store.modified or store.training):
            then()
            return
        detail = "Otherwise your changes and trained models will be lost."
        if store.training:
            detail = "Training is still running, and will be stopped. Models that have finished can be saved."
        answer = dialogs.ask(
            self._window, f"Save the project “{store.name}”?", ["Save", "Don't save"], detail
        )
        if answer == "Save":
            self.save(then)
        elif answer is not None:
            then()

    def _replace(
        self,
        project: Project,
        remember: Path | None,
        *,
        path: Path | None = None,
        source: Path | str | None = None,
        options: ReadOptions | None = None,
    ) -> None:
        saves = self._saves

        def replace() -> None:
            if path is not None and path == self._store.path and saves != self._saves:
                return  # The open work has just been saved over what was read.
            self._store.set_project(project, path, source, saved=not isinstance(source, str))
            self._store.options = options
            if remember is not None:
                self._remember(remember)

        self.when_safe(replace)

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        store, revision = self._store, self._store.revision
        if store.project is None:
            return

        def saved(_: None) -> None:
            self._saves += 1
            store.mark_saved(path, revision)
            store.notified.emit(f"Saved {path.name}.")
            self._remember(path)
            if then is not None:
                then()

        store.jobs.run(
            partial(work.save, store.project, path),
            saved,
            title=f"Saving {path.name}",
            key="save",
            failed=self.unsaved.emit,
            pooled=False,
            cancellable=False,
            saves=True,
        )

    def _remember(self, path: Path) -> None:
        preferences.remember_file(path)
        self.recent_changed.emit()
