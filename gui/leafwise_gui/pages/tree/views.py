"""The other views of a tree: all its leaves, its rules, and the stability of its top splits."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QTabBar

from leafwise.explain.listing import rules_grid, rules_text
from leafwise.explain.stability import split_stability
from leafwise.figures.importance import heat_map_figure, leaves_figure
from leafwise.figures.nodes import stability_figure
from leafwise.files import replacing
from leafwise.progress import Progress
from leafwise.tabular import Grid
from leafwise.validation.run import Run
from leafwise_gui import dialogs
from leafwise_gui.drawing import FigureView
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.tree.focus import Focus
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import button, card, column, label, row
from leafwise_gui.widgets.grid import GridView
from leafwise_gui.widgets.status import ShortLabel

#: Wrapping the rules of more leaves than this would stall the window, so they stay on one line.
_MOST_WRAPPED = 150
_NARROWEST_RULE = 340


class AllLeaves(Page):
    def __init__(self, store: Store, focus: Focus) -> None:
        super().__init__(store)
        self._focus = focus
        self.form = QTabBar(expanding=False)
        self.charts, self.heat_map = (
            FigureView(store.jobs, empty="No leaf has importances.") for _ in range(2)
        )
        self.caption = label("", "muted", wrap=True)
        self.caption.setContentsMargins(10, 0, 10, 4)
        forms = QStackedWidget()
        for title, view in (("Bar charts", self.charts), ("Heat map", self.heat_map)):
            self.form.addTab(title)
            forms.addWidget(view)
            view.node_clicked.connect(focus.choose_node)
            view.descriptor_clicked.connect(focus.choose_descriptor)
        self.form.currentChanged.connect(forms.setCurrentIndex)
        self.setLayout(column(card(self.form, (forms, 1), self.caption, spacing=2, margin=4)))
        self.follow(self._refresh, focus.tree_changed, self.form.currentChanged)
        self.follow(self._show_node, focus.node_changed)

    @staticmethod
    def applies(run: Run) -> bool:
        return len(run.model.leaf_importances()) > 1

    def _refresh(self) -> None:
        view, describe = ((self.charts, leaves_figure), (self.heat_map, heat_map_figure))[
            self.form.currentIndex()
        ]
        view.set_figure(figure := describe(self._focus.chart.run) if self._focus.chart else None)
        self.caption.setText(f"{figure.caption} Click a leaf to read it." if figure else "")

    def _show_node(self) -> None:
        for view in (self.charts, self.heat_map):
            view.set_node(self._focus.selected)


class Rules(Page):
    def __init__(self, store: Store, focus: Focus) -> None:
        super().__init__(store)
        self._focus = focus
        self.table = GridView(store)
        self.table.setSelectionMode(GridView.SelectionMode.SingleSelection)
        self.table.rows_selected.connect(self._choose)
        self.table.horizontalHeader().sectionResized.connect(
            lambda place, *_: self._wrap() if place == 1 else None
        )
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._wrap)
        self.copy_text = button(
            "Copy as text", self._copy_text, "link", "Copy the rules as IF … THEN paragraphs"
        )
        self.save_text = button(
            "Save as text…", self._save_text, "link", "Save the rules as IF … THEN paragraphs"
        )
        title = ShortLabel("Each rule selects exactly its leaf's compounds", "heading")
        heading = row((title, 1), self.copy_text, self.save_text, self.table.buttons(), spacing=2)
        self.setLayout(column(card(heading, (self.table, 1), spacing=4, margin=8)))
        self.follow(self._refresh, focus.tree_changed)
        self.follow(self._show_node, focus.node_changed)

    def _refresh(self) -> None:
        self.table.set_grid(Grid("Rules", (), ()))
        self.store.jobs.cancel(self.store.jobs.find(self))
        if chart := self._focus.chart:
            self.store.jobs.run(lambda _: rules_grid(chart.run, chart.tree), self._show, key=self, owner=self)

    def _show(self, grid: Grid) -> None:
        self.table.set_grid(grid)
        self.table.setWordWrap(len(grid.rows) <= _MOST_WRAPPED)
        self._widen()
        self._wrap()
        self._show_node()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._widen()

    def _widen(self) -> None:
        """Give the rules all the room that is left, and let other columns scroll rather than squeeze them."""
        table = self.table
        taken = (
            table.horizontalHeader().length()
            - table.columnWidth(1)
            + table.verticalScrollBar().sizeHint().width()
        )
        table.setColumnWidth(1, max(table.width() - taken - 4, _NARROWEST_RULE))

    def _wrap(self) -> None:
        least = self.table.verticalHeader().defaultSectionSize()
        # Qt's own estimate leaves out the cell's padding, and so cuts rules short.
        room, metrics = QRect(0, 0, self.table.columnWidth(1) - 20, 0), self.table.fontMetrics()
        for place, cells in enumerate(self.table.as_grid().rows if self.table.wordWrap() else ()):
            needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, str(cells[1])).height()
            self.table.setRowHeight(place, max(needed + 10, least))

    def _show_node(self) -> None:
        node = self._focus.node
        self.table.select_rows([node.number - 1] if node and node.is_leaf else [])

    def _choose(self, rows: list[int]) -> None:
        if rows and self._focus.chart:
            self._focus.choose_node(self._focus.chart.tree.leaves[rows[0]])

    def _copy_text(self) -> None:
        if chart := self._focus.chart:
            self.store.jobs.run(
                lambda _: rules_text(chart.run, chart.tree), self._copied, key="copy", owner=self
            )

    def _copied(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.store.notified.emit("Copied the rules.")

    def _save_text(self) -> None:
        def write(path: Path, _: Progress) -> None:
            with replacing(path) as draft:
                draft.write_text(text(), encoding="utf-8")

        chart = self._focus.chart
        if chart and (path := dialogs.choose_save(self, "Save rules", "Rules", {".txt": "Text file"})):
            text = partial(rules_text, chart.run, chart.tree)
            saved = f"Saved {path.name}."
            self.store.jobs.run(
                partial(write, path),
                lambda _: self.store.notified.emit(saved),
                title="Saving the rules",
                saves=True,
            )


class Stability(Page):
    def __init__(self, store: Store, focus: Focus) -> None:
        super().__init__(store)
        self._focus = focus
        self.figure = FigureView(store.jobs)
        self.figure.fit_height()
        self.figure.node_clicked.connect(focus.choose_node)
        self.sentences, self.caption = label(wrap=True), label("", "muted", wrap=True)
        words = column(self.sentences, self.caption, spacing=14, margin=10)
        self.setLayout(column(card(self.figure, words, None, margin=4)))
        self.follow(self._refresh, focus.tree_changed)

    @staticmethod
    def applies(run: Run) -> bool:
        return run.pending or bool(run.top_splits)

    def _refresh(self) -> None:
        if (chart := self._focus.chart) is None:
            return
        self.figure.set_figure(figure := stability_figure(chart.run))
        self.figure.setVisible(figure is not None)
        self.sentences.setText("\n\n".join(split.sentence for split in split_stability(chart.run)))
        absent = (
            "This appears when validation has finished."
            if chart.run.pending
            else "This needs a split and a cross-validation."
        )
        self.caption.setText(figure.caption if figure else absent)
