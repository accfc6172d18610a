"""Refusing a workbook that would fill the memory, before calamine sets any aside for it."""

import io
import re
import struct
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO

from olefile import OleFileIO

from leafwise.data.reading.sheet import MOST_SHEET_CELLS, MOST_UNPACKED_BYTES, check_size
from leafwise.errors import InputError

#: Real sheets pack to a twentieth or so; only endless repetition packs to a two-hundredth.
_MOST_EXPANSION = 200
_CHUNK = 2**20
#: In a sheet with more XML than this, looking at every cell would slow the opening.
_MOST_SEARCHED = 20_000_000
_FILLED_CELL = re.compile(rb'c [^<>]{0,80}?\br="([A-Z]{1,7})(\d{1,10})"[^>/]*>')
_REPEATED_ROWS = re.compile(rb'number-rows-repeated="(\d{1,20})')
_REPEATED_COLUMNS = re.compile(rb'number-columns-repeated="(\d{1,20})')
#: The kinds of record in an .xls file: those that start with a cell's row and column, and two others.
_CELL_RECORDS = {0x0006, 0x00BD, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E}
_DIMENSIONS, _ENCRYPTED = 0x0200, 0x002F
_XLS_ROWS, _XLS_COLUMNS = 65_536, 256


def check_xls(data: bytes) -> None:
    """Raise ValueError for a cell beyond the format's own limits, which calamine does not enforce."""
    with OleFileIO(io.BytesIO(data)) as file:
        streams = [file.openstream(name).read() for name in ("Workbook", "Book") if file.exists(name)]
    for stream in streams:
        at = 0
        while at + 16 <= len(stream):
            kind, size, _, column, rows, _, columns = struct.unpack_from("<4HI2H", stream, at)
            if kind == _ENCRYPTED:
                return
            if (kind in _CELL_RECORDS and column >= _XLS_COLUMNS) or (
                (kind, size) == (_DIMENSIONS, 14) and rows * columns > 2 * _XLS_ROWS * _XLS_COLUMNS
            ):
                raise ValueError("a cell lies outside the sheet")
            at += 4 + size


def check_archive(name: str, data: bytes) -> bool:
    """Return whether calamine should look for merged cells, for which it reads a sheet a second time."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
        most = min(MOST_UNPACKED_BYTES, max(_MOST_EXPANSION * len(data), 50_000_000))
        if unpacked > most:
            raise InputError(
                f"{name} is too large: it unpacks to {unpacked / 1e6:,.0f} MB, and the limit for its size "
                f"is {most / 1e6:,.0f} MB. Save the table alone in a new workbook, or as CSV."
            )
        # Reading a part also proves its checksum, and with it the stated size.
        has_merges = False
        for part in archive.infolist():
            with archive.open(part) as stream:
                if part.filename == "content.xml":
                    _check_opendocument(name, stream)
                elif part.filename.endswith(".xml"):
                    has_merges |= b"mergeCell" in _check_excel(name, stream, part.file_size <= _MOST_SEARCHED)
        return has_merges or "xl/workbook.bin" in archive.namelist()


def _check_excel(name: str, stream: IO[bytes], is_small: bool) -> bytes:
    """calamine holds the whole rectangle around the filled cells. Return what follows the last row."""
    cells, row = [], b""
    for row in _pieces(stream, b"</row>"):
        furthest = 0 if is_small else row.rfind(b"<c ", 0, max(row.rfind(b"</c>"), 0))
        cells += _FILLED_CELL.findall(row, max(furthest, 0))
    if cells:
        columns, rows = (set(it) for it in zip(*cells, strict=True))
        numbers = [*map(_column_number, columns), *([] if is_small else [1])]
        check_size(name, _span(map(int, rows)), _span(numbers), MOST_SHEET_CELLS)
    return row


def _check_opendocument(name: str, stream: IO[bytes]) -> None:
    """One element may stand for any number of rows or cells. Those after the last value cost nothing."""
    height = width = 0
    for piece in _pieces(stream, b"</table:table-row>"):
        if b"<table:table " in piece:
            piece, height, width = piece[piece.rfind(b"<table:table ") :], 0, 0
        height += sum(map(int, _REPEATED_ROWS.findall(piece))) or 1
        if (last := piece.rfind(b"office:value-type")) >= 0:
            filled = piece[piece.rfind(b"<table:table-row", 0, last) : piece.find(b">", last)]
            repeats = sum(int(count) - 1 for count in _REPEATED_COLUMNS.findall(filled))
            width = max(width, filled.count(b"<table:table-cell") + repeats)
            check_size(name, height, width, MOST_SHEET_CELLS)


def _pieces(stream: IO[bytes], end: bytes) -> Iterator[bytes]:
    rest = b""
    while chunk := stream.read(max(_CHUNK, len(rest))):
        *whole, rest = (rest + chunk).split(end)
        yield from whole
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _span(numbers: Iterable[int]) -> int:
    ordered = sorted(numbers)
    return ordered[-1] - ordered[0] + 1
