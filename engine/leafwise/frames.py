"""Exchanging data with pandas, for those who use Leafwise as a library."""

import pandas as pd

from leafwise.data.reading import clean_grid, table_of
from leafwise.data.table import Table
from leafwise.errors import InputError
from leafwise.prediction.output import result_table
from leafwise.prediction.predict import Predicted


def from_frame(frame: pd.DataFrame, name: str = "") -> Table:
    """Return a table of the frame's columns, read as a file's cells would be. The index is left out."""
    cells = frame.astype(object).where(frame.notna(), None)
    if cells.columns.has_duplicates:
        raise InputError("Two columns of the frame have the same name. Rename one.")
    return table_of(cells.to_dict("list"), name)


def to_frame(source: Table | Predicted) -> pd.DataFrame:
    """Return a table as it was understood, or predictions with the columns of ``leafwise predict``."""
    grid = clean_grid(source) if isinstance(source, Table) else result_table(source)
    return pd.DataFrame(list(grid.rows), columns=grid.headers)
