"""The pieces that many figures share: their wording, points, histograms and tables of numbers."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.data.dataset import Dataset, Endpoint
from leafwise.figures.axes import bin_of
from leafwise.figures.lettering import counted, elide, number, text_width
from leafwise.figures.marks import SMALL_FONT, Axis, Box, Compounds, Drawing, Mark, Points, Target, Text
from leafwise.tabular import Grid
from leafwise.validation.run import Part, Run

PART_TITLES: dict[Part, str] = {"training": "Training", "validation": "Validation", "test": "Test set"}
PART_COLOURS: dict[Part, str] = {"training": "muted", "validation": "blue", "test": "red"}


def shown_parts(run: Run, part: Part | None) -> list[Part]:
    """Return the parts to draw. The default is the first held-out one, which also goes beside training."""
    held_out: list[Part] = [each for each in run.parts if each != "training"]
    del held_out[1:]
    if part is None or part not in run.parts:
        return held_out or ["training"]
    return [part, *held_out] if part == "training" else [part]


def part_title(run: Run, part: Part) -> str:
    return PART_TITLES[part] if len(run.parts) > 1 else "Training (not validated)"


def endpoint_label(endpoint: Endpoint, before: str = "") -> str:
    """Return "Measured bp (K)", without doubling a word or unit that the name already holds."""
    name = endpoint.name
    if before and name.lower().startswith("measured "):
        name = name[len("measured ") :]
    unit = f"({endpoint.unit})" if endpoint.unit and f"({endpoint.unit})" not in name else ""
    return " ".join(filter(None, (before, name, unit)))


def response_label(endpoint: Endpoint) -> str:
    """Return the name of the one number that a model gives for a compound."""
    if endpoint.classes:
        return f"Probability of {endpoint.classes[endpoint.positive]}"
    return endpoint_label(endpoint, "Predicted")


def compounds_of(dataset: Dataset, part: Part = "training") -> Compounds:
    return Compounds(part, dataset.names, dataset.structures, dataset.recipe.notation == "smiles")


def cloud(run: Run, part: Part, x: Floats, y: Floats, rows: Ints) -> Points:
    """Return a point for each compound, smaller and paler the more there are."""
    size = float(np.interp(np.log10(max(len(x), 1)), [1.5, 3, 4.3], [4.6, 3.2, 2.2]))
    opacity = float(np.interp(np.log10(max(len(x), 1)), [1.5, 3, 4.3], [0.85, 0.5, 0.35]))
    compounds = compounds_of(run.compounds(part), part)
    if part == "test":
        return Points(x, y, PART_COLOURS[part], size * 1.1, opacity, "triangle", rows, compounds)
    return Points(x, y, PART_COLOURS[part], size, opacity, "circle", rows, compounds)


def histogram(
    edges: Floats,
    layers: Sequence[tuple[Floats, str]],
    rows: Ints | None = None,
    part: Part = "training",
) -> tuple[list[Mark], Ints]:
    """Return stacked bars for (values, colour) layers, and the counts, shape (layers, bins).

    ``rows`` are the compounds of all layers in turn; with them, a click on a bin selects its compounds.
    """
    bins = [bin_of(values, edges) for values, _ in layers]
    counts = np.array([np.bincount(each, minlength=len(edges) - 1) for each in bins])
    tops, joined, inset = counts.cumsum(axis=0), np.concatenate(bins), (edges[1] - edges[0]) * 0.05
    marks: list[Mark] = []
    for index in np.flatnonzero(tops[-1]):
        low, high = float(edges[index]), float(edges[index + 1])
        for (_, colour), count, top in zip(layers, counts[:, index], tops[:, index], strict=True):
            if count:
                marks.append(Box(low + inset, top - count, high - inset, top, colour))
        tip = f"{low:.6g} to {high:.6g}: {counted(tops[-1, index])}"
        target = Target(tip, None if rows is None else rows[joined == index], part)
        # Even a bar of one compound is tall enough to point at.
        marks.append(Box(low, 0, high, max(tops[-1, index], tops.max() * 0.08), target=target))
    return marks, counts


def count_axis(most: float, label: str = "Compounds") -> Axis:
    return Axis(label, 0, max(most, 1) * 1.08, ticks="counts")


def colour_scale(label: str, low: str, high: str, colour_at: Callable[[float], str]) -> Drawing:
    """Return a legend for a continuous scale."""
    label = elide(label, 110, SMALL_FONT)
    start, length, steps = text_width(f"{label}   {low}", SMALL_FONT) + 3, 56, 28
    marks: list[Mark] = [Text(0, 5, label, SMALL_FONT, align="left")]
    for step in range(steps):  # Each reaches to the end, so that no seams show between them.
        marks.append(
            Box(start + length * step / steps, 1.5, start + length, 8.5, colour_at(step / (steps - 1)))
        )
    marks.append(Text(start - 3, 5, low, SMALL_FONT, align="right"))
    marks.append(Text(start + length + 3, 5, high, SMALL_FONT, align="left"))
    return Drawing(start + length + text_width(high, SMALL_FONT) + 10, 10, tuple(marks))


def statistic(value: float) -> str:
    """Write R², AUC or another statistic of order one."""
    return f"{value:.3f}".replace("-", "−") if abs(value) < 10 else number(value)


def numbers(title: str, *columns: tuple[str, Any]) -> Grid:
    """Return a grid of (header, values) columns."""
    return Grid(title, [header for header, _ in columns], _Rows([values for _, values in columns]))


class _Rows(Sequence[Any]):
    """Columns read as rows. Few figures' numbers are ever looked at, so none is copied beforehand."""

    def __init__(self, columns: list[Any]) -> None:
        self._columns = columns

    def __len__(self) -> int:
        return len(self._columns[0])

    def __iter__(self) -> Iterator[Any]:
        return zip(*self._columns, strict=True)

    def __getitem__(self, index: Any) -> Any:
        cells = [column[index] for column in self._columns]
        return list(zip(*cells, strict=True)) if isinstance(index, slice) else tuple(cells)
