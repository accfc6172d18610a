"""Opening a file or pasted text, whole or as a preview. Content decides the format, before the name."""

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from leafwise.data.reading.assembly import assemble
from leafwise.data.reading.cells import text_of
from leafwise.data.reading.decoding import encoding_of, text_lines
from leafwise.data.reading.delimited import delimited_sheet
from leafwise.data.reading.profile import HEAD
from leafwise.data.reading.sdf import read_sdf
from leafwise.data.reading.sheet import MOST_BYTES, Row, Sheet
from leafwise.data.reading.turning import upright
from leafwise.data.reading.values import clean_grid
from leafwise.data.reading.workbook import is_workbook, workbook_sheet
from leafwise.data.table import Finding, ReadOptions, Table
from leafwise.errors import InputError
from leafwise.progress import SILENT, Progress

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv", ".txt", ".sdf", ".sd", ".smi")
_PASTED = "Pasted table"
_PREVIEW_SIZE = 50
_OTHER_FORMAT = re.compile(
    rb"(\xef\xbb\xbf)?\s*(%PDF-|\{\\rtf|<\?xml|<!doctype|<html|<table|\[?\s*\{\s*\"|\x1f\x8b|\x89PNG|\xff\xd8\xff)",
    re.IGNORECASE,
)
_MOLFILE = re.compile(rb"(.*\n){3}[ \d]{6}.*V[23]000")


@dataclass(frozen=True)
class Preview:
    """The top left corner of a file as it was written, for correcting the options against."""

    #: ``rows[0]`` is row 1 of the file.
    rows: list[list[str]]
    #: As far as the reader could settle them.
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    #: Why these rows cannot be read with these options, or "".
    problem: str = ""


def read_table(path: str | Path, options: ReadOptions = ReadOptions(), progress: Progress = SILENT) -> Table:
    """Read a workbook, a delimited text file, an SD file or a SMILES file."""
    progress.report(0, "Opening the file")
    opened = _open_file(Path(path), options, progress)
    return opened if isinstance(opened, Table) else assemble(opened, progress)


def read_pasted(text: str, options: ReadOptions = ReadOptions(), progress: Progress = SILENT) -> Table:
    """Read cells that were copied from a spreadsheet, or lines of text."""
    return assemble(_open_pasted(text, options), progress)


def preview(path: str | Path, options: ReadOptions = ReadOptions()) -> Preview:
    """Return the first cells of a file. What is wrong with it is reported, not raised."""
    return _preview(lambda: _open_file(Path(path), options, SILENT, 100 * _PREVIEW_SIZE), options)


def preview_pasted(text: str, options: ReadOptions = ReadOptions()) -> Preview:
    return _preview(lambda: _open_pasted(text, options), options)


def _open_pasted(text: str, options: ReadOptions) -> Sheet:
    _check_options(options)
    return upright(delimited_sheet(_PASTED, io.StringIO(text, newline=""), options))


def _open_file(
    path: Path, options: ReadOptions, progress: Progress, sdf_lines: int | None = None
) -> Sheet | Table:
    _check_options(options)
    name, suffix, data = path.name, path.suffix.lower(), _bytes_of(path)
    if is_workbook(data):
        return upright(workbook_sheet(name, data, options))
    if _OTHER_FORMAT.match(data[:200]) or (suffix in (".xlsx", ".ods") and b"\0" in data[:200]):
        raise InputError(
            f"{name} is damaged, or is not a kind of table that Leafwise reads. "
            "Unpack it if it is an archive, or save it from your spreadsheet program as .xlsx or .csv."
        )
    if options.sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheet named “{options.sheet}”.")
    encoding = options.encoding or encoding_of(name, data)
    lines: Iterator[str] = text_lines(name, data, encoding)
    if suffix in (".sdf", ".sd") or _MOLFILE.match(data[:1000]):
        return replace(
            read_sdf(name, islice(lines, sdf_lines), progress), options=ReadOptions(encoding=encoding)
        )
    sheet = delimited_sheet(name, lines, replace(options, encoding=encoding), is_smi=suffix == ".smi")
    if not options.encoding and encoding.startswith("cp"):
        message = f"The file was read as {encoding}. If any letters look wrong, choose its encoding."
        sheet.findings.append(Finding("encoding", message))
    return upright(sheet)


def _check_options(options: ReadOptions) -> None:
    if options.decimal not in (None, ".", ","):
        raise InputError(f"“{options.decimal}” cannot be the decimal mark. Choose a point or a comma.")
    if not 0 <= (options.header_row or 0) <= 10_000:
        raise InputError("The header must be one of the first 10,000 rows, or 0 if there is none.")


def _bytes_of(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise InputError(f"There is no file {path}. Check its name and folder.")
        if (size := path.stat().st_size) > MOST_BYTES:
            raise InputError(
                f"{path.name} is too large: it has {size / 1e6:,.0f} MB, and the limit is "
                f"{MOST_BYTES / 1e6:,.0f} MB. Split the file."
            )
        data = path.read_bytes()
    except OSError as error:
        raise InputError(
            f"{path.name} cannot be opened ({error.strerror}). Close it in any other program."
        ) from None
    if not data:
        raise InputError(f"{path.name} is empty. Save or export the table again.")
    return data


def _preview(opener: Callable[[], Sheet | Table], options: ReadOptions) -> Preview:
    rows: list[Row] = []
    sheets: tuple[str, ...] = ()
    problem = ""
    try:
        opened = opener()
        options, sheets = opened.options, opened.sheets
        if isinstance(opened, Table):
            grid = clean_grid(opened)
            rows, options = list(map(list, chain([grid.headers], grid.rows))), replace(options, header_row=1)
        else:
            rows.extend(islice(opened.rows, 2 * HEAD + (options.header_row or 0)))
            options = assemble(replace(opened, rows=map(list, rows)), SILENT).options
    except InputError as error:
        problem = str(error)
    texts = [list(map(text_of, row[:_PREVIEW_SIZE])) for row in rows[:_PREVIEW_SIZE]]
    width = max(map(len, texts), default=0)
    return Preview([row + [""] * (width - len(row)) for row in texts], options, sheets, problem)
