"""Deciding what a column holds, and reading its cells as that."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from leafwise.data.headings import words
from leafwise.data.reading.cells import means_missing, means_no_number
from leafwise.data.reading.chemistry import holds_formulas, holds_smiles
from leafwise.data.reading.columns import Cells
from leafwise.data.reading.labels import label_key, merged_labels, missing_labels
from leafwise.data.reading.numbers import Decimals, Numbers, read_numbers
from leafwise.data.reading.units import unit_in
from leafwise.data.table import Column, Kind

_LABEL_NAME = re.compile(
    r"(.* )?(id|key|name|code|cas( rn| no| number)?|casrn|comments?|notes?|ref|reference)"
)
_CAS_NUMBER = re.compile(r"\d{2,7}-\d\d-\d")
#: An amount of money, a decimal with an unknown unit, a ratio, a fraction or a string of bits.
_NUMBER_LIKE = re.compile(
    r"[<>~$€£¥]+ ?\d|-?\d+\.\d+( .{1,20}|[^\d.,/ ].{0,9})?$|\d+ [a-zµμ]\S*$|\d+ ?[:/] ?\d+$|[01]{32,}$"
)


class Reading(NamedTuple):
    column: Column
    #: Rows by what was done with them; the keys are those of `findings.CELL_FINDINGS`.
    marked: Mapping[str, Sequence[int]]


def read_column(
    name: str, cells: Cells, decimals: Decimals, unit: str = "", kind: Kind | None = None
) -> Reading:
    """Read cells as ``kind`` or, without one, as the kind that they seem to be."""
    if kind in (None, "number"):
        numbers = read_numbers(cells, decimals, unit_in(f"({unit})") or unit_in(name))
        if kind or _holds_numbers(name, numbers):
            censored = sorted({*numbers.marked.get("censored", ()), *numbers.marked.get("range", ())})
            column = Column(
                name, "number", numbers.values, unit or numbers.unit, numbers.written, tuple(censored)
            )
            return Reading(column, numbers.marked)
    return _read_labels(name, cells.as_texts(), unit, kind)


def _holds_numbers(name: str, numbers: Numbers) -> bool:
    marked, values = numbers.marked, numbers.values[~np.isnan(numbers.values)]
    if not len(values) or not numbers.written:
        return bool(len(values))
    if marked.get("padded") and len(np.unique(values)) == len(values) and len(values) > 1:
        return False
    inexact = [numbers.written[row] for form in ("censored", "range") for row in marked.get(form, ())]
    if len(inexact) >= len(values) and 1 < len(set(inexact)) <= min(10, len(inexact) / 2):
        return False  # Classes, such as <10, 10-100 and >100.
    others = [numbers.written[row] for row in marked.get("unreadable", ())]
    if (others or inexact) and _LABEL_NAME.fullmatch(words(name)):
        return False
    distinct = set(others)
    if (values == np.round(values)).all():
        if any(map(_CAS_NUMBER.fullmatch, distinct)) or len(distinct) >= max(5, 0.25 * len(values)):
            return False  # Numbers of compounds, such as 1, 2, 3a and 3b.
        if len(np.unique(values)) <= 2 and len(others) > 0.25 * len(values):
            return False  # Classes, such as 1, 2 and 2B.
    return len(values) >= len(others) or (len(distinct) <= 3 and len(np.unique(values)) >= 5)


def _read_labels(name: str, texts: list[str], unit: str, kind: Kind | None) -> Reading:
    counts = Counter(texts)
    del counts[""]
    missing = missing_labels(counts)
    present = Counter({text: count for text, count in counts.items() if text not in missing})
    is_guessed, kind = kind is None, kind or _kind_of_labels(name, present)
    if kind == "empty":
        missing = set(counts)
    elif kind == "formula":
        missing -= {"Na", "Nd"}
    elif kind == "smiles":
        missing |= {"None", "none"}
    changed = (merged_labels(present) if kind == "category" else {}) | dict.fromkeys(missing, "")
    written = {row: text for row, text in enumerate(texts) if text in changed} if changed else {}
    values = np.array(texts, object)
    values[list(written)] = [changed[text] for text in written.values()]
    marked = {
        "missing": [row for row, text in written.items() if text in missing],
        "merged-labels": [row for row, text in written.items() if text not in missing],
    }
    if is_guessed and kind in ("text", "category") and not _LABEL_NAME.fullmatch(words(name)):
        alike = {text for text in islice(present, 200) if _NUMBER_LIKE.match(text)}
        if len(present) > 5 and len(alike) >= 0.7 * min(len(present), 200):
            marked["number-like"] = [row for row, text in enumerate(texts) if _NUMBER_LIKE.match(text)]
    return Reading(Column(name, kind, values, unit, written), marked)


def _kind_of_labels(name: str, counts: Counter[str]) -> Kind:
    if all(means_no_number(text) and not means_missing(text) and len(text) > 12 for text in counts):
        return "empty"  # Nothing, or only a descriptor program's complaints.
    filled = counts.total()
    if holds_smiles(name, counts):
        return "smiles"
    if holds_formulas(name, counts, filled):
        return "formula"
    levels = len(set(map(label_key, counts))) if len(counts) <= 2000 else len(counts)
    is_few = levels < filled if levels <= 5 else levels <= min(filled / 2, max(20, filled / 5), 1000)
    return "category" if is_few and sum(map(len, counts)) <= 80 * len(counts) else "text"
