"""C5.0: gain-ratio trees with pessimistic pruning and boosting. docs/methods/c50.md has the formulas."""

from __future__ import annotations

import numpy as np

from leafwise.methods.base import Fit, Fitting, Method, Parameter, Sample, Settings
from leafwise.methods.c50.boosting import boost
from leafwise.methods.c50.entropy import information
from leafwise.methods.c50.nodes import Training
from leafwise.methods.c50.tally import Bins
from leafwise.models.base import Importances
from leafwise.models.c50 import C50Model, C50Tree


def fit_c50(sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    bins = Bins(sample.X, sample.levels, fitting.progress)
    training = Training(
        bins, sample.y.astype(np.intp), sample.classes, settings["min_leaf"], fitting.progress
    )
    trees = boost(training, settings["trials"], settings["confidence"], settings["global_pruning"])
    model = C50Model(tuple(trees), _importance(trees, sample.X.shape[1]))
    return Fit(model, {"Trees kept": len(trees)})


def _importance(trees: list[C50Tree], descriptors: int) -> Importances:
    """Return each descriptor's share of the information gained at all splits."""
    gained = np.zeros(descriptors)
    for tree in trees:
        held = information(tree.weights.T)
        below = np.bincount(tree.parent[1:], held[1:], len(held))
        gained += np.bincount(tree.descriptor, np.maximum(held - below, 0) * (tree.branches > 0), descriptors)
    return Importances.of(gained)


C50 = Method(
    key="c50",
    title="C5.0",
    summary="Pruned decision trees that vote, each grown to put right the mistakes of the one before.",
    citation=(
        "J. R. Quinlan, Data Mining Tools See5 and C5.0, http://www.rulequest.com/see5-info.html (2004).\n"
        "M. Kuhn and K. Johnson, Applied Predictive Modeling, Springer, New York, 369–413 (2013)."
    ),
    fit=fit_c50,
    tasks=("classification",),
    parameters=(
        Parameter(
            "trials",
            "Boosting trials",
            "How many trees vote, at least 3. Choose 1 for a single tree that can be read as rules.",
            "int",
            10,
            1,
            100,
        ),
        Parameter(
            "min_leaf",
            "Fewest compounds in a leaf",
            "Both sides of a cut hold at least this many. A group of categories may be smaller.",
            "int",
            2,
            1,
            100_000,
        ),
        Parameter(
            "confidence",
            "Pruning confidence",
            "Lower values prune harder and give smaller trees.",
            "float",
            0.25,
            0.001,
            1,
        ),
        Parameter(
            "global_pruning",
            "Global pruning",
            "Finish by removing the branches that correct fewest errors for their size.",
            "bool",
            True,
        ),
    ),
)
