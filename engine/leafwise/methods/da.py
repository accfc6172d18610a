"""Quadratic discriminant analysis, with each class's covariance shrunk towards the identity.

It gives scikit-learn's ``reg_param`` model, but also where a class has fewer compounds than descriptors.
"""

from __future__ import annotations

import numpy as np

from leafwise.arrays import Floats
from leafwise.methods.base import Fit, Fitting, Method, Parameter, Sample, Settings
from leafwise.methods.selection import error, inner_folds
from leafwise.methods.sizes import columns_of, too_large
from leafwise.models.discriminant import Cloud, Discriminant
from leafwise.models.scaling import fit_scaler
from leafwise.models.scores import softmax

_SHRINKAGES = (1.0, 0.9, 0.7, 0.5, 0.3, 0.1, 0.03, 0.01, 0.001)
_SHARPNESSES = [2.0**-power for power in range(14)]
_MOST_WORK = 5e9


def _fit(sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    scaler = fit_scaler(sample.X, sample.levels)
    Z, y = scaler.transform(sample.X), sample.y

    def clouds(Z: Floats, y: Floats) -> tuple[Cloud, ...]:
        return tuple(_cloud(Z[y == label], len(y)) for label in range(sample.classes))

    shrinkages = np.array([settings["shrinkage"]] if settings["shrinkage"] else _SHRINKAGES)
    folds = inner_folds(sample, fitting)
    held_out = np.empty((len(shrinkages), len(sample), sample.classes))
    for number, (training, rows) in enumerate(folds):
        for label, cloud in enumerate(clouds(Z[training], y[training])):
            fitting.progress.report(number / (len(folds) + 1))
            held_out[:, rows, label] = cloud.log_density(Z[rows], shrinkages)
    best = int((held_out.argmax(axis=2) != y).sum(axis=1).argmin())
    sharpness = min(_SHARPNESSES, key=lambda factor: error(sample, softmax(factor * held_out[best])))
    shrinkage = float(shrinkages[best])
    return Fit(Discriminant(scaler, clouds(Z, y), shrinkage, sharpness), {"Shrinkage": shrinkage})


def _cloud(Z: Floats, total: int) -> Cloud:
    if not len(Z):
        return Cloud(0.0, np.zeros(Z.shape[1]), Z, np.zeros(0))
    mean = Z.mean(axis=0)
    _, lengths, axes = np.linalg.svd(Z - mean, full_matrices=False)
    return Cloud(len(Z) / total, mean, axes, lengths**2 / len(Z))


def _refusal(sample: Sample) -> str | None:
    # The work is compounds × columns × the lesser of the two.
    columns = columns_of(sample)
    most = max(_MOST_WORK / columns**2, (_MOST_WORK / columns) ** 0.5)
    return too_large("Discriminant analysis", sample, most)


DA = Method(
    key="da",
    title="Discriminant analysis",
    summary="Describes each class as a cloud of descriptor values, and picks the likeliest cloud.",
    citation=(
        "A. Tharwat, T. Gaber, A. Ibrahim and A. E. Hassanien, Linear discriminant analysis: A detailed "
        "tutorial, AI Commun. 30, 169–190 (2017)."
    ),
    fit=_fit,
    parameters=(
        Parameter(
            "shrinkage",
            "Shrinkage",
            "At 1, every cloud is a sphere. Automatic chooses by cross-validation.",
            "float",
            None,
            0.001,
            1,
        ),
    ),
    tasks=("classification",),
    refusal=_refusal,
)
