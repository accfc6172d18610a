"""Descriptors of a formula: atomic fractions, average atomic weight, and products of pairs of fractions."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy import sparse

from leafwise.descriptors.batch import Batch
from leafwise.descriptors.formula import atomic_weights, parse_formula
from leafwise.progress import SILENT, Progress

AVERAGE_WEIGHT = "Average atomic weight"
FRACTION = " fraction"
TIMES = "×"


def elements_of(names: Sequence[str]) -> tuple[str, ...]:
    """Return the elements whose fractions are among these descriptors."""
    return tuple(name.removesuffix(FRACTION) for name in names if name.endswith(FRACTION))


def describe_formulas(
    texts: Sequence[str], names: Sequence[str] | None = None, progress: Progress = SILENT
) -> Batch:
    """Return the descriptors that occur in ``texts`` or, given those of a model, exactly ``names``.

    An element that ``names`` lacks is a problem, since leaving it out would describe another compound.
    """
    known = None if names is None else set(elements_of(names))
    index = {name: position for position, name in enumerate(names or ())}
    identities, problems = np.full(len(texts), "", object), np.full(len(texts), "", object)
    values: list[float] = []
    columns: list[int] = []
    ends = [0]
    for row, text in enumerate(texts):
        if row % 1000 == 0:
            progress.report(row / len(texts), "Reading formulas")
        try:
            fractions = _fractions(text, known) if text else {}
        except ValueError as error:
            fractions, problems[row] = {}, str(error)
        identities[row] = " ".join(f"{element}{share:.9f}" for element, share in fractions.items())
        for name, value in _descriptors(fractions).items():
            if names is None or name in index:
                columns.append(index.setdefault(name, len(index)))
                values.append(value)
        ends.append(len(values))
    X = sparse.csr_array(
        (np.array(values, np.float32), np.array(columns, np.int32), np.array(ends, np.int32)),
        shape=(len(texts), len(index)),
    )
    if names is None:
        names = sorted(index, key=lambda name: (TIMES in name, name == AVERAGE_WEIGHT, name))
        X = X[:, [index[name] for name in names]]
    X.sort_indices()
    return Batch(tuple(names), X, identities, problems)


def _fractions(text: str, known: set[str] | None) -> dict[str, float]:
    try:
        amounts = parse_formula(text)
    except ValueError as error:
        raise ValueError(f"The formula cannot be read: {error}.") from None
    if known is not None and (unseen := sorted(amounts.keys() - known)):
        raise ValueError(f"No training compound contains {' or '.join(unseen)}.")
    total = sum(amounts.values())
    return {element: amounts[element] / total for element in sorted(amounts)}


def _descriptors(fractions: dict[str, float]) -> dict[str, float]:
    if not fractions:
        return {}
    weights = atomic_weights()
    found = {element + FRACTION: share for element, share in fractions.items()}
    found[AVERAGE_WEIGHT] = sum(weights[element] * share for element, share in fractions.items())
    return found | {f"{a}{TIMES}{b}": fractions[a] * fractions[b] for a, b in combinations(fractions, 2)}
