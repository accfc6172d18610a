"""Entropy of weighted counts, in the form that adds up over branches."""

import numpy as np

from leafwise.arrays import Floats

#: Weights and information this close are equal: their sums carry rounding errors.
ROUNDING = 1e-7


def x_log_x(weights: Floats) -> Floats:
    """Return w·log2(w), which is 0 for an empty class."""
    result = np.maximum(weights, 1e-30)
    np.log2(result, out=result)
    result *= weights
    return result


def information(counts: Floats) -> Floats:
    """Return weight × class entropy in bits, the classes being the first axis."""
    return x_log_x(np.add.reduce(counts)) - np.add.reduce(x_log_x(counts))
