"""What the user should know about the compounds that were kept, and those that were not."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches

import numpy as np

from leafwise.arrays import Bools, Ints, Texts
from leafwise.data.cells import filled, labels_of, numbered, numbers_of, texts_of
from leafwise.data.dataset import Dataset
from leafwise.data.endpoint import EndpointRule
from leafwise.data.grouping import row_keys
from leafwise.data.table import Finding, Table
from leafwise.data.wording import counted, finding, quoted
from leafwise.descriptors.computing import LARGEST_VALUE

_RARE_CLASS = 5
_MOST_REASONS = 12


def unlabelled_rows(table: Table, rule: EndpointRule, lacking: Bools) -> Iterator[Finding]:
    """Say why each of the ``lacking`` rows has no endpoint."""
    column = table[rule.column]
    reasons = {"it is missing": ~filled(column)}
    if rule.labels:
        labels = sorted(set(labels_of(column)[lacking]) - {""})
        reasons[f"it reads {quoted(labels)}, which is not a class"] = lacking
    else:
        values = numbers_of(table, rule.column)
        codes = quoted([f"{code:g}" for code in rule.codes if code in values])
        reasons |= {
            "it is not a number": np.isnan(values),
            f"it is {codes}, a likely code for “missing”": np.isin(values, rule.codes),
            "it is only a limit or a range": np.isnan(numbers_of(table, rule.column, rule.censored)),
            "it is zero or negative, and has no logarithm": (values <= 0) & rule.log,
            "it is too large to be a measurement": lacking,
        }
    left = lacking.copy()
    for reason, applies in reasons.items():
        if len(rows := np.flatnonzero(left & applies)):
            left[rows] = False
            message = f"{counted(len(rows), 'row')} left out because of “{rule.column}”: {reason}."
            yield finding(
                "no-endpoint", message, [rule.column], rows, "warning" if "code" in reason else "note"
            )


def undescribed_rows(problems: Texts, rows: Ints, columns: list[str]) -> Iterator[Finding]:
    """Report the rows that have a problem, one finding for each of the commonest reasons."""
    by_reason = defaultdict(list)
    for problem, row in zip(problems, rows, strict=True):
        if problem:
            by_reason[problem].append(row)
    ranked = sorted(by_reason.items(), key=lambda item: -len(item[1]))
    if rest := sorted(row for _, found in ranked[_MOST_REASONS:] for row in found):
        ranked[_MOST_REASONS:] = [("Their structures cannot be used, for various other reasons.", rest)]
    for reason, found in ranked:
        yield finding(
            "not-described", f"{counted(len(found), 'row')} left out. {reason}", columns, found, "warning"
        )


def check_dataset(dataset: Dataset) -> tuple[Finding, ...]:
    checks = (_codes, _huge_values, _salts, _copies, _rare_classes, _repeated_value)
    return tuple(found for check in checks for found in check(dataset))


def _codes(dataset: Dataset) -> Iterator[Finding]:
    for column in dataset.recipe.own:
        values = dataset.table[column.name].values
        if (
            column.codes
            and values.dtype != object
            and len(rows := np.flatnonzero(np.isin(values, column.codes)))
        ):
            codes = " and ".join(f"{code:g}" for code in np.unique(values[rows]))
            message = (
                f"{codes} in “{column.name}” ({counted(len(rows), 'cell')}) lies far from the other "
                "values and is a likely code for “missing”, so it is treated as missing."
            )
            yield finding("missing-code", message, [column.name], rows, "warning")


def _huge_values(dataset: Dataset) -> Iterator[Finding]:
    if not isinstance(dataset.X, np.ndarray):
        return
    is_clipped = np.abs(dataset.X) >= np.float32(LARGEST_VALUE)
    for index in np.flatnonzero(is_clipped.any(axis=0)):
        descriptor, rows = dataset.descriptors[index], dataset.rows[is_clipped[:, index]]
        message = (
            f"“{descriptor.name}” has {counted(len(rows), 'huge value')}, beyond ±{LARGEST_VALUE:g}. "
            "The models see that limit instead."
        )
        yield finding("huge-value", message, [descriptor.computed_from or descriptor.name], rows, "warning")


def _salts(dataset: Dataset) -> Iterator[Finding]:
    for column in dataset.recipe.computed:
        if column.notation == "smiles" and column.name in dataset.table:
            texts = texts_of(dataset.table[column.name])
            if rows := [row for row in dataset.rows if "." in texts[row]]:
                treatment = (
                    "Common counter-ions and solvents are removed before descriptors are computed."
                    if column.strip_salts
                    else "Each is described as written, with all its parts."
                )
                message = (
                    f"“{column.name}” holds a salt or mixture in {counted(len(rows), 'row')}. {treatment}"
                )
                yield finding("salts", message, [column.name], rows)


def _copies(dataset: Dataset) -> Iterator[Finding]:
    is_copy = np.bincount(dataset.groups)[dataset.groups] > 1
    if not is_copy.any():
        return
    copies = dataset.take(is_copy)
    structure = [column.name for column in dataset.recipe.structures[:1]]
    basis = {
        "smiles": "the same structure, apart from stereochemistry and counter-ions",
        "formula": "the same composition",
        None: "the same descriptors or name",
    }[dataset.recipe.notation]
    message = (
        f"{len(copies):,} rows are repeats of {counted(len(set(copies.groups)), 'compound')} ({basis}). "
        "By default, validation keeps the rows of one compound in one fold."
    )
    yield finding("duplicates", message, structure, copies.rows)

    _, twins = np.unique(
        np.column_stack([copies.groups, numbered(row_keys(copies.X))]), axis=0, return_inverse=True
    )
    low, high = np.full(len(copies), np.inf), np.full(len(copies), -np.inf)
    np.minimum.at(low, twins, copies.y)
    np.maximum.at(high, twins, copies.y)
    allowed = 0.0 if dataset.endpoint.classes else float(dataset.y.std()) / 2
    if len(rows := copies.rows[(high - low)[twins] > allowed]):
        how = "different classes" if dataset.endpoint.classes else f"endpoints more than {allowed:.2g} apart"
        message = (
            f"{len(rows):,} rows conflict: repeats of a compound with the same descriptors have {how}. "
            "All are kept; exclude any that are wrong."
        )
        yield finding("conflicting-duplicates", message, [dataset.recipe.endpoint.column], rows, "warning")


def _rare_classes(dataset: Dataset) -> Iterator[Finding]:
    classes = dataset.endpoint.classes
    if not classes:
        return
    sizes = np.bincount(dataset.y.astype(int), minlength=len(classes))
    common = [label for label, size in zip(classes, sizes, strict=True) if size >= _RARE_CLASS]
    for index, (label, size) in enumerate(zip(classes, sizes, strict=True)):
        if 0 < size < max(_RARE_CLASS, min(0.01 * len(dataset), 20)):
            message = (
                f"The class “{label}” has only {counted(size, 'compound')}, too few to learn or to validate."
            )
            if alike := get_close_matches(label, [other for other in common if other != label], 1, 0.65):
                message += f" It may be a misspelling of “{alike[0]}”."
            rows = dataset.rows[dataset.y == index]
            yield finding("rare-class", message, [dataset.recipe.endpoint.column], rows, "warning")


def _repeated_value(dataset: Dataset) -> Iterator[Finding]:
    """Point out a pile of rows at one end of the range, such as Tc = 0 for "none reported"."""
    if dataset.endpoint.classes:
        return
    values, counts = np.unique(dataset.y, return_counts=True)
    most = counts.argmax()
    if len(values) >= 20 and most in (0, len(values) - 1) and counts[most] >= max(10, 0.1 * len(dataset)):
        message = (
            f"“{dataset.endpoint.name}” is exactly {values[most]:g} in {counts[most]:,} rows. "
            "If that stands for “not measured”, leave them out with a filter."
        )
        rows = dataset.rows[dataset.y == values[most]]
        yield finding("repeated-value", message, [dataset.recipe.endpoint.column], rows, "warning")
