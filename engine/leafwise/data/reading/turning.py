"""Tables that have a compound in each column, and must be turned to have one in each row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest

from leafwise.data import headings
from leafwise.data.reading.chemistry import holds_smiles
from leafwise.data.reading.profile import HEAD, filled_texts, profile_of, text_at
from leafwise.data.reading.sheet import Row, Sheet, check_size
from leafwise.data.table import Finding
from leafwise.descriptors.glossary import meaning

_FEWEST_COLUMNS = 8
_TURNED = Finding(
    "transposed",
    "The file has a compound in each column, so the table was turned. Row numbers count the file's columns.",
    "warning",
)


def upright(sheet: Sheet) -> Sheet:
    """Return the sheet with a compound in each row. The user's choice outranks the look of it."""
    is_turned, rows = sheet.options.transposed, sheet.rows
    if is_turned is None:
        head = list(islice(rows, HEAD))
        is_turned, rows = _lies_sideways(head), chain(head, rows)
    options = replace(sheet.options, transposed=is_turned)
    if not is_turned:
        return replace(sheet, rows=rows, options=options)
    findings = [*sheet.findings, _TURNED]
    return replace(sheet, rows=_columns(sheet.name, rows), options=options, findings=findings, merged={})


def _columns(name: str, rows: Iterator[Row]) -> Iterator[Row]:
    table: list[Row] = []
    width = 0
    for row in filter(filled_texts, rows):
        table.append(row)
        width = max(width, len(row))
        check_size(name, width, len(table))
    yield from map(list, zip_longest(*table, fillvalue=""))


def _lies_sideways(head: Sequence[Row]) -> bool:
    """Tell whether SMILES run along a row, or the names of descriptors down the first column."""
    rows = [row for row in (it[:60] for it in head) if len(filled_texts(row)) >= _FEWEST_COLUMNS]
    labels = [text_at(row, 0) for row in rows]
    if len(rows) < 2 or len(set(labels)) < 0.9 * len(labels):
        return False
    # SMILES in the header itself may be the fragments that the columns count.
    structures = rows[0 if "smiles" in labels[0].lower() else 1 : 5]
    is_sideways = any(holds_smiles("", set(filled_texts(row[1:]))) for row in structures) or (
        _share_of_headings(labels[1:]) >= 0.5 and _share_of_headings(filled_texts(rows[0][1:])) < 0.1
    )
    return is_sideways and not profile_of(rows).smiles


def _share_of_headings(texts: Sequence[str]) -> float:
    known = (headings.PROPERTY, headings.DESCRIPTOR)
    return sum(
        len(text) > 2 and bool(meaning(text) or any(it.match(headings.words(text)) for it in known))
        for text in texts
    ) / len(texts)
