"""Ranking descriptors by F and chi-square tests, and dropping constant, weak and correlated ones."""

from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Bools, Floats, Ints, Matrix, dense

#: A column of at most this many distinct whole numbers is a flag or an ordinal count.
_MOST_COUNTS = 10
_BLOCK = 256


@dataclass(frozen=True, eq=False)
class Relevance:
    """How strongly each descriptor, alone, goes with the endpoint. NaN for a constant one."""

    #: Whether the statistic is G², which follows the chi-square distribution, and not F.
    is_chi_square: Bools
    statistic: Floats
    p: Floats

    @property
    def importance(self) -> Floats:
        return 1 - self.p

    @property
    def ranking(self) -> Ints:
        """The descriptors that vary, the most relevant first."""
        order = np.lexsort((-self.statistic, self.p))
        return order[~np.isnan(self.p[order])]


def relevance(X: Matrix, y: Floats, levels: Ints, classes: int) -> Relevance:
    """Test every descriptor against the endpoint, on the compounds that have a value for it."""
    from scipy.special import chdtrc, fdtrc

    tests = np.full((X.shape[1], 3), np.nan)
    for start in range(0, X.shape[1], _BLOCK):
        for index, values in enumerate(dense(X[:, start : start + _BLOCK]).T.astype(float, order="C"), start):
            known = ~np.isnan(values)
            x, of_known = values[known], y[known]
            if len(x) > 2 and x.min() < x.max():
                tests[index] = _test(x, of_known, bool(levels[index]), classes)
    statistic, freedom, within = tests.T
    is_chi_square = within < 0
    p = np.where(is_chi_square, chdtrc(freedom, statistic), fdtrc(freedom, within, statistic))
    # A column that varies but cannot be tested comes last, yet is not constant.
    return Relevance(is_chi_square, statistic, np.where(np.isnan(p) & ~np.isnan(statistic), 1.0, p))


def screen(
    X: Matrix,
    y: Floats,
    levels: Ints,
    classes: int,
    *,
    correlation: float = 0.95,
    importance: float = 0.0,
    most: int | None = None,
) -> Ints:
    """Return the columns to keep, in their own order; there is always at least one.

    Going down the ranking, a column is kept unless its 1 − p is below ``importance``, or its |r| with one
    already kept is above ``correlation``, until there are ``most``.
    """
    found = relevance(X, y, levels, classes)
    ranked = found.ranking
    passing = ranked[found.importance[ranked] >= importance]
    if correlation < 1:
        passing = _uncorrelated(X, passing, levels, correlation, most or len(passing))
    return np.sort(passing[:most]) if len(passing) else np.array([ranked[0] if len(ranked) else 0])


def _test(x: Floats, y: Floats, is_categorical: bool, classes: int) -> tuple[float, float, float]:
    """Return the statistic and its degrees of freedom. The second is -1 for G²."""
    if not classes:
        if is_categorical:
            return _analysis_of_variance(y, x.astype(int))
        x, y = x - x.mean(), y - y.mean()
        explained = (x @ y) ** 2 / (x @ x)
        return _ratio(explained, (y @ y - explained) / (len(x) - 2)), 1, len(x) - 2
    if is_categorical or (np.all(x == np.round(x)) and len(np.unique(x)) <= _MOST_COUNTS):
        level, label = (np.unique(it, return_inverse=True)[1] for it in (x, y))
        observed = np.zeros((level.max() + 1, label.max() + 1))
        np.add.at(observed, (level, label), 1)
        expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / len(x)
        seen = observed > 0
        return (
            max(2 * observed[seen] @ np.log(observed[seen] / expected[seen]), 0),
            level.max() * label.max(),
            -1,
        )
    return _analysis_of_variance(x, y.astype(int))


def _analysis_of_variance(values: Floats, group: Ints) -> tuple[float, float, float]:
    values = values - values.mean()
    sizes = np.bincount(group)
    between = float(np.sum(np.bincount(group, values)[sizes > 0] ** 2 / sizes[sizes > 0]))
    freedom, within = np.count_nonzero(sizes) - 1, len(values) - np.count_nonzero(sizes)
    if not freedom or not within:
        return 0.0, 1, 1
    return _ratio(between / freedom, (values @ values - between) / within), float(freedom), float(within)


def _ratio(explained: float, residual: float) -> float:
    return explained / residual if residual > 0 else np.inf if explained else 0.0


def _uncorrelated(X: Matrix, ranked: Ints, levels: Ints, limit: float, most: int) -> Ints:
    kept: list[int] = []
    earlier: list[Floats] = []
    for start in range(0, len(ranked), _BLOCK):
        block = ranked[start : start + _BLOCK]
        Z = _unit_columns(dense(X[:, block]))
        Z[:, levels[block] > 0] = 0
        is_free = np.ones(len(block), bool)
        for others in earlier:
            is_free &= np.abs(others.T @ Z).max(axis=0, initial=0) <= limit
        is_alike = np.abs(Z.T @ Z) > limit
        for place in range(len(block)):
            if is_free[place]:
                is_free[place + 1 :] &= ~is_alike[place, place + 1 :]
        kept += block[is_free].tolist()
        earlier.append(Z[:, is_free])
        if len(kept) >= most:
            break
    return np.array(kept, int)


def _unit_columns(X: Floats) -> Floats:
    """Centre and scale columns so that their products are correlations. A missing value takes the mean."""
    Z = np.nan_to_num(X - np.nanmean(X, axis=0, dtype=float))
    return (Z / np.linalg.norm(Z, axis=0)).astype(np.float32)
