"""Partial dependence: which way a descriptor acts among the compounds of one node."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from leafwise.arrays import Floats, column, dense
from leafwise.explain.nodes import NodeSummary
from leafwise.models.tree import Tree
from leafwise.validation.run import Run

_POINTS = 20
_COMPOUNDS = 150


@dataclass(frozen=True, eq=False)
class Dependence:
    """The mean prediction when every compound is given each of ``values`` in turn."""

    descriptor: int
    #: Values that compounds of the node really have, rising; for a category, indices into its levels.
    values: Floats
    #: The endpoint, or the uncalibrated probability of the positive class.
    response: Floats
    #: The 10th and 90th percentiles of the compounds' own curves, each moved to the same mean.
    low: Floats
    high: Floats
    #: For a category, the label of each of ``values``.
    levels: tuple[str, ...]
    #: The descriptor's value in each compound of the node that has one.
    observed: Floats

    @property
    def direction(self) -> str:
        """Return "rises", "falls", "rises and falls" or "does not change"; a category "varies"."""
        steps = np.diff(self.response)
        travelled = np.abs(steps).sum()
        if travelled <= 1e-9 * np.abs(self.response).max(initial=0):
            return "does not change"
        if self.levels:
            return "varies"
        if abs(steps.sum()) < 0.6 * travelled:
            return "rises and falls"
        return "rises" if steps.sum() > 0 else "falls"

    def sentence(self, node: NodeSummary) -> str:
        """Return "In leaf 3, predicted logS falls with MolLogP"."""
        name, endpoint = node.run.dataset.descriptors[self.descriptor].name, node.run.dataset.endpoint
        if len(self.values) < 2:
            return f"{name} does not vary in {node.title.lower()}"
        what = f"predicted {endpoint.name}"
        if endpoint.classes:
            what = f"the probability of {endpoint.classes[endpoint.positive]}"
        return f"In {node.title.lower()}, {what} {self.direction} with {name}"


def partial_dependence(
    run: Run, descriptor: int, node: int | None = None, tree: Tree | None = None
) -> Dependence:
    """Vary one descriptor over its range in a node of ``tree`` (the readable one), or in all compounds."""
    dataset = run.dataset
    tree = run.model.readable_tree() if tree is None else tree
    rows = np.arange(len(dataset)) if node is None or tree is None else tree.members(dataset.X)[node]
    observed = column(dataset.X, descriptor)[rows]
    observed = observed[~np.isnan(observed)]
    levels = dataset.descriptors[descriptor].levels
    values, counts = np.unique(observed, return_counts=True)
    if not len(values):
        return Dependence(descriptor, values, values, values, values, (), observed)
    if levels:
        values = np.sort(values[np.argsort(-counts, kind="stable")[:_POINTS]])
    elif len(values) > _POINTS:
        # A fraction that is 0 in most compounds would have few distinct quantiles.
        spread_over = values if counts.max() > len(observed) / 2 else observed
        values = np.unique(np.quantile(spread_over, np.linspace(0, 1, _POINTS), method="nearest"))

    chosen = np.sort(np.random.default_rng(0).permutation(rows)[:_COMPOUNDS])
    X = np.tile(dense(dataset.X[chosen]), (len(values), 1))
    X[:, descriptor] = values.repeat(len(chosen))
    scores = run.model.predict(sparse.csr_array(X) if sparse.issparse(dataset.X) else X)
    curves = scores[:, dataset.endpoint.positive].reshape(len(values), len(chosen))
    low, high = np.percentile(curves - curves.mean(axis=0) + curves.mean(), [10, 90], axis=1)
    labels = tuple(levels[int(value)] for value in values) if levels else ()
    return Dependence(descriptor, values, curves.mean(axis=1), low, high, labels, observed)
