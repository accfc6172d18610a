"""CART: one tree, pruned as far as cross-validation advises (Breiman and others, 1984).

The cost of a subtree is its squared error or Gini impurity, plus a penalty for each leaf. Unlike the book,
which counts misclassifications, this does not prune away all that tells of a rare class.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from leafwise.arrays import Bools, Floats
from leafwise.methods.bagging import Encoded
from leafwise.methods.base import Fit, Fitting, Method, Parameter, Sample, Settings
from leafwise.methods.growing import random_state, varying_columns
from leafwise.methods.sorting_tree import with_means
from leafwise.models.base import Importances
from leafwise.models.compiled import grow_tree
from leafwise.models.forest import SingleTree
from leafwise.models.packed import PackedTrees
from leafwise.models.tree import Tree

#: The penalties tried, as shares of the root's impurity. The first leaves only the root.
_PENALTIES = np.geomspace(1, 1e-6, 121)


def fit_cart(sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    encoded = Encoded.of(sample)
    Z, columns = varying_columns(encoded.Z)
    y = encoded.targets.values
    penalties = _PENALTIES * y.var(axis=0).mean()

    def grow(weights: Floats | None = None) -> Any:
        options = {"max_depth": settings["max_depth"], "min_leaf": settings["min_leaf"]}
        return grow_tree(Z, y, weights, random_state(fitting.seed), **options)

    errors = np.zeros(len(penalties))
    folds = list(sample.inner_splits(fitting.seed))
    for done, (training, held_out) in enumerate(folds):
        fitting.progress.report(done / (len(folds) + 1))
        if len(training):
            grown = grow(np.bincount(training, minlength=len(sample)).astype(float))
            rows, nodes = grown.decision_path(encoded.Z[held_out][:, columns]).nonzero()
            misses = np.square(y[held_out][rows] - grown.value[nodes, :, 0]).sum(axis=1)
            errors += _prune(grown, penalties, np.bincount(nodes, misses, grown.node_count).astype(float))[1]
    # Of a run of penalties with the same error, the middle one is the safest.
    best = np.flatnonzero(errors == errors.min())
    index = 0 if best[0] == 0 else best[len(best) // 2]

    grown = grow()
    splits, _ = _prune(grown, penalties[[index]], np.zeros(grown.node_count))
    tree = _cut(PackedTrees.of(grown, columns=columns).readable(0, encoded.encoder), splits[:, 0])
    chosen = {
        "Leaves after pruning": len(tree.leaves),
        "Penalty for a leaf": float(f"{_PENALTIES[index]:.3g}"),
    }
    return Fit(_measured(with_means(tree, sample), sample), chosen)


def _prune(grown: Any, penalties: Floats, errors: Floats) -> tuple[Bools, Floats]:
    """Find the cheapest subtree for every penalty at once, from the deepest splits upwards.

    Return whether each node is worth splitting, shape (nodes, penalties), and the sum of ``errors``
    over each subtree's leaves.
    """
    weight = grown.weighted_n_node_samples
    cost = (grown.impurity * weight / weight[0])[:, None] + penalties
    error = np.repeat(errors[:, None], len(penalties), axis=1)
    splits = np.zeros(cost.shape, dtype=bool)
    depths = grown.compute_node_depths()
    for depth in range(depths.max() - 1, 0, -1):
        nodes = np.flatnonzero((depths == depth) & (grown.children_left >= 0))
        low, high = grown.children_left[nodes], grown.children_right[nodes]
        splits[nodes] = cost[low] + cost[high] < cost[nodes]
        cost[nodes] = np.where(splits[nodes], cost[low] + cost[high], cost[nodes])
        error[nodes] = np.where(splits[nodes], error[low] + error[high], error[nodes])
    return splits, error[0]


def _cut(tree: Tree, splits: Bools) -> Tree:
    """Return the tree without what lies below the nodes that are not split."""
    kept = np.ones(len(tree), dtype=bool)
    for node, parent in enumerate(tree.parent[1:].tolist(), 1):
        kept[node] = kept[parent] and splits[parent]
    numbers = np.append(np.cumsum(kept) - 1, -1)
    conditions = tuple(tree.conditions[node] for node in np.flatnonzero(kept))
    return Tree(numbers[tree.parent[kept]], conditions, tree.value[kept])


def _measured(tree: Tree, sample: Sample) -> SingleTree:
    """Add the impurity that each descriptor removes, and how often it is tested."""
    tested = np.array([edge.descriptor for edge in tree.conditions if edge], dtype=np.intp)
    counts = np.array([len(rows) for rows in tree.members(sample.X)])[1:]
    gains = counts * np.square(tree.value - tree.value[tree.parent])[1:].sum(axis=1)
    impurity, usage = (
        np.bincount(tested, amounts, sample.X.shape[1]).astype(float) for amounts in (gains, counts)
    )
    return SingleTree(tree, Importances.of(impurity), Importances.of(usage))


def _fit_leaves(sample: Sample, settings: Settings, fitting: Fitting, tree: Tree) -> Fit:
    return Fit(_measured(tree, sample))


CART = Method(
    key="cart",
    title="CART",
    summary="One decision tree, pruned by cross-validation: easiest to read, but seldom the most accurate.",
    citation=(
        "L. Breiman, J. Friedman, R. Olshen and C. Stone, Classification and Regression Trees, "
        "Wadsworth, Belmont, CA (1984)."
    ),
    fit=fit_cart,
    parameters=(
        Parameter(
            "min_leaf", "Fewest compounds in a leaf", "Applies before pruning.", "int", 5, 1, 1_000_000
        ),
        Parameter("max_depth", "Deepest tree to try", "Pruning may leave it shallower.", "int", 20, 1, 50),
    ),
    fit_leaves=_fit_leaves,
)
