"""Growing a tree, one depth at a time."""

from __future__ import annotations

import numpy as np

from leafwise.methods.c50.entropy import ROUNDING
from leafwise.methods.c50.nodes import Node, Training
from leafwise.methods.c50.splitting import CLOSE, choose_tests
from leafwise.methods.c50.tally import Tally


def grow(training: Training, roots: list[Node], least_weight: float = 0) -> None:
    """Split leaves until none is worth splitting. Nodes lighter than ``least_weight`` stay leaves."""
    least_weight = max(least_weight, 2 * training.min_leaf) - ROUNDING

    def divisible(node: Node) -> bool:
        weight = node.weight
        return weight >= least_weight and max(node.counts) < CLOSE * weight

    tally = Tally.of(training.bins)
    nodes = [root for root in roots if divisible(root)]
    parents, cases = [0] * len(nodes), [node.rows for node in nodes]
    while nodes:
        training.progress.check()
        totals = np.array([node.counts for node in nodes]).T
        sizes = np.array([len(node.rows) for node in nodes])
        y = training.y[np.concatenate([node.rows for node in nodes])]
        weights = np.concatenate([node.weights for node in nodes])
        tally = tally.divide(
            training.bins, np.array(parents), totals, sizes, np.concatenate(cases), y, weights
        )

        level, offsets = nodes, sizes.cumsum() - sizes
        nodes, parents, cases = [], [], []
        for index, test in choose_tests(training, tally, totals).items():
            node = level[index]
            node.test = test
            for positions, shares in test.divide(training.bins, node.rows, node.weights):
                child = Node.of(training, node.rows[positions], shares)
                node.children.append(child)
                if divisible(child):
                    nodes.append(child)
                    parents.append(index)
                    cases.append(positions + offsets[index])
    for root in roots:
        _collapse_useless(root)


def _collapse_useless(root: Node) -> None:
    """Undo the splits that leave as many training errors as they found."""
    for node in reversed(root.subtree()):
        node.errors = node.errors_as_leaf
        if node.children:
            below = sum([child.errors for child in node.children])
            if below >= CLOSE * node.errors:
                node.make_leaf()
            else:
                node.errors = below
