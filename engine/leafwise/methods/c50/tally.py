"""Class weights by node, descriptor and distinct value, for all the nodes of one depth at once.

Values are sorted once, into bins. A node's cells are the bins that its compounds fill, and a child's cells
are some of its parent's, already in order. Two subtractions spare most of the counting: a split's largest
branch is its parent less the others, and a descriptor's commonest value is the node less its other values.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from leafwise.arrays import Floats, Ints, Matrix, column
from leafwise.methods.c50.entropy import ROUNDING
from leafwise.models.c50 import ranges
from leafwise.progress import Progress

#: Room for looking up cells by node and bin, small enough to stay in the processor's cache.
_TABLE = 1 << 16


class Bins:
    """The distinct values of every descriptor, end to end; a descriptor's last may be NaN."""

    def __init__(self, X: Matrix, levels: Ints, progress: Progress) -> None:
        self.X = X.tocsc() if sparse.issparse(X) else np.asfortranarray(X)
        self.levels = levels
        values, commonest, rows, bins = [], [], [], []
        start = 0
        for descriptor in range(X.shape[1]):
            progress.check()
            found = column(self.X, descriptor)
            distinct, counts = np.unique(found, return_counts=True)
            usual = counts.argmax()
            visited = (found == found if np.isnan(distinct[usual]) else found != distinct[usual]).nonzero()[0]
            values.append(distinct)
            commonest.append(usual)
            rows.append(visited.astype(np.int32))
            bins.append((start + distinct.searchsorted(found[visited])).astype(np.int32))
            start += len(distinct)
        self.distinct = values
        self.value = np.concatenate(values).astype(np.float64)
        self.missing = np.isnan(self.value)
        self.descriptor = np.arange(len(values)).repeat([len(distinct) for distinct in values])
        self.edges = np.cumsum([0, *map(len, values)])
        self.usual = np.array(commonest)
        #: For each descriptor, whether any compound lacks it.
        self.gaps: list[bool] = [bool(np.isnan(distinct[-1])) for distinct in values]
        by_row = sparse.csr_array(
            (np.ones(sum(map(len, rows)), dtype=bool), (np.concatenate(rows), np.concatenate(bins))),
            shape=(X.shape[0], start),
        )
        self._first, self._filled = by_row.indptr.astype(np.intp), by_row.indices
        self._table = np.empty(max(_TABLE // start, 1) * start, dtype=np.int32)
        self._columns: dict[int, Floats] = {}

    def column(self, descriptor: int) -> Floats:
        """Return one descriptor's values for all compounds."""
        if descriptor not in self._columns:
            self._columns[descriptor] = column(self.X, descriptor).astype(np.float64)
        return self._columns[descriptor]

    def cells(self, bin_: Ints, bounds: Ints, rows: Ints, sizes: Ints) -> tuple[Ints, Ints]:
        """Return the cells that compounds fill, the commonest values apart, and how many each fills.

        ``rows`` holds ``sizes`` compounds for each node of a tally with ``bin_`` and ``bounds``.
        """
        first = self._first[rows]
        length = self._first[rows + 1] - first
        together = len(self._table) // len(self.value)
        offsets = np.arange(len(sizes)) % together * len(self.value)
        places = offsets.repeat(bounds[1:] - bounds[:-1])
        places += bin_
        cells = offsets.repeat(sizes).repeat(length)
        cells += self._filled.take(ranges(first, length))
        ends = np.concatenate([[0], length.cumsum()])[np.concatenate([[0], sizes.cumsum()])]
        for low in range(0, len(sizes), together):
            high = min(low + together, len(sizes))
            self._table[places[bounds[low] : bounds[high]]] = np.arange(bounds[low], bounds[high])
            cells[ends[low] : ends[high]] = self._table.take(cells[ends[low] : ends[high]])
        return cells, length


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
    #: The first cell of each run, and one past the last.
    edges: Ints
    #: The first run of each node, and one past the last.
    bounds: Ints
    #: For each run, the place in it of the descriptor's commonest value; -1 if the node lacks it.
    usual: Ints

    @classmethod
    def of(cls, bins: Bins, classes: int) -> Tally:
        """Return the parent of every root: one node with every bin and no weight."""
        count, runs = len(bins.value), np.array([0, len(bins.usual)])
        return cls(np.zeros((classes, count)), np.arange(count), bins.edges, runs, bins.usual)

    def children(self, bins: Bins, y: Ints, recipes: list[Recipe], totals: Floats) -> Tally:
        """Return the tally of the next depth, whose nodes have ``totals`` (classes × nodes)."""
        parents = np.array([recipe.parent for recipe in recipes])
        runs = self.bounds[parents + 1] - self.bounds[parents]
        bounds = np.concatenate([[0], runs.cumsum()])
        source = ranges(self.bounds[parents], runs)
        edges = np.concatenate([[0], (self.edges[source + 1] - self.edges[source]).cumsum()])
        spans = self.edges[self.bounds].tolist()
        slices = [slice(spans[recipe.parent], spans[recipe.parent + 1]) for recipe in recipes]
        bin_ = np.concatenate([self.bin[cells] for cells in slices])
        classes, count, firsts = len(totals), len(bin_), edges[bounds]

        rows = np.concatenate([recipe.rows for recipe in recipes])
        cells, length = bins.cells(bin_, firsts, rows, np.array([len(recipe.rows) for recipe in recipes]))
        cells += (y[rows] * count).repeat(length)
        added = np.concatenate([recipe.weights for recipe in recipes]).repeat(length)
        tally = (
            np.bincount(cells, added, classes * count).astype(np.float64, copy=False).reshape(classes, count)
        )
        for recipe, inherited, first, last in zip(recipes, slices, firsts, firsts[1:], strict=False):
            if recipe.inherits:
                tally[:, first:last] += self.weights[:, inherited]

        places = self.usual[source]
        run = (places >= 0).nonzero()[0]
        usual = edges[run] + places[run]
        tally[:, usual] = 0
        others = np.add.reduceat(tally, edges[:-1], axis=1).take(run, axis=1)
        rest = totals.repeat(runs, axis=1).take(run, axis=1) - others
        tally[:, usual] = rest
        filled = np.add.reduce(tally) > ROUNDING
        # A descriptor that is left with its commonest value alone drops out.
        filled[usual] &= np.add.reduce(others) > ROUNDING

        kept = filled.nonzero()[0]
        edges = kept.searchsorted(edges)
        places[run] = np.where(filled[usual], kept.searchsorted(usual) - edges[run], -1)
        alive = (edges[1:] > edges[:-1]).nonzero()[0]
        edges = np.concatenate([edges[alive], edges[-1:]])
        return Tally(tally.take(kept, axis=1), bin_[kept], edges, alive.searchsorted(bounds), places[alive])
