"""The main window: steps down the left side, one page at a time, and the status of jobs below."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragLeaveEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from leafwise_gui import preferences, theme
from leafwise_gui.dialogs import PROJECT_SUFFIX
from leafwise_gui.files import Files
from leafwise_gui.jobs import Job
from leafwise_gui.menus import Menus
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.catalogue import STEPS, TUTORIAL
from leafwise_gui.pages.start import StartPage
from leafwise_gui.recovery import Recovery
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import column, holder, row
from leafwise_gui.widgets.sidebar import Sidebar
from leafwise_gui.widgets.status import Banner, JobStatus, ShortLabel

if TYPE_CHECKING:
    from leafwise_gui.manual import Manual

_ROOMY = QSize(1440, 880)
_NOTICE_MS = 10_000


class Window(QMainWindow):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.files = Files(store, self)
        self.recovery = Recovery(store, self.files)
        self.manual: Manual | None = None
        self.current = "start"
        self._may_close = False
        self._dress()

        self.start = StartPage(store, self.files, self.recovery, partial(self.show_manual, TUTORIAL))
        self._pages: dict[str, Page] = {"start": self.start}
        self._stack = QStackedWidget()
        self._stack.addWidget(self.start)
        steps = [("start", "Start", "Open a table, a project or an example")]
        steps += [(key, step.title, step.hint) for key, step in STEPS.items()]
        self.sidebar = Sidebar(steps, self.show_manual)
        self.banner = Banner()
        self.setCentralWidget(
            holder(row(self.sidebar, (column(self.banner, (self._stack, 1), spacing=0), 1), spacing=0))
        )
        self._build_status_bar()
        self.menus = Menus(self, steps)
        self.setAcceptDrops(True)

        self.sidebar.chosen.connect(self.show_page)
        self.files.unreadable.connect(self._offer_options)
        self.files.unsaved.connect(self._offer_another_place)
        store.jobs.saving.connect(self.banner.hide)
        store.page_wanted.connect(self.show_page)
        store.result_ready.connect(self._show_result)
        store.failed.connect(self.banner.say)
        store.notified.connect(self._notify)
        store.opened.connect(self._opened)
        store.file_changed.connect(self._retitle)
        QGuiApplication.styleHints().colorSchemeChanged.connect(
            self._dress, Qt.ConnectionType.QueuedConnection
        )
        self._restore_place()
        self._opened()
        self._retitle()
        self._stack.setFocus()

    def page(self, key: str) -> Page:
        if key not in self._pages:
            self._pages[key] = STEPS[key].build(self.store)
            self._stack.addWidget(self._pages[key])
        return self._pages[key]

    def show_page(self, key: str) -> None:
        if key == "start" or self.store.project is not None:
            page = self.page(key)
            if key != self.current and self.focusWidget() not in self.sidebar.buttons.values():
                # Left alone, the focus would pass to the page's first control, and a key press would work it.
                self._stack.setFocus()
            self._stack.setCurrentWidget(page)
            self.current = key
        self.sidebar.mark(self.current)
        self.menus.paste.setEnabled(self.current in ("start", "data"))

    def show_manual(self, name: str = "") -> None:
        """Show a page of the manual; by default, the one about the present step."""
        from leafwise_gui.manual import Manual

        self.manual = self.manual or Manual(self)
        self.manual.open_at(name or (STEPS[self.current].manual if self.current in STEPS else TUTORIAL))

    def set_theme(self, choice: str) -> None:
        preferences.settings().setValue("theme", choice)
        self._dress()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            self.start.show_dropping(True)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.start.show_dropping(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.start.show_dropping(False)
        if path := _dropped_file(event.mimeData()):
            event.acceptProposedAction()
            for_page = path.suffix.lower() != PROJECT_SUFFIX and self.store.run is not None
            page_opens = getattr(self.page(self.current), "open_file", None) if for_page else None
            (page_opens or self.files.open)(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.files.when_safe(self._allow_close)
        if not self._may_close:
            event.ignore()
            return
        preferences.settings().setValue("geometry", self.saveGeometry())
        if self.manual is not None:
            self.manual.close()
        self.store.close()
        self.recovery.close()
        event.accept()

    def _allow_close(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _build_status_bar(self) -> None:
        self.notice = ShortLabel("", "muted")
        self.status = JobStatus(self.store.jobs, self._latest_job)
        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_timer.timeout.connect(self.notice.clear)
        bar = self.statusBar()
        bar.setSizeGripEnabled(False)
        bar.setContentsMargins(8, 0, 4, 0)
        bar.addWidget(self.notice, 1)
        bar.addPermanentWidget(self.status, 1)
        bar.setFixedHeight(self.fontMetrics().height() + 14)

    def _latest_job(self) -> Job | None:
        return next((job for job in reversed(self.store.jobs.running) if job.title), None)

    def _notify(self, message: str) -> None:
        self.notice.setText(message)
        self._notice_timer.start()

    def _opened(self) -> None:
        self.banner.hide()
        for key in STEPS:
            self.sidebar.buttons[key].setEnabled(self.store.project is not None)
        if self.store.run is not None:
            self.show_page(self._result_page())
        else:
            self.show_page("data" if self.store.project else "start")

    def _show_result(self) -> None:
        """Lead on from the Train page, but never away from anything else that the user is reading."""
        if self.current == "train":
            self.show_page(self._result_page())

    def _result_page(self) -> str:
        return "tree" if self.store.run and self.store.run.model.readable_tree() is not None else "compare"

    def _offer_options(self, message: str, source: Path | str) -> None:
        self.banner.say(message, "Import options…", partial(self._choose_options, source))

    def _offer_another_place(self, message: str) -> None:
        self.banner.say(message, "Save as…", self.files.save_as)

    def _choose_options(self, source: Path | str) -> None:
        from leafwise_gui.pages.data.importing import ImportDialog

        ImportDialog(
            self, self.store, source, None, lambda _, options: self.files.open_table(source, options)
        ).open()

    def _retitle(self) -> None:
        self.setWindowTitle(f"{self.store.name}[*] – Leafwise" if self.store.project else "Leafwise[*]")
        self.setWindowModified(self.store.modified)

    def _dress(self) -> None:
        before = theme.colours()
        theme.apply(str(preferences.settings().value("theme", "system")))
        if theme.colours() is not before:
            self.store.theme_changed.emit()

    def _restore_place(self) -> None:
        geometry = preferences.settings().value("geometry")
        if isinstance(geometry, QByteArray) and self.restoreGeometry(geometry):
            return
        room = self.screen().availableSize()
        self.resize(_ROOMY.boundedTo(room))
        if self.size() != _ROOMY:
            self.setWindowState(Qt.WindowState.WindowMaximized)


def _dropped_file(content: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()), None)
