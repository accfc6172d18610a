"""A forest, a single tree, and the model that has learned only an average."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from leafwise.arrays import Floats, Matrix
from leafwise.models.base import Contributions, Importances, Model
from leafwise.models.checks import require
from leafwise.models.encoding import Encoder
from leafwise.models.packed import PackedTrees
from leafwise.models.tree import Tree


@dataclass(frozen=True, eq=False)
class Forest(Model):
    """The mean of many trees. Of two classes, the trees hold only the share of the second."""

    encoder: Encoder
    trees: PackedTrees
    outputs: int
    #: None in a validation fold.
    importance: Importances | None = None

    def predict(self, X: Matrix) -> Floats:
        return as_scores(self.trees.total(self.encoder.transform(X)), self.outputs)

    def check(self, descriptors: int, outputs: int) -> None:
        require(self.outputs == outputs, "the forest and the classes")
        self.encoder.check(descriptors)
        self.trees.check(self.encoder.width, stored_outputs(outputs))
        if self.importance:
            self.importance.check(descriptors)

    def tree_count(self) -> int:
        return len(self.trees)

    def member_tree(self, index: int) -> Tree:
        tree = self.trees.readable(index, self.encoder)
        return replace(tree, value=as_scores(tree.value, self.outputs))

    def importances(self) -> Importances | None:
        return self.importance

    def contributions(self, X: Matrix, output: int) -> Contributions:
        stored = 0 if self.outputs == 2 else output
        baseline, credits = self.trees.contributions(self.encoder.transform(X), stored)
        if self.outputs == 2 and output == 0:
            baseline, credits = 1 - baseline, -credits
        return Contributions(baseline, self.encoder.gather(credits))


@dataclass(frozen=True, eq=False)
class SingleTree(Model):
    """One tree that predicts its leaves' values. With only a root, it predicts the same for all."""

    tree: Tree
    importance: Importances
    times_tested: Importances

    def predict(self, X: Matrix) -> Floats:
        return self.tree.value[self.tree.apply(X)]

    def check(self, descriptors: int, outputs: int) -> None:
        self.tree.check(descriptors, outputs)
        self.importance.check(descriptors)
        self.times_tested.check(descriptors)

    def readable_tree(self) -> Tree:
        return self.tree

    def importances(self) -> Importances:
        return self.importance

    def usage(self) -> Importances:
        return self.times_tested

    def contributions(self, X: Matrix, output: int) -> Contributions:
        baseline = np.full(X.shape[0], self.tree.value[0, output])
        return Contributions(baseline, self.tree.contributions(X, output))


def constant_model(scores: Floats, descriptors: int) -> SingleTree:
    """Return the model that gives every compound the same ``scores``, shape (outputs,)."""
    nothing = Importances(np.zeros(descriptors))
    return SingleTree(Tree(np.array([-1]), (None,), scores[None].astype(float)), nothing, nothing)


def stored_outputs(outputs: int) -> int:
    """Return how many values a forest's node holds."""
    return 1 if outputs == 2 else outputs


def as_scores(stored: Floats, outputs: int) -> Floats:
    """Turn a forest's values, shape (rows, stored outputs), into scores."""
    return np.hstack([1 - stored, stored]) if outputs == 2 else stored
