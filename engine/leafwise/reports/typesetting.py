"""What the Word, PDF and HTML writers share: drawn figures, and tables as text in columns that fit."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass

import numpy as np

from leafwise.figures.export import render
from leafwise.parallel import run_tasks
from leafwise.progress import Progress
from leafwise.reports.document import TEXT_WIDTH_MM, Document, legible
from leafwise.tabular import Grid, format_cell

#: The width of a form's labels.
LABEL_MM = 48.0
#: A generous mean width of a character of table text, and the padding of a cell.
_CHARACTER_MM, _PADDING_MM = 1.72, 4.0
#: A longer word may be broken to make a table fit.
_LONGEST_WORD = 16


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
        return len(self.rows) <= 18 and sum(len(cell) for row in self.rows for cell in row) < 1500


def set_table(grid: Grid) -> SetTable:
    """Format the cells, and share the page's width among the columns as a browser would."""
    headers = [legible(header) for header in grid.headers]
    rows = [[legible(format_cell(cell)) for cell in row] for row in grid.rows]
    numeric = [not any(isinstance(row[i], str | bool) for row in grid.rows) for i in range(len(headers))]
    rows = [[_typeset(cell) if numeric[i] else cell for i, cell in enumerate(row)] for row in rows]
    least, wanted = np.zeros((2, len(headers)))
    for i, (header, *cells) in enumerate(zip(headers, *rows, strict=True)):
        words = (word for text in (header, *cells) for word in text.split())
        least[i] = min(max(map(_length, words), default=1), _LONGEST_WORD)
        wanted[i] = min(max(least[i], min(_length(header), 24), *map(_length, cells)), 80)
    least, wanted = (size * _CHARACTER_MM + _PADDING_MM for size in (least, wanted))
    if wanted.sum() <= TEXT_WIDTH_MM:
        widths = wanted * min(1.35, TEXT_WIDTH_MM / wanted.sum())
    elif least.sum() < TEXT_WIDTH_MM:
        widths = least + (wanted - least) * (TEXT_WIDTH_MM - least.sum()) / (wanted - least).sum()
    else:
        widths = least * TEXT_WIDTH_MM / least.sum()
    return SetTable(headers, rows, numeric, widths.tolist())


def draw_figures(document: Document, kind: str, dpi: int, progress: Progress) -> list[bytes]:
    """Return the document's figures in order, as files of one kind. Captions stand in for their titles."""
    tasks = [(figure, kind, None, dpi, False) for figure in document.figures]
    return list(run_tasks(render, tasks, progress, "Drawing figures"))


def _typeset(number: str) -> str:
    return number.replace("-", "−") if number else "–"


def _length(text: str) -> int:
    return len(text) + (0 if text.isascii() else sum(unicodedata.east_asian_width(c) in "WF" for c in text))
