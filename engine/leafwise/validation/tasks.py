"""The pieces of a training job that run in worker processes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import ParamSpec, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from leafwise.arrays import Floats, Ints, Matrix
from leafwise.methods.base import Fit, Fitting, Sample, Settings
from leafwise.methods.fitting import fit_method
from leafwise.methods.registry import METHODS
from leafwise.models.base import Model
from leafwise.models.tree import Tree
from leafwise.parallel import worker_progress
from leafwise.validation.domain import Domain, Neighbours, fit_domain
from leafwise.validation.folding import other_rows
from leafwise.validation.run import Predictions, TopSplit

#: The endpoint and descriptors of a test set.
Known = tuple[Floats, Matrix]
P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class FinalFit:
    fit: Fit
    training: Predictions
    test: Predictions | None


@dataclass(frozen=True, eq=False)
class FoldResult:
    predictions: Predictions
    top_splits: tuple[TopSplit, ...]


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The domain, and where the training and test compounds lie in it. All methods share it."""

    domain: Domain
    neighbours: Neighbours
    test_distance: Floats | None


def _one_blas_thread(task: Callable[P, T]) -> Callable[P, T]:
    """Threads change the order of BLAS's sums, and so the last digits. Workers have one, so all have."""

    @wraps(task)
    def limited(*arguments: P.args, **named: P.kwargs) -> T:
        with threadpool_limits(1):
            return task(*arguments, **named)

    return limited


@_one_blas_thread
def fit_finally(
    family: Mapping[str, Settings],
    sample: Sample,
    test: Known | None,
    seed: int,
    out_of_bag: bool,
    threads: int,
) -> dict[str, FinalFit]:
    """Fit each method of a family on all the training compounds."""
    shared: dict[object, object] = {}
    fits = {}
    for done, (key, settings) in enumerate(family.items()):
        progress = worker_progress().part(done / len(family), (done + 1) / len(family))
        fitting = Fitting(seed, progress, out_of_bag=out_of_bag, threads=threads, shared=shared)
        fits[key] = score_fit(fit_method(METHODS[key], sample, settings, fitting), sample, test)
    return fits


def score_fit(fit: Fit, sample: Sample, test: Known | None) -> FinalFit:
    def predicted(y: Floats, X: Matrix) -> Predictions:
        return predictions_of(fit.model, fit.model.predict(X), np.arange(len(y)), y)

    return FinalFit(fit, predicted(sample.y, sample.X), predicted(*test) if test else None)


@_one_blas_thread
def fit_folds(
    family: Mapping[str, Settings], sample: Sample, folds: Sequence[tuple[int, Ints]], seed: int, threads: int
) -> dict[str, list[FoldResult]]:
    """Repeat each method's whole procedure without a fold's compounds, and predict those."""
    results: dict[str, list[FoldResult]] = {key: [] for key in family}
    steps, done = len(folds) * len(family), 0
    for number, rows in folds:
        training, X = sample.take(other_rows(len(sample), rows)), sample.X[rows]
        shared: dict[object, object] = {}
        for key, settings in family.items():
            progress = worker_progress().part(done / steps, (done + 1) / steps)
            progress.report(0)
            fitting = Fitting(seed, progress, only_for=X, threads=threads, shared=shared)
            model = fit_method(METHODS[key], training, settings, fitting).model
            predictions = predictions_of(model, model.predict(X), rows, sample.y, number)
            results[key].append(FoldResult(predictions, _top_splits(model.readable_tree(), number)))
            done += 1
    return results


def survey(sample: Sample, compounds: Ints, test: Known | None) -> Surroundings:
    """Measure the domain. ``compounds`` numbers identical compounds alike, whatever the folds do."""
    domain, neighbours = fit_domain(sample.X, sample.levels, compounds, worker_progress(), sample.targets)
    return Surroundings(domain, neighbours, domain.search(sample.X, test[1]).distance if test else None)


def predictions_of(model: Model, scores: Floats, rows: Ints, y: Floats, fold: int = 0) -> Predictions:
    predicted = model.decide(scores) if scores.shape[1] > 1 else scores[:, 0]
    return Predictions(
        rows, y[rows], predicted.astype(float), scores, np.full(len(rows), fold, dtype=np.int32)
    )


def _top_splits(tree: Tree | None, fold: int) -> tuple[TopSplit, ...]:
    """Return the splits of the root and of its children."""
    if tree is None:
        return ()
    nodes: dict[tuple[int, ...], int] = {
        (): 0,
        **{(branch,): node for branch, node in enumerate(tree.children[0])},
    }
    edges = {
        position: tree.conditions[tree.children[node][0]]
        for position, node in nodes.items()
        if tree.children[node]
    }
    return tuple(
        TopSplit(
            fold, position, int(edge.descriptor), None if edge.operator == "in" else float(edge.threshold)
        )
        for position, edge in edges.items()
        if edge
    )
