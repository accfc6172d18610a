"""A weighted sum of similarities to training compounds: support vector machines and Gaussian processes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from leafwise.arrays import Floats, Matrix
from leafwise.models.base import Contributions
from leafwise.models.checks import require
from leafwise.models.neighbours import Remembered
from leafwise.models.scaling import separations
from leafwise.models.scores import by_blocks, linked, linked_contributions, weighted_sums

#: Of squared Euclidean distances, "exponential" is the Gaussian kernel; of city-block ones, the Laplacian.
Shape: TypeAlias = Literal["exponential", "Matérn"]


@dataclass(frozen=True, eq=False)
class KernelSum(Remembered):
    """The sums are values, or the log-odds of classes."""

    shape: Shape
    gamma: float
    intercept: Floats

    def scores_at(self, apart: Floats) -> Floats:
        return linked(self.intercept + weighted_sums(similarity(apart, self.shape, self.gamma), self.values))

    def check(self, descriptors: int, outputs: int) -> None:
        super().check(descriptors, outputs)
        require(self.intercept.shape == (outputs,) and np.isfinite(self.intercept).all(), "intercepts")
        require(0 < self.gamma < np.inf, "the kernel's settings")

    def contributions(self, X: Matrix, output: int) -> Contributions:
        """Count from the median compound.

        A separation is a sum over columns, so the change in each similarity is shared among the columns
        in proportion to their changes in that sum.
        """
        start = separations(np.zeros((1, self.scaler.width)), self.scaled, self.metric)[0]
        first = similarity(start, self.shape, self.gamma)

        def shared_out(block: Matrix) -> Floats:
            """Return shape (rows, outputs, columns)."""
            rows = self.scaler.transform(block)
            apart = separations(rows, self.scaled, self.metric)
            gained, moved = similarity(apart, self.shape, self.gamma) - first, apart - start
            slopes = np.divide(gained, moved, out=np.zeros_like(moved), where=moved != 0)
            pulls = slopes[:, None] * self.values.T
            if self.metric == "Euclidean":
                return rows[:, None] * (
                    rows[:, None] * pulls.sum(axis=2, keepdims=True) - 2 * pulls @ self.scaled
                )
            credits = np.zeros((*pulls.shape[:2], self.scaler.width))
            for own, pull, row in zip(credits, pulls, rows, strict=True):
                moves = np.flatnonzero(row)
                others = self.scaled[:, moves]
                own[:, moves] = pull @ (np.abs(others - row[moves]) - np.abs(others))
            return credits

        credits = by_blocks(shared_out, X, max(self.values.size, self.scaler.encoder.width)).swapaxes(0, 1)
        sums = np.tile(self.intercept + first @ self.values, (X.shape[0], 1))
        return linked_contributions(sums, self.scaler.gather(credits), output)


def similarity(apart: Floats, shape: Shape, gamma: float) -> Floats:
    """Return the kernel: 1 for identical compounds, falling to 0. Matérn's is that of order 3/2."""
    if shape == "exponential":
        return np.exp(-gamma * apart)
    distance = np.sqrt(gamma * apart)
    return (1 + distance) * np.exp(-distance)
