"""The list of what was decided or doubted about the data, each with a way to its cells."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QWidget

from leafwise.data.setup import RowFilter
from leafwise.data.table import Finding
from leafwise_gui import theme
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.data import edits
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import button, card, clear, column, counted, holder, label, row, scrolling

_AT_A_TIME = 25
_SET_ASIDE = ("leak", "other-measurement")


class FindingRow(QWidget):
    def __init__(
        self, finding: Finding, show: Callable[[], object], remedy: tuple[str, Callable[[], object]] | None
    ) -> None:
        super().__init__()
        self.finding = finding
        colours = theme.colours()
        icon = theme.icon(finding.level, colours.warning if finding.level == "warning" else colours.muted)
        words = label(finding.message, wrap=True)
        words.setMinimumWidth(1)
        line = row(QLabel(pixmap=icon.pixmap(16)), (words, 1), spacing=6)
        self.remedy = button(*remedy, "link") if remedy else None
        self.show_button = button("Show", show, "link") if finding.columns or finding.rows else None
        for each in filter(None, (self.remedy, self.show_button)):
            line.addWidget(each)
        if self.show_button:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setLayout(line)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.show_button:
            self.show_button.click()


class Findings(Page):
    chosen = Signal(object)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.rows: list[FindingRow] = []
        self._findings: list[Finding] = []
        self._summary = label("", "muted")
        self._list = column(spacing=6)
        self._more = button("", self._list_more, "link")
        content = holder(column(self._list, row(self._more, None), None, spacing=4))
        self.enlarge = button("Read them all", role="link")
        self.enlarge.setCheckable(True)
        self._area = scrolling(content)
        heading = row(label("Findings", "heading"), self._summary, self.enlarge, None)
        self.setLayout(column(card(heading, (self._area, 1), spacing=4, margin=10)))
        self._area.verticalScrollBar().rangeChanged.connect(self._offer_room)
        self.enlarge.toggled.connect(self._offer_room)
        self.chosen.connect(self._shrink)
        self._offer_room()
        self.follow(self._shrink, store.opened)
        self.follow(self._refresh, store.data_changed)
        self.follow(self._relist, store.theme_changed)

    def _refresh(self) -> None:
        project = edits.current(self.store)
        found = [*(project.dataset.findings if project.dataset else ()), *project.table.findings]
        found.sort(
            key=lambda finding: (finding.level != "warning", finding.code != "leak", -len(finding.rows))
        )
        warnings = sum(finding.level == "warning" for finding in found)
        parts = [
            counted(count, noun)
            for count, noun in ((warnings, "warning"), (len(found) - warnings, "note"))
            if count
        ]
        calm = "Nothing was changed or left out." if project.dataset else ""
        self._summary.setText("Checking…" if self.store.preparing else ", ".join(parts) or calm)
        if found != self._findings:
            self._findings = found
            self._relist()

    def _offer_room(self, *_: object) -> None:
        large = self.enlarge.isChecked()
        self.enlarge.setText("Back to the table" if large else "Read them all")
        self.enlarge.setVisible(large or self._area.verticalScrollBar().maximum() > 0)

    def _shrink(self, *_: object) -> None:
        self.enlarge.setChecked(False)

    def _relist(self) -> None:
        clear(self._list)
        self.rows = []
        self._list_more()

    def _list_more(self) -> None:
        for finding in self._findings[len(self.rows) : len(self.rows) + _AT_A_TIME]:
            self.rows.append(FindingRow(finding, partial(self.chosen.emit, finding), self._remedy(finding)))
            self._list.addWidget(self.rows[-1])
        left = len(self._findings) - len(self.rows)
        self._more.setText(f"Show more ({left:,} left)")
        self._more.setVisible(left > 0)

    def _remedy(self, finding: Finding) -> tuple[str, Callable[[], object]] | None:
        store, table = self.store, edits.current(self.store).table
        if finding.code in _SET_ASIDE and all(
            table[name].kind in ("number", "category") for name in finding.columns
        ):
            return "Use as descriptor", partial(edits.set_role, store, finding.columns, "descriptor")
        if finding.code == "excluded":
            return "Include again", partial(edits.include_rows, store, finding.rows)
        if finding.code == "rare-class":
            return "Exclude", partial(edits.exclude_rows, store, finding.rows)
        if finding.code == "repeated-value" and table[finding.columns[0]].kind == "number":
            name = finding.columns[0]
            rule = RowFilter(name, "!=", float(table[name].values[finding.rows[0]]))
            return "Leave them out", partial(edits.add_filter, store, rule)
        return None
