"""Ranking runs, and saying which differences are more than chance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from leafwise.arrays import Floats
from leafwise.phrases import decimals, listed
from leafwise.validation.metrics import STATISTICS, matthews
from leafwise.validation.run import Part, Run

WHERE: dict[Part, str] = {
    "training": "on the training set",
    "validation": "in validation",
    "test": "on the test set",
}
RESAMPLES = 2000
#: Compounds are resampled in at most this many random blocks, which gives the same spread at a fixed cost.
_BLOCKS = 400


@dataclass(frozen=True, eq=False)
class Standing:
    """One run's statistic, with its 95% bootstrap interval."""

    run: Run
    value: float
    low: float
    high: float
    #: Whether it was scored on the same compounds, held out in the same way, as the best run.
    comparable: bool
    #: Whether it is the best run, or cannot be told apart from it.
    ties_best: bool


@dataclass(frozen=True, eq=False)
class Comparison:
    part: Part
    #: The key of the statistic that ranks the runs: "r2" or "mcc".
    statistic: str
    #: Best first; runs that are not comparable come last. Runs that lack the part are left out.
    standings: tuple[Standing, ...]
    sentences: tuple[str, ...]


def compare(runs: Sequence[Run], part: Part = "validation") -> Comparison:
    """Rank the runs that were scored like the newest one, by a paired bootstrap over compounds."""
    scored = [run for run in runs if part in run.parts]
    if not scored:
        return Comparison(part, "r2", (), ())
    newest = scored[-1]
    scored = [run for run in scored if run.dataset.endpoint.task == newest.dataset.endpoint.task]
    draws = {run: _resampled(run, part) for run in scored}
    alike = {run: _scored_alike(run, newest, part) for run in scored}
    scored.sort(key=lambda run: (not alike[run], -np.nan_to_num(draws[run][0], nan=-np.inf)))
    standings = tuple(
        Standing(
            run,
            float(draws[run][0]),
            *_interval(draws[run][1:]),
            comparable=alike[run],
            ties_best=alike[run] and not _interval(draws[scored[0]][1:] - draws[run][1:])[0] > 0,
        )
        for run in scored
    )
    statistic = "mcc" if newest.dataset.endpoint.classes else "r2"
    return Comparison(part, statistic, standings, _sentences(standings, statistic, part))


def best_run(runs: Sequence[Run]) -> Run:
    """Return the best run by validation (a test set must not choose the model), or else the newest."""
    standings = compare(runs).standings
    return standings[0].run if standings else runs[-1]


def _scored_alike(run: Run, other: Run, part: Part) -> bool:
    same_folds = part == "test" or (run.plan, run.seed) == (other.plan, other.seed)
    return same_folds and run.compounds(part).fingerprint == other.compounds(part).fingerprint


@np.errstate(all="ignore")
def _resampled(run: Run, part: Part) -> Floats:
    """Return the statistic of the whole part, then of each resample. Identical compounds move together."""
    predictions = run.parts[part]
    rng = np.random.default_rng(0)
    groups, group_of = np.unique(run.compounds(part).groups[predictions.rows], return_inverse=True)
    blocks = min(len(groups), _BLOCKS)
    block_of = (rng.permutation(len(groups)) % blocks)[group_of]
    picks = rng.integers(blocks, size=(RESAMPLES, blocks)) + blocks * np.arange(RESAMPLES)[:, None]
    times = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape)
    weights: Any = np.vstack([np.ones(blocks), times])
    y, p = predictions.observed, predictions.predicted
    if classes := len(run.dataset.endpoint.classes):
        counts = np.zeros((blocks, classes, classes))
        np.add.at(counts, (block_of, y.astype(int), p.astype(int)), 1)
        return matthews(np.tensordot(weights, counts, 1))
    centred = y - y.mean()
    n, total, squares, press = (
        weights @ np.bincount(block_of, term) for term in (None, centred, centred**2, (y - p) ** 2)
    )
    return 1 - press / (squares - total**2 / n)


def _interval(draws: Floats) -> tuple[float, float]:
    draws = draws[np.isfinite(draws)]
    low, high = np.percentile(draws, [2.5, 97.5]) if len(draws) else (np.nan, np.nan)
    return float(low), float(high)


def _sentences(standings: tuple[Standing, ...], statistic: str, part: Part) -> tuple[str, ...]:
    best, *rest = standings
    if not np.isfinite(best.value):
        return ()
    value, low, high = map(decimals, (best.value, best.low, best.high))
    figure, interval = f"{STATISTICS[statistic].title} {value}", f"(95% interval {low} to {high})"
    tied = [other.run.name for other in rest if other.ties_best]
    worse = [other.run.name for other in rest if other.comparable and not other.ties_best]
    apart = [other.run.name for other in rest if not other.comparable]
    result = f"best {WHERE[part]}, with {figure}" if tied or worse else f"{figure} {WHERE[part]}"
    sentences = [f"{best.run.name} scores {result} {interval}."]
    if tied:
        sentences.append(f"{listed(tied)} cannot be told apart from it: the difference may be chance.")
    if worse:
        sentences.append(f"{listed(worse)} {'is' if len(worse) == 1 else 'are'} worse by more than chance.")
    if apart:
        sentences.append(f"{listed(apart)} used other data or folds, and cannot be compared with it.")
    return tuple(sentences)
