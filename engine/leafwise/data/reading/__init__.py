"""From a file's bytes to a `Table`.

`opening` picks the format, and `workbook` or `delimited` make rows of it, which `turning` sets upright.
`assembly` then finds the `header`, passes the rows through `body`, and has `kinds` read each column as
`numbers` or `labels`.
"""

from leafwise.data.reading.decoding import ENCODINGS
from leafwise.data.reading.delimited import SEPARATORS
from leafwise.data.reading.opening import SUFFIXES, Preview, preview, preview_pasted, read_pasted, read_table
from leafwise.data.reading.values import clean_grid, table_of, with_kind

__all__ = [
    "ENCODINGS",
    "SEPARATORS",
    "SUFFIXES",
    "Preview",
    "clean_grid",
    "preview",
    "preview_pasted",
    "read_pasted",
    "read_table",
    "table_of",
    "with_kind",
]
