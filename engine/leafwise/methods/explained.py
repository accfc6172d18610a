"""One measure of importance for forests, trends and kernels alike."""

from __future__ import annotations

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.methods.base import Sample
from leafwise.models.base import Importances, Model

#: Of many classes, only those that vary most are explained.
_MOST_CLASSES = 4


def explained_variance(model: Model, sample: Sample, most: int) -> Importances:
    """Return the covariance of each descriptor's contributions with the endpoint, from up to ``most`` rows.

    For a tree, that is exactly the impurity that the descriptor's splits remove. It extends the forests'
    measure to a trend and a kernel.
    """
    departures = sample.targets - sample.targets.mean(axis=0)
    spreads = np.square(departures).sum(axis=0)
    outputs = np.argsort(-spreads, kind="stable")[: 1 if sample.classes == 2 else _MOST_CLASSES]
    amounts = np.zeros(sample.X.shape[1])
    for output in outputs[np.ptp(sample.targets, axis=0)[outputs] > 0]:
        rows, weights = _standing_for(departures[:, output], most)
        if parts := model.contributions(sample.X[rows], int(output)):
            amounts += weights @ parts.values
    return Importances.of(amounts.clip(0))


def _standing_for(departures: Floats, most: int) -> tuple[Ints, Floats]:
    """Return rows and weights whose sums estimate those of all rows, weighted by their departures.

    Rows are drawn in proportion to their departures, so half of them come from a rare class.
    """
    if len(departures) <= most:
        return np.arange(len(departures)), departures
    shuffled = np.random.default_rng(0).permutation(len(departures))
    order = shuffled[departures[shuffled].argsort(kind="stable")]
    running, draws = np.abs(departures[order]).cumsum(), most // 2 * 2
    stride = running[-1] / draws
    rows, counts = np.unique(order[running.searchsorted(stride * np.arange(0.5, draws))], return_counts=True)
    return rows, stride * counts * np.sign(departures[rows])
