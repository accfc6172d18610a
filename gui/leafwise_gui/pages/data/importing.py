"""Correcting how a file is read, against a live preview."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from leafwise.data.reading import ENCODINGS, SEPARATORS, Preview
from leafwise.data.table import ReadOptions, Table
from leafwise_gui import theme, work
from leafwise_gui.pages.data.edits import KINDS
from leafwise_gui.pages.data.sheet import Sheet
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import Choice, column, counted, field, label, row, set_role, tip
from leafwise_gui.widgets.form_dialog import FormDialog

_RAW_COLUMNS = 60
_HEADERS = {0: "No header"} | {number: f"Row {number}" for number in range(1, 51)}
_OPTIONS: dict[str, tuple[str, dict]] = {
    "header_row": ("Header", _HEADERS),
    "separator": ("Separator", SEPARATORS),
    "encoding": ("Encoding", ENCODINGS),
    "decimal": ("Decimal mark", {".": "Point (1.5)", ",": "Comma (1,5)"}),
    "transposed": ("Compounds", {False: "In rows", True: "In columns"}),
}


class ImportDialog(FormDialog):
    """``take`` gets the new reading, and the options that the user set for it."""

    def __init__(
        self,
        parent: QWidget,
        store: Store,
        source: Path | str,
        options: ReadOptions | None,
        take: Callable[[Table, ReadOptions], object],
    ) -> None:
        super().__init__(
            parent,
            f"Import options: {source.name if isinstance(source, Path) else 'pasted table'}",
            "Use this reading",
        )
        self._store, self._source = store, source
        self._table: Table | None = None
        options = options or ReadOptions()
        self.choices = {"sheet": Choice("Sheet", [(options.sheet, options.sheet or "")], self._change_sheet)}
        self._fields = {"sheet": field("Sheet", self.choices["sheet"])}
        self._fields["sheet"].hide()
        for name, (title, words) in _OPTIONS.items():
            self.choices[name] = Choice(title, [(None, "Automatic"), *words.items()], self._read)
            self.choices[name].show_value(getattr(options, name))
            self._fields[name] = field(title, self.choices[name])
        self.raw = QTableWidget()
        self.raw.setAccessibleName("The file as it is written")
        self.raw.setWordWrap(False)
        self.raw.setTabKeyNavigation(False)
        self.raw.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.raw.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.raw.horizontalHeader().hide()
        self.raw.horizontalHeader().setDefaultSectionSize(130)
        self.raw.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.raw.verticalHeader().sectionClicked.connect(self._take_header)
        self.reading, self.outcome = Sheet(store, pictures=False), label("", "muted", wrap=True)
        self.fill(
            column(
                row(*((each, 1) for each in self._fields.values())),
                row(
                    label("As it is written", "heading"),
                    label("Click a row's number to make it the header.", "muted"),
                    None,
                ),
                (self.raw, 1),
                row(label("As it will be read", "heading"), (self.outcome, 1)),
                (self.reading, 1),
            )
        )
        self.resize(parent.window().size() * 0.88)
        self.accepted.connect(lambda: self._table is not None and take(self._table, self.options()))
        self.finished.connect(lambda: store.jobs.cancel(store.jobs.find("import")))
        self._read()

    def options(self) -> ReadOptions:
        return ReadOptions(**{name: choice.value for name, choice in self.choices.items()})

    def _change_sheet(self, _: object) -> None:
        self.choices["header_row"].show_value(None)
        self._read()

    def _take_header(self, place: int) -> None:
        self.choices["header_row"].show_value(place + 1)
        self._read()

    def _read(self, _: object = None) -> None:
        self.ok.setEnabled(False)
        self._say("Reading…")
        self._run(partial(work.preview, self._source, self.options()), self._show_preview)

    def _run(self, job: Callable, done: Callable) -> None:
        self._store.jobs.run(job, done, key="import", failed=self._refuse, owner=self, pooled=True)

    def _show_preview(self, preview: Preview) -> None:
        settled = preview.options
        if preview.sheets:
            self.choices["sheet"].offer((name, name) for name in preview.sheets)
            self.choices["sheet"].show_value(settled.sheet)
        self._fields["sheet"].setVisible(len(preview.sheets) > 1)
        for name in ("separator", "encoding"):
            self._fields[name].setVisible(not preview.sheets)
        for name, (_, words) in _OPTIONS.items():
            found = words.get(getattr(settled, name)) if self.choices[name].value is None else None
            self.choices[name].setItemText(0, f"Automatic: {found}" if found else "Automatic")
        self.raw.clearContents()
        self.raw.setRowCount(len(preview.rows))
        self.raw.setColumnCount(min(max(map(len, preview.rows), default=0), _RAW_COLUMNS))
        for place, cells in enumerate(preview.rows):
            for side, cell in enumerate(cells[:_RAW_COLUMNS]):
                item = QTableWidgetItem(cell[:200])
                item.setToolTip(tip(cell[:500]) if len(cell) > 15 else "")
                if place + 1 == settled.header_row:
                    item.setBackground(QColor(theme.colours().selection))
                self.raw.setItem(place, side, item)
        if preview.problem:
            self._refuse(preview.problem)
        else:
            self._run(partial(work.read, self._source, self.options()), self._show_table)

    def _show_table(self, table: Table) -> None:
        self._table = table
        self.reading.set_table(table)
        kinds = Counter(KINDS[each.kind] for each in table.columns)
        tally = ", ".join(f"{kind} {count:,}" for kind, count in kinds.most_common())
        self._say(f"{counted(len(table), 'row')} and {counted(len(table.columns), 'column')} ({tally})")
        self.ok.setEnabled(True)

    def _refuse(self, why: str) -> None:
        self.reading.clear()
        self._say(why, "error")

    def _say(self, words: str, role: str = "muted") -> None:
        self.outcome.setText(words)
        set_role(self.outcome, role)
