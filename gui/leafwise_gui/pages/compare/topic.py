"""What the page's tabs are built on: places for words, figures and tables, filled from the background."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeAlias

import numpy as np
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from leafwise.arrays import Ints
from leafwise.figures.marks import Figure
from leafwise.progress import Progress
from leafwise.tabular import Grid
from leafwise.validation.run import Part, Run
from leafwise_gui.drawing import FigureView
from leafwise_gui.pages.base import Page
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import Choice, column, label, row
from leafwise_gui.widgets.grid import GridView
from leafwise_gui.widgets.status import ShortLabel


@dataclass(frozen=True, eq=False)
class Listing:
    """A table, and what its rows stand for."""

    grid: Grid
    #: The compound of ``part`` in each row.
    rows: Ints | None = None
    part: Part = "training"
    #: What to say when a row's first cell is hovered, by that cell.
    meanings: Mapping[str, str] = field(default_factory=dict)
    #: The columns of SMILES to draw.
    structures: tuple[int, ...] = ()

    def meaning(self, row: int, _column: int) -> str:
        return self.meanings.get(str(self.grid.rows[row][0]), "")


Content: TypeAlias = str | Figure | Grid | Listing | None
#: Gives the content of each of a topic's places, in the order in which they were made. Runs in a job.
Gather: TypeAlias = Callable[[Progress], Sequence[Content]]


class TableCard(QFrame):
    """A table under its title and its Copy and Save buttons."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.listing = Listing(Grid("", (), ()))
        self.title, self.view = ShortLabel("", "heading"), GridView(store)
        self.view.setStyleSheet("QTableView { border: none; }")
        heading = row((self.title, 1), self.view.buttons())
        heading.setContentsMargins(6, 0, 0, 0)
        self.setLayout(column(heading, (self.view, 1), spacing=2, margin=4))

    def set_listing(self, listing: Listing) -> None:
        self.listing = listing
        self.title.setText(listing.grid.title)
        self.view.set_grid(listing.grid, cell_tip=listing.meaning, structures=listing.structures)


class Topic(Page):
    """One tab about the selected run. A place that is given nothing is hidden."""

    title = ""
    hint = ""
    #: Whether it shows one held-out part at a time.
    by_part = False
    #: Whether the selected compounds stand beside it.
    shows_compounds = True

    def __init__(self, store: Store, part: Choice) -> None:
        super().__init__(store)
        self._part = part
        self._places: list[QWidget] = []
        #: The run that the places show, which lags behind the store's while a job gathers.
        self.shown: Run | None = None
        self.build()
        self.follow(self.refresh, store.run_changed, store.runs_changed, part.currentIndexChanged)
        self.follow(self._mark_selection, store.compounds_changed)

    @staticmethod
    def applies(run: Run, runs: Sequence[Run]) -> bool:
        return True

    @classmethod
    def offers_parts(cls, run: Run) -> bool:
        return cls.by_part

    def build(self) -> None:
        """Make the places, and lay them out."""
        raise NotImplementedError

    def gather(self, run: Run, part: Part) -> Gather:
        raise NotImplementedError

    def words(self, role: str = "") -> QLabel:
        self._places.append(words := label("", role, wrap=True))
        words.setVisible(False)
        return words

    def figure(self) -> FigureView:
        self._places.append(view := FigureView(self.store.jobs))
        view.compounds_selected.connect(self._select)
        view.setVisible(False)
        return view

    def table(self) -> TableCard:
        self._places.append(card := TableCard(self.store))
        card.view.rows_selected.connect(partial(self._select_listed, card))
        card.setVisible(False)
        return card

    def refresh(self) -> None:
        run = self.store.run
        if run is None or run.pending or not self.applies(run, self.store.runs):
            return
        part: Part = self._part.value if self._part.value in run.parts else list(run.parts)[:2][-1]
        self.store.jobs.run(self.gather(run, part), partial(self.present, run), key=self, owner=self)

    def present(self, run: Run, contents: Sequence[Content]) -> None:
        self.shown = run
        for place, content in zip(self._places, contents, strict=True):
            if isinstance(content, Grid):
                content = Listing(content)
            if isinstance(content, Listing) and not content.grid.rows:
                content = None
            if isinstance(place, QLabel):
                place.setText(str(content or ""))
            elif isinstance(place, FigureView):
                place.set_figure(content if isinstance(content, Figure) else None)
            elif isinstance(place, TableCard) and isinstance(content, Listing):
                place.set_listing(content)
            place.setVisible(bool(content))
        self._mark_selection()

    def _select(self, rows: Ints, part: Part) -> None:
        if self.shown is self.store.run:
            self.store.select_compounds(rows, part)

    def _select_listed(self, card: TableCard, lines: list[int]) -> None:
        if card.listing.rows is not None:
            self._select(card.listing.rows[lines], card.listing.part)

    def _mark_selection(self) -> None:
        rows, part = np.array(self.store.compounds, dtype=int), self.store.compounds_part
        for place in self._places:
            if isinstance(place, FigureView):
                place.set_selection(rows, part)
            elif isinstance(place, TableCard) and (listed := place.listing.rows) is not None:
                same = (place.listing.part == "test") == (part == "test")
                place.view.select_rows(np.flatnonzero(np.isin(listed, rows) & same).tolist())
