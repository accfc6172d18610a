"""The blending paper's three ways to combine a random forest, ExtraTrees, AdaBoost and gradient boosting."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leafwise.arrays import Floats
from leafwise.methods.adaboost import ADAPTIVE
from leafwise.methods.base import Fit, Fitting, Method, Parameter, Sample, Settings
from leafwise.methods.blenders import boosted_blender, linear_blender, unified_importance
from leafwise.methods.forests import EXTREME, FOREST, TREES
from leafwise.methods.gbm import GRADIENT
from leafwise.methods.selection import part, step
from leafwise.methods.tuning import TUNE, best_trial, fit_ensemble
from leafwise.models.base import Importances, Member, shares
from leafwise.models.blend import Blend, LinearBlend, StackedBlend

MEMBERS = (FOREST, EXTREME, ADAPTIVE, GRADIENT)
CITATION = (
    "C.-H. Chen, K. Tanaka, M. Kotera and K. Funatsu, Comparison and improvement of the predictability and "
    "interpretability with ensemble learning models in QSPR applications, J. Cheminform. 12, 19 (2020)."
)
_PARAMETERS = (replace(TREES, title="Trees in each member"), replace(TUNE, title="Tune the members"))
_IN_SAMPLE = Parameter(
    "in_sample",
    "Train the blender on fitted values",
    "The paper's way. It is quicker than out-of-fold predictions, but favours members that overfit.",
    "bool",
    False,
)


def _uniform(sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    fits = _fit_members(sample, settings, fitting)
    return Fit(Blend(*_weighted(fits, np.ones(len(fits)), fitting)), _chosen(fits))


def _linear(sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    fits, scores = _members_and_scores(sample, settings, fitting)
    coefficients, intercept = linear_blender(sample, scores)
    return Fit(LinearBlend(*_weighted(fits, coefficients, fitting), coefficients, intercept), _chosen(fits))


def _any(sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    fits, scores = _members_and_scores(sample, settings, part(fitting, 0, 0.9))
    blender, share, weights = boosted_blender(sample, scores, part(fitting, 0.9, 1))
    model = StackedBlend(*_weighted(fits, weights, fitting), blender.model, share)
    return Fit(model, {**_chosen(fits), **blender.chosen})


def _fit_members(sample: Sample, settings: Settings, fitting: Fitting) -> list[Fit]:
    return [
        fit_ensemble(member, sample, settings, step(fitting, number, len(MEMBERS)))
        for number, member in enumerate(MEMBERS)
    ]


def _members_and_scores(sample: Sample, settings: Settings, fitting: Fitting) -> tuple[list[Fit], Floats]:
    """Return the members, and the scores that a blender learns from, shape (members, compounds, outputs)."""
    if settings["in_sample"]:
        fits = _fit_members(sample, settings, fitting)
        return fits, np.array([fit.model.predict(sample.X) for fit in fits])
    scores = [
        best_trial(member, sample, settings, step(part(fitting, 0, 0.7), number, len(MEMBERS))).held_out
        for number, member in enumerate(MEMBERS)
    ]
    return _fit_members(sample, settings, part(fitting, 0.7, 1)), np.array(scores)


def _weighted(
    fits: Sequence[Fit], amounts: Floats, fitting: Fitting
) -> tuple[tuple[Member, ...], Importances | None]:
    weights = shares(amounts if amounts.any() else np.ones(len(fits)))
    members = tuple(
        Member(kind.title, float(weight), fit.model)
        for kind, weight, fit in zip(MEMBERS, weights, fits, strict=True)
    )
    if fitting.only_for is not None:
        return members, None
    return members, unified_importance([fit.model.importances() for fit in fits], weights)


def _chosen(fits: Sequence[Fit]) -> Settings:
    return {
        f"{kind.title}: {title.lower()}": value
        for kind, fit in zip(MEMBERS, fits, strict=True)
        for title, value in fit.chosen.items()
    }


BLEND_UNIFORM = Method(
    key="blend-uniform",
    title="Uniform blend",
    summary="Averages a random forest, ExtraTrees, AdaBoost and gradient boosting.",
    citation=CITATION,
    fit=_uniform,
    parameters=_PARAMETERS,
    family="ensembles",
)
BLEND_LINEAR = Method(
    key="blend-linear",
    title="Linear blend",
    summary="Combines four tree ensembles, with weights that a regression finds.",
    citation=CITATION,
    fit=_linear,
    parameters=(*_PARAMETERS, _IN_SAMPLE),
    family="ensembles",
)
BLEND_ANY = Method(
    key="blend-any",
    title="Any blend",
    summary="Combines four tree ensembles through a small boosted model, which need not be linear.",
    citation=CITATION,
    fit=_any,
    parameters=(*_PARAMETERS, _IN_SAMPLE),
    family="ensembles",
)
