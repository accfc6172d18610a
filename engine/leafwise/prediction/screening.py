"""Virtual screening: drawing candidate compositions, and ranking predicted candidates."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Bools, Floats, Ints
from leafwise.data.reading import table_of, with_kind
from leafwise.data.table import Table
from leafwise.descriptors.formula import parse_formula
from leafwise.errors import InputError
from leafwise.prediction.output import brief_columns
from leafwise.prediction.predict import Predicted
from leafwise.progress import SILENT, Progress
from leafwise.tabular import Grid
from leafwise.validation.run import Run

MAX_CANDIDATES = 1_000_000
_MAX_ATOMS = 1000
#: Drawing stops when this many draws in a row bring nothing new: the limits allow few or no more.
_PATIENCE = 2000
#: A formula ends with these, in this order, after the metals.
_LAST = {
    each: place
    for place, each in enumerate(
        ["B", "Si", "C", "Sb", "As", "P", "N", "H", "Te", "Se", "S", "O", "I", "Br", "Cl", "F"], 1
    )
}


@dataclass(frozen=True)
class Limits:
    """What compositions to draw. See `generate_compositions`."""

    elements: Sequence[str] | None = None
    required: Sequence[str] = ()
    kinds: tuple[int, int] = (4, 6)
    atoms: tuple[int, int] = (6, 10)
    count: int = 10_000

    def allowed(self, known: Collection[str]) -> Sequence[str]:
        """Return the chosen elements: by default all that are known, but for hydrogen's isotopes."""
        return [each for each in known if each not in ("D", "T")] if self.elements is None else self.elements

    def choices(self, known: Collection[str]) -> tuple[list[str], list[str], int, int]:
        """Return the required elements, the others, and the fewest and most that one formula can have."""
        required = list(dict.fromkeys(self.required))
        allowed = dict.fromkeys(self.allowed(known))
        free = [each for each in allowed if each not in required]
        most = min(self.kinds[1], len(required) + len(free), self.atoms[1])
        return required, free, max(self.kinds[0], len(required), 1), most

    def fault(self, known: Collection[str]) -> str:
        """Return why nothing can be drawn for a model that knows these elements, or ""."""
        required, free, fewest, most = self.choices(known)
        if unknown := [element for element in (*required, *free) if element not in known]:
            return f"No training compound holds {', '.join(unknown)}. Choose other elements."
        if fewest > most or self.atoms[0] > self.atoms[1]:
            return (
                f"No formula has {self.kinds[0]} to {self.kinds[1]} of the chosen elements and "
                f"{self.atoms[0]} to {self.atoms[1]} atoms. Choose more elements, or widen the limits."
            )
        if not 1 <= self.count <= MAX_CANDIDATES or self.atoms[1] > _MAX_ATOMS:
            return f"Ask for 1 to {MAX_CANDIDATES:,} compositions, of at most {_MAX_ATOMS:,} atoms."
        return ""


def training_elements(run: Run) -> dict[str, int]:
    """Return how many training compounds hold each element, commonest first; {} without formulas."""
    counts: Counter[str] = Counter()
    if run.dataset.recipe.typed_input == "formula":
        for formula in set(run.dataset.structures):
            with suppress(ValueError):
                counts.update(parse_formula(formula).keys())
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def generate_compositions(
    run: Run,
    elements: Sequence[str] | None = None,
    *,
    required: Sequence[str] = (),
    kinds: tuple[int, int] = Limits.kinds,
    atoms: tuple[int, int] = Limits.atoms,
    count: int = Limits.count,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Table:
    """Return up to ``count`` random formulas of distinct composition, ready for `predict_table`.

    Each has ``kinds`` different elements, all the ``required`` among them, and ``atoms`` whole atoms.
    The elements are by default those of the training set. Nothing checks that a compound could exist.
    """
    known = training_elements(run)
    if not known:
        raise InputError("Compositions need a model trained on formulas alone. Open a library file instead.")
    limits = Limits(elements, required, kinds, atoms, count)
    if fault := limits.fault(known):
        raise InputError(fault)
    required, free, fewest, most = limits.choices(known)
    rng = np.random.default_rng(seed)
    formulas: dict[str, str] = {}
    repeats = 0
    while len(formulas) < count and repeats < _PATIENCE:
        if len(formulas) % 500 == 0:
            progress.report(len(formulas) / count, "Drawing compositions")
        size = int(rng.integers(fewest, most + 1))
        chosen = sorted([*required, *(free[i] for i in rng.permutation(len(free))[: size - len(required)])])
        total = int(rng.integers(max(atoms[0], size), atoms[1] + 1))
        amounts = np.diff([0, *sorted(rng.permutation(total - 1)[: size - 1] + 1), total])
        # Ba2Cu2O4 has the fractions of BaCuO2, so the model cannot tell them apart.
        simplest = _formula(chosen, amounts // np.gcd.reduce(amounts))
        repeats = repeats + 1 if simplest in formulas else 0
        formulas.setdefault(simplest, _formula(chosen, amounts))
    name = run.dataset.recipe.needs[0]
    return with_kind(table_of({name: list(formulas.values())}, "Generated compositions"), [name], "formula")


def screened_values(predicted: Predicted) -> Floats:
    """Return what candidates are ranked by: the prediction, or the probability of the positive class."""
    return predicted.value if predicted.probability is None else predicted.probability


def ranked(
    predicted: Predicted,
    wanted: tuple[float, float] | None = None,
    *,
    lowest_first: bool = False,
    inside_only: bool = False,
    label: int | None = None,
) -> Ints:
    """Return the rows that could be predicted, highest first; with ``wanted``, only those in that range.

    ``label`` ranks by the probability of that class, in place of the positive one.
    """
    values = screened_values(predicted)
    if label is not None and predicted.probabilities is not None:
        values = predicted.probabilities[:, label]
    kept: Bools = predicted.succeeded & (predicted.in_domain | (not inside_only))
    if wanted is not None:
        kept &= (values >= wanted[0]) & (values <= wanted[1])
    rows = np.flatnonzero(kept)
    return rows[np.argsort(values[rows] * (1 if lowest_first else -1), kind="stable")]


def ranked_grid(predicted: Predicted, rows: Ints) -> Grid:
    """Return the rows that `ranked` chose, each with its prediction, interval, domain and leaf."""
    columns = brief_columns(predicted)
    del columns["problem"]
    lines = [[rank, *(cells[row] for cells in columns.values())] for rank, row in enumerate(rows.tolist(), 1)]
    return Grid("Ranked candidates", ["rank", *columns], lines)


def _formula(elements: Sequence[str], amounts: Ints) -> str:
    pairs = sorted(zip(elements, amounts.tolist(), strict=True), key=lambda pair: _LAST.get(pair[0], 0))
    return "".join(f"{element}{amount if amount > 1 else ''}" for element, amount in pairs)
