"""What all tables share: their look, drawn structures, copying with headers, and saving to Excel."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QItemSelection, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QAction, QGuiApplication, QHelpEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from leafwise.figures.marks import Compounds
from leafwise.parallel import run_apart
from leafwise.tabular import Grid, as_tsv, save_grids
from leafwise_gui import dialogs
from leafwise_gui.drawing.tips import Tips
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import button, counted, holder, row

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
# Plain numbers, since looking up a member of a Qt enumeration is slow enough to show in scrolling.
DISPLAY, ALIGNMENT, TIP = Role.DisplayRole.value, Role.TextAlignmentRole.value, Role.ToolTipRole.value
FOREGROUND, BACKGROUND = Role.ForegroundRole.value, Role.BackgroundRole.value
#: Under this role a model gives the SMILES to draw in a cell.
SMILES_ROLE = Role.UserRole.value + 1
PICTURE_WIDTH, PICTURE_HEIGHT = 168, 64
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class StructureDelegate(QStyledItemDelegate):
    """Draws a cell's structure, or its text where that cannot be read."""

    def __init__(self, view: "TableView") -> None:
        super().__init__(view)
        self._pictures = view.store.pictures
        self._pictures.ready.connect(view.repaint_cells)
        self._tips = Tips(view, view.store.jobs)
        self.highlight = ""
        self.mesogen = False

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.data(SMILES_ROLE):
            option.text = ""

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        """Show the structure larger, under its SMILES."""
        if not (smiles := index.data(SMILES_ROLE)):
            return super().helpEvent(event, view, option, index)
        texts = np.array([smiles], object)
        self._tips.show_compound(event.globalPos(), Compounds("training", texts, texts, drawable=True), 0)
        return True

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if not (smiles := index.data(SMILES_ROLE)):
            return
        area: QRect = option.rect.adjusted(4, 2, -4, -2)
        # In steps, so that dragging a column's edge does not ask for a picture at every width.
        width, height = max(area.width() // 20 * 20, 20), max(area.height(), 20)
        picture = self._pictures.get(smiles, width, height, highlight=self.highlight, mesogen=self.mesogen)
        if picture is None:
            return
        if picture.isNull():
            painter.setPen(option.palette.text().color())
            words = option.fontMetrics.elidedText(smiles, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area, LEFT, words)
        else:
            painter.drawPixmap(area.left() + (area.width() - width) // 2, area.top(), picture)


class TableView(QTableView):
    """A subclass says what its cells are in `as_grid`."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setHighlightSections(False)
        self.verticalHeader().setHighlightSections(False)
        self.set_row_height(pictures=False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        copy = QAction("Copy with headers", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(lambda: self.copy(selection=True))
        save = QAction("Save table…", self)
        save.triggered.connect(self.save)
        self.addActions([copy, save])

    def as_grid(self, rows: list[int] | None = None, columns: list[int] | None = None) -> Grid:
        """Return some rows and columns, by their places on screen; by default, all."""
        raise NotImplementedError

    def buttons(self) -> QWidget:
        """Return Copy and Save buttons for the whole table, to be placed near it."""
        copy = button("Copy", self.copy, "link", "Copy the table with its headers")
        return holder(row(copy, button("Save…", self.save, "link", "Save the table for Excel"), spacing=2))

    def copy(self, *, selection: bool = False) -> None:
        rows, columns = self.selected_places() if selection else ([], [])
        grid = self.as_grid(rows or None, columns or None)
        self.store.jobs.run(
            lambda _: as_tsv(grid), lambda text: self._copied(text, len(grid.rows)), key="copy"
        )

    def save(self) -> None:
        grid = self.as_grid()
        formats = {".xlsx": "Excel workbook", ".csv": "CSV file"}
        if path := dialogs.choose_save(self, "Save table", grid.title, formats):
            self.store.jobs.run(
                lambda progress: run_apart(save_grids, [grid], path, progress=progress),
                lambda _: self.store.notified.emit(f"Saved {path.name}."),
                title=f"Saving {path.name}",
                saves=True,
            )

    def selected_places(self) -> tuple[list[int], list[int]]:
        """Return the rows and the columns that hold a selected cell, without visiting each cell."""
        selection = self.selectionModel().selection()
        spans = [selection.at(place) for place in range(selection.count())]
        rows = {place for span in spans for place in range(span.top(), span.bottom() + 1)}
        sides = {(span.left(), span.right()) for span in spans}
        return sorted(rows), sorted({place for left, right in sides for place in range(left, right + 1)})

    def block(self, rows: Iterable[int], columns: Iterable[int]) -> QItemSelection:
        """Return a selection of the cells where ``rows`` and ``columns`` cross."""
        selection, model, sides = QItemSelection(), self.model(), _stretches(columns)
        for top, bottom in _stretches(rows):
            for left, right in sides:
                selection.select(model.index(top, left), model.index(bottom, right))
        return selection

    def set_row_height(self, *, pictures: bool) -> None:
        self.verticalHeader().setDefaultSectionSize(
            PICTURE_HEIGHT if pictures else self.fontMetrics().height() + 12
        )

    def repaint_cells(self) -> None:
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        # Entering through Python keeps the GIL for the whole paint. Otherwise each of the model's thousands
        # of answers would wait for it in turn whenever a job is running.
        super().paintEvent(event)

    def _copied(self, text: str, rows: int) -> None:
        QGuiApplication.clipboard().setText(text)
        self.store.notified.emit(f"Copied {counted(rows, 'row')} with headers.")


def _stretches(places: Iterable[int]) -> list[list[int]]:
    """Return [first, last] for each unbroken stretch."""
    found: list[list[int]] = []
    for place in sorted(places):
        if found and place <= found[-1][1] + 1:
            found[-1][1] = place
        else:
            found.append([place, place])
    return found
