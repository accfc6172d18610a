"""A copy of unsaved work, kept so that a crash or a power cut loses little."""

import logging
import time
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from leafwise_gui import preferences, work
from leafwise_gui.dialogs import PROJECT_SUFFIX
from leafwise_gui.files import Files
from leafwise_gui.store import Store

if TYPE_CHECKING:
    from leafwise.project.state import Project

_DELAY_MS = 10_000
#: No living window takes this long over a copy.
_DRAFT_SECONDS = 3600
log = logging.getLogger(__name__)


class Recovery(QObject):
    """Each window locks its own copy, so a copy whose lock can be taken was left by a crash."""

    changed = Signal()

    def __init__(self, store: Store, files: Files) -> None:
        super().__init__(files)
        self._store, self._files = store, files
        self._folder = preferences.home() / "recovery"
        self._path = self._folder / f"{uuid.uuid4().hex}{PROJECT_SUFFIX}"
        self._lock = _lock_of(self._path)
        self.timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self.timer.timeout.connect(self._write)
        store.file_changed.connect(self._follow)

    def leftover(self) -> Path | None:
        """Return the latest copy that a crashed window left."""
        with suppress(OSError):
            copies = self._folder.glob(f"[!.]*{PROJECT_SUFFIX}")
            for path in sorted(copies, key=lambda path: path.stat().st_mtime, reverse=True):
                if path != self._path and (lock := _lock_of(path)).tryLock(0):
                    lock.unlock()
                    return path
        return None

    def recover(self, path: Path) -> None:
        def take(project: "Project") -> None:
            self._store.set_project(project, saved=False)
            with suppress(OSError):
                self._claim()
                path.replace(self._path)
            self.changed.emit()

        self._store.jobs.run(
            partial(work.load, path),
            lambda project: self._files.when_safe(partial(take, project)),
            title="Recovering unsaved work",
            key="open",
        )

    def discard(self, path: Path) -> None:
        _remove(path)
        self.changed.emit()

    def close(self) -> None:
        self.timer.stop()
        _remove(self._path)
        with suppress(OSError):  # What a crash in the middle of a copy left behind.
            for draft in self._folder.glob(f".*{PROJECT_SUFFIX}"):
                if time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
                    _remove(draft)
        self._lock.unlock()

    def _follow(self) -> None:
        if self._store.project is not None and self._store.modified:
            if not self.timer.isActive():
                self.timer.start()
        elif self._lock.isLocked():
            self.timer.stop()
            self._store.jobs.run(lambda _: _remove(self._path), key="recovery")

    def _write(self) -> None:
        project = self._store.project
        if project is None or not self._store.modified:
            return
        if self._store.jobs.find("recovery"):
            self.timer.start()
            return
        with suppress(OSError):
            self._claim()
        self._store.jobs.run(partial(work.save, project, self._path), key="recovery", failed=log.warning)

    def _claim(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # A lock is stale when its process has gone, never by age.
    return lock


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
