"""A column's cells as numbers or as labels, whichever way the reader took them."""

import numpy as np

from leafwise.arrays import Bools, Floats, Ints, Texts
from leafwise.data.setup import Censoring
from leafwise.data.table import Column, Table

_CODES = np.array(
    [-999999, -99999, -9999, -999.99, -999.9, -999, -99.9, -99, 999, 999.9, 9999, 99999, 999999]
)


def filled(column: Column) -> Bools:
    return column.values != "" if column.values.dtype == object else ~np.isnan(column.values)


def numbers_of(
    table: Table, name: str, censored: Censoring = "bound", codes: tuple[float, ...] = ()
) -> Floats:
    """Return a copy of a column as numbers, with NaN for whatever is not one, ``codes`` included."""
    column = table[name]
    if column.kind == "empty":
        return np.full(len(table), np.nan)
    if column.kind != "number":
        from leafwise.data.reading import with_kind

        column = with_kind(
            Table(table.name, (column,), table.file_rows, (), table.options), [name], "number"
        )[name]
    values = column.values.astype(float)
    if censored == "missing":
        values[list(column.censored)] = np.nan
    if codes:
        values[np.isin(values, codes)] = np.nan
    return values


def labels_of(column: Column) -> Texts:
    """Return a column as text, with "" for missing. Whole numbers have no decimal point."""
    if column.values.dtype == object:
        return column.values
    distinct, position = np.unique(column.values, return_inverse=True)
    return np.array(["" if np.isnan(value) else f"{value + 0.0:.15g}" for value in distinct], object)[
        position
    ]


def texts_of(column: Column) -> Texts:
    """Return a column as labels, with the cells that were not understood as numbers as they were written."""
    texts = labels_of(column).copy()
    if column.kind in ("number", "empty"):
        texts[list(column.written)] = list(column.written.values())
    return texts


def level_indices(column: Column, levels: tuple[str, ...]) -> Floats:
    """Return each cell's position among ``levels``, or NaN. Case counts only if levels differ by it."""
    loose = [_loosely(level) for level in levels]
    index = {key: place for place, key in enumerate(loose)} if len(set(loose)) == len(loose) else {}
    exact = {level: place for place, level in enumerate(levels)}
    labels = texts_of(column)
    found = {label: exact.get(label, index.get(_loosely(label), np.nan)) for label in set(labels)}
    return np.array([found[label] for label in labels], float)


def numbered(texts: Texts) -> Ints:
    """Return a number for each text, the same for equal ones, and -1 for a blank."""
    index = {"": -1}
    return np.array([index.setdefault(text, len(index) - 1) for text in texts], np.int64)


def missing_codes(values: Floats) -> tuple[float, ...]:
    """Return which of -999, 9999 and their like lie too far from these values to be measurements."""
    others = values[np.isfinite(values) & ~np.isin(values, _CODES)]
    if not len(others):
        return ()
    low, high = float(others.min()), float(others.max())
    span = high - low
    below = (low - span > _CODES) | ((_CODES <= -999) & (low > -99))
    above = (high + 3 * span < _CODES) & (_CODES > 0) & (high < 0.25 * _CODES)
    return tuple(_CODES[(below & (_CODES < 0)) | above].tolist())


def _loosely(label: str) -> str:
    return "".join(label.split()).casefold()
