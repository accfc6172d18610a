"""What is known about each node of a tree: its compounds, rule, accuracy and importances."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.cached import cached_property
from leafwise.explain.rules import describe_condition, describe_rule, rule_of, tidy
from leafwise.models.base import Importances
from leafwise.models.tree import Tree
from leafwise.tabular import format_cell
from leafwise.validation.metrics import score
from leafwise.validation.run import Run

#: A leaf with fewer distinct compounds than this is too small to trust.
SMALL_LEAF = 15
#: How many descriptors a leaf's bar chart shows.
TOP_DESCRIPTORS = 7
#: A descriptor is locally important with at least this share in the leaf, and this many times its global one.
_LOCAL_SHARE, _LOCAL_FACTOR = 0.05, 2.0

VALIDATION_NOTE = (
    "Each fold grows its own tree, so a leaf's validated figures are those of the held-out predictions "
    "of the compounds that the final tree puts in it."
)


@dataclass(frozen=True, eq=False)
class NodeSummary:
    """One node. Everything is computed when first asked for, since a tree may have thousands."""

    run: Run
    #: With its thresholds as they are printed; see `tidy`.
    tree: Tree
    node: int
    #: Indices into the run's dataset, and into its test set.
    rows: Ints
    test_rows: Ints
    #: Of the leaf's own model, or of the whole model at the root.
    importances: Importances | None
    #: The rise in held-out error, by the groups of ``run.held_out_importance``.
    held_out: Importances | None
    global_importances: Importances | None

    @property
    def is_leaf(self) -> bool:
        return not self.tree.children[self.node]

    @property
    def number(self) -> int:
        """The leaf's number, from 1; 0 for a split."""
        return int(self.tree.leaf_numbers[self.node])

    @cached_property
    def title(self) -> str:
        if self.is_leaf:
            return f"Leaf {self.number}"
        if self.node == 0:
            return "All compounds"
        first = last = self.node
        while self.tree.children[first]:
            first = self.tree.children[first][0]
        while self.tree.children[last]:
            last = self.tree.children[last][-1]
        return f"Leaves {self.tree.leaf_numbers[first]}–{self.tree.leaf_numbers[last]}"

    @cached_property
    def rule(self) -> tuple[str, ...]:
        """One phrase for each descriptor on the path; empty at the root."""
        return tuple(describe_rule(rule_of(self.tree, self.node), self.run.dataset.descriptors))

    @property
    def tested(self) -> tuple[int, ...]:
        """The descriptor of each phrase of `rule`."""
        return tuple(clause.descriptor for clause in rule_of(self.tree, self.node))

    @property
    def rule_text(self) -> str:
        return " and ".join(self.rule) or "all compounds"

    @property
    def edge(self) -> str:
        """The condition on the edge into the node, without the descriptor's name."""
        edge = self.tree.conditions[self.node]
        return describe_condition(edge, self.run.dataset.descriptors, named=False) if edge else ""

    @property
    def y(self) -> Floats:
        return self.run.dataset.y[self.rows]

    @property
    def counts(self) -> Ints:
        """In classification, the number of compounds of each class."""
        return np.bincount(self.y.astype(int), minlength=len(self.run.dataset.endpoint.classes))

    @cached_property
    def value(self) -> float:
        """The tree's mean endpoint at this node, or the index of its class."""
        scores = self.tree.value[[self.node]]
        if not self.run.dataset.endpoint.classes:
            return float(scores[0, 0])
        return float(self.run.model.decide(scores)[0])

    @property
    def outcome(self) -> str:
        """The mean or the class in words: "mean -2.31", or "RB (87%)" with its share of the compounds."""
        endpoint = self.run.dataset.endpoint
        if not endpoint.classes:
            return f"mean {format_cell(self.value)} {endpoint.unit}".strip()
        label = int(self.value)
        share = f" ({self.counts[label] / len(self.rows):.0%})" if len(self.rows) else ""
        return endpoint.classes[label] + share

    @cached_property
    def training(self) -> dict[str, float]:
        return score(self.run, "training", self.rows)

    @cached_property
    def validation(self) -> dict[str, float]:
        """Empty without validation. See `VALIDATION_NOTE`."""
        return score(self.run, "validation", self.rows)

    @cached_property
    def test(self) -> dict[str, float]:
        return score(self.run, "test", self.test_rows)

    @property
    def too_small(self) -> bool:
        return len(np.unique(self.run.dataset.groups[self.rows])) < SMALL_LEAF

    @property
    def top_descriptors(self) -> tuple[int, ...]:
        return ranked(self.importances, TOP_DESCRIPTORS)

    @property
    def locally_important(self) -> tuple[int, ...]:
        """The top descriptors that matter much more here than over all compounds."""
        if self.importances is None or self.global_importances is None:
            return ()
        local, overall = self.importances.values, self.global_importances.values
        return tuple(
            i for i in self.top_descriptors if local[i] >= max(_LOCAL_SHARE, _LOCAL_FACTOR * overall[i])
        )


def summarise_nodes(run: Run, tree: Tree | None = None) -> tuple[NodeSummary, ...]:
    """Return a summary for each node of ``tree``: by default the run's readable tree, if it has one."""
    tree = run.model.readable_tree() if tree is None else tree
    return () if tree is None else _summaries(run, tree)


@lru_cache(maxsize=3)
def _summaries(run: Run, tree: Tree) -> tuple[NodeSummary, ...]:
    """Remembered, since each figure of each leaf asks, and sorting the compounds is the slow part."""
    own, overall = run.model.readable_tree(), run.model.importances()
    local: dict[int, Importances | None] = {0: overall}
    held_out: dict[int, Importances] = {}
    if own is not None and tree.conditions == own.conditions:
        local |= run.model.leaf_importances()
        if run.held_out_importance:
            held_out = {**run.held_out_importance.leaves, 0: run.held_out_importance.overall}
    worded, rows = tidy(run, tree), tree.members(run.dataset.X)
    test_rows = [np.arange(0)] * len(tree) if run.test_set is None else tree.members(run.test_set.X)
    return tuple(
        NodeSummary(
            run, worded, node, rows[node], test_rows[node], local.get(node), held_out.get(node), overall
        )
        for node in range(len(tree))
    )


def summarise_leaves(run: Run, tree: Tree | None = None) -> tuple[NodeSummary, ...]:
    """Return the summaries of the leaves alone, from left to right."""
    return tuple(summary for summary in summarise_nodes(run, tree) if summary.is_leaf)


def ranked(importances: Importances | None, count: int | None = None) -> tuple[int, ...]:
    """Return the indices of the largest importances above zero, largest first."""
    if importances is None:
        return ()
    order = np.argsort(-importances.values, kind="stable")[:count]
    return tuple(order[importances.values[order] > 0].tolist())


def leaves_for_range(run: Run, low: float, high: float) -> list[tuple[NodeSummary, float]]:
    """Return the leaves that hold compounds measured from ``low`` to ``high``, each with the share that were.

    The richest leaf comes first. For a class, give its index as both limits.
    """
    shares = [
        (leaf, float(np.mean((leaf.y >= low) & (leaf.y <= high))))
        for leaf in summarise_leaves(run)
        if len(leaf.rows)
    ]
    return sorted((pair for pair in shares if pair[1]), key=lambda pair: (-pair[1], -len(pair[0].rows)))
