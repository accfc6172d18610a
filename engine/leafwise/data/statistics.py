"""Each descriptor's statistics, with its place in the F and chi-square ranking."""

import numpy as np

from leafwise.arrays import dense
from leafwise.data.dataset import Dataset
from leafwise.data.screening import relevance
from leafwise.tabular import Cell, Grid

#: What each column of `column_statistics` means.
HEADINGS = {
    "Descriptor": "The name of the descriptor.",
    "Missing": "How many compounds have no value.",
    "Distinct": "How many different values there are.",
    "Minimum": "The lowest value.",
    "Median": "The middle value.",
    "Mean": "The average value.",
    "Maximum": "The highest value.",
    "SD": "The standard deviation.",
    "Test": "F, or chi-square for categories, flags and small counts against classes.",
    "Statistic": "The value of F or G²; larger means a stronger link with the endpoint.",
    "1 − p": "Near 1, the link with the endpoint is unlikely to be chance.",
    "Rank": "1 is the descriptor that, alone, goes most clearly with the endpoint.",
}
_BLOCK = 256


def column_statistics(dataset: Dataset) -> Grid:
    """Return a row for each descriptor, in the dataset's order."""
    levels = np.array([len(descriptor.levels) for descriptor in dataset.descriptors])
    found = relevance(dataset.X, dataset.y, levels, len(dataset.endpoint.classes))
    rank = {int(index): place for place, index in enumerate(found.ranking, 1)}
    rows: list[list[Cell]] = []
    for start in range(0, len(levels), _BLOCK):
        for index, values in enumerate(dense(dataset.X[:, start : start + _BLOCK]).T, start):
            known = np.sort(values[~np.isnan(values)])
            summary: list[Cell] = [None] * 5
            if len(known) and not levels[index]:
                exact = known.astype(float)
                spread = float(exact.std(ddof=1)) if len(known) > 1 else None
                summary = [known[0], np.median(known), float(exact.mean()), known[-1], spread]
            test: list[Cell] = [None] * 4
            if index in rank:
                name = "Chi-square" if found.is_chi_square[index] else "F"
                test = [name, float(found.statistic[index]), float(found.importance[index]), rank[index]]
            counts = len(values) - len(known), len(np.unique(known))
            rows.append([dataset.descriptors[index].name, *counts, *summary, *test])
    return Grid("Descriptor statistics", tuple(HEADINGS), rows)
