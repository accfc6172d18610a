"""Working out, from the training compounds, which descriptors each structure column gives."""

from dataclasses import replace

import numpy as np

from leafwise.arrays import Bools, Floats, Texts
from leafwise.data.cells import texts_of
from leafwise.data.columns import Choice
from leafwise.data.recipe import StructureColumn
from leafwise.data.setup import Setup
from leafwise.data.table import Column, Table
from leafwise.descriptors.batch import Batch, Notation
from leafwise.descriptors.composition import describe_formulas
from leafwise.descriptors.computing import describe_smiles
from leafwise.errors import InputError
from leafwise.progress import Progress

_MOST_PROBES = 16


def learn_structures(
    table: Table, setup: Setup, choice: Choice, kept: Bools, progress: Progress
) -> tuple[tuple[StructureColumn, ...], list[Batch]]:
    """Return each structure column's part of the recipe, and its batch, blank in the rows not ``kept``."""
    is_used = choice.source != "own"
    names = choice.structures if is_used else choice.structures[:1]
    columns, batches = [], []
    for place, name in enumerate(names):
        texts = np.where(kept, texts_of(table[name]), "")
        part = progress.part(place / len(names), (place + 1) / len(names))
        column = StructureColumn(name, _notation(table[name], texts))
        if column.notation == "formula" or not is_used:
            batch = column.describe(list(texts), part)
            column = replace(column, descriptors=batch.names if is_used else ())
        else:
            # A solvent has no wings, and is no dye.
            is_plain = place and setup.descriptor_set in ("mesogen", "dye")
            descriptor_set = "interpretable" if is_plain else setup.descriptor_set
            column = replace(column, descriptor_set=descriptor_set, strip_salts=setup.strip_salts)
            column, batch = _learn_smiles(column, texts, part)
        if is_used and not place and (batch.identities == "").all():
            example = next(filter(None, batch.problems), "Every cell is blank.")
            raise InputError(f"No structure in “{name}” can be read. {example} Choose another column.")
        columns.append(column)
        batches.append(batch)
    return tuple(columns), batches


def _notation(column: Column, texts: Texts) -> Notation:
    """Take the reader's word or, for a column that the user called a structure, whichever reads more."""
    if column.kind in ("smiles", "formula"):
        return "smiles" if column.kind == "smiles" else "formula"
    sample = [text for text in dict.fromkeys(texts) if text][:50]
    as_smiles, as_formulas = describe_smiles(sample, None), describe_formulas(sample)
    return "formula" if (as_formulas.problems == "").sum() > (as_smiles.problems == "").sum() else "smiles"


def _learn_smiles(column: StructureColumn, texts: Texts, progress: Progress) -> tuple[StructureColumn, Batch]:
    """Keep the descriptors that differ between the compounds."""
    from rdkit import __version__

    batch = describe_smiles(list(texts), column.descriptor_set, column.strip_salts, progress)
    varies = np.fmin.reduce(batch.X, axis=0) < np.fmax.reduce(batch.X, axis=0)
    names = tuple(name for name, is_kept in zip(batch.names, varies, strict=True) if is_kept)
    batch = replace(batch, names=names, X=batch.X[:, varies])
    probes = _probes(batch.X)
    column = replace(
        column,
        descriptors=names,
        probes=tuple(texts[probes]),
        probe_values=batch.X[probes] if names else None,
        rdkit_version=__version__,
    )
    return column, batch


def _probes(X: Floats) -> list[int]:
    """Return a few rows among which as many descriptors as possible are not zero."""
    shows = np.nan_to_num(X) != 0
    probes: list[int] = []
    while shows.size and shows.any() and len(probes) < _MOST_PROBES:
        probes.append(int(shows.sum(axis=1).argmax()))
        shows = shows[:, ~shows[probes[-1]]]
    return probes
