"""Columns that mark which compounds are for training and which for the test."""

import re

import numpy as np

from leafwise.arrays import Ints
from leafwise.data.cells import labels_of
from leafwise.data.dataset import Dataset
from leafwise.data.headings import SPLIT, words
from leafwise.data.table import Column
from leafwise.data.wording import quoted
from leafwise.errors import InputError

_SPELLED = {
    "training": r"train(ing)?|learn(ing)?|cal(ib(ration)?)?|trn?",
    "validation": r"val(id(ation)?)?|dev",
    "test": r"test(ing)?|ext(ernal)?( (val(idation)?|test))?|h[oe]ld ?out|pred(iction)?|eval(uation)?|tst?",
}


def is_marker(column: Column) -> bool:
    """Tell whether a column says no more than which set a compound belongs to."""
    named = SPLIT.search(words(column.name))
    if column.kind not in ("category", "text") and not (named and column.kind == "number"):
        return False
    labels = set(labels_of(column)) - {""}
    if named:
        return 0 < len(labels) <= 10 and (column.kind != "number" or all(map(str.isdigit, labels)))
    parts = {_spelled_part(label) for label in labels} if len(labels) <= 6 else {None}
    return None not in parts and (len(parts) > 1 or any(re.search("train|test", it, re.I) for it in labels))


def split_rows(dataset: Dataset, column: str) -> tuple[Ints, Ints]:
    """Return the positions of the training compounds and of the test compounds.

    Validation rows are the test set where no rows are marked as that, and otherwise join the training rows.
    """
    labels = labels_of(dataset.table[column])[dataset.rows]
    present = sorted(set(labels))
    parts = {label: _spelled_part(label) for label in present}
    if not any(parts.values()):
        parts = _abbreviated_parts(column, present)
    held_out = "test" if "test" in parts.values() else "validation"
    is_test = np.array([parts.get(label) == held_out for label in labels])
    if not is_test.any() and "training" in parts.values():
        is_test = np.array([parts.get(label) != "training" for label in labels])
    if is_test.all() or not is_test.any():
        raise InputError(
            f"“{column}” does not divide the compounds into a training set and a test set: it holds "
            f"{quoted([label or '(blank)' for label in present])}. Mark the rows as Train or Test."
        )
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


def _spelled_part(label: str) -> str | None:
    bare = re.sub(r" ?(set|data)?( ?\d)?$", "", words(label))
    return next((part for part, spelling in _SPELLED.items() if re.fullmatch(spelling, bare)), None)


def _abbreviated_parts(column: str, labels: list[str]) -> dict[str, str | None]:
    """Read yes and no under a name such as ``is_test``, or letters. T is test only beside L, for learning."""
    name = words(column)
    if ("test" in name) != ("train" in name):
        yes, no = ("test", "training") if "test" in name else ("training", "test")
        return {
            label: yes if label.lower() in ("1", "true", "yes", "y", "x", "*") else no for label in labels
        }
    letters = {"L": "training", "V": "validation", "P": "test", "E": "test"}
    letters["T"] = "test" if "L" in map(str.upper, labels) else "training"
    return {label: letters.get(label.upper()) for label in labels}
