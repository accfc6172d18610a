"""A tree's paths as rules, with thresholds that are short yet select the same compounds."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_HALF_EVEN, Context

import numpy as np

from leafwise.arrays import Floats, Matrix, dense
from leafwise.data.dataset import Descriptor
from leafwise.models.tree import Condition, Tree
from leafwise.validation.run import Run


@dataclass(frozen=True)
class Clause:
    """All that a path asks of one descriptor: ``above < value <= up_to``, or one of ``levels``."""

    descriptor: int
    above: float = -math.inf
    up_to: float = math.inf
    levels: tuple[int, ...] | None = None
    #: Whether a compound with no value passes.
    missing: bool = True

    def narrowed(self, edge: Condition) -> Clause:
        clause = replace(self, missing=self.missing and edge.missing)
        if edge.operator == "<=":
            return replace(clause, up_to=min(self.up_to, edge.threshold))
        if edge.operator == ">":
            return replace(clause, above=max(self.above, edge.threshold))
        kept = (level for level in edge.levels if self.levels is None or level in self.levels)
        return replace(clause, levels=tuple(sorted(kept)))


Rule = tuple[Clause, ...]


def rule_of(tree: Tree, node: int) -> Rule:
    """Return the conditions from the root to ``node``, one clause for each descriptor."""
    clauses: dict[int, Clause] = {}
    for step in tree.path(node):
        if edge := tree.conditions[step]:
            clauses[edge.descriptor] = clauses.get(edge.descriptor, Clause(edge.descriptor)).narrowed(edge)
    return tuple(clauses.values())


def tidy(run: Run, tree: Tree, also: Matrix | None = None) -> Tree:
    """Return the tree as it should be worded. It sorts the run's compounds, and the rows ``also``, as before.

    Thresholds are rounded as far as those compounds allow, and an edge mentions missing values only
    where one of them lacks the value. It is for wording only: predict with the model's own tree.
    """
    tested = sorted({edge.descriptor for edge in tree.conditions if edge})
    if not tested:
        return tree
    matrices = (run.dataset.X, None if run.test_set is None else run.test_set.X, also)
    columns = np.vstack([dense(X[:, tested]) for X in matrices if X is not None]).T
    values = dict(zip(tested, columns, strict=True))
    whole = {index: bool(np.all(np.isnan(x) | (x == np.floor(x)))) for index, x in values.items()}
    rows = {0: np.arange(columns.shape[1])}
    edges: list[Condition | None] = [None]
    for node, edge in enumerate(tree.conditions):
        if edge is None:
            continue
        above = rows[int(tree.parent[node])]
        x = values[edge.descriptor][above]
        rows[node] = above[edge.holds(x)]
        threshold = edge.threshold
        if edge.operator != "in" and math.isfinite(threshold):
            threshold = math.floor(threshold) if whole[edge.descriptor] else _rounded(threshold, x)
        edges.append(replace(edge, threshold=threshold, missing=edge.missing and bool(np.isnan(x).any())))
    return replace(tree, conditions=tuple(edges))


def describe_rule(rule: Rule, descriptors: Sequence[Descriptor]) -> list[str]:
    """Return one phrase for each clause, such as "1.2 < MolLogP ≤ 3.4". Take the rule from a `tidy` tree."""
    return [
        _describe(clause, descriptors[clause.descriptor], descriptors[clause.descriptor].name)
        for clause in rule
    ]


def describe_condition(condition: Condition, descriptors: Sequence[Descriptor], *, named: bool = True) -> str:
    """Return an edge of a `tidy` tree in words: "MolLogP ≤ 3.4", or without the name "≤ 3.4"."""
    descriptor = descriptors[condition.descriptor]
    words = _describe(Clause(condition.descriptor).narrowed(condition), descriptor, descriptor.name * named)
    return words if named else words.strip().removeprefix("is ")


def format_threshold(threshold: float) -> str:
    """Return text that reads back as exactly ``threshold``."""
    return repr(float(threshold) + 0.0).removesuffix(".0")


def _describe(clause: Clause, descriptor: Descriptor, name: str) -> str:
    low, high = format_threshold(clause.above), format_threshold(clause.up_to)
    if clause.levels == () or clause.above >= clause.up_to:
        return f"{name} is missing" if clause.missing else f"{name} is none of the known values"
    if clause.levels is not None:
        words = f"{name} is " + " or ".join(f"“{descriptor.levels[level]}”" for level in clause.levels)
    elif math.isinf(clause.above) and math.isinf(clause.up_to):
        return f"{name} is anything" if clause.missing else f"{name} is not missing"
    elif math.isinf(clause.above):
        words = f"{name} ≤ {high}"
    elif math.isinf(clause.up_to):
        words = f"{name} > {low}"
    else:
        words = f"{low} < {name} ≤ {high}"
    return f"{words} or missing" if clause.missing else words


def _rounded(threshold: float, values: Floats) -> float:
    """Return the threshold with the fewest digits, from three, that parts ``values`` in the same way."""
    limit = np.float64(threshold)
    low, high = values[values <= limit].max(initial=-np.inf), values[values > limit].min(initial=np.inf)
    # A float32 step of margin makes it hold for the file's own numbers too, which have more digits.
    low = np.nextafter(low, high) if low else low
    high = np.nextafter(high, low)
    for digits in range(3, 10):
        for rounding in (ROUND_HALF_EVEN, ROUND_CEILING):
            short = float(Context(digits, rounding).create_decimal(threshold))
            if float(low) <= short < float(high):
                return short
    return threshold
