"""Arithmetic that several kinds of model do on their scores."""

from collections.abc import Callable

import numpy as np

from leafwise.arrays import Floats, Matrix
from leafwise.models.base import Contributions

_BLOCK_CELLS = 2_000_000
#: The log-odds of a class that had no training compound. It is finite, yet its probability is exactly 0.
NEVER = -1e4


def softmax(log_odds: Floats) -> Floats:
    """Return probabilities, shape (rows, classes)."""
    odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def linked(sums: Floats) -> Floats:
    """Return one column of sums as the values that they are, and several as the softmax of log-odds."""
    return sums if sums.shape[1] == 1 else softmax(sums)


def by_blocks(function: Callable[[Matrix], Floats], X: Matrix, cells_per_row: int) -> Floats:
    """Apply ``function`` to so few rows at a time that its working arrays stay small."""
    size = max(1, _BLOCK_CELLS // cells_per_row)
    return np.concatenate([function(X[start : start + size]) for start in range(0, X.shape[0] or 1, size)])


def weighted_sums(rows: Floats, weights: Floats) -> Floats:
    """Return ``rows @ weights``, rounded alike however many rows there are, which BLAS does not promise."""
    rows = np.ascontiguousarray(rows)
    return np.column_stack([(rows * column).sum(axis=1) for column in weights.T])


def settled(baseline: Floats, values: Floats, scores: Floats) -> Contributions:
    """Make near contributions sum to ``scores``, by sharing out the gap in proportion to their sizes."""
    sizes = np.abs(values).sum(axis=1)
    gap = scores - baseline - values.sum(axis=1)
    stretch = np.divide(gap, sizes, out=np.zeros_like(gap), where=sizes > 0)
    return Contributions(np.where(sizes > 0, baseline, scores), values + stretch[:, None] * np.abs(values))


def linked_contributions(first: Floats, credits: Floats, output: int) -> Contributions:
    """Explain `linked` sums that start at ``first`` (rows, outputs) and move by ``credits``.

    ``credits`` is (outputs, rows, descriptors). Log-odds become probability at the mean slope on the way.
    """
    if len(credits) == 1:
        return Contributions(first[:, 0], credits[0])
    change = credits.sum(axis=2).T
    along = np.array([softmax(first + share * change) for share in np.arange(0.5, 32) / 32])
    slopes = (along[:, :, [output]] * ((np.arange(len(credits)) == output) - along)).mean(axis=0)
    values = np.einsum("ro,ord->rd", slopes, credits)
    return settled(softmax(first)[:, output], values, softmax(first + change)[:, output])
