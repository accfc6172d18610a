"""Columns that qualify the numbers beside them, as ChEMBL's Standard Relation, Units and Type do."""

import re
from dataclasses import replace

import numpy as np

from leafwise.data.headings import words
from leafwise.data.reading.cells import text_of
from leafwise.data.reading.kinds import Reading
from leafwise.data.table import Column, Finding
from leafwise.data.wording import finding, quoted

_RELATION = re.compile(r"['\"]?([<>]{1,2}=?|[≤≥=~])['\"]?")
_ROLE_WORDS = {
    "relation",
    "qualifier",
    "operator",
    "modifier",
    "prefix",
    "sign",
    "unit",
    "units",
    "type",
    "value",
}


def qualify(readings: list[Reading]) -> list[Finding]:
    """Apply the columns of relations, in place, and return the doubts that the others raise."""
    _apply_relations(readings)
    return _mixture_findings(readings)


def _apply_relations(readings: list[Reading]) -> None:
    """Mark as censored the numbers that have < or > in a column of their own."""
    for place, (relations, _) in enumerate(readings):
        if relations.kind not in ("category", "text"):
            continue
        if not all(_RELATION.fullmatch(text) for text in relations.values if text):
            continue
        if (target := _qualified(readings, place)) is None:
            continue
        column, marked = readings[target]
        signs = {row: sign for row, text in enumerate(relations.values) if (sign := text.strip("'\"=~"))}
        written = {
            row: relations.values[row].strip("'\"") + text_of(column.values.item(row))
            for row in signs
            if not np.isnan(column.values[row])
        }
        column = replace(
            column,
            written={**written, **column.written},
            censored=tuple(sorted({*column.censored, *written})),
        )
        readings[target] = Reading(
            column, {**marked, "censored": sorted({*marked.get("censored", ()), *written})}
        )


def _mixture_findings(readings: list[Reading]) -> list[Finding]:
    """Warn of a column of values whose unit, or whose kind of measurement, changes from row to row."""
    findings = []
    for place, (labels, _) in enumerate(readings):
        if labels.kind != "category" or not re.search(
            r"\bunits?$|^(standard|activity) type$|^(property|endpoint|measurement)( type| name)?$",
            words(labels.name),
        ):
            continue
        if (target := _qualified(readings, place, by_name=True)) is None:
            continue
        column = readings[target].column
        texts, counts = np.unique(
            labels.values[~np.isnan(column.values) & (labels.values != "")], return_counts=True
        )
        if len(texts) > 1:
            message = (
                f"“{column.name}” mixes values that cannot be compared: “{labels.name}” holds "
                f"{quoted(texts[np.argsort(-counts, kind='stable')].tolist())}. Keep only one kind."
            )
            findings.append(
                finding("mixed-measurements", message, [column.name, labels.name], level="warning")
            )
    return findings


def _qualified(readings: list[Reading], place: int, by_name: bool = False) -> int | None:
    """Return the nearby column of numbers with the same subject in its name, or else the next one."""
    near = [
        other
        for other in (place + 1, place - 1, place + 2, place - 2)
        if 0 <= other < len(readings) and readings[other].column.kind == "number"
    ]
    subject = _subject(readings[place].column)
    named = [other for other in near if subject and subject <= _subject(readings[other].column)]
    named += [other for other in near if words(readings[other].column.name) == "value"]
    return next(
        iter(named if by_name else named + [other for other in near if abs(other - place) == 1]), None
    )


def _subject(column: Column) -> set[str]:
    return set(words(column.name).split()) - _ROLE_WORDS
