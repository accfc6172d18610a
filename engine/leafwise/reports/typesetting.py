"""What the Word, PDF and HTML writers share: drawn figures, and tables as text in columns that fit."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from leafwise.figures.export import render
from leafwise.figures.lettering import text_width
from leafwise.figures.marks import POINTS_PER_MM
from leafwise.parallel import run_tasks
from leafwise.progress import Progress
from leafwise.reports.document import TEXT_WIDTH_MM, Document, legible
from leafwise.tabular import Cell, Grid, format_cell

#: The width of a form's labels.
LABEL_MM = 48.0
_FONT_SIZE = 8.5
#: The margins of a cell, and a little to spare.
_PADDING_MM = 4.6
#: A narrow table is widened by at most this factor.
_STRETCH = 1.4


@dataclass(frozen=True)
class SetTable:
    headers: list[str]
    rows: list[list[str]]
    #: For each column, whether it is set flush right.
    numeric: list[bool]
    widths_mm: list[float]

    @property
    def is_short(self) -> bool:
        """Whether it should move to the next page rather than break."""
        return len(self.rows) <= 13 and sum(len(cell) for row in self.rows for cell in row) < 1500


def set_table(grid: Grid) -> SetTable:
    """Format the cells, and share the page's width among the columns as a browser would."""
    headers = [legible(header) for header in grid.headers]
    rows = [[legible(format_cell(cell)) for cell in row] for row in grid.rows]
    numeric = [all(map(_is_number, cells)) for _, *cells in zip(headers, *grid.rows, strict=True)]
    rows = [[_typeset(cell) if numeric[i] else cell for i, cell in enumerate(row)] for row in rows]
    columns = [_needs(header, cells) for header, *cells in zip(headers, *rows, strict=True)]
    stages = np.array(columns).T + _PADDING_MM
    totals = stages.sum(axis=1)
    if totals[0] >= TEXT_WIDTH_MM or totals[-1] <= TEXT_WIDTH_MM:
        widths = stages[0] if totals[0] >= TEXT_WIDTH_MM else stages[-1]
        widths = widths * min(_STRETCH, TEXT_WIDTH_MM / widths.sum())
    else:
        widths = np.array([np.interp(TEXT_WIDTH_MM, totals, column) for column in stages.T])
    return SetTable(headers, rows, numeric, widths.tolist())


def draw_figures(document: Document, kind: str, dpi: int, progress: Progress) -> list[bytes]:
    """Return the document's figures in order, as files of one kind. Captions stand in for their titles."""
    tasks = [(figure, kind, None, dpi, False) for figure in document.figures]
    return list(run_tasks(render, tasks, progress, "Drawing figures"))


def _is_number(cell: Cell) -> bool:
    """A count with its share, "212 (75.2%)", is set like a number too."""
    return not isinstance(cell, str) or bool(re.fullmatch(r"[\d,]+ \([\d.]+%\)", cell))


def _typeset(number: str) -> str:
    return number.replace("-", "−") if number else "–"


def _needs(header: str, cells: list[str]) -> list[float]:
    """Return a column's widths in the order in which they are granted.

    First short words stay whole, then short cells, then all words, then all cells, and last the header.
    """
    word = max(
        [_width(each, bold=True) for each in header.split()]
        + [_width(each) for each in " ".join(cells).split()],
        default=0,
    )
    line = max(map(_width, cells), default=0)
    needs = [min(word, 22), min(line, 22), min(word, 45), min(line, 150), min(_width(header, bold=True), 60)]
    return list(accumulate(needs, max))


def _width(text: str, bold: bool = False) -> float:
    return text_width(text, _FONT_SIZE, bold) / POINTS_PER_MM
