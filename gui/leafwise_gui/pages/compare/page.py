"""The Compare page's frame: all runs above, and tabs on the selected one below."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedLayout, QStackedWidget, QTabBar

from leafwise.figures.common import PART_TITLES
from leafwise.reports.tables import held_out_parts
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.compare import accuracy, drivers, probabilities, trust
from leafwise_gui.pages.compare.runs import RunTable
from leafwise_gui.pages.compare.selected import SelectedCompounds
from leafwise_gui.pages.compare.topic import Topic
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import Choice, EmptyState, column, holder, row, tip
from leafwise_gui.widgets.status import ShortLabel

_TOPICS: tuple[type[Topic], ...] = (
    accuracy.AccuracyTopic,
    accuracy.StatisticsTopic,
    accuracy.RankingTopic,
    probabilities.ProbabilitiesTopic,
    accuracy.CompoundsTopic,
    accuracy.LeavesTopic,
    drivers.ImportancesTopic,
    drivers.BlendTopic,
    trust.DomainTopic,
    trust.IntervalsTopic,
    trust.ScramblingTopic,
    drivers.SettingsTopic,
)


class ComparePage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.runs, self.selected = RunTable(store), SelectedCompounds(store)
        self.name = ShortLabel("", "section")
        self.name.setMaximumWidth(self.fontMetrics().horizontalAdvance("x" * 26))
        self.part = Choice("Held-out compounds")
        self.part.setToolTip(tip("Which held-out compounds this tab shows"))
        self.part.setMinimumContentsLength(9)
        self.tabs = QTabBar(expanding=False, elideMode=Qt.TextElideMode.ElideNone)
        for index, kind in enumerate(_TOPICS):
            self.tabs.addTab(kind.title)
            self.tabs.setTabToolTip(index, tip(kind.hint))
        #: Each is built when it is first opened.
        self._topics: dict[type[Topic], Topic] = {}
        self.waiting = EmptyState(
            "Validating…", "This run's figures appear when its validation has finished."
        )
        self._details = QStackedWidget()
        self._details.addWidget(self.waiting)
        bar = row(self.name, (self.tabs, 1), self.part, spacing=10)
        bar.addStrut(self.part.sizeHint().height())
        details = row((self._details, 1), self.selected)
        self._results = holder(column(self.runs, bar, (details, 1), spacing=6, margin=12))
        self.empty = EmptyState(
            "There is nothing to compare yet",
            "Train one or more methods. This page then shows how well each predicts.",
            "Go to Train",
            partial(store.page_wanted.emit, "train"),
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(self._results)
        self.follow(self._offer_topics, store.run_changed, store.runs_changed)
        self.follow(self._open_topic, store.run_changed, store.runs_changed, self.tabs.currentChanged)
        self.follow(self._show_selected, store.compounds_changed, store.run_changed, self.tabs.currentChanged)

    @property
    def topic(self) -> Topic:
        """The tab that is open."""
        kind = _TOPICS[self.tabs.currentIndex()]
        if kind not in self._topics:
            self._topics[kind] = kind(self.store, self.part)
            self._details.addWidget(self._topics[kind])
        return self._topics[kind]

    def _offer_topics(self) -> None:
        run = self.store.run
        self._stack.setCurrentWidget(self._results if run else self.empty)
        if run is None:
            return
        self.name.setText(run.name)
        self.part.offer((part, PART_TITLES[part]) for part in held_out_parts(run))
        if run.pending:
            return
        offered = [kind.applies(run, self.store.runs) for kind in _TOPICS]
        if not offered[self.tabs.currentIndex()]:
            self.tabs.setCurrentIndex(0)
        for index, applies in enumerate(offered):
            if self.tabs.isTabVisible(index) != applies:
                self.tabs.setTabVisible(index, applies)

    def _open_topic(self) -> None:
        if (run := self.store.run) is not None:
            self.tabs.setEnabled(not run.pending)
            self._details.setCurrentWidget(self.waiting if run.pending else self.topic)
            self.part.setVisible(not run.pending and self.topic.offers_parts(run) and self.part.count() > 1)

    def _show_selected(self) -> None:
        listed = _TOPICS[self.tabs.currentIndex()].shows_compounds
        self.selected.setVisible(bool(self.store.compounds) and listed)
