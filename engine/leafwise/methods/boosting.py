"""What AdaBoost and gradient boosting share: rounds, staged models, and importances over seeds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from leafwise.arrays import Floats, Ints
from leafwise.methods.bagging import Bagging, Encoded
from leafwise.methods.base import Fit, Fitting, Parameter, Sample, Settings
from leafwise.methods.growing import random_state, split_gains, varying_columns
from leafwise.methods.selection import step
from leafwise.models.base import Importances, Model, shares
from leafwise.models.compiled import grow_tree
from leafwise.models.forest import Forest
from leafwise.models.packed import PackedTrees

SEEDS = Parameter(
    "seeds",
    "Seeds for the importances",
    "Boosting is repeated this often, and its importances are averaged. The predictions do not change.",
    "int",
    5,
    1,
    100,
)
#: Tuning compares this many evenly spaced numbers of trees, all read from one fit.
_STAGES = 5


def rate_parameter(default: float) -> Parameter:
    return Parameter(
        "learning_rate", "Learning rate", "A lower rate needs more trees.", "float", default, 0.001, 1
    )


def depth_parameter(default: int | None, help: str) -> Parameter:
    return Parameter("max_depth", "Depth of each tree", help, "int", default, 1, 100)


def stages(trees: int) -> list[int]:
    """Return the numbers of trees that tuning compares."""
    return sorted({-(-trees * stage // _STAGES) for stage in range(1, _STAGES + 1)})


class Grower:
    """Grows one tree after another on the same compounds."""

    def __init__(self, encoded: Encoded, random: np.random.RandomState, settings: Settings) -> None:
        self.encoded, self.random = encoded, random
        self._Z, self.columns = varying_columns(encoded.Z)
        self._by_rows = self._Z.tocsr() if sparse.issparse(self._Z) else self._Z
        bagging = Bagging(0, settings["descriptor_fraction"])
        self._tried = bagging.columns_tried(len(self.columns), encoded.classes)

    def grow(self, targets: Floats, weights: Floats | None, **options: Any) -> tuple[Any, Ints]:
        """Return scikit-learn's ``tree_``, and the leaf of every compound."""
        grown = grow_tree(self._Z, targets, weights, self.random, columns_tried=self._tried, **options)
        return grown, grown.apply(self._by_rows)

    def round(self, grown: Any, values: Floats, weight: float = 1.0) -> Round:
        return Round(PackedTrees.of(grown, values, self.columns), split_gains(grown), weight)


@dataclass(frozen=True, eq=False)
class Round:
    tree: PackedTrees
    #: For each node, the impurity that its split removed.
    gains: Floats
    weight: float


@dataclass(frozen=True)
class Booster:
    #: Yields rounds for as long as boosting can go on; at least one.
    rounds: Callable[[Grower, Settings], Iterator[Round]]
    model: Callable[[Encoded, Sequence[Round]], Forest]

    def grow(self, sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
        encoded = Encoded.of(sample)
        seeds = settings["seeds"] if fitting.only_for is None else 1
        rounds = self._boost(encoded, settings, step(fitting, 0, seeds), 0)
        model = self.model(encoded, rounds)
        if fitting.only_for is None:
            found = [_importances(encoded, rounds)] + [
                _importances(encoded, self._boost(encoded, settings, step(fitting, repeat, seeds), repeat))
                for repeat in range(1, seeds)
            ]
            spread = np.std(found, axis=0, ddof=1) if seeds > 1 else None
            model = replace(model, importance=Importances(shares(np.mean(found, axis=0)), spread))
        stopped = {"Trees before boosting stopped": len(rounds)} if len(rounds) < settings["trees"] else {}
        return Fit(model, stopped)

    def try_out(self, encoded: Encoded, settings: Settings, fitting: Fitting) -> dict[int, Model]:
        rounds = self._boost(encoded, settings, fitting, 0)
        return {trees: self.model(encoded, rounds[:trees]) for trees in stages(settings["trees"])}

    def _boost(self, encoded: Encoded, settings: Settings, fitting: Fitting, repeat: int) -> list[Round]:
        grower = Grower(encoded, random_state(fitting.seed, repeat), settings)
        rounds = []
        for done in islice(self.rounds(grower, settings), settings["trees"]):
            rounds.append(done)
            fitting.progress.report(len(rounds) / settings["trees"])
        return rounds


def _importances(encoded: Encoded, rounds: Sequence[Round]) -> Floats:
    columns = np.concatenate([it.tree.column for it in rounds])
    gains = np.concatenate([it.weight * it.gains for it in rounds])
    return shares(encoded.encoder.gather(np.bincount(columns, gains, encoded.encoder.width)))
