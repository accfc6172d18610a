"""The numbers that a model is trained on, and what they stand for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from leafwise.arrays import Floats, Ints, Matrix, Texts
from leafwise.data.setup import Setup, Task
from leafwise.data.table import Finding, Table

if TYPE_CHECKING:
    from leafwise.data.recipe import Recipe


@dataclass(frozen=True)
class Descriptor:
    """One column of ``X``."""

    name: str
    #: The structure column that it was computed from; "" for the user's own.
    computed_from: str = ""
    #: The labels of a categorical descriptor; empty for a numeric one.
    levels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Endpoint:
    """What is predicted. ``name`` includes any transformation, as in "log10(IC50)"."""

    name: str
    unit: str = ""
    #: Empty in regression.
    classes: tuple[str, ...] = ()
    #: Index into ``classes``.
    positive: int = 0

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"


@dataclass(frozen=True, eq=False)
class Dataset:
    """The usable compounds of a table. Every array has one entry for each of them."""

    table: Table
    setup: Setup
    #: Makes the same descriptors and endpoint from another table.
    recipe: Recipe
    descriptors: tuple[Descriptor, ...]
    endpoint: Endpoint
    X: Matrix
    #: The endpoint's value, or the index of its class; never missing.
    y: Floats
    #: Each compound's row in ``table``.
    rows: Ints
    #: A label for each compound: its name, or failing that its structure or row number.
    names: Texts
    #: SMILES or formulas of the first structure column; "" where there is none.
    structures: Texts
    #: Identical compounds share a number.
    groups: Ints
    #: From the data checks. Those from reading the file are in ``table.findings``.
    findings: tuple[Finding, ...] = ()

    def __len__(self) -> int:
        return len(self.y)
