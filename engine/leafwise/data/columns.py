"""Choosing the columns that a model learns from."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.data import headings
from leafwise.data.cells import filled, labels_of, missing_codes, numbered, texts_of
from leafwise.data.grouping import row_keys
from leafwise.data.leaks import Leak, LeakCheck
from leafwise.data.recipe import OwnColumn
from leafwise.data.roles import Guess, guess_roles
from leafwise.data.setup import Role, Setup, Source
from leafwise.data.sources import settle_source
from leafwise.data.table import Column, Finding, Table
from leafwise.data.wording import finding, not_descriptors, quoted
from leafwise.errors import InputError
from leafwise.parallel import worker_progress
from leafwise.progress import Progress

MOST_LEVELS = 1000


@dataclass(frozen=True)
class Choice:
    own: tuple[OwnColumn, ...]
    #: The main one first.
    structures: tuple[str, ...]
    source: Source
    has_both: bool
    roles: dict[str, Role]
    findings: tuple[Finding, ...]


def choose_columns(table: Table, setup: Setup, rows: Ints, y: Floats, is_classes: bool) -> Choice:
    """Settle the roles, judging by ``rows``, whose endpoint is ``y``."""
    guesses, progress = guess_roles(table, setup), worker_progress()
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
        used, source, more = settle_source(table, setup, rows, values, structures, main)
        values = {name: values[name] for name in used}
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
        finding("not-descriptor", not_descriptors(names, why), names) for why, names in by_reason.items()
    ]
    for name in (name for name, guess in guesses.items() if guess.role == "split"):
        message = (
            f"“{name}” marks training and test rows. It is not a descriptor, and can be used as the split."
        )
        findings.append(finding("split-column", message, [name]))
    return findings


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
        leak = check.leak(values[name], bool(columns[name].levels))
        if not leak and not is_classes and headings.CLASS.search(headings.words(name)):
            leak = check.cut_from_endpoint(values[name])
        if leak:
            found[name] = leak
    return found


def _leak_finding(name: str, leak: Leak, is_classes: bool) -> Finding:
    fault = {
        "values": f"“{name}” alone all but gives the endpoint away",
        "missing": f"Knowing where “{name}” is blank all but gives the endpoint away",
        "cut": f"“{name}” seems to be the endpoint itself, cut into classes",
    }[leak.kind]
    score = f"{'AUC' if is_classes or leak.kind == 'cut' else 'R²'} {leak.score:.3f}"
    message = f"{fault} ({score}), so the column is set aside. To use it, set its role to Descriptor."
    return finding("leak", message, [name], level="warning")


def _nothing_to_learn_from(table: Table, leaks: list[str]) -> InputError:
    if leaks:
        return InputError(
            f"The only descriptors, {quoted(leaks)}, each all but give the endpoint away. If one is known "
            "before the endpoint is measured, set its role to Descriptor, or ignore the others."
        )
    return InputError(
        f"{table.name or 'The table'} has no descriptors. Add columns of numbers, SMILES or formulas, "
        "or set a column's role to Descriptor."
    )
