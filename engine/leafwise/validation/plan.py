"""How a run is validated."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Plan:
    """Which compounds are held out, and which must stay together."""

    scheme: Literal["kfold", "loo", "holdout", "none"] = "kfold"
    folds: int = 5
    repeats: int = 1
    #: The share held out by the "holdout" scheme.
    share: float = 0.2
    #: What stays in one fold. Scaffold and column groups keep identical compounds together too.
    grouping: Literal["compound", "scaffold", "column", "none"] = "compound"
    group_column: str = ""
    #: A column whose test rows are left out of training, and scored as the test set.
    split_column: str = ""
