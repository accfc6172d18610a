"""The zoomable surface of a tree. Only what is in view is painted, so a tree may have thousands of nodes."""

from __future__ import annotations

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPen, QTransform, QWheelEvent
from PySide6.QtWidgets import QApplication, QFrame, QGraphicsScene, QGraphicsView

from leafwise.figures.geometry import point_at, segment, target_at
from leafwise.figures.lettering import text_width
from leafwise.figures.marks import SMALL_FONT, Box, Mark, Text
from leafwise.figures.tree_layout import Arrangement, TreeChart
from leafwise_gui.drawing.card_cache import CardCache
from leafwise_gui.drawing.painting import colour, current_theme, paint, rectangle
from leafwise_gui.drawing.tips import Tips
from leafwise_gui.jobs import Jobs

#: Zooms, in pixels for each point. Below the first, cards are plain blocks of colour.
_DETAILED, LEGIBLE, _CLOSEST_FIT, _CLOSEST = 0.6, 1.15, 2.2, 8.0
MARGIN = 7
_KNOB = 4.5


class TreeCanvas(QGraphicsView):
    clicked = Signal(int)
    toggled = Signal(int)
    menu_requested = Signal(int, QPoint)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.chart: TreeChart | None = None
        self.arrangement = Arrangement({}, frozenset(), 1, 1)
        self.selected: int | None = None
        self.path: frozenset[int] = frozenset()
        #: How many compounds of the linked selection pass through each node.
        self.badges: Mapping[int, int] = {}
        #: Whether the user has zoomed or panned since the tree was last fitted.
        self.moved = False
        self._cards: CardCache | None = None
        self._pressed: QPoint | None = None
        self._tips = Tips(self, jobs)
        self._unfinished = QTimer(self, singleShot=True, interval=0)
        self._unfinished.timeout.connect(self.repaint_tree)
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheBackground)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAcceptDrops(False)
        self.setAccessibleName("Tree")

    def set_chart(self, chart: TreeChart | None) -> None:
        """Show a newer state of the same tree, in the same place. None comes before another tree."""
        self.chart = chart
        self._cards = CardCache(chart) if chart else None
        self.set_arrangement(self.arrangement if chart else Arrangement({}, frozenset(), 1, 1))

    def set_arrangement(self, arrangement: Arrangement) -> None:
        self.arrangement = arrangement
        self._limit_panning()
        self.repaint_tree()

    def repaint_tree(self) -> None:
        self.resetCachedContent()
        self.viewport().update()

    @property
    def zoom(self) -> float:
        return self.transform().m11()

    @property
    def fitting_zoom(self) -> float:
        width, height = (
            max(side - 2 * MARGIN, 1) for side in (self.viewport().width(), self.viewport().height())
        )
        return min(width / self.arrangement.width, height / self.arrangement.height, _CLOSEST_FIT)

    def fit(self) -> None:
        self.moved = False
        middle = QPointF(self.arrangement.width / 2, self.arrangement.height / 2)
        self.look_at(middle, self.viewport().rect().center(), self.fitting_zoom)

    def zoom_by(self, factor: float, pixel: QPoint | None = None) -> None:
        """Zoom around a pixel, or else the selected node. Zooming out ends at the whole tree."""
        if self.zoom * factor <= self.fitting_zoom:
            self.fit()
            return
        if pixel is None and (pixel := self.centre_of(self.selected)) is None:
            pixel = self.viewport().rect().center()
        self.moved = True
        self.look_at(self.mapToScene(pixel), pixel, min(self.zoom * factor, _CLOSEST))

    def look_at(self, point: QPointF, pixel: QPoint, zoom: float) -> None:
        """Set the zoom, with a point of the tree under a pixel of the view."""
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self._limit_panning()
        self.centerOn(point + (QRectF(self.viewport().rect()).center() - QPointF(pixel)) / zoom)
        self.repaint_tree()

    def look_near(self, node: int, zoom: float) -> None:
        """Bring a node as near to the middle as leaves no empty space beside the tree."""

        def held(place: float, extent: float, pixels: int) -> float:
            half = min((pixels / 2 - MARGIN) / zoom, extent / 2)
            return min(max(place, half), extent - half)

        view, whole, centre = (
            self.viewport(),
            self.arrangement,
            rectangle(self.arrangement.frames[node]).center(),
        )
        point = QPointF(
            held(centre.x(), whole.width, view.width()), held(centre.y(), whole.height, view.height())
        )
        self.look_at(point, view.rect().center(), zoom)

    def centre_of(self, node: int | None) -> QPoint | None:
        """Return the pixel in the middle of a node's card, if the card is shown."""
        frame = self.arrangement.frames.get(-1 if node is None else node)
        return self.mapFromScene(rectangle(frame).center()) if frame else None

    def _limit_panning(self) -> None:
        """Let the tree be dragged until its edge is a third of the way into the view, and no further."""
        across, down = (side / self.zoom / 3 for side in (self.viewport().width(), self.viewport().height()))
        self.setSceneRect(
            -across, -down, self.arrangement.width + 2 * across, self.arrangement.height + 2 * down
        )

    def _in_view(self, area: QRectF) -> dict[int, Box]:
        left, top, right, bottom = area.left() - 60, area.top() - 20, area.right() + 60, area.bottom() + 50
        frames = self.arrangement.frames.items()
        return {
            n: box
            for n, box in frames
            if box.x1 > left and box.x0 < right and box.y1 > top and box.y0 < bottom
        }

    def drawBackground(self, painter: QPainter, area: QRectF | QRect) -> None:
        theme, chart, frames, area = current_theme(), self.chart, self.arrangement.frames, QRectF(area)
        painter.fillRect(area.adjusted(-2, -2, 2, 2), colour(theme, "paper"))
        if chart is None or self._cards is None:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        detailed, parents = self.zoom >= _DETAILED, chart.tree.parent.tolist()
        left, top, right, bottom = area.left() - 60, area.top(), area.right() + 60, area.bottom()
        strokes: dict[str, list[QLineF]] = {"grey": [], "red": []}
        for node, end in frames.items():
            start, ink = frames.get(parents[node]), "red" if node in self.path else "grey"
            if start is None or start.y1 > bottom or end.y0 < top:
                continue
            if not detailed:
                strokes[ink].append(
                    QLineF((start.x0 + start.x1) / 2, start.y1, (end.x0 + end.x1) / 2, end.y0)
                )
            elif max(start.x1, end.x1) > left and min(start.x0, end.x0) < right:
                paint(painter, chart.edge(self.arrangement, node, ink), theme)
        for ink, lines in strokes.items():
            painter.setPen(QPen(colour(theme, ink), 0))
            painter.drawLines(lines)
        seen, opened = self._in_view(area), self.arrangement.opened
        if not detailed:
            for node, frame in seen.items():
                painter.fillRect(
                    rectangle(frame), colour(theme, "grey" if node in opened else chart.cards.colour(node))
                )
            return
        if not self._cards.paint(painter, seen, opened, theme):
            self._unfinished.start()
        paint(
            painter, [mark for node in seen if chart.tree.children[node] for mark in self._knob(node)], theme
        )

    def drawForeground(self, painter: QPainter, area: QRectF | QRect) -> None:
        marks: list[Mark] = []
        for node in (*self.path, self.selected):
            if node is not None and (box := self.arrangement.frames.get(node)):
                ink, gap = ("accent", 0.3) if node == self.selected else ("red", 0)
                width = max(1.8 if gap else 1.2, 2 / self.zoom)
                marks.append(
                    Box(box.x0 - gap, box.y0 - gap, box.x1 + gap, box.y1 + gap, None, ink, width, 3 + gap)
                )
                marks += self._knob(node) if self.chart and self.chart.tree.children[node] else []
        for node, box in (
            self._in_view(QRectF(area)).items() if self.badges and self.zoom >= _DETAILED else ()
        ):
            if count := self.badges.get(node):
                left = box.x1 - text_width(f"{count:,}", SMALL_FONT, bold=True) - 4
                marks.append(Box(left, box.y0 + 11, box.x1 + 2, box.y0 + 20, "orange", radius=4.5))
                marks.append(
                    Text(
                        (left + box.x1 + 2) / 2, box.y0 + 15.5, f"{count:,}", SMALL_FONT, "#101317", bold=True
                    )
                )
        paint(painter, marks, current_theme())

    def _knob_centre(self, node: int) -> tuple[float, float]:
        frame = self.arrangement.frames[node]
        return (frame.x0 + frame.x1) / 2, frame.y1 + 2.5

    def _knob(self, node: int) -> list[Mark]:
        """Return the small button that folds or opens a split."""
        x, y = self._knob_centre(node)
        disc = Box(x - _KNOB, y - _KNOB, x + _KNOB, y + _KNOB, "card", "muted", 0.6, _KNOB)
        upright = [] if node in self.arrangement.opened else [segment(x, y - 2.4, x, y + 2.4, "ink", 0.9)]
        return [disc, segment(x - 2.4, y, x + 2.4, y, "ink", 0.9), *upright]

    def _node_at(self, pixel: QPoint) -> tuple[int | None, bool]:
        """Return the node under a pixel, and whether the pixel is on its knob."""
        point = self.mapToScene(pixel)
        for node, frame in self._in_view(QRectF(point, point)).items() if self.chart else ():
            has_knob = self.chart and self.chart.tree.children[node] and self.zoom >= _DETAILED
            if has_knob and QLineF(point, QPointF(*self._knob_centre(node))).length() <= _KNOB + 1.5:
                return node, True
            if rectangle(frame).contains(point):
                return node, False
        return None, False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position().toPoint() if event.button() == Qt.MouseButton.LeftButton else None
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if not event.buttons():
            on_node = self._node_at(event.position().toPoint())[0] is not None
            self.viewport().setCursor(
                Qt.CursorShape.PointingHandCursor if on_node else Qt.CursorShape.OpenHandCursor
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, pixel, self._pressed = self._pressed, event.position().toPoint(), None
        if pressed is None:
            return
        node, on_knob = self._node_at(pixel)
        if (pixel - pressed).manhattanLength() >= QApplication.startDragDistance():
            self.moved = True
        elif node is not None:
            (self.toggled if on_knob else self.clicked).emit(node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        node, on_knob = self._node_at(event.position().toPoint())
        if node is not None and node == self.selected and not on_knob:
            self.toggled.emit(node)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        node = self.selected if by_key else self._node_at(event.pos())[0]
        if node is not None and (centre := self.centre_of(node)) is not None:
            self.clicked.emit(node)
            self.menu_requested.emit(
                node, self.viewport().mapToGlobal(centre) if by_key else event.globalPos()
            )

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.angleDelta().y():
            self.zoom_by(1.2 ** (event.angleDelta().y() / 120), event.position().toPoint())

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent) or self.chart is None or self._cards is None:
            return super().viewportEvent(event)
        point, node = self.mapToScene(event.pos()), self._node_at(event.pos())[0]
        if node is None:
            near = (node for node in self._in_view(QRectF(point, point)) if node)
            marks = [mark for node in near for mark in self.chart.edge(self.arrangement, node)]
        else:
            point -= rectangle(self.arrangement.frames[node]).topLeft()
            marks = self._cards.marks(node, node in self.arrangement.opened)
        if self.zoom > _CLOSEST_FIT and (compound := point_at(marks, point.x(), point.y(), 2)):
            self._tips.show_compound(event.globalPos(), *compound)
        else:
            self._tips.show_target(event.globalPos(), target_at(marks, point.x(), point.y()))
        return True

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self.repaint_tree()
        super().changeEvent(event)
