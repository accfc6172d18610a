"""Settling what is predicted: a number or a class, and which class is the positive one."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.data.cells import labels_of, level_indices, missing_codes, numbers_of
from leafwise.data.dataset import Endpoint
from leafwise.data.headings import words
from leafwise.data.roles import MOST_CLASSES
from leafwise.data.setup import Censoring, Setup, Task
from leafwise.data.table import Column, Table
from leafwise.data.wording import quoted
from leafwise.descriptors.computing import LARGEST_VALUE
from leafwise.errors import InputError

_UNLABELLED = re.compile(
    r"un?k[a-z]*|unlabell?ed|unclassified|untested|undetermined|not (tested|determined|known)|tbd"
)
_POSITIVE = re.compile(r"\+|1|true|t|yes|y|pos(itive)?\.?|act(ive)?\.?|toxic|hit|high")
_NEGATION = re.compile(r"(not|non|no|n|in|im|un)[ _-]?(.+)")


@dataclass(frozen=True)
class EndpointRule:
    """How a column becomes ``y``."""

    column: str
    #: The classes, where the column holds them; empty where it holds numbers.
    labels: tuple[str, ...] = ()
    censored: Censoring = "bound"
    codes: tuple[float, ...] = ()
    log: bool = False
    #: Applies after the logarithm.
    threshold: float | None = None

    def read(self, table: Table, name: str | None = None) -> Floats:
        """Return ``y`` for every row, with NaN where there is none."""
        name = name or self.column
        if self.labels:
            return level_indices(table[name], self.labels)
        y = numbers_of(table, name, self.censored, self.codes)
        if self.log:
            y = np.log10(np.where(y > 0, y, np.nan))
        y[np.abs(y) > LARGEST_VALUE] = np.nan
        return y if self.threshold is None else np.where(np.isnan(y), np.nan, y >= self.threshold)


def guess_task(column: Column) -> Task:
    """Take text, two distinct numbers, or a few much-repeated whole numbers in a row, for classes."""
    if column.kind != "number":
        return "classification"
    values = column.values[~np.isnan(column.values)]
    distinct = np.unique(values[~np.isin(values, missing_codes(values))])
    named = re.search(r"\b(class|label|category)\b", words(column.name))
    are_grades = (
        0 < len(distinct) <= (MOST_CLASSES if named else 5)
        and len(values) >= 5 * len(distinct)
        and np.all(distinct == np.round(distinct))
        and (named or np.all(np.diff(distinct) == 1))
    )
    return "classification" if len(distinct) == 2 or are_grades else "regression"


def settle_endpoint(table: Table, name: str, setup: Setup, rows: Ints) -> tuple[EndpointRule, Endpoint]:
    """Return how to read the endpoint, and what it then is. Classes are those that occur in ``rows``."""
    column = table[name]
    is_transformed = setup.log_endpoint or setup.class_threshold is not None
    if not is_transformed and (setup.task or guess_task(column)) == "classification":
        classes = _classes(column, setup, rows)
        positive = _positive(name, classes, setup.positive, Counter(labels_of(column)[rows]))
        return EndpointRule(name, classes), Endpoint(name, "", classes, positive)

    values = numbers_of(table, name)
    if np.isnan(values).all():
        raise InputError(f"“{name}” holds no numbers. Choose another endpoint, or treat it as classes.")
    codes = () if setup.keep_codes else missing_codes(values)
    rule = EndpointRule(name, (), setup.censored, codes, setup.log_endpoint, setup.class_threshold)
    title, unit = name, column.unit
    if setup.log_endpoint:
        title, unit = f"log10({name})", unit and f"log10({unit})"
    if setup.class_threshold is None:
        return rule, Endpoint(title, unit)
    classes = (f"< {setup.class_threshold:g}", f"≥ {setup.class_threshold:g}")
    return rule, Endpoint(title, "", classes, 0 if setup.positive == classes[0] else 1)


def _classes(column: Column, setup: Setup, rows: Ints) -> tuple[str, ...]:
    labels = {label for label in set(labels_of(column)[rows]) if label and not _is_unlabelled(label)}
    if column.kind == "number":
        codes = () if setup.keep_codes else missing_codes(column.values)
        classes = sorted((label for label in labels if float(label) not in codes), key=float)
    else:
        classes = sorted(labels, key=lambda label: (label.casefold(), label))
    if len(classes) > MOST_CLASSES:
        remedy = (
            "Treat it as a number, or cut it at a threshold" if column.kind == "number" else "Choose another"
        )
        raise InputError(
            f"“{column.name}” has {len(classes):,} different values, and an endpoint can have at most "
            f"{MOST_CLASSES} classes. {remedy}."
        )
    if not classes:
        raise InputError(f"“{column.name}” has no values in the rows that are used. Choose another endpoint.")
    return tuple(classes)


def _is_unlabelled(label: str) -> bool:
    return label == "?" or bool(_UNLABELLED.fullmatch(words(label)))


def _positive(name: str, classes: tuple[str, ...], chosen: str | None, sizes: Counter[str]) -> int:
    """Return the user's class, or one named as positive, or one that another negates, or the rarest."""
    lower = [label.casefold() for label in classes]
    if chosen is not None:
        if chosen in classes:
            return classes.index(chosen)
        if (loose := chosen.strip().casefold().removesuffix(".0")) in lower:
            return lower.index(loose)
        raise InputError(
            f"“{name}” has no class “{chosen}”. Its classes are {quoted(classes, MOST_CLASSES)}."
        )
    negated = {
        label[start:].lstrip(" _-") for label in lower if _NEGATION.match(label) for start in (1, 2, 3)
    }
    are_grades = len(classes) > 2 and all(label.lstrip("-").isdigit() for label in classes)
    if are_grades:
        return len(classes) - 1
    for is_positive in (_POSITIVE.fullmatch, negated.__contains__):
        if found := [place for place, label in enumerate(lower) if is_positive(label)]:
            return found[0]
    # A class of one or two is more likely a slip of the pen than what the user looks for.
    return min(
        range(len(classes)), key=lambda place: (sizes[classes[place]] < 3, sizes[classes[place]], -place)
    )
