"""Statistics of a run's predictions. A statistic that the compounds leave undefined is NaN."""

from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Bools, Floats, Ints
from leafwise.validation.run import Part, Predictions, Run
from leafwise.validation.statistics import STATISTICS, Statistic, headline

__all__ = [
    "STATISTICS",
    "Criterion",
    "Statistic",
    "class_metrics",
    "confusion",
    "golbraikh_tropsha",
    "headline",
    "matthews",
    "regression_metrics",
    "roc",
    "score",
]


@dataclass(frozen=True)
class Criterion:
    """One of the conditions of Golbraikh and Tropsha."""

    text: str
    value: float
    met: bool


def score(run: Run, part: Part, rows: Ints | None = None) -> dict[str, float]:
    """Return every statistic of one part, or of some of its compounds; {} if the run lacks the part."""
    predictions = run.parts.get(part)
    if predictions is None:
        return {}
    if rows is not None:
        predictions = predictions.take(np.isin(predictions.rows, rows))
    endpoint = run.dataset.endpoint
    if endpoint.classes:
        return class_metrics(predictions, endpoint.positive)
    return regression_metrics(predictions.observed, predictions.predicted, run.dataset.y)


@np.errstate(all="ignore")
def regression_metrics(y: Floats, p: Floats, y_training: Floats) -> dict[str, float]:
    """Score predictions ``p`` of the observed ``y``."""
    press = np.sum((y - p) ** 2)
    y_mean, p_mean, mse = y.sum() / len(y), p.sum() / len(y), press / len(y)
    y_scatter, p_scatter = np.sum((y - y_mean) ** 2), np.sum((p - p_mean) ** 2)
    shared = np.sum((y - y_mean) * (p - p_mean))
    pearson2 = shared**2 / (y_scatter * p_scatter)
    rm2 = [pearson2 * (1 - np.sqrt(abs(pearson2 - _through_origin(a, b)[1]))) for a, b in ((y, p), (p, y))]
    r2 = 1 - press / y_scatter if len(y) and np.ptp(y) else np.nan
    return _defined(
        r2=r2,
        rmse=np.sqrt(mse),
        mae=np.abs(y - p).sum() / len(y),
        q2_f1=1 - press / np.sum((y - y_training.mean()) ** 2),
        q2_f2=r2,
        q2_f3=1 - mse / y_training.var(),
        ccc=2 * shared / (y_scatter + p_scatter + len(y) * (y_mean - p_mean) ** 2),
        rm2=(rm2[0] + rm2[1]) / 2,
        rm2_difference=abs(rm2[0] - rm2[1]),
    )


@np.errstate(all="ignore")
def class_metrics(predictions: Predictions, positive: int) -> dict[str, float]:
    """Score classes. Sensitivity and its kin set the positive class against all the others."""
    classes = predictions.scores.shape[1]
    counts = confusion(predictions, classes).astype(float)
    sizes = counts.sum(axis=1)
    present = np.flatnonzero(sizes)
    hits, called = counts[positive, positive], counts[:, positive].sum()
    sensitivity, fpr = hits / sizes[positive], (called - hits) / (sizes.sum() - sizes[positive])
    ranked = [positive] if classes == 2 else present.tolist()
    areas = np.array([np.trapezoid(*roc(predictions, label)[::-1]) for label in ranked])
    return _defined(
        accuracy=counts.trace() / sizes.sum(),
        balanced_accuracy=(counts.diagonal() / sizes)[present].sum() / len(present),
        sensitivity=sensitivity,
        specificity=1 - fpr,
        precision=hits / called,
        fpr=fpr,
        fnr=1 - sensitivity,
        f1=2 * hits / (called + sizes[positive]),
        mcc=float(matthews(counts)) if len(present) > 1 else np.nan,
        auc=areas.mean() if len(present) > 1 else np.nan,
    )


def confusion(predictions: Predictions, classes: int | tuple[str, ...]) -> Ints:
    """Return counts, indexed [observed, predicted]."""
    count = classes if isinstance(classes, int) else len(classes)
    cells = predictions.observed.astype(int) * count + predictions.predicted.astype(int)
    return np.bincount(cells, minlength=count**2).reshape(count, count)


@np.errstate(all="ignore")
def matthews(counts: Floats) -> Floats:
    """Return the MCC of tables of shape (..., classes, classes); 0 if one class is always called."""
    observed, predicted = counts.sum(axis=-1), counts.sum(axis=-2)
    total = observed.sum(axis=-1)
    agreement = total * counts.trace(axis1=-2, axis2=-1) - (observed * predicted).sum(axis=-1)
    spread = (total**2 - (observed**2).sum(axis=-1)) * (total**2 - (predicted**2).sum(axis=-1))
    return np.where(spread > 0, agreement / np.sqrt(spread), 0.0)


@np.errstate(all="ignore")
def roc(predictions: Predictions, positive: int) -> tuple[Floats, Floats]:
    """Return the false and true positive rates at each threshold, from (0, 0) to (1, 1)."""
    scores = predictions.scores[:, positive]
    order = np.argsort(-scores)
    member: Bools = predictions.observed[order] == positive
    last_of_tie = np.diff(scores[order], append=-np.inf) != 0
    true, false = (np.r_[0, np.cumsum(side)[last_of_tie]] for side in (member, ~member))
    return false / false[-1], true / true[-1]


@np.errstate(all="ignore")
def golbraikh_tropsha(run: Run, part: Part) -> tuple[Criterion, ...]:
    """Return the conditions for a regression's held-out predictions. The first needs a cross-validation."""
    predictions = run.parts.get(part)
    if predictions is None or run.dataset.endpoint.classes or len(predictions) < 3:
        return ()
    y, p = predictions.observed, predictions.predicted
    r2 = float(np.corrcoef(y, p)[0, 1] ** 2)
    lines = _through_origin(y, p), _through_origin(p, y)
    # Either direction may pass, but with its own slope and its own gap.
    slope, gap = min(
        ((k, float(np.divide(r2 - r0, r2))) for k, r0 in lines),
        key=lambda line: (not (0.85 <= line[0] <= 1.15 and line[1] < 0.1), line[1]),
    )
    asymmetry = abs(lines[0][1] - lines[1][1])
    q2 = [score(run, "validation")["r2"]] if run.validation else []
    return (
        *(Criterion("Cross-validated Q² > 0.5", value, value > 0.5) for value in q2),
        Criterion("Pearson r² > 0.6", r2, r2 > 0.6),
        Criterion("0.85 ≤ k (or k′) ≤ 1.15", slope, 0.85 <= slope <= 1.15),
        Criterion("(r² − r₀²)/r² (or with r₀′²) < 0.1", gap, gap < 0.1),
        Criterion("|r₀² − r₀′²| < 0.3", asymmetry, asymmetry < 0.3),
    )


def _through_origin(y: Floats, p: Floats) -> tuple[float, float]:
    """Return the slope k and the r₀² of the line y = k·p."""
    slope = (y @ p) / (p @ p)
    return float(slope), float(1 - np.sum((y - slope * p) ** 2) / np.sum((y - y.sum() / len(y)) ** 2))


def _defined(**values: float) -> dict[str, float]:
    return {key: float(value) if np.isfinite(value) else np.nan for key, value in values.items()}
