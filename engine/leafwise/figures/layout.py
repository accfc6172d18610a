"""Laying a figure out on a page of a given size. Both painters draw what this returns."""

import math
from collections.abc import Sequence

import numpy as np

from leafwise.figures.geometry import Transform, segment
from leafwise.figures.lettering import LEADING, elide, text_width, wrap
from leafwise.figures.marks import SMALL_FONT, Box, Drawing, Figure, Key, Mark, Panel, Points, Text
from leafwise.figures.panels import Slot

MARGIN = 4.0
#: A drawing is never scaled further, which keeps its smallest text at 6 points. The page widens instead.
LEAST_SCALE = 6 / SMALL_FONT
_DRAWING_GAP = 5.0
_TITLE_SIZE = 9.0
_GAP = 12.0
_NARROWEST_PLOT = 72.0


def lay_out(figure: Figure, width: float, height: float | None = None, titled: bool = True) -> Drawing:
    """Return the figure on a page. It fills a given height as far as it legibly can, and may need more."""
    widest = max((drawing.width for drawing in figure.drawings), default=0)
    width = max(width, widest * LEAST_SCALE + 2 * MARGIN, 100)
    room, top = width - 2 * MARGIN, MARGIN
    marks: list[Mark] = []
    for line in wrap(figure.title, room, _TITLE_SIZE, 4, bold=True) if titled else ():
        marks.append(Text(MARGIN, top + _TITLE_SIZE / 2, line, _TITLE_SIZE, align="left", bold=True))
        top += _TITLE_SIZE * LEADING
    top += 2 if marks else 0
    blocks = [flow([_key(key, room) for key in figure.legend], room)] if figure.legend else []
    if figure.panels:
        used = top + sum(block.height for block in blocks) + MARGIN
        blocks.append(_best_grid(figure.panels, room, None if height is None else height - used))
    if figure.drawings:
        blocks.append(flow(figure.drawings, room, min(room / widest, 1), centred=True))
    for block in blocks:
        marks += Transform(MARGIN, top)(block.marks)
        top += block.height
    return Drawing(width, top + MARGIN, tuple(marks))


def _rows_of(drawings: Sequence[Drawing], room: float) -> list[list[Drawing]]:
    """Break drawings into rows no wider than ``room``."""
    rows: list[list[Drawing]] = []
    for drawing in drawings:
        if not rows or sum(each.width + _DRAWING_GAP for each in rows[-1]) + drawing.width > room + 1e-6:
            rows.append([])
        rows[-1].append(drawing)
    return rows


def flow(drawings: Sequence[Drawing], room: float, scale: float = 1.0, centred: bool = False) -> Drawing:
    """Join drawings in rows, as words are set."""
    rows = _rows_of(drawings, room / scale)
    widths = [(sum(each.width + _DRAWING_GAP for each in row) - _DRAWING_GAP) * scale for row in rows]
    alike = len({drawing.width for drawing in drawings}) == 1
    marks: list[Mark] = []
    top = 0.0
    for row, width in zip(rows, widths, strict=True):
        left = (room - (widths[0] if alike else width)) / 2 if centred else 0.0
        for drawing in row:
            marks += Transform(left, top, scale, scale, scale)(drawing.marks)
            left += (drawing.width + _DRAWING_GAP) * scale
        top += (max(each.height for each in row) + (_DRAWING_GAP if centred else 0)) * scale
    return Drawing(room, top + (0 if centred else 3), tuple(marks))


def _key(key: Key | Drawing, room: float) -> Drawing:
    if isinstance(key, Drawing):
        return key
    symbol: Mark
    width = 13 if key.shape in ("line", "dashes") else 7
    if key.shape == "line" or key.shape == "dashes":
        symbol = segment(0, 5, width, 5, key.colour, 1.2, key.shape == "dashes")
    elif key.shape == "box":
        symbol = Box(0, 1.5, width, 8.5, key.colour)
    else:
        symbol = Points(np.array([3.5]), np.array([5.0]), key.colour, 5, shape=key.shape)
    label = elide(key.label, room - width - 7, SMALL_FONT)
    text = Text(width + 3, 5, label, SMALL_FONT, align="left")
    return Drawing(width + 7 + text_width(label, SMALL_FONT), 10, (symbol, text))


class _Grid:
    """Panels in so many columns, with plotting areas of one width."""

    def __init__(self, panels: Sequence[Panel], columns: int, room: float, height: float | None) -> None:
        shared = all(panel.y.categories == panels[0].y.categories != () for panel in panels)
        label_room = min(room * (0.3 if columns > 1 else 0.48) if shared else room / columns * 0.5, 150)
        label_room = min(label_room, 60) if panels[0].rigid else label_room
        slots = [
            Slot(panel, label_room, shared and index % columns > 0) for index, panel in enumerate(panels)
        ]
        self.rows = [slots[start : start + columns] for start in range(0, len(slots), columns)]
        self.lefts = [max(slot.left for slot in slots[column::columns]) for column in range(columns)]
        self.room = room
        # The last gap holds the overhang of the last tick's label.
        self.width = max((room - sum(self.lefts) - (columns - 0.5) * _GAP) / columns, 20)
        least, natural, most = self._heights()
        if height is None:
            self.heights = natural
            return
        share = (height - self._margins()) / len(self.rows)
        if all(panel.rigid for panel in panels):
            self.width = min(self.width, max(share / panels[0].aspect, _NARROWEST_PLOT))
            least, natural, most = self._heights()
            share = (height - self._margins()) / len(self.rows)
        self.heights = np.clip(share, least, most)

    def _heights(self) -> np.ndarray:
        return np.array([np.max([slot.heights(self.width) for slot in row], axis=0) for row in self.rows]).T

    def _edges(self, row: list[Slot]) -> tuple[float, float]:
        return max(slot.top(self.width) for slot in row), max(slot.bottom(self.width) for slot in row)

    def _margins(self) -> float:
        return sum(sum(self._edges(row)) for row in self.rows) + (len(self.rows) - 1) * _GAP / 2

    @property
    def height(self) -> float:
        return self._margins() + float(self.heights.sum())

    def drawn(self) -> Drawing:
        marks: list[Mark] = []
        top = 0.0
        used = sum(self.lefts) + len(self.lefts) * (self.width + _GAP) - _GAP / 2
        for row, height in zip(self.rows, self.heights.tolist(), strict=True):
            above, below = self._edges(row)
            left = max(self.room - used, 0) / 2
            for slot, margin in zip(row, self.lefts, strict=False):
                left += margin
                marks += slot.placed(Box(left, top + above, left + self.width, top + above + height))
                left += self.width + _GAP
            top += above + height + below + _GAP / 2
        return Drawing(self.room, self.height, tuple(marks))


def _best_grid(panels: Sequence[Panel], room: float, height: float | None) -> Drawing:
    """Take the most columns that leave plots wide enough or, within a height, the largest square plots."""
    counts = sorted({math.ceil(len(panels) / rows) for rows in range(1, len(panels) + 1)})
    # Bars with no scale can be short, but need room for their names.
    narrowest, least = (54, 145) if panels[0].x.ticks == "none" else (_NARROWEST_PLOT, _NARROWEST_PLOT)
    grids = (
        _Grid(panels, columns, room, height) for columns in counts[::-1] if columns <= max(room / least, 1)
    )
    roomy = (grid for grid in grids if grid.width >= narrowest or len(grid.lefts) == 1)
    best = next(roomy)
    if height is not None and panels[0].rigid:
        fit = [grid for grid in (best, *roomy) if grid.height <= height + 1]
        best = max(reversed(fit), key=lambda grid: grid.width, default=best)
    return best.drawn()
