"""Guessing what each column is for, from its name and its values."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.data import headings
from leafwise.data.cells import filled, labels_of
from leafwise.data.headings import words
from leafwise.data.markers import is_marker
from leafwise.data.setup import Role, Setup
from leafwise.data.table import Column, Table
from leafwise.descriptors.computing import describe_smiles
from leafwise.descriptors.glossary import meaning

MOST_CLASSES = 20
_WIDE = 250
_DATE = re.compile(
    r"(\d{4}([-/.]\d\d?){1,2}|\d\d?([-/.])\d\d?\3(\d\d){1,2}|\d\d?[- ][A-Za-z]{3}[- ](\d\d){1,2})"
    r"([ T]\d\d?:.*)?"
)
#: Many unrelated columns can have these labels.
_COMMON_LABELS = {"yes", "no", "y", "n", "true", "false", "t", "f", "+", "-", "high", "medium", "low"}


class Guess(NamedTuple):
    role: Role
    #: Why a column that might pass for a descriptor is not one; completes "it looks like ...".
    reason: str = ""


_ROW_NUMBER = Guess("identifier", "a row number")
_IDENTIFIER = Guess("identifier", "an identifier")
_PROVENANCE = Guess("ignored", "a record of where the data came from")
_UNCERTAINTY = Guess("ignored", "a measure of the endpoint's uncertainty")


def column_roles(table: Table, setup: Setup) -> dict[str, Role]:
    """Return each column's role before the data checks. `Dataset.roles` has them after."""
    return {name: guess.role for name, guess in guess_roles(table, setup).items()}


def endpoint_name(table: Table, setup: Setup) -> str | None:
    """Return the endpoint that the user chose or, failing that, the guessed one."""
    chosen = setup.endpoint or next((name for name, role in setup.roles.items() if role == "endpoint"), None)
    return chosen or guess_endpoint(table, setup)


def guess_roles(table: Table, setup: Setup) -> dict[str, Guess]:
    endpoint = endpoint_name(table, setup)
    guesses = {column.name: _guess(column, table) for column in table.columns}
    if endpoint is not None and endpoint in table:
        guesses |= _companions(table, endpoint, guesses)
    guesses |= {
        name: Guess(role) for name, role in setup.roles.items() if name in table and role != "endpoint"
    }
    if endpoint is not None and endpoint in table:
        guesses[endpoint] = Guess("endpoint")
    return guesses | dict(_spare_structures(table, setup, guesses))


def guess_endpoint(table: Table, setup: Setup | None = None) -> str | None:
    """Return the column that is most likely to be what the user wants to predict."""
    taken = {} if setup is None else setup.roles
    usable = [it for it in table.columns if it.name not in taken and _guess(it, table).role == "descriptor"]
    # Among hundreds of columns from a descriptor program, some name will always look like a property's.
    is_wide = len(usable) > _WIDE
    usable = [*usable[:10], *usable[-10:]] if is_wide else usable
    names = {it: words(it.name) for it in usable if not meaning(it.name) and _could_be_endpoint(it)}
    candidates = [it for it in names if not headings.PREDICTED.search(names[it])] or list(names)
    numbers = [it for it in candidates if it.kind == "number"]
    # Beside a measured property, a label such as "rod-like" is more likely to describe the compound.
    for pattern, among in (
        (headings.TARGET, candidates),
        (headings.MEASURED, candidates),
        (headings.CLASS, candidates if any(headings.CLASS.search(names[it]) for it in numbers) else []),
        (headings.PROPERTY, numbers),
        (headings.CLASS, candidates),
    ):
        if named := [it for it in among if pattern.search(names[it])]:
            return max(named, key=_appeal).name
    candidates = [it for it in candidates if filled(it).mean() >= 0.5] or candidates
    candidates = [it for it in candidates if it.kind == "category" or not is_wide]
    if not candidates:
        return None
    # Tables are laid out with the endpoint either after the descriptors or before them.
    if candidates[-1] is usable[-1]:
        return usable[-1].name
    return next((it for it in candidates if it.kind == "number"), candidates[0]).name


def name_column(table: Table, roles: Mapping[str, Role]) -> str | None:
    """Return the identifier that best names the compounds: one that tells them apart and is easy to read."""

    def merit(column: Column) -> tuple[bool, bool, bool]:
        name = words(column.name)
        is_code = column.kind != "text" or bool(headings.IDENTIFIER.search(name))
        return len(set(labels_of(column))) >= 0.5 * len(table), bool(headings.NAME.search(name)), not is_code

    columns = [table[name] for name, role in roles.items() if role == "identifier"]
    best = max(
        (it for it in columns if it.kind != "smiles" and filled(it).mean() >= 0.5), key=merit, default=None
    )
    return (
        best.name if best and (any(merit(best)[:2]) or headings.IDENTIFIER.search(words(best.name))) else None
    )


def _appeal(column: Column) -> tuple[bool, int, bool, bool]:
    """Of several likely endpoints, prefer an average, the fullest, one of two classes, then one in words."""
    values = column.values[filled(column)]
    return (
        bool(headings.AVERAGE.search(words(column.name))),
        len(values),
        len(set(values)) == 2,
        column.kind == "category",
    )


def _could_be_endpoint(column: Column) -> bool:
    if column.kind == "number":
        return bool(np.nanmin(column.values) < np.nanmax(column.values))
    return 2 <= len(set(column.values) - {""}) <= MOST_CLASSES


def _guess(column: Column, table: Table) -> Guess:
    if column.kind in ("smiles", "formula"):
        return Guess("structure")
    if column.kind == "empty" or not filled(column).any():
        return Guess("ignored")
    if is_marker(column):
        return Guess("split")
    name = words(column.name)
    if headings.UNNAMED.search(name) and table.options.header_row and filled(column).mean() < 0.3:
        return Guess("ignored", "a note beside the table")
    if headings.KEY.search(name):
        return _IDENTIFIER
    if column.kind == "number":
        return _guess_number(column, name)
    if headings.IDENTIFIER.search(name) or headings.NAME.search(name):
        return _IDENTIFIER if column.kind == "category" else Guess("identifier")
    if headings.PROVENANCE.search(name):
        return _PROVENANCE
    if all(map(_DATE.fullmatch, column.values[filled(column)][:50])):
        return Guess("ignored", "a date")
    if column.kind == "text":
        return Guess("identifier")
    return Guess("descriptor") if len(set(column.values)) > 1 else Guess("ignored", "one label repeated")


def _guess_number(column: Column, name: str) -> Guess:
    values = column.values[filled(column)]
    if not np.all(values == np.round(values)) or values.min() < 0 or meaning(column.name):
        return Guess("descriptor")
    if headings.IDENTIFIER.search(name) and values.max() > 1:
        return _IDENTIFIER
    if headings.NUMBERED_PROVENANCE.search(name):
        return _PROVENANCE
    distinct, copies = np.unique(values, return_counts=True)
    if headings.ROW_NUMBER.search(name) and len(distinct) >= max(len(values) / 10, min(len(values), 15)):
        return _ROW_NUMBER
    if headings.UNNAMED.search(name) and len(distinct) == len(values) >= 100:
        return _ROW_NUMBER
    # A short run under the name "n" is a chain length, and nAT or nBonds counts something in the molecule.
    is_count = re.match("n[A-Z]", column.name) or (name == "n" and len(distinct) <= 30)
    is_series = is_count or headings.SERIES.search(name)
    return _ROW_NUMBER if not is_series and _counts_rows(values, distinct, copies) else Guess("descriptor")


def _counts_rows(values: Floats, distinct: Floats, copies: Ints) -> bool:
    """Tell whether whole numbers count rows, in any order, perhaps with gaps or with rows repeated."""
    n, span = len(distinct), float(distinct[-1] - distinct[0] + 1)
    if n < (8 if n == len(values) else 20):
        return False
    evenness = np.mean(copies == np.median(copies))
    if span <= 1.1 * n and evenness >= 0.8:
        return True
    if evenness < 1:
        return False
    steps = np.diff(values)
    is_sorted = (steps.min() >= 0 or steps.max() <= 0) and np.diff(distinct).min() == 1 and span <= 20 * n
    # Measurements this close together would coincide somewhere: all differ with a chance of exp(-n²/2·span).
    return bool(is_sorted or (n * n / (2 * span) > 7 and np.diff(distinct).min() == 1))


def _companions(table: Table, endpoint: str, guesses: dict[str, Guess]) -> dict[str, Guess]:
    """Find the columns that are about the endpoint's measurement, and so unknown for a new compound."""
    subject = set(headings.MEASURED.sub("", words(endpoint)).split())
    columns = [it for it in table.columns if guesses[it.name].role == "descriptor" and it.name != endpoint]
    classes, found = _telling_labels(table[endpoint]), {}
    for column in columns:
        name = words(column.name)
        if headings.REPLICATES.search(name) or _is_spread(column.name, subject):
            found[column.name] = _UNCERTAINTY
        elif headings.DERIVED.search(name):
            found[column.name] = Guess("ignored", "a value worked out from the endpoint")
        elif column.kind == "number" and _is_reading(column, table[endpoint]):
            found[column.name] = Guess("ignored", "another reading of the endpoint")
        elif len(classes & _telling_labels(column)) > 1:
            found[column.name] = Guess("ignored", "another verdict on the endpoint, with the same labels")
        elif headings.PREDICTED.search(name):
            rest = set(headings.PREDICTED.sub("", name).split())
            if not rest - {"value", "values", "results"} or (subject and subject <= rest):
                found[column.name] = Guess("ignored", "another model's prediction of the endpoint")
    if _UNCERTAINTY in found.values():
        graded = (
            it for it in columns if it.kind == "category" and headings.RELIABILITY.search(words(it.name))
        )
        found |= {column.name: _UNCERTAINTY for column in graded}
    return found


def _telling_labels(column: Column) -> set[str]:
    labels = set(map(str.lower, set(column.values))) if column.kind == "category" else set()
    return {label for label in labels - _COMMON_LABELS if len(label) > 1}


def _is_reading(column: Column, endpoint: Column) -> bool:
    """Tell ``Rep 1``, ``IC50_2`` and ``Lower CI`` beside ``Mean IC50``, by their names and their values."""
    if endpoint.kind != "number":
        return False
    name, subject = (words(re.sub(r" ?\(.*\)$", "", it.name)) for it in (column, endpoint))
    rest, quantity = (
        headings.AVERAGE.sub("", headings.READING.sub("", it)).split() for it in (name, subject)
    )
    if rest == name.split() or not set(rest) <= set(quantity) or headings.UNNAMED.search(name):
        return False
    # Numbered names are also those of plain descriptors, as in "x 1" beside "x 9".
    both = filled(column) & filled(endpoint)
    with np.errstate(all="ignore"):
        return bool(both.sum() > 2 and np.corrcoef(column.values[both], endpoint.values[both])[0, 1] > 0.5)


def _is_spread(name: str, subject: set[str]) -> bool:
    """Tell ``SD`` and ``logS_err`` from descriptors such as ``std_radius``, and ``SE`` from selenium."""
    bare = words(re.sub(r"(?<=\w) ?\(.*\)$", "", name))
    if not headings.SPREAD.search(bare) or name.startswith(("Se", "Sd")):
        return bool(headings.UNCERTAINTY.search(bare))
    rest = headings.MEASURED.sub("", headings.SPREAD.sub("", bare))
    return set(rest.split()) - {"of", "in", "standard", "mean"} <= subject


def _spare_structures(table: Table, setup: Setup, guesses: dict[str, Guess]) -> Iterator[tuple[str, Guess]]:
    """Find the guessed structure columns that add nothing to another."""
    columns = [table[name] for name, guess in guesses.items() if guess.role == "structure"]
    kept: list[Column] = []
    for column in sorted(
        columns, key=lambda it: (it.name not in setup.roles, it.kind != "smiles", -filled(it).sum())
    ):
        is_chosen = column.name in setup.roles
        if not is_chosen and any({column.kind, other.kind} == {"smiles", "formula"} for other in kept):
            yield column.name, Guess("identifier")
        elif twin := next((other for other in kept if _same_molecules(column, other)), None):
            yield column.name, Guess("identifier", f"the same compounds as “{twin.name}”")
        else:
            kept.append(column)


def _same_molecules(one: Column, other: Column) -> bool:
    rows = np.flatnonzero(filled(one) & filled(other))
    rows = rows[:: max(len(rows) // 20, 1)]
    if not (one.kind == other.kind == "smiles" and len(rows)):
        return False
    a, b = (describe_smiles(list(column.values[rows]), None).identities for column in (one, other))
    return bool(np.mean(a == b) >= 0.8)
