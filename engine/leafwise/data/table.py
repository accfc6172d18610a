"""A user's table as it was understood, with a record of every decision taken on the way."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, Literal

from numpy.typing import NDArray

from leafwise.arrays import Ints
from leafwise.cached import cached_property
from leafwise.errors import InputError

Kind = Literal["number", "category", "text", "smiles", "formula", "empty"]


@dataclass(frozen=True)
class Finding:
    """One decision or doubt about the data, in a plain sentence, with the cells that it concerns.

    ``rows`` index the table from 0, and are empty where the finding is about whole columns or the file.
    """

    code: str
    message: str
    level: Literal["note", "warning"] = "note"
    columns: tuple[str, ...] = ()
    rows: tuple[int, ...] = ()


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. ``None`` leaves the choice to the reader."""

    sheet: str | None = None
    #: Counted from 1, as in Excel; 0 says that there is no header.
    header_row: int | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    #: Whether the file has a compound in each column. ``header_row`` then counts the file's columns.
    transposed: bool | None = None


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Numbers are float64 with NaN for missing; other kinds are strings with "" for missing."""

    name: str
    kind: Kind
    values: NDArray[Any]
    unit: str = ""
    #: What the file said, by row, wherever that is not simply the value: ``n.d.``, ``>100``, ``530-560``.
    written: Mapping[int, str] = field(default_factory=dict)
    #: Rows whose value is the bound of a censored cell or the middle of a range.
    censored: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length, with distinct names."""

    name: str
    columns: tuple[Column, ...]
    #: Each row's number in the file, from 1, for messages.
    file_rows: Ints
    findings: tuple[Finding, ...] = ()
    #: The options as the reader settled them.
    options: ReadOptions = ReadOptions()
    #: Every sheet of the workbook that holds data.
    sheets: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.file_rows)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            near = get_close_matches(name, self._by_name, 1)
            hint = f" Did you mean “{near[0]}”?" if near else ""
            raise InputError(f"{self.name} has no column named “{name}”.{hint}")
        return self._by_name[name]

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}
