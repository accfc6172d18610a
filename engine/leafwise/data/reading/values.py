"""Tables made from values in memory, read again as another kind, or written out as understood."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from leafwise.data.reading.cells import text_of
from leafwise.data.reading.columns import cells_of
from leafwise.data.reading.companions import qualify
from leafwise.data.reading.findings import CELL_FINDINGS, cell_findings
from leafwise.data.reading.kinds import read_column
from leafwise.data.reading.names import distinct_names
from leafwise.data.reading.numbers import Decimals, decimals_of
from leafwise.data.table import Column, Kind, Table
from leafwise.errors import InputError
from leafwise.tabular import Columnwise, Grid


def table_of(columns: Mapping[str, Iterable[Any]], name: str = "") -> Table:
    """Return a table of these values, read as a file's cells would be. None and NaN are missing."""
    cells = [_cells(values) for values in columns.values()]
    lengths = set(map(len, cells))
    if len(lengths) != 1:
        raise InputError("A table needs at least one column, and the same number of values in each.")
    names, findings = distinct_names(dict(enumerate(map(text_of, columns))), True)
    readings = [
        read_column(title, cells_of(values), Decimals()) for title, values in zip(names, cells, strict=True)
    ]
    findings += qualify(readings)
    rows = np.arange(1, lengths.pop() + 1)
    return Table(name, tuple(it.column for it in readings), rows, (*findings, *cell_findings(readings)))


def with_kind(table: Table, names: Collection[str], kind: Kind) -> Table:
    """Return the table with these columns read again as ``kind``. A change back restores what they held."""
    decimals = decimals_of(table.options)
    readings = {
        name: read_column(name, cells_of(_as_written(column)), decimals, column.unit, kind)
        for name in names
        if (column := table[name]).kind != kind
    }
    findings = []
    for finding in table.findings:
        if finding.code not in (*CELL_FINDINGS, "empty-column"):
            findings.append(finding)
        elif others := tuple(name for name in finding.columns if name not in readings):
            findings.append(replace(finding, columns=others))
    columns = tuple(readings[it.name].column if it.name in readings else it for it in table.columns)
    return replace(table, columns=columns, findings=(*findings, *cell_findings(list(readings.values()))))


def clean_grid(table: Table) -> Grid:
    """Return the table as it was understood, with None for missing values."""
    return Grid(table.name, [column.name for column in table.columns], Columnwise(clean_columns(table)))


def _cells(values: Iterable[Any]) -> list[Any]:
    listed = values.tolist() if isinstance(values, np.ndarray) else values
    plain = (value.item() if isinstance(value, np.generic) else value for value in listed)
    return [
        "" if value is None or (isinstance(value, float) and value != value) else value for value in plain
    ]


def _as_written(column: Column) -> list[Any]:
    cells = _cells(column.values)
    for row, text in column.written.items():
        cells[row] = text
    return cells


def clean_columns(table: Table) -> list[Any]:
    """Return each column with its missing values masked, and as integers if all the rest are whole."""
    return [_clean_cells(column) for column in table.columns]


def _clean_cells(column: Column) -> Any:
    values = column.values
    if column.kind != "number":
        return [text or None for text in values]
    is_missing = np.isnan(values)
    if (is_missing | ((np.abs(values) < 1e15) & (values == np.trunc(values)))).all():
        values = np.where(is_missing, 0, values).astype(np.int64)
    return np.ma.masked_array(values, is_missing)
