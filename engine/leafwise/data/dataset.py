"""The numbers that a model is trained on, and what they stand for."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from leafwise.arrays import Bools, Floats, Ints, Matrix, Texts
from leafwise.cached import cached_property
from leafwise.data.setup import Role, Setup, Source, Task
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
    #: SMILES or formulas of the main structure column; "" where there is none.
    structures: Texts
    #: Identical compounds share a number.
    groups: Ints
    #: From the data checks. Those from reading the file are in ``table.findings``.
    findings: tuple[Finding, ...] = ()
    #: Every column's role as finally used, after the checks.
    roles: Mapping[str, Role] = field(default_factory=dict)
    source: Source = "own"
    #: Whether the table has both structures and columns that could be descriptors, so ``source`` is a choice.
    has_both: bool = False

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of everything that training sees."""
        digest = hashlib.sha256(repr((self.descriptors, self.endpoint)).encode())
        X = (self.X.data, self.X.indices, self.X.indptr) if sparse.issparse(self.X) else (self.X,)
        for array in (*X, self.y, self.rows, self.groups):
            # The width of an index differs between systems.
            digest.update(np.ascontiguousarray(array, np.int64 if array.dtype.kind in "iu" else None).data)
        return digest.hexdigest()[:16]

    def take(self, rows: Ints | Bools) -> Dataset:
        """Return some of the compounds, by position or mask."""
        per_compound = ("X", "y", "rows", "names", "structures", "groups")
        return replace(self, **{name: getattr(self, name)[rows] for name in per_compound})
