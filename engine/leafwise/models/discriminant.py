"""A normal distribution for each class."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Matrix
from leafwise.models.base import Model
from leafwise.models.checks import require
from leafwise.models.scaling import Scaler
from leafwise.models.scores import by_blocks, softmax


@dataclass(frozen=True, eq=False)
class Cloud:
    """Where one class lies among the scaled descriptors. Its covariance is 0 across its axes."""

    #: The class's share of the training compounds, which may be 0.
    prior: float
    mean: Floats
    #: Shape (axes, columns), orthonormal.
    axes: Floats
    variances: Floats

    def log_density(self, Z: Floats, shrinkages: Floats) -> Floats:
        """Return log(prior × density) but for a constant, shape (shrinkages, rows).

        The covariance is (1 − shrinkage) × the class's own + shrinkage × the identity.
        """
        if not self.prior:
            return np.full((len(shrinkages), len(Z)), -np.inf)
        offsets = Z - self.mean
        # Unlike BLAS, einsum rounds a row alike in any company.
        along = np.square(np.einsum("rc,ac->ra", offsets, self.axes))
        across = np.square(offsets).sum(axis=1) - along.sum(axis=1)
        densities = []
        for shrinkage in shrinkages:
            variances = (1 - shrinkage) * self.variances + shrinkage
            volume = np.log(variances).sum() + (len(self.mean) - len(variances)) * np.log(shrinkage)
            densities.append(-((along / variances).sum(axis=1) + across / shrinkage + volume) / 2)
        return np.log(self.prior) + np.array(densities)


@dataclass(frozen=True, eq=False)
class Discriminant(Model):
    scaler: Scaler
    #: One for each class.
    clouds: tuple[Cloud, ...]
    shrinkage: float
    #: Multiplies the log-odds, which are far too sure where descriptors are not normal. Decisions stay.
    sharpness: float

    def predict(self, X: Matrix) -> Floats:
        def log_odds(block: Matrix) -> Floats:
            Z, shrinkage = self.scaler.transform(block), np.array([self.shrinkage])
            return np.column_stack([cloud.log_density(Z, shrinkage)[0] for cloud in self.clouds])

        return softmax(self.sharpness * by_blocks(log_odds, X, self.scaler.encoder.width))

    def check(self, descriptors: int, outputs: int) -> None:
        self.scaler.check(descriptors)
        require(len(self.clouds) == outputs and any(it.prior for it in self.clouds), "clouds and classes")
        require(0 < self.shrinkage <= 1 and 0 < self.sharpness < np.inf, "the discriminant's settings")
        for it in self.clouds:
            require(it.mean.shape == (self.scaler.width,) and it.variances.ndim == 1, "clouds and columns")
            require(it.axes.shape == (len(it.variances), self.scaler.width), "axes and columns")
            require(all(np.isfinite(array).all() for array in (it.mean, it.axes, it.variances)), "clouds")
            require(0 <= it.prior <= 1 and (it.variances >= 0).all(), "clouds")
