"""Class weights by node, descriptor and distinct value, for all the nodes of one depth at once.

Values are sorted once, into bins. A node's cells are the bins that its compounds fill, and a child's cells
are some of its parent's, already in order. Two subtractions spare most of the counting: a split's largest
branch is its parent less the others, and a descriptor's commonest value is the node less its other values.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from scipy import sparse

from leafwise.arrays import Bools, Floats, Ints, Matrix, column
from leafwise.methods.c50.entropy import ROUNDING
from leafwise.progress import Progress


class Bins:
    """The distinct values of every descriptor, end to end; a descriptor's last may be NaN."""

    def __init__(self, X: Matrix, levels: Ints, progress: Progress) -> None:
        self.X = X.tocsc() if sparse.issparse(X) else np.asfortranarray(X)
        self.levels, self.has_levels = levels, bool(levels.any())
        values, commonest, rows, bins = [], [], [], []
        start = 0
        for descriptor in range(X.shape[1]):
            progress.check()
            found = column(self.X, descriptor)
            distinct, counts = np.unique(found, return_counts=True)
            usual = counts.argmax()
            visited = (found == found if np.isnan(distinct[usual]) else found != distinct[usual]).nonzero()[0]
            values.append(distinct)
            commonest.append(start + usual)
            rows.append(visited.astype(np.int32))
            bins.append((start + distinct.searchsorted(found[visited])).astype(np.int32))
            start += len(distinct)
        self.distinct = values
        self.value = np.concatenate(values).astype(np.float64)
        self.missing = np.isnan(self.value)
        self.descriptor = np.arange(len(values)).repeat([len(distinct) for distinct in values])
        self.is_usual = np.bincount(commonest, minlength=start) > 0
        #: For each descriptor, whether any compound lacks it.
        self.gaps: list[bool] = [bool(np.isnan(distinct[-1])) for distinct in values]
        by_row = sparse.csr_array(
            (np.ones(sum(map(len, rows)), dtype=bool), (np.concatenate(rows), np.concatenate(bins))),
            shape=(X.shape[0], start),
        )
        self._filled, self._last = by_row.indices.astype(np.intp), by_row.indptr[1:].astype(np.intp)
        self._length = np.diff(self._last, prepend=0)
        #: One node's cell for each bin.
        self._table = np.empty(start, dtype=np.intp)
        self._counting = np.arange(0)
        self._columns: dict[int, Any] = {}

    def column(self, descriptor: int) -> Any:
        """Return one descriptor's values for all compounds. Levels are integers, with -1 for none."""
        if descriptor not in self._columns:
            values = column(self.X, descriptor).astype(np.float64)
            self._columns[descriptor] = (
                np.fmax(values, -1).astype(np.intp) if self.levels[descriptor] else values
            )
        return self._columns[descriptor]

    def cells(self, bin_: Ints, firsts: list[int], rows: Ints, sizes: list[int]) -> tuple[Ints, Ints]:
        """Return the cells that compounds fill, the commonest values apart, and how many each fills.

        ``rows`` holds ``sizes`` compounds for each node. The nodes' cells start at ``firsts`` of ``bin_``.
        """
        length = self._length[rows]
        ends = length.cumsum()
        places = (self._last[rows] - ends).repeat(length)
        places += self._numbers(len(places))
        cells = self._filled.take(places)
        numbers, start = self._numbers(len(bin_)), 0
        for first, last, taken in zip(firsts, firsts[1:], accumulate(sizes), strict=False):
            end = ends.item(taken - 1)
            self._table[bin_[first:last]] = numbers[first:last]
            cells[start:end] = self._table.take(cells[start:end])
            start = end
        return cells, length

    def _numbers(self, count: int) -> Ints:
        """Return 0, 1, ... ``count - 1``, which must not be changed."""
        if count > len(self._counting):
            self._counting = np.arange(count)
        return self._counting[:count]


@dataclass(slots=True)
class Recipe:
    """How to tally one child: add these compounds to nothing or, with negative weights, to its parent."""

    parent: int
    inherits: bool
    rows: Ints
    weights: Floats


@dataclass(slots=True)
class Tally:
    """Cells in order of node, descriptor and value. A run is the cells of one descriptor at one node."""

    #: Shape (classes, cells).
    weights: Floats
    bin: Ints
    #: Whether each cell is the first of a run, and a last True.
    begins: Bools
    #: The first cell of each node, and one past the last.
    firsts: list[int]

    @classmethod
    def of(cls, bins: Bins, classes: int) -> Tally:
        """Return the parent of every root: one node with every bin and no weight."""
        count = len(bins.value)
        return cls._with_runs(bins, np.zeros((classes, count)), np.arange(count), [0, count])

    @classmethod
    def _with_runs(cls, bins: Bins, weights: Floats, bin_: Ints, firsts: list[int]) -> Tally:
        descriptor, begins = bins.descriptor.take(bin_), np.empty(len(bin_) + 1, dtype=bool)
        np.not_equal(descriptor[1:], descriptor[:-1], out=begins[1:-1])
        begins.put(firsts, True)
        return cls(weights, bin_, begins, firsts)

    def children(self, bins: Bins, y: Ints, recipes: list[Recipe], totals: Floats) -> Tally:
        """Return the tally of the next depth, whose nodes have ``totals`` (classes × nodes)."""
        slices = [slice(self.firsts[recipe.parent], self.firsts[recipe.parent + 1]) for recipe in recipes]
        firsts = [0, *accumulate([cells.stop - cells.start for cells in slices])]
        bin_ = np.concatenate([self.bin[cells] for cells in slices])
        starts = np.concatenate([self.begins[cells] for cells in slices]).nonzero()[0]
        classes, count, bounds = len(totals), len(bin_), np.array(firsts)

        rows = np.concatenate([recipe.rows for recipe in recipes])
        cells, length = bins.cells(bin_, firsts, rows, [len(recipe.rows) for recipe in recipes])
        cells += (y[rows] * count).repeat(length)
        added = np.concatenate([recipe.weights for recipe in recipes]).repeat(length)
        flat = np.bincount(cells, added, classes * count).astype(np.float64, copy=False)
        tally = flat.reshape(classes, count)
        for recipe, inherited, first, last in zip(recipes, slices, firsts, firsts[1:], strict=False):
            if recipe.inherits:
                own = tally[:, first:last]
                own += self.weights[:, inherited]

        # What a run lacks of its node's weight belongs to the commonest value.
        usual = bins.is_usual.take(bin_).nonzero()[0]
        run = starts[1:].searchsorted(usual, "right")
        lacking = totals.take(bounds[1:].searchsorted(usual, "right"), axis=1)
        lacking -= np.add.reduceat(tally, starts, axis=1).take(run, axis=1)
        for weights, rest in zip(tally, lacking, strict=True):
            weights[usual] += rest
        filled = np.add.reduce(tally) > ROUNDING
        # A descriptor that is left with its commonest value alone drops out.
        filled[usual] &= np.add.reduceat(filled, starts)[run] > 1

        kept = filled.nonzero()[0]
        return self._with_runs(bins, tally.take(kept, axis=1), bin_[kept], kept.searchsorted(bounds).tolist())
