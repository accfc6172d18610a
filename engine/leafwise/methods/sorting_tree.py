"""The readable tree of DT-RF: CART with large leaves, as deep as cross-validation supports."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.methods.bagging import Encoded
from leafwise.methods.base import Fitting, Parameter, Sample, Settings
from leafwise.methods.growing import random_state, varying_columns
from leafwise.models.compiled import grow_tree
from leafwise.models.forest import as_scores
from leafwise.models.packed import PackedTrees
from leafwise.models.tree import Tree

TREE_PARAMETERS = (
    Parameter(
        "min_leaf",
        "Fewest compounds in a leaf",
        "Automatic is 40: fewer below 280 compounds, and more above about 3,000.",
        "int",
        None,
        1,
        1_000_000,
    ),
    Parameter(
        "max_depth",
        "Deepest tree to try",
        "Cross-validation chooses the depth, from 1 up to this.",
        "int",
        10,
        1,
        50,
    ),
    Parameter(
        "criterion",
        "Error that a split reduces",
        "Absolute error is swayed less by outlying values, and is slower.",
        "choice",
        "squared",
        choices=("squared", "absolute"),
        tasks=("regression",),
    ),
)


def automatic_min_leaf(compounds: int) -> int:
    """Give the paper's 40 for 294 and 1,290 compounds, and its 200 for 15,542, yet split a small set."""
    return max(min(40, compounds // 7), compounds // 78, 3)


def fit_sorting_tree(
    sample: Sample, encoded: Encoded, settings: Settings, fitting: Fitting
) -> tuple[Tree, Settings]:
    """Return the tree, and what was chosen for it.

    One deep tree for each inner fold holds every shallower one, so all depths cost as much as one.
    """
    Z, columns = varying_columns(encoded.Z)
    min_leaf = settings["min_leaf"] or automatic_min_leaf(len(sample))
    criterion = f"{settings.get('criterion', 'squared')}_error"

    def grow(depth: int, weights: Floats | None = None) -> Any:
        fitting.progress.check()
        y, random = encoded.targets.values, random_state(fitting.seed)
        return grow_tree(Z, y, weights, random, max_depth=depth, min_leaf=min_leaf, criterion=criterion)

    depth = deepest = settings["max_depth"]
    folds = list(sample.inner_splits(fitting.seed))
    if deepest > 1 and len(folds) > 1:
        predicted = np.empty((deepest, *encoded.targets.values.shape))
        for training, held_out in folds:
            grown = grow(deepest, np.bincount(training, minlength=len(sample)).astype(float))
            ends = grown.apply(encoded.Z[held_out][:, columns])
            predicted[:, held_out] = grown.value[:, :, 0][_ancestors(grown, deepest)[:, ends]]
        depth = 1 + min(range(deepest), key=lambda index: _error(predicted[index], sample, encoded))
    grown = grow(depth)
    tree = with_means(PackedTrees.of(grown, columns=columns).readable(0, encoded.encoder), sample)
    return tree, {"Depth of the tree": int(grown.max_depth), "Fewest compounds in a leaf": min_leaf}


def with_means(tree: Tree, sample: Sample) -> Tree:
    """Return the tree with each node's mean endpoint, or class shares. An empty node takes its parent's."""
    y = sample.targets
    value = np.empty((len(tree), sample.outputs))
    for node, rows in enumerate(tree.members(sample.X)):
        value[node] = y[rows].mean(axis=0) if len(rows) else value[tree.parent[node]]
    return replace(tree, value=value)


def _ancestors(grown: Any, deepest: int) -> Ints:
    """Return, shape (depths, nodes), where each node's compounds end if the tree is cut at depth 1, 2, ..."""
    splits = np.flatnonzero(grown.children_left >= 0)
    parent = np.zeros(grown.node_count, dtype=np.intp)
    parent[grown.children_left[splits]] = parent[grown.children_right[splits]] = splits
    depths = grown.compute_node_depths() - 1
    ends = [np.arange(grown.node_count)]
    for depth in range(deepest - 1, 0, -1):
        ends.append(np.where(depths[ends[-1]] > depth, parent[ends[-1]], ends[-1]))
    return np.array(ends[::-1])


def _error(predicted: Floats, sample: Sample, encoded: Encoded) -> tuple[float, float]:
    """Rank depths by XSE, or by misclassifications with ties broken by the probabilities' squared error."""
    residuals = encoded.targets.values - predicted
    if not sample.classes:
        # XSE is this times a constant.
        return float(residuals.std()), 0.0
    wrong = as_scores(predicted, sample.outputs).argmax(axis=1) != sample.y
    return float(wrong.sum()), float(np.square(residuals).sum())
