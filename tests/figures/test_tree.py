from itertools import combinations

import numpy as np
import pytest

from leafwise.figures.layout import lay_out
from leafwise.figures.marks import POINTS_PER_MM, Line, Points
from leafwise.figures.tree import tree_figures
from leafwise.figures.tree_layout import TreeChart
from leafwise.models.tree import Condition, Tree
from tests.figures import awkward
from tests.figures.pages import faults, texts


@pytest.fixture(scope="module")
def run():
    return awkward.project().runs[1]


@pytest.fixture(scope="module")
def chart(run):
    return TreeChart(run, run.model.readable_tree())


def pages_of(figures):
    return [lay_out(figure, figure.width_mm * POINTS_PER_MM) for figure in figures]


def test_cards_never_overlap_and_leaves_keep_their_order(chart):
    arrangement = chart.arrange(chart.down_to(99))
    frames = arrangement.frames
    assert len(frames) == len(chart.tree) > 25
    for a, b in combinations(frames.values(), 2):
        assert a.x1 < b.x0 or b.x1 < a.x0 or a.y1 < b.y0 or b.y1 < a.y0
    assert all(box.x0 >= -1e-6 and box.x1 <= arrangement.width + 1e-6 for box in frames.values())
    for children in chart.tree.children:
        assert list(children) == sorted(children, key=lambda child: frames[child].x0)


def test_edges_are_as_thick_as_their_share(chart):
    arrangement, children = chart.arrange({0}), chart.tree.children[0]
    widths = [chart.edge(arrangement, child)[0].width for child in children]
    assert widths[0] / widths[1] == pytest.approx(
        len(chart.nodes[children[0]].rows) / len(chart.nodes[children[1]].rows)
    )


def test_the_dashed_threshold_parts_the_points_as_the_tree_does(chart):
    numeric = [
        node
        for node, below in enumerate(chart.tree.children)
        if below and chart.tree.conditions[below[0]].operator == "<="
    ]
    assert numeric
    for node in numeric:
        card = chart.card(node, opened=True)
        (points,) = (mark for mark in card if isinstance(mark, Points))
        (cut,) = (mark for mark in card if isinstance(mark, Line) and mark.dashed)
        assert np.array_equal(
            points.x <= cut.x[0], np.isin(points.rows, chart.nodes[chart.tree.children[node][0]].rows)
        )


def test_a_large_tree_opens_only_as_far_as_fits(chart):
    arrangement = chart.fitting(500, 400)
    assert arrangement.width <= 500 and arrangement.height <= 400
    assert 3 < len(arrangement.frames) < len(chart.tree)


@pytest.mark.parametrize("width_mm", [85, 170])
def test_a_large_tree_continues_until_every_leaf_is_drawn_once(run, chart, width_mm):
    pages = pages_of(tree_figures(run, width_mm=width_mm, pages=None))
    words = [text for page in pages for text in texts(page)]
    assert len(pages) > 1
    assert sorted(word for word in words if word.startswith("Leaf ")) == sorted(
        f"Leaf {number + 1}" for number in range(len(chart.tree.leaves))
    )
    named = [word for word in words if word.startswith("Subtree")]
    assert sorted(word for word in named if "(" not in word) == sorted(
        word.split(" (")[0] for word in named if "(" in word
    )
    for page in pages:
        assert page.width == pytest.approx(width_mm * POINTS_PER_MM) and page.height < 225 * POINTS_PER_MM
        assert not faults(page)


def test_branches_beyond_the_last_page_are_owned_up_to(run):
    (figure,) = tree_figures(run, width_mm=85, pages=1)
    assert "not drawn" in figure.caption
    assert not any(text.startswith("Subtree") for text in texts(*pages_of([figure])))


def test_a_split_with_more_branches_than_fit_continues_too(run):
    edges = tuple(Condition(4, "in", levels=(level,), missing=not level) for level in range(6))
    tree = Tree(np.array([-1, *[0] * 6]), (None, *edges), np.arange(7.0)[:, None])
    pages = pages_of(tree_figures(run, tree, width_mm=70))
    assert len(pages) == 2 and not any(map(faults, pages))
    assert {"トルエン", "=1+1", "Leaf 6"} <= {text for page in pages for text in texts(page)}


def test_a_tree_of_one_leaf_and_a_model_with_no_tree(run, regression_project):
    stump = Tree(np.array([-1]), (None,), np.ones((1, 1)))
    assert f"n = {len(run.dataset)}" in texts(*pages_of(tree_figures(run, stump)))
    assert tree_figures(regression_project.runs[1]) == ()


def test_a_path_is_lit(run, chart):
    path = chart.tree.path(chart.tree.leaves[-1])
    drawings = [drawing for figure in tree_figures(run, path=path) for drawing in figure.drawings]
    lit = [
        mark
        for drawing in drawings
        for mark in drawing.marks
        if isinstance(mark, Line) and mark.colour == "red"
    ]
    assert len(lit) == len(path) - 1
