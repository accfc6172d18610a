"""Checks that hold for any laid-out page."""

from itertools import combinations

from leafwise.figures.lettering import text_width
from leafwise.figures.marks import Box, Text


def texts(page):
    return [mark.text for mark in page.marks if isinstance(mark, Text)]


def targets(marks):
    return [mark.target for mark in marks if isinstance(mark, Box) and mark.target]


def extent(text):
    length = text_width(text.text, text.size, text.bold)
    start, half = -length * {"left": 0, "centre": 0.5, "right": 1}[text.align], text.size * 0.45
    if text.upright:
        return text.x - half, text.y - start - length, text.x + half, text.y - start
    return text.x + start, text.y - half, text.x + start + length, text.y + half


def faults(page):
    """List the text that is too small, off the page, or on top of other text."""
    placed = [(mark, extent(mark)) for mark in page.marks if isinstance(mark, Text) and mark.text]
    found = [f"tiny: {mark.text}" for mark, _ in placed if mark.size < 5.99]
    found += [
        f"cropped: {mark.text}"
        for mark, (x0, y0, x1, y1) in placed
        if not (x0 >= 0 and y0 >= 0 and x1 <= page.width and y1 <= page.height)
    ]
    found += [
        f"overlap: {first.text} / {second.text}"
        for (first, a), (second, b) in combinations(placed, 2)
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    ]
    return found
