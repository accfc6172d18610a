"""Some compounds of a run in a chosen order, with the words that go under each structure."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.cached import cached_property
from leafwise.data.dataset import Dataset
from leafwise.figures.lettering import number
from leafwise.figures.marks import Figure
from leafwise.figures.structures import structures_figure
from leafwise.tabular import Cell, Grid
from leafwise.validation.run import Part, Run


@dataclass(frozen=True, eq=False)
class Gallery:
    run: Run
    #: Indices into ``run.compounds(part)``.
    rows: Ints
    part: Part = "training"
    #: One for each row, to stand in place of the prediction.
    notes: Sequence[str] | None = None

    @property
    def dataset(self) -> Dataset:
        return self.run.compounds(self.part)

    @property
    def drawable(self) -> bool:
        return self.dataset.recipe.notation == "smiles"

    @property
    def mesogen(self) -> bool:
        return self.dataset.setup.descriptor_set == "mesogen"

    @cached_property
    def predicted(self) -> Floats:
        """The held-out prediction of every compound of the dataset (of the first repeat), or NaN."""
        values = np.full(len(self.dataset), np.nan)
        if held_out := self.run.parts.get("test" if self.part == "test" else "validation"):
            rows, first = np.unique(held_out.rows, return_index=True)
            values[rows] = held_out.predicted[first]
        return values

    @property
    def orders(self) -> dict[str, str]:
        """The keys that `ordered` takes, with their words."""
        classes = self.dataset.endpoint.classes
        orders = {"low": "By class"} if classes else {"low": "Lowest first", "high": "Highest first"}
        if not np.isnan(self.predicted).all():
            orders["error"] = "Wrong first" if classes else "Worst first"
        return orders | {"file": "As in the file"}

    def ordered(self, order: str) -> Gallery:
        rows = np.sort(self.rows)
        y = self.dataset.y[rows]
        error = np.abs(y - self.predicted[rows])
        keys = {"low": y, "high": -y, "error": -(np.sign(error) if self.dataset.endpoint.classes else error)}
        return replace(self, rows=rows[np.argsort(keys.get(order, rows), kind="stable")])

    def words(self, place: int) -> tuple[str, str, str, bool]:
        """Return a compound's name, measured value and note, and whether its class was predicted wrongly."""
        row, endpoint = self.rows[place], self.dataset.endpoint
        measured, predicted = self.dataset.y[row], self.predicted[row]
        value = f"{self._text(measured)} {endpoint.unit}".strip() if np.isfinite(measured) else "not measured"
        if self.notes is not None or np.isnan(predicted):
            return self.dataset.names[row], value, self.notes[place] if self.notes else "", False
        wrong = bool(endpoint.classes and predicted != measured)
        return self.dataset.names[row], value, f"predicted {self._text(predicted)}", wrong

    def grid(self, places: Sequence[int] | None = None) -> Grid:
        dataset, rows = self.dataset, self.rows if places is None else self.rows[list(places)]
        cells = [
            [
                dataset.names[row],
                dataset.structures[row],
                *map(self._cell, (dataset.y[row], self.predicted[row])),
            ]
            for row in rows
        ]
        return Grid(
            "Compounds", ["Compound", "Structure", dataset.endpoint.name, "Held-out prediction"], cells
        )

    def figure(self, title: str, highlight: str = "") -> Figure:
        found = structures_figure(self.dataset, self.rows, title, part=self.part, highlight=highlight)
        return found or Figure(title)

    def _cell(self, value: float) -> Cell:
        classes = self.dataset.endpoint.classes
        return None if np.isnan(value) else classes[int(value)] if classes else float(value)

    def _text(self, value: float) -> str:
        classes = self.dataset.endpoint.classes
        return classes[int(value)] if classes else number(value)
