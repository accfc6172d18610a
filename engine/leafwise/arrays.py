"""Array types, and the few operations that must serve dense and sparse matrices alike."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
#: Strings in an object array; "" is a missing value.
Texts: TypeAlias = NDArray[np.object_]
#: Compounds × descriptors in float32: a NumPy array, or a SciPy ``csr_array`` for compositions.
#: NaN is a missing value, and a categorical descriptor holds the index of its level.
Matrix: TypeAlias = Any


def dense(X: Matrix) -> Floats:
    """Return ``X`` as a NumPy array, without a copy if it is one."""
    return X.toarray() if sparse.issparse(X) else X


def column(X: Matrix, index: int) -> Floats:
    """Return one descriptor's values, shape (compounds,)."""
    return X[:, [index]].toarray()[:, 0] if sparse.issparse(X) else X[:, index]
