"""The Predict page's frame: the model and its threshold above, and a tab for each way of asking."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QStackedLayout, QStackedWidget, QTabBar

from leafwise_gui.pages.base import Page
from leafwise_gui.pages.predict.file_tab import FileTab
from leafwise_gui.pages.predict.screening_tab import ScreeningTab
from leafwise_gui.pages.predict.typed_tab import TypedTab
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import EmptyState, column, holder, label, row
from leafwise_gui.widgets.run_chooser import RunChooser
from leafwise_gui.widgets.threshold import Threshold


class PredictPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.run = RunChooser(store)
        self.threshold = Threshold(store)
        self.typed, self.file, self.screening = TypedTab(store), FileTab(store), ScreeningTab(store)
        self.tabs, self._bodies = QTabBar(expanding=False), QStackedWidget()
        for title, tab in (
            ("One compound", self.typed),
            ("A file", self.file),
            ("Screening", self.screening),
        ):
            self.tabs.addTab(title)
            self._bodies.addWidget(tab)
        self.waiting = EmptyState(
            "This model is still being validated", "It can predict as soon as that has finished."
        )
        self._bodies.addWidget(self.waiting)
        heading = row(
            label("Predict", "title"),
            self.tabs,
            None,
            self.threshold,
            label("Model", "muted"),
            self.run,
            spacing=12,
        )
        self._form = holder(column(heading, (self._bodies, 1), margin=12))
        self.empty = EmptyState(
            "There is no model to predict with yet",
            "Train one. You can then type a structure here, or open a file of new compounds.",
            "Go to Train",
            partial(store.page_wanted.emit, "train"),
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._form)
        self.typed.file_wanted.connect(self._choose_file)
        self.typed.cells_pasted.connect(self.open_file)
        self.tabs.currentChanged.connect(self._refresh)
        self.follow(self._refresh, store.run_changed)

    def open_file(self, source: Path | str) -> None:
        """Predict a file that was dropped on the window, or pasted cells."""
        self.tabs.setCurrentIndex(max(self.tabs.currentIndex(), 1))
        (self.file if self.tabs.currentIndex() == 1 else self.screening).batch.open(source)

    def _choose_file(self) -> None:
        self.tabs.setCurrentIndex(1)
        self.file.choose()

    def _refresh(self, _: object = None) -> None:
        run = self.store.run
        self._stack.setCurrentWidget(self._form if run else self.empty)
        if run is None:
            return
        self.threshold.setVisible(bool(run.dataset.endpoint.classes))
        self._bodies.setCurrentIndex(self.tabs.count() if run.trust is None else self.tabs.currentIndex())
