"""What distances do not tell of a new compound's likeness to the training set."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, pairwise

import numpy as np
from scipy import sparse

from leafwise.arrays import Bools, Floats, Matrix, Texts, dense
from leafwise.data.dataset import Dataset
from leafwise.descriptors.composition import FRACTION, elements_of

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


def foreign_elements(dataset: Dataset, structures: Texts, X: Matrix) -> Texts:
    """Name what each compound holds and no training compound does: "Si or Sn", "both Ba and Pu", or "".

    No descriptor stands for such things, so a siloxane would otherwise pass for an ether.
    """
    found = np.full(len(structures), "", object)
    main = next(iter(dataset.recipe.structures), None)
    if main is None or not main.descriptors:
        return found
    if main.notation == "formula":
        for row, first, second in _foreign_pairs(dataset, main.descriptors, X):
            found[row] = f"both {first} and {second}"
        return found
    known = _elements(" ".join(dataset.structures)) | {"H"}
    if _elements(" ".join(structures)) - known:
        for row, smiles in enumerate(structures):
            described = max(smiles.split("."), key=len) if main.strip_salts else smiles
            found[row] = " or ".join(sorted(_elements(described) - known))
    return found


def _foreign_pairs(dataset: Dataset, names: Sequence[str], X: Matrix) -> Iterator[tuple[int, str, str]]:
    """Yield each row that has two elements which never meet in training, with the first such pair."""
    elements = elements_of(names)
    columns = [len(dataset.recipe.own) + names.index(each + FRACTION) for each in elements]
    known, held = (sparse.csr_array(each[:, columns] > 0, dtype=np.float32) for each in (dataset.X, X))
    strangers = dense(known.T @ known) == 0
    for row, (start, end) in enumerate(pairwise(held.indptr.tolist())):
        pairs = combinations(sorted(held.indices[start:end].tolist()), 2)
        if pair := next(filter(strangers.__getitem__, pairs), None):
            yield row, elements[pair[0]], elements[pair[1]]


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
