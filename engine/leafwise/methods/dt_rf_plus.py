"""DT-RF+: the tree of DT-RF, with leaves that share a trend and borrow from the other compounds."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from leafwise.methods.bagging import Bagging, Encoded, grow_bag
from leafwise.methods.base import Fit, Fitting, Method, Sample, Settings
from leafwise.methods.dt_rf import DT_RF, leaves_to_fit
from leafwise.methods.selection import part, some_rows
from leafwise.methods.sorting_tree import fit_sorting_tree, with_means
from leafwise.methods.trend import fit_trend
from leafwise.models.base import Importances, Member, Model
from leafwise.models.blend import Blend
from leafwise.models.forest import Forest
from leafwise.models.leaves import LeafModels, SharingLeaves
from leafwise.models.tree import Tree
from leafwise.models.trend import Trended


def fit_dt_rf_plus(sample: Sample, settings: Settings, fitting: Fitting, tree: Tree | None = None) -> Fit:
    """Fit the tree, unless one is given, and then the leaves' models."""
    encoded = Encoded.of(sample)
    chosen: Settings = {}
    if tree is None:
        tree, chosen = fit_sorting_tree(sample, encoded, settings, fitting)
    if sample.classes:
        whole = _forests(tree, sample, settings, fitting)
    else:
        trend, _ = fit_trend(encoded, fitting)
        rest = replace(sample, y=sample.y - trend.total(encoded.Z))
        whole = Trended(encoded.encoder, trend, _forests(tree, rest, settings, fitting))
    if fitting.only_for is not None:
        return Fit(SharingLeaves(tree, whole, None, {}), chosen)
    members = tree.members(sample.X)
    local = {
        leaf: _explained(whole, sample.take(members[leaf])) for leaf in tree.leaves if len(members[leaf])
    }
    return Fit(SharingLeaves(tree, whole, _explained(whole, sample), local), chosen)


def _forests(tree: Tree, sample: Sample, settings: Settings, fitting: Fitting) -> Model:
    encoded = Encoded.of(sample)
    bagging = Bagging(
        -(-settings["trees"] // 2), settings["descriptor_fraction"], random_cuts=True, draw="all"
    )

    def forest(own: Encoded, fitting: Fitting, stream: int) -> Model:
        return Forest(own.encoder, grow_bag(own, bagging, fitting, stream).trees, sample.outputs)

    local = {
        leaf: forest(encoded.take(rows), share, 1 + int(rows[0]))
        for leaf, rows, share in leaves_to_fit(tree, sample, part(fitting, 0, 0.5))
    }
    shared = forest(encoded, replace(part(fitting, 0.5, 1), out_of_bag=False), 0)
    leaves = LeafModels(with_means(tree, sample), local)
    return Blend((Member("Leaf forests", 0.3, leaves), Member("Shared forest", 0.7, shared)), None)


def _explained(model: Model, sample: Sample) -> Importances:
    sample = sample.take(some_rows(sample, 300, 0))
    centred = sample.targets - sample.targets.mean(axis=0)
    amounts = np.zeros(sample.X.shape[1])
    for output in range(int(sample.classes == 2), sample.outputs):
        if parts := model.contributions(sample.X, output):
            amounts += centred[:, output] @ parts.values
    return Importances.of(amounts.clip(0))


DT_RF_PLUS = Method(
    key="dt-rf-plus",
    title="DT-RF+",
    summary="The same readable tree, more accurate: its leaves share a trend and learn from each other.",
    citation=DT_RF.citation,
    fit=fit_dt_rf_plus,
    parameters=DT_RF.parameters,
    fit_leaves=fit_dt_rf_plus,
)
