"""Compounds as a grid of drawn structures."""

from collections.abc import Sequence

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.data.dataset import Dataset
from leafwise.figures.common import numbers
from leafwise.figures.lettering import counted, elide, number, wrap
from leafwise.figures.marks import (
    SMALL_FONT,
    TWO_COLUMNS_MM,
    Box,
    Drawing,
    Figure,
    Mark,
    Picture,
    Target,
    Text,
)
from leafwise.figures.panels import SMALL_LINE, text_block
from leafwise.validation.run import Part, Run

#: Five fit across two columns of a journal.
_WIDTH = 90.0
_PICTURE = 66.0


def structures_figure(
    dataset: Dataset,
    rows: Ints,
    title: str = "",
    limit: int = 24,
    part: Part = "training",
    highlight: str = "",
) -> Figure | None:
    """Return compounds in the order of their endpoint; of many, an even sample over its range."""
    rows = np.asarray(rows, dtype=int)
    if not len(rows):
        return None
    order = rows[np.argsort(dataset.y[rows], kind="stable")]
    shown = order[np.linspace(0, len(rows) - 1, min(limit, len(rows))).round().astype(int)]
    which = f"{len(shown)} of the {counted(len(rows))}, spread evenly over the endpoint,"
    which = which if len(shown) < len(rows) else "The compounds"
    return Figure(
        title or "Compounds",
        caption=f"{which} with the measured {dataset.endpoint.name}.",
        numbers=numbers("Compounds", *_columns(dataset, shown)),
        width_mm=TWO_COLUMNS_MM,
        drawings=tuple(_card(dataset, row, part, highlight) for row in shown.tolist()),
    )


def nearest_figure(run: Run, rows: Ints, distances: Floats | None = None) -> Figure | None:
    """Return the training compounds that are nearest to a predicted one, nearest first."""
    if not len(rows):
        return None
    notes = [[]] * len(rows) if distances is None else [[f"distance {number(each, 2)}"] for each in distances]
    extra = [] if distances is None else [("Distance", distances)]
    return Figure(
        "Nearest known compounds",
        caption=f"The most similar training compounds, with their measured {run.dataset.endpoint.name}.",
        numbers=numbers("Nearest compounds", *_columns(run.dataset, rows), *extra),
        width_mm=TWO_COLUMNS_MM,
        drawings=tuple(_card(run.dataset, row, notes=note) for row, note in zip(rows, notes, strict=True)),
    )


def _measured(dataset: Dataset, row: int) -> str | float:
    classes = dataset.endpoint.classes
    return classes[int(dataset.y[row])] if classes else float(dataset.y[row])


def _columns(dataset: Dataset, rows: Ints) -> list[tuple[str, object]]:
    measured = (dataset.endpoint.name, [_measured(dataset, row) for row in rows])
    return [("Compound", dataset.names[rows]), ("Structure", dataset.structures[rows]), measured]


def _card(
    dataset: Dataset, row: int, part: Part = "training", highlight: str = "", notes: Sequence[str] = ()
) -> Drawing:
    name, structure, measured = dataset.names[row], dataset.structures[row], _measured(dataset, row)
    value = measured if isinstance(measured, str) else f"{number(measured)} {dataset.endpoint.unit}".strip()
    marks: list[Mark] = []
    top = 3.0
    if structure and dataset.recipe.notation == "smiles":
        mesogen = dataset.setup.descriptor_set == "mesogen"
        marks.append(Picture(2, 2, _WIDTH - 2, _PICTURE, structure, highlight, mesogen))
        top = _PICTURE
    marks += text_block(_WIDTH / 2, top + SMALL_LINE, wrap(name, _WIDTH - 6, SMALL_FONT), SMALL_FONT)
    top += 2 * SMALL_LINE
    for index, line in enumerate((value, *notes)):
        words = elide(line, _WIDTH - 6, SMALL_FONT, bold=not index)
        marks.append(
            Text(_WIDTH / 2, top + 5, words, SMALL_FONT, "muted" if index else "ink", bold=not index)
        )
        top += SMALL_LINE
    tip = "\n".join(dict.fromkeys(filter(None, (name, structure, f"{dataset.endpoint.name}: {value}"))))
    frame = Box(0, 0, _WIDTH, top + 4, "paper", "rule", 0.8, 3, target=Target(tip, np.array([row]), part))
    return Drawing(_WIDTH, top + 4, (frame, *marks))
