"""Choosing each node's test by gain ratio."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Bools, Floats, Ints
from leafwise.methods.c50.entropy import ROUNDING, information, x_log_x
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
    length: Ints
    #: The length without the cell of missing values.
    distinct: Ints
    node: Ints
    #: The node's weight.
    total: Floats
    gain: Floats
    split_information: Floats
    branches: Ints


def choose_tests(training: Training, tally: Tally, totals: Floats) -> dict[int, Test]:
    """Return the test of each node that has a worthwhile one. ``totals`` is classes × nodes."""
    if not len(tally.bin):
        return {}
    bins = training.bins
    start, length = tally.edges[:-1], tally.edges[1:] - tally.edges[:-1]
    node = np.arange(totals.shape[1]).repeat(tally.bounds[1:] - tally.bounds[:-1])
    descriptor = bins.descriptor[tally.bin[start]]
    distinct = length - bins.missing[tally.bin[start + length - 1]]
    weight = np.add.reduce(totals)
    count = len(start)
    runs = _Runs(
        start, length, distinct, node, weight[node], np.zeros(count), np.ones(count), np.full(count, 2)
    )

    levels = bins.levels[descriptor]
    thresholds = _cut(training, tally, runs, totals, levels == 0)
    grouped = ((levels > 0) & (distinct > 1)).nonzero()[0]
    if len(grouped):
        counts = tally.weights.take(ranges(start[grouped], distinct[grouped]), axis=1)
        groupings = best_groupings(counts, distinct[grouped], runs.total[grouped], training.progress)
        lightest = np.minimum.reduceat(np.add.reduce(counts), groupings.bounds[:-1])
        allowed = (levels[grouped] > 2) | (lightest >= training.min_leaf - ROUNDING)
        runs.gain[grouped] = groupings.gain * allowed
        runs.split_information[grouped] = groupings.split_information
        runs.branches[grouped] = groupings.branches

    tests = {}
    for index, run in _winners(training, runs, weight).items():
        routes, branches = None, int(runs.branches[run])
        if levels[run]:
            present = bins.value[tally.bin[start[run] :][: distinct[run]]].astype(np.intp)
            routes = np.full(levels[run], branches)
            routes[present] = groupings.branch_of_levels(int(grouped.searchsorted(run)))
            branches += len(present) < len(routes)
        tests[index] = Test(int(descriptor[run]), branches, float(thresholds[run]), routes)
    return tests


def _cut(training: Training, tally: Tally, runs: _Runs, totals: Floats, numeric: Bools) -> Floats:
    """Score the highest-gain cut of each numeric run, and return the thresholds."""
    thresholds = np.zeros(len(runs.start))
    # Sums run on through all cells, so each run subtracts what came before it.
    summed = np.empty((len(totals), len(tally.bin) + 1))
    summed[:, 0] = 0
    tally.weights.cumsum(axis=1, out=summed[:, 1:])
    weight = np.add.reduce(summed)
    ends = runs.start + runs.distinct
    before, after = weight[runs.start], weight[ends]
    least = np.maximum(np.minimum((after - before) * (0.1 / len(totals)), 25), training.min_leaf) - ROUNDING
    first = weight.searchsorted(before + least)
    cuts = weight.searchsorted(after - least, "right") - first
    open_ = (numeric & (cuts > 0)).nonzero()[0]
    if not len(open_):
        return thresholds

    first, cuts, start, ends = first[open_], cuts[open_], runs.start[open_], ends[open_]
    lowest, highest = summed.take(start, axis=1), summed.take(ends, axis=1)
    above = _candidates(tally.weights, first, cuts)
    offsets = above.searchsorted(first)
    tried = above.searchsorted(first + cuts) - offsets
    sides = np.empty((len(totals), 2, len(above)))
    left = summed.take(above, axis=1)
    np.subtract(left, lowest.repeat(tried, axis=1), out=sides[:, 0])
    np.subtract(highest.repeat(tried, axis=1), left, out=sides[:, 1])
    remaining = np.add.reduce(information(sides))
    best = np.minimum.reduceat(remaining, offsets)
    tied = (remaining <= (best + ROUNDING).repeat(tried)).nonzero()[0]
    cell = above[tied[tied.searchsorted(offsets)]]

    low, high, smallest, largest = training.bins.value[tally.bin[np.array([cell - 1, cell, start, ends - 1])]]
    penalty = np.log2(np.minimum(cuts, (largest - smallest) / (high - low)))
    total, at = runs.total[open_], weight[cell]
    before, after = before[open_], after[open_]
    runs.gain[open_] = (information(highest - lowest) - best - penalty) / total
    parts = np.array([at - before, after - at, total - (after - before)])
    runs.split_information[open_] = (x_log_x(total) - np.add.reduce(x_log_x(parts))) / total
    thresholds[open_] = (low + high) / 2
    return thresholds


def _candidates(weights: Floats, first: Ints, cuts: Ints) -> Ints:
    """Return the cells just above the admissible cuts, of which each run has ``cuts`` from ``first`` on.

    Entropy is concave, so the best cut never lies inside a stretch of one class, unless it is an outermost.
    """
    edges = np.zeros(2 * len(first) + 1, dtype=np.intp)
    edges[1::2], edges[2::2] = first, first + cuts
    wanted = (np.arange(len(edges) - 1) & 1).astype(bool).repeat(edges[1:] - edges[:-1])
    present = weights[:, : len(wanted)] > ROUNDING
    beside = present[:, 1:] | present[:, :-1]
    seen, mixed = beside[0], np.zeros(len(wanted) - 1, dtype=bool)
    for one in beside[1:]:
        mixed |= seen & one
        seen |= one
    wanted[1:] &= mixed
    wanted[first] = wanted[edges[2::2] - 1] = True
    return wanted.nonzero()[0]


def _winners(training: Training, runs: _Runs, weight: Floats) -> dict[int, int]:
    """Return, by node, the run with the best gain ratio among those with enough gain."""
    useful = (runs.gain >= LEAST_GAIN).nonzero()[0]
    node, gain = runs.node[useful], runs.gain[useful]
    count = np.maximum(np.bincount(node, minlength=len(weight)), 1)
    # Small samples ask for the mean gain, large ones for the cost of naming the descriptor.
    large = min(max((len(training.y) // training.classes - 500) / 500, 0), 1)
    needed = (1 - large) * np.bincount(node, gain, len(weight)) / count + 0.9 * large * np.log2(
        count
    ) / weight
    ratio = np.where(gain >= CLOSE * needed[node], gain / runs.split_information[useful], -1)
    top = np.zeros(len(weight))
    np.maximum.at(top, node, ratio)
    near = (ratio >= 0.99 * top[node]).nonzero()[0]

    best: dict[int, tuple[int, float, int, float]] = {}
    columns = node[near], useful[near], ratio[near], runs.branches[useful[near]], gain[near]
    for index, run, its_ratio, its_branches, its_gain in zip(*(one.tolist() for one in columns), strict=True):
        _, best_ratio, branches, best_gain = best.get(index, (0, 0.0, 0, 0.0))
        simpler = its_branches < branches or (its_branches == branches and its_gain > best_gain + ROUNDING)
        if its_ratio > best_ratio + ROUNDING or (its_ratio > CLOSE * best_ratio and simpler):
            best[index] = run, its_ratio, its_branches, its_gain
    return {index: found[0] for index, found in best.items()}
