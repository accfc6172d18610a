"""Fitting the trend of DT-RF+: ridge regression on smooth curves of each descriptor."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from leafwise.arrays import Floats, Ints, Matrix, dense
from leafwise.methods.bagging import Bagging, Encoded, grow_bag
from leafwise.methods.base import Fitting, Sample
from leafwise.methods.growing import Targets
from leafwise.methods.selection import inner_folds, part, some_rows
from leafwise.models.base import Model
from leafwise.models.encoding import Encoder, fit_encoder
from leafwise.models.trend import Terms, Trend, Trended

#: How far past its training range a column, or a prediction, is followed, as a share of that range.
_REACH = 0.5
#: The share of a faultless trend that is used. The models on top of it make up the rest, less boldly.
_TRUST = 0.7
_KNOTS = (0.1, 0.3, 0.5, 0.7, 0.9)
#: Ridge penalties, as multiples of a compound's mean squared length.
_PENALTIES = np.geomspace(1e-3, 1e3, 19)
#: A trend this smooth gains little from more compounds or columns, and its cost rises steeply.
_MOST_ROWS = 3000
_MOST_CELLS = 60_000
_FEWEST_COLUMNS = 80
#: The forest that finds the relevant descriptors sees about this many compounds, summed over its trees.
_SCOUTED = 20_000


@dataclass(frozen=True, eq=False)
class Groundwork:
    """What is learned from a sample before its forests and kernels are. Classes have no trend."""

    #: For each descriptor, its share of a small forest's gain.
    relevance: Floats
    #: The sample, less the trend.
    rest: Sample
    encoder: Encoder
    trend: Trend | None = None
    #: The trend's cross-validated R², and the share of it that is used.
    explained: float = 0.0
    share: float = 0.0
    limits: tuple[float, float] = (0.0, 0.0)

    def beneath(self, model: Model) -> Model:
        """Turn a model of `rest` into a model of the endpoint."""
        return Trended(self.encoder, self.trend, model, *self.limits) if self.trend else model


def lay_groundwork(sample: Sample, fitting: Fitting) -> Groundwork:
    """Find the relevant descriptors and, in regression, take the trend out of the endpoint."""
    relevance = _relevance(sample, part(fitting, 0, 0.5))
    tried = sample.take(some_rows(sample, _MOST_ROWS, fitting.seed))
    encoder = fit_encoder(tried.X, tried.levels)
    if sample.classes:
        return Groundwork(relevance, sample, encoder)
    trend, explained = _fit_trend(tried, encoder, relevance, fitting)
    share = _TRUST * explained
    trend = replace(trend, weights=share * trend.weights)
    rest = replace(sample, y=sample.y - trend.total(encoder.transform(sample.X)))
    return Groundwork(relevance, rest, encoder, trend, explained, share, _limits(sample.y))


def _relevance(sample: Sample, fitting: Fitting) -> Floats:
    trees = min(max(_SCOUTED // len(sample), 10), 100) * (3 if sample.classes else 1)
    bagging = Bagging(trees, random_cuts=True, draw="all")
    found = grow_bag(Encoded.of(sample), bagging, replace(fitting, only_for=None, out_of_bag=False), stream=1)
    importances = found.importances()
    assert importances is not None
    return importances.values


def _limits(y: Floats) -> tuple[float, float]:
    """Values that pile up just above zero, as yields and critical temperatures do, cannot go below it."""
    least, span = float(y.min()), float(np.ptp(y))
    has_floor = least >= 0 and np.mean(y <= span / 20) >= 0.15
    return 0.0 if has_floor else least - _REACH * span, least + (1 + _REACH) * span


def _fit_trend(sample: Sample, encoder: Encoder, relevance: Floats, fitting: Fitting) -> tuple[Trend, float]:
    """Return the trend, and its cross-validated R²."""
    Z, targets = dense(encoder.transform(sample.X)), Targets.standardised(sample.y)
    y, relevance = targets.values[:, 0], relevance[encoder.source]
    most = min(max(_FEWEST_COLUMNS, _MOST_CELLS // len(y)), max(1, int(np.count_nonzero(relevance))))
    terms = _terms(Z, np.sort(np.argsort(-relevance, kind="stable")[:most]))
    A = terms.evaluate(Z)
    centre = A.mean(axis=0)
    # Between the deviation and the range, so that a rare fragment is not magnified like a common one.
    spread = np.sqrt(A.std(axis=0) * np.ptp(A, axis=0))
    gain = relevance[terms.column] ** 0.25 / np.where(spread > 0, spread, np.inf)
    A = (A - centre) * gain
    penalties = _PENALTIES * (np.square(A).sum() / len(A) or 1)

    held_out = np.zeros((len(y), len(penalties)))
    for training, unseen in inner_folds(sample, fitting):
        fitting.progress.check()
        mean = A[training].mean(axis=0)
        weights = _ridge(A[training] - mean, y[training], penalties)
        held_out[unseen] = (A[unseen] - mean) @ weights + y[training].mean()
    errors = np.square(held_out.clip(*_limits(y)) - y[:, None]).mean(axis=0)
    weights = _ridge(A, y, penalties[[errors.argmin()]])[:, 0] * gain * targets.scale
    return Trend(terms, centre, weights), max(0.0, float(1 - errors.min() / (y.var() or 1)))


def _terms(Z: Matrix, columns: Ints) -> Terms:
    ordered = np.sort(Z[:, columns], axis=0).astype(float)
    low, high = ordered[0], ordered[-1]
    curved = np.flatnonzero(((ordered > low) & (ordered < high)).any(axis=0))
    knots = ordered[(np.array(_KNOTS) * len(ordered)).astype(int)]
    is_new = (np.diff(knots, axis=0, prepend=low[None]) > 0) & (knots < high)
    used = np.concatenate([np.arange(len(columns)), curved, is_new.nonzero()[1]])
    reach = _REACH * (high - low)
    return Terms(columns[used], (low - reach)[used], (high + reach)[used], len(columns), knots[is_new])


def _ridge(A: Floats, y: Floats, penalties: Floats) -> Floats:
    """Return the weights of centred terms for every penalty, shape (terms, penalties)."""
    y = y - y.mean()
    wide = A.shape[1] > len(A)
    values, vectors = np.linalg.eigh(A @ A.T if wide else A.T @ A)
    solved = vectors @ ((vectors.T @ (y if wide else A.T @ y))[:, None] / (values[:, None] + penalties))
    return A.T @ solved if wide else solved
