"""Excel and OpenDocument workbooks, through calamine."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from python_calamine import (
    CalamineSheet,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
    load_workbook,
)

from leafwise.data.reading.profile import HEAD, filled_texts, profile_of
from leafwise.data.reading.sheet import MOST_SHEET_CELLS, MOST_UNPACKED_BYTES, Row, Sheet, check_size
from leafwise.data.table import Finding, ReadOptions
from leafwise.data.wording import quoted
from leafwise.errors import InputError

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,7})(\d{1,10})"[^>/]*>')
#: A sheet with more XML than this is large in earnest, and looking through it would slow the opening.
_MOST_SEARCHED = 20_000_000
#: Real sheets pack to a twentieth or so; only endless repetition packs to a two-hundredth.
_MOST_EXPANSION = 200


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def workbook_sheet(name: str, data: bytes, options: ReadOptions) -> Sheet:
    """Return the chosen sheet or, without a choice, the first visible one that holds a table."""
    with _damage_reported(name):
        if data.startswith(_ZIP):
            _check_archive(name, data)
        book = load_workbook(io.BytesIO(data))
        titles, hidden, merits = [], [], {}
        chosen: CalamineSheet | None = None
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet:
                continue
            try:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            except MergedCellsNotSupported:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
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


def _check_archive(name: str, data: bytes) -> None:
    """Refuse what would fill the memory: an archive that over-expands, or a vast and empty sheet."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        most = min(MOST_UNPACKED_BYTES, max(_MOST_EXPANSION * len(data), 50_000_000))
        if unpacked > most:
            raise InputError(
                f"{name} is too large: it unpacks to {unpacked / 1e6:,.0f} MB, and the limit for its size "
                f"is {most / 1e6:,.0f} MB. Save the table alone in a new workbook, or as CSV."
            )
        for part in archive.infolist():
            if not part.filename.endswith(".xml") or part.file_size > _MOST_SEARCHED:
                continue
            # Reading also proves the checksum, and with it the stated size.
            with archive.open(part) as stream:
                cells = _FILLED_CELL.findall(stream.read(_MOST_SEARCHED + 1))
            if cells:
                columns, rows = (set(it) for it in zip(*cells, strict=True))
                check_size(name, _span(map(int, rows)), _span(map(_column_number, columns)), MOST_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _span(numbers: Iterator[int]) -> int:
    ordered = sorted(numbers)
    return ordered[-1] - ordered[0] + 1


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
        with suppress(MergedCellsNotSupported):
            for (top, column), (bottom, _) in sheet.merged_cell_ranges:
                if bottom > top and 0 <= column - left < sheet.width:
                    ends.setdefault(top, []).append((column - left, bottom))
        spanning: dict[int, tuple[Any, int]] = {}
        for number, row in enumerate(sheet.iter_rows(preserve_errors=True)):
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
