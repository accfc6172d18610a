"""The applicability domain: how far a compound lies from its nearest training compounds."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from leafwise.arrays import Floats, Ints, Matrix, dense
from leafwise.progress import SILENT, Progress

NEIGHBOURS = 5
#: The share of training compounds that the cut-off takes in.
COVERED = 0.95
#: A larger training set is stood for by a random sample, so that searches grow in step with it.
_REFERENCE_SIZE = 5000
_BLOCK_CELLS = 2_000_000
#: For more sparse rows than this, a dense copy of the reference repays its making.
_MANY_ROWS = 200
#: Scaled values stop here: far outside any domain, yet safe to square in float32.
_FARTHEST = 1e3
#: The compounds and trees of the small forest that weighs the descriptors.
_WEIGHING_SIZE, _WEIGHING_TREES = 1500, 30


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Shape (compounds, k), nearest first. Where fewer than k exist, the farthest is repeated."""

    rows: Ints
    distances: Floats

    @property
    def distance(self) -> Floats:
        return self.distances.mean(axis=1)


@dataclass(frozen=True, eq=False)
class Domain:
    """A scaling of the descriptors, and the mean neighbour distance beyond which a compound is outside."""

    #: The median of each descriptor, which also stands in for a missing value.
    centre: Floats
    #: Each descriptor's spread, over the root of its weight.
    scale: Floats
    levels: Ints
    #: The training rows that distances are measured to.
    reference: Ints
    cutoff: float

    def search(
        self,
        training: Matrix,
        X: Matrix,
        *,
        among: Ints | None = None,
        k: int = NEIGHBOURS,
        groups: Ints | None = None,
        progress: Progress = SILENT,
    ) -> Neighbours:
        """Find each row's nearest rows of ``training``, among the reference unless others are given.

        With ``groups``, ``X`` is the training set itself, and a compound is no neighbour of its own copies.
        """
        among = self.reference if among is None else among
        known = self.scaled(training[among])
        half_norms, across = (known * known).sum(axis=1) / 2, known.T
        if sparse.issparse(known) and X.shape[0] > _MANY_ROWS and np.prod(known.shape) < 10 * _BLOCK_CELLS:
            across = np.ascontiguousarray(dense(across))
        k = min(k, len(among))
        rows, distances = np.empty((X.shape[0], k), dtype=np.int32), np.empty((X.shape[0], k))
        step = max(1, _BLOCK_CELLS // max(len(among), X.shape[1]))
        for start in range(0, X.shape[0], step):
            progress.report(start / X.shape[0])
            block = slice(start, start + step)
            query = self.scaled(X[block])
            rough = dense(query @ across)
            np.subtract(half_norms, rough, out=rough)
            if groups is not None:
                rough[groups[block, None] == groups[among]] = np.inf
            nearest = _smallest(rough, min(k + 3, len(among)))
            # The rounding of a matrix product depends on the other rows in it; these differences do not.
            exact = np.column_stack([_apart(query, known[candidates]) for candidates in nearest.T])
            order = np.lexsort((nearest, exact))[:, :k]
            rows[block] = among[np.take_along_axis(nearest, order, 1)]
            distances[block] = np.take_along_axis(exact, order, 1)
        return Neighbours(rows, distances)

    def distances(self, training: Matrix, X_row: Matrix) -> Floats:
        """Return the distance from one row to every row of ``training``."""
        query, found = self.scaled(X_row), []
        for start in range(0, training.shape[0], _REFERENCE_SIZE):
            known = self.scaled(training[start : start + _REFERENCE_SIZE])
            found.append(_apart(query[np.zeros(known.shape[0], dtype=int)], known))
        return np.concatenate(found)

    def scaled(self, X: Matrix) -> Matrix:
        """Scale the numbers, and give each level of a category a column of its own."""
        categorical = np.flatnonzero(self.levels)
        flags = [(dense(X[:, [i]]) == np.arange(self.levels[i])) / self.scale[i] for i in categorical]
        weight = np.where(self.levels > 0, 0, 1 / self.scale)
        if sparse.issparse(X):
            scaled = X.astype(np.float64)
            filled = np.where(np.isnan(scaled.data), self.centre[scaled.indices], scaled.data)
            scaled.data = np.clip(filled * weight[scaled.indices], -_FARTHEST, _FARTHEST)
            return sparse.hstack([scaled, *map(sparse.csr_array, flags)], format="csr", dtype=np.float32)
        scaled = np.clip((X - self.centre) * weight, -_FARTHEST, _FARTHEST)
        return np.hstack([np.where(np.isnan(scaled), 0, scaled), *flags], dtype=np.float32)


def fit_domain(
    X: Matrix, levels: Ints, groups: Ints, progress: Progress = SILENT, targets: Floats | None = None
) -> tuple[Domain, Neighbours]:
    """Return the domain of a training set, and each compound's neighbours among the other compounds.

    With ``targets``, shape (compounds, outputs), descriptors count as much as they bear on those.
    """
    shuffled = np.random.default_rng(0).permutation(X.shape[0])
    reference = np.sort(shuffled[:_REFERENCE_SIZE])
    known = X[reference]
    blocks = [_centre_and_scale(dense(known[:, start : start + 256])) for start in range(0, X.shape[1], 256)]
    centre, scale = np.hstack(blocks)
    domain = Domain(centre, np.where(levels > 0, 1, scale), levels, reference, 0.0)
    if targets is not None:
        few = shuffled[:_WEIGHING_SIZE]
        domain = replace(domain, scale=domain.scale / np.sqrt(_weights(domain, X[few], targets[few])))
    neighbours = domain.search(X, X, groups=groups, progress=progress)
    return replace(domain, cutoff=float(np.quantile(neighbours.distance, COVERED))), neighbours


def _weights(domain: Domain, X: Matrix, targets: Floats) -> Floats:
    """Return shares that sum to 1. None is 0, so that a wild value of any descriptor is still noticed."""
    from sklearn.ensemble import ExtraTreesRegressor

    scaled, count = dense(domain.scaled(X)), len(domain.levels)
    owners = np.r_[np.arange(count), np.arange(count).repeat(domain.levels)]
    varying, shares = np.flatnonzero(np.ptp(scaled, axis=0)), np.zeros(count)
    if len(varying):
        tried = int(np.clip(len(varying) // 5, 1, 100))
        forest = ExtraTreesRegressor(_WEIGHING_TREES, min_samples_leaf=3, max_features=tried, random_state=0)
        forest.fit(scaled[:, varying], targets.squeeze())
        shares = np.bincount(owners[varying], np.nan_to_num(forest.feature_importances_), count).clip(0)
    # Few compounds say little about what matters, so their weights stay nearer to even.
    shares *= 0.98 * len(targets) / (len(targets) + 50)
    return shares + (1 - shares.sum()) / count


def _centre_and_scale(X: Floats) -> Floats:
    X = np.where(np.isnan(X).all(axis=0), 0, X).astype(np.float64)
    low, centre, high = np.nanquantile(X, [0.02, 0.5, 0.98], axis=0, method="nearest")
    # One wild value must not hide a descriptor, nor a fragment seen once outweigh all the others.
    usual = np.nanstd(np.clip(X, low, high), axis=0)
    rare = np.maximum(np.nanmax(np.abs(X - centre), axis=0), np.abs(centre))
    return np.array([centre, np.where(high > low, usual, np.where(rare > 0, rare, 1) / 5)])


def _apart(first: Matrix, second: Matrix) -> Floats:
    gaps = (first - second).astype(np.float64)
    return np.sqrt((gaps * gaps).sum(axis=1))


def _smallest(values: Floats, count: int) -> Ints:
    """Return the columns of each row's smallest finite values, overwriting them. Faster than a partition."""
    rows = np.arange(len(values))
    found = np.zeros((len(values), count), dtype=np.intp)
    for rank in range(count):
        best = values.argmin(axis=1)
        found[:, rank] = np.where(np.isfinite(values[rows, best]), best, found[:, rank - 1])
        values[rows, best] = np.inf
    return found
