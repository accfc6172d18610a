"""The result of training one method."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from leafwise.arrays import Bools, Floats, Ints
from leafwise.data.dataset import Dataset
from leafwise.data.table import Finding
from leafwise.methods.base import Settings
from leafwise.models.base import Importances, Model
from leafwise.validation.plan import Plan

if TYPE_CHECKING:
    from leafwise.validation.trust import Trust

Part = Literal["training", "validation", "test"]


@dataclass(frozen=True, eq=False)
class Predictions:
    """Predictions of compounds whose endpoint is known. Repeated k-fold lists a compound once per repeat."""

    #: Indices into the run's dataset, or its test set.
    rows: Ints
    observed: Floats
    #: The value, or the index of the class that the method chose.
    predicted: Floats
    #: Shape (predictions, outputs), as `Model.predict` gives them.
    scores: Floats
    fold: Ints
    #: The mean distance to the nearest training compounds, the compound's own copies aside.
    distance: Floats | None = None
    in_domain: Bools | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @staticmethod
    def join(parts: Sequence[Predictions]) -> Predictions:
        """Put the predictions of several folds end to end."""
        names = [name for name, array in vars(parts[0]).items() if array is not None]
        return Predictions(**{name: np.concatenate([vars(part)[name] for part in parts]) for name in names})

    def take(self, which: Ints | Bools) -> Predictions:
        """Return some of the predictions, by position or mask."""
        return Predictions(**{name: array[which] for name, array in vars(self).items() if array is not None})


@dataclass(frozen=True)
class TopSplit:
    """A split near the root of one fold's tree."""

    fold: int
    #: The branches taken from the root: () is the root, (0,) its first child.
    position: tuple[int, ...]
    descriptor: int
    #: None for a categorical descriptor.
    threshold: float | None


@dataclass(frozen=True, eq=False)
class HeldOutImportance:
    """The rise in held-out error when a descriptor, or a group of correlated ones, is shuffled."""

    #: The descriptors of each group; importances have one entry for each group.
    groups: tuple[tuple[int, ...], ...]
    overall: Importances
    #: By node of the final tree.
    leaves: Mapping[int, Importances]


@dataclass(frozen=True, eq=False)
class Scrambling:
    """Validated scores (R², or balanced accuracy) after shuffling the endpoint."""

    true_score: float
    scores: Floats
    #: How much each shuffled endpoint still resembles the true one.
    correlations: Floats


@dataclass(frozen=True, eq=False)
class Run:
    """A fitted model with everything needed to judge, explain and repeat it."""

    #: Stays the same through renaming and later analyses.
    id: str
    name: str
    method: str
    settings: Settings
    chosen: Settings
    plan: Plan
    seed: int
    versions: Mapping[str, str]
    #: Of the data that the user gave, before any split column took its test rows out.
    fingerprint: str
    #: The compounds that the model was trained on.
    dataset: Dataset
    model: Model
    training: Predictions
    validation: Predictions | None = None
    test_set: Dataset | None = None
    test: Predictions | None = None
    trust: Trust | None = None
    top_splits: tuple[TopSplit, ...] = ()
    findings: tuple[Finding, ...] = ()
    #: The tree was shaped with all the training data in view, so only a test set can score it.
    hand_edited: bool = False
    #: True for the early look at a model whose validation is still running.
    pending: bool = False
    held_out_importance: HeldOutImportance | None = None
    scrambling: Scrambling | None = None

    @property
    def parts(self) -> dict[Part, Predictions]:
        """The predictions that this run has, in the order training, validation, test."""
        found: dict[Part, Predictions | None] = {
            "training": self.training,
            "validation": self.validation,
            "test": self.test,
        }
        return {part: predictions for part, predictions in found.items() if predictions is not None}

    def compounds(self, part: Part) -> Dataset:
        """Return the dataset that a part's ``rows`` index."""
        return self.test_set if part == "test" and self.test_set is not None else self.dataset
