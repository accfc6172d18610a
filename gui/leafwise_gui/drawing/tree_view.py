"""A tree in the window: which splits are open, which node is selected, and the controls that change them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from leafwise.arrays import Ints
from leafwise.figures.layout import lay_out
from leafwise.figures.marks import TWO_COLUMNS_MM, Figure
from leafwise.figures.tree import shown_tree, tree_pages
from leafwise.figures.tree_layout import Arrangement, TreeChart
from leafwise.models.tree import Tree
from leafwise.validation.run import Run
from leafwise_gui.drawing.exporting import ExportButtons
from leafwise_gui.drawing.painting import current_theme, paint, paint_sheet, rectangle
from leafwise_gui.drawing.tree_canvas import LEGIBLE, MARGIN, TreeCanvas
from leafwise_gui.jobs import Jobs
from leafwise_gui.widgets.basics import Choice, button, column, label, row

#: A tree with more nodes × compounds than this is prepared in the background.
_QUICK = 400_000
_ZOOM_STEP = 1.3
#: Opening a branch shrinks the tree no further than this.
_SMALLEST = LEGIBLE * 0.8
_TO_FIT, _BY_HAND = "fit", "hand"


class _Legend(QWidget):
    _SCALE = 1.5

    def __init__(self) -> None:
        super().__init__()
        self._figure = Figure("")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_legend(self, chart: TreeChart | None) -> None:
        self._figure = Figure("", legend=chart.cards.legend if chart else ())
        self.resizeEvent(None)
        self.update()

    def resizeEvent(self, event: object) -> None:
        self._page = lay_out(self._figure, self.width() / self._SCALE)
        self.setFixedHeight(round(max(self._page.height, 20) * self._SCALE))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.scale(self._SCALE, self._SCALE)
            paint(painter, self._page.marks, current_theme())


class TreeView(QWidget):
    node_selected = Signal(int)
    #: A node, and the place on the screen for its menu.
    menu_requested = Signal(int, QPoint)
    #: `chart` has changed, which for a large tree is some time after `set_tree`.
    chart_changed = Signal()

    def __init__(self, jobs: Jobs | None = None, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._jobs = jobs = jobs or Jobs(parent=self)
        self._run: Run | None = None
        self._tree: Tree | None = None
        self._selection: tuple[Ints, str] = (np.zeros(0, dtype=int), "training")
        #: The splits to open, hidden ones among them; None opens as many as can be read.
        self._opened: frozenset[int] | None = None

        self.canvas = TreeCanvas(jobs)
        self.canvas.clicked.connect(self._choose)
        self.canvas.toggled.connect(self.toggle)
        self.canvas.menu_requested.connect(self.menu_requested)
        self.canvas.installEventFilter(self)
        self.canvas.viewport().installEventFilter(self)
        self.setFocusProxy(self.canvas)
        self._legend = _Legend()
        self.depth_choice = Choice("Depth", chosen=self._depth_chosen)
        self.depth_choice.setMinimumContentsLength(11)
        self.fit_button = button("Fit", self.fit, "link", "Show all that is open (Home)")
        self.zoom_out = button(
            "−", partial(self.canvas.zoom_by, 1 / _ZOOM_STEP), "link", "Zoom out (−, or the wheel)"
        )
        self.zoom_in = button(
            "+", partial(self.canvas.zoom_by, _ZOOM_STEP), "link", "Zoom in (+, or the wheel)"
        )
        for widget, name in ((self.zoom_out, "Zoom out"), (self.zoom_in, "Zoom in")):
            widget.setAccessibleName(name)
            widget.setFixedWidth(28)
        self._buttons = ExportButtons(jobs)
        self.copy_button, self.save_button = self._buttons.copy_button, self._buttons.save_button
        self.copy, self.save = self._buttons.copy, self._buttons.save
        depth = row(label("Depth", "muted"), self.depth_choice, spacing=6, margin=2)
        controls = row(depth, self.zoom_out, self.zoom_in, self.fit_button, None, self._buttons, spacing=2)
        controls.setContentsMargins(4, 0, 0, 0)
        self.setLayout(column(controls, (self.canvas, 1), self._legend, spacing=0, margin=4))
        self._show_chart(None)

    @property
    def chart(self) -> TreeChart | None:
        return self.canvas.chart

    @property
    def node(self) -> int | None:
        return self.canvas.selected

    @property
    def visible_nodes(self) -> list[int]:
        return sorted(self.canvas.arrangement.frames)

    def set_tree(self, run: Run | None, tree: Tree | None = None, name: str = "") -> None:
        """Show a tree of ``run``, by default its readable one. The same tree keeps its view."""
        if run is not None and tree is None:
            tree = run.model.readable_tree()
        if run is self._run and tree is self._tree:
            return
        same = bool(
            run and tree and self._run and self._tree and self.canvas.chart
            and (run.fingerprint, tree.conditions) == (self._run.fingerprint, self._tree.conditions)
        )  # fmt: skip
        self._run, self._tree = run, tree
        self._jobs.cancel(self._jobs.find((id(self), "chart")))
        if not same:
            self.canvas.selected, self.canvas.path, self._opened = None, frozenset(), None
            self.canvas.moved = False
            self._show_chart(None)
        if run is None or tree is None:
            return
        if len(tree) * len(run.dataset) <= _QUICK:
            self._show_chart(TreeChart(run, tree, name))
        else:
            self._jobs.run(
                lambda _: TreeChart(run, tree, name), self._show_chart, key=(id(self), "chart"), owner=self
            )

    def set_node(self, node: int | None) -> None:
        """Select a node without a signal, and bring it into view."""
        node = node if node is not None and self._tree and 0 <= node < len(self._tree) else None
        if node != self.canvas.selected:
            self.canvas.selected = node
            self._reveal(node)
            self.canvas.viewport().update()

    def set_path(self, nodes: Sequence[int]) -> None:
        """Light one compound's way from the root to its leaf."""
        path = frozenset(node for node in nodes if self._tree and 0 <= node < len(self._tree))
        if path != self.canvas.path:
            self.canvas.path = path
            if self._opened is None and not self.canvas.moved:
                self._arrange()
            self._reveal(max(path, default=None))
            self._offer_export()
            self.canvas.repaint_tree()

    def set_selection(self, rows: Ints | None, part: str = "training") -> None:
        """Show on each node how many of the selected compounds pass through it."""
        self._selection = (np.asarray(() if rows is None else rows, dtype=int), part)
        chart, frames = self.canvas.chart, self.canvas.arrangement.frames
        self.canvas.badges = chart.passing(*self._selection, frames) if chart else {}
        self.canvas.viewport().update()

    def fit(self) -> None:
        self.canvas.fit()

    def set_depth(self, depth: int | None) -> None:
        """Open every split above ``depth`` or, with None, as many as can be read in the view."""
        if chart := self.canvas.chart:
            self._opened = None if depth is None else chart.down_to(depth)
            self.depth_choice.show_value(_TO_FIT if depth is None else min(depth, int(chart.depths.max())))
            self.canvas.moved = False
            self._arrange()

    def toggle(self, node: int) -> None:
        """Fold a split, or open it."""
        chart, opened = self.canvas.chart, self._open_now()
        if chart and chart.tree.children[node]:
            self._open(opened ^ {node}, node)
            if self.node is not None and self.node not in self.canvas.arrangement.frames:
                self._choose(node)

    def _open_now(self) -> frozenset[int]:
        return self.canvas.arrangement.opened if self._opened is None else self._opened

    def _open(self, opened: frozenset[int], focus: int) -> None:
        """Change what is open. The tree is fitted anew if it can then be read; or else ``focus`` stays."""
        canvas = self.canvas
        if canvas.chart is None:
            return
        pixel = canvas.centre_of(focus)
        self._opened = opened
        self.depth_choice.show_value(_BY_HAND)
        self._show(canvas.chart.arrange(opened))
        if not canvas.moved and canvas.fitting_zoom >= min(_SMALLEST, canvas.zoom):
            canvas.fit()
        elif frame := canvas.arrangement.frames.get(focus):
            if pixel is None:
                canvas.look_near(focus, canvas.zoom)
            else:
                canvas.look_at(rectangle(frame).center(), pixel, canvas.zoom)
            below = (
                canvas.arrangement.frames.get(child, frame) for child in canvas.chart.tree.children[focus]
            )
            for each in (*below, frame):
                canvas.ensureVisible(rectangle(each), MARGIN, MARGIN)

    def _reveal(self, node: int | None) -> None:
        chart = self.canvas.chart
        if chart is None or node is None:
            return
        if node not in self.canvas.arrangement.frames and self._opened is None and not self.canvas.moved:
            self._arrange()
        if node not in self.canvas.arrangement.frames:
            self._open(self._open_now() | set(chart.tree.path(node)[:-1]), node)
        self.canvas.ensureVisible(rectangle(self.canvas.arrangement.frames[node]), 2, 2)

    def _choose(self, node: int) -> None:
        if node != self.node:
            self.set_node(node)
            self.node_selected.emit(node)

    def _show_chart(self, chart: TreeChart | None) -> None:
        before, new = self.canvas.arrangement, self.canvas.chart is None
        self.canvas.set_chart(chart)
        self._legend.show_legend(chart)
        deepest = int(chart.depths.max()) if chart else 0
        depths = [
            (depth, f"All {depth}" if depth == deepest > 1 else str(depth)) for depth in range(1, deepest + 1)
        ]
        self.depth_choice.offer([(_TO_FIT, "What fits"), *depths, (_BY_HAND, "By hand")])
        for widget in (self.depth_choice, self.zoom_in, self.zoom_out, self.fit_button):
            widget.setEnabled(chart is not None)
        if chart and not new:
            self._show(before)
        else:
            self.depth_choice.show_value(_TO_FIT)
            self._arrange()
        self._offer_export()
        self.chart_changed.emit()

    def _depth_chosen(self, choice: int | str) -> None:
        if choice == _BY_HAND:
            self._opened = self._open_now()
        else:
            self.set_depth(choice if isinstance(choice, int) else None)

    def _arrange(self) -> None:
        canvas, view = self.canvas, self.canvas.viewport()
        if (chart := canvas.chart) is None:
            return
        if self._opened is not None:
            self._show(chart.arrange(self._opened))
            canvas.fit()
            return
        width, height = ((side - 2 * MARGIN) / LEGIBLE for side in (view.width(), view.height()))
        ends = [node for node in (self.node, max(canvas.path, default=None)) if node is not None]
        needed = {above for node in ends for above in chart.tree.path(node)[:-1]}
        shown = chart.overview(width, height)
        if not needed <= shown.opened:
            shown = chart.fitting(width, height, within=shown.opened, first=needed)
        self._show(shown)
        canvas.fit()
        if needed and canvas.zoom < _SMALLEST:
            canvas.look_near(ends[0], _SMALLEST)

    def _show(self, arrangement: Arrangement) -> None:
        self.canvas.set_arrangement(arrangement)
        self.set_selection(*self._selection)
        self._offer_export()

    def _offer_export(self) -> None:
        chart, shown, path = self.canvas.chart, self.canvas.arrangement, tuple(self.canvas.path)
        if chart is None:
            self._buttons.offer({}, None)
            return

        def pages(opened: Collection[int] | None, width_mm: float, most: int | None) -> Sequence[Figure]:
            return tree_pages(chart, width_mm, path, most, opened)

        sources = {"The whole tree": partial(pages, None)}
        if any(chart.tree.children[node] for node in shown.frames.keys() - shown.opened):
            sources = {"The branches that are open": partial(pages, shown.opened), **sources}
        sample = Figure(chart.name, width_mm=TWO_COLUMNS_MM)
        self._buttons.offer(sources, sample, copied=lambda *_: [shown_tree(chart, shown, path)])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and watched is not self.canvas and not self.canvas.moved:
            self._arrange()
        return event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and self._press(event)

    def _press(self, event: QKeyEvent) -> bool:
        chart, key, node = self.canvas.chart, event.key(), self.node
        if chart is None or event.modifiers() & Qt.KeyboardModifier.AltModifier:
            return False
        if key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.canvas.zoom_by(1 / _ZOOM_STEP if key == Qt.Key.Key_Minus else _ZOOM_STEP)
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_0):
            self.fit()
        elif key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.toggle(node or 0)
        elif key not in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right):
            return False
        elif node is None:
            self._choose(0)
        elif node not in self.canvas.arrangement.frames:
            self._choose(max(set(chart.tree.path(node)) & self.canvas.arrangement.frames.keys()))
        elif key == Qt.Key.Key_Up:
            self._choose(max(int(chart.tree.parent[node]), 0))
        elif key == Qt.Key.Key_Down:
            self._choose(next(iter(chart.tree.children[node]), node))
        else:
            self._choose(chart.beside(self.canvas.arrangement, node, 1 if key == Qt.Key.Key_Right else -1))
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        paint_sheet(self)
