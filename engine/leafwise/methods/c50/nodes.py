"""A tree while it is grown and pruned, and how weighted compounds pass through its tests."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.methods.c50.tally import Bins
from leafwise.models.c50 import C50Tree
from leafwise.progress import Progress

#: A fraction of a compound lighter than this is not followed further.
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True, eq=False)
class Training:
    """What all the trees of one fit share."""

    bins: Bins
    y: Ints
    classes: int
    min_leaf: float
    progress: Progress


@dataclass(slots=True, eq=False)
class Test:
    descriptor: int
    branches: int
    threshold: float
    #: For a categorical descriptor, the branch of each level. Those that the node lacks share a last one.
    routes: Ints | None

    def divide(self, bins: Bins, rows: Ints, weights: Floats) -> list[tuple[Ints, Floats]]:
        """Return, for each branch, positions in ``rows`` and their weights there.

        A compound without a value enters every branch, in proportion to the weight of those with one.
        """
        values = bins.column(self.descriptor)[rows]
        if self.routes is None:
            if not bins.gaps[self.descriptor]:
                above = values > self.threshold
                low, high = (~above).nonzero()[0], above.nonzero()[0]
                return [(low, weights[low]), (high, weights[high])]
            takes = [values <= self.threshold, values > self.threshold]
            unknown = np.isnan(values).nonzero()[0]
        else:
            branch = np.append(self.routes, -1)[np.fmin(values, len(self.routes)).astype(np.intp)]
            takes = [branch == index for index in range(self.branches)]
            unknown = (branch < 0).nonzero()[0]
        parts = [(known, weights[known]) for known in (taken.nonzero()[0] for taken in takes)]
        if len(unknown):
            sums = [np.add.reduce(part) for _, part in parts]
            whole = weights[unknown] / (sum(sums) or 1)
            for index, (known, part) in enumerate(parts):
                shared = whole * sums[index]
                kept = shared > _NEGLIGIBLE
                parts[index] = np.concatenate([known, unknown[kept]]), np.concatenate([part, shared[kept]])
        return parts


@dataclass(slots=True, eq=False)
class Node:
    rows: Ints
    weights: Floats
    #: The weight of each class.
    counts: list[float]
    test: Test | None = None
    children: list[Node] = field(default_factory=list)
    #: The errors of the subtree, as the last pass over the tree counted them.
    errors: float = 0.0

    @classmethod
    def of(cls, training: Training, rows: Ints, weights: Floats) -> Node:
        return cls(rows, weights, np.bincount(training.y[rows], weights, training.classes).tolist())

    @property
    def weight(self) -> float:
        return sum(self.counts)

    @property
    def errors_as_leaf(self) -> float:
        return sum(self.counts) - max(self.counts)

    @property
    def majority(self) -> int:
        return self.counts.index(max(self.counts))

    def absorb(self, other: Node) -> None:
        self.rows = np.concatenate([self.rows, other.rows])
        self.weights = np.concatenate([self.weights, other.weights])
        self.counts = [own + added for own, added in zip(self.counts, other.counts, strict=True)]

    def make_leaf(self) -> None:
        self.test, self.children = None, []

    def subtree(self) -> list[Node]:
        """Return this node and all below it, breadth first."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
        return nodes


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
