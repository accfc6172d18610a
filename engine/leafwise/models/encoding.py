"""From a dataset's descriptors to the complete, numeric columns that a learner needs, and back."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from leafwise.arrays import Floats, Ints, Matrix, dense
from leafwise.models.checks import require, within
from leafwise.models.tree import Condition

_LARGEST = np.finfo(np.float32).max
#: scikit-learn's trees take values within 1e-7 as equal, so a column that spans less than this is magnified.
_NARROW = 1e-3


@dataclass(frozen=True, eq=False)
class Encoder:
    """Numeric descriptors with medians for missing values, then a 0/1 column for each category.

    A missing or unseen category is 0 in all of its columns. What was constant in training has no column.
    """

    #: For each descriptor, its number of levels; 0 for a numeric one.
    levels: Ints
    #: For each column, the descriptor that it comes from.
    source: Ints
    #: For each numeric column, what stands in for a missing value.
    fill: Floats
    #: For each numeric column, the power of two by which it is multiplied; nearly always 1.
    gain: Floats
    #: For each 0/1 column, the level that it marks.
    marks: Ints

    @property
    def width(self) -> int:
        return len(self.source)

    def transform(self, X: Matrix) -> Matrix:
        """Return finite float32 columns, sparse if ``X`` is."""
        numeric, categorical = np.split(self.source, [len(self.fill)])
        if sparse.issparse(X):
            Z = sparse.csr_array(X[:, numeric], dtype=np.float32)
            Z.data = _completed(Z.data, self.fill[Z.indices], self.gain[Z.indices])
        else:
            Z = _completed(X.take(numeric, axis=1).astype(np.float32, copy=False), self.fill, self.gain)
        if len(categorical):
            flags = (dense(X[:, categorical]) == self.marks).astype(np.float32)
            if sparse.issparse(X):
                Z = sparse.hstack([Z, sparse.csr_array(flags)], format="csr")
            else:
                Z = np.hstack([Z, flags])
        if sparse.issparse(Z):
            Z.indices, Z.indptr = Z.indices.astype(np.int32), Z.indptr.astype(np.int32)
        return Z

    def gather(self, values: Floats) -> Floats:
        """Add up importances or contributions, shape (..., columns), into (..., descriptors)."""
        totals = np.zeros((*values.shape[:-1], len(self.levels)))
        np.add.at(totals.T, self.source, values.T)
        return totals

    def conditions(self, column: int, threshold: float) -> tuple[Condition, Condition]:
        """Return ``column <= threshold`` and its opposite, as tests of the dataset's own descriptor."""
        descriptor = int(self.source[column])
        if column < len(self.fill):
            threshold /= float(self.gain[column])
            low = float(self.fill[column]) <= threshold
            return (
                Condition(descriptor, "<=", threshold, missing=low),
                Condition(descriptor, ">", threshold, missing=not low),
            )
        marked = int(self.marks[column - len(self.fill)])
        others = tuple(level for level in range(self.levels[descriptor]) if level != marked)
        return (
            Condition(descriptor, "in", levels=others, missing=True),
            Condition(descriptor, "in", levels=(marked,)),
        )

    def check(self, descriptors: int) -> None:
        """Raise ValueError unless shapes and indices are sound."""
        numeric = self.fill.size
        require(self.levels.shape == (descriptors,) and within(self.levels, 2**24), "levels")
        require(self.fill.shape == self.gain.shape == (numeric,) and self.marks.ndim == 1, "columns")
        require(self.source.shape == (numeric + len(self.marks),), "columns")
        require(within(self.source, descriptors), "columns and descriptors")
        require(np.isfinite([self.fill, self.gain]).all() and (self.gain > 0).all(), "medians")


def fit_encoder(X: Matrix, levels: Ints) -> Encoder:
    """Learn the columns of these compounds. There is always at least one, even if it is constant."""
    low, high = column_range(X)
    numeric = np.flatnonzero((levels == 0) & (high > low))
    flags = [
        (descriptor, level)
        for descriptor in np.flatnonzero(levels)
        for level in _telling_levels(dense(X[:, [descriptor]]))
    ]
    categorical, marks = np.array(flags, dtype=np.int32).reshape(-1, 2).T
    if not len(numeric) + len(flags):
        # No compound has level -1, so this column is 0 whatever is predicted.
        categorical, marks = np.array([0]), np.array([-1])
    span = high[numeric].astype(float) - low[numeric]
    exponent = np.where(span < _NARROW, np.minimum(-np.frexp(span)[1], 120), 0)
    return Encoder(
        levels=levels,
        source=np.concatenate([numeric, categorical]).astype(np.int32),
        fill=_medians(X[:, numeric]),
        gain=np.ldexp(np.float32(1), exponent),
        marks=marks.astype(np.int32),
    )


def column_range(X: Matrix) -> tuple[Floats, Floats]:
    """Return the least and greatest known value of each column; NaN where none is known."""
    if not sparse.issparse(X):
        return np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)
    has_zero = np.bincount(X.indices, minlength=X.shape[1]) < X.shape[0]
    low = np.where(has_zero, 0, np.nan).astype(X.dtype)
    high = low.copy()
    np.fmin.at(low, X.indices, X.data)
    np.fmax.at(high, X.indices, X.data)
    return low, high


def _telling_levels(values: Floats) -> Floats:
    """Return the levels that need a column: none if all compounds are alike."""
    found, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    return found[counts < len(values)]


def _medians(X: Matrix) -> Floats:
    """Return each column's lower median, which is a value that occurs and so cannot overflow."""
    medians = np.zeros(X.shape[1], dtype=np.float32)
    columns = np.arange(X.shape[1])
    if sparse.issparse(X):
        # Where most compounds have an unwritten zero, that is the median.
        columns = columns[2 * np.bincount(X.indices, minlength=X.shape[1]) >= X.shape[0]]
    ordered = np.sort(dense(X[:, columns]).T, axis=1)
    known = np.count_nonzero(~np.isnan(ordered), axis=1)
    medians[columns] = ordered[np.arange(len(columns)), (known - 1) // 2]
    return medians.clip(-_LARGEST, _LARGEST)


def _completed(values: Floats, fill: Floats, gain: Floats) -> Floats:
    """Fill, magnify and bound ``values`` in place."""
    with np.errstate(over="ignore", invalid="ignore"):
        if np.isfinite(values.sum()) and (gain == 1).all():
            return values
        np.copyto(values, fill, where=np.isnan(values))
        values *= gain
    return np.clip(values, -_LARGEST, _LARGEST, out=values)
