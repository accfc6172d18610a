"""Fitting figures and tables to a page."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from leafwise.figures.marks import Figure
from leafwise.reports.document import TEXT_WIDTH_MM, Block, Illustration, Table
from leafwise.reports.wording import (
    sentences,
)
from leafwise.tabular import Grid

#: A hair less than the text, or Word would put the second of two figures on a line of its own.
FIGURE_WIDTH_MM = TEXT_WIDTH_MM - 1
#: Rows of a long list that a page shows; the workbook has them all.
PAGE_ROWS = 12


def illustrated(*figures: Figure | None, caption: str = "", share: float = 0.5) -> Iterator[Block]:
    """Yield those of one or two figures that exist, side by side. The first gets ``share`` of the width."""
    shown = [figure for figure in figures if figure is not None]
    if not shown:
        return
    sides = ("Left: ", "Right: ") if len(shown) == 2 else [""] * len(shown)
    own = (f"{side}{each.title}. {each.caption}".strip() for side, each in zip(sides, shown, strict=True))
    widths = [share * FIGURE_WIDTH_MM, (1 - share) * FIGURE_WIDTH_MM]
    if len(shown) == 1:
        widths = [min(shown[0].width_mm, FIGURE_WIDTH_MM)]
    fitted = tuple(replace(each, width_mm=width) for each, width in zip(shown, widths, strict=True))
    yield Illustration(fitted, caption or sentences(*own))


def shortened(grid: Grid, caption: str, rows: int = PAGE_ROWS) -> Iterator[Block]:
    """Yield the table unless it is empty, cut to its first ``rows``."""
    if len(grid.rows) > rows:
        caption += f" The first {rows} of {len(grid.rows):,} rows; the Excel report has them all."
    if grid.rows:
        yield Table(replace(grid, rows=grid.rows[:rows]), caption)


def rounded(grid: Grid) -> Grid:
    """Show figures that are next to nothing as 0, not with exponents. No other is rounded twice."""
    rows = [
        [0.0 if isinstance(cell, float) and abs(cell) < 1e-3 else cell for cell in row] for row in grid.rows
    ]
    return replace(grid, rows=rows)
