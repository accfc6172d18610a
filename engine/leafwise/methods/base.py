"""How a method declares itself, and what it is given to fit."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from leafwise.arrays import Floats, Ints, Matrix
from leafwise.data.setup import Task
from leafwise.folds import deal_folds, splits
from leafwise.models.base import Model
from leafwise.models.tree import Tree
from leafwise.progress import SILENT, Progress

#: Parameter values by name: bool, int, float, str, or None for "automatic".
Settings: TypeAlias = Mapping[str, Any]
BOTH_TASKS: tuple[Task, ...] = ("regression", "classification")


@dataclass(frozen=True, eq=False)
class Sample:
    """The compounds of one fit."""

    X: Matrix
    y: Floats
    #: Compounds that share a number stay in one fold, in tuning too.
    groups: Ints
    #: For each descriptor, its number of levels; 0 for a numeric one.
    levels: Ints
    #: 0 in regression. A class may have no member in this sample.
    classes: int = 0
    positive: int = 0

    def __len__(self) -> int:
        return len(self.y)

    @property
    def outputs(self) -> int:
        return self.classes or 1

    @property
    def targets(self) -> Floats:
        """The scores that a perfect model would give, shape (compounds, outputs)."""
        return (self.y[:, None] == np.arange(self.classes) if self.classes else self.y[:, None]).astype(float)

    def take(self, rows: Ints) -> Sample:
        return replace(self, X=self.X[rows], y=self.y[rows], groups=self.groups[rows])

    def inner_splits(self, seed: int, k: int = 5) -> Iterator[tuple[Ints, Ints]]:
        """Yield (training, held-out) rows for tuning."""
        return splits(deal_folds(self.y, self.groups, k, seed, classes=bool(self.classes)))


@dataclass(frozen=True, eq=False)
class Fitting:
    """The circumstances of one fit. Only ``seed`` may change what the model predicts."""

    seed: int = 0
    progress: Progress = SILENT
    #: In a validation fold, the only rows that will ever be predicted, so that work for others,
    #: and importances, can be skipped.
    only_for: Matrix | None = None
    #: Whether `Fit.out_of_bag` is wanted.
    out_of_bag: bool = False
    threads: int = 1
    #: Work that the methods of one family share on one sample.
    shared: dict[object, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Fit:
    model: Model
    #: What tuning or automatic settings chose, by a title fit for a report.
    chosen: Settings = field(default_factory=dict)
    #: Scores of the training compounds from trees that saw neither them nor their group; NaN where none.
    out_of_bag: Floats | None = None


@dataclass(frozen=True)
class Parameter:
    """One setting. It makes a row of the form, a ``--set`` name and a row of the report."""

    name: str
    title: str
    help: str
    kind: Literal["int", "float", "bool", "choice"]
    #: ``None`` is "automatic".
    default: bool | int | float | str | None
    minimum: float = 0
    maximum: float = 1
    choices: tuple[str, ...] = ()
    tasks: tuple[Task, ...] = BOTH_TASKS


@dataclass(frozen=True)
class Method:
    key: str
    title: str
    #: One plain sentence.
    summary: str
    citation: str
    fit: Callable[[Sample, Settings, Fitting], Fit]
    parameters: tuple[Parameter, ...] = ()
    tasks: tuple[Task, ...] = BOTH_TASKS
    #: Methods of one family are fitted in one process, with one `Fitting.shared`.
    family: str = ""
    #: Says, before starting, why the method cannot cope with a sample; None if it can.
    refusal: Callable[[Sample], str | None] | None = None
    #: Fits the method around a tree that was shaped by hand; None if its tree cannot be edited.
    fit_leaves: Callable[[Sample, Settings, Fitting, Tree], Fit] | None = None
