"""A tree while it is grown and pruned, and how weighted compounds pass through its tests."""

from __future__ import annotations

from dataclasses import dataclass, replace
from operator import add

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.methods.c50.entropy import ROUNDING
from leafwise.methods.c50.tally import Bins
from leafwise.models.c50 import C50Tree
from leafwise.progress import Progress

#: A lighter fraction of a compound is not followed further: the tally would take its cells for empty.
_NEGLIGIBLE = 10 * ROUNDING


@dataclass(frozen=True, eq=False)
class Training:
    """What all the trees of one fit share."""

    bins: Bins
    y: Ints
    classes: int
    min_leaf: float
    progress: Progress

    def counts(self, rows: Ints, weights: Floats) -> list[float]:
        """Return the weight of each class."""
        counts: list[float] = np.bincount(self.y[rows], weights, self.classes).tolist()
        return counts


@dataclass(slots=True, eq=False)
class Test:
    descriptor: int
    branches: int
    threshold: float
    #: For a categorical descriptor, the branch of each level. Those that the node lacks share a last one.
    routes: Ints | None

    def divide(
        self, bins: Bins, rows: Ints, weights: Floats, held: list[Node] | None = None
    ) -> list[tuple[Ints, Floats]]:
        """Return the rows of each branch and their weights there.

        A compound without a value enters every branch, in proportion to the weight of those with one,
        counting what the branches already hold.
        """
        values = bins.column(self.descriptor)[rows]
        if self.routes is None:
            low, high = (values <= self.threshold).nonzero()[0], (values > self.threshold).nonzero()[0]
            parts = [(rows[low], weights[low]), (rows[high], weights[high])]
            if len(low) + len(high) == len(rows):
                return parts
            (unknown,) = np.isnan(values).nonzero()
        else:
            # One radix sort puts the unknowns last, and the branches in order before them.
            branch = self.routes[values]
            if bins.gaps[self.descriptor]:
                (unknown,) = (values < 0).nonzero()
                branch[unknown] = self.branches
            order = branch.astype(np.min_scalar_type(self.branches)).argsort(kind="stable")
            sorted_rows, sorted_weights, start, parts = rows[order], weights[order], 0, []
            for size in np.bincount(branch, minlength=self.branches).tolist()[: self.branches]:
                parts.append((sorted_rows[start : start + size], sorted_weights[start : start + size]))
                start += size
            if start == len(rows):
                return parts
        sums = [float(np.add.reduce(part)) if len(part) else 0.0 for _, part in parts]
        if held:
            sums = [new + node.weight for new, node in zip(sums, held, strict=True)]
        rows, weights = rows[unknown], weights[unknown] / (sum(sums) or 1)
        lightest = weights.item(weights.argmin())
        for index, (known, part) in enumerate(parts):
            if share := sums[index]:
                entering, fractions = rows, weights * share
                if lightest * share <= _NEGLIGIBLE:
                    entering, fractions = rows[fractions > _NEGLIGIBLE], fractions[fractions > _NEGLIGIBLE]
                parts[index] = np.concatenate([known, entering]), np.concatenate([part, fractions])
        return parts


class Node:
    """Some weighted compounds, and the test that divides them, if any."""

    __slots__ = ("children", "counts", "errors", "errors_as_leaf", "rows", "test", "weight", "weights")

    def __init__(self, training: Training, rows: Ints, weights: Floats) -> None:
        self.test: Test | None = None
        self.children: list[Node] = []
        #: The errors of the subtree, as the last pass over the tree counted them.
        self.errors = 0.0
        self.hold(rows, weights, training.counts(rows, weights))

    def hold(self, rows: Ints, weights: Floats, counts: list[float]) -> None:
        """Take these compounds in place of the present ones. ``counts`` is the weight of each class."""
        self.rows, self.weights, self.counts = rows, weights, counts
        self.weight = sum(counts)
        self.errors_as_leaf = self.weight - max(counts)

    @property
    def majority(self) -> int:
        return self.counts.index(max(self.counts))

    def absorb(self, other: Node) -> None:
        self.hold(*gathered([self, other]), list(map(add, self.counts, other.counts)))

    def make_leaf(self) -> None:
        self.test, self.children = None, []

    def subtree(self) -> list[Node]:
        """Return this node and all below it, breadth first."""
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return nodes


def gathered(nodes: list[Node]) -> tuple[Ints, Floats]:
    """Return the rows and weights of some nodes together."""
    if len(nodes) == 1:
        return nodes[0].rows, nodes[0].weights
    return np.concatenate([node.rows for node in nodes]), np.concatenate([node.weights for node in nodes])


def tidy_categories(root: Node) -> None:
    """At each categorical split, join the leaves that choose one class, and remove the empty branches."""
    for node in reversed(root.subtree()):
        if node.test is None or node.test.routes is None:
            continue
        kept: list[Node] = []
        places = np.full(len(node.children), -1)
        leaves: dict[int, int] = {}
        for branch, child in enumerate(node.children):
            if len(child.rows):
                places[branch] = len(kept) if child.test else leaves.setdefault(child.majority, len(kept))
                if places[branch] == len(kept):
                    kept.append(child)
                else:
                    kept[places[branch]].absorb(child)
        # Levels that no compound here has go where they are likeliest to get the node's own class.
        heaviest = max(kept, key=lambda child: (child.majority == node.majority, child.weight))
        places[places < 0] = leaves.get(node.majority, kept.index(heaviest))
        node.test, node.children = (
            replace(node.test, branches=len(kept), routes=places[node.test.routes]),
            kept,
        )
        if len(kept) == 1:
            node.test, node.children = kept[0].test, kept[0].children


def freeze(root: Node, bins: Bins) -> C50Tree:
    """Return the finished tree, with each threshold lowered to a value that a training compound has."""
    nodes = root.subtree()
    branches, descriptor, levels = np.zeros((3, len(nodes)), dtype=np.int32)
    threshold = np.zeros(len(nodes))
    routes: list[int] = []
    for index, node in enumerate(nodes):
        if test := node.test:
            branches[index], descriptor[index] = test.branches, test.descriptor
            if test.routes is None:
                values = bins.distinct[test.descriptor]
                threshold[index] = values[values.searchsorted(np.float64(test.threshold), "right") - 1]
            else:
                levels[index] = len(test.routes)
                routes += test.routes.tolist()
    weights = np.array([node.counts for node in nodes])
    return C50Tree(branches, descriptor, threshold, levels, np.array(routes, dtype=np.int32), weights)
