"""Class weights by node, descriptor and distinct value, for all the nodes of one depth at once.

Values are sorted once, into bins. A node's cells are the bins that its compounds fill, and a child's cells
are some of its parent's, already in order. Compounds with a descriptor's commonest value are never visited:
that cell is the node's total less the others, which makes counts, flags and sparse matrices cheap.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from leafwise.arrays import Bools, Floats, Ints, Matrix, column
from leafwise.methods.c50.entropy import ROUNDING
from leafwise.models.c50 import ranges
from leafwise.progress import Progress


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
            commonest.append(start + usual)
            rows.append(visited.astype(np.int32))
            bins.append((start + distinct.searchsorted(found[visited])).astype(np.int32))
            start += len(distinct)
        self.distinct = values
        self.value = np.concatenate(values).astype(np.float64)
        self.missing = np.isnan(self.value)
        self.descriptor = np.arange(len(values)).repeat([len(distinct) for distinct in values])
        self.commonest = np.zeros(start, dtype=bool)
        self.commonest[commonest] = True
        #: For each descriptor, whether any compound lacks it.
        self.gaps: list[bool] = [bool(np.isnan(distinct[-1])) for distinct in values]
        by_row = sparse.csr_array(
            (np.ones(sum(map(len, rows)), dtype=bool), (np.concatenate(rows), np.concatenate(bins))),
            shape=(X.shape[0], start),
        )
        #: The bins that each compound fills, the commonest apart.
        self.entries = Entries(by_row.indices, by_row.indptr[:-1], np.diff(by_row.indptr).astype(np.intp))
        self._columns: dict[int, Floats] = {}

    def column(self, descriptor: int) -> Floats:
        """Return one descriptor's values for all compounds."""
        if descriptor not in self._columns:
            self._columns[descriptor] = column(self.X, descriptor).astype(np.float64)
        return self._columns[descriptor]


@dataclass(slots=True)
class Entries:
    """For each case (a compound, or a fraction of one, at a node), the cells that it fills."""

    cells: Ints
    start: Ints
    length: Ints


@dataclass(slots=True)
class Tally:
    """Cells in order of node, descriptor and value. A run is the cells of one descriptor at one node."""

    #: Shape (classes, cells).
    weights: Floats
    bin: Ints
    #: The first cell of each node, and one past the last.
    bounds: Ints
    entries: Entries

    @classmethod
    def of(cls, bins: Bins) -> Tally:
        """Return the tally that every root is drawn from: one node, whose cases are all the compounds."""
        count = len(bins.value)
        return cls(np.empty((0, count)), np.arange(count), np.array([0, count]), bins.entries)

    def runs(self, bins: Bins) -> tuple[Ints, Ints, Ints]:
        """Return the first cell, the length and the node of each run."""
        return _runs(bins.descriptor[self.bin], self.bounds)

    def divide(
        self, bins: Bins, parents: Ints, totals: Floats, sizes: Ints, cases: Ints, y: Ints, weights: Floats
    ) -> Tally:
        """Return the tally of some children.

        ``parents``, ``totals`` (classes × children) and ``sizes`` describe the children. ``cases`` numbers
        their cases as this tally does, child after child, with classes ``y`` and new ``weights``.
        """
        first = self.bounds[parents]
        widths = self.bounds[parents + 1] - first
        bounds = np.concatenate([[0], widths.cumsum()])
        bin_ = self.bin[ranges(first, widths)]
        classes, count = len(totals), len(bin_)

        length = self.entries.length[cases]
        cells = ((bounds[:-1] - first).repeat(sizes) + y * count).repeat(length)
        cells += self.entries.cells[ranges(self.entries.start[cases], length)]
        summed = np.bincount(cells, weights.repeat(length), classes * count)
        tally = summed.astype(np.float64, copy=False).reshape(classes, count)
        filled: Bools = np.add.reduce(tally) > 0

        starts, _, nodes = _runs(bins.descriptor[bin_], bounds)
        usual = bins.commonest[bin_].nonzero()[0]
        run = starts.searchsorted(usual, "right") - 1
        others = np.add.reduceat(tally, starts, axis=1).take(run, axis=1)
        rest = totals.take(nodes[run], axis=1) - others
        rest *= rest > ROUNDING
        tally[:, usual] = rest
        # A descriptor that is left with its commonest value alone drops out.
        filled[usual] = np.logical_or.reduce(rest) & np.logical_or.reduce(others)

        kept = filled.nonzero()[0]
        renumbered = np.empty((classes, count), dtype=np.intp)
        renumbered[0, kept] = np.arange(len(kept))
        renumbered[1:] = renumbered[0]
        entries = Entries(renumbered.ravel()[cells], length.cumsum() - length, length)
        return Tally(tally.take(kept, axis=1), bin_[kept], kept.searchsorted(bounds), entries)


def _runs(descriptors: Ints, bounds: Ints) -> tuple[Ints, Ints, Ints]:
    edge = np.empty(len(descriptors) + 1, dtype=bool)
    np.not_equal(descriptors[1:], descriptors[:-1], out=edge[1:-1])
    edge[bounds] = True
    edges = edge.nonzero()[0]
    starts = edges[:-1]
    return starts, edges[1:] - starts, bounds.searchsorted(starts, "right") - 1
