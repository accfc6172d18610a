"""Grouping the levels of categorical descriptors into branches, for many nodes at once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.methods.c50.entropy import ROUNDING, information, x_log_x
from leafwise.models.c50 import ranges
from leafwise.progress import Progress


@dataclass(slots=True)
class Groupings:
    """The best grouping of each run's levels."""

    gain: Floats
    split_information: Floats
    branches: Ints
    #: The levels of run ``r`` are ``bounds[r]:bounds[r + 1]`` of `group`.
    bounds: Ints
    #: The group that each level starts in, with the levels of the same class shares.
    group: Ints
    #: Shape (2, runs, steps): the group that took in another at each step, and that other.
    merges: Ints
    steps: Ints

    def branch_of_levels(self, run: int) -> Ints:
        group = self.group[self.bounds[run] : self.bounds[run + 1]].tolist()
        for kept, gone in self.merges[:, run, : self.steps[run]].T.tolist():
            group = [kept if one == gone else one for one in group]
        numbers: dict[int, int] = {}
        return np.array([numbers.setdefault(one, len(numbers)) for one in group])


def best_groupings(counts: Floats, lengths: Ints, totals: Floats, progress: Progress) -> Groupings:
    """Merge levels pair by pair, and keep the stage with the best penalised gain ratio.

    ``counts`` is classes × levels, run after run, with ``lengths`` levels in each. ``totals`` is the weight
    of each run's node, unknowns included.
    """
    runs = np.arange(len(lengths))
    run = runs.repeat(lengths)
    group, sizes = _alike(counts, run, lengths)
    width = max(int(sizes.max()), 2)
    summed = [np.bincount(run * width + group, one, len(runs) * width) for one in counts]
    groups = np.array(summed, dtype=np.float64).reshape(len(counts), len(runs), width)
    weights, known = np.add.reduce(groups), groups.sum(axis=2)
    gained = information(known) - information(groups).sum(axis=1)
    spread = x_log_x(totals) - x_log_x(totals - np.add.reduce(known)) - x_log_x(weights).sum(axis=1)

    merges, lost, pair = _merge(groups, sizes, progress)
    joined = pair[0] + pair[1]

    def stages(first: Floats, falls: Floats) -> Floats:
        return np.concatenate([first[:, None], -falls], axis=1).cumsum(axis=1)

    branches = sizes[:, None] - np.arange(width - 1)
    penalty = _log_partitions(1 << width.bit_length())[sizes[:, None], np.maximum(branches, 1)]
    gain = (stages(gained, lost) - penalty) / totals[:, None]
    split = stages(spread, x_log_x(joined) - x_log_x(pair).sum(axis=0)) / totals[:, None]
    allowed = branches >= 2
    ratio = np.where(allowed, gain / np.maximum(split, ROUNDING), -np.inf)
    step = ratio.argmax(axis=1)
    return Groupings(
        gain=np.where(allowed[runs, step], gain[runs, step], 0),
        split_information=split[runs, step],
        branches=sizes - step,
        bounds=np.concatenate([[0], lengths.cumsum()]),
        group=group,
        merges=merges,
        steps=step,
    )


def _alike(counts: Floats, run: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Number each run's levels so that those with the same class shares are one; count the numbers."""
    keys = np.concatenate([(counts[1:] / np.add.reduce(counts)).round(6), run[None]])
    order = np.lexsort(keys)
    keys = keys.take(order, axis=1)
    number = np.concatenate([[0], np.logical_or.reduce(keys[:, 1:] != keys[:, :-1]).cumsum()])
    ends = lengths.cumsum()
    number -= number[ends - lengths].repeat(lengths)
    group = np.empty_like(number)
    group[order] = number
    return group, number[ends - 1] + 1


def _merge(groups: Floats, sizes: Ints, progress: Progress) -> tuple[Ints, Floats, Floats]:
    """Merge each run down to two groups. Return each step's pair, lost information and pair of weights."""
    _, count, width = groups.shape
    merges = np.zeros((2, count, width - 2), dtype=np.intp)
    lost, pair = np.zeros((count, width - 2)), np.zeros((2, count, width - 2))
    if width == 2:
        return merges, lost, pair
    # Longest first, so that the runs still merging are always the first few.
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes > 2)]
    groups, sizes = groups.take(order, axis=1), sizes[order]
    own = information(groups)
    own[np.arange(width) >= sizes[:, None]] = -np.inf
    loss = np.full((len(order), width, width), np.inf)
    # Flat views and indices, because what follows is all overhead.
    flat, flat_own, rows = groups.reshape(len(groups), -1), own.ravel(), loss.reshape(-1, width)
    (later,) = np.isfinite(flat_own).nonzero()
    place = later % width
    earlier, later = ranges(later - place, place), later.repeat(place)
    rows[earlier, later % width] = rows[later, earlier % width] = (
        information(flat.take(earlier, axis=1) + flat.take(later, axis=1))
        - flat_own[earlier]
        - flat_own[later]
    )
    runs = np.arange(len(order))
    starts = runs * width
    pairs = np.zeros((width - 2, 2, len(order)), dtype=np.intp)
    costs, weights = np.zeros((width - 2, len(order))), np.zeros(pairs.shape)
    lives = (sizes > np.arange(2, width)[:, None]).sum(axis=1).tolist()
    for step, live in enumerate(lives):
        progress.check()
        run, chosen = runs[:live], pairs[step, :, :live]
        table = loss[:live].reshape(live, -1)
        best = table.argmin(axis=1)
        chosen[:] = np.divmod(best, width)
        both = chosen + starts[:live]
        kept, gone = both[0], both[1]
        taken = flat.take(both, axis=1)
        costs[step, :live] = cost = table[run, best]
        weights[step, :, :live] = np.add.reduce(taken)
        flat[:, kept] = joined = taken[:, 0] + taken[:, 1]
        merged = flat_own[kept] + flat_own[gone] + cost
        flat_own[both] = -np.inf
        fresh = information(groups[:, :live] + joined[:, :, None])
        fresh -= own[:live] + merged[:, None]
        flat_own[kept] = merged
        rows[kept] = loss[run, :, chosen[0]] = fresh
        rows[gone] = loss[run, :, chosen[1]] = np.inf
    merges[:, order], lost[order], pair[:, order] = (
        pairs.transpose(1, 2, 0),
        costs.T,
        weights.transpose(1, 2, 0),
    )
    return merges, lost, pair


@cache
def _log_partitions(size: int) -> Floats:
    """Return log2 of the Stirling numbers of the second kind, by [levels, groups], both below ``size``."""
    table = np.full((size, size), -np.inf)
    table[0, 0] = 0
    for levels in range(1, size):
        above = table[levels - 1]
        table[levels, 1:] = np.logaddexp2(np.log2(np.arange(1, size)) + above[1:], above[:-1])
    return np.maximum(table, 0)
