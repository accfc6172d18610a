"""A readable tree with a model in each leaf."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Ints, Matrix
from leafwise.models.base import Contributions, Importances, Model
from leafwise.models.checks import require
from leafwise.models.tree import Tree


@dataclass(frozen=True, eq=False)
class LeafModels(Model):
    """The tree sorts compounds into leaves, and each leaf's own model predicts them."""

    tree: Tree
    #: By node. A leaf without a model predicts its own value.
    models: Mapping[int, Model]
    #: Over all compounds; None in a validation fold.
    importance: Importances | None = None

    def predict(self, X: Matrix) -> Floats:
        ends = self.tree.apply(X)
        scores = self.tree.value[ends]
        for _, model, rows in self._shared_out(ends):
            scores[rows] = model.predict(X[rows])
        return scores

    def check(self, descriptors: int, outputs: int) -> None:
        self.tree.check(descriptors, outputs)
        require(self.models.keys() <= set(self.tree.leaves), "the leaves and their models")
        for model in self.models.values():
            model.check(descriptors, outputs)
        if self.importance:
            self.importance.check(descriptors)

    def readable_tree(self) -> Tree:
        return self.tree

    def importances(self) -> Importances | None:
        return self.importance

    def leaf_importances(self) -> Mapping[int, Importances]:
        return {leaf: local for leaf, model in self.models.items() if (local := model.importances())}

    def contributions(self, X: Matrix, output: int) -> Contributions:
        """Credit the steps down the tree, and then those inside the leaf's model."""
        credits = self.tree.contributions(X, output)
        baseline = np.full(X.shape[0], self.tree.value[0, output])
        for leaf, model, rows in self._shared_out(self.tree.apply(X)):
            if within_leaf := model.contributions(X[rows], output):
                credits[rows] += within_leaf.values
                # A bagged model starts a little off its leaf's mean.
                baseline[rows] += within_leaf.baseline - self.tree.value[leaf, output]
        return Contributions(baseline, credits)

    def _shared_out(self, ends: Ints) -> Iterator[tuple[int, Model, Ints]]:
        for leaf in np.unique(ends).tolist():
            if leaf in self.models:
                yield leaf, self.models[leaf], np.flatnonzero(ends == leaf)


@dataclass(frozen=True, eq=False)
class SharingLeaves(Model):
    """A readable tree whose leaves have parts of their models in common, so that one model holds them all."""

    tree: Tree
    whole: Model
    #: Over all compounds, and by leaf; both are left out in a validation fold.
    importance: Importances | None
    local: Mapping[int, Importances]

    def predict(self, X: Matrix) -> Floats:
        return self.whole.predict(X)

    def check(self, descriptors: int, outputs: int) -> None:
        self.tree.check(descriptors, outputs)
        self.whole.check(descriptors, outputs)
        require(self.local.keys() <= set(self.tree.leaves), "the leaves and their importances")
        for importance in filter(None, [self.importance, *self.local.values()]):
            importance.check(descriptors)

    def readable_tree(self) -> Tree:
        return self.tree

    def importances(self) -> Importances | None:
        return self.importance

    def leaf_importances(self) -> Mapping[int, Importances]:
        return self.local

    def contributions(self, X: Matrix, output: int) -> Contributions | None:
        return self.whole.contributions(X, output)
