"""What the tabs for a file and for screening share: getting a table, listing it, and explaining a row."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from leafwise.arrays import Ints
from leafwise.figures.marks import Figure
from leafwise.prediction.predict import Predicted, with_threshold
from leafwise.tabular import Grid
from leafwise_gui import dialogs
from leafwise_gui.drawing import FigureView
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.data.importing import ImportDialog
from leafwise_gui.pages.predict.batch import Batch
from leafwise_gui.pages.predict.compound import CompoundPanel
from leafwise_gui.pages.predict.matching import MatchDialog
from leafwise_gui.pages.predict.saving import save_table
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import EmptyState, button, column, holder, label, row, splitter
from leafwise_gui.widgets.grid import GridView
from leafwise_gui.widgets.status import ShortLabel

#: The header on screen, and its tip, by the name of a column in saved files.
_HEADERS = {
    "rank": ("Rank", "The candidate's place in the list"),
    "row": ("Row", "The row in your file"),
    "prediction": ("Predicted", "The model's prediction"),
    "probability": ("Probability", "The probability of the positive class"),
    "lower": ("90% from", "Nine measured values in ten lie within their interval"),
    "upper": ("to", "The upper end of the 90% interval"),
    "in_domain": (
        "Domain",
        "Whether the compound is like enough to the training set to rely on its prediction",
    ),
    "leaf": ("Leaf", "The leaf of the tree that the compound reaches"),
    "problem": ("Problem", "Why the row has no prediction"),
}
#: In pixels, so that the results stay in view.
_WIDEST = {"name": 120, "structure": 128}


@dataclass(frozen=True)
class Listing:
    predicted: Predicted
    #: Its columns are named as in saved files.
    grid: Grid
    #: The row of ``predicted`` on each line of the grid.
    rows: Ints
    summary: str
    figure: Figure | None


class BatchTab(Page):
    """A subclass says what to list in `lister`, what to save in `saved`, and calls `lay_out`."""

    #: The listing no longer matches the controls.
    outdated = Signal()

    def __init__(self, store: Store, opening: str) -> None:
        super().__init__(store)
        self.batch = Batch(store, self)
        self.listing: Listing | None = None
        self._row: int | None = None
        self.open = button(opening, self.choose, hint="Excel, CSV, SD or SMILES. You can also drop it here.")
        self.paste = button(
            "Paste", self._paste, hint="Cells copied in Excel, or a list of structures (Ctrl+V)"
        )
        self.name = ShortLabel("", "heading")
        self.options = button(
            "Import options…", self._choose_options, "link", "Sheet, header row and separator"
        )
        self.match = button("Match columns…", self._match, "link", "Say which column is which")
        self.save = button("Save results…", self._save, "primary")
        self.summary = label(wrap=True)
        self.table, self.panel = GridView(store), CompoundPanel(store, narrow=True)
        self.figure = FigureView(store.jobs)
        self.message = EmptyState("", "", " ", lambda: self._remedy())
        self._remedy: Callable[[], object] = self.choose
        self._stack = QStackedWidget()
        QShortcut(QKeySequence.StandardKey.Paste, self).activated.connect(self._paste)
        self.table.rows_selected.connect(self._selected)
        self.follow(self.batch.follow_run, store.run_changed)
        self.follow(
            self._refresh, self.batch.changed, self.outdated, store.threshold_changed, store.run_changed
        )

    def lay_out(self, sources: list[QWidget], controls: QWidget) -> None:
        """``sources`` are further ways to get a table, and ``controls`` stand over its listing."""
        listed = holder(column(controls, (self.table, 1)))
        self._results = splitter(f"predict {type(self).__name__}", (listed, 820), (self.panel, 430))
        self._stack.addWidget(self.message)
        self._stack.addWidget(self._results)
        bar = row(*sources, self.open, self.paste, self.name, self.options, self.match, None, self.save)
        self.setLayout(column(bar, (self._stack, 1)))

    def lister(self) -> Callable[[Predicted], Listing]:
        """Read the controls, and return the work that a job is to do."""
        raise NotImplementedError

    def saved(self, listing: Listing) -> Grid:
        raise NotImplementedError

    def invite(self) -> None:
        """Say what to do first."""
        raise NotImplementedError

    def show_listing(self, listing: Listing) -> None:
        self.listing, grid = listing, listing.grid
        headers = [
            _HEADERS[name][0] if name in _HEADERS else name[0].upper() + name[1:] for name in grid.headers
        ]
        drawn = "structure" in grid.headers and listing.predicted.run.dataset.recipe.notation == "smiles"
        self.table.set_grid(
            Grid(grid.title, headers, grid.rows),
            header_tips=dict(_HEADERS.values()),
            cell_tip=lambda line, _: _remark(listing.predicted, listing.rows[line]),
            structures=[grid.headers.index("structure")] if drawn else [],
        )
        for side, name in enumerate(grid.headers):
            if name in _WIDEST and not (name == "structure" and not drawn):
                self.table.setColumnWidth(side, min(self.table.columnWidth(side), _WIDEST[name]))
        self.summary.setText(listing.summary)
        self.figure.set_figure(listing.figure)
        self.save.setEnabled(True)
        self._stack.setCurrentWidget(self._results)
        self.select(self._row)

    def select(self, row: int | None) -> None:
        """Explain a row of the table that was predicted, if it is listed."""
        lines = [] if self.listing is None else (self.listing.rows == row).nonzero()[0].tolist()
        self.table.select_rows(lines)
        self._explain(lines)

    def say(self, title: str, text: str, verb: str = "", remedy: Callable[[], object] | None = None) -> None:
        self.message.say(title, text)
        self.message.button.setText(verb)
        self.message.button.setVisible(remedy is not None)
        self._remedy = remedy or self.choose
        self._stack.setCurrentWidget(self.message)

    def choose(self) -> None:
        if path := dialogs.choose_table(self, "Open the compounds to predict"):
            self.batch.open(path)

    def _refresh(self) -> None:
        batch, jobs, run = self.batch, self.store.jobs, self.store.run
        table, predicted = batch.table, batch.predicted
        sheet = f" ▸ {table.options.sheet}" if table is not None and len(table.sheets) > 1 else ""
        self.name.setText("" if table is None else table.name + sheet)
        self.options.setVisible(batch.source is not None)
        self.match.setVisible(batch.source is not None and table is not None)
        self.save.setEnabled(False)
        jobs.cancel(jobs.find((id(self), "listing")))
        if predicted is not None:
            lister, threshold = self.lister(), self.store.threshold
            jobs.run(
                lambda _: lister(with_threshold(predicted, threshold)),
                self.show_listing,
                key=(id(self), "listing"),
                owner=self,
            )
            return
        if table is None:
            self._row = None
        self.listing = None
        self.table.set_grid(Grid("", (), ()))
        if batch.busy:
            self.say("Working…", "The bar below shows how far it has come.")
        elif table is None and batch.problem and batch.source is not None:
            self.say("This could not be read", batch.problem, "Import options…", self._choose_options)
        elif table is None and batch.problem:
            self.say("There is nothing to predict", batch.problem)
        elif table is None or run is None:
            self.invite()
        elif not batch.problem:
            self.say("The prediction was stopped", "", "Predict", batch.predict)
        elif run.dataset.recipe.locate(table, batch.mapping).keys() >= set(run.dataset.recipe.needs):
            self.say("This could not be predicted", batch.problem)
        else:
            self.say("The model needs other columns", batch.problem, "Match columns…", self._match)

    def _selected(self, lines: list[int]) -> None:
        if len(lines) == 1:
            self._explain(lines)
            self.panel.bring_forward()

    def _explain(self, lines: list[int]) -> None:
        if self.listing is None or not lines:
            self._row = None
            self.panel.say(
                "Click a row", "You will see why it gets its prediction, and the nearest known compounds."
            )
        else:
            self._row = int(self.listing.rows[lines[0]])
            self.panel.show_row(self.listing.predicted, self._row)

    def _paste(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        if content and (paths := [url.toLocalFile() for url in content.urls() if url.isLocalFile()]):
            self.batch.open(Path(paths[0]))
        elif content and content.text().strip():
            self.batch.open(content.text())
        else:
            self.store.failed.emit(
                "There is nothing to paste. In Excel, copy the cells with their headers first."
            )

    def _choose_options(self) -> None:
        if self.batch.source is not None:
            ImportDialog(self, self.store, self.batch.source, self.batch.options, self.batch.take).open()

    def _match(self) -> None:
        batch, run = self.batch, self.store.run
        if run is not None and batch.table is not None:
            MatchDialog(self, run.dataset.recipe, batch.table, batch.mapping, batch.match).open()

    def _save(self) -> None:
        if listing := self.listing:
            source = self.batch.source
            name = (
                f"{source.stem if isinstance(source, Path) else self.store.name} {listing.grid.title.lower()}"
            )
            save_table(self, self.store, name, partial(self.saved, listing), source)


def _remark(predicted: Predicted, row: int) -> str:
    return predicted.problem[row] or predicted.note[row]
