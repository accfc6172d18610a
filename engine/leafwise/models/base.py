"""What every fitted model offers. Pages and reports follow these offers, never a method's key."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Ints, Matrix
from leafwise.models.checks import require
from leafwise.models.tree import Tree


@dataclass(frozen=True, eq=False)
class Importances:
    """One share for each descriptor of the dataset. They sum to 1, or are all 0 where nothing was learned."""

    values: Floats
    #: Standard deviation over seeds or repeats, where there were any.
    spread: Floats | None = None

    @staticmethod
    def of(amounts: Floats) -> Importances:
        """Scale amounts, one for each descriptor, to shares."""
        return Importances(shares(amounts))

    def check(self, descriptors: int) -> None:
        arrays = [self.values] if self.spread is None else [self.values, self.spread]
        require(all(it.shape == (descriptors,) and np.isfinite(it).all() for it in arrays), "importances")


def shares(amounts: Floats) -> Floats:
    """Scale the last axis to sum to 1, leaving zeros as they are."""
    total = amounts.sum(axis=-1, keepdims=True)
    return amounts / np.where(total > 0, total, 1)


@dataclass(frozen=True, eq=False)
class Contributions:
    """``baseline + values.sum(axis=1)`` is the model's score for one output."""

    #: Shape (compounds,).
    baseline: Floats
    #: Shape (compounds, descriptors).
    values: Floats


@dataclass(frozen=True, eq=False)
class Member:
    """One model of a blend, with its share of the weight."""

    title: str
    weight: float
    model: Model


class Model(ABC):
    """A frozen dataclass of plain arrays that takes a dataset's own ``X``, missing values and all."""

    @abstractmethod
    def predict(self, X: Matrix) -> Floats:
        """Return scores, shape (compounds, outputs): one column of values, or a probability for each class.

        A row's scores never depend on the other rows.
        """

    @abstractmethod
    def check(self, descriptors: int, outputs: int) -> None:
        """Raise ValueError unless shapes and indices are sound. Called on whatever is read from a file."""

    def decide(self, scores: Floats) -> Ints:
        """Return the class that the model chooses for each row of probabilities."""
        return scores.argmax(axis=1)

    def readable_tree(self) -> Tree | None:
        """Return the one tree that sorts compounds into leaves, if the model has one."""
        return None

    def tree_count(self) -> int:
        """Return how many trees of an ensemble `member_tree` can open."""
        return 0

    def member_tree(self, index: int) -> Tree:
        raise IndexError(index)

    def importances(self) -> Importances | None:
        """Return the importances over all compounds. For DT-RF they are those of one global forest."""
        return None

    def usage(self) -> Importances | None:
        """Return how often each descriptor is tested as the training compounds pass down a single tree."""
        return None

    def leaf_importances(self) -> Mapping[int, Importances]:
        """Return importances by node, for the leaves of `readable_tree` that hold a model of their own."""
        return {}

    def contributions(self, X: Matrix, output: int) -> Contributions | None:
        return None

    def blend_members(self) -> tuple[Member, ...]:
        return ()
