"""Moving marks from one frame to another, and finding what lies under a point."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from leafwise.arrays import Ints
from leafwise.figures.marks import Box, Compounds, Line, Mark, Picture, Points, Target, Text


@dataclass(frozen=True)
class Transform:
    """x → ``left + x * across`` and y → ``top + y * down``; sizes are multiplied by ``zoom``."""

    left: float
    top: float
    across: float = 1.0
    down: float = 1.0
    zoom: float = 1.0

    @staticmethod
    def onto(area: Box, x: tuple[float, float], y: tuple[float, float]) -> "Transform":
        """Map ``x`` from the left to the right of ``area``, and ``y`` from its bottom to its top."""
        across, down = (area.x1 - area.x0) / (x[1] - x[0]), (area.y0 - area.y1) / (y[1] - y[0])
        return Transform(area.x0 - x[0] * across, area.y1 - y[0] * down, across, down)

    def x(self, value: float) -> float:
        return self.left + float(value) * self.across

    def y(self, value: float) -> float:
        return self.top + float(value) * self.down

    def __call__(self, marks: Iterable[Mark]) -> list[Mark]:
        return [self._moved(mark) for mark in marks]

    def _moved(self, mark: Mark) -> Mark:
        if isinstance(mark, Text):
            right, down = (shift * self.zoom for shift in mark.offset)
            x0, y0 = self.x(mark.x) + right, self.y(mark.y) + down
            return replace(mark, x=x0, y=y0, size=mark.size * self.zoom, offset=(0.0, 0.0))
        if isinstance(mark, Box | Picture):
            x0, x1 = sorted((self.x(mark.x0), self.x(mark.x1)))
            y0, y1 = sorted((self.y(mark.y0), self.y(mark.y1)))
            if isinstance(mark, Picture):
                return replace(mark, x0=x0, y0=y0, x1=x1, y1=y1)
            edge, radius = mark.edge_width * self.zoom, mark.radius * self.zoom
            return replace(mark, x0=x0, y0=y0, x1=x1, y1=y1, edge_width=edge, radius=radius)
        x = self.left + np.asarray(mark.x, dtype=float) * self.across
        y = self.top + np.asarray(mark.y, dtype=float) * self.down
        if isinstance(mark, Line):
            return replace(mark, x=x, y=y, width=mark.width * self.zoom)
        return replace(mark, x=x, y=y, size=mark.size * self.zoom)


def segment(
    x0: float, y0: float, x1: float, y1: float, colour: str = "ink", width: float = 0.7, dashed: bool = False
) -> Line:
    return Line(np.array([x0, x1], dtype=float), np.array([y0, y1], dtype=float), colour, width, dashed)


def thinned(points: Points, most: int = 6000) -> Points:
    """Leave out points of a page that lie under others. A large cloud keeps its outline and outliers."""
    keep = np.flatnonzero(np.isfinite(points.x + points.y))
    cell = points.size / 4
    while len(keep) > most and cell <= points.size:
        cells = np.floor(points.x[keep] / cell) * 1e6 + np.floor(points.y[keep] / cell)
        keep = keep[np.unique(cells, return_index=True)[1]]
        cell *= 2
    rows = None if points.rows is None else points.rows[keep]
    return replace(points, x=points.x[keep], y=points.y[keep], rows=rows)


def point_at(marks: Sequence[Mark], x: float, y: float, reach: float) -> tuple[Compounds, int] | None:
    """Return the compound whose point is nearest, if one is within reach."""
    found = None
    for mark in marks:
        if isinstance(mark, Points) and mark.compounds and mark.rows is not None and len(mark.rows):
            distances = np.nan_to_num(np.hypot(mark.x - x, mark.y - y), nan=np.inf)
            if distances[nearest := distances.argmin()] <= reach:
                reach, found = distances[nearest], (mark.compounds, int(mark.rows[nearest]))
    return found


def target_at(marks: Sequence[Mark], x: float, y: float) -> Target | None:
    """Return the target of the topmost box under a point."""
    for mark in reversed(marks):
        if isinstance(mark, Box) and mark.target and mark.x0 <= x <= mark.x1 and mark.y0 <= y <= mark.y1:
            return mark.target
    return None


def rows_within(marks: Sequence[Mark], area: Box) -> tuple[Ints, str]:
    """Return the compounds whose points or boxes ``area`` catches, and their part.

    A test set has rows of its own, so where both kinds are caught the more numerous wins.
    """
    caught: dict[bool, list[tuple[Ints, str]]] = {}
    for mark in marks:
        if isinstance(mark, Points) and mark.compounds and mark.rows is not None:
            inside = (mark.x >= area.x0) & (mark.x <= area.x1) & (mark.y >= area.y0) & (mark.y <= area.y1)
            rows, part = mark.rows[inside], mark.compounds.part
        elif isinstance(mark, Box) and mark.target and mark.target.rows is not None:
            if mark.x1 < area.x0 or mark.x0 > area.x1 or mark.y1 < area.y0 or mark.y0 > area.y1:
                continue
            rows, part = mark.target.rows, mark.target.part
        else:
            continue
        if len(rows):
            caught.setdefault(part == "test", []).append((rows, part))
    joined = [
        (np.unique(np.concatenate([rows for rows, _ in each])), each[-1][1]) for each in caught.values()
    ]
    return max(joined, key=lambda found: len(found[0]), default=(np.zeros(0, dtype=int), "training"))
