"""Y-scrambling: could the method score as well on an endpoint that has nothing to do with the compounds?"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.errors import InputError
from leafwise.methods.base import Sample, Settings
from leafwise.parallel import run_tasks
from leafwise.phrases import decimals
from leafwise.progress import SILENT, Progress
from leafwise.validation.metrics import STATISTICS, class_metrics, regression_metrics
from leafwise.validation.permutation import few_folds
from leafwise.validation.run import Predictions, Run, Scrambling
from leafwise.validation.tasks import fit_folds
from leafwise.validation.training import sample_of

DEFAULT_ROUNDS = 20
MAX_ROUNDS = 1000


def with_scrambling(run: Run, rounds: int = DEFAULT_ROUNDS, progress: Progress = SILENT) -> Run:
    """Return the run with the validated scores of its whole procedure on ``rounds`` shuffled endpoints."""
    if run.hand_edited:
        raise InputError(
            "A hand-edited tree cannot be grown again on a shuffled endpoint. Choose another run."
        )
    if not 1 <= rounds <= MAX_ROUNDS:
        raise InputError(f"Y-scrambling takes between 1 and {MAX_ROUNDS} rounds.")
    sample, rng = sample_of(run.dataset, run.plan), np.random.default_rng(run.seed)
    folds = few_folds(run, sample)
    endpoints = [sample.y, *(rng.permutation(sample.y) for _ in range(rounds))]
    tasks = [(run.method, run.settings, replace(sample, y=y), folds, run.seed) for y in endpoints]
    true_score, *scores = run_tasks(_validated_score, tasks, progress, "Training on shuffled endpoints")
    likeness = [_likeness(sample, y) for y in endpoints[1:]]
    return replace(run, scrambling=Scrambling(true_score, np.array(scores), np.array(likeness)))


def scrambling_statistic(run: Run) -> str:
    """Return the key of the statistic that Y-scrambling reports."""
    return "balanced_accuracy" if run.dataset.endpoint.classes else "r2"


def describe_scrambling(run: Run) -> str:
    """Say what Y-scrambling showed; "" if it has not been run."""
    if run.scrambling is None:
        return ""
    scores, true = run.scrambling.scores, run.scrambling.true_score
    matched = int(np.sum(~(scores < true)))
    verdict = (
        f"{matched} of them did as well as the true endpoint, so the model may be a chance correlation."
        if matched
        else "None did as well as the true endpoint."
    )
    return (
        f"In {len(scores)} round{'s' * (len(scores) != 1)} of Y-scrambling, the validated "
        f"{STATISTICS[scrambling_statistic(run)].title.replace('Bal', 'bal')} averaged "
        f"{decimals(scores.mean())} and reached at most {decimals(scores.max())}, against {decimals(true)} "
        f"unshuffled. {verdict}"
    )


def _validated_score(method: str, settings: Settings, sample: Sample, folds: list[Ints], seed: int) -> float:
    results = fit_folds({method: settings}, sample, list(enumerate(folds)), seed, 1)[method]
    held_out = Predictions.join([result.predictions for result in results])
    if sample.classes:
        return class_metrics(held_out, sample.positive)["balanced_accuracy"]
    return regression_metrics(held_out.observed, held_out.predicted, sample.y)["r2"]


def _likeness(sample: Sample, shuffled: Floats) -> float:
    """Return the size of Pearson's r with the true endpoint or, for classes, of Cohen's κ."""
    if not sample.classes:
        return abs(float(np.corrcoef(sample.y, shuffled)[0, 1]))
    by_chance = np.sum((np.bincount(sample.y.astype(int)) / len(sample)) ** 2)
    return abs(float((np.mean(sample.y == shuffled) - by_chance) / (1 - by_chance)))
