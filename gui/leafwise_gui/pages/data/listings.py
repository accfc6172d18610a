"""The table seen by its columns, and the dataset by its descriptors."""

from collections.abc import Mapping

import numpy as np
from PySide6.QtWidgets import QLineEdit

from leafwise.arrays import column as values_of
from leafwise.data.cells import filled
from leafwise.data.dataset import Dataset
from leafwise.data.setup import Role
from leafwise.data.statistics import HEADINGS, column_statistics
from leafwise.data.table import Table
from leafwise.descriptors.glossary import meaning
from leafwise.progress import Progress
from leafwise.tabular import Cell, Grid
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.data import edits
from leafwise_gui.pages.data.sheet import cell_text
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import column, holder, label, row
from leafwise_gui.widgets.grid import GridView

_EXAMPLES = 30
_COLUMN_HEADINGS = {
    "Column": "Double-click a name to see its cells.",
    "Role": "What the column is used for. Select one or many, and change it with the Role button.",
    "Kind": "How the cells are read. Select one or many, and change it with the Kind button.",
    "Missing": "How many rows have no value.",
    "First values": "The first cells that are not empty.",
}


class Listing(Page):
    """A grid with a name in its first column, narrowed to the names that hold the searched words."""

    def __init__(self, store: Store, search: QLineEdit, header_tips: Mapping[str, str]) -> None:
        super().__init__(store)
        self.header_tips = header_tips
        self.view = GridView(store)
        self._search, self._grid = search, Grid("", (), ())
        self.follow(self._narrow, search.textChanged)

    def selected_names(self) -> list[str]:
        return [str(self.view.grid.rows[place][0]) for place in self.view.selected_rows()]

    def _show(self, grid: Grid) -> None:
        self._grid = grid
        self._narrow()

    def _narrow(self) -> None:
        words, selected = self._search.text().strip().casefold(), set(self.selected_names())
        rows = [cells for cells in self._grid.rows if words in str(cells[0]).casefold()]
        scrolled = self.view.verticalScrollBar().value()
        self.view.set_grid(
            Grid(self._grid.title, self._grid.headers, rows),
            header_tips=self.header_tips,
            cell_tip=lambda place, side: "" if side else meaning(str(rows[place][0])),
        )
        self.view.select_rows(place for place, cells in enumerate(rows) if cells[0] in selected)
        self.view.verticalScrollBar().setValue(scrolled)


class ColumnListing(Listing):
    def __init__(self, store: Store, search: QLineEdit) -> None:
        super().__init__(store, search, _COLUMN_HEADINGS)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.setLayout(column(self.view))
        self.follow(self._refresh, store.data_changed)

    def _refresh(self) -> None:
        table, roles = edits.current(self.store).table, self.store.roles
        self.store.jobs.run(
            lambda progress: _columns_grid(table, roles, progress), self._show, key=self, owner=self
        )


class DescriptorListing(Listing):
    """Statistics and ranking, beside the compounds in which the selected descriptor is largest."""

    def __init__(self, store: Store, search: QLineEdit) -> None:
        super().__init__(store, search, HEADINGS)
        self._dataset: Dataset | None = None
        self.compounds = GridView(store)
        self.compounds.horizontalHeader().setStretchLastSection(True)
        self.words = label("", wrap=True)
        self.words.setMinimumWidth(1)
        side = holder(column(self.words, (self.compounds, 1), spacing=6))
        side.setFixedWidth(330)
        self.setLayout(row((self.view, 1), side, spacing=10))
        self.view.rows_selected.connect(self._illustrate)
        self.follow(self._refresh, store.data_changed)

    def _refresh(self) -> None:
        dataset = self.store.dataset
        if dataset is None:
            self.store.jobs.cancel(self.store.jobs.find(self))
            self._take(None, Grid("", (), ()))
        elif dataset is not self._dataset:
            self.words.setText("Working out the statistics…")
            self.store.jobs.run(
                lambda _: _statistics_grid(dataset),
                lambda grid: self._take(dataset, grid),
                key=self,
                owner=self,
            )

    def _take(self, dataset: Dataset | None, grid: Grid) -> None:
        self._dataset = dataset
        self._show(grid)
        if not self.view.selected_rows() and self.view.grid.rows:
            self.view.select_rows([0])
        self._illustrate()

    def _illustrate(self) -> None:
        dataset, names = self._dataset, self.selected_names()
        places = {each.name: place for place, each in enumerate(dataset.descriptors)} if dataset else {}
        if dataset is None or not names or names[0] not in places:
            self.words.setText(
                "Select a descriptor to see what it means." if dataset else "There are no descriptors yet."
            )
            self.compounds.set_grid(Grid("", (), ()))
            return
        name = names[0]
        levels, values = dataset.descriptors[places[name]].levels, values_of(dataset.X, places[name])
        top = [each for each in np.argsort(-values, kind="stable")[:_EXAMPLES] if not np.isnan(values[each])]
        drawn = dataset.recipe.notation == "smiles"
        compounds = dataset.structures if drawn else dataset.names
        rows: list[list[Cell]] = [[compounds[each], _value(float(values[each]), levels)] for each in top]
        self.words.setText(f"{name}: {meaning(name)}" if meaning(name) else name)
        self.compounds.structures.highlight = name
        headers = ("Compound" if levels else "Highest in", "Value")
        self.compounds.set_grid(Grid(name, headers, rows), structures=[0] * drawn)
        self.compounds.setColumnWidth(0, 228)
        if drawn:
            self.compounds.verticalHeader().setDefaultSectionSize(104)
        self.compounds.setColumnWidth(1, 60)


def _statistics_grid(dataset: Dataset) -> Grid:
    """Return the statistics best first, with the rank beside the name, where it is in view."""
    grid = column_statistics(dataset)
    rank = grid.headers.index("Rank")
    order = [0, rank, *(place for place in range(1, len(grid.headers)) if place != rank)]
    rows = sorted(grid.rows, key=lambda cells: (cells[rank] is None, cells[rank]))
    return Grid(
        grid.title,
        [grid.headers[place] for place in order],
        [[cells[place] for place in order] for cells in rows],
    )


def _value(value: float, levels: tuple[str, ...]) -> Cell:
    return levels[int(value)] if levels else int(value) if value.is_integer() and abs(value) < 1e9 else value


def _columns_grid(table: Table, roles: Mapping[str, Role], progress: Progress) -> Grid:
    rows: list[list[Cell]] = []
    for each in table.columns:
        progress.check()
        known = np.flatnonzero(filled(each))
        role = edits.ROLES[roles[each.name]] if each.name in roles else ""
        first = ", ".join(cell_text(each, place)[:40] for place in known[:4].tolist())
        rows.append([each.name, role, edits.KINDS[each.kind], len(table) - len(known), first])
    return Grid("Columns", tuple(_COLUMN_HEADINGS), rows)
