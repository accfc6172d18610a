"""Horizontal bars with their values, as every chart of importances has them."""

from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats
from leafwise.figures.geometry import segment
from leafwise.figures.lettering import number, percent
from leafwise.figures.marks import SMALL_FONT, Axis, Box, Key, Mark, Panel, Target, Text

MARKED = Key("Locally important (*)", "orange")
BESIDE = "grey"


@dataclass(frozen=True, eq=False)
class Bars:
    """A bar for each name, and a thin one below it for comparison."""

    names: tuple[str, ...]
    targets: tuple[Target, ...]
    values: Floats
    spread: Floats | None = None
    beside: Floats | None = None
    marked: tuple[bool, ...] = ()
    colour: str = "blue"
    #: Whether the values are written as percentages.
    shares: bool = True

    @property
    def ends(self) -> Floats:
        return self.values + (0 if self.spread is None else np.nan_to_num(self.spread))

    @property
    def longest(self) -> float:
        return float(max(self.ends.max(initial=0), 0 if self.beside is None else self.beside.max(initial=0)))

    def panel(self, x: Axis, title: str = "", target: Target | None = None) -> Panel:
        marks: list[Mark] = []
        top, bottom = (-0.36, 0.36) if self.beside is None else (-0.4, 0.12)
        for row, value in enumerate(self.values.tolist()):
            marked, middle = bool(self.marked and self.marked[row]), row + (top + bottom) / 2
            marks.append(Box(0, row + top, value, row + bottom, MARKED.colour if marked else self.colour))
            if self.beside is not None:
                marks.append(Box(0, row + 0.16, self.beside[row], row + 0.38, BESIDE))
            if self.spread is not None and self.spread[row] > 0:
                marks.append(segment(max(value - self.spread[row], x.low), middle, self.ends[row], middle))
            words = (percent(value) if self.shares else number(value, 2)) + " *" * marked
            marks.append(
                Text(max(self.ends[row], 0), middle, words, SMALL_FONT, align="left", offset=(2.5, 0))
            )
            marks.append(Box(x.low, row - 0.5, x.high, row + 0.5, target=self.targets[row]))
        return Panel(x, Axis(categories=self.names, targets=self.targets), tuple(marks), title, target=target)
