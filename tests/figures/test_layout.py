import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafwise.explain.compound import explain_compound
from leafwise.explain.dependence import partial_dependence
from leafwise.figures.axes import bin_edges, span, ticks
from leafwise.figures.catalogue import all_figures
from leafwise.figures.explanations import dependence_figure, waterfall_figure
from leafwise.figures.geometry import thinned
from leafwise.figures.layout import lay_out
from leafwise.figures.lettering import number, percent, text_width, wrap
from leafwise.figures.marks import POINTS_PER_MM, Axis, Points
from leafwise.figures.structures import structures_figure
from tests.figures import awkward
from tests.figures.pages import faults


@pytest.mark.parametrize("classes", [False, True])
def test_no_text_is_cropped_tiny_or_overlapping(classes):
    project = awkward.project(classes)
    run = project.runs[0]
    figures = [figure for _, figure in all_figures(project)]
    figures += [dependence_figure(run, partial_dependence(run, index)) for index in range(5)]
    figures += [waterfall_figure(run, explain_compound(run, run.dataset.X[[0]]))]
    figures += [structures_figure(run.dataset, np.arange(30))]
    for figure in figures:
        for size in ((figure.width_mm * POINTS_PER_MM, None), (241, None), (230, 150), (640, 400)):
            assert not faults(lay_out(figure, *size)), (figure.title, size)


@given(st.text(max_size=80), st.floats(20, 200), st.integers(1, 3))
def test_wrapped_text_fits_and_loses_nothing_unless_it_says_so(text, width, most):
    lines = wrap(text, width, lines=most)
    assert len(lines) <= most
    assert all(text_width(line) <= width + 0.01 for line in lines)
    if "…" not in "".join(lines):
        assert all(letter in "".join(lines) for letter in text if letter.isalnum())


def test_long_names_break_between_words_and_keep_both_ends():
    assert wrap("NumAromaticCarbocycles", 60) == ["NumAromatic", "Carbocycles"]
    (line,) = wrap("wing1_NumAromaticCarbocycles_2", 70, lines=1)
    assert line.startswith("wing1_") and line.endswith("s_2")


@given(st.floats(-1e30, 1e30), st.floats(-1e30, 1e30), st.floats(40, 600))
def test_ticks_are_distinct_and_say_their_values(a, b, length):
    axis = Axis("", *span(np.float32([a, b])))
    found = ticks(axis, length, across=True)
    assert len({label for _, label in found}) == len(found)
    for value, label in found:
        assert float(label.replace("−", "-")) == pytest.approx(value, abs=(axis.high - axis.low) * 1e-3)


def test_numbers_are_short_and_honest():
    written = [number(value) for value in (-2.314, 0, 1234.5, 0.00123, 8e162, 2.5e-7, np.nan)]
    assert written == ["−2.31", "0", "1234", "0.00123", "8e162", "2.5e−7", "–"]
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_whole_numbers_get_a_bin_each():
    assert bin_edges(np.array([0.0, 1, 1, 3])).tolist() == [-0.5, 0.5, 1.5, 2.5, 3.5]


def test_a_large_cloud_loses_only_points_that_lie_under_others():
    x, y = np.random.default_rng(0).normal(100, 20, (2, 41_127))
    x[-1], y[-1] = 400, 400
    kept = thinned(Points(x, y, size=2.2, rows=np.arange(len(x))))
    assert len(kept.x) <= 6000
    assert len(x) - 1 in kept.rows
    assert np.hypot(x[:300, None] - kept.x, y[:300, None] - kept.y).min(axis=1).max() < 2.2 * 1.5
