"""The tools with which a fit chooses its own settings: inner folds, errors, and a walk along a grid."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.methods.base import Fitting, Sample
from leafwise.models.scores import NEVER, linked, softmax

T = TypeVar("T")


def inner_folds(sample: Sample, fitting: Fitting) -> list[tuple[Ints, Ints]]:
    """Return (training, held-out) rows. A sample that is all one group can only be tried on itself."""
    return [(rest if len(rest) else rows, rows) for rest, rows in sample.inner_splits(fitting.seed)]


def some_rows(sample: Sample, most: int, seed: int) -> Ints:
    """Return all rows, or about ``most`` of them, spread evenly over the endpoint."""
    if len(sample) <= most:
        return np.arange(len(sample))
    shuffled = np.random.default_rng(seed).permutation(len(sample))
    ranked = shuffled[sample.y[shuffled].argsort(kind="stable")]
    return np.sort(ranked[np.linspace(0, len(sample) - 1, most).astype(int)])


def error(sample: Sample, scores: Floats) -> float:
    """Return the mean squared error; for probabilities, that is the Brier score."""
    return float(np.square(scores - sample.targets).sum(axis=1).mean())


def descend(grid: Sequence[T], start: T, loss: Callable[[T], float], patience: int = 2) -> T:
    """Walk down the grid from ``start``, then up, until ``patience`` steps in a row bring no gain."""
    best, least = start, loss(start)
    at = grid.index(start)
    for way in (grid[:at][::-1], grid[at + 1 :]):
        misses = 0
        for value in way:
            if (found := loss(value)) < least * (1 - 1e-4):
                best, least, misses = value, found, 0
            elif (misses := misses + 1) == patience:
                break
    return best


def absent_classes(sample: Sample) -> Floats:
    """Return what to add to each output, so that a class without compounds is never predicted."""
    return np.where(sample.targets.any(axis=0), 0, NEVER) if sample.classes else np.zeros(1)


def sharpness(sample: Sample, held_out: Floats) -> float:
    """Return the factor that turns a score for each class into log-odds; for values, 1.

    One factor serves all classes, so the highest score stays the decision.
    """
    if not sample.classes:
        return 1.0
    targets, absent = sample.targets, absent_classes(sample)

    def loss(factor: float) -> float:
        own = (softmax(factor * held_out + absent) * targets).sum(axis=1).clip(1e-4, 1 - 1e-9)
        # Half a compound's worth of doubt keeps the factor finite when no held-out compound is wrong.
        return float(-(np.log(own) + np.log(1 - own) / (2 * len(own))).sum())

    return descend([2 ** (power / 4) for power in range(-12, 21)], 2.0, loss)


def held_out_error(sample: Sample, held_out: Floats) -> float:
    """Return the `error` of values, or of class scores once they are made into probabilities."""
    return error(sample, linked(sharpness(sample, held_out) * held_out + absent_classes(sample)))


def part(fitting: Fitting, start: float, end: float) -> Fitting:
    """Return the circumstances of a stretch of the work, for its progress."""
    return replace(fitting, progress=fitting.progress.part(start, end))


def step(fitting: Fitting, number: int, count: int) -> Fitting:
    return part(fitting, number / count, (number + 1) / count)
