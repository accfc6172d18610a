"""Permutation importance on held-out compounds, which does not favour descriptors with many values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from leafwise.arrays import Bools, Floats, Ints, Matrix, dense
from leafwise.data.dataset import Dataset
from leafwise.errors import InputError
from leafwise.methods.base import Fitting, Sample, Settings
from leafwise.methods.fitting import fit_method
from leafwise.methods.registry import METHODS
from leafwise.models.base import Importances, Model
from leafwise.parallel import run_apart, run_tasks, worker_progress
from leafwise.progress import SILENT, Progress
from leafwise.validation.folding import held_out_rows, other_rows
from leafwise.validation.plan import Plan
from leafwise.validation.run import HeldOutImportance, Run
from leafwise.validation.training import sample_of

#: Descriptors whose rank correlation with a group's first is at least this are shuffled with it.
GROUP_CORRELATION = 0.9
#: Only this many groups are shuffled, starting from the descriptors that the model uses most.
MAX_GROUPS = 100
#: At most this many held-out compounds are scored. Fewer are shuffled more often.
_ROWS = 3000
_MAX_FOLDS = 10
_BLOCK_CELLS = 4_000_000

Groups = tuple[tuple[int, ...], ...]


def with_held_out_importance(run: Run, progress: Progress = SILENT) -> Run:
    """Return the run with the fall in held-out R² that shuffling each group of descriptors causes.

    For classes, it is the R² of the probabilities. In a leaf, values are shuffled among the leaf's compounds
    only. The spread is the standard error over compounds.
    """
    if run.hand_edited and run.test_set is None:
        raise InputError("A hand-edited tree has no held-out compounds. Give it a test set first.")
    sample, rng = sample_of(run.dataset, run.plan), np.random.default_rng(run.seed)
    used = run.model.importances()
    groups = run_apart(
        correlated_groups, sample, used, progress=progress.part(0, 0.05), step="Grouping descriptors"
    )
    if run.hand_edited and run.test_set is not None:
        sample = sample_of(run.test_set)
        folds: list[Ints] = [np.arange(len(sample))]
    else:
        folds = few_folds(run, sample)
    scored = rng.permutation(np.concatenate(folds))[:_ROWS]
    folds = [kept for rows in folds if len(kept := np.intersect1d(rows, scored))]

    tree = run.model.readable_tree()
    everywhere = np.zeros(len(sample), dtype=np.int32)
    scopes = [everywhere] if tree is None or len(tree) == 1 else [everywhere, tree.apply(sample.X)]
    repeats = min(max(_ROWS // len(scored), 2), 10)
    donors = np.array([[_shuffled_within(scope, rng) for _ in range(repeats)] for scope in scopes])
    model = run.model if run.hand_edited else None
    tasks = [(model, run.method, run.settings, run.seed, sample, rows, groups, donors) for rows in folds]
    rises = np.concatenate(
        list(run_tasks(_rises_in_fold, tasks, progress.part(0.05, 1), "Shuffling descriptors")), axis=2
    )
    rises /= as_scores(run.dataset.y, sample.classes).var(axis=0).sum()
    leaf_of = scopes[-1][np.concatenate(folds)]
    leaves = {int(leaf): _averaged(rises[-1][:, leaf_of == leaf]) for leaf in np.unique(leaf_of)}
    found = HeldOutImportance(groups, _averaged(rises[0]), {} if tree is None else leaves)
    return replace(run, held_out_importance=found)


def few_folds(run: Run, sample: Sample) -> list[Ints]:
    """Return the held-out rows of one round of the run's validation, or of five folds if it has over ten."""
    plan = replace(run.plan, repeats=1)
    if plan.scheme in ("loo", "none") or plan.folds > _MAX_FOLDS:
        plan = Plan()
    return held_out_rows(run.dataset, sample.groups, plan, run.seed)


def correlated_groups(sample: Sample, used: Importances | None) -> Groups:
    """Gather the varying descriptors round those that the model uses most, or that follow the endpoint."""
    rows = np.sort(np.random.default_rng(0).permutation(len(sample))[:_ROWS])
    X = dense(sample.X[rows])
    ranks = np.array([unit_ranks(values) for values in X.T])
    follows = np.abs(ranks @ np.array([unit_ranks(y) for y in as_scores(sample.y[rows], sample.classes).T]).T)
    order = np.lexsort((-follows.max(axis=1), -used.values if used else np.zeros(len(ranks))))
    varies = (np.count_nonzero(ranks, axis=1) > 0) | (used.values > 0 if used else False)
    left = order[varies[order]]
    groups: list[tuple[int, ...]] = []
    while len(left) and len(groups) < MAX_GROUPS:
        joins: Bools = np.abs(ranks @ ranks[left[0]])[left] >= GROUP_CORRELATION
        # The order of a category's levels means nothing, so neither does its correlation.
        joins &= (sample.levels[left] <= 2) & (sample.levels[left[0]] <= 2)
        joins[0] = True
        groups.append(tuple(left[joins].tolist()))
        left = left[~joins]
    return tuple(groups)


def group_label(dataset: Dataset, group: Sequence[int]) -> str:
    """Return "MolWt", or "MolWt (+3 correlated)"."""
    name = dataset.descriptors[group[0]].name
    return name if len(group) == 1 else f"{name} (+{len(group) - 1} correlated)"


def unit_ranks(values: Floats) -> Floats:
    """Return centred ranks of length 1, whose products are Spearman's ρ. A missing value takes the middle."""
    known = ~np.isnan(values)
    _, index, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    ranks = np.zeros(len(values), dtype=np.float32)
    ranks[known] = (counts.cumsum() - counts / 2)[index] - known.sum() / 2
    if not ranks.any() and 0 < known.sum() < len(values):
        ranks[:] = known - known.mean()
    return ranks / (np.linalg.norm(ranks) or 1)


def _shuffled_within(scope: Ints, rng: np.random.Generator) -> Ints:
    """Return a permutation that gives each row one with the same ``scope``."""
    donors = np.empty(len(scope), dtype=np.int32)
    donors[scope.argsort(kind="stable")] = np.lexsort((rng.random(len(scope)), scope))
    return donors


def _rises_in_fold(
    model: Model | None,
    method: str,
    settings: Settings,
    seed: int,
    sample: Sample,
    rows: Ints,
    groups: Groups,
    donors: Ints,
) -> Floats:
    """Return the rise in each held-out row's squared error, shape (scopes, groups, rows).

    ``donors``, shape (scopes, repeats, compounds), says whose values each compound is given.
    """
    progress = worker_progress()
    if model is None:
        training = sample.take(other_rows(len(sample), rows))
        model = fit_method(METHODS[method], training, settings, Fitting(seed, progress.part(0, 0.3))).model
    X, targets = dense(sample.X[rows]), as_scores(sample.y[rows], sample.classes)
    before = ((model.predict(sample.X[rows]) - targets) ** 2).sum(axis=1)
    givers = donors[:, :, rows]
    takers = np.broadcast_to(np.arange(len(rows)), givers.shape).ravel()
    rises = np.zeros((len(groups), givers.size))
    step = max(1, _BLOCK_CELLS // X.shape[1])
    for number, group in enumerate(groups):
        progress.report(0.3 + 0.7 * number / len(groups))
        given, own = dense(sample.X[:, list(group)])[givers.ravel()], X[:, group][takers]
        # Most fragment counts are 0 before and after, and need no new prediction.
        changed = np.flatnonzero(((given != own) & ~(np.isnan(given) & np.isnan(own))).any(axis=1))
        for start in range(0, len(changed), step):
            block = changed[start : start + step]
            shuffled: Matrix = X[takers[block]]
            shuffled[:, group] = given[block]
            scores = model.predict(sparse.csr_array(shuffled) if sparse.issparse(sample.X) else shuffled)
            rises[number, block] = ((scores - targets[takers[block]]) ** 2).sum(axis=1) - before[
                takers[block]
            ]
    return rises.reshape(len(groups), *givers.shape).mean(axis=2).swapaxes(0, 1)


def as_scores(y: Floats, classes: int) -> Floats:
    """Return the scores that a perfect model would give, shape (compounds, outputs)."""
    return np.eye(classes)[y.astype(int)] if classes else y[:, None]


def _averaged(rises: Floats) -> Importances:
    count = rises.shape[1]
    return Importances(rises.mean(axis=1), rises.std(axis=1) / np.sqrt(max(count - 1, 1)))
