"""Reading the files and names that several commands are given."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from leafwise.data.reading import read_table
from leafwise.data.table import ReadOptions, Table
from leafwise.errors import InputError
from leafwise.progress import Progress

if TYPE_CHECKING:
    from leafwise.project.state import Project
    from leafwise.validation.run import Run


def table_from(path: Path, options: Namespace, progress: Progress) -> Table:
    separator = "\t" if options.separator in ("tab", "\\t") else options.separator
    transposed = {"rows": False, "columns": True}.get(getattr(options, "compounds_in", ""))
    reading = ReadOptions(
        options.sheet, options.header_row, separator, options.encoding, options.decimal, transposed
    )
    return read_table(path, reading, progress)


def open_run(options: Namespace) -> tuple[Project, Run]:
    """Return the project, and the run that ``--method`` names: of several with that key, the newest."""
    from leafwise.project.file import load_project
    from leafwise.reports.building import default_run

    project = load_project(options.project)
    if options.method is None or not project.runs:
        return project, default_run(project)
    for run in reversed(project.runs):
        if options.method in (run.name, run.method):
            return project, run
    held = ", ".join(f"{run.method} (“{run.name}”)" for run in project.runs)
    raise InputError(f"{options.project.name} has no run of “{options.method}”. It holds {held}.")


def pairs(texts: list[str], flag: str) -> dict[str, str]:
    """Read NAME=VALUE options."""
    for text in texts:
        if "=" not in text:
            raise InputError(f"{flag} takes NAME=VALUE, not “{text}”.")
    return {name.strip(): value.strip() for name, _, value in (text.partition("=") for text in texts)}


def table_row(table: Table, file_row: int) -> int:
    """Return the table's index of a row that is numbered as in the file."""
    rows = table.file_rows.tolist()
    if file_row not in rows:
        raise InputError(
            f"Row {file_row} of {table.name} holds no compound. They are in rows {rows[0]} to {rows[-1]}."
        )
    return rows.index(file_row)


def check_output(path: Path, *inputs: Path | None) -> None:
    """Refuse, before any work is done, an output that has no folder or would replace an input."""
    if not path.resolve().parent.is_dir():
        raise InputError(f"Cannot save {path.name}: its folder does not exist. Choose another folder.")
    if path.exists() and any(given and given.exists() and path.samefile(given) for given in inputs):
        raise InputError(f"{path.name} is also the input. Choose another name for --out.")
