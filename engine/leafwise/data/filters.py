"""The rows that the user's exclusions and filters leave."""

import operator

import numpy as np

from leafwise.arrays import Bools
from leafwise.data.cells import filled, level_indices, numbers_of
from leafwise.data.setup import RowFilter, Setup
from leafwise.data.table import Finding, Table
from leafwise.data.wording import counted, finding
from leafwise.errors import InputError

_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


def describe_filter(rule: RowFilter) -> str:
    sign = {"<=": "≤", ">=": "≥", "!=": "≠"}.get(rule.operator, rule.operator)
    return f"{rule.column} {sign} {rule.value if isinstance(rule.value, str) else format(rule.value, 'g')}"


def kept_rows(table: Table, setup: Setup) -> tuple[Bools, list[Finding]]:
    kept = ~np.isin(np.arange(len(table)), setup.excluded_rows)
    findings = []
    if len(excluded := np.flatnonzero(~kept)):
        findings.append(
            finding("excluded", f"{counted(len(excluded), 'row')} excluded by hand.", rows=excluded)
        )
    for rule in setup.filters:
        failing = np.flatnonzero(kept & ~_passes(table, rule))
        kept[failing] = False
        message = f"The filter {describe_filter(rule)} leaves out {counted(len(failing), 'row')}."
        findings.append(finding("filtered", message, [rule.column], failing))
    return kept, findings


def _passes(table: Table, rule: RowFilter) -> Bools:
    """A missing cell passes only "!="."""
    column = table[rule.column]
    if column.kind != "number" and rule.operator in ("=", "!="):
        label = rule.value if isinstance(rule.value, str) else f"{rule.value:.15g}"
        is_equal = column.values == label
        if not is_equal.any():
            is_equal = filled(column) & (level_indices(column, (label,)) == 0)
        return is_equal if rule.operator == "=" else ~is_equal
    try:
        limit = float(rule.value)
    except ValueError:
        raise InputError(f"The filter {describe_filter(rule)} needs a number to compare with.") from None
    return _COMPARE[rule.operator](numbers_of(table, rule.column), limit)
