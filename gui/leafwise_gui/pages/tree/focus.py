"""What the parts of the page look at: one tree of the selected run, a node of it, and a descriptor."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from leafwise.arrays import Ints
from leafwise.explain.nodes import NodeSummary
from leafwise.figures.tree_layout import TreeChart
from leafwise.validation.run import Part, Run
from leafwise_gui.store import Store


def has_tree(run: Run) -> bool:
    return run.model.readable_tree() is not None or run.model.tree_count() > 0


class Focus(QObject):
    """The store knows the node of a run's own tree. That of an ensemble's member is known only here."""

    tree_changed = Signal()
    node_changed = Signal()
    descriptor_changed = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self.chart: TreeChart | None = None
        #: Whether the tree is one of an ensemble.
        self.is_member = False
        self.descriptor: int | None = None
        self._member_node: int | None = None
        store.node_changed.connect(self.node_changed)

    @property
    def selected(self) -> int | None:
        node = self._member_node if self.is_member else self._store.node
        return node if self.chart and node is not None and node < len(self.chart.nodes) else None

    @property
    def node(self) -> NodeSummary | None:
        """The selected node, or else the root."""
        return self.chart.nodes[self.selected or 0] if self.chart else None

    @property
    def marked(self) -> tuple[Ints, Part]:
        """The selected compounds; none where they are just those of the node, as that would mark all."""
        rows, part, node = np.array(self._store.compounds, dtype=int), self._store.compounds_part, self.node
        return rows[:0] if node and part != "test" and np.array_equal(rows, node.rows) else rows, part

    def show_chart(self, chart: TreeChart | None, is_member: bool) -> None:
        if not (chart and self.chart and chart.tree is self.chart.tree):
            self._member_node = self.descriptor = None
        self.chart, self.is_member = chart, is_member
        for signal in (self.tree_changed, self.node_changed, self.descriptor_changed):
            signal.emit()

    def choose_node(self, node: int | None) -> None:
        """Select a node, and its compounds everywhere."""
        if self.chart is None:
            return
        if self.is_member:
            self._member_node = node
            self.node_changed.emit()
        else:
            self._store.select_node(node)
        self._store.select_compounds(self.chart.nodes[node].rows.tolist() if node else ())

    def choose_descriptor(self, descriptor: int | None) -> None:
        self.descriptor = descriptor
        self.descriptor_changed.emit()
