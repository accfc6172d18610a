"""How a run is validated."""

from dataclasses import dataclass
from typing import Literal

from leafwise.errors import InputError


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

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise InputError("Cross-validation needs at least 2 folds.")
        if not 1 <= self.repeats <= 100:
            raise InputError("Cross-validation can be repeated between 1 and 100 times.")
        if not 0 < self.share < 1:
            raise InputError("The share to hold out must lie between 0 and 1, such as 0.2.")
        if self.grouping == "column" and not self.group_column:
            raise InputError("Choose the column whose groups stay in one fold.")


def describe(plan: Plan) -> str:
    """Return the plan in words, without a capital or a full stop."""
    times = f", repeated {plan.repeats} times" if plan.repeats > 1 else ""
    words = {
        "kfold": f"{plan.folds}-fold cross-validation{times}",
        "loo": "leave-one-out cross-validation",
        "holdout": f"a random hold-out of {plan.share:.0%} of the compounds",
        "none": "no cross-validation",
    }[plan.scheme]
    if plan.scheme != "none":
        words += {
            "compound": ", with identical compounds kept together",
            "scaffold": ", with compounds of one scaffold kept together",
            "column": f", with compounds of one “{plan.group_column}” kept together",
            "none": ", in plain random folds (copies of a compound may predict each other)",
        }[plan.grouping]
    if plan.split_column:
        words += f", and a test set marked in “{plan.split_column}”"
    return words
