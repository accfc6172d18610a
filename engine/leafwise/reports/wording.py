"""Phrases that the reports share."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

import numpy as np

from leafwise.arrays import Floats
from leafwise.data.dataset import Dataset, Endpoint
from leafwise.data.wording import counted
from leafwise.phrases import listed
from leafwise.tabular import format_cell
from leafwise.validation.metrics import STATISTICS


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def number(value: float) -> str:
    return format_cell(float(value)).replace("-", "−") or "undefined"


def amount(value: float, endpoint: Endpoint) -> str:
    return f"{number(value)} {endpoint.unit}".strip()


def class_sizes(y: Floats, endpoint: Endpoint) -> str:
    """Return "553 in class NRB and 284 in class RB", which still reads when the labels are 0 and 1."""
    labels, counts = np.unique(y.astype(int), return_counts=True)
    return listed(f"{n:,} in class {endpoint.classes[i]}" for i, n in zip(labels, counts, strict=True))


def extent(values: Floats, endpoint: Endpoint) -> str:
    """Return the range of measured values, without padding them with zeros."""
    low, high = (f"{value:.5g}".replace("-", "−") for value in (values.min(), values.max()))
    return f"{low} to {high} {endpoint.unit}".strip()


def stated(scores: Mapping[str, float], keys: Iterable[str]) -> str:
    """Return "R² 0.901, RMSE 0.641", leaving out what is undefined."""
    return ", ".join(f"{statistic(key)} {number(scores[key])}" for key in keys if math.isfinite(scores[key]))


def statistic(key: str) -> str:
    """Return a statistic's title as it stands inside a sentence."""
    title = STATISTICS[key].title
    return title.lower() if title[1].islower() else title


def describe_endpoint(dataset: Dataset) -> str:
    """Return the range of the endpoint, or the size of each class, as a phrase."""
    endpoint = dataset.endpoint
    if endpoint.classes:
        return class_sizes(dataset.y, endpoint)
    return extent(dataset.y, endpoint)


def describe_descriptors(dataset: Dataset) -> str:
    """Return "112 descriptors computed from the structures", or the like."""
    total = len(dataset.descriptors)
    computed = sum(bool(descriptor.computed_from) for descriptor in dataset.descriptors)
    source = f"computed from the {'formulas' if structure_kinds(dataset) == {'formula'} else 'structures'}"
    if 0 < computed < total:
        return f"{total:,} descriptors ({computed:,} {source}, {total - computed:,} from the table)"
    return f"{counted(total, 'descriptor')} {source if computed else 'from the table'}"


def structure_kinds(dataset: Dataset) -> set[str]:
    """Return the kinds of the columns that descriptors were computed from: "smiles", "formula" or both."""
    return {column.notation for column in dataset.recipe.computed}
