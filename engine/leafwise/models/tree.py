"""The readable tree: the one form in which every single tree is shown, exported and followed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from leafwise.arrays import Bools, Floats, Ints, Matrix, dense
from leafwise.cached import cached_property
from leafwise.models.checks import require, within


@dataclass(frozen=True)
class Condition:
    """The test on the edge into a node."""

    descriptor: int
    operator: Literal["<=", ">", "in"]
    threshold: float = 0.0
    #: For "in": indices into the descriptor's levels.
    levels: tuple[int, ...] = ()
    #: Whether a compound with no value, or an unseen level, takes this edge. True for one edge of a split.
    missing: bool = False

    def holds(self, values: Floats) -> Bools:
        """Test float32 values, as scikit-learn does: against a float64 threshold."""
        if self.operator == "in":
            passed = np.isin(values, self.levels)
        elif self.operator == "<=":
            passed = values <= np.float64(self.threshold)
        else:
            passed = values > np.float64(self.threshold)
        return passed | np.isnan(values) if self.missing else passed


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes in depth-first order, the root first. A split may have more than two branches."""

    #: Shape (nodes,); -1 for the root.
    parent: Ints
    #: The edge into each node; ``None`` for the root.
    conditions: tuple[Condition | None, ...]
    #: Shape (nodes, outputs): the mean endpoint, or the share of each class.
    value: Floats

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        found: list[list[int]] = [[] for _ in range(len(self))]
        for node, parent in enumerate(self.parent[1:].tolist(), 1):
            found[parent].append(node)
        return tuple(map(tuple, found))

    @cached_property
    def leaves(self) -> tuple[int, ...]:
        """The leaves' nodes, from left to right."""
        return tuple(node for node, below in enumerate(self.children) if not below)

    @cached_property
    def leaf_numbers(self) -> Ints:
        """What users call each node: "Leaf 1" is the leftmost, and a split has 0."""
        numbers = np.zeros(len(self), dtype=np.int32)
        numbers[list(self.leaves)] = np.arange(1, len(self.leaves) + 1)
        return numbers

    def path(self, node: int) -> list[int]:
        """Return the nodes from the root down to ``node``."""
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def members(self, X: Matrix) -> list[Ints]:
        """Return, for each node, the rows of ``X`` that pass through it."""
        tested = sorted({edge.descriptor for edge in self.conditions if edge})
        values = dict(zip(tested, dense(X[:, tested]).T, strict=True))
        rows: list[Ints] = [np.arange(X.shape[0])]
        for parent, edge in zip(self.parent.tolist(), self.conditions, strict=True):
            if edge:
                above = rows[parent]
                rows.append(above[edge.holds(values[edge.descriptor][above])])
        return rows

    def apply(self, X: Matrix) -> Ints:
        """Return the node of the leaf that each row of ``X`` ends in."""
        ends = np.zeros(X.shape[0], dtype=np.int32)
        members = self.members(X)
        for leaf in self.leaves:
            ends[members[leaf]] = leaf
        return ends

    def contributions(self, X: Matrix, output: int) -> Floats:
        """Credit each step's change of value to the descriptor tested; shape (compounds, descriptors)."""
        credits = np.zeros(X.shape)
        steps = self.value[:, output] - self.value[self.parent, output]
        for rows, edge, step in zip(self.members(X), self.conditions, steps, strict=True):
            if edge:
                credits[rows, edge.descriptor] += step
        return credits

    def check(self, descriptors: int, outputs: int) -> None:
        """Raise ValueError unless this is one tree, with a test of a known descriptor on every edge."""
        nodes = len(self.conditions)
        require(nodes and self.parent.shape == (nodes,), "a tree's nodes")
        require(self.value.shape == (nodes, outputs) and np.isfinite(self.value).all(), "a tree's values")
        require(self.parent[0] == -1 and within(self.parent[1:], np.arange(1, nodes)), "a tree's branches")
        require(self.conditions[0] is None, "a tree's tests")
        require(all(it and 0 <= it.descriptor < descriptors for it in self.conditions[1:]), "a tree's tests")
