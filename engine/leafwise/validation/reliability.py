"""Whether a run's probabilities and intervals keep their promise on held-out compounds."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.data.dataset import Dataset
from leafwise.parallel import run_apart, worker_progress
from leafwise.progress import SILENT, Progress
from leafwise.validation.calibration import fit_intervals
from leafwise.validation.domain import Domain, Neighbours
from leafwise.validation.run import Part, Predictions, Run

#: The validation's compounds are split into this many blocks, each judged by intervals from the others.
_BLOCKS = 10
#: The normal quantile of a 95% interval.
_Z = 1.96


@dataclass(frozen=True, eq=False)
class Coverage:
    """How often the measured value lay within its 90% interval. Arrays have one entry for each prediction."""

    rows: Ints
    errors: Floats
    half_widths: Floats

    @property
    def share(self) -> float:
        return float(np.mean(self.errors <= self.half_widths))


@dataclass(frozen=True, eq=False)
class Calibration:
    """Predictions gathered by their probability of the positive class, with one entry for each bin in use."""

    rows: tuple[Ints, ...]
    promised: Floats
    observed: Floats
    #: Wilson's 95% interval of ``observed``.
    low: Floats
    high: Floats


def probabilities_of(run: Run, part: Part) -> Floats:
    """Return the probabilities as a prediction would give them, shape (predictions, classes)."""
    scores = run.parts[part].scores
    return run.trust.probabilities.apply(scores) if run.trust and run.trust.probabilities else scores


def call_classes(probabilities: Floats, positive: int, threshold: float) -> Ints:
    """Call the positive class from ``threshold`` upwards, and below it the likeliest of the others."""
    others = np.where(np.arange(probabilities.shape[1]) == positive, -1, probabilities)
    return np.where(probabilities[:, positive] >= threshold, positive, others.argmax(axis=1))


def at_threshold(run: Run, threshold: float | None) -> Run:
    """Return the run with the classes that a threshold would have called. None keeps the method's own."""
    if threshold is None:
        return run

    def recalled(part: Part) -> Predictions:
        called = call_classes(probabilities_of(run, part), run.dataset.endpoint.positive, threshold)
        return replace(run.parts[part], predicted=called.astype(float))

    return replace(
        run,
        training=recalled("training"),
        validation=run.validation and recalled("validation"),
        test=run.test and recalled("test"),
    )


def threshold_curves(run: Run, part: Part, thresholds: Floats) -> tuple[Floats, Floats]:
    """Return the sensitivity and the specificity at each threshold; NaN for a side with no compounds."""
    positive = run.dataset.endpoint.positive
    chances, member = probabilities_of(run, part)[:, positive], run.parts[part].observed == positive
    with np.errstate(invalid="ignore"):
        below = [
            np.searchsorted(np.sort(chances[side]), thresholds) / side.sum() for side in (member, ~member)
        ]
    return 1 - below[0], below[1]


def calibration_of(run: Run, part: Part, *, calibrated: bool = True) -> Calibration:
    """Set the probability of the positive class against how often it came true, in bins of equal width."""
    found, positive = run.parts[part], run.dataset.endpoint.positive
    chances = (probabilities_of(run, part) if calibrated else found.scores)[:, positive]
    bins = 10 if len(set(found.rows.tolist())) >= 400 else 5
    bin_of = np.minimum((chances * bins).astype(int), bins - 1)
    members = [bin_of == index for index in np.unique(bin_of)]
    rows = tuple(np.unique(found.rows[each]) for each in members)
    observed = np.array([np.mean(found.observed[each] == positive) for each in members])
    # Repeats of a validation bring no new compounds, so they must not narrow the interval.
    n = np.array([len(each) for each in rows])
    centre = (observed + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    reach = _Z * np.sqrt(observed * (1 - observed) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
    promised = np.array([chances[each].mean() for each in members])
    return Calibration(rows, promised, observed, centre - reach, centre + reach)


def interval_coverage(run: Run, progress: Progress = SILENT) -> dict[Part, Coverage]:
    """Return the coverage in each held-out part; {} if the run has no intervals.

    The run's intervals were calibrated on its validation, and cover that by construction. So each tenth of
    those compounds is judged by intervals calibrated on the other nine.
    """
    if run.trust is None or run.trust.intervals is None:
        return {}
    own, of_test = run_apart(_neighbours, run.trust.domain, run.dataset, run.test_set, progress=progress)
    widths: dict[Part, Floats] = {}
    if (held_out := run.validation) is not None:
        groups = run.dataset.groups
        block_of = (np.random.default_rng(0).permutation(groups.max() + 1) % _BLOCKS)[groups[held_out.rows]]
        widths["validation"] = np.full(len(held_out), np.nan)
        for block in np.unique(block_of):
            others, judged = held_out.take(block_of != block), block_of == block
            if intervals := fit_intervals(others.rows, others.observed - others.predicted, own):
                widths["validation"][judged] = intervals.half_widths(own)[held_out.rows[judged]]
    if run.test is not None and of_test is not None:
        widths["test"] = run.trust.intervals.half_widths(of_test)[run.test.rows]
    return {
        part: Coverage(found.rows, np.abs(found.observed - found.predicted), widths[part])
        for part, found in run.parts.items()
        if part in widths and np.isfinite(widths[part]).all()
    }


def _neighbours(
    domain: Domain, dataset: Dataset, test: Dataset | None
) -> tuple[Neighbours, Neighbours | None]:
    own = domain.search(dataset.X, dataset.X, groups=dataset.groups, progress=worker_progress())
    return own, None if test is None else domain.search(dataset.X, test.X)
