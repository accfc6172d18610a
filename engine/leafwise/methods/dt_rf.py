"""DT-RF: a decision tree with a random forest in each leaf."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from leafwise.arrays import Ints
from leafwise.methods.bagging import Bagging, Encoded, grow_bag
from leafwise.methods.base import Fit, Fitting, Method, Sample, Settings
from leafwise.methods.forests import DESCRIPTOR_FRACTION, TREES
from leafwise.methods.sorting_tree import TREE_PARAMETERS, fit_sorting_tree
from leafwise.models.base import Importances, Model
from leafwise.models.forest import Forest
from leafwise.models.leaves import LeafModels
from leafwise.models.tree import Tree

#: The global forest only gives importances, which settle long before predictions do.
_GLOBAL_TREES = 50


def fit_dt_rf(sample: Sample, settings: Settings, fitting: Fitting, tree: Tree | None = None) -> Fit:
    """Fit the tree, unless one is given, and then the forests."""
    encoded = Encoded.of(sample)
    chosen: Settings = {}
    if tree is None:
        tree, chosen = fit_sorting_tree(sample, encoded, settings, fitting)
    bagging = Bagging(settings["trees"], settings["descriptor_fraction"])
    models: dict[int, Model] = {}
    for leaf, rows, part in leaves_to_fit(tree, sample, fitting):
        bag = grow_bag(encoded.take(rows), bagging, part, stream=1 + int(rows[0]))
        models[leaf] = Forest(encoded.encoder, bag.trees, sample.outputs, bag.importances())
    return Fit(LeafModels(tree, models, global_importances(encoded, bagging, fitting)), chosen)


def leaves_to_fit(tree: Tree, sample: Sample, fitting: Fitting) -> Iterator[tuple[int, Ints, Fitting]]:
    """Yield each leaf's node, rows and share of the progress, skipping leaves that nothing will reach."""
    members = tree.members(sample.X)
    wanted = tree.leaves if fitting.only_for is None else np.unique(tree.apply(fitting.only_for)).tolist()
    progress = fitting.progress.part(0.1, 0.8 if fitting.only_for is None else 1)
    for done, leaf in enumerate(wanted):
        if len(members[leaf]):
            part = progress.part(done / len(wanted), (done + 1) / len(wanted))
            yield leaf, members[leaf], replace(fitting, progress=part, out_of_bag=False)


def global_importances(encoded: Encoded, bagging: Bagging, fitting: Fitting) -> Importances | None:
    """Return the importances of one forest of all the compounds, unless this is a validation fold."""
    if fitting.only_for is not None:
        return None
    fitting = replace(fitting, progress=fitting.progress.part(0.8, 1), out_of_bag=False)
    return grow_bag(encoded, replace(bagging, trees=min(bagging.trees, _GLOBAL_TREES)), fitting).importances()


DT_RF = Method(
    key="dt-rf",
    title="DT-RF",
    summary="A readable tree sorts compounds into leaves, and a random forest in each leaf predicts them.",
    citation=(
        "N. Shimizu and H. Kaneko, Constructing Regression Models with High Prediction Accuracy and "
        "Interpretability Based on Decision Tree and Random Forests, J. Comput. Chem. Jpn. 20, 71–87 (2021)."
    ),
    fit=fit_dt_rf,
    parameters=(replace(TREES, title="Trees in each leaf"), *TREE_PARAMETERS, DESCRIPTOR_FRACTION),
    fit_leaves=fit_dt_rf,
)
