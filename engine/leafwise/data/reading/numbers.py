"""A column's cells as numbers: its decimal mark, its unit, and the cells that are not plain numbers."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from leafwise.arrays import Floats
from leafwise.data.reading.cells import text_of
from leafwise.data.reading.columns import Cells
from leafwise.data.reading.numerals import Numeral, doubtful, plain_signs, read_numeral, shows_decimal
from leafwise.data.reading.sheet import Row
from leafwise.data.reading.units import converted
from leafwise.data.table import ReadOptions

_BOTH_MARKS = re.compile(r"\d\.\d{3}[,.]\d")
_PADDED = re.compile(r"\n(?:0\d+|\d{16,})\n")


@dataclass(frozen=True)
class Decimals:
    """What decides a number such as 1,234 where its own column does not."""

    #: The decimal mark of the rest of the file.
    usual: str = "."
    #: The user's choice, which outranks the column.
    chosen: str | None = None


@dataclass(eq=False)
class Numbers:
    values: Floats
    unit: str = ""
    written: dict[int, str] = field(default_factory=dict)
    #: Rows by what was done with them; the keys are those of `findings.CELL_FINDINGS`.
    marked: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))


def decimals_of(options: ReadOptions, rows: Sequence[Row] = (), columns: Sequence[int] = ()) -> Decimals:
    """Judge the file's usual decimal mark by some of its cells or, failing that, by its separator."""
    if options.decimal:
        return Decimals(options.decimal, options.decimal)
    votes = Counter[str]()
    for at in columns:
        cells = [row[at] for row in rows if at < len(row) and isinstance(row[at], str)]
        votes.update(mark for mark in ".," if shows_decimal(mark, "\n".join(cells)))
    if votes["."] != votes[","]:
        return Decimals(votes.most_common(1)[0][0])
    return Decimals("." if options.separator == "," else ",")


def read_numbers(cells: Cells, decimals: Decimals, unit: str = "") -> Numbers:
    """Read every cell that can be read as a number. ``unit`` is the header's, if it has one."""
    numbers, texts = Numbers(cells.numbers.copy()), cells.texts
    if not texts:
        return numbers
    is_text = len(texts) == len(cells.numbers)
    rows: Sequence[int] = range(len(texts)) if is_text else np.flatnonzero(np.isnan(cells.numbers)).tolist()
    joined = "\n".join(texts)
    thousands = _settle_marks(texts, joined, rows, decimals, numbers)
    values = _plain_numbers(texts, joined, thousands)
    numbers.values[slice(None) if is_text else rows] = values
    odd = {rows[at]: text for at in np.flatnonzero(~np.isfinite(values)).tolist() if (text := texts[at])}
    _read_odd_cells(odd, thousands, unit, numbers)
    if numbers.unit == "%" and not is_text:
        _match_fractions(numbers)
    if "." not in joined and _PADDED.search(f"\n{joined}\n"):
        padded = {row: text for row, text in zip(rows, texts, strict=True) if _PADDED.match(f"\n{text}\n")}
        numbers.written |= padded
        numbers.marked["padded"] = list(padded)
    return numbers


def _settle_marks(
    texts: Sequence[str], joined: str, rows: Sequence[int], decimals: Decimals, numbers: Numbers
) -> str:
    """Return the mark that groups thousands in this column, or "", and note the cells that were in doubt."""
    if "," not in joined and ("." not in joined or decimals.usual == "."):
        return ""
    has_comma = shows_decimal(",", joined)
    has_point = "." in joined and shows_decimal(".", joined)
    if decimals.chosen:
        thousands = "." if decimals.chosen == "," else ","
    elif has_comma == has_point:
        thousands = "," if decimals.usual == "." and not has_comma else ""
    elif has_point:
        thousands = ","
    else:
        is_grouped = "." in joined and (_BOTH_MARKS.search(joined) or joined.count(",") > joined.count("."))
        thousands = "." if is_grouped else ""

    for mark, is_sure in ((",", has_comma), (".", has_point)):
        if mark in joined and (mark == thousands or not is_sure):
            code = (
                "thousands" if mark == thousands else "decimal-comma" if decimals.chosen else "doubtful-mark"
            )
            numbers.marked[code] += [rows[place] for place in doubtful(mark, texts)]
    if has_comma:
        numbers.marked["decimal-comma"] = [row for row, text in zip(rows, texts, strict=True) if "," in text]
    return thousands


def _plain_numbers(texts: Sequence[str], joined: str, thousands: str) -> Floats:
    """Return the cells that Python itself reads rightly, and NaN for the rest. Most cells end here."""
    if thousands == "." or "_" in joined:
        texts = ["" if "_" in text or (thousands == "." and "." in text) else text for text in texts]
    if thousands != "," and "," in joined:
        texts = [text.replace(",", ".") for text in texts]
    values: list[float] = []
    remaining = map(float, texts)
    while True:
        try:
            values.extend(remaining)
        except ValueError:
            values.append(math.nan)
        else:
            return np.array(values)


def _read_odd_cells(odd: dict[int, str], thousands: str, unit: str, numbers: Numbers) -> None:
    tidy = {text: text_of(text) for text in set(odd.values())}
    read = {text: read_numeral(it, thousands) for text, it in tidy.items() if it}
    if units := Counter(it.unit for text in odd.values() if (it := read.get(text)) and it.unit):
        numbers.unit = plain_signs(unit) or units.most_common(1)[0][0]
    for row, text in odd.items():
        if text not in read:
            continue
        numeral = read[text]
        if numeral.unit:
            numeral, code = _in_unit(numeral, numbers.unit)
            numbers.marked[code].append(row)
        numbers.values[row] = numeral.value
        if numeral.form != "exact":
            numbers.marked[numeral.form].append(row)
        elif not numeral.unit and not re.search("[.,]", text.replace(".", "", thousands != ".")):
            numbers.marked["respelled"].append(row)
        if numeral.form != "exact" or numeral.unit or thousands:
            numbers.written[row] = tidy[text]


def _in_unit(numeral: Numeral, unit: str) -> tuple[Numeral, str]:
    value = converted(numeral.value, numeral.unit, unit)
    if not math.isfinite(value):
        return Numeral("exact", math.nan, numeral.unit), "other-unit"
    return numeral._replace(value=value), "unit" if value == numeral.value else "converted"


def _match_fractions(numbers: Numbers) -> None:
    """Excel stores a cell that shows 45% as 0.45, but keeps >99% as text. Put both on one scale."""
    rows = numbers.marked["unit"]
    plain = np.delete(numbers.values, rows)
    plain = np.abs(plain[~np.isnan(plain)])
    if rows and len(plain) and np.quantile(plain, 0.9) <= 1.1 and (plain % 1).any():
        numbers.values[rows] /= 100
        numbers.marked["percent"], numbers.unit = numbers.marked.pop("unit"), ""
