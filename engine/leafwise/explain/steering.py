"""Editing a tree by hand: pruning a node or splitting a leaf, then fitting its leaves again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from leafwise.arrays import Floats, column
from leafwise.errors import InputError
from leafwise.explain.nodes import SMALL_LEAF
from leafwise.explain.rules import describe_condition, tidy
from leafwise.methods.base import Fitting, Sample, Settings
from leafwise.methods.fitting import refit_leaves
from leafwise.methods.registry import METHODS
from leafwise.models.base import Model
from leafwise.models.tree import Condition, Tree
from leafwise.parallel import run_apart, worker_progress
from leafwise.progress import SILENT, Progress
from leafwise.tabular import Cell, Grid
from leafwise.validation.permutation import as_scores
from leafwise.validation.run import Run
from leafwise.validation.training import sample_of, with_model

Edges = tuple[Condition, Condition]
#: The headers of `candidates_grid`, and what they mean.
CANDIDATE_TIPS = {
    "Split": "The condition of the first branch",
    "Gain, %": "The share of the leaf's variance, or Gini impurity, that the split removes",
    "Yes": "How many compounds meet the condition",
    "No": "How many compounds do not",
}


@dataclass(frozen=True)
class Candidate:
    """The best way to split a node on one descriptor."""

    descriptor: int
    edges: Edges
    #: The share of the node's variance, or Gini impurity, that the split removes.
    gain: float
    #: The number of compounds on each side.
    sizes: tuple[int, int]
    #: The first edge in words.
    text: str = ""


def can_edit(run: Run) -> bool:
    """Tell whether the run has a tree whose leaves can be fitted again."""
    return (
        not run.pending
        and METHODS[run.method].fit_leaves is not None
        and run.model.readable_tree() is not None
    )


def split_candidates(run: Run, node: int, count: int = 30) -> list[Candidate]:
    """Return the best split of a leaf on each descriptor, best first; none if its compounds are too alike."""
    tree, sample = _editable_tree(run), sample_of(run.dataset)
    rows = tree.members(sample.X)[node]
    X, targets = sample.X[rows], as_scores(sample.y[rows], sample.classes)
    if not len(rows) or not np.ptp(targets, axis=0).any():
        return []
    centred, fewest = targets - targets.mean(axis=0), max(2, min(SMALL_LEAF, len(rows) // 4))
    varying = np.flatnonzero(np.ravel(abs(X).sum(axis=0)) != 0).tolist()
    found = (_best_split(i, column(X, i), centred, bool(sample.levels[i]), fewest) for i in varying)
    best = sorted(filter(None, found), key=lambda candidate: -candidate.gain)[:count]

    def worded(candidate: Candidate) -> str:
        edge = tidy(run, _grafted(tree, node, candidate.edges)).conditions[node + 1]
        return describe_condition(edge or candidate.edges[0], run.dataset.descriptors)

    return [replace(candidate, text=worded(candidate)) for candidate in best]


def candidates_grid(candidates: Sequence[Candidate]) -> Grid:
    rows: list[list[Cell]] = [[each.text, 100 * each.gain, *each.sizes] for each in candidates]
    return Grid("Candidate splits", list(CANDIDATE_TIPS), rows)


def prune(run: Run, node: int, progress: Progress = SILENT) -> Run:
    """Return a new, hand-edited run in which ``node`` is a leaf."""
    tree = _editable_tree(run)
    if not tree.children[node]:
        raise InputError("This node is already a leaf. Select a split to prune.")
    return _refitted(run, _grafted(tree, node, ()), progress)


def split(run: Run, node: int, candidate: Candidate, progress: Progress = SILENT) -> Run:
    """Return a new, hand-edited run in which the leaf ``node`` is split."""
    tree = _editable_tree(run)
    if tree.children[node]:
        raise InputError("This node is already split. Prune it first, or select a leaf.")
    return _refitted(run, _grafted(tree, node, candidate.edges), progress)


def _editable_tree(run: Run) -> Tree:
    tree = run.model.readable_tree()
    if tree is None or not can_edit(run):
        raise InputError(f"“{run.name}” cannot be edited by hand. Choose a finished DT-RF or CART run.")
    return tree


def _grafted(tree: Tree, node: int, edges: Sequence[Condition]) -> Tree:
    """Return the tree with a leaf for each edge in place of all below ``node``. Its values are left at 0."""
    # In depth-first order, a node's descendants run up to the next node whose parent comes before it.
    end = next((later for later in range(node + 1, len(tree)) if tree.parent[later] < node), len(tree))
    rest = tree.parent[end:]
    rest = np.where(rest >= end, rest + len(edges) - (end - node - 1), rest)
    parent = np.r_[tree.parent[: node + 1], [node] * len(edges), rest].astype(np.int32)
    conditions = (*tree.conditions[: node + 1], *edges, *tree.conditions[end:])
    return Tree(parent, conditions, np.zeros((len(parent), tree.value.shape[1])))


def _refitted(run: Run, tree: Tree, progress: Progress) -> Run:
    sample = sample_of(run.dataset, run.plan)
    if not all(map(len, tree.members(sample.X))):
        raise InputError("That split leaves one side without compounds. Choose another.")
    task = run.method, sample, run.settings, run.seed, tree
    model = run_apart(_fit_leaves, *task, progress=progress.part(0, 0.9), step="Fitting the leaves")
    return with_model(run, model, progress.part(0.9, 1))


def _fit_leaves(method: str, sample: Sample, settings: Settings, seed: int, tree: Tree) -> Model:
    return refit_leaves(METHODS[method], sample, settings, Fitting(seed, worker_progress()), tree)


def _best_split(index: int, x: Floats, centred: Floats, categorical: bool, fewest: int) -> Candidate | None:
    """Try every cut of one descriptor, with the compounds that lack it on either side."""
    known = ~np.isnan(x)
    values, position, counts = np.unique(x[known], return_inverse=True, return_counts=True)
    if len(values) < 2:
        return None
    sums = np.column_stack([np.bincount(position, output) for output in centred[known].T])
    if categorical:
        # With levels in order of their mean, the best subset is one of the cuts (exactly so for two classes).
        order = np.argsort(sums[:, np.abs(sums).sum(axis=0).argmax()] / counts, kind="stable")
        values, counts, sums = values[order], counts[order], sums[order]
    # Shape (2, cuts): missing values go to the second side, then to the first.
    sizes = counts.cumsum()[:-1] + np.array([[0], [np.sum(~known)]])
    totals = sums.cumsum(axis=0)[:-1] + np.array([0, 1])[:, None, None] * centred[~known].sum(axis=0)
    gains = (totals**2).sum(axis=2) * len(x) / (sizes * (len(x) - sizes)) / (centred**2).sum()
    gains[np.minimum(sizes, len(x) - sizes) < fewest] = 0
    side, cut = np.unravel_index(gains.argmax(), gains.shape)
    if gains[side, cut] < 1e-12:
        return None
    size = int(sizes[side, cut])
    first = bool(2 * size >= len(x) if known.all() else side)
    if categorical:
        low, high = (tuple(sorted(map(int, part))) for part in np.split(values, [cut + 1]))
        edges = (
            Condition(index, "in", levels=low, missing=first),
            Condition(index, "in", levels=high, missing=not first),
        )
    else:
        middle = (float(values[cut]) + float(values[cut + 1])) / 2
        edges = (
            Condition(index, "<=", middle, missing=first),
            Condition(index, ">", middle, missing=not first),
        )
    return Candidate(index, edges, float(gains[side, cut]), (size, len(x) - size))
