"""Ranges, ticks and bins that fall on round numbers."""

import math

import numpy as np

from leafwise.arrays import Floats
from leafwise.figures.lettering import number, text_width
from leafwise.figures.marks import SMALL_FONT, Axis


def span(*values: Floats | float, margin: float = 0.04) -> tuple[float, float]:
    """Return a range, never empty, that holds all the finite values with a margin."""
    joined = np.concatenate([np.ravel(each) for each in values]).astype(float)
    joined = joined[np.isfinite(joined)]
    low, high = (float(joined.min()), float(joined.max())) if len(joined) else (0.0, 1.0)
    if high - low <= 1e-9 * abs(high):
        half = abs(high) * 0.1 or 0.5
        return low - half, high + half
    return low - margin * (high - low), high + margin * (high - low)


def round_step(least: float) -> float:
    """Return the smallest of 1, 2, 5, 10, 20… (or their tenths) that is at least ``least``."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least * (1 - 1e-9))


def bin_edges(values: Floats, bins: int = 0) -> Floats:
    """Return the edges of about so many bins. Whole numbers in a short range get a bin each."""
    low, high = span(values, margin=0)
    bins = bins or int(np.clip(2 * len(values) ** (1 / 3), 6, 40))
    if high - low <= max(bins, 12) and np.all(values == np.round(values)):
        return np.arange(round(low) - 0.5, round(high) + 1)
    step = round_step((high - low) / bins / 1.4)
    return np.arange(math.floor(low / step), math.floor(high / step) + 2) * step


def bin_of(values: Floats, edges: Floats) -> np.ndarray:
    return np.clip(np.searchsorted(edges, values, side="right") - 1, 0, len(edges) - 2)


def ticks(axis: Axis, length: float, across: bool) -> list[tuple[float, str]]:
    """Return values and labels, as many as there is room for along ``length`` points."""
    if axis.ticks == "none":
        return []
    extent = axis.high - axis.low
    step = round_step(extent / min(max(length / 22, 5), 8))
    step = max(step, 1) if axis.ticks == "counts" else step
    while True:
        counts = range(math.ceil(axis.low / step - 1e-9), math.floor(axis.high / step + 1e-9) + 1)
        found = [(count * step, _label(count * step, step, axis)) for count in counts]
        found = [tick for tick in found if axis.ticks not in ("percent", "chance") or -1e-9 < tick[0] < 1.001]
        needed = max((text_width(label, SMALL_FONT) for _, label in found), default=0) + 5 if across else 9
        if len(found) < 2 or step / extent * length >= needed:
            return found
        step = round_step(step * 1.5)


def _label(value: float, step: float, axis: Axis) -> str:
    if axis.ticks == "percent":
        return f"{value * 100:g}%"
    last_place = math.floor(math.log10(step) + 1e-9)
    if -4 <= last_place < 5 and max(abs(axis.low), abs(axis.high)) < 1e7:
        comma = "," if axis.ticks == "counts" else ""
        return f"{value + 0.0:{comma}.{max(-last_place, 0)}f}".replace("-", "−")
    return number(value, math.floor(math.log10(abs(value)) + 1e-9) - last_place + 1) if value else "0"
