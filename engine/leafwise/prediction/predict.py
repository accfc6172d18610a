"""Predicting new compounds, with how far each prediction can be trusted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from leafwise.arrays import Bools, Floats, Ints, Matrix, Texts
from leafwise.cached import cached_property
from leafwise.data.table import Column, Kind, Table
from leafwise.data.wording import quoted
from leafwise.errors import InputError
from leafwise.models.base import Model
from leafwise.parallel import run_tasks, worker_count, worker_progress
from leafwise.prediction.likeness import foreign_elements, repeats_of, similarities
from leafwise.progress import SILENT, Progress
from leafwise.validation.domain import NEIGHBOURS, Domain, Neighbours
from leafwise.validation.metrics import class_metrics, regression_metrics
from leafwise.validation.reliability import call_classes
from leafwise.validation.run import Predictions, Run

#: Fewer rows than this are predicted sooner than the model could be sent to a worker.
_FEW_ROWS = 2000
_MOST_ROWS_A_TASK = 25_000
#: So many of the compounds nearest by their descriptors are compared by structure too.
_SHORTLIST = 200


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

    @cached_property
    def seen(self) -> Bools:
        """Which rows have exactly the descriptors of a training compound, and so are no fair test."""
        return self.succeeded & repeats_of(self.run.dataset.X, self.X)

    def as_test(self) -> Run:
        """Return the run with these rows as its test set, for the figures of `known`."""
        rows = np.arange(len(self))
        names = np.array([f"Row {number}" for number in self.table.file_rows], object)
        y = np.full(len(self), np.nan) if self.observed is None else self.observed
        compounds = replace(
            self.run.dataset,
            table=self.table,
            X=self.X,
            y=y,
            rows=rows,
            names=names,
            structures=self.structures,
            groups=rows,
        )
        return replace(self.run, test_set=compounds, test=self.known)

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
    foreign, notes = foreign_elements(dataset, described.structures, described.X), described.notes.copy()
    for row in np.flatnonzero((foreign != "") & ~failed):
        notes[row] = f"No training compound contains {foreign[row]}. {notes[row]}".strip()
    return Predicted(
        run=run,
        table=table,
        X=described.X,
        structures=described.structures,
        problem=described.problems,
        note=notes,
        scores=blanked(scores),
        value=value,
        probabilities=probabilities,
        lower=lower,
        upper=upper,
        distance=distance,
        in_domain=(distance <= trust.domain.cutoff) & (foreign == ""),
        node=None if tree is None else np.where(failed, -1, tree.apply(described.X)),
        observed=dataset.recipe.observed(table, mapping or {}),
    )


def with_threshold(predicted: Predicted, threshold: float | None) -> Predicted:
    """Return the same predictions, with the classes called as `predict_table` would at ``threshold``."""
    if predicted.probabilities is None:
        return predicted
    scores, probabilities = np.nan_to_num(predicted.scores), np.nan_to_num(predicted.probabilities)
    called = _decide(predicted.run, scores, probabilities, threshold)
    return replace(predicted, value=np.where(predicted.succeeded, called, np.nan))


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
    return predict_entries(run, {recipe.needs[0]: lines}, threshold)


def predict_entries(
    run: Run, entries: Mapping[str, Sequence[str]], threshold: float | None = None
) -> Predicted:
    """Predict what was typed for each column that the model needs."""
    return predict_table(run, _typed_table(run, entries, "The typed text"), threshold=threshold)


def structure_list(run: Run, text: str) -> Table | None:
    """Return a bare list of structures as a table, with no line lost as a title; None for any other text."""
    recipe, lines = run.dataset.recipe, list(filter(None, map(str.strip, text.splitlines())))
    if recipe.typed_input is None or not lines:
        return None
    if lines[0].casefold() in (recipe.needs[0].casefold(), recipe.typed_input):
        del lines[0]
    joined = "".join(lines)
    if not lines or any(separator in joined for separator in "\t ,;"):
        return None
    return _typed_table(run, {recipe.needs[0]: lines}, "Pasted list")


def _typed_table(run: Run, entries: Mapping[str, Sequence[str]], title: str) -> Table:
    kinds: dict[str, Kind] = {it.name: it.notation for it in run.dataset.recipe.structures}
    columns = tuple(
        Column(name, kinds.get(name, "text"), np.array([text.strip() for text in texts], dtype=object))
        for name, texts in entries.items()
    )
    return Table(title, columns, np.arange(len(columns[0].values)) + 1)


def nearest(run: Run, X_row: Matrix, k: int = NEIGHBOURS, structure: str = "") -> tuple[Ints, Floats]:
    """Return the distinct training compounds nearest to one row of descriptors, and their distances.

    Descriptors cannot tell an ester from an ether and a ketone, so given the row's ``structure`` as SMILES,
    likeness of structure counts in the choice as much as distance does.
    """
    if run.trust is None:
        return np.zeros(0, dtype=int), np.zeros(0)
    dataset, domain = run.dataset, run.trust.domain
    distances = domain.distances(dataset.X, X_row.reshape(1, -1))
    order = np.argsort(distances, kind="stable")
    rows = order[np.sort(np.unique(dataset.groups[order], return_index=True)[1])][: max(k, _SHORTLIST)]
    if structure and dataset.recipe.notation == "smiles":
        unlike = 1 - similarities(structure, dataset.structures[rows])
        scale = max(domain.cutoff, distances[rows[0]]) or 1.0
        rows = rows[np.sort(np.argsort(unlike + distances[rows] / scale, kind="stable")[:k])]
    return rows[:k], distances[rows[:k]]


def _decide(run: Run, scores: Floats, probabilities: Floats, threshold: float | None) -> Ints:
    if threshold is None:
        return run.model.decide(scores)
    return call_classes(probabilities, run.dataset.endpoint.positive, threshold)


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
