"""The sentences that tell the user what was done with cells."""

from collections.abc import Sequence
from typing import Literal

from leafwise.data.reading.cells import text_of
from leafwise.data.reading.kinds import Reading
from leafwise.data.table import Column, Finding
from leafwise.data.wording import counted, quoted

_TREATMENT = "You can choose to treat such cells as missing instead."
_CHOOSE_MARK = "If that is wrong, choose the decimal mark in the reading options."
#: Each sentence begins "3 cells in “logP”", and its examples take the place of the braces.
CELL_FINDINGS: dict[str, tuple[Literal["note", "warning"], str]] = {
    "unreadable": ("warning", "read as missing, not being a number: {}."),
    "bracketed": (
        "warning",
        "read as missing: {}. Brackets may mean a negative number or a doubtful one; write the plain number.",
    ),
    "other-unit": ("warning", "read as missing, being in another unit than the rest of the column: {}."),
    "doubtful-mark": (
        "warning",
        "read with a decimal mark that might instead mark thousands: {}. " + _CHOOSE_MARK,
    ),
    "thousands": ("warning", "read with a mark between thousands: {}. " + _CHOOSE_MARK),
    "censored": ("warning", "censored ({}): the bound is used as the value. " + _TREATMENT),
    "range": ("warning", "written as a range ({}): the middle is used as the value. " + _TREATMENT),
    "percent": ("warning", "divided by 100, since the workbook holds the other cells as fractions: {}."),
    "number-like": (
        "warning",
        "kept as text, not being plain numbers: {}. Rewrite them to use them as numbers.",
    ),
    "missing": ("note", "read as missing: {}."),
    "annotated": ("note", "read as the number alone, without its error or remark: {}."),
    "converted": ("note", "converted to the column's unit: {}."),
    "unit": ("note", "read as a number followed by its unit: {}."),
    "merged-labels": ("note", "given the usual spelling of their label: {}."),
    "decimal-comma": ("note", "read with a decimal comma."),
    "respelled": ("note", "read as a number written with a typographic minus, spaces or a power of ten."),
}
_MOST_APART = {"decimal-comma": 1, "respelled": 1}


def cell_findings(readings: Sequence[Reading]) -> list[Finding]:
    """Return a finding for each column and decision, or one for all columns where many share the decision."""
    findings = []
    for code in CELL_FINDINGS:
        marked = [(column, rows) for column, marks in readings if (rows := marks.get(code))]
        groups = [marked] if len(marked) > _MOST_APART.get(code, 10) else [[one] for one in marked]
        findings += [_finding(code, group) for group in groups]
    if empty := tuple(column.name for column, _ in readings if column.kind == "empty"):
        message = f"{counted(len(empty), 'column')} without any value: {quoted(empty)}."
        findings.append(Finding("empty-column", message, columns=empty))
    return findings


def _finding(code: str, marked: list[tuple[Column, Sequence[int]]]) -> Finding:
    level, sentence = CELL_FINDINGS[code]
    names = tuple(column.name for column, _ in marked)
    examples = dict.fromkeys(_example(column, row) for column, rows in marked[:20] for row in rows[:200])
    cells = counted(sum(len(rows) for _, rows in marked), "cell")
    shown = quoted(list(examples)[:4]) + (", among others" if len(examples) > 4 else "")
    message = f"{cells} in {quoted(names, 3)} {sentence.format(shown)}"
    return Finding(code, message, level, names, tuple(sorted(set().union(*(rows for _, rows in marked)))))


def _example(column: Column, row: int) -> str:
    return column.written.get(row) or text_of(column.values.item(row))
