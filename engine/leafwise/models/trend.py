"""A smooth, additive trend: the part of DT-RF+ that can reach beyond the training range."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Ints, Matrix, dense
from leafwise.models.base import Contributions, Model
from leafwise.models.checks import require, within
from leafwise.models.encoding import Encoder
from leafwise.models.scores import settled

_BLOCK_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class Terms:
    """Curves of single columns: first straight lines, then square roots, then bends ``|x − knot|``."""

    #: For each term, its column of an `Encoder`.
    column: Ints
    #: For each term, the limits to which its column is held, so that no odd value can run away with it.
    low: Floats
    high: Floats
    #: How many terms are straight lines.
    lines: int
    #: For each bend, its knot.
    knots: Floats

    def __len__(self) -> int:
        return len(self.column)

    def evaluate(self, Z: Matrix) -> Floats:
        """Return each term's value, shape (rows, terms)."""
        values = dense(Z).take(self.column, axis=1).astype(float)
        np.clip(values, self.low, self.high, out=values)
        _, roots, bends = np.split(values, [self.lines, len(self) - len(self.knots)], axis=1)
        np.copysign(np.sqrt(np.abs(roots)), roots, out=roots)
        np.abs(bends - self.knots, out=bends)
        return values

    def check(self, columns: int) -> None:
        count = self.column.size
        require(self.column.shape == self.low.shape == self.high.shape == (count,), "the trend's terms")
        require(self.knots.ndim == 1 and 0 <= self.lines <= count - len(self.knots), "the trend's terms")
        require(within(self.column, columns), "the trend's terms and columns")
        require(all(np.isfinite(it).all() for it in (self.low, self.high, self.knots)), "the trend's limits")


@dataclass(frozen=True, eq=False)
class Trend:
    """A weighted sum of centred terms: how far a compound lies from the mean endpoint."""

    terms: Terms
    centre: Floats
    weights: Floats

    def total(self, Z: Matrix) -> Floats:
        """Return shape (rows,). It is summed in order, without BLAS, to be the same on every system."""
        return np.concatenate([parts.cumsum(axis=1)[:, -1] for parts in self._parts(Z)])

    def contributions(self, Z: Matrix) -> Floats:
        """Return `total` by column, shape (rows, columns)."""
        credits = np.zeros(Z.shape)
        np.add.at(credits.T, self.terms.column, np.concatenate(list(self._parts(Z))).T)
        return credits

    def check(self, columns: int) -> None:
        self.terms.check(columns)
        require(len(self.terms) and self.centre.shape == self.weights.shape == (len(self.terms),), "weights")
        require(np.isfinite([self.centre, self.weights]).all(), "the trend's weights")

    def _parts(self, Z: Matrix) -> Iterator[Floats]:
        step = max(1, _BLOCK_CELLS // len(self.terms))
        for start in range(0, max(Z.shape[0], 1), step):
            parts = self.terms.evaluate(Z[start : start + step])
            parts -= self.centre
            parts *= self.weights
            yield parts


@dataclass(frozen=True, eq=False)
class Trended(Model):
    """A trend, plus a model of what the trend leaves unexplained."""

    encoder: Encoder
    trend: Trend
    rest: Model
    #: The limits of a prediction.
    low: float
    high: float

    def predict(self, X: Matrix) -> Floats:
        scores = self.rest.predict(X) + self.trend.total(self.encoder.transform(X))[:, None]
        return scores.clip(self.low, self.high)

    def check(self, descriptors: int, outputs: int) -> None:
        require(outputs == 1, "a trend and classes")
        require(self.low <= self.high, "the trend's limits")
        self.encoder.check(descriptors)
        self.trend.check(self.encoder.width)
        self.rest.check(descriptors, outputs)

    def contributions(self, X: Matrix, output: int) -> Contributions | None:
        if (rest := self.rest.contributions(X, output)) is None:
            return None
        values = rest.values + self.encoder.gather(self.trend.contributions(self.encoder.transform(X)))
        return settled(rest.baseline, values, (rest.baseline + values.sum(axis=1)).clip(self.low, self.high))
