"""Painting marks with Qt."""

import math
from collections.abc import Iterable
from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontInfo,
    QFontMetricsF,
    QGuiApplication,
    QPainter,
    QPainterPath,
    QPalette,
    QPen,
)
from PySide6.QtWidgets import QWidget

from leafwise.figures.lettering import BASELINE, FONTS, SAMPLE, text_width
from leafwise.figures.marks import FONT_SIZE, Box, Line, Mark, Picture, Points, Text
from leafwise.figures.palette import DARK, LIGHT, Theme
from leafwise_gui.pictures import Pictures

SYMBOLS = {"circle": "o", "triangle": "t1", "square": "s"}
#: Qt sizes fonts in whole pixels, so text is set at this size and scaled.
_EM = 32


def current_theme() -> Theme:
    """Return the colours that suit the application's palette."""
    paper = QGuiApplication.palette().color(QPalette.ColorRole.Base)
    theme = DARK if paper.lightness() < 128 else LIGHT
    return Theme(theme.dark, {**theme.colours, "paper": paper.name()})


def pixels_per_point() -> float:
    """Return the scale at which a figure's text is about as large as the window's."""
    return max(QFontInfo(QGuiApplication.font()).pixelSize() / FONT_SIZE, 1.5)


def colour(theme: Theme, name: str, opacity: float = 1.0) -> QColor:
    found = QColor(theme[name])
    found.setAlphaF(opacity)
    return found


def rectangle(box: Box | Picture) -> QRectF:
    return QRectF(box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0)


def paint(painter: QPainter, marks: Iterable[Mark], theme: Theme, pictures: Pictures | None = None) -> None:
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    for mark in marks:
        match mark:
            case Text():
                _text(painter, mark, theme)
            case Line():
                pen = QPen(colour(theme, mark.colour, mark.opacity), mark.width)
                pen.setCapStyle(Qt.PenCapStyle.FlatCap if mark.dashed else Qt.PenCapStyle.RoundCap)
                pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
                if mark.dashed:
                    pen.setDashPattern([4, 2.5])
                painter.strokePath(_path(mark), pen)
            case Box() if mark.fill or mark.edge:
                painter.setPen(
                    QPen(colour(theme, mark.edge), mark.edge_width) if mark.edge else Qt.PenStyle.NoPen
                )
                painter.setBrush(
                    colour(theme, mark.fill, mark.opacity) if mark.fill else Qt.BrushStyle.NoBrush
                )
                painter.drawRoundedRect(rectangle(mark), mark.radius, mark.radius)
            case Points():
                # The points of a card or a legend, which grow with the zoom. A chart's go to pyqtgraph.
                pen = QPen(colour(theme, mark.colour, mark.opacity), mark.size)
                pen.setCapStyle(
                    Qt.PenCapStyle.SquareCap if mark.shape == "square" else Qt.PenCapStyle.RoundCap
                )
                painter.setPen(pen)
                for x, y in zip(mark.x.tolist(), mark.y.tolist(), strict=True):
                    painter.drawPoint(QPointF(x, y))
            case Picture() if pictures is not None:
                area = rectangle(mark).toRect()
                size = (area.width(), area.height())
                if pixmap := pictures.get(mark.smiles, *size, highlight=mark.highlight, mesogen=mark.mesogen):
                    painter.drawPixmap(area, pixmap)


def paint_sheet(widget: QWidget) -> None:
    """Fill a view with the paper that its figure is drawn on."""
    with QPainter(widget) as painter:
        paint(painter, [Box(0, 0, widget.width(), widget.height(), "paper", radius=8)], current_theme())


def _path(line: Line) -> QPainterPath:
    path, lifted = QPainterPath(), True
    for x, y in zip(line.x.tolist(), line.y.tolist(), strict=True):
        if drawn := math.isfinite(x + y):
            (path.moveTo if lifted else path.lineTo)(x, y)
        lifted = not drawn
    return path


@cache
def _font(bold: bool) -> tuple[QFont, QFontMetricsF, float]:
    """Return a font, and the factor that makes it no wider than the layout expects."""
    font = QFont(list(FONTS))
    font.setPixelSize(_EM)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    metrics = QFontMetricsF(font)
    return font, metrics, min(text_width(SAMPLE, _EM, bold) / metrics.horizontalAdvance(SAMPLE), 1.0)


def _text(painter: QPainter, mark: Text, theme: Theme) -> None:
    font, metrics, factor = _font(mark.bold)
    before = metrics.horizontalAdvance(mark.text) * {"left": 0, "centre": 0.5, "right": 1}[mark.align]
    painter.save()
    painter.translate(mark.x, mark.y)
    painter.rotate(-90 if mark.upright else 0)
    painter.scale(mark.size * factor / _EM, mark.size * factor / _EM)
    painter.setFont(font)
    painter.setPen(colour(theme, mark.colour))
    painter.drawText(QPointF(-before, BASELINE * _EM), mark.text)
    painter.restore()
