"""Small made-up tables."""

import numpy as np

from leafwise.data.building import build_dataset
from leafwise.data.setup import Setup
from leafwise.data.table import Column, Table

ROWS = 60
MOLECULES = [f"{'C' * length}{end}" for length in range(1, 16) for end in ("O", "N", "Cl", "c1ccccc1")]
_KINDS = {"SMILES": "smiles", "Solvent": "smiles", "Canonical": "smiles", "Formula": "formula"}


def table(**columns):
    """Kinds are fixed here, so that these tests do not depend on how the reader guesses them."""
    made = []
    for name, values in columns.items():
        if isinstance(values[0], str):
            kind = _KINDS.get(name, "category" if len(set(values)) <= len(values) / 2 else "text")
            made.append(Column(name, kind, np.array(list(values), object)))
        else:
            made.append(Column(name, "number", np.array(values, float)))
    return Table("made.csv", tuple(made), np.arange(len(made[0].values)) + 2)


def noise(seed, rows=ROWS):
    return np.random.default_rng(seed).normal(size=rows)


def plain(**more):
    """Two honest descriptors and an endpoint."""
    return {"a": noise(1), "b": noise(2), "y": noise(1) + noise(3)} | more


def build(columns, **setup):
    return build_dataset(table(**columns), Setup(**{"endpoint": "y"} | setup))


def names(dataset):
    return [descriptor.name for descriptor in dataset.descriptors]


def found(dataset, code):
    (finding,) = [it for it in dataset.findings if it.code == code]
    return finding
