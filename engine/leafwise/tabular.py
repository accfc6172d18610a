"""Tables of results, and how they are shown, copied and saved. Users' text always stays text."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from leafwise.errors import InputError
from leafwise.files import replacing

Cell: TypeAlias = str | int | float | bool | None

#: Control characters, which XML cannot hold, and halves of surrogate pairs, which UTF-8 cannot.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_FORMULA_START = re.compile(r"\s*(?:[=@]|[+-](?=.*[A-Za-z(+*/|-]))")
_PLAIN_NUMBER = re.compile(r"[+-]?[\d.,]+(?:[eE][+-]?\d+)?")
_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384
#: A column's greatest width in characters. Longer text wraps in a sheet that is short enough to be read.
_WIDEST, _FEW_ROWS = 70, 100
_BLOCK_ROWS = 500


@dataclass(frozen=True, eq=False)
class Grid:
    """A titled table. ``None`` and NaN are empty cells."""

    title: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True, eq=False)
class Columnwise(Sequence[Sequence[Cell]]):
    """Rows that are made from columns only when read. A masked value of an array is an empty cell."""

    columns: Sequence[Any]

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def __getitem__(self, rows: Any) -> Any:
        if not isinstance(rows, slice):
            row = range(len(self))[rows]
            return self[row : row + 1][0]
        parts = (column[rows] for column in self.columns)
        return list(zip(*(it.tolist() if isinstance(it, np.ndarray) else it for it in parts), strict=True))

    def __iter__(self) -> Iterator[Sequence[Cell]]:
        for start in range(0, len(self), _BLOCK_ROWS):
            yield from self[start : start + _BLOCK_ROWS]


def format_cell(cell: Cell) -> str:
    """Return a cell for reading: numbers to about three significant figures, never fewer than their units."""
    cell = _plain(cell)
    if cell is None:
        return ""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if not isinstance(cell, float):
        return str(cell)
    size = abs(cell)
    if size and not 1e-3 <= size < 1e7:
        return f"{cell:.3g}"
    decimals = 0 if size >= 1000 else 1 if size >= 100 else 2 if size >= 10 else 4 if 0 < size < 0.01 else 3
    return f"{cell + 0.0:.{decimals}f}"


def as_tsv(grid: Grid) -> str:
    """Return the grid as a spreadsheet expects it on the clipboard."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(_text_rows(grid))
    return text.getvalue()


def save_grids(grids: Sequence[Grid], path: str | Path) -> None:
    """Write a workbook with a sheet for each grid, or one grid as UTF-8 CSV."""
    suffix = check_table_name(path)
    with replacing(path) as draft:
        if suffix == ".xlsx":
            _write_workbook(grids, draft)
            return
        (grid,) = grids
        try:
            _write_csv(grid, draft, "ascii", "strict")
        except UnicodeEncodeError:  # Excel reads UTF-8 only behind a byte-order mark.
            _write_csv(grid, draft, "utf-8-sig", "replace")


def check_table_name(path: str | Path) -> str:
    """Return the suffix of a name that `save_grids` can write to."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise InputError(f"Cannot save a table as {Path(path).name}. Use a name that ends in .csv or .xlsx.")
    return suffix


def _plain(cell: Any) -> Cell:
    if isinstance(cell, np.generic):
        # By way of its shortest text, so that a float32 0.1 does not become 0.10000000149.
        cell = float(str(cell)) if isinstance(cell, np.float32) else cell.item()
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _text_rows(grid: Grid) -> Iterator[list[Cell]]:
    for row in chain([grid.headers], grid.rows):
        yield [_inert(cell) if isinstance(cell, str) else _plain(cell) for cell in row]


def _inert(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA_START.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def _write_csv(grid: Grid, path: Path, encoding: str, errors: str) -> None:
    with path.open("w", encoding=encoding, errors=errors, newline="") as file:
        csv.writer(file).writerows(_text_rows(grid))


def _write_workbook(grids: Sequence[Grid], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    def written(sheet: Any, cell: Cell, font: Any = None, wrap: bool = False) -> Any:
        if not isinstance(cell, str):
            return _plain(cell)
        text = WriteOnlyCell(sheet, UNWRITABLE.sub(" ", cell))
        text.data_type = "s"  # Or "=1+1" would be a formula, and "#N/A" an error.
        if font:
            text.font = font
        if wrap and len(cell) > _WIDEST:
            text.alignment = Alignment(wrap_text=True)
        return text if cell else None

    for grid in grids:
        if len(grid.rows) >= _EXCEL_ROWS or len(grid.headers) > _EXCEL_COLUMNS:
            raise InputError(f"“{grid.title}” is too large for an Excel sheet. Save it as .csv.")
    book = Workbook(write_only=True)
    for grid in grids:
        # Excel allows 31 characters; openpyxl numbers a repeated name.
        title = re.sub(r"[\[\]:*?/\\'\s]+", " ", UNWRITABLE.sub(" ", grid.title))[:29].strip()
        sheet = book.create_sheet(title or "Table")
        sheet.freeze_panes = "A2"
        for number, cells in enumerate(zip(grid.headers, *grid.rows[:50], strict=False), 1):
            longest = max(len(format_cell(cell)) for cell in cells)
            sheet.column_dimensions[get_column_letter(number)].width = min(max(longest + 2, 10), _WIDEST)
        sheet.append([written(sheet, header, Font(bold=True)) for header in grid.headers])
        for row in grid.rows:
            sheet.append([written(sheet, cell, wrap=len(grid.rows) <= _FEW_ROWS) for cell in row])
    book.save(path)
