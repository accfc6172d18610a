"""What is done alike around every method's fit: screening, samples with nothing to learn, and costs."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import sparse

from leafwise.methods.base import Fit, Fitting, Method, Parameter, Sample, Settings
from leafwise.methods.sorting_tree import with_means
from leafwise.models.base import Model
from leafwise.models.costs import CostSensitive
from leafwise.models.encoding import column_range
from leafwise.models.forest import constant_model
from leafwise.models.tree import Tree

COMMON_PARAMETERS = (
    Parameter(
        "miss_cost",
        "Missing a positive is this many times as bad",
        "Compared with a false alarm. Above 1, more positives are found, and more false alarms raised.",
        "float",
        1.0,
        1,
        1000,
        tasks=("classification",),
    ),
    Parameter(
        "screening",
        "Screen descriptors",
        "In each fold, drop descriptors that are constant, repeat another or seem unrelated to the endpoint.",
        "bool",
        False,
    ),
    Parameter(
        "most_descriptors",
        "Most descriptors to keep",
        "A number screens descriptors and keeps only the highest ranked. Automatic sets no limit.",
        "int",
        None,
        1,
        1_000_000,
    ),
)
#: Screening drops a descriptor whose F or chi-square test has p above 0.1.
_LEAST_IMPORTANCE = 0.9


def fit_method(method: Method, sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
    """Fit a method whose ``settings`` come from `resolve_settings`."""
    fitting.progress.check()
    sample, fitting, chosen = _screened(sample, settings, fitting)
    if _has_something_to_learn(sample):
        fit = method.fit(sample, settings, fitting)
    else:
        root = with_means(Tree(np.array([-1]), (None,), np.zeros((1, 1))), sample)
        fit = Fit(constant_model(root.value[0], sample.X.shape[1]))
    return replace(fit, model=_with_costs(fit.model, sample, settings), chosen={**chosen, **fit.chosen})


def refit_leaves(method: Method, sample: Sample, settings: Settings, fitting: Fitting, tree: Tree) -> Model:
    """Return the method's model for a tree that was shaped by hand. The tree's values are worked out anew."""
    if method.fit_leaves is None:
        raise ValueError(f"{method.title} has no tree that can be edited")
    tree = with_means(tree, sample)
    screened, fitting, _ = _screened(
        sample, settings, fitting, keep={it.descriptor for it in tree.conditions if it}
    )
    return _with_costs(method.fit_leaves(screened, settings, fitting, tree).model, sample, settings)


def _has_something_to_learn(sample: Sample) -> bool:
    low, high = column_range(sample.X)
    return bool(sample.y.min() < sample.y.max() and (high > low).any())


def _with_costs(model: Model, sample: Sample, settings: Settings) -> Model:
    cost = settings.get("miss_cost", 1)
    return CostSensitive(model, sample.positive, cost) if cost > 1 else model


def _screened(
    sample: Sample, settings: Settings, fitting: Fitting, keep: set[int] | None = None
) -> tuple[Sample, Fitting, Settings]:
    """Blank the descriptors that screening drops. Models ignore constant ones, so they take any ``X``."""
    most = settings.get("most_descriptors")
    if not (settings.get("screening") or most):
        return sample, fitting, {}
    from leafwise.data.screening import screen

    key = "screened", most
    if key not in fitting.shared:
        least = 0 if most else _LEAST_IMPORTANCE
        kept = np.zeros(sample.X.shape[1], dtype=bool)
        kept[screen(sample.X, sample.y, sample.levels, sample.classes, importance=least, most=most)] = True
        kept[list(keep or ())] = True
        X = sample.X.copy()
        if sparse.issparse(X):
            X.data[~kept[X.indices]] = 0
            X.eliminate_zeros()
        else:
            X[:, ~kept] = 0
        fitting.shared[key] = replace(sample, X=X), {}, int(kept.sum())
    screened, shared, count = fitting.shared[key]
    return screened, replace(fitting, shared=shared), {"Descriptors kept by screening": count}
