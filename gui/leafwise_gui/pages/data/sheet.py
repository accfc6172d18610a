"""The user's table on screen. Only the cells in view are ever looked at."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView

from leafwise.arrays import Ints
from leafwise.data.cells import filled
from leafwise.data.setup import Role as ColumnRole
from leafwise.data.table import Column, Table
from leafwise.descriptors.glossary import meaning
from leafwise.tabular import Grid
from leafwise_gui import theme
from leafwise_gui.pages.data.edits import KINDS, ROLES
from leafwise_gui.pages.data.rows import Rows
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import tip
from leafwise_gui.widgets.tables import (
    ALIGNMENT,
    BACKGROUND,
    DISPLAY,
    FOREGROUND,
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
_MEASURED_ROWS, _MEASURED_COLUMNS = 20, 60
_PADDING = 8
#: So many columns fit on a small screen.
_IN_SIGHT = 6
#: Rod-like molecules are large, and their parts must be told apart.
_ROD_WIDTH, _ROD_HEIGHT = 408, 88
_NO_TABLE = Table("", (), np.zeros(0, int))


class SheetModel(QAbstractTableModel):
    def __init__(self, parent: TableView) -> None:
        super().__init__(parent)
        self.table = _NO_TABLE
        #: The table's row at each place on screen.
        self.order: list[int] = []
        self.roles: Mapping[str, ColumnRole] = {}
        self.used = np.zeros(0, bool)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, ALIGNMENT, FOREGROUND, BACKGROUND, TIP, SMILES_ROLE):
            return None
        column, row = self.table.columns[index.column()], self.order[index.row()]
        if role == DISPLAY:
            return cell_text(column, row)
        if role == ALIGNMENT:
            return RIGHT if column.kind == "number" else LEFT
        if role == FOREGROUND:
            unused = not self.used[row] or self.roles.get(column.name) == "ignored"
            return QColor(theme.GREY) if unused else None
        if role == BACKGROUND:
            return QColor(theme.colours().warning_fill) if _is_odd(column, row) else None
        if role == TIP:
            return tip(self._explain(column, row))
        return column.values[row] if column.kind == "smiles" else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role not in (DISPLAY, TIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            number = int(self.table.file_rows[self.order[section]]) if section < len(self.order) else 0
            return str(number) if role == DISPLAY else f"Row {number} of the file"
        column = self.table.columns[section]
        if role == DISPLAY:
            return (
                f"{column.name} ({column.unit})"
                if column.unit and column.unit not in column.name
                else column.name
            )
        return tip("\n".join(filter(None, (column.name, self.nature(column), meaning(column.name)))))

    def nature(self, column: Column) -> str:
        role = self.roles.get(column.name)
        return f"{ROLES[role]} · {KINDS[column.kind]}" if role else KINDS[column.kind]

    def _explain(self, column: Column, row: int) -> str:
        lines = [text] if len(text := cell_text(column, row)[:500]) > 16 or column.kind == "smiles" else []
        if _is_odd(column, row):
            value = column.values[row]
            lines.append("Read as missing." if value == "" or value != value else f"Read as {value:g}.")
        if not self.used[row]:
            lines.append("This row is left out. The findings say why.")
        return "\n".join(lines)


def cell_text(column: Column, row: int) -> str:
    if _is_odd(column, row):
        return column.written[row]
    value = column.values[row]
    if isinstance(value, str):
        return value
    return "" if value != value else f"{value:.15g}" if value.is_integer() else f"{value:.6g}"


def _is_odd(column: Column, row: int) -> bool:
    """Tell whether the file had words where there is now a gap, or a limit where there is now a number."""
    if row not in column.written:
        return False
    value = column.values[row]
    return bool(value == "" or value != value or row in column.censored)


class SheetHeader(QHeaderView):
    """Column names over their roles and kinds, or row numbers. Qt's own measures thousands of sections."""

    def __init__(self, orientation: Qt.Orientation, model: SheetModel) -> None:
        super().__init__(orientation)
        self._model = model
        self._across = orientation == Qt.Orientation.Horizontal
        self.setSectionsClickable(True)

    def fonts(self) -> tuple[QFont, QFont]:
        bold, small = QFont(self.font()), QFont(self.font())
        bold.setWeight(QFont.Weight.DemiBold)
        small.setPointSizeF(small.pointSizeF() * 0.9)
        return bold, small

    def sizeHint(self) -> QSize:
        metrics, rows = self.fontMetrics(), self._model.table.file_rows
        widest = metrics.horizontalAdvance(str(rows[-1] if len(rows) else 0))
        return QSize(widest + 2 * _PADDING, 2 * metrics.height() + 12)

    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        colours = theme.colours()
        painter.fillRect(area, QColor(colours.surface))
        painter.setPen(QColor(colours.border))
        painter.drawLine(area.topRight(), area.bottomRight())
        inside = area.adjusted(_PADDING, 4, -_PADDING, -5)
        words = self._model.headerData(section, self.orientation())
        if not self._across:
            painter.setPen(QColor(colours.muted))
            painter.drawText(area.adjusted(0, 0, -_PADDING, 0), RIGHT, words)
            return
        column = self._model.table.columns[section]
        role = self._model.roles.get(column.name)
        is_endpoint = role == "endpoint"
        rule = QColor(colours.accent if is_endpoint else colours.control_border)
        painter.fillRect(area.adjusted(0, area.height() - (3 if is_endpoint else 1), 0, 0), rule)
        lines = (
            (words, colours.muted if role == "ignored" else colours.text, Qt.AlignmentFlag.AlignTop),
            (
                self._model.nature(column),
                colours.accent if is_endpoint else colours.muted,
                Qt.AlignmentFlag.AlignBottom,
            ),
        )
        side = Qt.AlignmentFlag.AlignRight if column.kind == "number" else Qt.AlignmentFlag.AlignLeft
        for font, (text, colour, height) in zip(self.fonts(), lines, strict=True):
            painter.setFont(font)
            painter.setPen(QColor(colour))
            text = QFontMetrics(font).elidedText(
                " ".join(text.split()), Qt.TextElideMode.ElideRight, inside.width()
            )
            painter.drawText(inside, side | height, text)


class Sheet(TableView):
    #: Other rows are on show.
    rows_changed = Signal()

    def __init__(self, store: Store, *, pictures: bool = True) -> None:
        super().__init__(store)
        self._pictures = pictures
        self._model = SheetModel(self)
        self._header = SheetHeader(Qt.Orientation.Horizontal, self._model)
        self.setHorizontalHeader(self._header)
        self.setVerticalHeader(SheetHeader(Qt.Orientation.Vertical, self._model))
        self.setModel(self._model)
        self.setAccessibleName("The table")
        self.structures = StructureDelegate(self)
        self._drawn: list[int] = []
        #: Where each column that was brought forward came from and went to.
        self._moves: list[tuple[int, int]] = []

    @property
    def table(self) -> Table:
        return self._model.table

    @property
    def shown_rows(self) -> Sequence[int]:
        return self._model.order

    def set_table(self, table: Table) -> None:
        if table is self.table:
            return
        self._bring_forward({})
        for place in self._drawn:
            self.setItemDelegateForColumn(place, self.itemDelegate())
        self._model.beginResetModel()
        self._model.table, self._model.order = table, list(range(len(table)))
        self._model.used = np.ones(len(table), bool)
        self._model.endResetModel()
        self._drawn = [
            place for place, column in enumerate(table.columns) if column.kind == "smiles" and self._pictures
        ]
        for place in self._drawn:
            self.setItemDelegateForColumn(place, self.structures)
        self._size_columns()
        self._size_structures()
        self.rows_changed.emit()

    def clear(self) -> None:
        self.set_table(_NO_TABLE)
        self.horizontalScrollBar().setValue(0)
        self.verticalScrollBar().setValue(0)

    def set_use(self, roles: Mapping[str, ColumnRole], rows: Ints | None, *, mesogen: bool) -> None:
        """Grey out what is not used. ``rows`` is None where that is not known."""
        self._model.roles = roles
        self._model.used = np.full(len(self.table), rows is None)
        self._model.used[[] if rows is None else rows] = True
        if mesogen != self.structures.mesogen:
            self.structures.mesogen = mesogen
            self._size_structures()
        self._bring_forward(roles)
        self._header.viewport().update()
        self.repaint_cells()

    def show_rows(self, rows: Iterable[int] | None) -> None:
        """Show only these rows, in this order, or all for None."""
        order = list(range(len(self.table)) if rows is None else rows)
        if order != self._model.order:
            self.clearSelection()
            self._model.beginRemoveRows(_ROOT, 0, len(self._model.order) - 1)
            self._model.order = []
            self._model.endRemoveRows()
            self._model.beginInsertRows(_ROOT, 0, len(order) - 1)
            self._model.order = order
            self._model.endInsertRows()
            self.scrollToTop()
            self.rows_changed.emit()

    def sort_by(self, name: str, *, descending: bool) -> None:
        rows, column = np.array(self._model.order), self.table[name]
        known = filled(column)[rows]
        ranked = rows[known][column.values[rows[known]].argsort(kind="stable")]
        self.show_rows([*(ranked[::-1] if descending else ranked).tolist(), *rows[~known].tolist()])

    def point_at(self, names: Iterable[str], rows: Sequence[int] = ()) -> None:
        """Select the cells of these columns in these rows, which become the only rows on show."""
        wanted = set(names)
        places = [place for place, column in enumerate(self.table.columns) if column.name in wanted]
        self.show_rows(rows or None)
        flags = QItemSelectionModel.SelectionFlag
        everywhere = range(len(self.table.columns) if rows else 0)
        self.selectionModel().select(
            self.block(range(len(self.shown_rows)), places or everywhere), flags.ClearAndSelect
        )
        self.selectionModel().setCurrentIndex(
            self._model.index(0, places[0] if places else 0), flags.NoUpdate
        )
        self.scrollTo(self.currentIndex())

    def selected_names(self) -> list[str]:
        return [self.table.columns[place].name for place in self.selected_places()[1]]

    def selected_rows(self) -> list[int]:
        return [self._model.order[place] for place in self.selected_places()[0]]

    def as_grid(self, rows: list[int] | None = None, columns: list[int] | None = None) -> Grid:
        order = np.array(self._model.order, int)[slice(None) if rows is None else rows]
        chosen = self.table.columns if columns is None else [self.table.columns[place] for place in columns]
        return Grid(self.store.name, [column.name for column in chosen], Rows(chosen, order))

    def _size_columns(self) -> None:
        bold, small = (QFontMetrics(font).horizontalAdvance for font in self._header.fonts())
        plain, rows = self.fontMetrics().horizontalAdvance, range(min(len(self.table), _MEASURED_ROWS))
        margin = 2 * _PADDING + 4
        self._header.setDefaultSectionSize(small(f"{ROLES['descriptor']} · {KINDS['number']}") + margin)
        for place, column in enumerate(self.table.columns[:_MEASURED_COLUMNS]):
            widths = [bold(self._model.headerData(place, Qt.Orientation.Horizontal)[:60])]
            widths += [small(f"{ROLES['descriptor']} · {KINDS[column.kind]}")]
            widths += [plain(cell_text(column, row)[:60]) for row in rows]
            self.setColumnWidth(place, min(max(widths) + margin, 230))

    def _size_structures(self) -> None:
        rods = self.structures.mesogen
        self.set_row_height(pictures=bool(self._drawn))
        if rods and self._drawn:
            self.verticalHeader().setDefaultSectionSize(_ROD_HEIGHT)
        for place in self._drawn:
            self.setColumnWidth(place, _ROD_WIDTH if rods else PICTURE_WIDTH)

    def _bring_forward(self, roles: Mapping[str, ColumnRole]) -> None:
        """Show structures and the endpoint after the first column, if the file has them out of sight."""
        roles_by_place = [roles.get(column.name) for column in self.table.columns]
        places = [place for place, role in enumerate(roles_by_place) if role in ("structure", "endpoint")]
        moves = []
        if places and places[-1] >= _IN_SIGHT:
            moves = [(place, to) for to, place in enumerate(filter(None, places), 1)]
        if moves != self._moves:
            for place, to in reversed(self._moves):
                self._header.moveSection(to, place)
            for place, to in moves:
                self._header.moveSection(place, to)
            self._moves = moves
