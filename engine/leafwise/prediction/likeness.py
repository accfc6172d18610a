"""What distances do not tell of a new compound's likeness to the training set."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise

import numpy as np
from scipy import sparse

from leafwise.arrays import Bools, Floats, Matrix, Texts
from leafwise.data.dataset import Dataset

_BRACKETED = re.compile(r"\[\d*([A-Za-z][a-z]?)?[^\]\s]*\]")
_BARE = "BCNOPSFI"


def repeats_of(training: Matrix, X: Matrix) -> Bools:
    """Return which rows of ``X`` are also rows of ``training``."""
    known = set(_row_hashes(training))
    return np.fromiter((each in known for each in _row_hashes(X)), bool, X.shape[0])


def similarities(smiles: str, others: Iterable[str]) -> Floats:
    """Return Tanimoto similarities of counted Morgan fingerprints; 0 where a structure is unreadable."""
    from rdkit.Chem.rdFingerprintGenerator import GetMorganGenerator
    from rdkit.DataStructs import TanimotoSimilarity

    from leafwise.descriptors.molecules import read_smiles

    generator, prints = GetMorganGenerator(radius=2), {}
    texts = [smiles, *others]
    for text in texts:
        with suppress(ValueError):
            prints[text] = generator.GetSparseCountFingerprint(read_smiles(text))
    return np.array(
        [
            TanimotoSimilarity(prints[smiles], prints[it]) if {smiles, it} <= prints.keys() else 0
            for it in texts[1:]
        ],
        dtype=float,
    )


def foreign_elements(dataset: Dataset, structures: Texts) -> Texts:
    """Name the elements of each SMILES that no training compound holds: "Si or Sn", or "".

    No descriptor counts such atoms, so a siloxane would otherwise pass for an ether.
    """
    found = np.full(len(structures), "", object)
    main = next(iter(dataset.recipe.structures), None)
    if main is None or main.notation != "smiles" or not main.descriptors:
        return found
    known = _elements(" ".join(dataset.structures)) | {"H"}
    if _elements(" ".join(structures)) - known:
        for row, smiles in enumerate(structures):
            described = max(smiles.split("."), key=len) if main.strip_salts else smiles
            found[row] = " or ".join(sorted(_elements(described) - known))
    return found


def _row_hashes(X: Matrix) -> Iterator[int]:
    if not sparse.issparse(X):
        return (hash(row.tobytes()) for row in X)
    X = X.sorted_indices()
    columns = X.indices.astype(np.int64)
    return (hash(columns[a:b].tobytes() + X.data[a:b].tobytes()) for a, b in pairwise(X.indptr.tolist()))


def _elements(smiles: str) -> set[str]:
    """Read the symbols straight from the text, which takes a hundredth of the time that RDKit would."""
    pieces = _BRACKETED.split(smiles)
    found, bare = {symbol.capitalize() for symbol in set(pieces[1::2]) if symbol}, " ".join(pieces[::2])
    for halogen in ("Cl", "Br"):
        if halogen in bare:
            found.add(halogen)
            bare = bare.replace(halogen, "")
    return found | {symbol for symbol in _BARE if symbol in bare or symbol.lower() in bare}
