"""Any figure in the window, under its title and its Copy and Save buttons."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from leafwise.arrays import Ints
from leafwise.figures.geometry import Transform
from leafwise.figures.layout import lay_out
from leafwise.figures.marks import Figure
from leafwise_gui.drawing.canvas import Canvas
from leafwise_gui.drawing.exporting import ExportButtons
from leafwise_gui.drawing.painting import current_theme, paint_sheet, pixels_per_point
from leafwise_gui.jobs import Jobs
from leafwise_gui.widgets.basics import column, label, row, scrolling, tip

#: A view that takes its figure's height grows no taller than this, in points, unless its labels need more.
_TALLEST = 215.0


class FigureView(QWidget):
    #: Rows and their part, after a drag or a click on a point, cell or bin. A click on nothing gives none.
    compounds_selected = Signal(object, str)
    descriptor_clicked = Signal(int)
    node_clicked = Signal(int)

    def __init__(self, jobs: Jobs | None = None, parent: QWidget | None = None, empty: str = "") -> None:
        super().__init__(parent)
        jobs = jobs or Jobs(parent=self)
        self.figure: Figure | None = None
        self._selection: tuple[Ints, str] = (np.zeros(0, dtype=int), "training")
        self._descriptor: int | None = None
        self._node: int | None = None
        self._fits_height, self._tallest = False, _TALLEST
        self._drawn_for: tuple[object, ...] = ()

        self.title = label(role="heading", wrap=True)
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.empty = label(empty, "muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = ExportButtons(jobs)
        self.copy_button, self.save_button = self._buttons.copy_button, self._buttons.save_button
        self.copy, self.save = self._buttons.copy, self._buttons.save
        self.canvas = Canvas(jobs)
        self.canvas.compounds_selected.connect(self.compounds_selected)
        self.canvas.descriptor_clicked.connect(self.descriptor_clicked)
        self.canvas.node_clicked.connect(self.node_clicked)
        self._area = scrolling(self.canvas)
        self._area.installEventFilter(self)
        header = row((self.title, 1), self._buttons, spacing=4)
        header.setContentsMargins(6, 0, 0, 0)
        self.setLayout(column(header, (self._area, 1), (self.empty, 1), spacing=0, margin=4))
        self.set_figure(None)

    def set_figure(self, figure: Figure | None) -> None:
        self.figure = figure
        self.title.setText(figure.title if figure else "")
        self.title.setToolTip(tip(figure.caption if figure else ""))
        self.canvas.setAccessibleName(self.title.text())
        self.canvas.setAccessibleDescription(figure.caption if figure else "")
        self._buttons.offer({"": lambda *_: [figure]} if figure else {}, figure)
        self.empty.setVisible(figure is None)
        self._area.setVisible(figure is not None)
        self._redraw()

    def set_selection(self, rows: Ints | None, part: str = "training") -> None:
        """Mark the compounds of the linked selection."""
        self._selection = (np.asarray(() if rows is None else rows, dtype=int), part)
        self.canvas.highlight(*self._selection, self._descriptor, self._node)

    def set_descriptor(self, descriptor: int | None) -> None:
        self._descriptor = descriptor
        self.canvas.highlight(*self._selection, self._descriptor, self._node)

    def set_node(self, node: int | None) -> None:
        """Frame all that belongs to a node."""
        self._node = node
        self.canvas.highlight(*self._selection, self._descriptor, self._node)
        if frame := self.canvas.frame_of(node):
            self._area.ensureVisible(
                0, round((frame.y0 + frame.y1) / 2), 0, round((frame.y1 - frame.y0) / 2) + 4
            )

    def fit_height(self, fits: bool = True, tallest: float = _TALLEST) -> None:
        """Make the view as tall as its figure, for use in something that scrolls."""
        self._fits_height, self._tallest = fits, tallest
        policy = QSizePolicy.Policy.Maximum if fits else QSizePolicy.Policy.Preferred
        self.setSizePolicy(QSizePolicy.Policy.Preferred, policy)
        self._redraw()

    def sizeHint(self) -> QSize:
        return super().sizeHint() if self._fits_height else QSize(380, 280)

    def _redraw(self) -> None:
        scale, width, height = pixels_per_point(), self._area.width(), self._area.height()
        wanted = (self.figure, width, self._fits_height or height, current_theme()["paper"], scale)
        if not self.isVisible() or wanted == self._drawn_for:
            return
        self._drawn_for = wanted
        if self.figure is None:
            self.canvas.show_marks(())
            return
        if self._fits_height:
            page = lay_out(self.figure, width / scale, titled=False)
            if page.height > self._tallest:
                page = lay_out(self.figure, width / scale, self._tallest, titled=False)
            self._area.setFixedHeight(height := math.ceil(page.height * scale))
        else:
            page = lay_out(self.figure, width / scale, height / scale, titled=False)
        if (overflow := page.height * scale / max(height, 1)) > 1.12:
            width -= self._area.verticalScrollBar().sizeHint().width()  # It shrinks by as much.
        else:  # Slightly smaller letters are better than a scroll bar.
            scale /= max(overflow, 1)
        scale = min(scale, width / page.width)
        self.canvas.setMinimumHeight(int(page.height * scale))
        left = (width - page.width * scale) / 2
        self.canvas.show_marks(Transform(left, 0, scale, scale, scale)(page.marks))
        self.canvas.highlight(*self._selection, self._descriptor, self._node)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._redraw()
        return False

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._drawn_for:
            self._redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_sheet(self)
