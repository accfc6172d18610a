"""The Data page's frame: the file, the panels, and the way on to training."""

from functools import partial

from leafwise.data.table import ReadOptions, Table
from leafwise_gui import work
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.data import edits
from leafwise_gui.pages.data.choices import DescriptorCard, EndpointCard, RowsCard
from leafwise_gui.pages.data.findings import Findings
from leafwise_gui.pages.data.importing import ImportDialog
from leafwise_gui.pages.data.views import DataViews
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import (
    Choice,
    button,
    column,
    counted,
    holder,
    label,
    row,
    scrolling,
    splitter,
    tip,
)
from leafwise_gui.widgets.status import ShortLabel


class DataPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._title, self.summary = ShortLabel("", "title"), ShortLabel("", "muted")
        self.sheet = Choice("Sheet", chosen=self._read_sheet)
        self.sheet.setMinimumContentsLength(16)
        self.options = button("Import options…", self._choose_options)
        self.undo, self.redo = button("Undo", store.undo), button("Redo", store.redo)
        self.next = button("Continue to Train", partial(store.page_wanted.emit, "train"), "primary")
        self.problem = label("", "note", wrap=True)
        self.problem.setMinimumWidth(1)
        self.resume = button("Prepare the data", self._resume)
        self.endpoint, self.descriptors, self.rows = (
            EndpointCard(store),
            DescriptorCard(store),
            RowsCard(store),
        )
        self.views, self.findings = DataViews(store), Findings(store)

        names = column(self._title, self.summary, spacing=0)
        heading = row((names, 1), self.sheet, self.options, self.undo, self.redo, self.next)
        choices = scrolling(holder(column(self.endpoint, self.descriptors, self.rows, None, spacing=8)))
        choices.setFixedWidth(max(300, self.fontMetrics().horizontalAdvance("x" * 40)))
        centre = splitter("data", (self.views, 450), (self.findings, 150), vertical=True)
        body = row(choices, (centre, 1), spacing=12)
        self.setLayout(column(heading, row((self.problem, 1), self.resume), (body, 1), margin=14))

        self.findings.chosen.connect(self.views.point_at)
        self.findings.enlarge.toggled.connect(self.views.setHidden)
        self.views.filter_wanted.connect(self.rows.ask_for_filter)
        self.follow(self._refresh, store.data_changed)

    def _refresh(self) -> None:
        store, project = self.store, edits.current(self.store)
        table, dataset = project.table, project.dataset
        self._title.setText(table.name)
        facts = [f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}"]
        if dataset is not None:
            compounds = counted(len(dataset), "compound")
            facts.append(f"{compounds} to learn from, {counted(len(dataset.descriptors), 'descriptor')}")
        self.summary.setText("  ·  ".join(facts))

        can_reread = store.source is not None
        self.sheet.offer((name, f"Sheet: {name}") for name in table.sheets)
        self.sheet.show_value(table.options.sheet)
        self.sheet.setVisible(can_reread and len(table.sheets) > 1)
        self.options.setEnabled(can_reread)
        hint = "Correct the sheet, header row, separator or encoding"
        self.options.setToolTip(
            tip(hint if can_reread else "Open the original file to read it in another way")
        )
        for each, verb, steps in (
            (self.undo, "Undo", store.history.past),
            (self.redo, "Redo", store.history.future),
        ):
            each.setEnabled(bool(steps))
            each.setToolTip(tip(f"{verb} {steps[-1].label}" if steps else ""))

        stopped = dataset is None and not store.problem and not store.preparing
        self.problem.setText("Preparing the data was cancelled." if stopped else store.problem)
        self.problem.setVisible(bool(self.problem.text()))
        self.resume.setVisible(stopped)
        self.next.setEnabled(dataset is not None or store.preparing is not None)

    def _resume(self) -> None:
        self.store.prepare()
        self._refresh()

    def _read_sheet(self, name: str) -> None:
        assert self.store.source is not None
        self.store.jobs.run(
            partial(work.read, self.store.source, ReadOptions(sheet=name)),
            partial(edits.replace_table, self.store),
            title=f"Reading {name}",
            key="table",
            ended=self.store.data_changed.emit,
        )

    def _choose_options(self) -> None:
        assert self.store.source is not None
        table = edits.current(self.store).table
        options = self.store.options
        if options is None or options.sheet != table.options.sheet:
            options = ReadOptions(sheet=table.options.sheet)

        def take(reading: Table, chosen: ReadOptions) -> None:
            self.store.options = chosen
            edits.replace_table(self.store, reading)

        ImportDialog(self, self.store, self.store.source, options, take).open()
