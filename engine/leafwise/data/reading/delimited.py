"""Text whose cells are parted by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from _csv import Reader
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from leafwise.data.reading.chemistry import is_smiles
from leafwise.data.reading.profile import shape_of
from leafwise.data.reading.sheet import MOST_COLUMNS, Row, Sheet, check_size
from leafwise.data.table import ReadOptions
from leafwise.errors import InputError

#: In order of preference: a comma may be a decimal mark, and a space part of a name.
SEPARATORS = {"\t": "Tab", ";": "Semicolon", ",": "Comma", "|": "Vertical bar", " ": "Spaces"}
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
#: The extension of a CXSMILES, between bars, belongs to the word before it.
_WORD_BREAK = re.compile(r"\s+(?![\s|])")
_GAP = re.compile(r"\s{2,}")


def delimited_sheet(name: str, lines: Iterator[str], options: ReadOptions, is_smi: bool = False) -> Sheet:
    """``lines`` keep their line ends. In a .smi file, all that follows the SMILES may be its name."""
    first = list(islice(lines, 150))
    if first and (declared := _DECLARED.fullmatch(first[0])):
        first[0], options = "\n", replace(options, separator=options.separator or declared[1])
    sample = [line for line in first if line.strip()]
    separator = options.separator or _separator(sample, is_smi)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"“{separator}” cannot be the separator. Choose one character, such as a comma.")
    options = replace(options, separator=separator)
    if is_smi and options.header_row is None and sample and is_smiles(sample[0].split()[0]):
        options = replace(options, header_row=0)
    lines = _bounded(name, chain(first, lines), separator)
    rows: Iterator[Row]
    if is_smi and separator == " " and not _ends_in_numbers(sample):
        rows = ([*_WORD_BREAK.split(line.strip(), 1), ""][:2] for line in lines)
    elif is_smi and separator == " " and any(" |" in line for line in sample):
        rows = (_WORD_BREAK.split(line.strip()) for line in lines)
    elif separator == " " and _is_aligned(sample):
        rows = (_GAP.split(line.strip()) for line in lines)
    else:
        rows = _records(name, lines, separator, _usual_width(_split(sample, separator))[0])
    has_values = all(re.match(r"\S+\s+-?\d+\.\d+(\s|$)", line) for line in sample[-3:])
    return Sheet(name, rows, options, default_names=("SMILES", "Value" if has_values else "Name") * is_smi)


def _reader(lines: Iterable[str], separator: str) -> Reader:
    if separator == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _split(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):
        rows.extend(_reader((line[:200_000] for line in lines), separator))
    return rows


def _usual_width(rows: list[Row]) -> tuple[int, int]:
    """Return the commonest number of cells, other than one, and the number of rows that have it."""
    widths = Counter(len(row) for row in rows if len(row) > 1)
    return max(widths.items(), key=lambda item: item[::-1], default=(1, 0))


def _separator(lines: list[str], is_smi: bool) -> str:
    if is_smi and lines and (found := re.match(r"\s*[^\s,;]+([\t ,;]?)", lines[-1])):
        return "\t" if any("\t" in line for line in lines) else found[1] or " "
    lines = [line for line in lines if not line.startswith("#")] or lines
    scores = {separator: _score(lines, separator) for separator in SEPARATORS}
    # Where nothing parts the lines, there is one column, which a tab leaves whole.
    return max(scores, key=lambda separator: scores[separator])


def _score(lines: list[str], separator: str) -> float:
    """Rate a separator by how evenly it parts the lines; 0 says that it is none."""
    if not any(separator in line for line in lines):
        return 0
    rows = _split(lines, separator)
    width, count = _usual_width(rows)
    parted = [len(row) > 1 for row in rows]
    if (
        not count
        or sum(parted) < 0.6 * (len(rows) - parted.index(True))
        or (sum(parted) == 1 and len(rows) > 1)
    ):
        return 0
    usual = [row for row in rows if len(row) == width]
    if separator == ",":
        is_one_number = all(re.fullmatch(r"-?\d+,\d+", ",".join(row)) for row in rows if len(row) > 1)
        if is_one_number and not parted[0]:
            return 0
    if separator == " ":
        cells = usual[-1][:100]
        if any(cell.endswith((",", ";")) or cell == "|" for cell in cells) or any(
            "\t" in line for line in lines[:1]
        ):
            return 0
        if not any(shape_of(cell) == "number" or (len(cell) > 2 and is_smiles(cell)) for cell in cells):
            return 0
    # Lines that it leaves whole count against it, so that a ragged table outranks commas inside numbers.
    below = parted[parted.index(True) :]
    return (count + sum(parted)) / len(rows) * sum(below) / len(below) - (0.2 if separator == " " else 0)


def _ends_in_numbers(lines: list[str]) -> bool:
    rows = _split([re.sub(r" \|[^|]*\|", "", line) for line in lines], " ")
    width, count = _usual_width(rows)
    return width > 2 and count == len(rows) and shape_of(rows[-1][-1]) == "number"


def _is_aligned(lines: list[str]) -> bool:
    """Tell whether wide gaps part the lines more evenly than single spaces, which then lie within cells."""
    rows = [_GAP.split(line.strip()) for line in lines]
    return _usual_width(rows)[1] > _usual_width(_split(lines, " "))[1]


def _records(name: str, lines: Iterable[str], separator: str, width: int) -> Iterator[Row]:
    reader = _reader(lines, separator)
    line = 0
    try:
        for row in reader:
            if reader.line_num > line + 1 and _swallows_records(row, separator, width):
                raise csv.Error
            line = reader.line_num
            yield row
    except csv.Error:
        raise InputError(
            f"Line {line + 1} of {name} has a quotation mark that is never closed, or a cell of more than "
            f"{csv.field_size_limit():,} characters. Correct that line."
        ) from None


def _bounded(name: str, lines: Iterable[str], separator: str) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if len(line) > MOST_COLUMNS or not number % 65_536:
            check_size(name, number, 1 if separator == " " else line.count(separator) + 1)
        yield line


def _swallows_records(row: Row, separator: str, width: int) -> bool:
    """Tell a stray quotation mark, which runs on through whole records, from a line break within a cell."""
    inner = [line for cell in row for line in cell.splitlines()[1:]]
    whole = sum(line.count(separator) == width - 1 for line in inner)
    if width == 1:
        return len(row) == 1 and row[0].endswith(("\n", "\r"))
    return whole >= (2 if len(row) == width else 1) or (len(row) < width and row[-1].endswith(("\n", "\r")))
