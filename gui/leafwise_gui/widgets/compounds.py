"""Compounds as a grid of structures. Only the tiles in view are drawn, so there may be any number."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, QSize, QStringListModel, Qt
from PySide6.QtGui import QAction, QColor, QGuiApplication, QHelpEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from leafwise.arrays import Ints
from leafwise.figures.common import compounds_of
from leafwise.figures.gallery import Gallery
from leafwise.figures.marks import TWO_COLUMNS_MM, Figure
from leafwise.tabular import as_tsv
from leafwise.validation.run import Part, Run
from leafwise_gui import theme
from leafwise_gui.drawing.exporting import ExportButtons
from leafwise_gui.drawing.tips import Tips
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import Choice, column, counted, row
from leafwise_gui.widgets.status import ShortLabel
from leafwise_gui.widgets.tables import Index

_NARROWEST_TILE, _PICTURE_HEIGHT = 124, 88
_CENTRED = Qt.AlignmentFlag.AlignCenter


class CompoundGrid(QWidget):
    """Tiles with each compound's structure, name, measured value and held-out prediction.

    The store's selected compounds are marked, and clicking tiles selects them there. A grid that itself
    lists the selection is not ``linked``, or it would shrink to the tile that was clicked.
    """

    def __init__(self, store: Store, *, linked: bool = True, empty: str = "No compounds") -> None:
        super().__init__()
        self._empty = empty
        self._title = ""
        self._ordered = True
        self.heading = ShortLabel("", "heading")
        self.order = Choice("Order", chosen=lambda _: self._show(self.tiles.gallery))
        self.order.setMinimumContentsLength(13)
        self.tiles = _Tiles(store, linked)
        self.export = ExportButtons(store.jobs)
        header = row((self.heading, 1), self.order, self.export, spacing=4)
        self.setLayout(column(header, (self.tiles, 1), spacing=4))
        self._show(None)

    @property
    def rows(self) -> list[int]:
        """The compounds, in the order in which they are shown."""
        return self.tiles.gallery.rows.tolist() if self.tiles.gallery else []

    def show_compounds(
        self,
        run: Run | None,
        rows: Ints | Sequence[int] = (),
        part: Part = "training",
        *,
        title: str = "",
        notes: Sequence[str] | None = None,
    ) -> None:
        """Show ``rows`` of ``run.compounds(part)``, under their number unless there is a ``title``.

        With ``notes``, one for each row, they keep their order, and a note takes the prediction's place.
        """
        self._title, self._ordered = title, notes is None
        self._show(Gallery(run, np.asarray(rows, dtype=int), part, notes) if run else None)

    def set_highlight(self, descriptor: str) -> None:
        """Mark the atoms that a descriptor counts, if it is a fragment."""
        self.tiles.highlight = descriptor
        self.tiles.viewport().update()
        self._offer_export()

    def _show(self, gallery: Gallery | None) -> None:
        gallery = gallery if gallery and len(gallery.rows) else None
        if gallery and self._ordered:
            self.order.offer(gallery.orders.items())
            gallery = gallery.ordered(self.order.value)
        self.order.setVisible(gallery is not None and self._ordered)
        self.heading.setText(
            self._title or counted(len(gallery.rows), "compound") if gallery else self._empty
        )
        self.tiles.show_gallery(gallery)
        self._offer_export()

    def _offer_export(self) -> None:
        if (gallery := self.tiles.gallery) is None:
            self.export.offer({}, None)
            return
        sample = Figure(self._title or "Compounds", width_mm=TWO_COLUMNS_MM)
        figure = partial(gallery.figure, sample.title, self.tiles.highlight)
        self.export.offer({"": lambda *_: [figure()]}, sample)


class _Tiles(QListView):
    def __init__(self, store: Store, linked: bool) -> None:
        super().__init__()
        self.store, self._linked = store, linked
        self.gallery: Gallery | None = None
        self.highlight = ""
        #: The store's selection, if it was made here.
        self.picked: tuple[int, ...] | None = None
        self._quiet = False
        # Blank rows in a model of Qt's own, since laying out asks a Python model about every row.
        self._blanks = QStringListModel(self)
        self.setModel(self._blanks)
        self.setItemDelegate(_TileDelegate(self))
        self.setAccessibleName("Compounds")
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setUniformItemSizes(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        copy = QAction("Copy as a table", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self._copy)
        self.addAction(copy)
        store.pictures.ready.connect(self.viewport().update)
        store.compounds_changed.connect(self._mark_selection)

    def show_gallery(self, gallery: Gallery | None) -> None:
        before, self.gallery = self.gallery, gallery
        if not (before and gallery and np.array_equal(before.rows, gallery.rows)):
            self._blanks.setStringList([""] * (len(gallery.rows) if gallery else 0))
            self.scrollToTop()
        self._size_tiles()
        self._mark_selection()
        self.viewport().update()

    def places(self) -> list[int]:
        """Return the places of the selected tiles."""
        selection = self.selectionModel().selection()
        spans = (selection.at(number) for number in range(selection.count()))
        return sorted({place for span in spans for place in range(span.top(), span.bottom() + 1)})

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if self._linked and self.gallery and not self._quiet:
            self._quiet = True
            self.store.select_compounds(self.gallery.rows[self.places()], self.gallery.part)
            self._quiet, self.picked = False, self.store.compounds

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._size_tiles()
        super().resizeEvent(event)

    def _size_tiles(self) -> None:
        room = max(self.viewport().width() - 2, _NARROWEST_TILE)
        picture = _PICTURE_HEIGHT if self.gallery and self.gallery.drawable else 0
        size = QSize(room // (room // _NARROWEST_TILE), picture + 3 * self.fontMetrics().height() + 14)
        if size != self.gridSize():
            self.setGridSize(size)
            self.verticalScrollBar().setSingleStep(24)

    def _mark_selection(self) -> None:
        if self._quiet or not self._linked or self.gallery is None:
            return
        self.picked = None
        same_set = (self.store.compounds_part == "test") == (self.gallery.part == "test")
        chosen = np.isin(self.gallery.rows, self.store.compounds if same_set else ())
        ends = np.flatnonzero(np.diff(np.r_[False, chosen, False])).tolist()
        selection = QItemSelection()
        # When all are selected, marking them would tell nothing apart.
        if not chosen.all() or len(chosen) == 1:
            for first, after in zip(ends[::2], ends[1::2], strict=True):
                selection.select(self._blanks.index(first), self._blanks.index(after - 1))
        self._quiet = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._quiet = False
        if selection.count():
            self.scrollTo(self._blanks.index(ends[0]))

    def _copy(self) -> None:
        if self.gallery is not None:
            grid = self.gallery.grid(self.places() or None)
            QGuiApplication.clipboard().setText(as_tsv(grid))
            self.store.notified.emit(f"Copied {counted(len(grid.rows), 'compound')} with headers.")


class _TileDelegate(QStyledItemDelegate):
    def __init__(self, view: _Tiles) -> None:
        super().__init__(view)
        self._view = view
        self._tips = Tips(view, view.store.jobs)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        if (gallery := self._view.gallery) and index.isValid():
            compounds = compounds_of(gallery.dataset, gallery.part)
            self._tips.show_compound(event.globalPos(), compounds, int(gallery.rows[index.row()]))
        return True

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (gallery := self._view.gallery) is None:
            return
        colours, tile = (
            theme.colours(),
            QRect(option.rect.topLeft(), self._view.gridSize()).adjusted(3, 3, -2, -2),
        )
        selected = bool(option.state & QStyle.StateFlag.State_Selected)
        focused = bool(option.state & QStyle.StateFlag.State_HasFocus)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours.accent if selected or focused else colours.border))
        painter.setBrush(QColor(colours.selection if selected else colours.surface))
        painter.drawRoundedRect(tile.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        area = tile.adjusted(4, 4, -4, -4)
        if gallery.drawable:
            self._paint_structure(painter, area, gallery, index.row())
            area.setTop(area.top() + _PICTURE_HEIGHT)
        area.setHeight(option.fontMetrics.height())
        name, measured, note, wrong = gallery.words(index.row())
        lines = (
            (name, colours.text),
            (measured, colours.text),
            (note, colours.error if wrong else colours.muted),
        )
        for number, (words, ink) in enumerate(lines):
            font = option.font
            font.setBold(number == 1)
            painter.setFont(font)
            painter.setPen(QColor(ink))
            short = painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area.translated(0, number * area.height()), _CENTRED, short)
        font.setBold(False)
        painter.restore()

    def _paint_structure(self, painter: QPainter, area: QRect, gallery: Gallery, place: int) -> None:
        smiles = gallery.dataset.structures[gallery.rows[place]]
        # In steps, so that resizing does not ask for a picture at every width.
        width = area.width() // 10 * 10
        get = partial(self._view.store.pictures.get, mesogen=gallery.mesogen)
        if smiles and (picture := get(smiles, width, _PICTURE_HEIGHT, highlight=self._view.highlight)):
            painter.drawPixmap(area.left() + (area.width() - width) // 2, area.top(), picture)
