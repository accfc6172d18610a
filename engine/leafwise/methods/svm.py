"""Support vector machines with a Gaussian kernel, tuned one setting at a time as in Kaneko's fast search.

Each step walks its grid from the present value until the error stops falling, in place of trying the whole
grid. That skips the slowest fits. Several classes are each told from the rest.
"""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

import numpy as np

from leafwise.arrays import Floats
from leafwise.methods.base import Fit, Fitting, Method, Sample, Settings
from leafwise.methods.selection import (
    absent_classes,
    descend,
    held_out_error,
    inner_folds,
    sharpness,
    some_rows,
)
from leafwise.methods.sizes import most_for_pairs, too_large
from leafwise.models.kernel import KernelSum, similarity
from leafwise.models.scaling import fit_scaler, separations

_EPSILONS = [2.0**power for power in range(-10, 1)]
_GAMMAS = [2.0**power for power in range(-20, 11)]
_VALUE_COSTS = [2.0**power for power in range(-5, 11)]
_CLASS_COSTS = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 50.0]
#: The settings of a larger sample are chosen on this many of its compounds.
_MOST_TRIED = 2000
_MOST_COMPOUNDS = 15_000


def _fit(sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    scaler = fit_scaler(sample.X, sample.levels)
    Z = scaler.transform(sample.X)
    centre, unit = (0.0, 1.0) if sample.classes else (sample.y.mean(), sample.y.std(ddof=1))
    targets = (sample.targets - centre) / unit
    tried = some_rows(sample, _MOST_TRIED, fitting.seed)
    trial = sample.take(tried)
    apart, folds = separations(Z[tried], Z[tried], "Euclidean"), inner_folds(trial, fitting)

    @lru_cache(maxsize=1)
    def kernels(gamma: float) -> list[tuple[Floats, Floats]]:
        gram = similarity(apart, "exponential", gamma)
        return [(gram[np.ix_(rest, rest)], gram[np.ix_(rows, rest)]) for rest, rows in folds]

    @cache
    def held_out(cost: float, epsilon: float, gamma: float) -> Floats:
        scores = np.empty((len(trial), sample.outputs))
        for (training, rows), (own, across) in zip(folds, kernels(gamma), strict=True):
            fitting.progress.check()
            weights, intercept = _solve(own, targets[tried[training]], epsilon, C=cost, kernel="precomputed")
            scores[rows] = across @ weights + intercept
        return centre + unit * scores

    def loss(cost: float, epsilon: float, gamma: float) -> float:
        return held_out_error(trial, held_out(cost, epsilon, gamma))

    thinned = apart[:: 1 + len(apart) // 500, :: 1 + len(apart) // 500]
    gamma = max(_GAMMAS, key=lambda it: similarity(thinned, "exponential", it).var())
    epsilon = 0.0 if sample.classes else descend(_EPSILONS, 0.125, lambda it: loss(3, it, gamma))
    fitting.progress.report(0.25)
    cost = descend(_CLASS_COSTS if sample.classes else _VALUE_COSTS, 4.0, lambda it: loss(it, epsilon, gamma))
    fitting.progress.report(0.55)
    gamma = descend(_GAMMAS, gamma, lambda it: loss(cost, epsilon, it))
    fitting.progress.report(0.85)

    weights, intercept = _solve(Z, targets, epsilon, C=cost, kernel="rbf", gamma=gamma)
    factor = sharpness(trial, held_out(cost, epsilon, gamma))
    support = np.flatnonzero(weights.any(axis=1)) if weights.any() else np.arange(1)
    intercept = factor * (centre + unit * intercept) + absent_classes(sample)
    values = factor * unit * weights[support]
    model = KernelSum(scaler, "Euclidean", sample.X[support], values, "exponential", gamma, intercept)
    chosen = {"C": cost, "γ": gamma} if sample.classes else {"C": cost, "ε": epsilon, "γ": gamma}
    return Fit(model, {**chosen, "Support vectors": len(support)})


def _solve(inputs: Floats, targets: Floats, epsilon: float, **options: Any) -> tuple[Floats, Floats]:
    """Return a weight for each compound and output, and the intercepts."""
    from sklearn import config_context
    from sklearn.svm import SVC, SVR

    outputs = targets.shape[1]
    weights, intercept = np.zeros(targets.shape), np.zeros(outputs)
    for output in [1] if outputs == 2 else range(outputs):
        y = targets[:, output]
        if outputs > 1 and y.min() == y.max():
            intercept[output] = 2 * y[0] - 1
            continue
        with config_context(skip_parameter_validation=True, assume_finite=True):
            machine = (SVC(**options) if outputs > 1 else SVR(epsilon=epsilon, **options)).fit(inputs, y)
        weights[machine.support_, output], intercept[output] = machine.dual_coef_[0], machine.intercept_[0]
    if outputs == 2:
        weights[:, 0], intercept[0] = -weights[:, 1], -intercept[1]
    return weights, intercept


def _refusal(sample: Sample) -> str | None:
    return too_large("A support vector machine", sample, min(most_for_pairs(sample), _MOST_COMPOUNDS))


SVM = Method(
    key="svm",
    title="Support vector machine",
    summary="Fits a smooth surface through similar compounds, and tunes itself (SVM; for values, SVR).",
    citation=(
        "C. Cortes and V. Vapnik, Support-vector networks, Machine Learning 20, 273–297 (1995).\n"
        "H. Drucker, C. J. C. Burges, L. Kaufman, A. Smola and V. Vapnik, Support Vector Regression "
        "Machines, Neural Information Processing Systems 9, 155–161 (1997).\n"
        "H. Kaneko and K. Funatsu, Fast optimization of hyperparameters for support vector regression "
        "models with highly predictive ability, Chemom. Intell. Lab. Syst. 142, 64–69 (2015)."
    ),
    fit=_fit,
    refusal=_refusal,
)
