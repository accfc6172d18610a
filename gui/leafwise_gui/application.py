"""The life of the windowed program: its log, its memory, and what loads once the window is up."""

import faulthandler
import gc
import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from leafwise import __version__
from leafwise.parallel import WorkerPool
from leafwise_gui import preferences, theme, work
from leafwise_gui.jobs import WARM_UP, explain_failure
from leafwise_gui.pages.catalogue import STEPS
from leafwise_gui.store import Store
from leafwise_gui.window import Window

#: So many new modules are taken for a newly loaded library.
_LIBRARY_MODULES = 20


def run_window(path: Path | None = None) -> int:
    application = QApplication(sys.argv[:1])
    window = open_window(application, path)
    try:
        return application.exec()
    finally:
        window.store.close()


def open_window(application: QApplication, path: Path | None = None) -> Window:
    """Show the window, and set the workers and the imports going behind it."""
    application.setApplicationName("Leafwise")
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("leafwise")
    application.setWindowIcon(theme.icon("leafwise"))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Each call from Qt into Python waits this long for a busy job to give up the GIL. The default is 5 ms.
    sys.setswitchinterval(0.0001)
    _keep_log()
    Collector(application).start()

    store = Store(WorkerPool())
    sys.excepthook = lambda _, error, __: store.failed.emit(explain_failure(error))
    window = Window(store)
    window.show()

    def build_ahead(keys: Sequence[str] = tuple(STEPS)) -> None:
        """Build the pages one by one while nothing else goes on, usually before a file has been chosen."""
        if store.jobs.idle:
            window.page(keys[0]).ensurePolished()
            keys = keys[1:]
        if keys:
            QTimer.singleShot(100, window, partial(build_ahead, keys))

    def begin() -> None:
        store.jobs.run(partial(work.warm_up, store.jobs.pool), key=WARM_UP, ended=build_ahead)
        if path is not None:
            window.files.open(path)

    QTimer.singleShot(30, window, begin)
    return window


class Collector(QTimer):
    """Collects garbage on the window's thread only: Qt crashes if a job's thread frees a widget."""

    def __init__(self, parent: QApplication) -> None:
        super().__init__(parent, interval=250)
        gc.disable()
        self._modules = 0
        self.timeout.connect(self._collect)

    def _collect(self) -> None:
        if len(sys.modules) >= self._modules + _LIBRARY_MODULES:
            # A library's objects last for good, and walking them would stall each full collection.
            self._modules = len(sys.modules)
            gc.collect(0)
            gc.freeze()
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if any(due):
            gc.collect(max(generation for generation in range(3) if due[generation]))


def _keep_log() -> None:
    with suppress(OSError):  # The program must start even where nothing can be written.
        preferences.home().mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(preferences.log_path(), maxBytes=2**20, backupCount=1, encoding="utf-8")
        logging.basicConfig(handlers=[handler], format=f"%(asctime)s Leafwise {__version__} %(message)s")
        logging.captureWarnings(True)
        if handler.stream is not None:
            faulthandler.enable(handler.stream)
