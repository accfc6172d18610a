"""k nearest neighbours, with k and the distance chosen by cross-validation."""

from __future__ import annotations

from typing import get_args

import numpy as np

from leafwise.methods.base import Fit, Fitting, Method, Parameter, Sample, Settings
from leafwise.methods.selection import inner_folds, some_rows
from leafwise.methods.sizes import most_for_pairs, too_large
from leafwise.models.neighbours import NearestNeighbours, mean_of_nearest
from leafwise.models.scaling import Metric, fit_scaler, separations

_METRICS: tuple[Metric, ...] = get_args(Metric)
#: Of a large sample, only this many compounds are predicted to compare settings.
_MOST_TRIED = 2000
_BLOCK_ROWS = 100


def _fit(sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    scaler = fit_scaler(sample.X, sample.levels)
    Z, targets = scaler.transform(sample.X), sample.targets
    metrics = [it for it in _METRICS if settings["distance"] in (it, "automatic")]
    ks = [settings["neighbours"]] if settings["neighbours"] else range(3, 16, 2)
    errors = {(metric, k): 0.0 for metric in metrics for k in ks}
    folds, tried = inner_folds(sample, fitting), some_rows(sample, _MOST_TRIED, fitting.seed)
    for number, (training, held_out) in enumerate(folds):
        known, held_out = Z[training], np.intersect1d(held_out, tried)
        for rows in np.array_split(held_out, 1 + len(held_out) // _BLOCK_ROWS):
            fitting.progress.report(number / len(folds))
            for metric in metrics:
                apart = separations(Z[rows], known, metric)
                for k in ks:
                    predicted = mean_of_nearest(apart, targets[training], k)
                    errors[metric, k] += np.square(predicted - targets[rows]).sum()
    metric, k = min(errors, key=errors.__getitem__)
    model = NearestNeighbours(scaler, metric, sample.X, targets, k)
    return Fit(model, {"Neighbours": min(k, len(sample)), "Distance": metric})


KNN = Method(
    key="knn",
    title="Nearest neighbours",
    summary="Predicts what the most similar training compounds have in common (kNN).",
    citation=(
        "T. Cover and P. Hart, Nearest neighbor pattern classification, IEEE Trans. Inf. Theory 13, 21–27 "
        "(1967)."
    ),
    fit=_fit,
    parameters=(
        Parameter(
            "neighbours", "Neighbours", "Automatic chooses 3 to 15 by cross-validation.", "int", None, 1, 1000
        ),
        Parameter(
            "distance",
            "Distance",
            "Automatic chooses by cross-validation.",
            "choice",
            "automatic",
            choices=("automatic", *_METRICS),
        ),
    ),
    refusal=lambda sample: too_large("The nearest-neighbour method", sample, most_for_pairs(sample)),
)
