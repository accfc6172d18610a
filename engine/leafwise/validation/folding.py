"""Which compounds each fold of a plan holds out."""

import numpy as np

from leafwise.arrays import Ints
from leafwise.data.dataset import Dataset
from leafwise.errors import InputError
from leafwise.folds import deal_folds
from leafwise.validation.plan import Plan


def plan_groups(dataset: Dataset, plan: Plan) -> Ints:
    """Return a number for each compound, shared by those that must stay in one fold."""
    if plan.grouping == "none":
        return np.arange(len(dataset))
    if plan.grouping == "compound":
        return dataset.groups
    from leafwise.data.grouping import groups_by_column, groups_by_scaffold

    if plan.grouping == "scaffold":
        return groups_by_scaffold(dataset)
    return groups_by_column(dataset, plan.group_column)


def held_out_rows(dataset: Dataset, groups: Ints, plan: Plan, seed: int) -> list[Ints]:
    """Return the rows that each fold holds out. They depend on nothing else, so all methods share them."""
    if plan.scheme == "none":
        return []
    if len(np.unique(groups)) < 2:
        raise InputError(
            "All compounds fall into one group, so none can be held out. "
            "Choose another way of keeping compounds together."
        )
    if plan.scheme == "loo":
        return _rows_by(groups)
    classes = bool(dataset.endpoint.classes)
    if plan.scheme == "holdout":
        return [_hold_out(_rows_by(deal_folds(dataset.y, groups, 100, seed, classes=classes)), plan.share)]
    dealings = (
        deal_folds(dataset.y, groups, plan.folds, seed + repeat, classes=classes)
        for repeat in range(plan.repeats)
    )
    return [rows for fold in dealings for rows in _rows_by(fold)]


def fold_rows(dataset: Dataset, plan: Plan, seed: int) -> list[tuple[Ints, Ints]]:
    """Return the (training, held-out) rows of each fold."""
    folds = held_out_rows(dataset, plan_groups(dataset, plan), plan, seed)
    return [(other_rows(len(dataset), rows), rows) for rows in folds]


def other_rows(count: int, rows: Ints) -> Ints:
    return np.delete(np.arange(count), rows)


def _rows_by(labels: Ints) -> list[Ints]:
    order = labels.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def _hold_out(parts: list[Ints], share: float) -> Ints:
    """Join evenly spaced parts: they were dealt in order of the endpoint, so the result is stratified."""
    count = min(max(round(share * len(parts)), 1), len(parts) - 1)
    picks = ((np.arange(count) + 0.5) * len(parts) / count).astype(int)
    return np.sort(np.concatenate([parts[pick] for pick in picks]))
