"""The most accurate blend that needs no settings: trees, kernels and a linear model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.methods.bagging import Bagging, grow_forest
from leafwise.methods.base import Fit, Fitting, Method, Sample, Settings
from leafwise.methods.blenders import mean_weights, unified_importance
from leafwise.methods.gaussian_process import Process, fit_processes
from leafwise.methods.gbm import GRADIENT
from leafwise.methods.pls import fit_pls
from leafwise.methods.selection import inner_folds, part, some_rows, step, sway
from leafwise.models.base import Member, Model
from leafwise.models.blend import Blend
from leafwise.models.scaling import fit_scaler

#: Each member, and its weight before any prediction has been seen.
_EXPECTED = {
    "ExtraTrees": 0.2,
    "Gradient boosting": 0.2,
    "Gaussian process, rough": 0.3,
    "Gaussian process, smooth": 0.3,
    "PLS": 0.0,
}
_PROCESSES = (
    Process("city-block", "exponential", focus=0.5, knee=1.0, gamma=0.5),
    Process("Euclidean", "Matérn", focus=0.25, knee=1.0, gamma=0.5),
)
#: Inner folds stop once this many compounds have been predicted: that is plenty for five weights.
_ENOUGH_HELD_OUT = 1500
_EXPLAINED = 100


def _fit(sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    models, processes = _fit_members(sample, None, part(fitting, 0, 0.5))
    rows, scores = _out_of_fold(sample, processes, part(fitting, 0.5, 0.95))
    weights = mean_weights(sample.take(rows), scores, np.array(list(_EXPECTED.values())))
    members = tuple(
        Member(title, float(weight), model)
        for title, weight, model in zip(_EXPECTED, weights, models, strict=True)
        if weight
    )
    importance = None
    if fitting.only_for is None:
        found = [it.model.importances() or sway(it.model, sample, _EXPLAINED, fitting) for it in members]
        importance = unified_importance(found, weights[weights > 0])
    return Fit(Blend(members, importance))


def _fit_members(
    sample: Sample, processes: Sequence[Process] | None, fitting: Fitting
) -> tuple[list[Model], Sequence[Process]]:
    """Fit the members in full, tuning the kernels; or, given tuned kernels, quickly for an inner fold."""
    quick, large = processes is not None, len(sample) > 5000
    # The kernels need the trees' importances, in a validation fold too.
    fitting = replace(fitting, only_for=None, out_of_bag=False, shared={})
    forest = Bagging(40 if quick else 150 if large else 300, None, 1 + large, random_cuts=True, draw="all")
    boosting = {"trees": 80, "learning_rate": 0.13} if quick else {"trees": 300, "learning_rate": 0.04}
    boosting |= {"seeds": 1, "max_depth": 8 if large else 6}
    trees = [
        grow_forest(sample, forest, part(fitting, 0, 0.3)).model,
        GRADIENT.grow(sample, GRADIENT.own(boosting), part(fitting, 0.3, 0.6)).model,
    ]
    importances = unified_importance([model.importances() for model in trees], np.ones(2)).values
    kernels, tuned = fit_processes(
        processes or _PROCESSES, sample, importances, not quick, part(fitting, 0.6, 0.95)
    )
    return [*trees, *kernels, _linear(sample, importances, part(fitting, 0.95, 1))], tuned


def _linear(sample: Sample, importances: Floats, fitting: Fitting) -> Model:
    sample = sample.take(some_rows(sample, 5000, fitting.seed))
    scaler = fit_scaler(sample.X, sample.levels).weighted(importances**0.1, 300)
    return fit_pls(sample, scaler, None, fitting).model


def _out_of_fold(sample: Sample, processes: Sequence[Process], fitting: Fitting) -> tuple[Ints, Floats]:
    """Return rows, and their scores from members that never saw them, shape (members, rows, outputs)."""
    folds = inner_folds(sample, fitting)
    folds = folds[: 1 + np.searchsorted(np.cumsum([len(rows) for _, rows in folds]), _ENOUGH_HELD_OUT)]
    scores = []
    for number, (training, rows) in enumerate(folds):
        models, _ = _fit_members(sample.take(training), processes, step(fitting, number, len(folds)))
        scores.append([model.predict(sample.X[rows]) for model in models])
    return np.concatenate([rows for _, rows in folds]), np.concatenate(scores, axis=1)


BLEND_BEST = Method(
    key="blend-best",
    title="Best blend",
    summary="The most accurate method: weighs trees, kernels and a linear model by their unseen predictions.",
    citation=(
        "D. H. Wolpert, Stacked generalization, Neural Networks 5, 241–259 (1992).\n"
        "C. E. Rasmussen and C. K. I. Williams, Gaussian Processes for Machine Learning, MIT Press (2006)."
    ),
    fit=_fit,
)
