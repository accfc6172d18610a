"""The most accurate blend that needs no settings: trees, kernels and a linear model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.methods.bagging import Bagging, grow_forest
from leafwise.methods.base import Fit, Fitting, Method, Sample, Settings
from leafwise.methods.blenders import mean_weights, unified_importance
from leafwise.methods.explained import explained_variance
from leafwise.methods.gaussian_process import ROUGH, SMOOTH, Process, fit_processes
from leafwise.methods.gbm import GRADIENT
from leafwise.methods.pls import fit_pls
from leafwise.methods.selection import inner_folds, part, some_rows, step
from leafwise.methods.trend import lay_groundwork
from leafwise.models.base import Member, Model
from leafwise.models.blend import Blend
from leafwise.models.scaling import fit_scaler

#: Each member, and its weight before any prediction has been seen.
_EXPECTED = {
    "ExtraTrees": 0.1,
    "Random forest": 0.1,
    "Gradient boosting": 0.2,
    "Gaussian process, rough": 0.25,
    "Gaussian process, smooth": 0.35,
    "PLS": 0.0,
}
#: Inner folds stop once this many compounds have been predicted: that is plenty for six weights.
_ENOUGH_HELD_OUT = 800
_EXPLAINED = 300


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
        found = [it.model.importances() or explained_variance(it.model, sample, _EXPLAINED) for it in members]
        importance = unified_importance(found, weights[weights > 0])
    return Fit(Blend(members, importance))


def _fit_members(
    sample: Sample, processes: Sequence[Process] | None, fitting: Fitting
) -> tuple[list[Model], Sequence[Process]]:
    """Fit the members in full, tuning the kernels; or, given tuned kernels, quickly for an inner fold."""
    quick, large = processes is not None, len(sample) > 5000
    fitting = replace(fitting, out_of_bag=False, shared={})
    ground = lay_groundwork(sample, part(fitting, 0, 0.1))
    random_cuts = Bagging(20 if quick else 100, random_cuts=True, draw="all")
    best_cuts = Bagging(random_cuts.trees, None if sample.classes else 1 / 6, draw="all")
    forests = [
        grow_forest(ground.rest, bagging, step(part(fitting, 0.1, 0.45), number, 2)).model
        for number, bagging in enumerate([random_cuts, best_cuts])
    ]
    boosting = {"trees": 60, "learning_rate": 0.15} if quick else {"trees": 300, "learning_rate": 0.04}
    boosting |= {"seeds": 1, "max_depth": 8 if large else 6}
    boosting |= {} if sample.classes else {"descriptor_fraction": 0.2}
    boosted = GRADIENT.grow(sample, GRADIENT.own(boosting), part(fitting, 0.45, 0.7)).model
    kernels, tuned = fit_processes(
        processes or (ROUGH, SMOOTH), ground.rest, ground.relevance, not quick, part(fitting, 0.7, 0.95)
    )
    linear = _linear(sample, ground.relevance, part(fitting, 0.95, 1))
    return [*map(ground.beneath, forests), boosted, *map(ground.beneath, kernels), linear], tuned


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
