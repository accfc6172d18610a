"""Partial least squares. For classes it is fitted to 0/1 indicators (PLS-DA)."""

from __future__ import annotations

import warnings
from dataclasses import replace

import numpy as np

from leafwise.arrays import Floats
from leafwise.methods.base import Fit, Fitting, Method, Parameter, Sample, Settings
from leafwise.methods.selection import absent_classes, error, inner_folds, sharpness, some_rows
from leafwise.methods.sizes import columns_of, too_large
from leafwise.models.base import Importances
from leafwise.models.linear import Linear
from leafwise.models.scaling import Scaler, fit_scaler

_MOST_TRIED = 30
_EXPLAINED = 1000
_MOST_CELLS = 30_000_000


def _fit(sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    return fit_pls(sample, fit_scaler(sample.X, sample.levels), settings["components"], fitting)


def fit_pls(sample: Sample, scaler: Scaler, components: int | None, fitting: Fitting) -> Fit:
    """Fit this many components, or else as many as cross-validation supports."""
    Z, targets = scaler.transform(sample.X), sample.targets
    most = min(components or _MOST_TRIED, scaler.width, max(len(sample) - 1, 1))
    folds = inner_folds(sample, fitting)
    held_out = np.empty((most, *targets.shape))
    for number, (training, rows) in enumerate(folds):
        fitting.progress.report(number / (len(folds) + 1))
        coefficients, intercepts = _path(Z[training], targets[training], most)
        held_out[:, rows] = Z[rows] @ coefficients + intercepts[:, None]
    best = most - 1 if components else int(np.argmin([error(sample, it) for it in held_out]))
    coefficients, intercept = (array[best] for array in _path(Z, targets, best + 1))
    factor = sharpness(sample, held_out[best])
    model = Linear(
        scaler, factor * coefficients, factor * intercept + absent_classes(sample), mean=Z.mean(axis=0)
    )
    if fitting.only_for is None:
        # The variance of each descriptor's terms in the sums. Probabilities would flatten the strongest.
        terms = scaler.gather(Z[some_rows(sample, _EXPLAINED, fitting.seed)] * coefficients.T[:, None])
        model = replace(model, importance=Importances.of(terms.var(axis=1).sum(axis=0)))
    return Fit(model, {"Components": best + 1})


def _path(Z: Floats, targets: Floats, most: int) -> tuple[Floats, Floats]:
    """Return coefficients (most, columns, outputs) and intercepts for 1 to ``most`` components."""
    from sklearn.cross_decomposition import PLSRegression

    centre, mean = Z.mean(axis=0), targets.mean(axis=0)
    # scikit-learn stops at an absolute tolerance, which an endpoint in small units would fall below.
    unit = np.abs(targets - mean).max() or 1.0
    steps = np.zeros((most, Z.shape[1], targets.shape[1]))
    # Components beyond the rank would be rounding errors, magnified.
    centred = Z - centre
    gram = centred.T @ centred if len(Z) > Z.shape[1] else centred @ centred.T
    count = min(most, int(np.linalg.matrix_rank(gram, hermitian=True, rtol=1e-9)))
    if count and (centred.T @ (targets - mean)).any():
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "y residual is constant|Maximum number of iterations")
            fitted = PLSRegression(count, scale=False, copy=False).fit(centred, (targets - mean) / unit)
        steps[:count] = unit * np.einsum("ck,ok->kco", fitted.x_rotations_, fitted.y_loadings_)
    coefficients = steps.cumsum(axis=0)
    return coefficients, mean - centre @ coefficients


PLS = Method(
    key="pls",
    title="PLS",
    summary="Partial least squares: a straight-line model on a few combinations of the descriptors.",
    citation=(
        "S. Wold, M. Sjöström and L. Eriksson, PLS-regression: a basic tool of chemometrics, Chemom. "
        "Intell. Lab. Syst. 58, 109–130 (2001)."
    ),
    fit=_fit,
    parameters=(
        Parameter(
            "components",
            "Components",
            f"Automatic chooses up to {_MOST_TRIED} by cross-validation.",
            "int",
            None,
            1,
            200,
        ),
    ),
    refusal=lambda sample: too_large("PLS", sample, _MOST_CELLS / columns_of(sample)),
)
