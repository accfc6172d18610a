"""Choosing each node's test by gain ratio."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.methods.c50.entropy import ROUNDING, x_log_x
from leafwise.methods.c50.nodes import Test, Training
from leafwise.methods.c50.subsets import best_groupings
from leafwise.methods.c50.tally import Tally
from leafwise.models.c50 import ranges

LEAST_GAIN = 1e-4
#: Gains and ratios within this factor of each other count as close.
CLOSE = 0.999


@dataclass(slots=True)
class _Runs:
    """The tally's runs, each one descriptor at one node, and the best test found in each."""

    start: Ints
    #: One past the last cell of a known value.
    end: Ints
    node: Ints
    #: The node's weight.
    total: Floats
    gain: Floats
    split_information: Floats
    threshold: Floats
    #: How many more than two.
    extra_branches: Floats


def choose_tests(training: Training, tally: Tally, totals: Floats) -> dict[int, Test]:
    """Return the test of each node that has a worthwhile one. ``totals`` is classes × nodes."""
    if not len(tally.bin):
        return {}
    bins = training.bins
    edges = tally.begins.nonzero()[0]
    start, end = edges[:-1], edges[1:]
    if any(bins.gaps):
        end = end - bins.missing[tally.bin[end - 1]]
    node = np.array(tally.firsts[1:]).searchsorted(start, "right")
    descriptor, weight = bins.descriptor[tally.bin[start]], np.add.reduce(totals)
    runs = _Runs(start, end, node, weight[node], *np.zeros((4, len(start))))

    levels = bins.levels[descriptor]
    _cut(training, tally, runs, levels)
    grouped = ((levels > 0) & (end - start > 1)).nonzero()[0] if bins.has_levels else start[:0]
    if len(grouped):
        distinct = end[grouped] - start[grouped]
        counts = tally.weights.take(ranges(start[grouped], distinct), axis=1)
        groupings = best_groupings(counts, distinct, runs.total[grouped], training.progress)
        lightest = np.minimum.reduceat(np.add.reduce(counts), groupings.bounds[:-1])
        allowed = (levels[grouped] > 2) | (lightest >= training.min_leaf - ROUNDING)
        runs.gain[grouped] = groupings.gain * allowed
        runs.split_information[grouped] = groupings.split_information
        runs.extra_branches[grouped] = groupings.branches - 2

    tests = {}
    for index, run in _winners(training, runs, weight).items():
        routes, branches = None, 2 + int(runs.extra_branches.item(run))
        if levels.item(run):
            present = bins.value[tally.bin[start[run] : end[run]]].astype(np.intp)
            routes = np.full(levels[run], branches)
            routes[present] = groupings.branch_of_levels(int(grouped.searchsorted(run)))
            branches += len(present) < len(routes)
        tests[index] = Test(descriptor.item(run), branches, runs.threshold.item(run), routes)
    return tests


def _cut(training: Training, tally: Tally, runs: _Runs, levels: Ints) -> None:
    """Score the highest-gain cut of each numeric run."""
    classes = training.classes
    # A row for each class, then their total. Sums run on through all cells, so a run subtracts its start.
    summed = np.empty((classes + 1, len(tally.bin) + 1))
    summed[:, 0] = 0
    tally.weights.cumsum(axis=1, out=summed[:-1, 1:])
    weight = np.add.reduce(summed[:-1], out=summed[-1])
    before, after = weight[runs.start], weight[runs.end]
    least = np.maximum(np.minimum((after - before) * (0.1 / classes), 25.0), training.min_leaf) - ROUNDING
    first, stop = weight.searchsorted(before + least), weight.searchsorted(after - least, "right")
    is_open = stop > first
    open_ = (is_open & (levels == 0) if training.bins.has_levels else is_open).nonzero()[0]
    if not len(open_):
        return

    first, stop, start, end = first[open_], stop[open_], runs.start[open_], runs.end[open_]
    lowest, highest = summed.take(start, axis=1), summed.take(end, axis=1)
    above, tried = _candidates(tally.weights, first, stop)
    offsets = tried.cumsum() - tried
    sides = np.empty((2, classes + 1, len(above)))
    left = summed.take(above, axis=1)
    np.subtract(left, lowest.repeat(tried, axis=1), out=sides[0])
    np.subtract(highest.repeat(tried, axis=1), left, out=sides[1])
    terms = x_log_x(sides)
    terms = terms[0] + terms[1]
    remaining = terms[-1] - np.add.reduce(terms[:-1])
    best = np.minimum.reduceat(remaining, offsets)
    tied = (remaining <= (best + ROUNDING).repeat(tried)).nonzero()[0]
    chosen = tied[tied.searchsorted(offsets)]

    cell, value, bin_ = above[chosen], training.bins.value, tally.bin
    low, high, span = value[bin_[cell - 1]], value[bin_[cell]], value[bin_[end - 1]] - value[bin_[start]]
    penalty = np.log2(np.minimum(stop - first, span / (high - low)))
    total, known = runs.total[open_], highest - lowest
    whole = x_log_x(np.concatenate([known, [total, total - known[-1]]]))
    runs.gain[open_] = (whole[classes] - np.add.reduce(whole[:classes]) - best - penalty) / total
    runs.split_information[open_] = (whole[-2] - whole[-1] - terms[-1][chosen]) / total
    runs.threshold[open_] = (low + high) * 0.5


def _candidates(weights: Floats, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Return the cells just above the cuts worth trying, of those from ``first`` to ``stop``, and how many.

    Entropy is concave, so the best cut never lies inside a stretch of one class, unless it is an outermost.
    """
    present = weights > ROUNDING
    beside = present[:, 1:] | present[:, :-1]
    wanted = np.zeros(weights.shape[1], dtype=bool)
    seen, mixed = beside[0], wanted[1:]
    for one in beside[1:]:
        mixed |= seen & one
        seen |= one
    wanted[first] = wanted[stop - 1] = True
    cells = wanted.nonzero()[0]
    place = cells.searchsorted(first)
    tried = cells.searchsorted(stop) - place
    return cells.take(ranges(place, tried)), tried


def _winners(training: Training, runs: _Runs, weight: Floats) -> dict[int, int]:
    """Return, by node, the run with the best gain ratio among those with enough gain."""
    useful = (runs.gain >= LEAST_GAIN).nonzero()[0]
    node, gain = runs.node[useful], runs.gain[useful]
    # Small samples ask for the mean gain, large ones for the cost of naming the descriptor.
    large = min(max((len(training.y) // training.classes - 500) / 500, 0), 1)
    count = np.bincount(node)[node]
    needed = np.bincount(node, gain)[node] / count
    if large:
        needed = (1 - large) * needed + 0.9 * large * np.log2(count) / weight[node]
    ratio = gain / runs.split_information[useful]
    ratio[gain < CLOSE * needed] = -1
    top = np.zeros(len(weight))
    np.maximum.at(top, node, ratio)
    near = (ratio >= 0.99 * top[node]).nonzero()[0]
    useful = useful[near]

    best: dict[int, tuple[int, float, float, float]] = {}
    columns = node[near], useful, ratio[near], runs.extra_branches[useful], gain[near]
    for index, run, its_ratio, its_branches, its_gain in zip(*[one.tolist() for one in columns], strict=True):
        _, best_ratio, branches, best_gain = best.get(index, (0, 0.0, -2, 0.0))
        simpler = its_branches < branches or (its_branches == branches and its_gain > best_gain + ROUNDING)
        if its_ratio > best_ratio + ROUNDING or (its_ratio > CLOSE * best_ratio and simpler):
            best[index] = run, its_ratio, its_branches, its_gain
    return {index: found[0] for index, found in best.items()}
