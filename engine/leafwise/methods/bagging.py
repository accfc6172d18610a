"""The one bagging loop behind every forest."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from leafwise.arrays import Floats, Ints, Matrix
from leafwise.methods.base import Fit, Fitting, Sample
from leafwise.methods.growing import Targets, random_state, split_gains, varying_columns
from leafwise.models.base import Importances, shares
from leafwise.models.compiled import grow_tree
from leafwise.models.encoding import Encoder, fit_encoder
from leafwise.models.forest import Forest, as_scores
from leafwise.models.packed import PackedTrees

#: Trees that share one random stream. Threads take whole batches, so their number changes nothing.
_BATCH = 10

#: Gives each row's weight in one tree.
Draw: TypeAlias = Callable[[np.random.RandomState], Floats]


@dataclass(frozen=True)
class Bagging:
    """How a forest's trees are grown."""

    trees: int
    #: The share of the columns tried at each split. None is a third, or for classes the square root.
    fraction: float | None = None
    min_leaf: int = 1
    #: Cut each column at a random value, as ExtraTrees do.
    random_cuts: bool = False
    draw: Literal["bootstrap", "balanced", "all"] = "bootstrap"

    def columns_tried(self, columns: int, classes: int) -> int:
        automatic = columns**0.5 if classes else columns / 3
        return max(1, round(automatic if self.fraction is None else self.fraction * columns))


@dataclass(frozen=True, eq=False)
class Bag:
    """Grown trees, with what was measured on the way."""

    trees: PackedTrees
    #: Shape (trees, descriptors): the impurity that each removed. None in a validation fold.
    gains: Floats | None
    #: As `PackedTrees.total` gives them, from the trees that saw none of a row's group; NaN where none.
    out_of_bag: Floats | None

    def importances(self) -> Importances | None:
        """Return the trees' mean shares, and how much that mean varies from seed to seed.

        The trees are independent, so the spread over seeds is their standard error: no refit is needed.
        """
        if self.gains is None:
            return None
        split = shares(self.gains[self.gains.any(axis=1)])
        if not len(split):
            return Importances(np.zeros(split.shape[1]))
        spread = split.std(axis=0, ddof=1) / np.sqrt(len(split)) if len(split) > 1 else None
        return Importances(split.mean(axis=0), spread)


@dataclass(frozen=True, eq=False)
class Encoded:
    """A sample as trees are grown on it."""

    encoder: Encoder
    Z: Matrix
    targets: Targets
    groups: Ints
    classes: int

    def __len__(self) -> int:
        return len(self.groups)

    @staticmethod
    def of(sample: Sample) -> Encoded:
        encoder = fit_encoder(sample.X, sample.levels)
        return Encoded(
            encoder, encoder.transform(sample.X), Targets.of(sample), sample.groups, sample.classes
        )

    def take(self, rows: Ints) -> Encoded:
        return Encoded(self.encoder, self.Z[rows], self.targets.take(rows), self.groups[rows], self.classes)


def grow_forest(sample: Sample, bagging: Bagging, fitting: Fitting) -> Fit:
    """Fit one forest on the whole sample."""
    encoded = Encoded.of(sample)
    draw = _balanced(sample.y) if bagging.draw == "balanced" else None
    bag = grow_bag(encoded, bagging, fitting, draw=draw)
    out_of_bag = bag.out_of_bag
    if fitting.out_of_bag and bagging.draw == "all":
        # Every tree saw every compound, so a bagged twin stands in. It is a little less accurate.
        out_of_bag = grow_bag(encoded, replace(bagging, draw="bootstrap"), fitting).out_of_bag
    if out_of_bag is not None:
        out_of_bag = as_scores(out_of_bag, sample.outputs)
    return Fit(Forest(encoded.encoder, bag.trees, sample.outputs, bag.importances()), out_of_bag=out_of_bag)


def grow_bag(
    encoded: Encoded, bagging: Bagging, fitting: Fitting, stream: int = 0, draw: Draw | None = None
) -> Bag:
    """Grow the trees. Forests of one fit that differ in ``stream`` are seeded independently."""
    Z, columns = varying_columns(encoded.Z)
    targets, encoder = encoded.targets, encoded.encoder
    draw = draw or (_bootstrap(len(encoded)) if bagging.draw == "bootstrap" else None)
    grow = partial(
        grow_tree,
        Z,
        targets.values,
        columns_tried=bagging.columns_tried(len(columns), encoded.classes),
        min_leaf=bagging.min_leaf,
        random_cuts=bagging.random_cuts,
    )
    gains = np.zeros((bagging.trees, len(encoder.levels))) if fitting.only_for is None else None
    unseen = np.zeros((bagging.trees, len(encoded)), dtype=bool) if fitting.out_of_bag and draw else None

    def grow_batch(first: int) -> PackedTrees:
        random = random_state(fitting.seed, stream, first)
        batch = []
        for index in range(first, min(first + _BATCH, bagging.trees)):
            fitting.progress.check()
            weights = draw(random) if draw else None
            batch.append(grown := grow(weights, random))
            if gains is not None:
                tested = encoder.source[columns[grown.feature.clip(0)]]
                gains[index] = np.bincount(tested, split_gains(grown), gains.shape[1])
            if unseen is not None and weights is not None:
                unseen[index] = ~np.isin(encoded.groups, encoded.groups[weights > 0])
        return PackedTrees.of(batch, columns=columns)

    firsts = range(0, bagging.trees, _BATCH)
    batches = []
    with ThreadPoolExecutor(fitting.threads) as pool:
        for batch in pool.map(grow_batch, firsts) if fitting.threads > 1 else map(grow_batch, firsts):
            batches.append(batch)
            fitting.progress.report(len(batches) / len(firsts))
    trees = PackedTrees.join(batches, targets.offset, targets.scale)
    return Bag(trees, gains, None if unseen is None else trees.mean_of_some(encoded.Z, unseen))


def _bootstrap(count: int) -> Draw:
    return lambda random: np.bincount(random.randint(0, count, count), minlength=count).astype(float)


def _balanced(y: Floats) -> Draw:
    """Draw as many from every class as the smallest has, but no fewer than 10: rarer ones are repeated."""
    members = [np.flatnonzero(y == label) for label in np.unique(y)]
    each = max(min(map(len, members)), 10)

    def draw(random: np.random.RandomState) -> Floats:
        rows = np.concatenate([random.choice(rows, each) for rows in members])
        return np.bincount(rows, minlength=len(y)).astype(float)

    return draw
