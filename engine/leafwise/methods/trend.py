"""Fitting the trend of DT-RF+: ridge regression on smooth curves of each descriptor."""

from __future__ import annotations

from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from leafwise.arrays import Floats, Matrix, dense
from leafwise.folds import deal_folds, splits
from leafwise.methods.bagging import Encoded
from leafwise.methods.base import Fitting
from leafwise.models.trend import Terms, Trend

#: How far past its training range a column, or the trend, is followed, as a share of that range.
REACH = 0.5
_KNOTS = (0.1, 0.3, 0.5, 0.7, 0.9)
#: Ridge penalties, as multiples of a compound's mean squared length.
_PENALTIES = np.geomspace(1e-3, 1e3, 19)
#: A trend this smooth gains little from more compounds or columns, and its cost rises steeply.
_MOST_ROWS = 3000
_MOST_CELLS = 250_000
_FEWEST_COLUMNS = 200


def fit_trend(encoded: Encoded, fitting: Fitting) -> tuple[Trend, Floats]:
    """Return the trend of the targets, and its cross-validated value for each compound."""
    rows = np.sort(np.random.default_rng(fitting.seed).permutation(len(encoded))[:_MOST_ROWS])
    Z, y = dense(encoded.Z[rows]), encoded.targets.values[rows, 0]
    terms = _terms(Z, y)
    A = terms.evaluate(Z)
    centre = A.mean(axis=0)
    # Between the deviation and the range, so that a rare fragment is not magnified like a common one.
    scale = np.sqrt(A.std(axis=0) * np.ptp(A, axis=0))
    scale[scale == 0] = np.inf
    A = (A - centre) / scale
    penalties = _PENALTIES * (np.square(A).sum() / len(A) or 1)

    held_out = np.zeros((len(y), len(penalties)))
    # More BLAS threads would change the last digits, and with them the trees grown on the residuals.
    with _libraries().limit(limits=1, user_api="blas"):
        for training, unseen in splits(deal_folds(y, encoded.groups[rows], 5, fitting.seed, classes=False)):
            fitting.progress.check()
            if len(training):
                mean = A[training].mean(axis=0)
                weights = _ridge(A[training] - mean, y[training], penalties)
                held_out[unseen] = (A[unseen] - mean) @ weights + y[training].mean()
        span = np.ptp(y)
        held_out = held_out.clip(y.min() - REACH * span, y.max() + REACH * span)
        best = np.square(held_out - y[:, None]).sum(axis=0).argmin()
        trend = Trend(terms, centre, _ridge(A, y, penalties[[best]])[:, 0] / scale * encoded.targets.scale)
    validated = trend.total(encoded.Z)
    validated[rows] = held_out[:, best]
    return trend, validated


def _terms(Z: Matrix, y: Floats) -> Terms:
    columns = np.arange(Z.shape[1])
    if len(columns) > (most := max(_FEWEST_COLUMNS, _MOST_CELLS // len(y))):
        spread = Z.std(axis=0, dtype=float)
        related = np.abs(np.einsum("ij,i->j", Z, y - y.mean())) / np.where(spread > 0, spread, np.inf)
        columns = np.sort(np.argsort(-related, kind="stable")[:most])
    ordered = np.sort(Z[:, columns], axis=0).astype(float)
    low, high = ordered[0], ordered[-1]
    curved = np.flatnonzero(((ordered > low) & (ordered < high)).any(axis=0))
    knots = ordered[(np.array(_KNOTS) * len(ordered)).astype(int)]
    is_new = (np.diff(knots, axis=0, prepend=low[None]) > 0) & (knots < high)
    used = np.concatenate([np.arange(len(columns)), curved, is_new.nonzero()[1]])
    reach = REACH * (high - low)
    return Terms(columns[used], (low - reach)[used], (high + reach)[used], len(columns), knots[is_new])


def _ridge(A: Floats, y: Floats, penalties: Floats) -> Floats:
    """Return the weights of centred terms for every penalty, shape (terms, penalties)."""
    y = y - y.mean()
    wide = A.shape[1] > len(A)
    values, vectors = np.linalg.eigh(A @ A.T if wide else A.T @ A)
    solved = vectors @ ((vectors.T @ (y if wide else A.T @ y))[:, None] / (values[:, None] + penalties))
    return A.T @ solved if wide else solved


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
