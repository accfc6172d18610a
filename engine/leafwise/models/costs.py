"""Class decisions that count a missed positive as worse than a false alarm."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Ints, Matrix
from leafwise.models.base import Contributions, Importances, Member, Model
from leafwise.models.checks import require
from leafwise.models.tree import Tree


@dataclass(frozen=True, eq=False)
class CostSensitive(Model):
    """Calls a compound positive where ``model`` does, and also where that has the least expected cost.

    Of two classes, that is where P(positive) > 1 / (1 + ``miss_cost``). So sensitivity can only rise with
    the cost. Probabilities, and everything else, are the model's own.
    """

    model: Model
    positive: int
    miss_cost: float

    def decide(self, scores: Floats) -> Ints:
        rival = np.delete(scores, self.positive, axis=1).max(axis=1)
        worth_it = self.miss_cost * scores[:, self.positive] > rival
        return np.where(worth_it, self.positive, self.model.decide(scores))

    def check(self, descriptors: int, outputs: int) -> None:
        require(outputs > 1 and 0 <= self.positive < outputs and self.miss_cost >= 1, "costs and classes")
        self.model.check(descriptors, outputs)

    def predict(self, X: Matrix) -> Floats:
        return self.model.predict(X)

    def readable_tree(self) -> Tree | None:
        return self.model.readable_tree()

    def tree_count(self) -> int:
        return self.model.tree_count()

    def member_tree(self, index: int) -> Tree:
        return self.model.member_tree(index)

    def importances(self) -> Importances | None:
        return self.model.importances()

    def usage(self) -> Importances | None:
        return self.model.usage()

    def leaf_importances(self) -> Mapping[int, Importances]:
        return self.model.leaf_importances()

    def contributions(self, X: Matrix, output: int) -> Contributions | None:
        return self.model.contributions(X, output)

    def blend_members(self) -> tuple[Member, ...]:
        return self.model.blend_members()
