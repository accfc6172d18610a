"""Choosing the columns that a model learns from: which own descriptors are honest, and whether to use structures."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.data.cells import filled, labels_of, missing_codes, numbered, texts_of
from leafwise.data.grouping import row_keys
from leafwise.data.leaks import Leak, LeakCheck
from leafwise.data.recipe import OwnColumn
from leafwise.data.roles import Guess
from leafwise.data.setup import Role, Setup, Source
from leafwise.data.table import Column, Finding, Table
from leafwise.data.wording import counted, finding, quoted, words
from leafwise.errors import InputError
from leafwise.progress import Progress

MOST_LEVELS = 1000
_CONDITION = re.compile(
    r"[tpx]\d?( \w{1,4})?|.*\b(temp|temperature|pressure|ph|conc|concentration|fraction|ratio|time|dose|salinity"
    r"|ionic strength|humidity|loading|solvent|medium)\b.*"
)
_SET_ROLE = "To use it, set its role to Descriptor."


@dataclass(frozen=True)
class Choice:
    own: tuple[OwnColumn, ...]
    #: The main one first.
    structures: tuple[str, ...]
    source: Source
    has_both: bool
    roles: dict[str, Role]
    findings: tuple[Finding, ...]


def choose_columns(
    table: Table,
    setup: Setup,
    guesses: dict[str, Guess],
    rows: Ints,
    y: Floats,
    is_classes: bool,
    progress: Progress,
) -> Choice:
    """Settle the roles, judging by ``rows``, whose endpoint is ``y``."""
    roles = {name: guess.role for name, guess in guesses.items()}
    findings = _role_findings(guesses)
    compounds = {name: numbered(texts_of(table[name])[rows]) for name in roles if roles[name] == "structure"}
    structures = sorted(compounds, key=lambda name: -compounds[name].max())
    candidates = {
        name: _own_column(table[name], setup, rows) for name in roles if roles[name] == "descriptor"
    }
    values = {name: column.read(table, name, setup.censored)[rows] for name, column in candidates.items()}
    if empty := [name for name in values if np.isnan(values[name]).all()]:
        findings.append(
            finding("no-values", f"Not used, having no value in these rows: {quoted(empty)}.", empty)
        )
    values = {name: column for name, column in values.items() if name not in empty}

    main = compounds[structures[0]] if structures else np.full(len(rows), -1)
    is_only = len(values) == 1 and (not structures or setup.source == "own")
    leaks = {} if is_only else _leaks(values, candidates, setup, main, y, is_classes, progress)
    findings += [_leak_finding(name, leak, is_classes) for name, leak in leaks.items()]
    values = {name: column for name, column in values.items() if name not in leaks}
    if not values and not structures:
        raise _nothing_to_learn_from(table, list(leaks))

    has_both = bool(values and structures)
    source: Source = "structures" if structures else "own"
    if has_both:
        values, source, more = _settle_source(values, candidates, setup, main, structures)
        findings += more
    roles |= {name: "ignored" for name in candidates if name not in values}
    own = tuple(candidates[name] for name in values)
    return Choice(own, tuple(structures), source, has_both, roles, tuple(findings))


def _own_column(column: Column, setup: Setup, rows: Ints) -> OwnColumn:
    if column.kind in ("number", "empty"):
        is_coded = column.kind == "number" and not setup.keep_codes
        return OwnColumn(column.name, codes=missing_codes(column.values) if is_coded else ())
    levels = sorted(set(labels_of(column)[rows[filled(column)[rows]]]))
    if len(levels) > MOST_LEVELS:
        raise InputError(
            f"“{column.name}” has {len(levels):,} different labels, and a descriptor can have at most "
            f"{MOST_LEVELS:,}. Give it another role."
        )
    return OwnColumn(column.name, tuple(levels))


def _role_findings(guesses: dict[str, Guess]) -> list[Finding]:
    by_reason = defaultdict(list)
    for name, guess in guesses.items():
        if guess.reason:
            by_reason[guess.reason].append(name)
    findings = [
        finding(
            "not-descriptor",
            f"{quoted(names)} {_look(names)} like {reason}, and so {_are_not(names)}.",
            names,
        )
        for reason, names in by_reason.items()
    ]
    for name in (name for name, guess in guesses.items() if guess.role == "split"):
        message = (
            f"“{name}” marks training and test rows. It is not a descriptor, and can be used as the split."
        )
        findings.append(finding("split-column", message, [name]))
    return findings


def _look(names: list[str]) -> str:
    return "looks" if len(names) == 1 else "look"


def _are_not(names: list[str]) -> str:
    return "is not a descriptor" if len(names) == 1 else "are not descriptors"


def _leaks(
    values: dict[str, Floats],
    columns: dict[str, OwnColumn],
    setup: Setup,
    compounds: Ints,
    y: Floats,
    is_classes: bool,
    progress: Progress,
) -> dict[str, Leak]:
    suspects = [name for name in values if name not in setup.roles]
    if not suspects:
        return {}
    if (compounds < 0).all():
        # Where a few columns give only a few distinct rows, equal rows are no sign of copies.
        by_row = numbered(row_keys(np.column_stack(list(values.values())[:50])))
        compounds = by_row if by_row.max() >= 20 or len(values) > 3 else compounds
    check = LeakCheck(
        y, is_classes, np.where(compounds < 0, -1 - np.arange(len(y)), compounds), len(suspects)
    )
    found = {}
    for done, name in enumerate(suspects):
        if done % 100 == 0:
            progress.report(done / len(suspects), "Checking the columns")
        if leak := check.leak(values[name], bool(columns[name].levels)):
            found[name] = leak
    return found


def _leak_finding(name: str, leak: Leak, is_classes: bool) -> Finding:
    subject = f"Knowing where “{name}” is blank" if leak.by_missing else f"“{name}” alone"
    score = f"{'AUC' if is_classes else 'R²'} {leak.score:.3f}"
    message = f"{subject} all but gives the endpoint away ({score}), so the column is set aside. {_SET_ROLE}"
    return finding("leak", message, [name], level="warning")


def _nothing_to_learn_from(table: Table, leaks: list[str]) -> InputError:
    if leaks:
        return InputError(
            f"The only descriptors, {quoted(leaks)}, each all but give the endpoint away. If one is known before "
            "the endpoint is measured, set its role to Descriptor, or ignore the others."
        )
    return InputError(
        f"{table.name or 'The table'} has no descriptors. Add columns of numbers, SMILES or formulas, "
        "or set a column's role to Descriptor."
    )


def _settle_source(
    values: dict[str, Floats],
    columns: dict[str, OwnColumn],
    setup: Setup,
    compounds: Ints,
    structures: list[str],
) -> tuple[dict[str, Floats], Source, list[Finding]]:
    """Return the own descriptors to use, in a table that has structures too."""
    if setup.source == "structures":
        return {}, "structures", []
    varying = [name for name in values if _varies_within_compounds(values[name], compounds)]
    measured = [
        name
        for name in varying
        if name not in setup.roles and _is_measurement(name, values[name], columns[name])
    ]
    conditions = [name for name in varying if name not in measured]
    describing = [name for name in values if name not in varying and not columns[name].levels]
    is_described = _describe_compounds([values[name] for name in describing], compounds)
    # One column, such as the weight, cannot stand for a dye and its solvent.
    is_described &= len(describing) >= 3 or not (varying or len(structures) > 1)
    included = [name for name in values if name in setup.roles]

    source: Source
    if setup.source:
        source = setup.source
    elif is_described:
        source = "both" if any(name in setup.roles for name in structures) else "own"
    else:
        source = "both" if conditions or included else "structures"
    kept = [name for name in values if name not in measured] or list(values)
    findings = []
    if not setup.source and not is_described:
        kept = [name for name in values if name in conditions or name in included]
        if spare := [name for name in values if name not in kept and name not in measured]:
            message = (
                f"Descriptors are computed from “{structures[0]}”. Too little is said about the compounds by "
                f"{quoted(spare)}, which {_are_not(spare)} unless you choose to use both."
            )
            findings.append(finding("source", message, spare))
    if measured := [name for name in measured if name not in kept]:
        message = (
            f"{quoted(measured)} {_look(measured)} like other results of the experiment, differing between rows "
            f"of one compound, and so {_are_not(measured)}. To use one, set its role to Descriptor."
        )
        findings.append(finding("other-measurement", message, measured))
    if source == "own":
        message = f"The table's own {counted(len(kept), 'descriptor')} will be used, and none computed from structures."
        findings.append(finding("source", message))
    return {name: values[name] for name in kept}, source, findings


def _varies_within_compounds(values: Floats, compounds: Ints) -> bool:
    """Tell whether compounds are listed again and again, with this column changing."""
    known = ~np.isnan(values) & (compounds >= 0)
    order = np.argsort(compounds[known], kind="stable")
    values, is_repeat = values[known][order], np.diff(compounds[known][order]) == 0
    if is_repeat.sum() < max(5, 0.1 * len(values)):
        return False
    return bool(np.mean(~np.isclose(values[1:], values[:-1], rtol=1e-3, atol=0)[is_repeat]) > 0.3)


def _is_measurement(name: str, values: Floats, column: OwnColumn) -> bool:
    """Conditions are set, and so take a few values that recur. Results are spread over many."""
    if column.levels or _CONDITION.fullmatch(words(name)):
        return False
    counts = np.sort(np.unique(values[~np.isnan(values)], return_counts=True)[1])
    return bool(counts[-20:].sum() < 0.5 * counts.sum())


def _describe_compounds(columns: list[Floats], compounds: Ints) -> bool:
    """Tell real descriptors from a few stray labels, or other properties that were measured for only some."""
    full = [column for column in columns if np.mean(~np.isnan(column)) >= 0.7]
    if len(full) >= 50:
        return True
    graded = [column for column in full if len(np.unique(column[~np.isnan(column)])) > 2]
    if not graded:
        return False
    distinct = len(set(row_keys(np.column_stack(full))))
    return distinct >= min((compounds.max() + 1) / 2, 20)
