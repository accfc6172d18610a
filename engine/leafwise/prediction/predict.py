"""Predicting new compounds, with how far each prediction can be trusted."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Bools, Floats, Ints, Matrix, Texts
from leafwise.data.table import Column, Table
from leafwise.data.wording import quoted
from leafwise.errors import InputError
from leafwise.models.base import Model
from leafwise.parallel import run_tasks, worker_count, worker_progress
from leafwise.progress import SILENT, Progress
from leafwise.validation.domain import NEIGHBOURS, Domain, Neighbours
from leafwise.validation.metrics import class_metrics, regression_metrics
from leafwise.validation.run import Predictions, Run

#: Fewer rows than this are predicted sooner than the model could be sent to a worker.
_FEW_ROWS = 2000
_MOST_ROWS_A_TASK = 25_000


@dataclass(frozen=True, eq=False)
class Predicted:
    """One entry for each row of ``table``. Where ``problem`` says why a row failed, its numbers are NaN."""

    run: Run
    table: Table
    X: Matrix
    structures: Texts
    problem: Texts
    #: What was assumed for a row that could be predicted all the same.
    note: Texts
    #: The model's own outputs, shape (rows, outputs).
    scores: Floats
    #: The predicted value, or the index of the predicted class.
    value: Floats
    #: Calibrated, shape (rows, classes); None in regression.
    probabilities: Floats | None
    #: The 90% interval; None for classes, or where the run has none.
    lower: Floats | None
    upper: Floats | None
    distance: Floats
    in_domain: Bools
    #: The node of each row's leaf, -1 for a failed row; None if the model has no readable tree.
    node: Ints | None
    #: The endpoint as the table gives it, if it does.
    observed: Floats | None

    def __len__(self) -> int:
        return len(self.value)

    @property
    def succeeded(self) -> Bools:
        return self.problem == ""

    @property
    def label(self) -> Texts | None:
        """The predicted class, "" for a failed row; None in regression."""
        classes = self.run.dataset.endpoint.classes
        names = np.array([*classes, ""], dtype=object)
        return names[np.nan_to_num(self.value, nan=-1).astype(int)] if classes else None

    @property
    def probability(self) -> Floats | None:
        """The calibrated probability of the positive class."""
        return (
            None if self.probabilities is None else self.probabilities[:, self.run.dataset.endpoint.positive]
        )

    @property
    def leaf(self) -> Ints | None:
        """Each row's leaf number as the tree shows it, 0 for a failed row."""
        tree = self.run.model.readable_tree()
        return (
            None
            if tree is None or self.node is None
            else np.where(self.node < 0, 0, tree.leaf_numbers[self.node])
        )

    @property
    def known(self) -> Predictions | None:
        """The predictions of the rows whose endpoint the table gives."""
        if self.observed is None:
            return None
        rows = np.flatnonzero(self.succeeded & np.isfinite(self.observed))
        columns = self.observed[rows], self.value[rows], self.scores[rows], np.zeros_like(rows)
        return Predictions(rows, *columns, self.distance[rows], self.in_domain[rows]) if len(rows) else None

    @property
    def metrics(self) -> dict[str, float]:
        """The statistics of `known`; {} if there are none."""
        known, dataset = self.known, self.run.dataset
        if known is None:
            return {}
        if dataset.endpoint.classes:
            return class_metrics(known, dataset.endpoint.positive)
        return regression_metrics(known.observed, known.predicted, dataset.y)


def predict_table(
    run: Run,
    table: Table,
    mapping: Mapping[str, str] | None = None,
    threshold: float | None = None,
    progress: Progress = SILENT,
) -> Predicted:
    """Predict every row. ``mapping`` gives the table's name for a column that the model knows by another.

    With a ``threshold``, the positive class is called from that calibrated probability upwards.
    Without one, the method's own decisions stand.
    """
    if run.trust is None:
        raise InputError(f"{run.name} is still being validated. Wait until it has finished.")
    dataset, trust = run.dataset, run.trust
    if threshold is not None and not (dataset.endpoint.classes and 0 <= threshold <= 1):
        raise InputError("A threshold is a probability from 0 to 1, and applies only to a model of classes.")
    described = dataset.recipe.describe(table, mapping or {}, progress.part(0, 0.5))
    failed = described.problems != ""
    scores, neighbours = _apply(run.model, trust.domain, dataset.X, described.X, progress.part(0.5, 1))

    def blanked(values: Floats) -> Floats:
        values = values.astype(np.float64)
        values[failed] = np.nan
        return values

    probabilities = lower = upper = None
    if dataset.endpoint.classes:
        probabilities = trust.probabilities.apply(scores) if trust.probabilities else scores
        value = blanked(_decide(run, scores, probabilities, threshold).astype(float))
        probabilities = blanked(probabilities)
    else:
        value = blanked(scores[:, 0])
        if trust.intervals:
            half = trust.intervals.half_widths(neighbours)
            lower, upper = value - half, value + half
    tree, distance = run.model.readable_tree(), blanked(neighbours.distance)
    return Predicted(
        run=run,
        table=table,
        X=described.X,
        structures=described.structures,
        problem=described.problems,
        note=described.notes,
        scores=blanked(scores),
        value=value,
        probabilities=probabilities,
        lower=lower,
        upper=upper,
        distance=distance,
        in_domain=distance <= trust.domain.cutoff,
        node=None if tree is None else np.where(failed, -1, tree.apply(described.X)),
        observed=dataset.recipe.observed(table, mapping or {}),
    )


def predict_text(run: Run, text: str, threshold: float | None = None) -> Predicted:
    """Predict a typed SMILES or formula, or several, one a line."""
    recipe = run.dataset.recipe
    if recipe.typed_input is None:
        raise InputError(
            "This model cannot predict from a typed structure alone. "
            f"Open a file with the column{'s' * (len(recipe.needs) > 1)} {quoted(recipe.needs)}."
        )
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not lines:
        raise InputError(f"Type a {'SMILES' if recipe.typed_input == 'smiles' else 'formula'}.")
    column = Column(recipe.needs[0], recipe.typed_input, np.array(lines, dtype=object))
    return predict_table(
        run, Table("The typed text", (column,), np.arange(len(lines)) + 1), threshold=threshold
    )


def nearest(run: Run, X_row: Matrix, k: int = NEIGHBOURS) -> tuple[Ints, Floats]:
    """Return the training compounds nearest to one row of descriptors, and their distances."""
    if run.trust is None:
        return np.zeros(0, dtype=int), np.zeros(0)
    found = run.trust.domain.search(
        run.dataset.X, X_row.reshape(1, -1), among=np.arange(len(run.dataset)), k=k
    )
    return found.rows[0], found.distances[0]


def _decide(run: Run, scores: Floats, probabilities: Floats, threshold: float | None) -> Ints:
    if threshold is None:
        return run.model.decide(scores)
    positive = run.dataset.endpoint.positive
    others = np.where(np.arange(scores.shape[1]) == positive, -1, probabilities)
    return np.where(probabilities[:, positive] >= threshold, positive, others.argmax(axis=1))


def _apply(
    model: Model, domain: Domain, training: Matrix, X: Matrix, progress: Progress
) -> tuple[Floats, Neighbours]:
    count = X.shape[0]
    if count < _FEW_ROWS:
        return _apply_block(model, domain, training, X)
    size = min(-(-count // worker_count()), _MOST_ROWS_A_TASK)
    tasks = [(model, domain, training, X[start : start + size]) for start in range(0, count, size)]
    scores, found = zip(*run_tasks(_apply_block, tasks, progress, "Predicting"), strict=True)
    return np.vstack(scores), Neighbours(
        np.vstack([it.rows for it in found]), np.vstack([it.distances for it in found])
    )


def _apply_block(model: Model, domain: Domain, training: Matrix, X: Matrix) -> tuple[Floats, Neighbours]:
    return model.predict(X), domain.search(training, X, progress=worker_progress())
