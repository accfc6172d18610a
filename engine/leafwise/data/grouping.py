"""Which compounds must stay in one fold."""

import numpy as np
from scipy import sparse

from leafwise.arrays import Ints, Matrix, Texts
from leafwise.data.cells import labels_of, numbered
from leafwise.data.dataset import Dataset
from leafwise.descriptors.composition import describe_formulas
from leafwise.errors import InputError
from leafwise.parallel import run_tasks

_CHUNK = 1000


def row_keys(X: Matrix) -> Texts:
    """Return a value for each row that is equal for equal rows, missing values included."""
    if sparse.issparse(X):
        spans = zip(X.indptr[:-1], X.indptr[1:], strict=True)
        return np.array([X.indices[a:b].tobytes() + X.data[a:b].tobytes() for a, b in spans], object)
    # Adding zero turns -0 into 0, and NaN has many bit patterns.
    return np.array([np.where(np.isnan(row), np.inf, row + 0).tobytes() for row in X], object)


def joined(*labellings: Ints) -> Ints:
    """Return groups in which rows that share a label in any labelling are together. -1 is no label."""
    parent = list(range(len(labellings[0])))

    def root(row: int) -> int:
        while parent[row] != row:
            parent[row] = parent[parent[row]]
            row = parent[row]
        return row

    for labels in labellings:
        first: dict[int, int] = {}
        for row, label in enumerate(labels.tolist()):
            if label >= 0:
                a, b = sorted((root(row), root(first.setdefault(label, row))))
                parent[b] = a
    return np.unique([root(row) for row in range(len(parent))], return_inverse=True)[1].astype(np.int32)


def identical_groups(identities: Texts, X: Matrix, names: Texts) -> Ints:
    """Group rows by structure. A row without one joins those with its descriptors, or its name."""
    lacking = identities == ""
    labellings = [numbered(identities)]
    if lacking.any():
        for labels in (numbered(row_keys(X)), numbered(names)):
            distinct = len(np.unique(labels))
            # A handful of values, each shared by many rows, describes kinds of compound and not compounds.
            if distinct >= 20 or distinct * 10 > len(labels):
                labellings.append(np.where(np.isin(labels, labels[lacking]), labels, -1))
    return joined(*labellings)


def groups_by_column(dataset: Dataset, name: str) -> Ints:
    """Group compounds that share a value of the column, keeping identical compounds together too."""
    groups = joined(dataset.groups, numbered(labels_of(dataset.table[name])[dataset.rows]))
    if not groups.any():
        raise InputError(
            f"Keeping identical compounds and each value of “{name}” together leaves only one group, "
            "so nothing can be held out. Group by another column."
        )
    return groups


def groups_by_scaffold(dataset: Dataset) -> Ints:
    """Group molecules by Bemis–Murcko scaffold, or formulas by their set of elements.

    Molecules without a ring have no scaffold to share, so each is a group of its own.
    """
    if dataset.recipe.notation is None:
        raise InputError("Grouping by scaffold needs a column of structures. Choose another kind of folds.")
    texts = list(dict.fromkeys(dataset.structures))
    if dataset.recipe.notation == "formula":
        identities = describe_formulas(texts).identities
        found = ["".join(filter(str.isalpha, identity)) for identity in identities]
    else:
        tasks = [(texts[start : start + _CHUNK],) for start in range(0, len(texts), _CHUNK)]
        found = [scaffold for chunk in run_tasks(_scaffolds, tasks) for scaffold in chunk]
    scaffold_of = dict(zip(texts, found, strict=True))
    groups = joined(
        dataset.groups, numbered(np.array([scaffold_of[it] for it in dataset.structures], object))
    )
    if not groups.any():
        raise InputError(
            "All compounds share one scaffold, so none can be held out. Choose another kind of folds."
        )
    return groups


def _scaffolds(texts: list[str]) -> list[str]:
    from leafwise.descriptors.molecules import read_smiles, scaffold

    def of(text: str) -> str:
        try:
            return scaffold(read_smiles(text))
        except (ValueError, RuntimeError):
            return ""

    return [of(text) for text in texts]
