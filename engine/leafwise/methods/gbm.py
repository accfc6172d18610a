"""Friedman's gradient boosting machine, with squared error for values and log loss for classes.

With more than two classes, a round grows one tree that holds a step for each, in place of a tree per class.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.methods.bagging import Encoded
from leafwise.methods.base import Method, Parameter, Settings
from leafwise.methods.boosting import SEEDS, Booster, Grower, Round, Stretch, depth_parameter, rate_parameter
from leafwise.methods.forests import DESCRIPTOR_FRACTION, MIN_LEAF, TREES
from leafwise.methods.tuning import TUNE, Ensemble, fit_ensemble
from leafwise.models.boosted import SummedTrees, from_sums
from leafwise.models.forest import as_scores
from leafwise.models.packed import PackedTrees
from leafwise.models.scores import NEVER

#: In log-odds. Newton's step has no bound where a leaf holds only surprises, as with a rare class.
_LONGEST_STEP = 4.0


def _rounds(grower: Grower, settings: Settings) -> Iterator[Round]:
    encoded = grower.encoded
    targets, size = encoded.targets.values, len(encoded)
    drawn = max(1, round(settings["compound_fraction"] * size))
    min_leaf = settings["min_leaf"] or min(max(size // 30, 1), 5)
    sums = np.tile(_start(encoded), (size, 1))
    while True:
        scores = from_sums(sums, encoded.classes or 1)[:, -targets.shape[1] :]
        weights = (grower.random.permutation(size) < drawn).astype(float)
        grown, leaves = grower.grow(
            targets - scores, weights, max_depth=settings["max_depth"], min_leaf=min_leaf
        )
        steps = grown.value[:, :, 0]
        if encoded.classes:
            curvature = _node_sums(grown, leaves, weights[:, None] * scores * (1 - scores))
            steps = steps * grown.weighted_n_node_samples[:, None] / np.maximum(curvature, 1e-12)
            steps = steps.clip(-_LONGEST_STEP, _LONGEST_STEP)
            if encoded.classes > 2:
                steps *= 1 - 1 / encoded.classes
        steps = settings["learning_rate"] * steps
        sums += steps[leaves]
        yield Round(grown, steps)


def _node_sums(grown: Any, leaves: Ints, amounts: Floats) -> Floats:
    """Add up the compounds' amounts in every node. Depth first, a subtree is a run of nodes."""
    count = grown.node_count
    last, high = np.arange(count), grown.children_right
    for _ in range(grown.max_depth):
        last = np.where(high[last] < 0, last, high[last])
    own = np.column_stack([np.bincount(leaves, column, count) for column in amounts.T])
    running = own.cumsum(axis=0)
    return running[last] - running + own


def _start(encoded: Encoded) -> Floats:
    mean = encoded.targets.values.mean(axis=0)
    if not encoded.classes:
        return mean
    priors = as_scores(mean[None], encoded.classes)[0]
    log_odds = np.log(priors, out=np.full(len(priors), NEVER), where=priors > 0)
    return np.diff(log_odds) if encoded.classes == 2 else log_odds


def _model(encoded: Encoded, stretches: Sequence[Stretch]) -> SummedTrees:
    targets = encoded.targets
    trees = PackedTrees.join([it.trees for it in stretches], 0.0, targets.scale)
    start = targets.offset + targets.scale * _start(encoded)
    return SummedTrees(encoded.encoder, trees, encoded.classes or 1, start=start)


BOOSTER = Booster(_rounds, _model)
GRADIENT = Ensemble(
    title="Gradient boosting",
    parameters=(
        TREES,
        rate_parameter(0.08),
        depth_parameter(6, "Deeper trees let more descriptors act together."),
        replace(MIN_LEAF, default=None, help="Automatic is 5, or fewer below 150 compounds."),
        DESCRIPTOR_FRACTION,
        Parameter(
            "compound_fraction",
            "Share of compounds seen by a tree",
            "Below 1, each tree sees a random draw, which guards against overfitting.",
            "float",
            0.7,
            0.05,
            1,
        ),
        SEEDS,
    ),
    grid={"learning_rate": (0.04, 0.08, 0.16), "max_depth": (3, 5, 9), "descriptor_fraction": (0.1, 0.3)},
    draws=4,
    grow=BOOSTER.grow,
    try_out=BOOSTER.try_out,
)
GBM = Method(
    key="gbm",
    title=GRADIENT.title,
    summary="Adds up many small trees, each of which corrects what the earlier ones left unexplained (GBM).",
    citation=(
        "J. Friedman, Greedy Function Approximation: A Gradient Boosting Machine, "
        "The Annals of Statistics 29, 1189–1232 (2001)."
    ),
    fit=partial(fit_ensemble, GRADIENT),
    parameters=(*GRADIENT.parameters, TUNE),
    family="ensembles",
)
