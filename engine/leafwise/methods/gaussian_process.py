"""The mean of a Gaussian process, which is kernel ridge regression. Classes are fitted as 0/1 indicators."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.methods.bagging import Encoded
from leafwise.methods.base import Fitting, Sample
from leafwise.methods.growing import random_state, varying_columns
from leafwise.methods.selection import absent_classes, descend, error, inner_folds, sharpness, some_rows
from leafwise.methods.sorting_tree import with_means
from leafwise.models.base import Model
from leafwise.models.compiled import grow_tree
from leafwise.models.kernel import KernelSum, Shape, similarity
from leafwise.models.leaves import LeafModels
from leafwise.models.packed import PackedTrees
from leafwise.models.scaling import Metric, Scaler, fit_scaler, separations
from leafwise.models.tree import Tree

_GAMMAS = [2.0**power for power in range(-12, 9)]
#: The noise is measured against the kernel's typical fall, so that its best value hardly moves with γ.
_NOISES = [4.0**power for power in range(-6, 4)]
#: Only this many of the most important columns count in a distance.
_MOST_COLUMNS = 300
#: The most compounds in one process, the fewest in each when there are several, and the most for tuning.
_MOST_COMPOUNDS = 4000
_LEAST_REGION = 1000
_MOST_TRIED = 800


@dataclass(frozen=True)
class Process:
    """A kernel on descriptors that are weighted by their importance to the power ``focus``."""

    metric: Metric
    shape: Shape
    focus: float
    knee: float
    #: In units of the mean separation.
    gamma: float
    noise: float = 4.0**-2
    #: Turns the scores of classes into log-odds.
    sharpness: float = 1.0

    def tuned(self, sample: Sample, importances: Floats, fitting: Fitting) -> Process:
        """Choose γ and the noise by five-fold cross-validation, which one inverse gives exactly."""
        _, apart, mean = self._space(sample, importances)
        centre, folds = sample.targets.mean(axis=0), inner_folds(sample, fitting)

        @cache
        def held_out(gamma: float, noise: float) -> Floats:
            fitting.progress.check()
            covariance = self._covariance(apart, gamma / mean, noise)
            return centre + held_out_predictions(covariance, sample.targets - centre, [it for _, it in folds])

        noise = descend(_NOISES, self.noise, lambda it: error(sample, held_out(self.gamma, it)), 1)
        gammas = _GAMMAS[_GAMMAS.index(self.gamma) % 2 :: 2] if self.shape == "Matérn" else _GAMMAS
        gamma = descend(gammas, self.gamma, lambda it: error(sample, held_out(it, noise)), 1)
        if gamma != self.gamma:
            noise = descend(_NOISES, noise, lambda it: error(sample, held_out(gamma, it)), 1)
        return replace(self, gamma=gamma, noise=noise, sharpness=sharpness(sample, held_out(gamma, noise)))

    def fit(self, sample: Sample, importances: Floats) -> KernelSum:
        from scipy.linalg import cho_factor, cho_solve

        scaler, apart, mean = self._space(sample, importances)
        gamma, centre = self.gamma / mean, sample.targets.mean(axis=0)
        factor = cho_factor(
            self._covariance(apart, gamma, self.noise).T, overwrite_a=True, check_finite=False
        )
        values = self.sharpness * cho_solve(factor, sample.targets - centre, check_finite=False)
        intercept = self.sharpness * centre + absent_classes(sample)
        return KernelSum(scaler, self.metric, sample.X, values, self.shape, gamma, intercept)

    def _space(self, sample: Sample, importances: Floats) -> tuple[Scaler, Floats, float]:
        scaler = fit_scaler(sample.X, sample.levels, self.knee).weighted(
            importances**self.focus, _MOST_COLUMNS
        )
        Z = scaler.transform(sample.X)
        apart = separations(Z, Z, self.metric)
        return scaler, apart, float(apart.mean()) or 1.0

    def _covariance(self, apart: Floats, gamma: float, noise: float) -> Floats:
        covariance = similarity(apart, self.shape, gamma)
        covariance[np.diag_indices(len(apart))] += noise * (1 - covariance.mean()) + 1e-9
        return covariance


ROUGH = Process("city-block", "exponential", focus=0.5, knee=1.0, gamma=1.0)
SMOOTH = Process("Euclidean", "Matérn", focus=0.25, knee=1.0, gamma=2.0)


def fit_processes(
    processes: Sequence[Process], sample: Sample, importances: Floats, tune: bool, fitting: Fitting
) -> tuple[list[Model], Sequence[Process]]:
    """Return a model for each process, and the processes as tuned.

    The work grows with the cube of the compounds, so a tree parts a large sample into regions.
    """
    tree = _parting_tree(sample, fitting) if len(sample) > _MOST_COMPOUNDS else None
    if tree is None:
        regions = {0: sample}
    else:
        members = tree.members(sample.X)
        regions = {leaf: sample.take(members[leaf]) for leaf in tree.leaves}
    if tune:
        trial = max(regions.values(), key=lambda it: len(it) * it.targets.var(axis=0).sum())
        trial = trial.take(some_rows(trial, _MOST_TRIED, fitting.seed))
        processes = [process.tuned(trial, importances, fitting) for process in processes]
    models: list[dict[int, Model]] = [{} for _ in processes]
    for number, (leaf, region) in enumerate(regions.items()):
        region = region.take(some_rows(region, _MOST_COMPOUNDS, fitting.seed))
        for own, process in zip(models, processes, strict=True):
            fitting.progress.report(number / len(regions))
            own[leaf] = process.fit(region, importances)
    return [own[0] if tree is None else LeafModels(tree, own) for own in models], processes


def _parting_tree(sample: Sample, fitting: Fitting) -> Tree:
    encoded = Encoded.of(sample)
    Z, columns = varying_columns(encoded.Z)
    grown = grow_tree(Z, encoded.targets.values, None, random_state(fitting.seed), min_leaf=_LEAST_REGION)
    return with_means(PackedTrees.of(grown, columns=columns).readable(0, encoded.encoder), sample)


def held_out_predictions(covariance: Floats, y: Floats, folds: list[Ints]) -> Floats:
    """Return what each fold would be predicted as from the others. ``covariance`` is overwritten."""
    from scipy.linalg import cho_factor, lapack

    factor, _ = cho_factor(covariance.T, overwrite_a=True, check_finite=False)
    precision = np.triu(lapack.dpotri(factor, overwrite_c=True)[0])
    precision += np.triu(precision, 1).T
    weights, predicted = precision @ y, y.copy()
    for rows in folds:
        predicted[rows] -= np.linalg.solve(precision[np.ix_(rows, rows)], weights[rows])
    return predicted
