"""Autoscaling that survives huge values, heavy tails and fragments seen once, and distances on that scale."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from leafwise.arrays import Floats, Ints, Matrix, dense
from leafwise.models.checks import require, within
from leafwise.models.encoding import Encoder, fit_encoder

Metric: TypeAlias = Literal["Euclidean", "city-block"]

#: How far a scaled value can go past the knee, and past the training compounds' own values.
_TAIL = 4.0
_MARGIN = 2.0
#: Scaled values are multiples of this. Their products and sums are then exact, in any order.
_GRAIN = 2.0**-16
_BLOCK_COLUMNS = 256


@dataclass(frozen=True, eq=False)
class Scaler:
    """Counts standard deviations from the median up to ``knee``, then logarithmically, within limits."""

    encoder: Encoder
    #: The encoder's columns that are used. The arrays below have an entry for each.
    columns: Ints
    centre: Floats
    unit: Floats
    low: Floats
    high: Floats
    #: From 0 to 1: how much the column counts.
    weight: Floats
    knee: float

    @property
    def width(self) -> int:
        return len(self.columns)

    def transform(self, X: Matrix) -> Floats:
        """Return dense float64 columns. The median compound is all zeros."""
        scaled = (dense(self.encoder.transform(X)[:, self.columns]) - self.centre) / self.unit
        scaled = _bent(scaled, self.knee).clip(self.low, self.high) * (self.weight / _GRAIN)
        return np.ascontiguousarray(np.rint(scaled) * _GRAIN)

    def gather(self, values: Floats) -> Floats:
        """Add up amounts, shape (..., columns), into (..., descriptors)."""
        return replace(self.encoder, source=self.encoder.source[self.columns]).gather(values)

    def weighted(self, weights: Floats, most: int) -> Scaler:
        """Weight the descriptors, and keep only the ``most`` heaviest columns."""
        weight = weights[self.encoder.source[self.columns]]
        if not weight.any():
            weight = np.ones(self.width)
        kept = np.sort(np.argsort(-weight, kind="stable")[: min(most, np.count_nonzero(weight))])
        arrays = {name: getattr(self, name)[kept] for name in ("columns", "centre", "unit", "low", "high")}
        return replace(self, weight=weight[kept] / weight.max(), **arrays)

    def check(self, descriptors: int) -> None:
        """Raise ValueError unless shapes and indices are sound."""
        self.encoder.check(descriptors)
        require(self.columns.ndim == 1 and self.width and within(self.columns, self.encoder.width), "columns")
        arrays = (self.centre, self.unit, self.low, self.high, self.weight)
        require(all(it.shape == (self.width,) and np.isfinite(it).all() for it in arrays), "scales")
        require((self.unit > 0).all() and self.knee > 0, "scales")


def fit_scaler(X: Matrix, levels: Ints, knee: float = 4.0) -> Scaler:
    """Learn the scale of these compounds. A lower ``knee`` draws in the tails sooner."""
    encoder = fit_encoder(X, levels)
    Z, width = encoder.transform(X), encoder.width
    centre, unit, least, greatest = np.hstack(
        [_measured(dense(Z[:, start : start + _BLOCK_COLUMNS])) for start in range(0, width, _BLOCK_COLUMNS)]
    )
    low = np.maximum(_bent(least / unit, knee) - _MARGIN, -knee - _TAIL)
    high = np.minimum(_bent(greatest / unit, knee) + _MARGIN, knee + _TAIL)
    return Scaler(encoder, np.arange(width), centre, unit, low, high, np.ones(width), knee)


def separations(A: Floats, B: Floats, metric: Metric) -> Floats:
    """Return city-block or *squared* Euclidean distances between the rows of two `Scaler` outputs."""
    if metric == "city-block":
        from scipy.spatial.distance import cdist, pdist, squareform

        return squareform(pdist(A, "cityblock")) if A is B else cdist(A, B, "cityblock")
    squares = A @ B.T
    squares *= -2
    squares += np.einsum("ij,ij->i", A, A)[:, None]
    squares += np.einsum("ij,ij->i", B, B)
    return np.maximum(squares, 0, out=squares)


def _measured(Z: Floats) -> Floats:
    """Return each column's median and unit, and its least and greatest departure from the median."""
    count = len(Z)
    ordered = np.sort(Z.T, axis=1).astype(np.float64)
    centre = ordered[:, (count - 1) // 2].copy()
    ordered -= centre[:, None]
    # The outermost hundredth at each end is drawn in, so that a wild value cannot flatten the rest.
    trimmed = min(max(count // 100, 1), (count - 1) // 2)
    deviation = ordered.clip(ordered[:, [trimmed]], ordered[:, [-1 - trimmed]]).std(axis=1)
    # A rare fragment has next to no deviation. Having it counts as three units at most.
    usual = count - 1 - np.count_nonzero(ordered, axis=1) // 2
    unit = np.maximum(deviation, np.sort(np.abs(ordered), axis=1)[np.arange(len(ordered)), usual] / 3)
    return np.array([centre, np.where(unit > 0, unit, 1), ordered[:, 0], ordered[:, -1]])


def _bent(values: Floats, knee: float) -> Floats:
    far = np.abs(values) > knee
    values[far] = np.copysign(knee + np.log1p(np.abs(values[far]) - knee), values[far])
    return values
