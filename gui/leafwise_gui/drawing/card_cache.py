"""The cards of a tree, kept as pictures so that panning and selecting need not draw their plots again."""

import math
import time
from collections import OrderedDict

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from leafwise.figures.marks import Box, Mark
from leafwise.figures.palette import Theme
from leafwise.figures.tree_layout import TreeChart
from leafwise_gui.drawing.painting import colour, paint, rectangle

#: Cards that are not ready within this time are roughed in, and finished by the next paint.
_SECONDS = 0.025
_MOST_PIXELS = 12_000_000
#: In points, for the outline and for the pile behind a folded card.
_BORDER = 5


class CardCache:
    def __init__(self, chart: TreeChart) -> None:
        self._chart = chart
        self._marks: dict[tuple[int, bool], list[Mark]] = {}
        #: With the scale that each was drawn at; the least recently used first.
        self._pictures: OrderedDict[tuple[int, bool, bool], tuple[float, QPixmap]] = OrderedDict()

    def marks(self, node: int, opened: bool) -> list[Mark]:
        if (node, opened) not in self._marks:
            self._marks[node, opened] = self._chart.card(node, opened)
        return self._marks[node, opened]

    def paint(self, painter: QPainter, frames: dict[int, Box], opened: frozenset[int], theme: Theme) -> bool:
        """Paint the cards in their frames, and tell whether all of them are finished."""
        to_device, finished, spent = painter.deviceTransform(), True, 0.0
        scale = to_device.m11()
        for node, frame in frames.items():
            key = (node, node in opened, theme.dark)
            drawn_at, picture = self._pictures.pop(key, (0.0, None))
            if drawn_at != scale and spent < _SECONDS:
                began = time.monotonic()
                drawn_at, picture = scale, _picture(self.marks(*key[:2]), frame, scale, theme)
                spent += time.monotonic() - began
            finished &= drawn_at == scale
            if picture is None:
                painter.fillRect(rectangle(frame), colour(theme, "rule"))
                continue
            self._pictures[key] = (drawn_at, picture)
            # On whole pixels, or the text would blur.
            corner = to_device.map(rectangle(frame).adjusted(-_BORDER, -_BORDER, 0, 0).topLeft()).toPoint()
            place = QRectF(
                to_device.inverted()[0].map(corner.toPointF()), picture.size().toSizeF() / drawn_at
            )
            painter.drawPixmap(place, picture, QRectF(picture.rect()))
        pixels = sum(picture.width() * picture.height() for _, picture in self._pictures.values())
        while pixels > _MOST_PIXELS and len(self._pictures) > len(frames):
            _, (_, oldest) = self._pictures.popitem(last=False)
            pixels -= oldest.width() * oldest.height()
        return finished


def _picture(marks: list[Mark], frame: Box, scale: float, theme: Theme) -> QPixmap:
    width, height = (
        math.ceil((side + 2 * _BORDER) * scale) for side in (frame.x1 - frame.x0, frame.y1 - frame.y0)
    )
    picture = QPixmap(width, height)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.scale(scale, scale)
        painter.translate(_BORDER, _BORDER)
        paint(painter, marks, theme)
    return picture
