"""Dealing compounds into folds: the one rule behind validation, tuning and the data checks."""

from collections.abc import Iterator

import numpy as np

from leafwise.arrays import Floats, Ints

_ENDPOINT_BANDS = 5


def deal_folds(y: Floats, groups: Ints, k: int, seed: int, *, classes: bool) -> Ints:
    """Return each compound's fold: shuffled, stratified by ``y``, with every group whole in one fold.

    With fewer than ``k`` groups, each group is a fold.
    """
    rng = np.random.default_rng(seed)
    _, first, group_of, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    k = min(k, len(sizes))
    order = rng.permutation(len(sizes))
    values = y[first][order]
    strata = values if classes else values.argsort(kind="stable").argsort() * _ENDPOINT_BANDS // len(values)
    order = order[strata.argsort(kind="stable")]

    # Dealing in turn evens out small groups. A large one (a common scaffold) goes to the lightest fold.
    is_large = sizes[order] > max(len(y) / (10 * k), sizes.min())
    small, large = order[~is_large], order[is_large]
    fold = np.empty(len(sizes), dtype=np.int32)
    fold[small] = np.arange(len(small)) % k
    load = np.bincount(fold[small], sizes[small], minlength=k)
    for group in large[np.argsort(-sizes[large], kind="stable")]:
        fold[group] = load.argmin()
        load[fold[group]] += sizes[group]
    return fold[group_of]


def splits(fold: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Yield the (training, held-out) rows of each fold."""
    for number in np.unique(fold):
        yield np.flatnonzero(fold != number), np.flatnonzero(fold == number)
