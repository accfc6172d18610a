"""A tree while it is grown and pruned, and how weighted compounds pass through its tests."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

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
            takes = [values <= self.threshold, values > self.threshold]
        else:
            branch = np.where(np.isnan(values), -1, self.routes[np.fmax(values, 0).astype(np.intp)])
            takes = [branch == index for index in range(self.branches)]
        parts = [(rows[taken], weights[taken]) for (taken,) in map(np.ndarray.nonzero, takes)]
        if not bins.gaps[self.descriptor] or sum([len(known) for known, _ in parts]) == len(rows):
            return parts
        unknown = np.isnan(values)
        sums = [float(np.add.reduce(part)) if len(part) else 0.0 for _, part in parts]
        if held:
            sums = [new + node.weight for new, node in zip(sums, held, strict=True)]
        rows, weights = rows[unknown], weights[unknown] / (sum(sums) or 1)
        lightest = np.minimum.reduce(weights)
        for index, (known, part) in enumerate(parts):
            if share := sums[index]:
                kept = slice(None) if lightest * share > _NEGLIGIBLE else weights * share > _NEGLIGIBLE
                parts[index] = (
                    np.concatenate([known, rows[kept]]),
                    np.concatenate([part, weights[kept] * share]),
                )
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
        self.rows, self.weights = gathered([self, other])
        self.counts = [own + added for own, added in zip(self.counts, other.counts, strict=True)]

    def make_leaf(self) -> None:
        self.test, self.children = None, []

    def subtree(self) -> list[Node]:
        """Return this node and all below it, breadth first."""
        nodes = [self]
        for node in nodes:
            nodes.extend(node.children)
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
