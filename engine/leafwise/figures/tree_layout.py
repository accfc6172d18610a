"""Where the nodes of a tree go, how they are joined, and how much of a large tree fits on a page."""

from __future__ import annotations

import heapq
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Ints
from leafwise.explain.nodes import summarise_nodes
from leafwise.figures.lettering import text_width, wrap
from leafwise.figures.marks import SMALL_FONT, Box, Line, Mark, Target
from leafwise.figures.panels import SMALL_LINE, text_block
from leafwise.figures.tree_cards import LEAF_HEIGHT, LEAF_WIDTH, SPLIT_WIDTH, Cards
from leafwise.models.tree import Tree
from leafwise.validation.run import Run

_GAP = 5.0
_EDGE_HEIGHT = 20.0
_THICKEST = 9.0
#: Below the lowest cards, for the pile behind a folded one.
_FOOT = 6.0


@dataclass(frozen=True, eq=False)
class Arrangement:
    """The cards of the visible nodes, each parent before its children."""

    frames: dict[int, Box]
    opened: frozenset[int]
    width: float
    height: float


class TreeChart:
    """One tree with its compounds, ready to be arranged with any of its splits opened."""

    def __init__(self, run: Run, tree: Tree, name: str = "") -> None:
        self.name = name or f"The tree of {run.name}"
        self.nodes = summarise_nodes(run, tree)
        self.run, self.tree = run, tree
        self.cards = Cards(self.nodes)
        self.depths = np.zeros(len(tree), dtype=int)
        self.leaf_counts = (tree.leaf_numbers > 0).astype(int)
        parents = tree.parent.tolist()
        for node in range(1, len(tree)):
            self.depths[node] = self.depths[parents[node]] + 1
        for node in range(len(tree) - 1, 0, -1):
            self.leaf_counts[parents[node]] += self.leaf_counts[node]
        self._labels: dict[int, list[str]] = {}
        self._widths: dict[int, float] = {}
        self._overviews: dict[tuple[float, float], Arrangement] = {}

    def down_to(self, depth: int) -> frozenset[int]:
        """Return the splits to open to show ``depth`` levels below the root."""
        return frozenset(np.flatnonzero((self.depths < depth) & (self.tree.leaf_numbers == 0)).tolist())

    def overview(self, width: float, height: float) -> Arrangement:
        """Return as much of the top of the tree as fits. The last answer is remembered."""
        if (width, height) not in self._overviews:
            self._overviews = {(width, height): self.fitting(width, height)}
        return self._overviews[width, height]

    def fitting(
        self,
        width: float,
        height: float,
        root: int = 0,
        branches: Sequence[int] | None = None,
        within: Collection[int] | None = None,
        first: Collection[int] = (),
    ) -> Arrangement:
        """Open ``root`` and ``first``, then as many splits ``within`` as fit, the most populous first."""
        best = self.arrange({root, *first}, root, branches)
        if first:
            width, height = max(width, best.width), max(height, best.height)
        waiting = [(-len(self.nodes[node].rows), node) for node in best.frames.keys() - best.opened]
        heapq.heapify(waiting)
        while waiting:
            _, node = heapq.heappop(waiting)
            if self.tree.children[node] and (within is None or node in within):
                trial = self.arrange(best.opened | {node}, root, branches)
                if trial.width <= width and trial.height <= height:
                    best = trial
                    for child in self.tree.children[node]:
                        heapq.heappush(waiting, (-len(self.nodes[child].rows), child))
        return best

    def arrange(
        self, opened: Collection[int], root: int = 0, branches: Sequence[int] | None = None
    ) -> Arrangement:
        """Place each parent midway above its children, with subtrees as close as their outlines allow.

        ``branches`` are the children of ``root`` to show, where it has too many for one page.
        """
        below: dict[int, Sequence[int]] = {}
        order = [root]
        for node in order:
            below[node] = self.tree.children[node] if node in opened else ()
            if node == root and branches:
                below[node] = branches
            order += below[node]

        # An outline holds the left and right limits of each level, from the middle of the subtree's root.
        outlines: dict[int, list[tuple[float, float]]] = {}
        shifts = {root: 0.0}
        for node in reversed(order):
            joined: list[tuple[float, float]] = []
            for child in below[node]:
                outline = outlines.pop(child)
                overlaps = (ours[1] - theirs[0] + _GAP for ours, theirs in zip(joined, outline, strict=False))
                shift = shifts[child] = max(overlaps, default=0.0)
                for level, (left, right) in enumerate(outline):
                    joined[level : level + 1] = [
                        (joined[level][0] if level < len(joined) else left + shift, right + shift)
                    ]
            middle = shifts[below[node][-1]] / 2 if below[node] else 0.0
            for child in below[node]:
                shifts[child] -= middle
            label = 0 if node == root else self._label_width(node)
            half = max(SPLIT_WIDTH if below[node] else LEAF_WIDTH, label) / 2
            outlines[node] = [(-half, half), *((left - middle, right - middle) for left, right in joined)]

        heights = {node: self.cards.split_height(node) if below[node] else LEAF_HEIGHT for node in order}
        sizes = [(0.0, 0.0)] * len(outlines[root])
        for node, level in zip(order, (self.depths[order] - self.depths[root]).tolist(), strict=True):
            above = _EDGE_HEIGHT + len(self._label(node)) * SMALL_LINE if level else 0
            sizes[level] = max(sizes[level][0], above), max(sizes[level][1], heights[node])
        levels = np.array(sizes)
        tops = (levels.sum(axis=1).cumsum() - levels[:, 1]).tolist()
        left = min(left for left, _ in outlines[root])
        middles, frames = {root: -left}, {}
        for node in order:
            middles.update({child: middles[node] + shifts[child] for child in below[node]})
            half, top = (
                (SPLIT_WIDTH if below[node] else LEAF_WIDTH) / 2,
                tops[self.depths[node] - self.depths[root]],
            )
            frames[node] = Box(middles[node] - half, top, middles[node] + half, top + heights[node])
        width = max(right for _, right in outlines[root]) - left
        shown = frozenset(node for node in order if below[node])
        return Arrangement(frames, shown, width, float(levels.sum()) + _FOOT)

    def edge(self, arrangement: Arrangement, node: int, colour: str = "grey") -> list[Mark]:
        """Return the line into a node, as thick as its share of all compounds, and its condition."""
        parent = int(self.tree.parent[node])
        start, end = arrangement.frames[parent], arrangement.frames[node]
        siblings = [child for child in self.tree.children[parent] if child in arrangement.frames]
        widths = [self._thickness(child) for child in siblings]
        place = siblings.index(node)
        x0 = (start.x0 + start.x1) / 2 + sum(widths[:place]) + widths[place] / 2 - sum(widths) / 2
        x1, lines = (end.x0 + end.x1) / 2, self._label(node)
        label_top = end.y0 - len(lines) * SMALL_LINE - 2
        t = np.linspace(0, 1, 25)
        # A cubic curve that leaves and arrives vertically.
        x = x0 + (x1 - x0) * (3 * t**2 - 2 * t**3)
        y = start.y1 + (label_top - widths[place] / 2 - start.y1) * (1.8 * t - 2.4 * t**2 + 1.6 * t**3)
        half = self._label_width(node) / 2
        name = (
            self.run.dataset.descriptors[edge.descriptor].name if (edge := self.tree.conditions[node]) else ""
        )
        target = Target(f"{name} {self.nodes[node].edge}", node=node)
        return [
            Line(x, y, colour, widths[place]),
            Box(x1 - half, label_top, x1 + half, end.y0, target=target),
            *text_block(
                x1,
                (label_top + end.y0) / 2,
                lines,
                SMALL_FONT,
                "ink" if colour == "grey" else colour,
                colour != "grey",
            ),
        ]

    def card(self, node: int, opened: bool, heading: str = "") -> list[Mark]:
        """Return a node's marks. A folded split is headed by its number of leaves, or ``heading``."""
        if opened:
            return self.cards.split(node)
        folded_as = heading or f"{self.leaf_counts[node]:,} leaves"
        return self.cards.leaf(node, folded_as if self.tree.children[node] else "")

    def beside(self, arrangement: Arrangement, node: int, step: int) -> int:
        """Return the node to the right (1) or left (-1): the next end of a branch, or node of a level."""
        if node in arrangement.opened:
            row = sorted(other for other in arrangement.frames if self.depths[other] == self.depths[node])
        else:
            row = sorted(arrangement.frames.keys() - arrangement.opened)
        return row[min(max(row.index(node) + step, 0), len(row) - 1)]

    def passing(self, rows: Ints, part: str, nodes: Collection[int]) -> dict[int, int]:
        """Return how many of some compounds pass through each of ``nodes``."""
        if not len(rows):
            return {}
        chosen = np.zeros(rows.max() + 2, dtype=bool)
        chosen[rows] = True
        members = {
            node: self.nodes[node].test_rows if part == "test" else self.nodes[node].rows for node in nodes
        }
        return {node: int(chosen.take(each, mode="clip").sum()) for node, each in members.items()}

    def path_of(self, row: int, part: str) -> list[int]:
        """Return the nodes that one compound passes, from the root to its leaf."""
        path: list[int] = []
        below: Sequence[int] = [0]
        while found := [node for node, count in self.passing(np.array([row]), part, below).items() if count]:
            path.append(found[0])
            below = self.tree.children[found[0]]
        return path

    def _thickness(self, node: int) -> float:
        return max(_THICKEST * len(self.nodes[node].rows) / len(self.nodes[0].rows), 0.8)

    def _label(self, node: int) -> list[str]:
        if node not in self._labels:
            edge = self.nodes[node].tree.conditions[node]
            if edge and edge.levels:
                levels = self.run.dataset.descriptors[edge.descriptor].levels
                self._labels[node] = _listed([levels[level] for level in edge.levels], edge.missing)
            else:
                words = self.nodes[node].edge.replace(" -", " −")
                room = max(text_width(words.removesuffix(" or missing"), SMALL_FONT), LEAF_WIDTH)
                self._labels[node] = wrap(words, min(room, SPLIT_WIDTH), SMALL_FONT, 3)
        return self._labels[node]

    def _label_width(self, node: int) -> float:
        if node not in self._widths:
            self._widths[node] = max((text_width(line, SMALL_FONT) for line in self._label(node)), default=0)
        return self._widths[node]


def _listed(levels: list[str], missing: bool) -> list[str]:
    """Return the categories of a branch in up to three lines; those that do not fit are counted."""
    for count in range(min(len(levels), 20), 0, -1):
        more = f" and {len(levels) - count} more" * (count < len(levels))
        lines = wrap(
            ", ".join(levels[:count]) + more + " or missing" * missing, SPLIT_WIDTH - 16, SMALL_FONT, 3
        )
        if "…" not in lines[-1]:
            break
    return lines
