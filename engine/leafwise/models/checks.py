"""The two words in which a saved part says that it is sound."""

from typing import Any

import numpy as np


def require(condition: object, subject: str) -> None:
    """Raise ValueError, naming ``subject`` (a plural), unless the condition holds."""
    if not condition:
        raise ValueError(f"{subject} do not fit together")


def within(indices: Any, count: Any) -> bool:
    """Tell whether every index is at least 0 and below ``count``."""
    indices = np.asarray(indices)
    return bool(np.all((indices >= 0) & (indices < count)))
