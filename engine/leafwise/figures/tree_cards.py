"""What each node of a tree looks like. A card's origin is its top left corner."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from leafwise.arrays import Floats, column
from leafwise.cached import cached_property
from leafwise.explain.nodes import NodeSummary
from leafwise.figures.axes import bin_of, span, ticks
from leafwise.figures.common import colour_scale, compounds_of, endpoint_label, histogram
from leafwise.figures.geometry import Transform, segment
from leafwise.figures.lettering import counted, elide, number, percent, text_width, wrap
from leafwise.figures.marks import SMALL_FONT, Axis, Box, Drawing, Key, Mark, Points, Target, Text
from leafwise.figures.palette import class_colours, ink_on, value_colour
from leafwise.figures.panels import LINE, SMALL_LINE, text_block
from leafwise.models.tree import Condition

SPLIT_WIDTH = 106.0
LEAF_WIDTH = 52.0
LEAF_HEIGHT = 58.0
_PLOT_HEIGHT = 36.0
_MOST_POINTS = 400


class Cards:
    """Draws the nodes of one tree, with all the leaves on one scale of the endpoint."""

    def __init__(self, nodes: Sequence[NodeSummary]) -> None:
        self.nodes, self.tree, self.dataset = nodes, nodes[0].tree, nodes[0].run.dataset
        self.classes = self.dataset.endpoint.classes
        self._colours = class_colours(len(self.classes), self.dataset.endpoint.positive)
        #: The rarest class lies on the axis, where it is easiest to see.
        self._stacking = np.argsort(nodes[0].counts, kind="stable").tolist() if self.classes else []
        self._y = span(self.dataset.y, margin=0.05)
        self._headings: dict[int, list[str]] = {}
        self._means = span(self.tree.value[:, 0], margin=0)

    @cached_property
    def legend(self) -> tuple[Key | Drawing, ...]:
        if self.classes:
            return tuple(
                Key(label, colour) for label, colour in zip(self.classes, self._colours, strict=True)
            )
        label = endpoint_label(self.dataset.endpoint, "Mean")
        return (colour_scale(label, number(self._means[0]), number(self._means[1]), value_colour),)

    def colour(self, node: int) -> str:
        value, (low, high) = self.nodes[node].value, self._means
        return self._colours[int(value)] if self.classes else value_colour((value - low) / (high - low))

    def split_height(self, node: int) -> float:
        return len(self._heading(node)) * LINE + _PLOT_HEIGHT + 17

    def leaf(self, node: int, folded_as: str = "") -> list[Mark]:
        """Return a leaf or, under another heading, a split with all that is below it folded away."""
        summary, fill, middle = self.nodes[node], self.colour(node), LEAF_WIDTH / 2
        behind = (4, 2) if folded_as else ()
        marks: list[Mark] = [
            Box(step, 10, LEAF_WIDTH - step, LEAF_HEIGHT + step, "card", "grey", radius=3) for step in behind
        ]
        heading = elide(folded_as or summary.title, LEAF_WIDTH - 2, SMALL_FONT, bold=True)
        outcome, size = self._outcome(summary)
        short = len(outcome) == 1 and text_width(outcome[0], bold=True) <= LEAF_WIDTH - 3
        area = Box(5, 15, LEAF_WIDTH - 5, 35 if short else 28)
        return [
            *marks,
            Box(0, 0, LEAF_WIDTH, LEAF_HEIGHT, "card", "grey", radius=3, target=self._target(node)),
            Box(0, 0, LEAF_WIDTH, 12, fill, radius=3),
            Box(0, 6, LEAF_WIDTH, 12, fill),
            Text(middle, 6, heading, SMALL_FONT, ink_on(fill), bold=True),
            *self._distribution(summary, area),
            segment(area.x0, area.y1, area.x1, area.y1, "grey", 0.5),
            *(
                text_block(middle, 42.5, outcome, bold=True)
                if short
                else text_block(middle, 38.5, outcome, SMALL_FONT)
            ),
            Text(middle, 51.5, size, SMALL_FONT, "muted"),
        ]

    def split(self, node: int) -> list[Mark]:
        """Return the endpoint against the descriptor that the node tests, with the thresholds marked."""
        heading, height = self._heading(node), self.split_height(node)
        frame = Box(0, 0, SPLIT_WIDTH, height, "card", "grey", radius=3, target=self._target(node))
        marks = [frame, *text_block(SPLIT_WIDTH / 2, 3 + len(heading) * LINE / 2, heading, bold=True)]
        scale = span(self.nodes[node].y, self.tree.value[list(self.tree.children[node]), 0], margin=0.07)
        labels = [] if self.classes else ticks(Axis("", *scale), _PLOT_HEIGHT, across=False)
        left = 6 + max((text_width(label, SMALL_FONT) for _, label in labels), default=0)
        area = Box(left, height - 12 - _PLOT_HEIGHT, SPLIT_WIDTH - 7, height - 12)
        to_card = Transform.onto(area, (0, 1), scale)
        marks += [Text(left - 2, to_card.y(y), label, SMALL_FONT, "muted", "right") for y, label in labels]
        by_branch = any(
            edge.operator == "in" or not np.isfinite(edge.threshold) for edge in self._edges(node)
        )
        marks += (self._by_branch if by_branch else self._by_value)(node, area, scale)
        return [*marks, segment(area.x0, area.y1, area.x1, area.y1, "grey", 0.5)]

    def _edges(self, node: int) -> list[Condition]:
        return [edge for child in self.tree.children[node] if (edge := self.tree.conditions[child])]

    def _name(self, node: int) -> str:
        return self.dataset.descriptors[self._edges(node)[0].descriptor].name

    def _heading(self, node: int) -> list[str]:
        if node not in self._headings:
            self._headings[node] = wrap(self._name(node), SPLIT_WIDTH - 6, lines=3, bold=True)
        return self._headings[node]

    def _target(self, node: int) -> Target:
        summary = self.nodes[node]
        lines = [f"{summary.title}: {counted(len(summary.rows))}, {summary.outcome}", *summary.rule]
        if summary.is_leaf:
            return Target("\n".join(lines + ["Too few compounds to trust."] * summary.too_small), node=node)
        return Target(
            "\n".join([*lines, f"Split by {self._name(node)}"]), node=node, explains=(self._name(node),)
        )

    def _outcome(self, summary: NodeSummary) -> tuple[list[str], str]:
        """Return the lines that give the mean or the class, and the one that counts the compounds."""
        count = len(summary.rows)
        size = f"n = {count:,}" + " (few)" * (summary.is_leaf and summary.too_small)
        if not self.classes:
            return [number(summary.value)], size
        name = self.classes[int(summary.value)]
        share = percent(summary.counts[int(summary.value)] / count) if count else ""
        # "1 96%" would read as one number.
        joint = ": " if share and name[-1:].isdigit() else " "
        if len(lines := wrap(f"{name}{joint}{share}", LEAF_WIDTH - 3, bold=True)) == 1:
            return lines, size
        size = f"{share} of {count:,}" if count else size
        if len(lines := wrap(name, LEAF_WIDTH - 3, bold=True)) == 1:
            return lines, size
        return wrap(name, LEAF_WIDTH - 3, SMALL_FONT), size

    def _distribution(self, summary: NodeSummary, area: Box) -> list[Mark]:
        if self.classes:
            counts, colours = summary.counts, self._colours
        else:
            counts = np.bincount(bin_of(summary.y, np.linspace(*self._y, 17)), minlength=16)
            colours = ["muted"] * len(counts)
        half = 0.36 if self.classes else 0.44
        bars: list[Mark] = [
            # A single compound still shows.
            Box(index - half, 0, index + half, max(counts[index] / counts.max(), 0.04), colours[index])
            for index in np.flatnonzero(counts).tolist()
        ]
        return Transform.onto(area, (-0.5, len(counts) - 0.5), (0, 1))(bars)

    def _by_value(self, node: int, area: Box, scale: tuple[float, float]) -> list[Mark]:
        edges, rows = self._edges(node), self.nodes[node].rows
        cuts = sorted({edge.threshold for edge in edges})
        x = column(self.dataset.X, edges[0].descriptor)[rows].astype(float)
        rows, x = rows[~np.isnan(x)], x[~np.isnan(x)]
        whole = bool(np.all(x == np.round(x)))
        # Between whole numbers, "≤ 2" parts the compounds at 2.5.
        cuts = [np.floor(cut) + 0.5 for cut in cuts] if whole else cuts
        low, high = _usual_range(x, cuts)
        x = x.clip(low, high)
        if self.classes:
            bins, y = _bins_around(cuts[0], low, high, whole), self.dataset.y[rows]
            bars, counts = histogram(
                bins, [(x[y == label], self._colours[label]) for label in self._stacking]
            )
            marks = [bar for bar in bars if isinstance(bar, Box) and bar.fill]
            extent = span(bins, np.array(cuts), margin=0)
            scale = (0.0, max(float(counts.sum(axis=0).max()), 1))
            to_card = Transform.onto(area, extent, scale)
            placed = to_card(marks)
        else:
            extent = span(low, high, np.array(cuts))
            to_card = Transform.onto(area, extent, scale)
            placed = to_card([self._dots(x, rows)])
            for edge, child in zip(edges, self.tree.children[node], strict=True):
                sides = (extent[0], cuts[0]) if edge.operator == "<=" else (cuts[-1], extent[1])
                placed += to_card([self._mean_line(child, *sides)])
        placed += to_card(segment(cut, scale[0], cut, scale[1], "ink", 0.8, dashed=True) for cut in cuts)
        axis = Axis("", *extent, ticks="counts" if whole else "numbers")
        for value, label in ticks(axis, area.x1 - area.x0, across=True):
            half = text_width(label, SMALL_FONT) / 2 + 1
            if half <= (place := to_card.x(value)) <= SPLIT_WIDTH - half:
                placed.append(Text(place, area.y1 + 2 + SMALL_LINE / 2, label, SMALL_FONT, "muted"))
                placed.append(segment(place, area.y1, place, area.y1 + 1.5, "grey", 0.5))
        return placed

    def _by_branch(self, node: int, area: Box, scale: tuple[float, float]) -> list[Mark]:
        """Return a strip of points, or a stacked bar, for each branch of a categorical split."""
        children = self.tree.children[node]
        tallest = max(len(self.nodes[child].rows) for child in children) or 1
        to_card = Transform.onto(area, (-0.5, len(children) - 0.5), (0, tallest) if self.classes else scale)
        marks: list[Mark] = []
        for place, (child, edge) in enumerate(zip(children, self._edges(node), strict=True)):
            summary = self.nodes[child]
            if self.classes:
                tops = summary.counts.cumsum()
                marks += [
                    Box(place - 0.35, top - count, place + 0.35, top, colour)
                    for top, count, colour in zip(tops, summary.counts, self._colours, strict=True)
                ]
            else:
                jitter = np.random.default_rng(0).uniform(-0.3, 0.3, len(summary.rows))
                marks += [
                    self._dots(place + jitter, summary.rows),
                    self._mean_line(child, place - 0.4, place + 0.4),
                ]
            words = summary.edge.replace("“", "").replace("”", "")
            labels = (words, counted(len(edge.levels), "kind"), "")
            label = next(
                each for each in labels if text_width(each, SMALL_FONT) <= max(to_card.across - 2, 0)
            )
            base, label = 0 if self.classes else scale[0], elide(label, SPLIT_WIDTH, SMALL_FONT)
            marks.append(Text(place, base, label, SMALL_FONT, "muted", offset=(0, 2 + SMALL_LINE / 2)))
        return to_card(marks)

    def _dots(self, x: Floats, rows: np.ndarray) -> Points:
        kept = np.random.default_rng(0).permutation(len(rows))[:_MOST_POINTS]
        size, opacity = (2.0, 0.45) if len(kept) > 100 else (2.5, 0.7)
        y = self.dataset.y[rows[kept]]
        return Points(
            x[kept], y, "blue", size, opacity, rows=rows[kept], compounds=compounds_of(self.dataset)
        )

    def _mean_line(self, node: int, start: float, end: float) -> Mark:
        return segment(start, self.nodes[node].value, end, self.nodes[node].value, "orange", 1.3)


def _usual_range(x: Floats, cuts: list[float]) -> tuple[float, float]:
    """Return the range of ``x``, less any tail so long that it would squeeze the rest against one side."""
    if not len(x):
        return cuts[0], cuts[-1]
    low, high = np.quantile(x, [0.05, 0.95], method="nearest")
    low, high = min(low, cuts[0]), max(high, cuts[-1])
    room = 0.75 * (high - low) or np.inf
    near = x[(x >= low - room) & (x <= high + room)]
    return float(near.min()), float(near.max())


def _bins_around(cut: float, low: float, high: float, whole: bool) -> Floats:
    """Return the edges of bins, one of which is the threshold, so that no bar lies on both its sides."""
    low, high = span(low, high, cut, margin=0.01)
    step = np.ceil((high - low) / 18) if whole else (high - low) / 18
    return cut + step * np.arange(np.floor((low - cut) / step), np.ceil((high - cut) / step) + 1)
