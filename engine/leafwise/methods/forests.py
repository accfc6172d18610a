"""Random forest, ExtraTrees and balanced random trees."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from leafwise.methods.bagging import Bagging, grow_forest
from leafwise.methods.base import Fit, Fitting, Method, Parameter, Sample, Settings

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
_MIN_LEAF = Parameter(
    "min_leaf", "Fewest compounds in a leaf", "Larger leaves smooth out noise.", "int", 1, 1, 1_000_000
)


def _fit(kind: Bagging, sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    bagging = replace(
        kind, trees=settings["trees"], fraction=settings["descriptor_fraction"], min_leaf=settings["min_leaf"]
    )
    return grow_forest(sample, bagging, fitting)


RANDOM_FOREST = Method(
    key="random-forest",
    title="Random forest",
    summary="Averages many deep trees, each grown on a random draw of the compounds.",
    citation="L. Breiman, Random Forests, Machine Learning 45, 5–32 (2001).",
    fit=partial(_fit, Bagging(0)),
    parameters=(TREES, DESCRIPTOR_FRACTION, _MIN_LEAF),
)
EXTRA_TREES = Method(
    key="extra-trees",
    title="ExtraTrees",
    summary="Averages many deep trees that cut descriptors at random values, which smooths the predictions.",
    citation=(
        "P. Geurts, D. Ernst and L. Wehenkel, Extremely randomized trees, Machine Learning 63, 3–42 (2006)."
    ),
    fit=partial(_fit, Bagging(0, random_cuts=True, draw="all")),
    parameters=(TREES, DESCRIPTOR_FRACTION, _MIN_LEAF),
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
    parameters=(TREES, DESCRIPTOR_FRACTION, _MIN_LEAF),
    tasks=("classification",),
)
