"""The five-fold randomised search that tunes tree ensembles, and whose predictions train the blenders."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, TypeVar

import numpy as np

from leafwise.arrays import Floats
from leafwise.methods.bagging import Encoded
from leafwise.methods.base import Fit, Fitting, Parameter, Sample, Settings
from leafwise.methods.selection import error, inner_folds, part, step
from leafwise.models.base import Model

T = TypeVar("T")

TUNE = Parameter(
    "tune",
    "Tune the settings",
    "Tries others beside those given, by five-fold cross-validation inside every fold. Much slower.",
    "bool",
    False,
)


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A kind of tree ensemble, as tuning and blending see it."""

    title: str
    #: The settings that shape it. One of them is "trees".
    parameters: tuple[Parameter, ...]
    #: The values from which the search draws, and how many combinations it tries.
    grid: Mapping[str, tuple[Any, ...]]
    draws: int
    grow: Callable[[Sample, Settings, Fitting], Fit]
    #: Fits once in an inner fold, and returns a model for each number of trees that is worth comparing.
    try_out: Callable[[Encoded, Settings, Fitting], Mapping[int, Model]]

    def own(self, settings: Settings) -> Settings:
        """Return this ensemble's settings: those given, and defaults for the rest."""
        return {it.name: settings.get(it.name, it.default) for it in self.parameters}

    def draw(self, settings: Settings, seed: int) -> list[Settings]:
        """Return what the search tries: the given settings, then random points of the grid."""
        given = dict(self.own(settings))
        points = [
            given | dict(zip(self.grid, values, strict=True)) for values in product(*self.grid.values())
        ]
        drawn = [points[index] for index in np.random.default_rng(seed).permutation(len(points))]
        return [given, *(point for point in drawn if point != given)][: self.draws]


@dataclass(frozen=True, eq=False)
class Trial:
    settings: Settings
    #: Each compound's scores from the inner fold that held it out.
    held_out: Floats


def fit_ensemble(ensemble: Ensemble, sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    """Fit with the given settings, or tuned ones. The fit is kept for the blends of the same sample."""
    own, chosen = ensemble.own(settings), {}
    if settings.get("tune"):
        own = best_trial(ensemble, sample, settings, part(fitting, 0, 0.8)).settings
        fitting = part(fitting, 0.8, 1)
        titles = {it.name: it.title for it in ensemble.parameters}
        chosen = {titles[name]: own[name] or "automatic" for name in ("trees", *ensemble.grid)}
    key = ensemble, fitting.only_for is None, fitting.out_of_bag, *own.values()
    fit = _once(key, sample, fitting, lambda: ensemble.grow(sample, own, fitting))
    return replace(fit, chosen={**chosen, **fit.chosen})


def best_trial(ensemble: Ensemble, sample: Sample, settings: Settings, fitting: Fitting) -> Trial:
    """Cross-validate the given settings or, if they ask for tuning, find the best candidate."""
    if not settings.get("tune"):
        return cross_validate(ensemble, sample, ensemble.own(settings), fitting)[-1]
    return min(search(ensemble, sample, settings, fitting), key=lambda it: error(sample, it.held_out))


def search(ensemble: Ensemble, sample: Sample, settings: Settings, fitting: Fitting) -> list[Trial]:
    """Cross-validate every candidate."""
    drawn = ensemble.draw(settings, fitting.seed)
    return [
        trial
        for number, own in enumerate(drawn)
        for trial in cross_validate(ensemble, sample, own, step(fitting, number, len(drawn)))
    ]


def cross_validate(ensemble: Ensemble, sample: Sample, own: Settings, fitting: Fitting) -> list[Trial]:
    """Return a trial for each number of trees that `Ensemble.try_out` offers, the given number last."""

    def trials() -> list[Trial]:
        encoded, folds = Encoded.of(sample), inner_folds(sample, fitting)
        held_out: dict[int, Floats] = {}
        for number, (training, rows) in enumerate(folds):
            X = sample.X[rows]
            inner = replace(step(fitting, number, len(folds)), only_for=X, out_of_bag=False)
            for trees, model in ensemble.try_out(encoded.take(training), own, inner).items():
                held_out.setdefault(trees, np.empty((len(sample), sample.outputs)))[rows] = model.predict(X)
        return [Trial({**own, "trees": trees}, held_out[trees]) for trees in sorted(held_out)]

    return _once((ensemble, "trials", *own.values()), sample, fitting, trials)


def _once(key: Hashable, sample: Sample, fitting: Fitting, work: Callable[[], T]) -> T:
    key = key, sample, fitting.seed
    if key not in fitting.shared:
        fitting.shared[key] = work()
    return fitting.shared[key]
