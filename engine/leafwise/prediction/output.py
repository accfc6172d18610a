"""Predictions as a table: the input columns, then the results."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from leafwise.data.cells import texts_of
from leafwise.data.reading.values import clean_columns
from leafwise.prediction.predict import Predicted
from leafwise.prediction.verdict import name_column
from leafwise.tabular import Cell, Columnwise, Grid
from leafwise.validation.run import Run


def result_columns(predicted: Predicted) -> dict[str, Sequence[Cell]]:
    """Return the results that apply to this run, by their names in the output file."""
    label, classes = predicted.label, predicted.run.dataset.endpoint.classes
    arrays: dict[str, Any] = {
        "prediction": predicted.value if label is None else label,
        "probability": predicted.probability,
    }
    if predicted.probabilities is not None and len(classes) > 2:
        arrays |= {
            f"probability of {name}": predicted.probabilities[:, index] for index, name in enumerate(classes)
        }
    arrays |= {
        "lower": predicted.lower,
        "upper": predicted.upper,
        "in_domain": predicted.in_domain,
        "leaf": predicted.leaf,
    }
    succeeded, blank = predicted.succeeded, np.array(None)
    columns: dict[str, Sequence[Cell]] = {
        name: np.where(succeeded, values.astype(object), blank).tolist()
        for name, values in arrays.items()
        if values is not None
    }
    columns["problem"] = predicted.problem.tolist()
    if any(predicted.note):
        columns["note"] = predicted.note.tolist()
    return columns


def brief_columns(predicted: Predicted) -> dict[str, Sequence[Cell]]:
    """Return the results after no more of the input than tells its rows apart."""
    columns: dict[str, Sequence[Cell]] = {"row": predicted.table.file_rows.tolist()}
    if names := name_column(predicted):
        columns["name"] = names.values.tolist()
    if any(predicted.structures):
        columns["structure"] = predicted.structures.tolist()
    if predicted.observed is not None:
        classes = predicted.run.dataset.endpoint.classes
        columns["measured"] = [
            None if math.isnan(value) else classes[int(value)] if classes else value
            for value in predicted.observed.tolist()
        ]
    return columns | result_columns(predicted)


def result_table(predicted: Predicted) -> Grid:
    """Return one row for each input row, in order. An input column with a result's name gains " (input)"."""
    headers, results = [column.name for column in predicted.table.columns], result_columns(predicted)
    for index, name in enumerate(headers):
        if name in results:
            while name in results or name in headers:
                name += " (input)"
            headers[index] = name
    rows = Columnwise([*clean_columns(predicted.table), *results.values()])
    return Grid("Predictions", [*headers, *results], rows)


def template_grid(run: Run) -> Grid:
    """Return a table with no rows, and the columns that the run needs."""
    needs = run.dataset.recipe.needs
    return Grid("New compounds", list(dict.fromkeys(["Name", *needs])), [])


def example_entries(run: Run) -> dict[str, str]:
    """Return what to type, in each column that the run needs, for a middling training compound."""
    dataset = run.dataset
    row = dataset.rows[np.argsort(dataset.y, kind="stable")[len(dataset) // 2]]
    return {name: texts_of(dataset.table[name])[row] for name in dataset.recipe.needs}
