"""Trial after trial, each tree grown on weights that favour the compounds that the last got wrong."""

from __future__ import annotations

import numpy as np

from leafwise.arrays import Bools, Floats
from leafwise.methods.c50.growing import grow
from leafwise.methods.c50.nodes import Node, Training, freeze, gathered, tidy_categories
from leafwise.methods.c50.pruning import Pruner, prune_globally
from leafwise.models.c50 import C50Tree


def boost(training: Training, trials: int, confidence: float, global_pruning: bool) -> list[C50Tree]:
    """Return up to ``trials`` trees: fewer if one is all but perfect, or no better than chance."""
    y, everyone = training.y, np.arange(len(training.y))
    weights: Floats = np.ones(len(y))
    active = np.ones(len(y), dtype=bool)
    votes = np.zeros((len(y), training.classes))
    trees: list[C50Tree] = []
    least_weight = 0.0
    for trial in range(1, trials + 1):
        training.progress.report((trial - 1) / trials, f"Growing tree {trial} of {trials}")
        root = Node(training, everyone[active], weights[active])
        grow(training, [root], least_weight)
        Pruner(training, confidence, regrow=not trees).prune(root)
        if global_pruning:
            prune_globally(root)
        tidy_categories(root)
        if trees and not root.children:
            break
        tree = freeze(root, training.bins)
        trees.append(tree)
        if trial == 1:
            # Later trees split only the nodes whose share of 1.1 × this tree's leaves rounds to two or more.
            least_weight = 1.5 * len(y) / (1.1 * np.count_nonzero(tree.branches == 0))
        if trials == 1:
            break

        reached = _reached(root, weights)
        chosen = reached.argmax(axis=1)
        votes[everyone, chosen] += reached.max(axis=1)
        if trial > trials / 2:
            # The remaining trees cannot outvote so large a lead, so they need not try.
            active &= votes.max(axis=1) - votes[everyone, y] <= trials - trial
        wrong = active & (chosen != y)
        error = weights[wrong].sum()
        if error < 0.1:
            break
        if error >= 0.49 * active.sum():
            trees = trees[:-1] or trees
            break
        weights = _reweighted(weights, wrong, active & ~wrong)
    return trees if len(trees) >= 3 else trees[:1]


def _reached(root: Node, weights: Floats) -> Floats:
    """Return the class shares of the leaves that hold each compound, mixed by the fractions they hold."""
    leaves = [node for node in root.subtree() if not node.children]
    rows, held = gathered(leaves)
    counts = np.array([leaf.counts for leaf in leaves]).T
    shares = (counts / counts.sum(axis=0)).repeat([len(leaf.rows) for leaf in leaves], axis=1)
    return np.array([np.bincount(rows, held * one, len(weights)) / weights for one in shares]).T


def _reweighted(weights: Floats, wrong: Bools, right: Bools) -> Floats:
    """Move weight from the right to the wrong, halfway to where the two would weigh the same."""
    shift = (weights[right].sum() - weights[wrong].sum()) / 4
    moved = np.where(wrong, weights + shift / wrong.sum(), weights * (1 - shift / weights[right].sum()))
    active = wrong | right
    return np.maximum(moved * active.sum() / moved[active].sum(), 0.001)
