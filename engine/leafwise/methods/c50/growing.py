"""Growing a tree, one depth at a time."""

from __future__ import annotations

import numpy as np

from leafwise.methods.c50.entropy import ROUNDING
from leafwise.methods.c50.nodes import Node, Training, gathered
from leafwise.methods.c50.splitting import CLOSE, choose_tests
from leafwise.methods.c50.tally import Recipe, Tally


def grow(training: Training, roots: list[Node], least_weight: float = 0) -> None:
    """Split leaves until none is worth splitting. Nodes lighter than ``least_weight`` stay leaves."""
    least_weight = max(least_weight, 2 * training.min_leaf) - ROUNDING

    def divisible(node: Node) -> bool:
        return node.weight >= least_weight and node.errors_as_leaf > (1 - CLOSE) * node.weight

    tally = Tally.of(training.bins, training.classes)
    nodes = [root for root in roots if divisible(root)]
    recipes = [Recipe(0, False, node.rows, node.weights) for node in nodes]
    while nodes:
        training.progress.check()
        totals = np.array([node.counts for node in nodes]).T
        tally = tally.children(training.bins, training.y, recipes, totals)
        level, nodes, recipes = nodes, [], []
        for index, test in choose_tests(training, tally, totals).items():
            node = level[index]
            node.test = test
            node.children = [
                Node(training, *part) for part in test.divide(training.bins, node.rows, node.weights)
            ]
            for child in filter(divisible, node.children):
                nodes.append(child)
                recipes.append(_recipe(index, node, child))
    for root in roots:
        _collapse_useless(root)


def _recipe(index: int, parent: Node, child: Node) -> Recipe:
    """Count the child's compounds or those of its siblings, whichever are fewer."""
    if 2 * len(child.rows) <= sum([len(one.rows) for one in parent.children]):
        return Recipe(index, False, child.rows, child.weights)
    rows, weights = gathered([one for one in parent.children if one is not child])
    return Recipe(index, True, rows, -weights)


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
