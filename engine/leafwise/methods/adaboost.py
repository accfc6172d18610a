"""AdaBoost: SAMME for classes, and Drucker's AdaBoost.R2 with linear loss for values.

A tree without a mistake does not end the boosting, as it does in the papers: that would leave a small table
with one overfitted tree. It counts as having made half a mistake, and the next tree tries other descriptors.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from leafwise.arrays import Floats
from leafwise.methods.bagging import Encoded
from leafwise.methods.base import Method, Settings
from leafwise.methods.boosting import SEEDS, Booster, Grower, Round, Stretch, depth_parameter, rate_parameter
from leafwise.methods.forests import DESCRIPTOR_FRACTION, TREES
from leafwise.methods.growing import split_gains
from leafwise.methods.tuning import TUNE, Ensemble, fit_ensemble
from leafwise.models.base import shares
from leafwise.models.boosted import WeightedTrees
from leafwise.models.forest import as_scores
from leafwise.models.packed import PackedTrees

#: The least weight of a compound, so that none drops out of the trees for good.
_LIGHTEST = 1e-15


def _rounds(grower: Grower, settings: Settings) -> Iterator[Round]:
    boost, automatic = (_samme, 6) if grower.encoded.classes else (_r2, 12)
    return boost(grower, settings["max_depth"] or automatic, settings["learning_rate"])


def _gains(grown: Any) -> Floats:
    """Every tree has the same say in the importances, but for its weight."""
    return shares(split_gains(grown))


def _samme(grower: Grower, depth: int, rate: float) -> Iterator[Round]:
    targets, classes = grower.encoded.targets.values, grower.encoded.classes
    labels = as_scores(targets, classes).argmax(axis=1)
    rivals = max(len(np.unique(labels)) - 1, 1)
    weights = np.full(len(labels), 1 / len(labels))
    for number in count():
        grown, leaves = grower.grow(targets, weights, max_depth=depth)
        values = grown.value[:, :, 0].clip(0, 1)
        calls = as_scores(values, classes).argmax(axis=1)
        votes = np.eye(classes)[calls, -targets.shape[1] :]
        values = np.where(grown.children_left[:, None] < 0, votes, values)
        wrong = calls[leaves] != labels
        error = max(weights[wrong].sum(), _LIGHTEST) if wrong.any() else 0.5 / (len(labels) + 1)
        say = rate * np.log(rivals * (1 - error) / error)
        if say <= 1e-9:
            if number == 0:
                yield Round(grown, values)
            return
        yield Round(grown, values, say)
        weights = shares(np.maximum(weights * np.exp(say * wrong), _LIGHTEST))


def _r2(grower: Grower, depth: int, rate: float) -> Iterator[Round]:
    targets = grower.encoded.targets.values
    size = len(targets)
    weights = np.full(size, 1 / size)
    for number in count():
        drawn = np.bincount(grower.random.choice(size, size, p=weights), minlength=size).astype(float)
        grown, leaves = grower.grow(targets, drawn, max_depth=depth)
        values = grown.value[:, :, 0]
        losses = np.abs(values[leaves] - targets)[:, 0]
        losses /= max(losses.max(), 1e-9)
        error = max((weights * losses).sum(), 0.01 / size)
        if error >= 0.5:
            if number == 0:
                yield Round(grown, values)
            return
        say = rate * np.log((1 - error) / error)
        yield Round(grown, values, say)
        weights = shares(np.maximum(weights * np.exp(say * (losses - losses.max())), _LIGHTEST))


def _model(encoded: Encoded, stretches: Sequence[Stretch]) -> WeightedTrees:
    trees = PackedTrees.join([it.trees for it in stretches], encoded.targets.offset, encoded.targets.scale)
    weights = shares(np.concatenate([it.weights for it in stretches]))
    return WeightedTrees(encoded.encoder, trees, encoded.classes or 1, weights=weights)


_BOOSTER = Booster(_rounds, _model, _gains)
ADAPTIVE = Ensemble(
    title="AdaBoost",
    parameters=(
        TREES,
        rate_parameter(1.0),
        depth_parameter(None, "Automatic is 12, or for classes 6."),
        DESCRIPTOR_FRACTION,
        SEEDS,
    ),
    grid={"learning_rate": (0.3, 1.0), "max_depth": (3, 5, 8, 16), "descriptor_fraction": (0.1, 0.3)},
    draws=4,
    grow=_BOOSTER.grow,
    try_out=_BOOSTER.try_out,
)
ADABOOST = Method(
    key="adaboost",
    title=ADAPTIVE.title,
    summary="Grows trees in turn, each attending most to the compounds that the earlier ones got wrong.",
    citation=(
        "Y. Freund and R. E. Schapire, A Decision-Theoretic Generalization of On-Line Learning and an "
        "Application to Boosting, J. Comput. Syst. Sci. 55, 119–139 (1997).\n"
        "H. Drucker, Improving Regressors using Boosting Techniques, Proc. 14th Int. Conf. on Machine "
        "Learning, 107–115 (1997).\n"
        "J. Zhu, H. Zou, S. Rosset and T. Hastie, Multi-class AdaBoost, Statistics and its Interface 2, "
        "349–360 (2009)."
    ),
    fit=partial(fit_ensemble, ADAPTIVE),
    parameters=(*ADAPTIVE.parameters, TUNE),
    family="ensembles",
)
