"""Boosted trees: AdaBoost's weighted vote or median, and gradient boosting's sum."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from leafwise.arrays import Floats, Matrix
from leafwise.models.base import Contributions
from leafwise.models.checks import require
from leafwise.models.forest import Forest, as_scores, stored_outputs
from leafwise.models.scores import by_blocks, linked, linked_contributions, settled
from leafwise.models.tree import Tree


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightedTrees(Forest):
    """The weighted median of the trees' values or, where each leaf names a class, the shares of the vote."""

    #: One for each tree. They sum to 1.
    weights: Floats

    def predict(self, X: Matrix) -> Floats:
        Z = self.encoder.transform(X)
        if self.outputs > 1:
            return as_scores(self.trees.total(Z, self.weights).clip(0, 1), self.outputs)
        return by_blocks(self._median, Z, len(self.trees))

    def check(self, descriptors: int, outputs: int) -> None:
        super().check(descriptors, outputs)
        require(self.weights.shape == (len(self.trees),) and (self.weights >= 0).all(), "trees and weights")
        require(np.isclose(self.weights.sum(), 1), "the trees' weights")

    def contributions(self, X: Matrix, output: int) -> Contributions:
        """Those of the trees' weighted mean, which are far steadier than those of the one median tree."""
        Z = self.encoder.transform(X)
        baseline, credits = self.trees.contributions(Z, 0 if self.outputs == 2 else output, self.weights)
        if self.outputs == 2 and output == 0:
            baseline, credits = 1 - baseline, -credits
        return settled(baseline, self.encoder.gather(credits), self.predict(X)[:, output])

    def _median(self, Z: Matrix) -> Floats:
        values = self.trees.each(Z)[:, :, 0].T
        order = values.argsort(axis=1)
        middle = (self.weights[order].cumsum(axis=1) >= 0.5).argmax(axis=1, keepdims=True)
        return np.take_along_axis(values, np.take_along_axis(order, middle, 1), 1)


@dataclass(frozen=True, eq=False, kw_only=True)
class SummedTrees(Forest):
    """``start`` plus the sum of the trees: the value itself, or for classes their log-odds."""

    #: Shape (stored outputs,).
    start: Floats

    def predict(self, X: Matrix) -> Floats:
        sums = self.trees.total(self.encoder.transform(X), np.ones(len(self.trees)))
        return from_sums(self.start + sums, self.outputs)

    def check(self, descriptors: int, outputs: int) -> None:
        super().check(descriptors, outputs)
        require(self.start.shape == (stored_outputs(outputs),) and np.isfinite(self.start).all(), "the start")

    def member_tree(self, index: int) -> Tree:
        """Its values are what the model would predict if this were its only tree."""
        tree = self.trees.readable(index, self.encoder)
        return replace(tree, value=from_sums(self.start + tree.value, self.outputs))

    def contributions(self, X: Matrix, output: int) -> Contributions:
        Z, ones = self.encoder.transform(X), np.ones(len(self.trees))
        parts = [self.trees.contributions(Z, stored, ones) for stored in range(len(self.start))]
        first = self.start + np.column_stack([roots for roots, _ in parts])
        credits = np.stack([self.encoder.gather(credit) for _, credit in parts], axis=-1)
        credits = np.moveaxis(_all_sums(credits, self.outputs), -1, 0)
        return linked_contributions(_all_sums(first, self.outputs), credits, output)


def from_sums(sums: Floats, outputs: int) -> Floats:
    """Turn gradient boosting's sums, shape (rows, stored outputs), into scores."""
    return linked(_all_sums(sums, outputs))


def _all_sums(stored: Floats, outputs: int) -> Floats:
    """Of two classes, the first has log-odds of 0."""
    return np.concatenate([np.zeros_like(stored), stored], axis=-1) if outputs == 2 else stored
