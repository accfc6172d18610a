"""Why one compound gets its prediction."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Matrix, dense
from leafwise.data.dataset import Descriptor
from leafwise.explain.rules import describe_condition, describe_rule, rule_of, tidy
from leafwise.validation.run import Run


@dataclass(frozen=True)
class Contribution:
    #: None for the step that calibrates a probability.
    descriptor: int | None
    #: The descriptor with the compound's value: "MolLogP = 3.21".
    label: str
    amount: float


@dataclass(frozen=True)
class Explanation:
    """``baseline`` plus all the contributions is ``score``."""

    #: Nodes of the readable tree, from the root to the compound's leaf; empty without a tree.
    path: tuple[int, ...]
    #: Each edge of the path in words, with the compound's value.
    steps: tuple[str, ...]
    #: The leaf's rule: the same conditions, merged by descriptor.
    rule: tuple[str, ...]
    #: The leaf's number; 0 without a tree.
    leaf: int
    #: What is explained: the endpoint's name, or "Probability of RB".
    title: str
    #: The class whose probability is explained; 0 in regression.
    output: int
    baseline: float
    #: Largest first. Empty if the model cannot divide its prediction among descriptors.
    contributions: tuple[Contribution, ...]
    #: The predicted value, or the calibrated probability.
    score: float


def explain_compound(run: Run, X_row: Matrix) -> Explanation:
    """Explain one row of descriptors. With over two classes, the one explained is the one predicted."""
    X = X_row.reshape(1, -1)
    model, endpoint, descriptors = run.model, run.dataset.endpoint, run.dataset.descriptors
    values, scores = dense(X)[0], model.predict(X)
    output = int(model.decide(scores)[0]) if len(endpoint.classes) > 2 else endpoint.positive
    calibration = run.trust.probabilities if run.trust else None
    score = float((calibration.apply(scores) if calibration else scores)[0, output])

    path: list[int] = []
    steps, rule, leaf = [], [], 0
    if (tree := model.readable_tree()) is not None:
        path = tree.path(int(tree.apply(X)[0]))
        leaf, worded = int(tree.leaf_numbers[path[-1]]), tidy(run, tree, also=X)
        rule = describe_rule(rule_of(worded, path[-1]), descriptors)
        for edge in filter(None, (worded.conditions[node] for node in path)):
            own = _value(descriptors[edge.descriptor], values[edge.descriptor], edge.threshold)
            steps.append(f"{describe_condition(edge, descriptors)} (here {own})")

    baseline, contributions = score, []
    if (parts := model.contributions(X, output)) is not None:
        baseline, amounts = float(parts.baseline[0]), parts.values[0]
        contributions = _labelled(amounts, values, descriptors)
        if calibration and contributions:
            contributions.append(Contribution(None, "Calibration", score - float(scores[0, output])))
    title = f"Probability of {endpoint.classes[output]}" if endpoint.classes else endpoint.name
    baseline = baseline if contributions else score
    return Explanation(
        tuple(path), tuple(steps), tuple(rule), leaf, title, output, baseline, tuple(contributions), score
    )


def _labelled(amounts: Floats, values: Floats, descriptors: tuple[Descriptor, ...]) -> list[Contribution]:
    order = np.argsort(-np.abs(amounts), kind="stable")[: np.count_nonzero(amounts)].tolist()
    return [
        Contribution(i, f"{descriptors[i].name} = {_value(descriptors[i], values[i])}", float(amounts[i]))
        for i in order
    ]


def _value(descriptor: Descriptor, value: float, threshold: float = np.inf) -> str:
    """Return a value briefly, but with enough digits to show its side of ``threshold``."""
    if np.isnan(value):
        return "missing or unseen" if descriptor.levels else "missing"
    if descriptor.levels:
        return descriptor.levels[int(value)]
    texts = (f"{value:.{digits}g}" for digits in range(4, 10))
    return next(
        (text for text in texts if (float(text) <= threshold) == (float(value) <= threshold)), str(value)
    )
