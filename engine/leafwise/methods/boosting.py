"""What AdaBoost and gradient boosting share: rounds, staged models, and importances over seeds."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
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
#: The most trees that are held in scikit-learn's larger form.
_STRETCH = 20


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


@dataclass(frozen=True, eq=False)
class Round:
    #: scikit-learn's ``tree_``, and the value to keep for each of its nodes.
    grown: Any
    values: Floats
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Stretch:
    """Some rounds in a row. Packing them together is quicker than one by one."""

    trees: PackedTrees
    weights: Floats
    #: For each column, the impurity that it removed; 0 in a validation fold.
    gains: Floats


@dataclass(frozen=True)
class Booster:
    #: Yields rounds for as long as boosting can go on; at least one.
    rounds: Callable[[Grower, Settings], Iterator[Round]]
    model: Callable[[Encoded, Sequence[Stretch]], Forest]
    #: Gives the importance of each node of a tree.
    gains: Callable[[Any], Floats] = split_gains

    def grow(self, sample: Sample, settings: Settings, fitting: Fitting) -> Fit:
        encoded = Encoded.of(sample)
        seeds = settings["seeds"] if fitting.only_for is None else 1

        def boost(repeat: int) -> list[Stretch]:
            return list(self._boost(encoded, settings, step(fitting, repeat, seeds), repeat).values())

        first = boost(0)
        model = self.model(encoded, first)
        if fitting.only_for is None:
            found = [
                shares(encoded.encoder.gather(np.sum([it.gains for it in stretches], axis=0)))
                for stretches in chain([first], map(boost, range(1, seeds)))
            ]
            spread = np.std(found, axis=0, ddof=1) if seeds > 1 else None
            model = replace(model, importance=Importances(shares(np.mean(found, axis=0)), spread))
        count = len(model.trees)
        return Fit(model, {"Trees before boosting stopped": count} if count < settings["trees"] else {})

    def try_out(self, encoded: Encoded, settings: Settings, fitting: Fitting) -> dict[int, Model]:
        stretches = self._boost(encoded, settings, fitting, 0)
        return {
            trees: self.model(encoded, [it for end, it in stretches.items() if end <= trees])
            for trees in stages(settings["trees"])
        }

    def _boost(
        self, encoded: Encoded, settings: Settings, fitting: Fitting, repeat: int
    ) -> dict[int, Stretch]:
        """Return the stretches by the number of trees at their ends, which include all the `stages`."""
        grower, most = Grower(encoded, random_state(fitting.seed, repeat), settings), settings["trees"]
        ends = {*stages(most), *range(_STRETCH, most, _STRETCH)}
        stretches, waiting = {}, []
        for count, done in enumerate(islice(self.rounds(grower, settings), most), 1):
            fitting.progress.report(count / most)
            waiting.append(done)
            if count in ends:
                stretches[count], waiting = self._packed(waiting, grower, fitting), []
        if waiting:
            stretches[count] = self._packed(waiting, grower, fitting)
        return stretches

    def _packed(self, rounds: Sequence[Round], grower: Grower, fitting: Fitting) -> Stretch:
        values = np.concatenate([it.values for it in rounds])
        trees = PackedTrees.of([it.grown for it in rounds], values, grower.columns)
        gains = np.zeros(grower.encoded.encoder.width)
        if fitting.only_for is None:
            np.add.at(
                gains, trees.column, np.concatenate([it.weight * self.gains(it.grown) for it in rounds])
            )
        return Stretch(trees, np.array([it.weight for it in rounds]), gains)
