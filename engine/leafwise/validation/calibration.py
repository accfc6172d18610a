"""Prediction intervals and class probabilities, calibrated on held-out predictions."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.validation.domain import Neighbours

COVERAGE = 0.9
#: The fewest held-out compounds from which a 90% conformal interval follows.
_FEWEST = 9


@dataclass(frozen=True, eq=False)
class Intervals:
    """Normalised conformal intervals: wider far from the training set, and where neighbours were missed."""

    #: Each training compound's mean absolute held-out error.
    errors: Floats
    typical_distance: float
    #: The half-width is this mix of 1, the neighbours' errors and the root of the relative distance.
    weights: Floats

    def half_widths(self, neighbours: Neighbours) -> Floats:
        return (_signs_of_doubt(self.errors, self.typical_distance, neighbours) * self.weights).sum(axis=1)


@dataclass(frozen=True, eq=False)
class Probabilities:
    """A rising sigmoid of each class's log-odds (Platt scaling), so compounds keep their order."""

    slopes: Floats
    offsets: Floats

    def apply(self, scores: Floats) -> Floats:
        raw = 1 / (1 + np.exp(-(self.slopes * _log_odds(scores) + self.offsets)))
        return raw / raw.sum(axis=1, keepdims=True)


def fit_intervals(rows: Ints, residuals: Floats, neighbours: Neighbours) -> Intervals | None:
    """Calibrate on the held-out ``residuals`` of some training ``rows``; None if they are too few."""
    from scipy.optimize import nnls

    compounds = len(np.unique(rows))
    if compounds < _FEWEST:
        return None
    sizes = np.abs(residuals)
    counts = np.bincount(rows, minlength=len(neighbours.rows))
    errors = np.where(counts, np.bincount(rows, sizes, len(counts)) / np.maximum(counts, 1), sizes.mean())
    typical = float(np.median(neighbours.distance)) or 1.0
    signs = _signs_of_doubt(errors, typical, neighbours)[rows]
    # Drawn towards an even mix, which keeps small sets from fitting their own noise.
    even = sizes.mean() / 3 / np.maximum(signs.mean(axis=0), np.finfo(float).tiny)
    share = compounds / (compounds + 100) * 0.9
    weights = share * nnls(signs, sizes)[0] + (1 - share) * even
    level = min(1.0, np.ceil((compounds + 1) * COVERAGE) / compounds)
    ratios = sizes / np.maximum(signs @ weights, np.finfo(float).tiny)
    return Intervals(errors, typical, weights * np.quantile(ratios, level, method="inverted_cdf"))


def fit_probabilities(observed: Floats, scores: Floats) -> Probabilities | None:
    """Calibrate on held-out ``scores``, shape (predictions, classes); None if they are too few."""
    if len(observed) < _FEWEST:
        return None
    odds = _log_odds(scores)
    slopes, offsets = np.array(
        [_platt(odds[:, label], observed == label) for label in range(odds.shape[1])]
    ).T
    return Probabilities(slopes, offsets)


def _signs_of_doubt(errors: Floats, typical_distance: float, neighbours: Neighbours) -> Floats:
    far = np.sqrt(neighbours.distance / typical_distance)
    return np.column_stack([np.ones_like(far), errors[neighbours.rows].mean(axis=1), far])


def _log_odds(scores: Floats) -> Floats:
    """Softened, because a forest's votes reach 0 and 1."""
    scores = scores.astype(np.float64)
    return np.log((scores + 0.005) / (1.005 - scores))


def _platt(odds: Floats, member: Floats) -> Floats:
    from scipy.optimize import minimize

    # Platt's targets stop short of 0 and 1, so that a perfect separation gives no false certainty.
    inside = member.sum()
    target = np.where(member, (inside + 1) / (inside + 2), 1 / (len(member) - inside + 2))

    def loss(line: Floats) -> tuple[float, Floats]:
        z = line[0] * odds + line[1]
        miss = 1 / (1 + np.exp(-z)) - target
        return np.mean(np.logaddexp(0, z) - target * z), np.array([np.mean(miss * odds), miss.mean()])

    return minimize(loss, [1.0, 0.0], jac=True, bounds=[(0.01, 20), (-50, 50)]).x
