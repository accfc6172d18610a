"""Many binary trees in a few flat arrays: the saved form of every forest and boosted model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from leafwise.arrays import Bools, Floats, Ints, Matrix, dense
from leafwise.models.checks import require, within
from leafwise.models.compiled import nodes_of, rebuild_tree
from leafwise.models.encoding import Encoder
from leafwise.models.tree import Condition, Tree

#: Up to this many rows, NumPy walks all trees at once. More go through scikit-learn's compiled loop.
_FEW_ROWS = 100
#: Rows and nodes that are worked on at a time, so that they stay in the processor's cache.
_BLOCK_ROWS = 4096
_BLOCK_NODES = 500_000


@dataclass(frozen=True, eq=False)
class PackedTrees:
    """Trees over an `Encoder`'s columns, end to end, each in depth-first order.

    A split's low branch (``value <= threshold``) is the next node. Sums run tree by tree in float64,
    so a row gets the same result in any company and on any system.
    """

    #: The root of each tree.
    roots: Ints
    #: For each node, the column tested; 0 at a leaf.
    column: Ints
    threshold: Floats
    #: How many nodes further on the high branch is; 0 at a leaf.
    jump: Ints
    #: Shape (nodes, outputs), in float32. A node stands for ``offset + scale * value``.
    value: Floats
    offset: float = 0.0
    scale: float = 1.0

    def __len__(self) -> int:
        return len(self.roots)

    @staticmethod
    def of(grown: Any, value: Floats | None = None, columns: Ints | None = None) -> PackedTrees:
        """Convert the ``tree_`` of a scikit-learn tree that was grown depth first, or a list of them.

        ``value`` replaces the nodes' values, and ``columns`` renumbers the features.
        """
        trees = grown if isinstance(grown, list) else [grown]
        nodes, own_value = nodes_of(trees)
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        numbers = np.arange(len(nodes)) - np.repeat(roots, sizes)
        is_split = nodes["left_child"] >= 0
        feature, exact = nodes["feature"] * is_split, nodes["threshold"] * is_split
        # Rounding down sends every float32 value the same way as the float64 threshold does.
        threshold = exact.astype(np.float32)
        threshold = np.where(threshold > exact, np.nextafter(threshold, np.float32(-np.inf)), threshold)
        return PackedTrees(
            roots=roots,
            column=_compact(feature if columns is None else columns[feature] * is_split),
            threshold=threshold,
            jump=_compact((nodes["right_child"] - numbers) * is_split),
            value=(own_value if value is None else value).reshape(len(nodes), -1).astype(np.float32),
        )

    @staticmethod
    def join(parts: Sequence[PackedTrees], offset: float = 0.0, scale: float = 1.0) -> PackedTrees:
        """Put trees end to end. Their own offsets and scales are not kept."""
        starts = np.cumsum([0, *(len(part.jump) for part in parts[:-1])])
        return PackedTrees(
            np.concatenate([part.roots + start for part, start in zip(parts, starts, strict=True)]),
            np.concatenate([part.column for part in parts]),
            np.concatenate([part.threshold for part in parts]),
            np.concatenate([part.jump for part in parts]),
            np.concatenate([part.value for part in parts]),
            offset,
            scale,
        )

    def each(self, Z: Matrix) -> Floats:
        """Return every tree's prediction, shape (trees, rows, outputs). Pass many rows a block at a time."""
        values = np.empty((len(self), Z.shape[0], self.value.shape[1]))
        for tree, rows, reached in self._reached(Z):
            values[tree, rows] = reached
        return self.offset + self.scale * values

    def total(self, Z: Matrix, weights: Floats | None = None) -> Floats:
        """Return the trees' weighted sum, or without weights their mean; shape (rows, outputs)."""
        sums = np.zeros((Z.shape[0], self.value.shape[1]))
        for tree, rows, reached in self._reached(Z):
            sums[rows] += reached if weights is None else reached * np.float64(weights[tree])
        if weights is None:
            return self.offset + self.scale * (sums / len(self))
        return self.offset * weights.sum() + self.scale * sums

    def mean_of_some(self, Z: Matrix, chosen: Bools) -> Floats:
        """Return each row's mean over the trees ``chosen`` for it, shape (trees, rows); NaN where none is."""
        sums = np.zeros((Z.shape[0], self.value.shape[1]))
        for tree, rows, reached in self._reached(Z):
            sums[rows] += reached * chosen[tree, rows, None]
        counts = chosen.sum(axis=0)[:, None]
        return self.offset + self.scale * sums / np.where(counts, counts, np.nan)

    def contributions(self, Z: Matrix, output: int, weights: Floats | None = None) -> tuple[Floats, Floats]:
        """Split `total` into a baseline, shape (rows,), and credits by column, shape (rows, columns).

        Each step's change of value goes to the column tested. ``weights`` may be (trees,) or (trees, rows).
        """
        count, width = Z.shape
        weights = np.full(len(self), 1 / len(self)) if weights is None else weights
        weights = np.broadcast_to(weights.reshape(len(self), -1), (len(self), count))
        value = self.value[:, output]
        credits = np.zeros(Z.shape)
        for rows in _blocks(count, _FEW_ROWS):
            block, weight = credits[rows], weights[:, rows].ravel()
            for walkers, above, below in self._steps(dense(Z[rows])):
                change = weight[walkers] * (value[below].astype(float) - value[above])
                cells = walkers % len(block) * width + self.column[above]
                block += np.bincount(cells, change, block.size).reshape(block.shape)
        at_roots = self.offset + self.scale * value[self.roots].astype(float)
        return (at_roots[:, None] * weights).sum(axis=0), self.scale * credits

    def readable(self, index: int, encoder: Encoder) -> Tree:
        """Return one tree as tests of the dataset's own descriptors."""
        nodes = self._nodes(index)
        jump = self.jump[nodes]
        parent = np.full(len(jump), -1, dtype=np.int32)
        conditions: list[Condition | None] = [None] * len(jump)
        for node in np.flatnonzero(jump).tolist():
            low, high, at = node + 1, node + int(jump[node]), nodes.start + node
            parent[low] = parent[high] = node
            conditions[low], conditions[high] = encoder.conditions(
                int(self.column[at]), float(self.threshold[at])
            )
        return Tree(parent, tuple(conditions), self.offset + self.scale * self.value[nodes].astype(float))

    def check(self, columns: int, outputs: int) -> None:
        """Raise ValueError unless every walk stays inside its tree and its row, as compiled code assumes."""
        nodes = self.jump.size
        require(self.column.shape == self.threshold.shape == self.jump.shape == (nodes,), "the trees' nodes")
        require(self.value.shape == (nodes, outputs), "the trees' values")
        require(np.isfinite(self.value).all() and np.isfinite([self.offset, self.scale]).all(), "values")
        require(within(self.column, columns) and within(self.jump, nodes), "the trees' tests")
        require(self.roots.ndim == 1 and len(self) and within(self.roots, nodes), "the trees' roots")
        sizes = np.diff(self.roots.astype(np.int64), append=nodes)
        require(self.roots[0] == 0 and (sizes > 0).all(), "the trees' roots")
        for index in range(len(self)):
            jump = self.jump[self._nodes(index)].astype(np.int64)
            splits = np.flatnonzero(jump)
            branches = np.sort(np.concatenate([splits + 1, splits + jump[splits]]))
            require(np.array_equal(branches, np.arange(1, len(jump))), "the trees' branches")

    def _nodes(self, index: int) -> slice:
        stop = self.roots[index + 1] if index + 1 < len(self) else len(self.jump)
        return slice(int(self.roots[index]), int(stop))

    def _reached(self, Z: Matrix) -> Iterator[tuple[int, slice, Floats]]:
        """Yield (tree, rows, values of the leaves reached). Each row meets the trees in order."""
        count = Z.shape[0]
        if count <= _FEW_ROWS:
            ends = np.repeat(self.roots, count)
            for walkers, _, below in self._steps(dense(Z)):
                ends[walkers] = below
            for tree, reached in enumerate(self.value[ends.reshape(len(self), count)]):
                yield tree, slice(None), reached
            return
        if self.column.max() >= Z.shape[1]:
            raise ValueError("the trees test a column that is not there")
        blocks = [(rows, Z[rows]) for rows in _blocks(count, _BLOCK_ROWS)]
        for trees in _blocks(len(self), max(1, _BLOCK_NODES * len(self) // len(self.jump))):
            compiled = {tree: self._compiled(tree, Z.shape[1]) for tree in range(len(self))[trees]}
            for rows, block in blocks:
                for tree, (walker, value) in compiled.items():
                    yield tree, rows, value.take(walker.apply(block), axis=0)

    def _steps(self, Z: Floats) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Walk every row down every tree, yielding (walkers, nodes left, nodes reached) at each depth.

        Walker ``tree * rows + row`` is one row in one tree.
        """
        nodes = np.repeat(self.roots.astype(np.int64), len(Z))
        walkers = np.arange(len(nodes))
        while (going := self.jump[nodes] > 0).any():
            walkers, above = walkers[going], nodes[going]
            low = Z[walkers % len(Z), self.column[above]] <= self.threshold[above]
            nodes = above + np.where(low, 1, self.jump[above].astype(np.int64))
            yield walkers, above, nodes

    def _compiled(self, index: int, width: int) -> tuple[Any, Floats]:
        nodes = self._nodes(index)
        return rebuild_tree(self.column[nodes], self.threshold[nodes], self.jump[nodes], width), self.value[
            nodes
        ]


def _blocks(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


def _compact(indices: Ints) -> Ints:
    return indices.astype(np.min_scalar_type(indices.max()))
