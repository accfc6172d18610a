"""Training and validating several methods on the same folds."""

from __future__ import annotations

import operator
import platform
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from leafwise import __version__
from leafwise.arrays import Floats, Ints
from leafwise.data.building import build_test_set, split_dataset
from leafwise.data.dataset import Dataset
from leafwise.data.table import Finding, Table
from leafwise.errors import InputError
from leafwise.methods.base import Fit, Method, Sample, Settings
from leafwise.methods.registry import METHODS, default_methods, resolve_settings
from leafwise.models.base import Model
from leafwise.parallel import run_apart, run_tasks, worker_count
from leafwise.progress import SILENT, Progress
from leafwise.validation.folding import held_out_rows, plan_groups
from leafwise.validation.plan import Plan
from leafwise.validation.run import Predictions, Run
from leafwise.validation.tasks import (
    FinalFit,
    FoldResult,
    Known,
    Surroundings,
    fit_finally,
    fit_folds,
    predictions_of,
    score_fit,
    survey,
)
from leafwise.validation.trust import Trust, describe_trust, fit_trust

#: Leave-one-out folds travel to the workers in batches of at most this many.
_BATCH = 20
_SEEDS = 2**31


def train(
    dataset: Dataset,
    methods: Mapping[str, Settings] | Iterable[str] | None = None,
    plan: Plan = Plan(),
    *,
    seed: int = 0,
    test_table: Table | None = None,
    progress: Progress = SILENT,
    on_run: Callable[[Run], object] | None = None,
) -> tuple[Run, ...]:
    """Return a validated run for each method, given as keys or as ``{key: settings}``.

    ``on_run`` receives each run as soon as its model is fitted, marked ``pending``, and again when finished.
    """
    if not 0 <= seed < _SEEDS:
        raise InputError(f"The seed must be a whole number from 0 to {_SEEDS - 1}.")
    training_set, test_set = _divide(dataset, plan, test_table, progress.part(0, 0.02))
    settings = _settle(training_set, methods)
    sample = sample_of(training_set, plan)
    test = _known(test_set)
    folds = held_out_rows(training_set, sample.groups, plan, seed)
    batches = _batches(folds)
    families = _families(settings)
    threads = max(1, worker_count() // (len(families) * (1 + len(batches))))

    # The first final fit leads, so that there is a tree to read while the rest goes on.
    tasks: list[tuple[Any, ...]] = []
    for family in families:
        tasks.append((fit_finally, family, sample, test, seed, not folds, threads))
        tasks += [(fit_folds, family, sample, batch, seed, threads) for batch in batches]
    tasks.insert(1, (survey, sample, training_set.groups, test))
    task_bytes = 40 * int(getattr(sample.X, "size", 0))
    results = run_tasks(operator.call, tasks, progress.part(0.02, 1), "Training and validating", task_bytes)

    runs: dict[str, Run] = {}
    surroundings = None
    for family in families:
        finals: dict[str, FinalFit] = next(results)
        for key, final in finals.items():
            runs[key] = Run(
                id=uuid.uuid4().hex,
                name=METHODS[key].title,
                method=key,
                settings=settings[key],
                chosen=final.fit.chosen,
                plan=plan,
                seed=seed,
                versions=library_versions(),
                fingerprint=dataset.fingerprint,
                dataset=training_set,
                model=final.fit.model,
                training=final.training,
                test_set=test_set,
                test=final.test,
                findings=test_set.findings if test_set else (),
                pending=True,
            )
            if on_run:
                on_run(runs[key])
        surroundings = surroundings or next(results)
        outcomes = [next(results) for _ in batches]
        for key in family:
            held_out = [fold for outcome in outcomes for fold in outcome[key]]
            runs[key] = _finish(runs[key], held_out, finals[key].fit.out_of_bag, surroundings)
            if on_run:
                on_run(runs[key])
    next(results, None)
    return tuple(runs[key] for key in settings)


def with_model(run: Run, model: Model, progress: Progress = SILENT) -> Run:
    """Return a new run for a model whose tree was edited by hand. Only a test set can score it."""
    sample, test = sample_of(run.dataset), _known(run.test_set)
    final = run_apart(score_fit, Fit(model), sample, test, progress=progress, step="Scoring the edited tree")

    def placed(new: Predictions, old: Predictions) -> Predictions:
        return replace(new, distance=old.distance, in_domain=old.in_domain)

    return replace(
        run,
        id=uuid.uuid4().hex,
        name=run.name if run.hand_edited else f"{run.name}, hand-edited",
        chosen={},
        plan=replace(run.plan, scheme="none"),
        model=model,
        training=placed(final.training, run.training),
        validation=None,
        test=placed(final.test, run.test) if final.test and run.test else None,
        trust=Trust(run.trust.domain) if run.trust else None,
        top_splits=(),
        hand_edited=True,
        held_out_importance=None,
        scrambling=None,
    )


def sample_of(dataset: Dataset, plan: Plan = Plan()) -> Sample:
    """Return a dataset as the methods see it, with its compounds grouped as ``plan`` asks."""
    levels = np.array([len(descriptor.levels) for descriptor in dataset.descriptors], dtype=np.int32)
    endpoint = dataset.endpoint
    return Sample(
        dataset.X, dataset.y, plan_groups(dataset, plan), levels, len(endpoint.classes), endpoint.positive
    )


def refusals(dataset: Dataset, keys: Iterable[str]) -> dict[str, str]:
    """Return why each of these methods cannot be trained on the dataset, leaving out those that can."""
    sample = sample_of(dataset)

    def reason(method: Method) -> str | None:
        if dataset.endpoint.task not in method.tasks:
            return f"{method.title} cannot be used for {dataset.endpoint.task}. Choose another method."
        return method.refusal(sample) if method.refusal else None

    return {key: why for key in keys if (why := reason(method_named(key)))}


def method_named(key: str) -> Method:
    if key not in METHODS:
        raise InputError(f"There is no method named “{key}”. Choose from {', '.join(METHODS)}.")
    return METHODS[key]


@cache
def library_versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("rdkit", "scikit-learn", "numpy", "scipy")}
    return {"Leafwise": __version__, "Python": platform.python_version(), **libraries}


def _settle(dataset: Dataset, methods: Mapping[str, Settings] | Iterable[str] | None) -> dict[str, Settings]:
    """Check the choice of methods before any work starts, and fill in their settings."""
    task = dataset.endpoint.task
    methods = default_methods(task) if methods is None else methods
    given = dict(methods) if isinstance(methods, Mapping) else {key: {} for key in methods}
    if not given:
        raise InputError("Choose at least one method.")
    for why in refusals(dataset, given).values():
        raise InputError(why)
    return {key: resolve_settings(METHODS[key], task, settings) for key, settings in given.items()}


def _divide(
    dataset: Dataset, plan: Plan, test_table: Table | None, progress: Progress
) -> tuple[Dataset, Dataset | None]:
    if plan.split_column and test_table is not None:
        raise InputError("Take the test set either from a column or from a file, not from both.")
    if plan.split_column:
        return split_dataset(dataset, plan.split_column)
    return dataset, None if test_table is None else build_test_set(dataset, test_table, progress)


def _known(dataset: Dataset | None) -> Known | None:
    return None if dataset is None else (dataset.y, dataset.X)


def _families(settings: Mapping[str, Settings]) -> list[dict[str, Settings]]:
    families: dict[str, dict[str, Settings]] = {}
    for key in settings:
        families.setdefault(METHODS[key].family or key, {})[key] = settings[key]
    return list(families.values())


def _batches(folds: list[Ints]) -> list[list[tuple[int, Ints]]]:
    numbered = list(enumerate(folds))
    size = min(max(1, len(folds) // (16 * worker_count())), _BATCH)
    return [numbered[start : start + size] for start in range(0, len(folds), size)]


def _finish(run: Run, folds: Sequence[FoldResult], out_of_bag: Floats | None, around: Surroundings) -> Run:
    """Add the validation, the domain and the calibration to a pending run."""

    def placed(predictions: Predictions, distance: Floats) -> Predictions:
        distance = distance[predictions.rows]
        return replace(predictions, distance=distance, in_domain=distance <= around.domain.cutoff)

    validation = held_out = None
    if folds:
        joined = Predictions.join([fold.predictions for fold in folds])
        validation = held_out = placed(
            joined.take(joined.rows.argsort(kind="stable")), around.neighbours.distance
        )
    elif out_of_bag is not None:
        rows = np.flatnonzero(np.isfinite(out_of_bag).all(axis=1))
        held_out = predictions_of(run.model, out_of_bag[rows], rows, run.dataset.y)
    trust = fit_trust(around.domain, around.neighbours, held_out, "validation" if folds else "out-of-bag")
    run = replace(
        run,
        training=placed(run.training, around.neighbours.distance),
        validation=validation,
        test=placed(run.test, around.test_distance)
        if run.test and around.test_distance is not None
        else None,
        trust=trust,
        top_splits=tuple(split for fold in folds for split in fold.top_splits),
        pending=False,
    )
    if trust.basis == "none":
        return replace(run, findings=(*run.findings, Finding("uncalibrated", describe_trust(run))))
    return run
