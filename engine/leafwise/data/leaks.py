"""Finding a column that, alone, all but gives the endpoint away."""

import math
from typing import Literal, NamedTuple

import numpy as np

from leafwise.arrays import Floats, Ints

#: The AUC or R² from which a column is set aside.
GIVES_AWAY = 0.97
#: The accepted chance that any honest column of a table reaches that by luck.
_FALSE_ALARM = 0.01
_MOST_ROWS = 4000
_MOST_BINS = 32
_MOST_CUTS = 6


class Leak(NamedTuple):
    score: float
    #: By the column's values, by where it is blank, or by being the endpoint cut into classes.
    kind: Literal["values", "missing", "cut"]


class LeakCheck:
    """Scores columns against one endpoint.

    Two scores are tried. Ranks need no fitting, and catch any rising or falling function of the endpoint.
    Means within bins of the column, with each row left out in turn, catch categories and other shapes.
    """

    def __init__(self, y: Floats, is_classes: bool, groups: Ints, columns: int) -> None:
        # Copies of a row would predict each other, and would pass for more evidence than they are.
        _, rows = np.unique(np.column_stack([groups, y]), axis=0, return_index=True)
        rows = np.random.default_rng(0).permutation(rows)
        if is_classes:
            # Rare classes are kept whole, and each row of a common one then stands for several.
            each, sizes = np.unique(y[rows], return_counts=True)
            most = _MOST_ROWS // len(each)
            rows = np.concatenate([rows[y[rows] == label][:most] for label in each])
            self._class_weights = np.ones(int(each.max()) + 1)
            self._class_weights[each.astype(int)] = np.maximum(sizes / most, 1)
        self._rows = rows[:_MOST_ROWS]
        self._y = y[self._rows]
        self._y_ranks = _ranks(self._y)
        self._is_classes = is_classes
        self._columns = max(columns, 1)
        self._log_limit = math.log(_FALSE_ALARM / self._columns)

    def leak(self, values: Floats, is_categorical: bool) -> Leak | None:
        """Return the leak in a column, given its value in every row, or None if it is honest."""
        x = values[self._rows]
        known = ~np.isnan(x)
        count = int(known.sum())
        if 0 < count < len(x) and (score := self._by_bins(known.astype(int), self._y)):
            return Leak(score, "missing")
        if count < min(20, len(x) / 2) or x[known].min() == x[known].max():
            return None
        x, y = x[known], self._y[known]
        if is_categorical:
            score = self._by_bins(x.astype(int), y)
        else:
            ranks = _ranks(x)
            bins = (ranks * min(max(count // 8, 2), _MOST_BINS) / count).astype(int)
            score = self._by_ranks(ranks, y) or self._by_bins(bins, y)
        return Leak(score, "values") if score else None

    def cut_from_endpoint(self, values: Floats) -> Leak | None:
        """Return the leak in a column of a few classes that a numeric endpoint all but decides."""
        x = values[self._rows]
        known = ~np.isnan(x)
        labels, classes = np.unique(x[known], return_inverse=True)
        if not 2 <= len(labels) <= _MOST_CUTS:
            return None
        reverse = LeakCheck(classes.astype(float), True, np.arange(len(classes)), 1).leak(
            self._y[known], False
        )
        return reverse and Leak(reverse.score, "cut")

    def _by_ranks(self, ranks: Floats, y: Floats) -> float:
        if self._is_classes:
            _, level = np.unique(ranks, return_inverse=True)
            table = _cross_table(level, y)
            table *= self._class_weights[: table.shape[1]]
            below = table.cumsum(axis=0) - table / 2
            wins, pairs = table.T @ below, np.outer(table.sum(axis=0), table.sum(axis=0))
            upper = np.triu_indices(len(pairs), 1)
            return self._trusted(np.maximum(wins, pairs - wins)[upper].sum(), pairs[upper].sum(), y)
        a, b = ranks - ranks.mean(), self._y_ranks if len(y) == len(self._y) else _ranks(y)
        b = b - b.mean()
        return self._trusted((a @ b) ** 2, (a @ a) * (b @ b), y)

    def _by_bins(self, bins: Ints, y: Floats) -> float:
        if self._is_classes:
            table = _cross_table(bins, y)
            sizes = table.sum(axis=1, keepdims=True)
            others, prior = sizes - table, table.sum(axis=0) / len(y)
            # A row's score is its class's share among the other rows of its bin, drawn a little to the prior.
            inside, outside = ((table - own + prior) / np.maximum(sizes, 1) for own in (1, 0))
            order = (inside[:, None] > outside) + (inside[:, None] == outside) / 2
            wins = np.einsum("ic,jc,ijc->", table, others, order)
            return self._trusted(wins, table.sum(axis=0) @ others.sum(axis=0), y)
        y = y - y.mean()
        rest = np.bincount(bins)[bins] - 1
        predicted = (np.bincount(bins, y)[bins] - y) / np.maximum(rest, 1)
        return self._trusted(y @ y - (y - predicted) @ (y - predicted), y @ y, y)

    def _trusted(self, part: float, whole: float, y: Floats) -> float:
        """Return the score ``part / whole`` if it is high enough and beyond luck, and otherwise 0."""
        if whole <= 0 or part / whole < GIVES_AWAY:
            return 0.0
        score = min(float(part / whole), 1.0)
        n, commonest = len(y), int(np.unique(y, return_counts=True)[1].max())
        # No order of the rows is rarer than one of the ways to place those that differ from the commonest.
        log_orders = math.lgamma(n + 1) - math.lgamma(commonest + 1)
        if self._is_classes:
            log_orders -= math.lgamma(n - commonest + 1)
            pairs = commonest * (n - commonest)
            # Orders with at most u wrong pairs number less than exp(π√(2u/3)), as partitions do.
            by_counting = math.pi * math.sqrt(2 * (1 - score) * pairs / 3) - log_orders
            log_chance = min(by_counting, -6 * (score - 0.5) ** 2 * pairs / (n + 1))
        else:
            # The best of many columns looks better than it is, by about this much in Fisher's z.
            flattery = math.sqrt(2 * math.log(self._columns) / max(n - 3, 1))
            if score < math.tanh(math.atanh(math.sqrt(GIVES_AWAY)) + flattery) ** 2:
                return 0.0
            log_chance = max((n - 2) / 2 * math.log(max(1 - score, 1e-300)), -log_orders)
            if commonest > n / 2:
                log_chance = max(log_chance, math.lgamma(n - commonest + 1) - log_orders)
        return score if log_chance + math.log(2) < self._log_limit else 0.0


def _ranks(values: Floats) -> Floats:
    """Return ranks from 0, with ties at their mean."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts + 1) / 2)[level]


def _cross_table(bins: Ints, y: Floats) -> Floats:
    classes = int(y.max()) + 1
    counts = np.bincount(bins * classes + y.astype(int), minlength=(int(bins.max()) + 1) * classes)
    return counts.reshape(-1, classes).astype(float)
