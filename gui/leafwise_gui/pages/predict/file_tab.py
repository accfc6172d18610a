"""Predicting every row of a file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from leafwise.arrays import Ints
from leafwise.data.wording import quoted
from leafwise.figures.accuracy import performance_figure
from leafwise.prediction.output import brief_columns, result_table
from leafwise.prediction.predict import Predicted
from leafwise.prediction.verdict import describe_batch, describe_score
from leafwise.tabular import Grid
from leafwise_gui.pages.predict.batch_tab import BatchTab, Listing
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import Choice, card, column, holder, label, row, scrolling

_SHOWN = (("all", "All rows"), ("outside", "Outside the domain"), ("failed", "Not predicted"))
_MOST_FINDINGS = 50


class FileTab(BatchTab):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Open a file…")
        self.shown = Choice("Rows to show", _SHOWN, lambda _: self.outdated.emit())
        self.shown.setMinimumContentsLength(15)
        self.score, self.findings = label(wrap=True), label(wrap=True)
        for words in (self.score, self.findings):
            words.setMinimumWidth(1)
        self._accuracy = holder(column(self.score, (self.figure, 1)))
        self._reading = scrolling(card(self.findings, None))
        self.panel.tabs.insertTab(0, self._accuracy, "Accuracy")
        self.panel.tabs.addTab(self._reading, "Findings")
        self.panel.tabs.setCurrentIndex(0)
        self.figure.compounds_selected.connect(self._pointed_at)
        self.lay_out([], holder(row((self.summary, 1), self.shown)))

    def lister(self) -> Callable[[Predicted], Listing]:
        return partial(_listing, self.shown.value)

    def saved(self, listing: Listing) -> Grid:
        return result_table(listing.predicted)

    def invite(self) -> None:
        if run := self.store.run:
            needs, endpoint = run.dataset.recipe.needs, run.dataset.recipe.endpoint.column
            self.say(
                "Drop a file of new compounds here",
                f"It needs the column{'s' * (len(needs) > 1)} {quoted(needs, 3)}.\n"
                f"If it also has “{endpoint}”, the predictions are scored against that.",
                "Open a file…",
                self.choose,
            )

    def show_listing(self, listing: Listing) -> None:
        is_new = self.listing is None
        super().show_listing(listing)
        tabs, findings = self.panel.tabs, listing.predicted.table.findings
        self.score.setText(listing.figure.caption if listing.figure else "")
        self.findings.setText("\n\n".join(each.message for each in findings[:_MOST_FINDINGS]))
        tabs.setTabVisible(tabs.indexOf(self._accuracy), listing.figure is not None)
        tabs.setTabVisible(tabs.indexOf(self._reading), bool(findings))
        tabs.setTabText(tabs.indexOf(self._reading), f"Findings ({len(findings)})")
        if is_new and not self.table.selected_rows():
            if listing.figure is None:
                self.panel.bring_forward()
            else:
                tabs.setCurrentWidget(self._accuracy)

    def _pointed_at(self, rows: Ints, _: str) -> None:
        if self.listing is not None and len(rows):
            self.select(int(rows[0]))
            self.table.select_rows(np.flatnonzero(np.isin(self.listing.rows, rows)).tolist())


def _listing(shown: str, predicted: Predicted) -> Listing:
    failed = ~predicted.succeeded
    kept = {"outside": ~failed & ~predicted.in_domain, "failed": failed}.get(shown, np.ones_like(failed))
    rows, columns = np.flatnonzero(kept), brief_columns(predicted)
    if shown == "failed":
        columns = {
            name: cells for name, cells in columns.items() if name in ("row", "name", "structure", "problem")
        }
    elif not failed.any():
        del columns["problem"]
    grid = Grid(
        "Predictions", list(columns), [[cells[row] for cells in columns.values()] for row in rows.tolist()]
    )
    figure = None if predicted.known is None else performance_figure(predicted.as_test(), "test")
    if figure is not None:
        figure = replace(
            figure,
            panels=tuple(replace(each, title=predicted.table.name) for each in figure.panels),
            caption=describe_score(predicted),
        )
    return Listing(predicted, grid, rows, describe_batch(predicted), figure)
