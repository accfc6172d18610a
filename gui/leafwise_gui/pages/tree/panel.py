"""The selected node: its rule on top, then its importances, accuracy and compounds in one column."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QFrame, QTabBar, QWidget

from leafwise.explain.nodes import SMALL_LEAF
from leafwise.figures.nodes import node_verdict
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.tree.focus import Focus
from leafwise_gui.pages.tree.rule import RuleBox
from leafwise_gui.pages.tree.sections import Accuracy, Compounds, Importances
from leafwise_gui.pages.tree.steering import Steering
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import card, column, holder, label, row, scrolling
from leafwise_gui.widgets.status import ShortLabel

_FEW = f"Too small to trust: fewer than {SMALL_LEAF} different compounds, so its figures may be chance."


class NodePanel(Page):
    def __init__(self, store: Store, focus: Focus, steering: Steering) -> None:
        super().__init__(store)
        self._focus = focus
        self.title, self.outcome, self.verdict = label("", "title"), ShortLabel(), ShortLabel("", "muted")
        self.rule = RuleBox()
        self.warning = label(_FEW, "note", wrap=True)
        self.importances, self.accuracy = Importances(store, focus), Accuracy(store, focus)
        self.compounds = Compounds(store, focus)
        self.sections = _Sections(
            {"Importances": self.importances, "Accuracy": self.accuracy, "Compounds": self.compounds},
            self.compounds.grid.tiles.viewport(),
        )
        heading = row(self.title, (self.outcome, 1), steering, spacing=10)
        top = column(heading, self.rule, self.verdict, self.warning, spacing=4)
        top.setContentsMargins(6, 2, 4, 4)
        self._card = card(top, self.sections.tabs, (self.sections.area, 1), spacing=2, margin=6)
        self.setLayout(column(self._card))
        self.setMinimumWidth(380)
        self.follow(self._refresh, focus.node_changed)
        focus.descriptor_changed.connect(self._show_dependence)

    def _refresh(self) -> None:
        node = self._focus.node
        self._card.setVisible(node is not None)
        if node is None:
            return
        self.title.setText(node.title)
        outcome = "class " * bool(node.run.dataset.endpoint.classes) + node.outcome.replace(" -", " −")
        self.outcome.setText(f"n = {len(node.rows):,}, {outcome}")
        self.rule.show_rule(node)
        self.verdict.setText("Validation is still running…" if node.run.pending else node_verdict(node))
        self.verdict.setVisible(bool(self.verdict.text()))
        self.warning.setVisible(node.too_small)

    def _show_dependence(self) -> None:
        if self._focus.descriptor is not None:
            self.sections.keep_in_view(self.importances.dependence)
        elif not self.sections.tabs.currentIndex():
            self.sections.keep_in_view(self.importances)


class _Sections(QObject):
    """A column that scrolls, with tabs that jump to its parts. The last holds an ``inner`` list."""

    def __init__(self, parts: dict[str, QWidget], inner: QWidget) -> None:
        super().__init__()
        self._parts, self._inner = list(parts.values()), inner
        #: What stays in view while the parts change their heights, until the user scrolls.
        self._anchor: QWidget | None = None
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False, elideMode=Qt.TextElideMode.ElideNone)
        content = column(spacing=6)
        for title, part in parts.items():
            if self.tabs.addTab(title):
                line = QFrame(frameShape=QFrame.Shape.HLine)
                line.setStyleSheet("color: palette(mid)")
                content.addWidget(line)
            content.addWidget(part)
        self._content = holder(content)
        self.area = scrolling(self._content)
        self.area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._bar = self.area.verticalScrollBar()
        self._bar.actionTriggered.connect(lambda _: self.keep_in_view(None))
        self._bar.rangeChanged.connect(self._scroll)
        self._bar.valueChanged.connect(self._mark_tab)
        for signal in (self.tabs.currentChanged, self.tabs.tabBarClicked):
            signal.connect(lambda index: self.keep_in_view(self._parts[max(index, 0)]))
        for watched in (self.area.viewport(), inner, *self._parts):
            watched.installEventFilter(self)

    def keep_in_view(self, widget: QWidget | None) -> None:
        self._anchor = widget
        if widget is not None:
            widget.installEventFilter(self)
        self._scroll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QWheelEvent)
            and watched is self._inner
            and self._bar.value() < self._bar.maximum()
        ):
            # The list scrolls only once all of it is in view.
            return QApplication.sendEvent(self._bar, event)
        if event.type() == QEvent.Type.Resize and watched is self.area.viewport():
            self._parts[-1].setMinimumHeight(self.area.viewport().height())
        elif event.type() in (QEvent.Type.Move, QEvent.Type.Resize):
            self._scroll()
        return False

    def _scroll(self) -> None:
        if self._anchor is not None and self._anchor in self._parts:
            self._bar.setValue(self._anchor.y())
        elif self._anchor is not None:
            bottom = self._anchor.mapTo(self._content, self._anchor.rect().bottomLeft()).y()
            self._bar.setValue(bottom - self.area.viewport().height())

    def _mark_tab(self, top: int) -> None:
        reached = sum(part.y() <= top + min(top, 60) for part in self._parts)
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(max(reached - 1, 0))
