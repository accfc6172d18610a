"""Random forest, ExtraTrees and balanced random trees."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from leafwise.methods.bagging import Bagging, Encoded, grow_bag, grow_forest
from leafwise.methods.base import Fit, Fitting, Method, Parameter, Sample, Settings
from leafwise.methods.tuning import TUNE, Ensemble, fit_ensemble
from leafwise.models.base import Model
from leafwise.models.forest import Forest

TREES = Parameter(
    "trees", "Trees", "More trees give steadier results, and take longer.", "int", 200, 1, 10_000
)
DESCRIPTOR_FRACTION = Parameter(
    "descriptor_fraction",
    "Share of descriptors tried at a split",
    "Automatic is a third of them, or for classes their square root.",
    "float",
    None,
    0.001,
    1,
)
MIN_LEAF = Parameter(
    "min_leaf", "Fewest compounds in a leaf", "Larger leaves smooth out noise.", "int", 1, 1, 1_000_000
)


def _bagging(kind: Bagging, settings: Settings) -> Bagging:
    return replace(
        kind, trees=settings["trees"], fraction=settings["descriptor_fraction"], min_leaf=settings["min_leaf"]
    )


def _fit(kind: Bagging, sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    return grow_forest(sample, _bagging(kind, settings), fitting)


def _try_out(kind: Bagging, encoded: Encoded, settings: Settings, fitting: Fitting) -> dict[int, Model]:
    """More trees only steady a forest, so in an inner fold a fifth of them stand for it."""
    trees = settings["trees"]
    bag = grow_bag(encoded, replace(_bagging(kind, settings), trees=max(trees // 5, min(trees, 10))), fitting)
    return {trees: Forest(encoded.encoder, bag.trees, encoded.classes or 1)}


def _ensemble(title: str, kind: Bagging) -> Ensemble:
    grid = {"descriptor_fraction": (0.05, 0.1, 0.2, 0.4, 0.7), "min_leaf": (1, 2, 4)}
    parameters = (TREES, DESCRIPTOR_FRACTION, MIN_LEAF)
    return Ensemble(title, parameters, grid, 8, partial(_fit, kind), partial(_try_out, kind))


FOREST = _ensemble("Random forest", Bagging(0))
EXTREME = _ensemble("ExtraTrees", Bagging(0, random_cuts=True, draw="all"))
RANDOM_FOREST = Method(
    key="random-forest",
    title=FOREST.title,
    summary="Averages many deep trees, each grown on a random draw of the compounds.",
    citation="L. Breiman, Random Forests, Machine Learning 45, 5–32 (2001).",
    fit=partial(fit_ensemble, FOREST),
    parameters=(*FOREST.parameters, TUNE),
    family="ensembles",
)
EXTRA_TREES = Method(
    key="extra-trees",
    title=EXTREME.title,
    summary="Averages many deep trees that cut descriptors at random values, which smooths the predictions.",
    citation=(
        "P. Geurts, D. Ernst and L. Wehenkel, Extremely randomized trees, Machine Learning 63, 3–42 (2006)."
    ),
    fit=partial(fit_ensemble, EXTREME),
    parameters=(*EXTREME.parameters, TUNE),
    family="ensembles",
)
BALANCED_RT = Method(
    key="balanced-rt",
    title="Balanced random trees",
    summary="A forest whose trees see equal numbers from every class, so a rare class is not overlooked.",
    citation=(
        "A. M. Elsayad, A. M. Nassef, M. Al-Dhaifallah and K. A. Elsayad, Classification of Biodegradable "
        "Substances Using Balanced Random Trees and Boosted C5.0 Decision Trees, "
        "Int. J. Environ. Res. Public Health 17, 9322 (2020)."
    ),
    fit=partial(_fit, Bagging(0, draw="balanced")),
    parameters=(TREES, DESCRIPTOR_FRACTION, MIN_LEAF),
    tasks=("classification",),
)
