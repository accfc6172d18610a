"""Guessing what each column is for, from its name and its values."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from leafwise.arrays import Floats
from leafwise.data.cells import filled, labels_of
from leafwise.data.markers import is_marker
from leafwise.data.setup import Role, Setup
from leafwise.data.table import Column, Table
from leafwise.data.wording import words
from leafwise.descriptors.glossary import meaning

_THING = r"(compound|cpd|cmpd|comp|mol|molecule|sample|substance|chemical|entry|row|record|serial|data|run|s|sl|sr)"
_COUNTER = r"(no|nr|num|number|#|№|index|idx|key|code|tag|order)"
_ROW_NUMBER_NAME = re.compile(rf"{_THING}|({_THING} ?)?{_COUNTER}|(column|unnamed) \d+|番号")
_ID_NAME = re.compile(
    rf"\b(({_THING}|pubchem|chembl)?ids?|cid|sid|cas(rn|no)?|inchi ?(key)?|einecs|ec (no|number))\b"
)
_LABEL_NAME = re.compile(rf"({_THING} |iupac |common |trivial )?(name|title|identifier)s?|{_THING}")
_PROVENANCE = re.compile(
    r"\b(ref|refs|references?|sources?|citations?|doi|pmid|url|authors?|journal|literature|document|year|date"
    r"|comments?|notes?|remarks?|operator|analyst|batch|units?|relation|qualifier)\b"
)
_SPREAD = r"(sd|std|stdev|std ?dev|standard deviation|sem|std ?err|err|error|erreur|fehler|uncertainty|unc|±|ci ?95|95 ci)"
_SPREAD_WORD = re.compile(rf"(?<!\S){_SPREAD}(?!\S)")
_REPLICATES = re.compile(r"((n|no|num|number)( of)? )?(occurrences|replicates?|measurements|repeats)")
_RELIABILITY = re.compile(r"group|grade|quality|reliability|confidence")
_MEASURED = re.compile(r"\b(measured|experimental|expt?l?|observed|obs|obsd|actual)\b")
_PREDICTED = re.compile(
    r"\b(predicted|prediction|pred|calculated|calcd?|computed|estimated|fitted|residuals?)\b"
)
#: A homologous series, or a sweep of conditions, counts upwards just as a row number does.
_SERIES = re.compile(
    r"n|n?c|t|ph|z|.*\b(carbons?|chain|length|atoms|atomic|count|rings|temp|temperature|time|mw|weight|mass)\b.*"
)
_ENDPOINT_NAMES = [
    re.compile(r"\b(target|endpoint|response|outcome)$|^y$"),
    _MEASURED,
    re.compile(r"\b(class|label|activity|active|toxicity|tox|pchembl)\b"),
    re.compile(
        r"\b(log ?(s|bcf|bb|koc)|solubility|p?(ic|ec|lc|ld|gi) ?50|p?k[id]|tc|tg|bp|mp|emission|yield|delta ?g"
        r"|(boiling|melting|clearing|cloud|flash) (point|temperature))\b"
    ),
]
MOST_CLASSES = 20


class Guess(NamedTuple):
    role: Role
    #: Why a column that might pass for a descriptor is not one; completes "it looks like ...".
    reason: str = ""


def column_roles(table: Table, setup: Setup) -> dict[str, Role]:
    """Return each column's role before the data checks. `Dataset.roles` has them after."""
    return {name: guess.role for name, guess in guess_roles(table, setup).items()}


def endpoint_name(table: Table, setup: Setup) -> str | None:
    """Return the endpoint that the user chose or, failing that, the guessed one."""
    chosen = setup.endpoint or next((name for name, role in setup.roles.items() if role == "endpoint"), None)
    return chosen or guess_endpoint(table, setup)


def guess_roles(table: Table, setup: Setup) -> dict[str, Guess]:
    endpoint = endpoint_name(table, setup)
    guesses = _guess_alone(table)
    if endpoint is not None:
        guesses |= _companions(table, endpoint, guesses)
    for name, role in setup.roles.items():
        if name in table and role != "endpoint":
            guesses[name] = Guess(role)
    if endpoint in table:
        guesses[endpoint] = Guess("endpoint")
    return guesses | dict(_spare_structures(table, setup, guesses))


def guess_endpoint(table: Table, setup: Setup | None = None) -> str | None:
    """Return the column that is most likely to be what the user wants to predict."""
    taken = {} if setup is None else setup.roles
    guesses = _guess_alone(table)
    candidates = [
        column
        for column in table.columns
        if guesses[column.name].role == "descriptor"
        and column.name not in taken
        and not meaning(column.name)
        and not _PREDICTED.search(words(column.name))
        and _could_be_endpoint(column)
    ]
    for pattern in _ENDPOINT_NAMES:
        named = [column for column in candidates if pattern.search(words(column.name))]
        # Beside a measurement, a label such as "rod-like" describes the compound.
        if pattern is _ENDPOINT_NAMES[2] and all(column.kind == "category" for column in named):
            measured = (column for column in candidates if column.kind == "number")
            named = [column for column in measured if _ENDPOINT_NAMES[3].search(words(column.name))] or named
        if named:
            return max(named, key=lambda column: (filled(column).sum(), column.kind == "category")).name
    candidates = [column for column in candidates if filled(column).mean() >= 0.5] or candidates
    if not candidates:
        return None
    # Tables are laid out with the endpoint either before the descriptors or after them.
    last = next(column for column in reversed(table.columns) if guesses[column.name].role == "descriptor")
    if candidates[-1] is last:
        return last.name
    return next((column for column in candidates if column.kind == "number"), candidates[0]).name


def name_column(table: Table, roles: Mapping[str, Role]) -> str | None:
    """Return the identifier that best names the compounds: one that tells them apart, and that people can read."""

    def merit(column: Column) -> tuple[bool, bool, bool]:
        name, distinct = words(column.name), len(set(labels_of(column)))
        is_code = column.kind in ("number", "smiles", "formula") or bool(_ID_NAME.search(name))
        return distinct >= 0.5 * len(table), bool(_LABEL_NAME.fullmatch(name)), not is_code

    columns = [table[name] for name, role in roles.items() if role == "identifier"]
    usable = (column for column in columns if column.kind != "smiles" and filled(column).mean() >= 0.5)
    best = max(usable, key=merit, default=None)
    return best.name if best and (any(merit(best)[:2]) or _ID_NAME.search(words(best.name))) else None


def _could_be_endpoint(column: Column) -> bool:
    if column.kind == "number":
        return bool(np.nanmin(column.values, initial=np.inf) < np.nanmax(column.values, initial=-np.inf))
    return 2 <= len(set(column.values) - {""}) <= MOST_CLASSES


def _guess_alone(table: Table) -> dict[str, Guess]:
    return {column.name: _guess(column, place == 0) for place, column in enumerate(table.columns)}


def _guess(column: Column, is_first: bool) -> Guess:
    if column.kind in ("smiles", "formula"):
        return Guess("structure")
    if column.kind == "empty" or not filled(column).any():
        return Guess("ignored")
    if is_marker(column):
        return Guess("split")
    name = words(column.name)
    if column.kind == "number":
        return _guess_number(column, name, is_first)
    if _ID_NAME.search(name) or _LABEL_NAME.fullmatch(name):
        return Guess("identifier", "an identifier" if column.kind == "category" else "")
    if _PROVENANCE.search(name) and not re.search(
        r"\b(carbon|nitrogen|metal|light) source|repeat unit", name
    ):
        return Guess("ignored", "a record of where the data came from")
    if column.kind == "text":
        return Guess("identifier")
    return Guess("descriptor") if len(set(column.values)) > 1 else Guess("ignored", "the same in every row")


def _guess_number(column: Column, name: str, is_first: bool) -> Guess:
    values = column.values[filled(column)]
    if not np.all(values == np.round(values)) or values.min() < 0 or meaning(column.name):
        return Guess("descriptor")
    if _ID_NAME.search(name) and values.max() > 1:
        return Guess("identifier", "an identifier")
    if _PROVENANCE.fullmatch(name) or re.fullmatch(r"(ref|reference|batch) \w+|\w+ (year|date)", name):
        return Guess("ignored", "a record of where the data came from")
    distinct, copies = np.unique(values, return_counts=True)
    if _ROW_NUMBER_NAME.fullmatch(name) and len(distinct) >= max(len(values) / 10, min(len(values), 15)):
        return Guess("identifier", "a row number")
    if (
        not _SERIES.fullmatch(name)
        and copies.min() == copies.max()
        and _counts_rows(values, distinct, is_first)
    ):
        return Guess("identifier", "a row number")
    return Guess("descriptor")


def _counts_rows(values: Floats, distinct: Floats, is_first: bool) -> bool:
    """Tell whether whole numbers, each occurring equally often, are a count of rows in any order."""
    n, span = len(distinct), distinct[-1] - distinct[0] + 1
    if n < (8 if n == len(values) else 20):
        return False
    if span == n or (is_first and np.all(np.diff(values) >= 0) and span <= 20 * n):
        return True
    # Measurements this close together would coincide somewhere: all differ with a chance of exp(-n²/2·span).
    steps = span / np.gcd.reduce(np.diff(distinct).astype(np.int64)) if span < 2**53 else span
    return bool(n * n / (2 * steps) > 7 and (steps == span or n == len(values)))


def _companions(table: Table, endpoint: str, guesses: dict[str, Guess]) -> dict[str, Guess]:
    """Find the columns that are about the endpoint's measurement, and so unknown for a new compound."""
    subject = set(_MEASURED.sub("", words(endpoint)).split())
    names = {column.name: words(column.name) for column in table.columns}
    found = {}
    for column in table.columns:
        name = names[column.name]
        if guesses[column.name].role != "descriptor" or column.name == endpoint:
            continue
        if _REPLICATES.fullmatch(name) or _is_spread(name, subject):
            found[column.name] = Guess("ignored", "a measure of the endpoint's uncertainty")
        elif name.startswith("ligand efficiency"):
            found[column.name] = Guess("ignored", "a value worked out from the endpoint")
        elif _PREDICTED.search(name):
            rest = set(_PREDICTED.sub("", name).split())
            if not rest - {"value", "values", "results"} or (subject and subject <= rest):
                found[column.name] = Guess("ignored", "another model's prediction of the endpoint")
    if any("uncertainty" in guess.reason for guess in found.values()):
        for column in table.columns:
            if column.kind == "category" and _RELIABILITY.fullmatch(names[column.name]):
                found[column.name] = Guess("ignored", "a measure of the endpoint's uncertainty")
    return found


def _is_spread(name: str, subject: set[str]) -> bool:
    """Tell ``SD`` and ``logS_err`` from a descriptor such as ``std_AtomicRadius``."""
    if not _SPREAD_WORD.search(name):
        return False
    rest = set(_MEASURED.sub("", _SPREAD_WORD.sub("", name)).split()) - {"of", "in", "standard", "mean"}
    return rest <= subject or bool(re.search("uncertainty|±", name))


def _spare_structures(table: Table, setup: Setup, guesses: dict[str, Guess]) -> Iterator[tuple[str, Guess]]:
    """Find the structure columns that add nothing to another, or that the user passed over."""
    columns = [table[name] for name, guess in guesses.items() if guess.role == "structure"]
    kept = [column for column in columns if column.name in setup.roles]
    guessed = [column for column in columns if column.name not in setup.roles]
    for column in sorted(guessed, key=lambda column: (column.kind != "smiles", -filled(column).sum())):
        if column.kind == "formula" and any(other.kind == "smiles" for other in kept):
            yield column.name, Guess("identifier")
        elif twin := next((other for other in kept if _same_molecules(column, other)), None):
            yield column.name, Guess("identifier", f"the same compounds as “{twin.name}”")
        else:
            kept.append(column)


def _same_molecules(one: Column, other: Column) -> bool:
    from leafwise.descriptors.computing import describe_smiles

    rows = np.flatnonzero(filled(one) & filled(other))
    rows = rows[:: max(len(rows) // 20, 1)]
    if one.kind != "smiles" or not len(rows):
        return False
    a, b = (describe_smiles(list(labels_of(column)[rows]), None).identities for column in (one, other))
    return bool(np.mean(a == b) >= 0.8)
