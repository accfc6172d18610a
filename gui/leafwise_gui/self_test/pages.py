"""Drawing every page of a real window, which is kept off the screen."""

import os
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from leafwise.project.state import Project
from leafwise_gui import manual, theme
from leafwise_gui.application import Collector
from leafwise_gui.jobs import explain_failure
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.catalogue import STEPS
from leafwise_gui.self_test.expected import require
from leafwise_gui.store import Store
from leafwise_gui.window import Window

_PATIENCE_SECONDS = 300


def show_pages(project: Project, folder: Path) -> str:
    """Leave a picture of each page in ``folder``."""
    application = QApplication.instance() or QApplication(["leafwise", *_platform()])
    assert isinstance(application, QApplication)
    collector = Collector(application)
    collector.start()
    store = Store()
    faults: list[str] = []
    store.failed.connect(faults.append)
    usual_hook, sys.excepthook = sys.excepthook, lambda _, error, __: faults.append(explain_failure(error))
    usual_handler = qInstallMessageHandler(lambda _, __, message: _pass_on(message))
    window = Window(store)
    try:
        window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        window.showNormal()
        window.resize(1366, 700)
        store.set_project(project)
        for key in ("start", *STEPS):
            window.show_page(key)
            _settle(window)
            require(not faults, f"The {key} page: {' '.join(faults)}")
            require(window.page(key).isVisible(), f"The {key} page did not appear")
            require(window.grab().save(str(folder / f"page {key}.png")), f"The {key} page was not drawn")
        require(not theme.icon("leafwise").pixmap(32).isNull(), "The icons cannot be drawn")
        require(manual.pages(), "The manual is missing")
    finally:
        store.close()
        window.recovery.close()
        window.hide()
        window.deleteLater()
        collector.stop()
        sys.excepthook = usual_hook
        qInstallMessageHandler(usual_handler)
    return f"{1 + len(STEPS)} pages, drawn by Qt's “{application.platformName()}” platform"


def _platform() -> list[str]:
    """Qt would abort on a Linux system without a screen."""
    has_screen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    return ["-platform", "offscreen"] if sys.platform == "linux" and not has_screen else []


def _pass_on(message: str) -> None:
    if "propagateSizeHints" not in message:  # Qt says so of every page where there is no screen.
        print(message, file=sys.stderr)


def _settle(window: Window) -> None:
    """Wait until the page and its jobs have been still twice running, since painting can start a job."""
    deadline, still = time.monotonic() + _PATIENCE_SECONDS, 0
    while still < 2:
        require(time.monotonic() < deadline, f"The {window.current} page never finished")
        pause = QEventLoop()
        QTimer.singleShot(50, pause.quit)
        pause.exec()
        if window.store.jobs.idle and all(page.up_to_date for page in window.findChildren(Page)):
            window.grab()
            still += 1
        else:
            still = 0
