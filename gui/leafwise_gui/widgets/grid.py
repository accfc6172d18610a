"""A sortable view of any `Grid`."""

from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, Qt, Signal

from leafwise.tabular import Cell, Grid, format_cell
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import tip
from leafwise_gui.widgets.tables import (
    ALIGNMENT,
    DISPLAY,
    LEFT,
    PICTURE_WIDTH,
    RIGHT,
    SMILES_ROLE,
    TIP,
    Index,
    StructureDelegate,
    TableView,
)

_ROOT = QModelIndex()
_MEASURED_ROWS, _MEASURED_COLUMNS = 30, 60


class GridModel(QAbstractTableModel):
    def __init__(self, parent: TableView) -> None:
        super().__init__(parent)
        self.grid = Grid("", (), ())
        #: The grid's row at each place on screen.
        self.order: list[int] = []
        self.header_tips: Mapping[str, str] = {}
        self.cell_tip: Callable[[int, int], str] | None = None
        self.structures: set[int] = set()
        self.numeric: set[int] = set()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.grid.headers)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return format_cell(self._cell(index))
        if role == ALIGNMENT:
            return RIGHT if index.column() in self.numeric else LEFT
        if role == TIP:
            own = self.cell_tip(self.order[index.row()], index.column()) if self.cell_tip else ""
            text = format_cell(self._cell(index))
            return tip(own or (text if len(text) > 20 else ""))
        if role == SMILES_ROLE and index.column() in self.structures:
            return self._cell(index)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.grid.headers):
            return None
        header = self.grid.headers[section]
        if role == DISPLAY:
            return header
        if role == ALIGNMENT:
            return RIGHT if section in self.numeric else LEFT
        return tip(self.header_tips.get(header) or _meaning(header)) if role == TIP else None

    def arrange(self, column: int, descending: bool) -> None:
        """Sort by a column, or not at all for -1. Empty cells come last either way."""
        if 0 <= column < len(self.grid.headers):
            self.order = _sorted_rows([cells[column] for cells in self.grid.rows], descending)
        else:
            self.order = list(range(len(self.grid.rows)))

    def _cell(self, index: Index) -> Cell:
        return self.grid.rows[self.order[index.row()]][index.column()]


class GridView(TableView):
    """Rows are always numbered as in the grid, however the view is sorted."""

    #: The user changed the selection.
    rows_selected = Signal(list)
    #: The user double-clicked a row, or pressed Enter on it.
    row_activated = Signal(int)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._model = GridModel(self)
        self._quiet = False
        self.structures = StructureDelegate(self)
        self.setModel(self._model)
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        # Sharing ours, the header would visit every row on each paint to learn if a column is selected.
        header.setSelectionModel(QItemSelectionModel(self._model, header))
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sorted)
        self.activated.connect(lambda index: self.row_activated.emit(self._model.order[index.row()]))

    @property
    def grid(self) -> Grid:
        return self._model.grid

    def set_grid(
        self,
        grid: Grid,
        *,
        header_tips: Mapping[str, str] | None = None,
        cell_tip: Callable[[int, int], str] | None = None,
        structures: Iterable[int] = (),
    ) -> None:
        """Show a grid. ``structures`` are the columns of SMILES to draw.

        A header that names a statistic or a descriptor explains itself, unless ``header_tips`` does.
        """
        model = self._model
        same_columns = tuple(grid.headers) == tuple(model.grid.headers)
        if not same_columns:
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        for column in model.structures:
            self.setItemDelegateForColumn(column, self.itemDelegate())
        model.beginResetModel()
        model.grid, model.header_tips, model.cell_tip = grid, header_tips or {}, cell_tip
        model.structures = set(structures)
        sample = grid.rows[:_MEASURED_ROWS]
        model.numeric = {column for cells in sample for column, cell in enumerate(cells) if _is_number(cell)}
        self._arrange()
        model.endResetModel()
        self.setAccessibleName(grid.title)
        self.set_row_height(pictures=bool(model.structures))
        measure = self.fontMetrics().horizontalAdvance
        for column, header in enumerate(grid.headers[:_MEASURED_COLUMNS]):
            widths = [measure(line) + 34 for line in header.split("\n")]
            widths += [measure(format_cell(cells[column])[:80]) + 22 for cells in sample]
            self.setColumnWidth(column, min(max(widths), 380))
        for column in model.structures:
            self.setItemDelegateForColumn(column, self.structures)
            self.setColumnWidth(column, PICTURE_WIDTH)

    def selected_rows(self) -> list[int]:
        return [self._model.order[place] for place in self.selected_places()[0]]

    def select_rows(self, rows: Iterable[int]) -> None:
        """Select rows and bring the first into view, without emitting `rows_selected`."""
        wanted = set(rows)
        if wanted == set(self.selected_rows()):
            return
        places = [place for place, row in enumerate(self._model.order) if row in wanted]
        flags = QItemSelectionModel.SelectionFlag
        self._quiet = True
        # Qt compares every stretch of the old selection with every stretch of the new one.
        self.selectionModel().reset()
        self.repaint_cells()
        self.selectionModel().select(self.block(places, range(len(self.grid.headers))), flags.ClearAndSelect)
        if places:
            first = self._model.index(places[0], max(self.columnAt(0), 0))
            self.selectionModel().setCurrentIndex(first, flags.NoUpdate)
        self._quiet = False

    def as_grid(self, rows: list[int] | None = None, columns: list[int] | None = None) -> Grid:
        grid, order = self.grid, self._model.order
        lines = [grid.rows[row] for row in (order if rows is None else [order[place] for place in rows])]
        if columns is None or len(columns) == len(grid.headers):
            return Grid(grid.title, grid.headers, lines)
        headers = [grid.headers[column] for column in columns]
        return Grid(grid.title, headers, [[line[column] for column in columns] for line in lines])

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._quiet:
            self.rows_selected.emit(self.selected_rows())

    def _arrange(self) -> None:
        header = self.horizontalHeader()
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._model.arrange(header.sortIndicatorSection(), descending)

    def _sorted(self) -> None:
        selected = self.selected_rows()
        self._arrange()
        self.select_rows(selected)
        self.repaint_cells()


def _is_number(cell: Cell) -> bool:
    return isinstance(cell, Real) and not isinstance(cell, bool)


def _sorted_rows(cells: list[Cell], descending: bool) -> list[int]:
    """Return the rows with numbers before texts, or the reverse, and then the empty ones."""
    texts = {row: cell.casefold() for row, cell in enumerate(cells) if isinstance(cell, str) and cell}
    values = np.array([None if isinstance(cell, str) else cell for cell in cells], float)
    empty = np.isnan(values)
    numbers = (-values if descending else values).argsort(kind="stable")[: np.sum(~empty)].tolist()
    words = sorted(texts, key=texts.__getitem__, reverse=descending)
    empty[words] = False
    return (words + numbers if descending else numbers + words) + np.flatnonzero(empty).tolist()


def _meaning(header: str) -> str:
    from leafwise.descriptors.glossary import meaning
    from leafwise.validation.statistics import STATISTICS

    words = f" {' '.join(header.replace('(', ' ').replace(',', ' ').split())} ".casefold()
    named = [each for each in STATISTICS.values() if f" {each.title.casefold()} " in words]
    return max(named, key=lambda each: len(each.title)).meaning if named else meaning(header) or header
