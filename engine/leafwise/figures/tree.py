"""A tree on paper. What does not fit on the first page continues as numbered subtrees."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from leafwise.explain.listing import rules_grid
from leafwise.figures.geometry import Transform
from leafwise.figures.layout import LEAST_SCALE, MARGIN, flow
from leafwise.figures.marks import POINTS_PER_MM, TWO_COLUMNS_MM, Drawing, Figure, Text
from leafwise.figures.tree_layout import Arrangement, TreeChart
from leafwise.models.tree import Tree
from leafwise.validation.run import Run

_PAGE_HEIGHT = 200 * POINTS_PER_MM
_HEADING = 18.0
_POSTER = 500 * POINTS_PER_MM


def tree_figures(
    run: Run,
    tree: Tree | None = None,
    width_mm: float = TWO_COLUMNS_MM,
    path: Sequence[int] = (),
    pages: int | None = 12,
) -> tuple[Figure, ...]:
    """Return the pages of a tree: by default the run's readable one, or nothing if it has none.

    ``path`` lights one compound's nodes. Branches beyond the last page stay folded, and captions say so.
    """
    tree = run.model.readable_tree() if tree is None else tree
    if tree is None:
        return ()
    first, *rest = tree_pages(TreeChart(run, tree), width_mm, path, pages)
    return replace(first, numbers=rules_grid(run, tree)), *rest


def shown_tree(chart: TreeChart, arrangement: Arrangement, path: Sequence[int] = ()) -> Figure:
    """Return a tree as one figure, as the window shows it, unless that would outgrow a poster."""
    if arrangement.width > _POSTER:
        arrangement = chart.fitting(_POSTER, _POSTER, within=arrangement.opened)
    drawings = (_drawn(chart, arrangement, {}, path),)
    return Figure(chart.name, (), _caption(chart), None, chart.cards.legend, TWO_COLUMNS_MM, drawings)


def tree_pages(
    chart: TreeChart,
    width_mm: float,
    path: Sequence[int] = (),
    pages: int | None = None,
    opened: Collection[int] | None = None,
) -> tuple[Figure, ...]:
    """Return up to so many pages, following only the splits that are ``opened``, if any are given."""
    tree, room = chart.tree, (width_mm * POINTS_PER_MM - 2 * MARGIN) / LEAST_SCALE
    sheets = list(islice(_sheets(_parts(chart, room, opened), room), pages))
    roots = dict.fromkeys(_root(part) for sheet in sheets for part in sheet)
    numbers = {root: number for number, root in enumerate(roots) if number}
    folded = {node for sheet in sheets for part in sheet for node in part.frames if tree.children[node]}
    folded -= {node for sheet in sheets for part in sheet for node in part.opened}
    figures: list[Figure] = []
    for sheet in sheets:
        first, last = (numbers.get(_root(part), 0) for part in (sheet[0], sheet[-1]))
        title, caption = chart.name, _caption(chart)
        if figures:
            which = f"subtree {first}" if first == last else f"subtrees {first} to {last}"
            title, caption = f"{title}, {which if first else 'further branches'}", "The tree, continued."
        if any(node in folded for part in sheet for node in part.frames):
            caption += (
                " A pile of cards with a count of leaves is a branch that is not drawn; the rules list it."
            )
        drawings = tuple(_drawn(chart, part, numbers, path) for part in sheet)
        if len(drawings) > 1:
            drawings = (flow(drawings, max(room, *(each.width for each in drawings)), centred=True),)
        figures.append(Figure(title, (), caption, None, chart.cards.legend, width_mm, drawings))
    return tuple(figures)


def _caption(chart: TreeChart) -> str:
    if chart.cards.classes:
        splits, leaves = (
            "the classes along its descriptor",
            "their classes, the one that is predicted and its share",
        )
    else:
        splits = "the endpoint against its descriptor, with the mean of each side in orange"
        leaves = "the distribution over the endpoint's whole range, and the mean"
    return (
        f"Each split shows {splits}; a dashed line is its threshold. Branches are as thick as "
        f"their share of the training compounds. Leaves show {leaves}. "
        "Far outliers are drawn at a plot's edge."
    )


def _root(part: Arrangement) -> int:
    return next(iter(part.frames))


def _parts(chart: TreeChart, room: float, opened: Collection[int] | None) -> Iterator[Arrangement]:
    """Yield the top of the tree, then the subtrees that it left folded, and so on."""
    roots = [0]
    for root in roots:
        runs: list[list[int]] = [[]]
        for child in chart.tree.children[root]:
            if len(runs[-1]) > 1 and chart.arrange({root}, root, [*runs[-1], child]).width > room:
                runs.append([])
            runs[-1].append(child)
        for branches in runs:
            part = chart.fitting(room, _PAGE_HEIGHT - _HEADING, root, branches, opened)
            yield part
            folded = (
                node for node in sorted(part.frames) if chart.tree.children[node] and node not in part.opened
            )
            roots += [node for node in folded if opened is None or node in opened]


def _sheets(parts: Iterator[Arrangement], room: float) -> Iterator[list[Arrangement]]:
    """Give the top of the tree a page of its own, and fill each later one with subtrees."""
    yield [next(parts)]
    sheet: list[Arrangement] = []
    for part in parts:
        outlines = [Drawing(each.width, each.height + _HEADING, ()) for each in (*sheet, part)]
        if sheet and flow(outlines, room, centred=True).height * LEAST_SCALE > _PAGE_HEIGHT:
            yield sheet
            sheet = []
        sheet.append(part)
    if sheet:
        yield sheet


def _drawn(chart: TreeChart, part: Arrangement, numbers: dict[int, int], path: Sequence[int]) -> Drawing:
    root = _root(part)
    edges = (
        chart.edge(part, node, "red" if node in path else "grey") for node in part.frames if node != root
    )
    marks = [mark for edge in edges for mark in edge]
    for node, frame in part.frames.items():
        card = chart.card(node, node in part.opened, f"Subtree {numbers[node]}" if node in numbers else "")
        marks += Transform(frame.x0, frame.y0)(card)
    if root in numbers:
        middle = (part.frames[root].x0 + part.frames[root].x1) / 2
        words = f"Subtree {numbers[root]} (n = {len(chart.nodes[root].rows):,})"
        marks.append(Text(middle, -6, words, colour="muted", bold=True))
    top = _HEADING if root in numbers else 1
    return Drawing(part.width, part.height + top, tuple(Transform(0, top)(marks)))
