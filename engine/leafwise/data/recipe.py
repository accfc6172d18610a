"""How a dataset's descriptors were made, so that the same can be made for any other table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

import numpy as np
from scipy import sparse

from leafwise.arrays import Floats, Matrix, Texts, dense
from leafwise.cached import cached_property
from leafwise.data.cells import filled, level_indices, numbers_of, texts_of
from leafwise.data.endpoint import EndpointRule
from leafwise.data.setup import Censoring
from leafwise.data.table import Table
from leafwise.data.wording import quoted
from leafwise.descriptors.batch import Batch, DescriptorSet, Notation
from leafwise.descriptors.composition import describe_formulas
from leafwise.descriptors.computing import as_float32, describe_smiles
from leafwise.errors import InputError
from leafwise.progress import SILENT, Progress

_SAME_NAMES: Mapping[str, str] = MappingProxyType({})


@dataclass(frozen=True)
class OwnColumn:
    """A descriptor that the user's table supplies."""

    name: str
    #: Empty for numbers.
    levels: tuple[str, ...] = ()
    #: Numbers that stand for "missing" in this column.
    codes: tuple[float, ...] = ()

    def read(self, table: Table, name: str, censored: Censoring) -> Floats:
        if self.levels:
            return level_indices(table[name], self.levels)
        return numbers_of(table, name, censored, self.codes)


@dataclass(frozen=True, eq=False)
class StructureColumn:
    """A column of SMILES or formulas, and the descriptors that are computed from it."""

    name: str
    notation: Notation
    #: Empty where the column serves only to draw compounds and to tell identical ones.
    descriptors: tuple[str, ...] = ()
    descriptor_set: DescriptorSet = "interpretable"
    strip_salts: bool = False
    #: A few training compounds and their descriptors, to notice when RDKit computes them differently.
    probes: tuple[str, ...] = ()
    probe_values: Floats | None = None
    rdkit_version: str = ""

    def describe(self, texts: Sequence[str], progress: Progress = SILENT) -> Batch:
        if self.notation == "formula":
            return describe_formulas(texts, self.descriptors or None, progress)
        wanted = self.descriptor_set if self.descriptors else None
        batch = describe_smiles(texts, wanted, self.strip_salts, progress)
        index = {name: place for place, name in enumerate(batch.names)}
        if gone := [name for name in self.descriptors if name not in index]:
            raise self._changed(gone)
        return replace(
            batch, names=self.descriptors, X=batch.X[:, [index[name] for name in self.descriptors]]
        )

    def check_descriptors(self) -> None:
        """Raise `InputError` if the stored compounds now get other descriptors."""
        if self._changed_descriptors:
            raise self._changed(self._changed_descriptors)

    @cached_property
    def _changed_descriptors(self) -> list[str]:
        if self.probe_values is None:
            return []
        now = self.describe(self.probes).X
        same = np.isclose(now, self.probe_values, rtol=1e-4, atol=1e-4, equal_nan=True)
        return [self.descriptors[index] for index in np.flatnonzero(~same.all(axis=0))]

    def _changed(self, names: Sequence[str]) -> InputError:
        from rdkit import __version__

        return InputError(
            f"This model was trained with RDKit {self.rdkit_version}, and RDKit {__version__} no longer "
            f"gives the same {quoted(names)}. Train the model again before predicting."
        )


@dataclass(frozen=True, eq=False)
class Described:
    """One entry for each row of a table."""

    X: Matrix
    #: Why a row cannot be predicted; "" where it can.
    problems: Texts
    #: The main structure, as written; "" where there is none.
    structures: Texts
    #: What was taken as missing in a row that can still be predicted.
    notes: Texts


@dataclass(frozen=True, eq=False)
class Recipe:
    """``X`` is the own columns, followed by the descriptors of each structure column."""

    endpoint: EndpointRule
    own: tuple[OwnColumn, ...] = ()
    #: The first is the main one: the dye, not its solvent.
    structures: tuple[StructureColumn, ...] = ()
    censored: Censoring = "bound"

    @property
    def computed(self) -> tuple[StructureColumn, ...]:
        return tuple(structure for structure in self.structures if structure.descriptors)

    @property
    def needs(self) -> tuple[str, ...]:
        """The columns that a table must have."""
        return (*(column.name for column in self.computed), *(column.name for column in self.own))

    @property
    def typed_input(self) -> Notation | None:
        """What can be typed to get a prediction, where one structure is all that the model needs."""
        return self.computed[0].notation if len(self.computed) == 1 and not self.own else None

    @property
    def notation(self) -> Notation | None:
        """How `Dataset.structures` are written."""
        return self.structures[0].notation if self.structures else None

    @property
    def width(self) -> int:
        return len(self.own) + sum(len(structure.descriptors) for structure in self.structures)

    def fits(self, descriptors: int) -> bool:
        """Tell whether the parts agree with each other and with a dataset. For what is read from a file."""
        return self.width == descriptors and all(
            it.probe_values is None or it.probe_values.shape == (len(it.probes), len(it.descriptors))
            for it in self.structures
        )

    def check_descriptors(self) -> None:
        """Recompute a few training compounds, and raise `InputError` if RDKit now gives other values."""
        for structure in self.computed:
            structure.check_descriptors()

    def locate(self, table: Table, mapping: Mapping[str, str] = _SAME_NAMES) -> dict[str, str]:
        """Return the table's name for each of the model's columns that it has.

        ``mapping`` gives the table's name by the model's. A table's only column of structures needs none.
        """
        wanted = (*(it.name for it in self.structures), *(it.name for it in self.own), self.endpoint.column)
        found = {name: mapping.get(name, name) for name in wanted if mapping.get(name, name) in table}
        if len(self.structures) == 1 and (only := self.structures[0]).name not in found:
            alike = [column.name for column in table.columns if column.kind == only.notation]
            if len(alike) == 1 and only.name not in mapping:
                found[only.name] = alike[0]
        return found

    def describe(
        self, table: Table, mapping: Mapping[str, str] = _SAME_NAMES, progress: Progress = SILENT
    ) -> Described:
        """Return the descriptors of every row. No row depends on another."""
        names = self.locate(table, mapping)
        if absent := [name for name in self.needs if name not in names]:
            raise InputError(
                f"{table.name or 'The table'} lacks {quoted(absent)}, which the model needs. "
                f"Add or rename the column{'s' if len(absent) > 1 else ''}."
            )
        self.check_descriptors()
        share = 1 / max(len(self.computed), 1)
        batches = [
            it.describe(list(texts_of(table[names[it.name]])), progress.part(i * share, (i + 1) * share))
            for i, it in enumerate(self.computed)
        ]
        return self.assemble(table, names, batches)

    def assemble(self, table: Table, names: Mapping[str, str], batches: Sequence[Batch]) -> Described:
        """Join the own columns to the descriptors of the `computed` structures."""
        problems, notes = np.full(len(table), "", object), np.full(len(table), "", object)
        own = np.empty((len(self.own), len(table)), np.float32)
        for values, column in zip(own, self.own, strict=True):
            source = table[names[column.name]]
            values[:] = as_float32(column.read(table, source.name, self.censored))
            if len(unread := np.flatnonzero(np.isnan(values) & filled(source) & (notes == ""))):
                notes[unread] = [
                    f"{column.name}: “{it}” was taken as missing." for it in texts_of(source)[unread]
                ]
        if not batches:
            problems[np.isnan(own).all(axis=0)] = "Every descriptor is missing."

        for place, (structure, batch) in reversed(list(enumerate(zip(self.computed, batches, strict=True)))):
            unread = np.flatnonzero(batch.problems != "")
            problems[unread] = (f"{structure.name}: " if len(batches) > 1 else "") + batch.problems[unread]
            # A second structure may be absent, as the solvent is for a film.
            blank = (batch.identities == "") & (batch.problems == "")
            (notes if place else problems)[blank] = f"“{structure.name}” is blank."

        parts = [batch.X for batch in batches]
        if parts and all(sparse.issparse(part) for part in parts):
            X = sparse.hstack([sparse.csr_array(own.T), *parts], format="csr")
        else:
            X = np.ascontiguousarray(np.hstack([own.T, *map(dense, parts)]))
        main = names.get(self.structures[0].name) if self.structures else None
        structures = np.full(len(table), "", object) if main is None else texts_of(table[main])
        return Described(X, problems, structures, notes)

    def observed(self, table: Table, mapping: Mapping[str, str] = _SAME_NAMES) -> Floats | None:
        """Return ``y`` for every row, NaN where it is unknown, or None if the table has no endpoint."""
        name = self.locate(table, mapping).get(self.endpoint.column)
        return None if name is None else self.endpoint.read(table, name)
