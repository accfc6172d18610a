"""What every file format is first turned into: rows of cells, within the stated limits."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from leafwise.data.table import Finding, ReadOptions
from leafwise.errors import InputError

MOST_BYTES = 1_000_000_000
MOST_UNPACKED_BYTES = 2_000_000_000
MOST_ROWS = 2_000_000
MOST_COLUMNS = 50_000
MOST_CELLS = 100_000_000
#: calamine holds the whole rectangle around a sheet's cells, at 32 bytes for each.
MOST_SHEET_CELLS = 30_000_000

#: Strings, with "" for an empty cell. A workbook also gives numbers, dates and errors.
Row: TypeAlias = list[Any]
#: A row with its number in the file.
Numbered: TypeAlias = tuple[int, Row]


@dataclass(eq=False)
class Sheet:
    """``rows`` begin with the file's first row, blank or not, and can be read once."""

    name: str
    rows: Iterator[Row]
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    #: For the first columns of a file without a header.
    default_names: tuple[str, ...] = ()
    findings: list[Finding] = field(default_factory=list)
    #: Rows, counted from 1, that took a value from a merged cell above them, by column.
    merged: dict[int, list[int]] = field(default_factory=dict)


def check_size(name: str, rows: int, columns: int, most_cells: int = MOST_CELLS) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > most_cells:
        raise InputError(
            f"{name} is too large: it reaches {rows:,} rows by {columns:,} columns, and the limits are "
            f"{MOST_ROWS:,} rows, {MOST_COLUMNS:,} columns and {most_cells:,} cells. "
            "Delete any stray cells far from the table, or split the file."
        )
