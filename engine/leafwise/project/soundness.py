"""Checks that the shapes and indices of a project read from a file agree with each other."""

from typing import Any

import numpy as np

from leafwise.data.dataset import Dataset
from leafwise.data.table import Finding, Table
from leafwise.methods.registry import METHODS
from leafwise.models.checks import require, within
from leafwise.project.state import Project
from leafwise.validation.run import Predictions, Run
from leafwise.validation.trust import Trust


def check_project(project: Project) -> None:
    """Raise ValueError if anything is amiss."""
    datasets = {
        project.dataset,
        *(dataset for run in project.runs for dataset in (run.dataset, run.test_set)),
    }
    for table in {project.table, project.test_table, *(dataset.table for dataset in datasets if dataset)}:
        if table is not None:
            _check_table(table)
    for dataset in datasets:
        if dataset is not None:
            _check_dataset(dataset)
    for run in project.runs:
        _check_run(run)


def _shaped(shape: tuple[int, ...], *arrays: Any) -> bool:
    return all(array is None or array.shape == shape for array in arrays)


def _check_findings(findings: tuple[Finding, ...], table: Table) -> None:
    require(all(within(finding.rows, len(table)) for finding in findings), "findings and rows")


def _check_table(table: Table) -> None:
    for column in table.columns:
        marked = [*column.written, *column.censored]
        require(column.values.shape == table.file_rows.shape == (len(table),), "columns")
        require(
            column.kind == "empty" or (column.values.dtype == object) != (column.kind == "number"),
            "kinds and values",
        )
        require(not marked or within(marked, len(table)), "marked cells and rows")
    _check_findings(table.findings, table)


def _check_dataset(dataset: Dataset) -> None:
    classes = len(dataset.endpoint.classes)
    require(
        dataset.X.shape == (len(dataset), len(dataset.descriptors)) and dataset.X.dtype == np.float32,
        "descriptors",
    )
    require(
        _shaped((len(dataset),), dataset.y, dataset.rows, dataset.names, dataset.structures, dataset.groups),
        "compounds",
    )
    require(dataset.recipe.fits(len(dataset.descriptors)), "descriptors and their recipe")
    require(within(dataset.rows, len(dataset.table)) and np.isfinite(dataset.y).all(), "compounds and rows")
    require(not classes or within([*dataset.y, dataset.endpoint.positive], classes), "classes")
    _check_findings(dataset.findings, dataset.table)


def _check_run(run: Run) -> None:
    descriptors, outputs = len(run.dataset.descriptors), len(run.dataset.endpoint.classes) or 1
    require(run.method in METHODS, "runs and methods")
    require(run.test_set is None or run.test_set.descriptors == run.dataset.descriptors, "the two sets")
    run.model.check(descriptors, outputs)
    for part, predictions in run.parts.items():
        _check_predictions(predictions, len(run.compounds(part)), outputs)
    require(within([split.descriptor for split in run.top_splits], descriptors), "splits and descriptors")
    if held_out := run.held_out_importance:
        require(within([index for group in held_out.groups for index in group], descriptors), "groups")
        shares = [held_out.overall, *held_out.leaves.values()]
        require(all(_shaped((len(held_out.groups),), it.values, it.spread) for it in shares), "importances")
    if run.scrambling:
        require(_shaped(run.scrambling.scores.shape, run.scrambling.correlations), "scrambled scores")
    if run.trust:
        _check_trust(run.trust, run.dataset, outputs)


def _check_predictions(it: Predictions, compounds: int, outputs: int) -> None:
    columns = it.rows, it.observed, it.predicted, it.fold, it.distance, it.in_domain
    require(_shaped((len(it),), *columns) and it.scores.shape == (len(it), outputs), "predictions")
    require(within(it.rows, compounds), "predictions and compounds")
    require(outputs == 1 or within([it.observed, it.predicted], outputs), "predictions and classes")


def _check_trust(trust: Trust, dataset: Dataset, outputs: int) -> None:
    domain = trust.domain
    require(domain.levels.tolist() == [len(it.levels) for it in dataset.descriptors], "the domain's levels")
    require(_shaped(domain.levels.shape, domain.centre, domain.scale), "the domain's scales")
    require(
        domain.reference.ndim == 1 and len(domain.reference) and within(domain.reference, len(dataset)),
        "the domain's compounds",
    )
    if it := trust.intervals:
        require(it.errors.shape == (len(dataset),) and it.weights.shape == (3,), "the intervals' parts")
    if trust.probabilities:
        require(_shaped((outputs,), trust.probabilities.slopes, trust.probabilities.offsets), "probabilities")
