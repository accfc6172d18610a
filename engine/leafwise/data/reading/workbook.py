"""Excel and OpenDocument workbooks, through calamine."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineSheet,
    MergedCellsNotLoaded,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
    load_workbook,
)

from leafwise.data.reading.archive import check_archive, check_xls
from leafwise.data.reading.profile import HEAD, filled_texts, profile_of
from leafwise.data.reading.sheet import MOST_SHEET_CELLS, Row, Sheet, check_size
from leafwise.data.table import Finding, ReadOptions
from leafwise.data.wording import quoted
from leafwise.errors import InputError

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def workbook_sheet(name: str, data: bytes, options: ReadOptions) -> Sheet:
    """Return the chosen sheet or, without a choice, the first visible one that holds a table."""
    with _damage_reported(name):
        if data.startswith(_COMPOUND_FILE):
            check_xls(data)
        has_merges = check_archive(name, data) if data.startswith(_ZIP) else True
        book = load_workbook(io.BytesIO(data))
        titles, hidden, merits = [], [], {}
        chosen: CalamineSheet | None = None
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=has_merges)
            if sheet.start is None:
                continue
            titles.append(about.name)
            if about.visible != SheetVisibleEnum.Visible:
                hidden.append(about.name)
            merits[about.name] = (about.name == options.sheet, about.name not in hidden, *_merit(sheet))
            if chosen is None or merits[about.name] > merits[chosen.name]:
                chosen = sheet
    if chosen is None:
        raise InputError(f"{name} is empty: none of its sheets holds any data.")
    if options.sheet not in (None, chosen.name):
        raise InputError(
            f"{name} has no sheet named “{options.sheet}” with data. Choose from {quoted(titles, 20)}."
        )
    check_size(name, chosen.height, chosen.width, MOST_SHEET_CELLS)

    options = replace(options, sheet=chosen.name, separator=None, encoding=None)
    merged: dict[int, list[int]] = {}
    result = Sheet(name, _rows(name, chosen, merged), options, tuple(titles), merged=merged)
    if others := [
        f"{title} (hidden)" if title in hidden else title for title in titles if title != chosen.name
    ]:
        result.findings.append(
            Finding("sheets", f"The sheet “{chosen.name}” was read, and not {quoted(others)}.")
        )
    return result


@contextmanager
def _damage_reported(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except PasswordError:
        raise InputError(
            f"{name} is protected by a password. Save a copy without one, and open that."
        ) from None
    except BaseException as error:  # A panic in Rust is not an Exception.
        if "limit exceeded" in str(error).lower():
            raise InputError(
                f"{name} is too large: a sheet spans more than {MOST_SHEET_CELLS:,} cells. "
                "Delete any stray cells far from the table, or split the file."
            ) from None
        raise InputError(
            f"{name} is damaged, or is not a workbook. Open it in your spreadsheet program and save it again."
        ) from error


def _merit(sheet: CalamineSheet) -> tuple[bool, int]:
    """Rank a sheet. All real tables are equal, so that the first wins; notes have few rows of values."""
    rows = list(islice(filter(filled_texts, islice(sheet.iter_rows(), 5000)), HEAD // 4))
    profile = profile_of(rows)
    with_values = sum(profile.tally(row)[0] > 0 for row in rows)
    is_table = with_values >= 5 and with_values >= len(rows) / 2
    return is_table, 0 if is_table else 100 * with_values + len(rows)


def _rows(name: str, sheet: CalamineSheet, merged: dict[int, list[int]]) -> Iterator[Row]:
    """Yield the rows, giving the value of a cell that is merged downwards to each row that it spans."""
    with _damage_reported(name):
        left = sheet.start[1] if sheet.start else 0
        ends: dict[int, list[tuple[int, int]]] = {}
        with suppress(MergedCellsNotLoaded, MergedCellsNotSupported):
            for (top, column), (bottom, _) in sheet.merged_cell_ranges:
                if bottom > top and 0 <= column - left < sheet.width:
                    ends.setdefault(top, []).append((column - left, bottom))
        spanning: dict[int, tuple[Any, int]] = {}
        read: Any = sheet.iter_rows(preserve_errors=True)
        for number, row in enumerate(read):
            cells: Row = row
            if spanning and filled_texts(row):
                for column, (value, bottom) in spanning.items():
                    if number <= bottom:
                        cells[column] = value
                        merged.setdefault(column, []).append(number + 1)
                spanning = {column: span for column, span in spanning.items() if span[1] > number}
            spanning |= {
                column: (row[column], bottom) for column, bottom in ends.get(number, ()) if row[column] != ""
            }
            yield cells
