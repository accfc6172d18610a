"""Models that keep training compounds, and predict from the distances to them."""

from __future__ import annotations

from abc import abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from leafwise.arrays import Floats, Matrix
from leafwise.cached import cached_property
from leafwise.models.base import Model
from leafwise.models.checks import require
from leafwise.models.scaling import Metric, Scaler, separations
from leafwise.models.scores import by_blocks, weighted_sums


@dataclass(frozen=True, eq=False)
class Remembered(Model):
    """What neighbour and kernel models have in common."""

    scaler: Scaler
    metric: Metric
    #: Rows of the dataset's own ``X``, which is smaller than its scaled form.
    compounds: Matrix
    #: Shape (compounds, outputs): what each brings to a prediction.
    values: Floats

    @cached_property
    def scaled(self) -> Floats:
        return self.scaler.transform(self.compounds)

    def predict(self, X: Matrix) -> Floats:
        def scores(block: Matrix) -> Floats:
            return self.scores_at(separations(self.scaler.transform(block), self.scaled, self.metric))

        return by_blocks(scores, X, max(len(self.values), self.scaler.encoder.width))

    @abstractmethod
    def scores_at(self, apart: Floats) -> Floats:
        """Return the scores of rows that have these `separations` from the compounds."""

    def check(self, descriptors: int, outputs: int) -> None:
        self.scaler.check(descriptors)
        X = self.compounds
        require((isinstance(X, np.ndarray) or sparse.issparse(X)) and X.dtype.kind == "f", "the compounds")
        require(X.ndim == 2 and X.shape[0] and X.shape[1] == descriptors, "compounds and descriptors")
        require(self.values.shape == (X.shape[0], outputs) and np.isfinite(self.values).all(), "values")


@dataclass(frozen=True, eq=False)
class NearestNeighbours(Remembered):
    """The mean endpoint, or the class shares, of the ``k`` nearest compounds."""

    k: int

    def scores_at(self, apart: Floats) -> Floats:
        return mean_of_nearest(apart, self.values, self.k)

    def check(self, descriptors: int, outputs: int) -> None:
        super().check(descriptors, outputs)
        require(self.k > 0, "neighbours")


def mean_of_nearest(apart: Floats, values: Floats, k: int) -> Floats:
    """Every compound that ties for the last place counts, so the order of the table does not matter."""
    last = min(k, len(values)) - 1
    near = apart <= np.partition(apart, last, axis=1)[:, [last]]
    return weighted_sums(near.astype(float), values) / near.sum(axis=1, keepdims=True)
