"""For a table with both structures and other columns: which of them a model should learn from."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.data import headings
from leafwise.data.cells import numbered
from leafwise.data.grouping import row_keys
from leafwise.data.setup import Setup, Source
from leafwise.data.table import Finding, Table
from leafwise.data.wording import counted, finding, not_descriptors, quoted

#: More columns than this that vary within a compound were calculated, for conformers say, and not measured.
_MOST_MEASUREMENTS = 30


def settle_source(
    table: Table,
    setup: Setup,
    rows: Ints,
    values: Mapping[str, Floats],
    structures: Sequence[str],
    compounds: Ints,
) -> tuple[list[str], Source, list[Finding]]:
    """Return which of the own columns to use, and whether with structures.

    ``values`` and ``compounds``, which numbers the main structures, have an entry for each of ``rows``.
    """
    if setup.source == "structures":
        return [], "structures", []
    numeric = [name for name in values if table[name].kind == "number"]
    included = [name for name in values if name in setup.roles]
    varying = [name for name in values if (_change_within(values[name], compounds) or 0) > 0.3]
    suspects = {name: values[name] for name in varying if name in numeric and name not in included}
    measured = list(_measurements(table, rows, suspects)) if len(suspects) <= _MOST_MEASUREMENTS else []
    conditions = [name for name in varying if name not in measured]
    describing = [values[name] for name in numeric if name not in varying]
    # One column, such as the weight, cannot stand for a dye and its solvent.
    is_enough = len(describing) >= 3 or not (varying or len(structures) > 1)
    is_described = (is_enough and _describe_compounds(describing, compounds)) or np.mean(compounds >= 0) < 0.5

    findings = []
    source: Source
    if setup.source or is_described:
        is_asked = any(name in setup.roles for name in structures)
        source = setup.source or ("both" if is_asked else "own")
        kept = [name for name in values if name not in measured] or list(values)
    else:
        kept = [name for name in values if name in conditions or name in included]
        source = "both" if kept else "structures"
        if spare := [name for name in values if name not in kept and name not in measured]:
            message = (
                f"Descriptors are computed from “{structures[0]}”, since the other columns say too little "
                f"about the compounds. To add {quoted(spare)}, choose to use both."
            )
            findings.append(finding("source", message, spare))
    if measured := [name for name in measured if name not in kept]:
        message = not_descriptors(
            measured, "another result of the experiment, differing between a compound's rows"
        )
        findings.append(finding("other-measurement", message, measured))
    if source == "own":
        message = (
            f"The model uses the table's own {counted(len(kept), 'descriptor')}, and none from structures."
        )
        findings.append(finding("source", message))
    return kept, source, findings


def _change_within(values: Floats, groups: Ints) -> float | None:
    """Return how often a column changes between rows of one group, or None where few rows are repeats."""
    known = ~np.isnan(values) & (groups >= 0)
    order = np.argsort(groups[known], kind="stable")
    values, is_repeat = values[known][order], np.diff(groups[known][order]) == 0
    if is_repeat.sum() < max(5, 0.1 * len(values)):
        return None
    return float(np.mean(~np.isclose(values[1:], values[:-1], rtol=1e-3, atol=0)[is_repeat]))


def _measurements(table: Table, rows: Ints, suspects: Mapping[str, Floats]) -> Iterator[str]:
    """Tell results from conditions, which take a few set values or follow a label such as the solvent's."""
    labelled = [it for it in table.columns if it.values.dtype == object] if suspects else []
    labellings = [numbered(column.values[rows]) for column in labelled]
    for name, values in suspects.items():
        counts = np.sort(np.unique(values[~np.isnan(values)], return_counts=True)[1])
        changes = (_change_within(values, labels) for labels in labellings)
        if not (
            headings.CONDITION.search(headings.words(name))
            or counts[-20:].sum() >= 0.7 * counts.sum()
            or any(change is not None and change < 0.05 for change in changes)
        ):
            yield name


def _describe_compounds(columns: list[Floats], compounds: Ints) -> bool:
    """Tell real descriptors from a few stray labels, or other properties that were measured for only some."""
    full = [column for column in columns if np.mean(~np.isnan(column)) >= 0.7]
    if len(full) >= 50:
        return True
    if not any(len(np.unique(column[~np.isnan(column)])) > 2 for column in full):
        return False
    return len(set(row_keys(np.column_stack(full)))) >= min((int(compounds.max()) + 1) / 2, 20)
