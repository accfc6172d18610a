"""Models that combine the scores of other models."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Matrix
from leafwise.models.base import Contributions, Importances, Member, Model
from leafwise.models.checks import require
from leafwise.models.scores import linked, settled
from leafwise.models.tree import Tree

#: Added to a probability before its logarithm is taken, since a forest's can be 0.
_DOUBT = 0.02


@dataclass(frozen=True, eq=False)
class Blend(Model):
    """The members' weighted mean. Importances and contributions are weighted alike."""

    members: tuple[Member, ...]
    #: None in a validation fold.
    importance: Importances | None

    def predict(self, X: Matrix) -> Floats:
        return self.combine(np.array([member.model.predict(X) for member in self.members]))

    def combine(self, scores: Floats) -> Floats:
        """Blend the members' scores, shape (members, rows, outputs)."""
        return _weighted(scores, np.array([member.weight for member in self.members]))

    def check(self, descriptors: int, outputs: int) -> None:
        weights = [member.weight for member in self.members]
        require(np.isclose(sum(weights), 1) and min(weights) >= 0, "the members' weights")
        for member in self.members:
            member.model.check(descriptors, outputs)
        if self.importance:
            self.importance.check(descriptors)

    def blend_members(self) -> tuple[Member, ...]:
        return self.members

    def tree_count(self) -> int:
        return sum(member.model.tree_count() for member in self.members)

    def member_tree(self, index: int) -> Tree:
        """Number the trees through the members, in order."""
        for member in self.members:
            if index < member.model.tree_count():
                return member.model.member_tree(index)
            index -= member.model.tree_count()
        raise IndexError(index)

    def importances(self) -> Importances | None:
        return self.importance

    def contributions(self, X: Matrix, output: int) -> Contributions | None:
        baseline, values = np.zeros(X.shape[0]), np.zeros(X.shape)
        for member in self.members:
            if (own := member.model.contributions(X, output)) is None:
                return None
            baseline += member.weight * own.baseline
            values += member.weight * own.values
        return settled(baseline, values, self.predict(X)[:, output])


@dataclass(frozen=True, eq=False)
class LinearBlend(Blend):
    """Linear regression on the members' values, or logistic regression on their log-probabilities."""

    #: One for each member.
    coefficients: Floats
    intercept: Floats

    def combine(self, scores: Floats) -> Floats:
        return linked(self.intercept + _weighted(linear_inputs(scores), self.coefficients))

    def check(self, descriptors: int, outputs: int) -> None:
        super().check(descriptors, outputs)
        require(self.coefficients.shape == (len(self.members),), "coefficients and members")
        require(self.intercept.shape == (outputs,), "intercepts and classes")
        require(np.isfinite(self.coefficients).all() and np.isfinite(self.intercept).all(), "coefficients")


@dataclass(frozen=True, eq=False)
class StackedBlend(Blend):
    """``share`` of a model whose descriptors are the members' scores, and the rest their plain mean."""

    blender: Model
    share: float

    def combine(self, scores: Floats) -> Floats:
        mean = _weighted(scores, np.full(len(scores), 1 / len(scores)))
        return mean + self.share * (self.blender.predict(as_descriptors(scores)) - mean)

    def check(self, descriptors: int, outputs: int) -> None:
        super().check(descriptors, outputs)
        require(0 <= self.share <= 1, "the blender and its share")
        self.blender.check(as_descriptors(np.zeros((len(self.members), 1, outputs))).shape[1], outputs)


def linear_inputs(scores: Floats) -> Floats:
    return scores if scores.shape[2] == 1 else np.log(scores + _DOUBT)


def as_descriptors(scores: Floats) -> Floats:
    """Put the members' scores side by side. Of two classes, the second's probability says all."""
    return np.hstack(list(scores[:, :, 1:] if scores.shape[2] == 2 else scores), dtype=np.float32)


def _weighted(scores: Floats, weights: Floats) -> Floats:
    return sum(
        (weight * own for weight, own in zip(weights, scores, strict=True)), np.zeros(scores.shape[1:])
    )
