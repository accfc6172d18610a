"""The parts of a node's panel."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView

from leafwise.descriptors.depiction import can_highlight
from leafwise.explain.dependence import partial_dependence
from leafwise.explain.nodes import TOP_DESCRIPTORS, VALIDATION_NOTE, NodeSummary, ranked
from leafwise.figures.explanations import dependence_figure
from leafwise.figures.importance import held_out_figure, importance_figure
from leafwise.figures.marks import Figure
from leafwise.figures.nodes import node_accuracy_figure, node_scores
from leafwise.progress import Progress
from leafwise.validation.permutation import with_held_out_importance
from leafwise_gui.drawing import FigureView
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.compare.analysis import Analysis
from leafwise_gui.pages.tree.focus import Focus
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import Choice, column, holder, label, row, tip
from leafwise_gui.widgets.compounds import CompoundGrid
from leafwise_gui.widgets.grid import GridView

#: In points: two figures then fit into the panel on a small screen.
_TALLEST = 138
_KINDS = (("own", "The model's own (impurity)"), ("held out", "Held-out (permutation)"))
_HELD_OUT = (
    "Shuffles each descriptor, together with those that are correlated with it, and measures how much worse "
    "unseen compounds are predicted. Unlike impurity, this does not favour descriptors with many values."
)
_MEMBER = "These are the whole model's predictions for the compounds that this one tree puts here."
_NARROW = " A leaf spans a narrow range, which lowers R²; compare leaves by RMSE."
_UNVALIDATED = "Nothing was held out. The model has seen these compounds, so these figures flatter it."


def _chart(store: Store) -> FigureView:
    view = FigureView(store.jobs)
    view.fit_height(tallest=_TALLEST)
    return view


class Importances(Page):
    """The bars, and below them which way the clicked one acts."""

    def __init__(self, store: Store, focus: Focus) -> None:
        super().__init__(store)
        self._focus = focus
        self.kind = Choice("Kind of importance", _KINDS)
        self.kind.setMinimumContentsLength(24)
        self.bars, self.dependence = _chart(store), _chart(store)
        self.bars.descriptor_clicked.connect(self._toggle)
        self.note = label("", "muted", wrap=True)
        self.note.setContentsMargins(10, 0, 6, 0)
        self.analysis = Analysis(
            store,
            "held_out_importance",
            "Held-out importances",
            _HELD_OUT,
            "Measure",
            lambda: with_held_out_importance,
        )
        kind = row(self.kind, None, margin=4)
        self.setLayout(column(kind, self.bars, self.analysis, self.note, self.dependence, spacing=2))
        self.follow(
            self._show_bars, focus.node_changed, focus.descriptor_changed, self.kind.currentIndexChanged
        )
        self.follow(self._find_dependence, focus.node_changed, focus.descriptor_changed)

    def _toggle(self, descriptor: int) -> None:
        self._focus.choose_descriptor(None if descriptor == self._focus.descriptor else descriptor)

    def _show_bars(self) -> None:
        if (node := self._focus.node) is None:
            return
        run, held_out = node.run, self.kind.value != "own"
        local = node.held_out if held_out else node.importances
        figure = (held_out_figure if held_out else importance_figure)(
            run, node.node if local else None, TOP_DESCRIPTORS
        )
        self.bars.set_figure(
            figure.reworded(f"{figure.title} over all compounds")
            if figure and node.node and not local
            else figure
        )
        self.bars.setVisible(figure is not None)
        wanted = held_out and run.held_out_importance is None
        obstacle = _obstacle(node) if wanted else ""
        self.analysis.setVisible(wanted and not obstacle)
        if figure is not None:
            self.note.setText("Click a bar to see which way the descriptor acts here.")
        else:
            self.note.setText(obstacle if wanted else "No descriptor tells these compounds apart.")
        self.note.setVisible(bool(self.note.text()) and (figure is None or self._focus.descriptor is None))

    def _find_dependence(self) -> None:
        node, descriptor, jobs = self._focus.node, self._focus.descriptor, self.store.jobs
        self.bars.set_descriptor(descriptor)
        jobs.cancel(jobs.find(self))
        if node is None or descriptor is None or self._focus.chart is None:
            self._show_dependence(None)
            return
        dependence = partial(partial_dependence, node.run, descriptor, node.node, self._focus.chart.tree)

        def describe(_: Progress) -> Figure | None:
            found = dependence()
            figure = dependence_figure(node.run, found)
            return figure and figure.reworded(found.sentence(node))

        self.dependence.setEnabled(False)
        jobs.run(describe, self._show_dependence, key=self, owner=self)

    def _show_dependence(self, figure: Figure | None) -> None:
        self.dependence.set_figure(figure)
        self.dependence.setEnabled(True)
        self.dependence.setVisible(figure is not None)


def _obstacle(node: NodeSummary) -> str:
    if node.run.pending:
        return "This can be measured when validation has finished."
    if node.run.hand_edited and node.run.test_set is None:
        return "A hand-edited tree has no held-out compounds without a test set."
    return ""


class Accuracy(Page):
    def __init__(self, store: Store, focus: Focus) -> None:
        super().__init__(store)
        self._focus = focus
        self.plot, self.table = _chart(store), GridView(store)
        self.plot.compounds_selected.connect(store.select_compounds)
        self.table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.horizontalHeader().setSortIndicatorShown(False)
        self.note = label("", "muted", wrap=True)
        self.setLayout(column(self.plot, column(self.table, self.note, spacing=6, margin=6), spacing=0))
        self.follow(self._refresh, focus.node_changed)
        self.follow(
            lambda: self.plot.set_selection(*focus.marked), focus.node_changed, store.compounds_changed
        )

    def _refresh(self) -> None:
        if (node := self._focus.node) is None:
            return
        figure = None if node.run.pending else node_accuracy_figure(node)
        self.plot.set_figure(figure)
        for widget in (self.plot, self.table):
            widget.setVisible(figure is not None)
        if figure is not None:
            header = self.table.horizontalHeader()
            self.table.set_grid(grid := node_scores(node), header_tips={"n": "The number of compounds"})
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
            self.table.setFixedHeight(
                header.sizeHint().height() + len(grid.rows) * self.table.rowHeight(0) + 2
            )
        self.note.setText(self._note(node))

    def _note(self, node: NodeSummary) -> str:
        if node.run.pending:
            return "The accuracy appears here when validation has finished."
        if len(node.run.parts) == 1:
            return _UNVALIDATED
        if not node.node:
            return ""
        if self._focus.is_member:
            return _MEMBER
        return (
            VALIDATION_NOTE * bool(node.run.validation) + _NARROW * (not node.run.dataset.endpoint.classes)
        ).strip()


class Compounds(Page):
    """The node's structures, with the atoms of a fragment marked."""

    def __init__(self, store: Store, focus: Focus) -> None:
        super().__init__(store)
        self._focus = focus
        self.grid = CompoundGrid(store)
        self.fragment = Choice("Atoms to mark", chosen=self.grid.set_highlight)
        self.fragment.setToolTip(tip("Marks the atoms that a descriptor of the rule or of the bars counts"))
        self._marking = holder(row(label("Mark the atoms of", "muted"), (self.fragment, 1)))
        self.setLayout(column((self.grid, 1), self._marking, spacing=6, margin=6))
        self._listed: NodeSummary | None = None
        self.follow(self._show_compounds, focus.node_changed, store.compounds_changed)
        self.follow(self._offer_fragments, focus.node_changed, focus.descriptor_changed)

    def _show_compounds(self) -> None:
        """List the node's compounds, or those of them that were selected in a plot."""
        node, (rows, part) = self._focus.node, self._focus.marked
        if node is self._listed and self.store.compounds == self.grid.tiles.picked:
            return
        self._listed = node
        if node is None:
            self.grid.show_compounds(None)
        elif len(chosen := np.intersect1d(rows, node.test_rows if part == "test" else node.rows)):
            self.grid.show_compounds(node.run, chosen, part, title=f"{len(chosen):,} selected")
        else:
            self.grid.show_compounds(node.run, node.rows)

    def _offer_fragments(self) -> None:
        if (node := self._focus.node) is None:
            return
        dataset, clicked = node.run.dataset, self._focus.descriptor
        leading = ranked(node.importances or node.global_importances, TOP_DESCRIPTORS)
        indices = dict.fromkeys((*node.tested, *leading, *([] if clicked is None else [clicked])))
        descriptors = {index: dataset.descriptors[index] for index in indices}
        names = {
            index: each.name
            for index, each in descriptors.items()
            if dataset.recipe.notation == "smiles" and can_highlight(each.name)
        }
        self.fragment.offer([("", "Nothing"), *((name, name) for name in names.values())])
        if clicked is not None:
            self.fragment.show_value(names.get(clicked, ""))
        self.grid.set_highlight(self.fragment.value)
        self._marking.setVisible(bool(names))
