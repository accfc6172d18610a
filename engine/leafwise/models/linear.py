"""A weighted sum of scaled descriptors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Matrix
from leafwise.models.base import Contributions, Importances, Model
from leafwise.models.checks import require
from leafwise.models.scaling import Scaler
from leafwise.models.scores import by_blocks, linked, linked_contributions, weighted_sums


@dataclass(frozen=True, eq=False)
class Linear(Model):
    """The sums are values, or the log-odds of classes."""

    scaler: Scaler
    #: Shape (columns, outputs).
    coefficients: Floats
    intercept: Floats
    importance: Importances | None = None
    #: The scaled training compounds' mean, from which contributions count. None is the scaler's own origin,
    #: which has no category at all, and so would credit every compound with merely having one.
    mean: Floats | None = None

    def predict(self, X: Matrix) -> Floats:
        def sums(block: Matrix) -> Floats:
            return self.intercept + weighted_sums(self.scaler.transform(block), self.coefficients)

        return linked(by_blocks(sums, X, self.scaler.encoder.width))

    def check(self, descriptors: int, outputs: int) -> None:
        self.scaler.check(descriptors)
        require(self.coefficients.shape == (self.scaler.width, outputs), "coefficients and columns")
        require(self.intercept.shape == (outputs,), "intercepts and classes")
        require(np.isfinite(self.coefficients).all() and np.isfinite(self.intercept).all(), "coefficients")
        if self.mean is not None:
            require(self.mean.shape == (self.scaler.width,) and np.isfinite(self.mean).all(), "means")
        if self.importance:
            self.importance.check(descriptors)

    def importances(self) -> Importances | None:
        return self.importance

    def contributions(self, X: Matrix, output: int) -> Contributions:
        mean = np.zeros(self.scaler.width) if self.mean is None else self.mean
        credits = self.scaler.gather((self.scaler.transform(X) - mean) * self.coefficients.T[:, None])
        first = np.tile(self.intercept + mean @ self.coefficients, (X.shape[0], 1))
        return linked_contributions(first, credits, output)
