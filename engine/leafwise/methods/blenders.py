"""Learning how to combine members from their scores, shape (members, compounds, outputs).

Members are much alike, so free weights would follow noise. Every blender is drawn towards the plain mean.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leafwise.arrays import Floats
from leafwise.methods.base import Fit, Fitting, Sample
from leafwise.methods.gbm import GRADIENT
from leafwise.methods.selection import absent_classes, error
from leafwise.methods.tuning import search
from leafwise.models.base import Importances, shares
from leafwise.models.blend import as_descriptors, linear_inputs
from leafwise.models.scores import softmax

#: Before the data are seen, how far a member's weight, and a class's log-odds, are expected to move.
_WEIGHT_SD = 0.15
_INTERCEPT_SD = 0.25
_BLENDER = replace(GRADIENT, grid={"learning_rate": (0.1, 0.3)}, draws=2)
_BLENDER_SETTINGS = {
    "trees": 50,
    "learning_rate": 0.1,
    "max_depth": 3,
    "descriptor_fraction": 0.5,
    "seeds": 1,
}
_SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)


def linear_blender(sample: Sample, scores: Floats) -> tuple[Floats, Floats]:
    """Return a coefficient of 0 or more for each member, and an intercept for each output."""
    if sample.classes:
        return _logistic(sample, linear_inputs(scores))
    means = scores.mean(axis=(1, 2))
    even = np.full(len(scores), 1 / len(scores))
    centred = scores[:, :, 0] - means[:, None]
    coefficients = _least_squares(centred.T, sample.y - sample.y.mean(), even, _copies(sample))
    return coefficients, np.array([sample.y.mean() - coefficients @ means])


def mean_weights(sample: Sample, scores: Floats, expected: Floats) -> Floats:
    """Return the weights, summing to 1, of the mean with the least squared error."""
    misses = (scores - sample.targets).reshape(len(scores), -1).T
    # Two classes give every miss twice.
    misses = misses[::2] if sample.classes == 2 else misses
    return _least_squares(misses, np.zeros(len(misses)), expected, _copies(sample), convex=True)


def boosted_blender(sample: Sample, scores: Floats, fitting: Fitting) -> tuple[Fit, float, Floats]:
    """Return the blender, its share beside the plain mean, and the members' weights in the two together."""
    X = as_descriptors(scores)
    stacked = replace(sample, X=X, levels=np.zeros(X.shape[1], dtype=np.int32))
    fitting, mean = replace(fitting, only_for=None, shared={}), scores.mean(axis=0)
    trial, share = min(
        (
            (trial, share)
            for trial in search(_BLENDER, stacked, _BLENDER_SETTINGS, fitting)
            for share in _SHARES
        ),
        key=lambda it: error(sample, mean + it[1] * (it[0].held_out - mean)),
    )
    model = _BLENDER.grow(stacked, trial.settings, fitting).model
    importances = model.importances()
    assert importances is not None
    weights = (1 - share) / len(scores) + share * importances.values.reshape(len(scores), -1).sum(axis=1)
    chosen = {
        "Blender: trees": trial.settings["trees"],
        "Blender: learning rate": trial.settings["learning_rate"],
        "Blender: share beside the plain mean": share,
    }
    return Fit(model, chosen), share, weights


def unified_importance(members: Sequence[Importances | None], weights: Floats) -> Importances:
    """Return the members' weighted sum. Their spreads over seeds add as independent errors do."""
    known = [(it, weight) for it, weight in zip(members, weights, strict=True) if it]
    values = np.sum([weight * it.values for it, weight in known], axis=0)
    spreads = [weight * it.spread for it, weight in known if it.spread is not None]
    return Importances(
        shares(values), np.linalg.norm(spreads, axis=0) if len(spreads) == len(known) else None
    )


def _copies(sample: Sample) -> float:
    """Rows of one group err alike, so together they are evidence of about one row."""
    return len(sample) / len(np.unique(sample.groups))


def _least_squares(A: Floats, y: Floats, expected: Floats, copies: float, convex: bool = False) -> Floats:
    """Return the likeliest coefficients of 0 or more, given a normal prior around ``expected``."""
    from scipy.optimize import nnls

    noise = np.sqrt(copies * np.square(A @ expected - y).mean())
    if not noise:
        return expected
    total = np.full((int(convex), len(expected)), 1e3 * np.sqrt(len(y)))
    rows = np.vstack([A / noise, np.eye(len(expected)) / _WEIGHT_SD, total])
    found = nnls(rows, np.concatenate([y / noise, expected / _WEIGHT_SD, total[:, 0]]))[0]
    return shares(found) if convex else found


def _logistic(sample: Sample, inputs: Floats) -> tuple[Floats, Floats]:
    from scipy.optimize import minimize

    members, targets, absent = len(inputs), sample.targets, absent_classes(sample)
    expected = np.concatenate([np.full(members, 1 / members), np.zeros(sample.classes)])
    precision = _copies(sample) / np.repeat([_WEIGHT_SD, _INTERCEPT_SD], [members, sample.classes]) ** 2

    def loss(values: Floats) -> tuple[float, Floats]:
        probabilities = softmax(np.tensordot(values[:members], inputs, 1) + values[members:] + absent)
        misses, moved = probabilities - targets, values - expected
        surprise = -np.log((probabilities * targets).sum(axis=1).clip(1e-300)).sum()
        slopes = np.concatenate([np.tensordot(inputs, misses, 2), misses.sum(axis=0)])
        return surprise + precision @ moved**2 / 2, slopes + precision * moved

    bounds = [(0, None)] * members + [(None, None)] * sample.classes
    found = minimize(loss, expected, jac=True, method="L-BFGS-B", bounds=bounds).x
    return found[:members], found[members:] + absent
