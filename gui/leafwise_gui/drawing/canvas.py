"""The surface that a figure is drawn on, and what the pointer does there."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QGraphicsItem,
    QGraphicsRectItem,
    QRubberBand,
    QStyleOptionGraphicsItem,
    QWidget,
)

from leafwise.arrays import Ints
from leafwise.figures.geometry import point_at, rows_within, target_at, thinned
from leafwise.figures.marks import Box, Mark, Picture, Points, Text
from leafwise_gui.drawing.painting import SYMBOLS, colour, current_theme, paint
from leafwise_gui.drawing.tips import Tips
from leafwise_gui.jobs import Jobs
from leafwise_gui.pictures import Pictures

#: How near the pointer must come to a point, in pixels.
_REACH = 6
_EVERYWHERE = 1e5


class _Layer(QGraphicsRectItem):
    """Marks other than points."""

    def __init__(self, marks: list[Mark], pictures: Pictures) -> None:
        super().__init__(0, 0, _EVERYWHERE, _EVERYWHERE)
        self._marks, self._pictures = marks, pictures
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        top, bottom = option.exposedRect.top(), option.exposedRect.bottom()
        seen = (mark for mark in self._marks if _reaches(mark, top, bottom))
        paint(painter, seen, current_theme(), self._pictures)


def _reaches(mark: Mark, top: float, bottom: float) -> bool:
    """Tell whether a mark may show between two heights. Most of a long figure is scrolled out of view."""
    if isinstance(mark, Box | Picture):
        return mark.y1 + 4 > top and mark.y0 - 4 < bottom
    return not isinstance(mark, Text) or mark.upright or top - mark.size < mark.y < bottom + mark.size


class Canvas(pg.GraphicsView):
    """Shows marks whose units are its own pixels."""

    compounds_selected = Signal(object, str)
    descriptor_clicked = Signal(int)
    node_clicked = Signal(int)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(background=None)
        self.marks: Sequence[Mark] = ()
        #: What shows the linked selection, over the figure.
        self.highlights: list[Mark] = []
        self._layers: list[QGraphicsItem] = []
        self._overlays: list[QGraphicsItem] = []
        self._pressed: QPoint | None = None
        self._hovered: object = None
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self.viewport())
        self._tips = Tips(self, jobs)
        self._tips.pictures.ready.connect(self._pictures_ready)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self.setBackground(colour(current_theme(), "paper"))
        self._replace(self._layers, marks, depth=0)

    def highlight(self, rows: Ints, part: str, descriptor: int | None, node: int | None = None) -> None:
        """Mark the points and boxes of some compounds, the bar of a descriptor, and the chart of a node."""
        self.highlights = []
        chosen = np.zeros(rows.max(initial=-1) + 2, dtype=bool)
        chosen[rows] = True
        for mark in self.marks:
            if isinstance(mark, Points) and mark.rows is not None and mark.compounds:
                if (mark.compounds.part == "test") == (part == "test"):
                    among = chosen.take(mark.rows, mode="clip")
                    x, y = mark.x[among], mark.y[among]
                    self.highlights += [Points(x, y, "orange", mark.size * 1.15, 0.9, mark.shape)] * bool(
                        len(x)
                    )
            elif isinstance(mark, Box) and (target := mark.target):
                held = target.rows if (target.part == "test") == (part == "test") else None
                whole = held is not None and len(held) > 0 and chosen.take(held, mode="clip").all()
                if whole or (descriptor is not None and target.descriptor == descriptor):
                    area = (mark.x0, mark.y0, mark.x1, mark.y1)
                    self.highlights.append(Box(*area, "orange", "orange" if whole else None, 2, opacity=0.15))
        if frame := self.frame_of(node):
            self.highlights.append(frame)
        self._replace(self._overlays, self.highlights, depth=1)

    def frame_of(self, node: int | None) -> Box | None:
        """Return an outline round all the boxes that stand for a node."""
        boxes = (mark for mark in self.marks if isinstance(mark, Box) and node is not None)
        corners = [(b.x0, b.y0, b.x1, b.y1) for b in boxes if b.target and b.target.node == node]
        if not corners:
            return None
        (x0, y0), (x1, y1) = np.min(corners, axis=0)[:2], np.max(corners, axis=0)[2:]
        return Box(max(x0 - 2, 1), y0 - 1, x1 + 2, y1 + 2, None, "accent", 2, 4)

    def _replace(self, items: list[QGraphicsItem], marks: Sequence[Mark], depth: int) -> None:
        for item in items:
            self.scene().removeItem(item)
        items.clear()
        theme = current_theme()
        for are_points, run in groupby(marks, lambda mark: isinstance(mark, Points)):
            if not are_points:
                items.append(_Layer(list(run), self._tips.pictures))
                continue
            for points in (thinned(mark) for mark in run if isinstance(mark, Points)):
                brush = colour(theme, points.colour, points.opacity)
                pen = pg.mkPen(colour(theme, "ink", 0.6), width=0.7) if depth else None
                style = {"size": points.size, "symbol": SYMBOLS[points.shape], "brush": brush, "pen": pen}
                items.append(pg.ScatterPlotItem(points.x, points.y, antialias=True, **style))
        for item in items:
            item.setZValue(depth)
            self.scene().addItem(item)

    def _pictures_ready(self) -> None:
        if any(isinstance(mark, Picture) for mark in self.marks):
            self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint() if event.button() == Qt.MouseButton.LeftButton else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        if self._pressed is not None:
            if self._is_drag(self._pressed, place) and self._selectable():
                self._band.setGeometry(QRect(self._pressed, place).normalized())
                self._band.show()
            return
        point, target = (
            point_at(self.marks, place.x(), place.y(), _REACH),
            target_at(self.marks, place.x(), place.y()),
        )
        clickable = target and not (target.rows is None and target.node is None and target.descriptor is None)
        shape = Qt.CursorShape.PointingHandCursor if point or clickable else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)
        if (point or target) != self._hovered:
            self._hovered = point or target
            if point:
                self._tips.show_compound(event.globalPosition().toPoint(), *point)
            else:
                self._tips.hide()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start, end, self._pressed = self._pressed, event.position().toPoint(), None
        self._band.hide()
        if start is None:
            return
        if not self._is_drag(start, end):
            self._click(end.x(), end.y())
        elif self._selectable():
            area = QRect(start, end).normalized()
            box = Box(area.left(), area.top(), area.right(), area.bottom())
            self.compounds_selected.emit(*rows_within(self.marks, box))

    def _click(self, x: int, y: int) -> None:
        if point := point_at(self.marks, x, y, _REACH):
            self.compounds_selected.emit(np.array([point[1]]), point[0].part)
        elif target := target_at(self.marks, x, y):
            if target.rows is not None:
                self.compounds_selected.emit(target.rows, target.part)
            if target.node is not None:
                self.node_clicked.emit(target.node)
            if target.descriptor is not None:
                self.descriptor_clicked.emit(target.descriptor)
        elif self._selectable():
            self.compounds_selected.emit(np.zeros(0, dtype=int), "training")

    def _selectable(self) -> bool:
        holders = (mark.target if isinstance(mark, Box) else mark for mark in self.marks)
        return any(getattr(holder, "rows", None) is not None for holder in holders)

    @staticmethod
    def _is_drag(start: QPoint, end: QPoint) -> bool:
        return (end - start).manhattanLength() >= QApplication.startDragDistance()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            if not point_at(self.marks, event.x(), event.y(), _REACH):
                self._tips.show_target(event.globalPos(), target_at(self.marks, event.x(), event.y()))
            return True
        return bool(super().viewportEvent(event))

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self._tips.hide()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls whatever holds the figure.
