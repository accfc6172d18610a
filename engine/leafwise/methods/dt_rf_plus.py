"""DT-RF+: the tree of DT-RF, with leaves that share a trend and borrow from the other compounds."""

from __future__ import annotations

from dataclasses import replace

from leafwise.methods.bagging import Bagging, Encoded, grow_bag
from leafwise.methods.base import Fit, Fitting, Method, Sample, Settings
from leafwise.methods.dt_rf import DT_RF, leaves_to_fit
from leafwise.methods.explained import explained_variance
from leafwise.methods.forests import DESCRIPTOR_FRACTION, TREES
from leafwise.methods.gaussian_process import ROUGH, SMOOTH, fit_processes
from leafwise.methods.selection import part, step
from leafwise.methods.sorting_tree import TREE_PARAMETERS, fit_sorting_tree, with_means
from leafwise.methods.trend import lay_groundwork
from leafwise.models.base import Member, Model
from leafwise.models.blend import Blend
from leafwise.models.forest import Forest
from leafwise.models.leaves import LeafModels, SharingLeaves
from leafwise.models.tree import Tree

#: The parts of a leaf's model, and their weights.
_PARTS = {"The leaf's forest": 0.15, "Random cuts": 0.15, "Best cuts": 0.2, "Similar compounds": 0.5}
#: Importances are read from about this many compounds in all the leaves together, within limits for each.
_EXPLAINED = 2000
_FEWEST_EXPLAINED = 50
_MOST_EXPLAINED = 300


def fit_dt_rf_plus(sample: Sample, settings: Settings, fitting: Fitting, tree: Tree | None = None) -> Fit:
    """Fit the tree, unless one is given, then the trend, and then the models of what the trend leaves."""
    chosen: Settings = {}
    if tree is None:
        tree, chosen = fit_sorting_tree(sample, Encoded.of(sample), settings, fitting)
    ground = lay_groundwork(sample, part(fitting, 0.05, 0.2))
    if ground.trend:
        chosen = {**chosen, "Share of the trend that is used": round(ground.share, 2)}
    forests = _forests(tree, ground.rest, settings, part(fitting, 0.2, 0.7))
    process = ROUGH if sample.classes else SMOOTH
    kernels, _ = fit_processes([process], ground.rest, ground.relevance, True, part(fitting, 0.7, 0.85))
    members = tuple(map(Member, _PARTS, _PARTS.values(), [*forests, *kernels]))
    whole = ground.beneath(Blend(members, None))
    if fitting.only_for is not None:
        return Fit(SharingLeaves(tree, whole, None, {}), chosen)
    return Fit(_with_importances(tree, whole, sample, part(fitting, 0.85, 1)), chosen)


def _forests(tree: Tree, sample: Sample, settings: Settings, fitting: Fitting) -> list[Model]:
    """Return the leaves' own forests, and two of all the compounds, which err in different ways."""
    encoded = Encoded.of(sample)
    plain = Bagging(settings["trees"], settings["descriptor_fraction"])
    # Without a bootstrap, trees that take the best cut differ only in the descriptors that they try.
    fewer = None if sample.classes else (plain.fraction or 1 / 3) / 2

    def forest(own: Encoded, bagging: Bagging, fitting: Fitting, stream: int) -> Model:
        bag = grow_bag(own, bagging, replace(fitting, out_of_bag=False), stream)
        return Forest(own.encoder, bag.trees, sample.outputs)

    local = {
        leaf: forest(encoded.take(rows), plain, share, 4 + int(rows[0]))
        for leaf, rows, share in leaves_to_fit(tree, sample, step(fitting, 0, 3))
    }
    return [
        LeafModels(with_means(tree, sample), local),
        forest(encoded, replace(plain, random_cuts=True, draw="all"), step(fitting, 1, 3), 2),
        forest(encoded, replace(plain, fraction=fewer or plain.fraction, draw="all"), step(fitting, 2, 3), 3),
    ]


def _with_importances(tree: Tree, whole: Model, sample: Sample, fitting: Fitting) -> SharingLeaves:
    members, local = tree.members(sample.X), {}
    most = min(max(_EXPLAINED // len(tree.leaves), _FEWEST_EXPLAINED), _MOST_EXPLAINED)
    for done, leaf in enumerate(tree.leaves):
        fitting.progress.report(done / len(tree.leaves))
        if len(members[leaf]):
            local[leaf] = explained_variance(whole, sample.take(members[leaf]), most)
    return SharingLeaves(tree, whole, explained_variance(whole, sample, _MOST_EXPLAINED), local)


DT_RF_PLUS = Method(
    key="dt-rf-plus",
    title="DT-RF+",
    summary="DT-RF's readable tree, more accurate: its leaves share a trend and learn from each other.",
    citation=DT_RF.citation,
    fit=fit_dt_rf_plus,
    parameters=(
        replace(TREES, title="Trees in each forest", default=50),
        *TREE_PARAMETERS,
        DESCRIPTOR_FRACTION,
    ),
    fit_leaves=fit_dt_rf_plus,
)
