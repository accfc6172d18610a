"""How far a run's predictions can be trusted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from leafwise.arrays import Floats, dense
from leafwise.validation.calibration import Intervals, Probabilities, fit_intervals, fit_probabilities
from leafwise.validation.domain import Domain, Neighbours
from leafwise.validation.metrics import score
from leafwise.validation.run import Part, Predictions, Run


@dataclass(frozen=True, eq=False)
class Trust:
    domain: Domain
    #: The held-out predictions that intervals or probabilities were calibrated on.
    basis: Literal["validation", "out-of-bag", "none"] = "none"
    intervals: Intervals | None = None
    probabilities: Probabilities | None = None


@dataclass(frozen=True)
class DomainSummary:
    """A part's statistics inside and outside the domain."""

    coverage: float
    inside_count: int
    outside_count: int
    inside: dict[str, float]
    outside: dict[str, float]


@dataclass(frozen=True, eq=False)
class Leverage:
    """The axes of a Williams plot: for each part, one entry for each of its predictions."""

    leverages: dict[Part, Floats]
    #: Residuals over the RMSE of the held-out predictions.
    residuals: dict[Part, Floats]
    #: h*, three times the mean leverage of the training set.
    limit: float


def fit_trust(
    domain: Domain,
    neighbours: Neighbours,
    held_out: Predictions | None,
    basis: Literal["validation", "out-of-bag"],
) -> Trust:
    """Calibrate on held-out predictions of the training compounds, if there are enough."""
    if held_out is None:
        return Trust(domain)
    if held_out.scores.shape[1] > 1:
        probabilities = fit_probabilities(held_out.observed, held_out.scores)
        return Trust(domain, basis if probabilities else "none", probabilities=probabilities)
    intervals = fit_intervals(held_out.rows, held_out.observed - held_out.predicted, neighbours)
    return Trust(domain, basis if intervals else "none", intervals=intervals)


def describe_trust(run: Run) -> str:
    """Say in one sentence what the run's intervals or probabilities rest on."""
    classes = bool(run.dataset.endpoint.classes)
    if run.trust is None or run.trust.basis == "none":
        lack = "its probabilities are not calibrated" if classes else "it gives no prediction intervals"
        if run.hand_edited:
            return f"This tree was shaped by hand with all the training compounds in view, so {lack}."
        if run.validation is None:
            return f"This run was not cross-validated, so {lack}."
        return f"This run has too few held-out predictions to learn from, so {lack}."
    source = {"validation": "the validation's", "out-of-bag": "out-of-bag"}[run.trust.basis]
    return f"{'Probabilities' if classes else 'The 90% intervals'} are calibrated on {source} predictions."


def domain_summary(run: Run, part: Part) -> DomainSummary | None:
    predictions = run.parts.get(part)
    if predictions is None or predictions.in_domain is None:
        return None
    inside, outside = (
        np.unique(predictions.rows[side]) for side in (predictions.in_domain, ~predictions.in_domain)
    )
    return DomainSummary(
        float(predictions.in_domain.mean()),
        len(inside),
        len(outside),
        score(run, part, inside),
        score(run, part, outside),
    )


def leverage(run: Run) -> Leverage | None:
    """Return leverages for a regression; None unless h* is below 1, where it can flag a compound."""
    held_out = [part for part in run.parts if part != "training"]
    if run.dataset.endpoint.classes or run.trust is None or not held_out or run.dataset.X.shape[1] > 500:
        return None
    domain = run.trust.domain

    def design(part: Part) -> Floats:
        scaled = dense(domain.scaled(run.compounds(part).X)).astype(np.float64)
        return np.column_stack([np.ones(len(scaled)), scaled])

    training = design("training")
    sizes, axes = np.linalg.eigh(training.T @ training)
    kept = sizes > sizes.max() * 1e-10
    limit = 3 * kept.sum() / len(training)
    if limit >= 1:
        return None
    whiten = axes[:, kept] / np.sqrt(sizes[kept])
    rmse = score(run, held_out[0])["rmse"] or 1.0
    return Leverage(
        {part: ((design(part) @ whiten) ** 2).sum(axis=1)[run.parts[part].rows] for part in held_out},
        {part: (run.parts[part].observed - run.parts[part].predicted) / rmse for part in held_out},
        float(limit),
    )
