"""Whether intervals, probabilities and the domain hold for compounds that a run has never seen."""

import argparse
from collections.abc import Iterator

import numpy as np

from benchmarks import sets
from benchmarks.common import run
from leafwise.arrays import Floats, Ints
from leafwise.data.dataset import Dataset
from leafwise.prediction.predict import Predicted, predict_table
from leafwise.prediction.verdict import close_call
from leafwise.tabular import Cell, Grid
from leafwise.validation.plan import Plan
from leafwise.validation.training import train

_SPLITS, _TREES, _MOST_TRAINING = 4, 50, 1500
_RUNS = {
    "DT-RF, 5-fold": ("dt-rf", Plan()),
    "Forest, 5-fold": ("random-forest", Plan()),
    "Forest, hold-out": ("random-forest", Plan("holdout")),
    "Forest, out-of-bag": ("random-forest", Plan("none")),
}


def unseen(dataset: Dataset, method: str, plan: Plan) -> Iterator[tuple[Predicted, Ints, Floats]]:
    """For each split, yield the table's predictions, the rows that were kept from training, and their y."""
    for seed in range(_SPLITS):
        place = np.random.default_rng(seed).permutation(dataset.groups.max() + 1)[dataset.groups]
        seen = place <= np.sort(place)[min(len(dataset) * 2 // 3, _MOST_TRAINING)]
        (fitted,) = train(dataset.take(seen), {method: {"trees": _TREES}}, plan, seed=seed)
        yield predict_table(fitted, dataset.table), dataset.rows[~seen], dataset.y[~seen]


def intervals(options: argparse.Namespace) -> Grid:
    lines: list[list[Cell]] = []
    for name, dataset in sets.load(options.data, sets.VALUES):
        found = [_judged(dataset, *each) for each in _RUNS.values()]
        errors, _, inside = found[0]
        rmse = [float(np.sqrt(np.mean(errors[inside == side] ** 2))) for side in (1, 0)]
        lines.append([name, *(f"{each[1].mean():.1%}" for each in found), f"{inside.mean():.0%}", *rmse])
    return Grid("Intervals and domain", ["Set", *_RUNS, "Inside", "RMSE inside", "RMSE outside"], lines)


def classes(options: argparse.Namespace) -> Grid:
    lines: list[list[Cell]] = []
    for name, dataset in sets.load(options.data, sets.CLASSES):
        parts = []
        for predicted, rows, y in unseen(dataset, "dt-rf", Plan()):
            assert predicted.probabilities is not None
            called = predicted.value[rows].astype(int)
            close = [bool(close_call(predicted, row)) for row in rows]
            parts.append(
                [predicted.probabilities[rows, called], called != y, close, predicted.in_domain[rows]]
            )
        promised, wrong, doubtful, inside = np.hstack(parts)
        sides = (doubtful == 0, doubtful == 1, inside == 1, inside == 0)
        shares = [1 - promised.mean(), wrong.mean(), *(wrong[side].mean() for side in sides)]
        lines.append([name, *(f"{share:.1%}" for share in shares)])
    headers = ["Set", "Expected", "Found", "Clear calls", "Close calls", "Inside", "Outside"]
    return Grid("Wrong classes", headers, lines)


def _judged(dataset: Dataset, method: str, plan: Plan) -> Floats:
    """Return three rows: each unseen compound's error, whether it was covered, and whether it was inside."""
    parts = []
    for predicted, rows, y in unseen(dataset, method, plan):
        assert predicted.lower is not None
        assert predicted.upper is not None
        covered = (predicted.lower[rows] <= y) & (y <= predicted.upper[rows])
        parts.append([y - predicted.value[rows], covered, predicted.in_domain[rows]])
    return np.hstack(parts)


if __name__ == "__main__":
    run(
        "benchmarks/trust.md",
        {"intervals": intervals, "classes": classes},
        argparse.ArgumentParser(description=__doc__),
    )
