"""Placing one panel on a page: its margins, axes and labels."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from leafwise.cached import cached_property
from leafwise.figures.axes import ticks
from leafwise.figures.geometry import Transform, segment
from leafwise.figures.lettering import LEADING, elide, text_width, wrap
from leafwise.figures.marks import FONT_SIZE, SMALL_FONT, Box, Line, Mark, Panel, Text
from leafwise.figures.palette import ink_on

LINE = FONT_SIZE * LEADING
SMALL_LINE = SMALL_FONT * LEADING
_TICK = 2.5
_PAD = 4.0


@dataclass(frozen=True, eq=False)
class Slot:
    """A panel in a grid, and the margins that it needs there."""

    panel: Panel
    #: The widest that the name of a category may be.
    label_room: float
    #: Whether its neighbour to the left already names the same categories.
    shares_labels: bool = False

    @cached_property
    def row_labels(self) -> list[list[str]]:
        return [wrap(name, self.label_room, SMALL_FONT, 3) for name in self.panel.y.categories]

    @cached_property
    def labels_width(self) -> float:
        if self.panel.y.categories:
            texts = [line for lines in self.row_labels for line in lines]
        else:
            texts = [label for length in (60, 400) for _, label in ticks(self.panel.y, length, across=False)]
        return max((text_width(text, SMALL_FONT) for text in texts), default=0) + _TICK + 2

    @cached_property
    def left(self) -> float:
        if self.shares_labels:
            return 0
        label = self.panel.y.label
        lines = min(1 + int(text_width(label) // 120), 3) if label else 0
        return self.labels_width + (lines * LINE + 2 if lines else 0)

    def heights(self, width: float) -> tuple[float, float, float]:
        """Return the least, the natural and the greatest height of the plotting area."""
        panel, rows = self.panel, len(self.panel.y.categories)
        natural = width * panel.aspect
        if not rows:
            return min(natural, 80), natural, natural if panel.rigid else max(width * 1.1, natural)
        least = rows * (max(map(len, self.row_labels)) * SMALL_LINE + 2.5)
        if panel.rigid:
            return least, max(natural, least), max(natural, least)
        return least, max(least, rows * 13.5), max(least, rows * 22)

    def title_lines(self, width: float) -> list[str]:
        return wrap(self.panel.title, width, FONT_SIZE, 3, bold=True)

    def note_lines(self, width: float) -> list[str]:
        lines: list[str] = []
        for note in self.panel.notes:
            if lines and text_width(joined := f"{lines[-1]}, {note}", SMALL_FONT) <= width + _PAD:
                lines[-1] = joined
            else:
                lines.append(elide(note, width + _PAD, SMALL_FONT))
        return lines

    def top(self, width: float) -> float:
        return len(self.title_lines(width)) * LINE + len(self.note_lines(width)) * SMALL_LINE + _PAD

    def column_labels(self, width: float) -> tuple[list[list[str]], bool]:
        """Return the lines of each category along x, and whether they must stand upright."""
        names = self.panel.x.categories
        room = width / len(names) - 2
        if room >= 36 or all(text_width(name, SMALL_FONT) <= room for name in names):
            return [wrap(name, room, SMALL_FONT, 3) for name in names], False
        return [[elide(name, 70, SMALL_FONT)] for name in names], True

    def ticks_height(self, width: float) -> float:
        if not self.panel.x.categories:
            return _TICK + (0 if self.panel.x.ticks == "none" else SMALL_LINE + 1)
        labels, upright = self.column_labels(width)
        if upright:
            return _TICK + 2 + max(text_width(lines[0], SMALL_FONT) for lines in labels)
        return _TICK + 1 + max(map(len, labels)) * SMALL_LINE

    def x_label(self, width: float) -> list[str]:
        return wrap(self.panel.x.label, width + 10, lines=3)

    def bottom(self, width: float) -> float:
        return self.ticks_height(width) + len(self.x_label(width)) * LINE + 2

    def placed(self, area: Box) -> list[Mark]:
        """Return the panel's marks, with its plotting area on ``area``."""
        panel, width = self.panel, area.x1 - area.x0
        x = (-0.5, len(panel.x.categories) - 0.5) if panel.x.categories else (panel.x.low, panel.x.high)
        y = (len(panel.y.categories) - 0.5, -0.5) if panel.y.categories else (panel.y.low, panel.y.high)
        to_page = Transform.onto(area, x, y)
        marks: list[Mark] = []
        if panel.target:
            marks.append(Box(area.x0, area.y0 - self.top(width), area.x1, area.y1, target=panel.target))
        for mark in to_page(panel.marks):
            marks += [mark, *_box_label(mark)] if isinstance(mark, Box) and mark.label else [mark]
        marks += self._x_axis(area, to_page) + self._y_axis(area, to_page)
        base = area.y0 - _PAD
        for line in reversed(self.note_lines(width)):
            marks.append(Text(area.x0, base - SMALL_LINE / 2, line, SMALL_FONT, "muted", "left"))
            base -= SMALL_LINE
        for row, line in enumerate(reversed(self.title_lines(width))):
            marks.append(Text(area.x0, base - (row + 0.5) * LINE, line, align="left", bold=True))
        return marks

    def _x_axis(self, area: Box, to_page: Transform) -> list[Mark]:
        axis, width, base = self.panel.x, area.x1 - area.x0, area.y1
        marks: list[Mark] = []
        places = []
        if axis.categories:
            labels, upright = self.column_labels(width)
            for index, lines in enumerate(labels):
                x = to_page.x(index)
                if upright:
                    marks.append(Text(x, base + _TICK + 1, lines[0], SMALL_FONT, align="right", upright=True))
                else:
                    marks += text_block(x, base + _TICK + 1 + len(lines) * SMALL_LINE / 2, lines, SMALL_FONT)
            for index, target in enumerate(axis.targets):
                left, right = to_page.x(index - 0.5), to_page.x(index + 0.5)
                marks.append(Box(left, base, right, base + self.ticks_height(width), target=target))
        else:
            for value, label in ticks(axis, width, across=True):
                places.append(to_page.x(value))
                marks.append(Text(places[-1], base + _TICK + 1 + SMALL_LINE / 2, label, SMALL_FONT))
        if self.panel.framed and axis.ticks != "none":
            marks.append(segment(area.x0, base, area.x1, base, "muted", 0.6))
            stubs = np.tile([base, base + _TICK, np.nan], len(places))
            marks.append(Line(np.repeat(places, 3), stubs, "muted", 0.6))
        lines = self.x_label(width)
        middle = base + self.ticks_height(width) + 2 + len(lines) * LINE / 2
        return marks + text_block((area.x0 + area.x1) / 2, middle, lines)

    def _y_axis(self, area: Box, to_page: Transform) -> list[Mark]:
        axis, height, edge = self.panel.y, area.y1 - area.y0, area.x0 - _TICK - 1.5
        marks: list[Mark] = []
        places = []
        if not axis.categories:
            for value, label in ticks(axis, height, across=False):
                places.append(to_page.y(value))
                marks.append(Text(edge, places[-1], label, SMALL_FONT, align="right"))
        if self.panel.framed:
            marks.append(segment(area.x0, area.y0, area.x0, area.y1, "muted", 0.6))
            stubs = np.tile([area.x0 - _TICK, area.x0, np.nan], len(places))
            marks.append(Line(stubs, np.repeat(places, 3), "muted", 0.6))
        if self.shares_labels:
            return marks
        for index, lines in enumerate(self.row_labels):
            for row, line in enumerate(lines):
                y = to_page.y(index) + (row - (len(lines) - 1) / 2) * SMALL_LINE
                marks.append(Text(edge, y, line, SMALL_FONT, align="right"))
        for index, target in enumerate(axis.targets):
            top, bottom = to_page.y(index - 0.5), to_page.y(index + 0.5)
            marks.append(Box(area.x0 - self.labels_width, top, area.x0, bottom, target=target))
        lines = wrap(axis.label, height + 16, lines=max(round((self.left - self.labels_width) / LINE), 1))
        for row, line in enumerate(reversed(lines)):
            x = area.x0 - self.labels_width - 2 - (row + 0.5) * LINE
            marks.append(Text(x, (area.y0 + area.y1) / 2, line, upright=True))
        return marks


def text_block(
    x: float, y: float, lines: list[str], size: float = FONT_SIZE, colour: str = "ink", bold: bool = False
) -> list[Mark]:
    """Return lines of text, centred as a whole on a point."""
    return [
        Text(x, y + (row - (len(lines) - 1) / 2) * size * LEADING, line, size, colour, bold=bold)
        for row, line in enumerate(lines)
    ]


def _box_label(box: Box) -> list[Mark]:
    width, height = box.x1 - box.x0, box.y1 - box.y0
    size = 9 if width > 40 and height > 30 else SMALL_FONT
    lines = list(box.label[: int(height // (size * LEADING))])
    if any(text_width(line, size) > width - 1 for line in lines):
        return []
    colour = ink_on(box.fill) if box.fill else "ink"
    return text_block((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2, lines, size, colour)
