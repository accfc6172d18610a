"""What a tree is grown on, for values and classes alike.

The squared error of 0/1 class indicators is proportional to the Gini impurity, so one kind of tree serves
both tasks, and a class that a sample lacks needs no special care.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from leafwise.arrays import Floats, Ints, Matrix
from leafwise.methods.base import Sample
from leafwise.models.encoding import column_range
from leafwise.models.forest import stored_outputs

#: A sparse table that is fuller than this grows trees faster as a dense one.
_DENSE_ABOVE = 0.015


@dataclass(frozen=True, eq=False)
class Targets:
    """What trees are grown on: the endpoint is ``offset + scale * values``, shape (compounds, outputs)."""

    values: Floats
    offset: float = 0.0
    scale: float = 1.0

    @staticmethod
    def of(sample: Sample) -> Targets:
        """Return class indicators (of two classes, only the second's), or the standardised endpoint."""
        if not sample.classes:
            return Targets.standardised(sample.y)
        return Targets(np.ascontiguousarray(sample.targets[:, -stored_outputs(sample.classes) :]))

    @staticmethod
    def standardised(y: Floats) -> Targets:
        """scikit-learn stops splitting at a variance of 2e-16, which molar concentrations can fall below."""
        offset = float(y.mean())
        scale = float(np.abs(y - offset).max()) or 1.0
        return Targets(((y - offset) / scale)[:, None], offset, scale)

    def take(self, rows: Ints) -> Targets:
        return Targets(self.values[rows], self.offset, self.scale)


def varying_columns(Z: Matrix) -> tuple[Matrix, Ints]:
    """Return the columns that are not constant (at least one), laid out for growing, and their numbers."""
    low, high = column_range(Z)
    columns = np.flatnonzero(high > low) if (high > low).any() else np.arange(1)
    if not sparse.issparse(Z):
        return Z.T[columns].T, columns
    Z = Z[:, columns].tocsc()
    if Z.nnz > _DENSE_ABOVE * Z.shape[0] * Z.shape[1]:
        return Z.toarray(order="F"), columns
    Z.indices, Z.indptr = Z.indices.astype(np.int32), Z.indptr.astype(np.int32)
    return Z, columns


def random_state(*seeds: int) -> np.random.RandomState:
    """Return a generator that scikit-learn accepts, and that is ten times quicker to seed than its own."""
    return np.random.RandomState(np.random.PCG64(seeds))


def split_gains(grown: Any) -> Floats:
    """Return the impurity that each node's split removes, per unit of the root's weight; 0 at a leaf."""
    impurity = grown.impurity * grown.weighted_n_node_samples
    low, high = grown.children_left, grown.children_right
    gains = (impurity - impurity[low] - impurity[high]).clip(0) * (low >= 0)
    return gains / grown.weighted_n_node_samples[0]
