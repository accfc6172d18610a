"""Pessimistic pruning with subtree raising, then global pruning."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from operator import add

import numpy as np

from leafwise.cached import cached_property
from leafwise.methods.c50.entropy import ROUNDING
from leafwise.methods.c50.growing import grow
from leafwise.methods.c50.nodes import Node, Training, gathered

#: The simpler tree wins unless it is expected to make this many more errors.
_MARGIN = 0.1
#: Normal deviates by upper-tail probability. C5.0 interpolates in so coarse a table: 0.25 gives 0.6925.
_TAILS = (0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1.0)
_DEVIATES = (3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0.0)


@dataclass(frozen=True, eq=False)
class Pruner:
    training: Training
    confidence: float
    #: Whether the branches of a raised subtree are grown afresh.
    regrow: bool

    @cached_property
    def _deviate(self) -> float:
        return float(np.interp(self.confidence, _TAILS, _DEVIATES))

    def extra_errors(self, weight: float, errors: float) -> float:
        """Return how far the upper confidence limit of a leaf's errors lies above those seen."""
        if weight < ROUNDING:
            return 0.0
        if errors < ROUNDING:
            return weight * (1 - self.confidence ** (1 / weight))
        if errors < 1 < weight:
            none = self.extra_errors(weight, 0)
            return none + errors * (self.extra_errors(weight, 1) - none)
        seen, z = errors + 0.5, self._deviate
        if seen >= weight:
            return 0.67 * (weight - errors)
        limit = seen + z * z / 2 + z * math.sqrt(seen * (1 - seen / weight) + z * z / 4)
        return weight * limit / (weight + z * z) - errors

    def prune(self, root: Node) -> None:
        """Replace subtrees, from the bottom up, by a leaf or their heaviest branch where that is no worse."""
        waiting = root.subtree()
        while waiting:
            node = waiting.pop()
            as_leaf = node.errors_as_leaf + self.extra_errors(node.weight, node.errors_as_leaf)
            if not node.children:
                node.errors = as_leaf
                continue
            self.training.progress.check()
            as_tree = self._pooled(node.children)
            heaviest = _raisable(node)
            to_beat = as_leaf - _MARGIN if as_leaf <= as_tree + _MARGIN else as_tree + _MARGIN
            as_branch = self._raised_errors(node, heaviest, to_beat) if heaviest else math.inf
            if as_leaf <= min(as_tree, as_branch) + _MARGIN:
                node.make_leaf()
                node.errors = as_leaf
            elif heaviest and as_branch <= as_tree + _MARGIN:
                self._raise(node, heaviest)
                if self.regrow:
                    replace(self, regrow=False).prune(node)
                else:
                    waiting += node.subtree()
            else:
                node.errors = as_tree

    def _pooled(self, branches: list[Node]) -> float:
        """Sum the errors of branches; the light ones count as one leaf."""
        total, light, light_errors = 0.0, 0.0, 0.0
        for branch in branches:
            if branch.weight < self.training.min_leaf - ROUNDING:
                light += branch.weight
                light_errors += branch.errors_as_leaf
            else:
                total += branch.errors
        return total + light_errors + self.extra_errors(light, light_errors) if light else total

    def _raised_errors(self, node: Node, child: Node, limit: float) -> float:
        """Return the errors of ``child`` on all its parent's compounds; infinity once past ``limit``."""
        # The child's own compounds stay where they are, so only its siblings' need placing.
        waiting = [(child, *gathered([one for one in node.children if one is not child]))]
        errors = child.errors
        while waiting and errors <= limit:
            below, rows, weights = waiting.pop()
            assert below.test
            parts = below.test.divide(self.training.bins, rows, weights, below.children)
            for one, (rows, weights) in zip(below.children, parts, strict=True):
                if not len(rows):
                    continue
                if one.test:
                    waiting.append((one, rows, weights))
                else:
                    counts = list(map(add, self.training.counts(rows, weights), one.counts))
                    weight = sum(counts)
                    wrong = weight - max(counts)
                    errors += wrong + self.extra_errors(weight, wrong) - one.errors
        return errors if errors <= limit else math.inf

    def _raise(self, node: Node, child: Node) -> None:
        """Put ``child`` in its parent's place, and send all the parent's compounds through it."""
        node.test, node.children = child.test, child.children
        regrow = self.regrow and child.weight < 0.95 * node.weight
        if regrow:
            for branch in node.children:
                branch.make_leaf()
        for above in node.subtree():
            if above.test:
                parts = above.test.divide(self.training.bins, above.rows, above.weights)
                for below, part in zip(above.children, parts, strict=True):
                    below.hold(*part, self.training.counts(*part))
        if regrow:
            grow(self.training, node.children)


def _raisable(node: Node) -> Node | None:
    """Return the heaviest branch that could take the node's place."""
    best, least = None, 0.1 * node.weight
    for child in node.children:
        if child.test and node.test and child.weight >= least:
            retests = child.test.descriptor == node.test.descriptor and node.test.routes is None
            if not retests:
                best, least = child, child.weight
    return best


def prune_globally(root: Node) -> None:
    """Give up the subtrees that save fewest errors a leaf, until one standard error has been spent."""
    budget = None
    while root.children:
        leaves: dict[Node, int] = {}
        splits = []
        for node in reversed(root.subtree()):
            if node.children:
                node.errors = sum([child.errors for child in node.children])
                leaves[node] = sum([leaves.get(child, 1) for child in node.children])
                splits.append((node, node.errors_as_leaf - node.errors))
            else:
                node.errors = node.errors_as_leaf
        if budget is None:
            budget = math.sqrt(max(root.errors * (1 - root.errors / root.weight), 0))
        costs = [(added / (leaves[node] - 1), added, node) for node, added in splits if added <= budget]
        if not costs:
            return
        least = min(cost for cost, _, _ in costs)
        weakest: list[Node] = []
        inside: set[Node] = set()
        for cost, added, node in reversed(costs):
            if cost <= least + ROUNDING and node not in inside:
                weakest.append(node)
                inside.update(node.subtree())
                budget -= added
        if budget < -ROUNDING:
            return
        for node in weakest:
            node.make_leaf()
