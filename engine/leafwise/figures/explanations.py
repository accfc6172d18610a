"""Which way a descriptor acts, and why one compound gets its prediction."""

from dataclasses import replace

import numpy as np

from leafwise.explain.compound import Contribution, Explanation
from leafwise.explain.dependence import Dependence
from leafwise.figures.axes import span
from leafwise.figures.common import numbers, response_label
from leafwise.figures.geometry import segment
from leafwise.figures.lettering import counted, number
from leafwise.figures.marks import SMALL_FONT, Axis, Box, Figure, Key, Line, Mark, Panel, Points, Target, Text
from leafwise.validation.run import Run


def dependence_figure(run: Run, dependence: Dependence) -> Figure | None:
    """Return the mean prediction along one descriptor, with the spread of the compounds' own curves."""
    values, response = dependence.values.astype(float), dependence.response
    if not len(values):
        return None
    name = run.dataset.descriptors[dependence.descriptor].name
    outcome = Axis(
        response_label(run.dataset.endpoint), *span(response, dependence.low, dependence.high, margin=0.1)
    )
    marks: list[Mark]
    if dependence.levels:
        rows = range(len(values))
        marks = [segment(dependence.low[row], row, dependence.high[row], row, "grey", 1.2) for row in rows]
        marks.append(Points(response, np.array(rows, dtype=float), size=5))
        panel = Panel(outcome, Axis(name, categories=dependence.levels), tuple(marks))
    else:
        x = Axis(name, *span(values, dependence.observed))
        rug = np.unique(np.quantile(dependence.observed, np.linspace(0, 1, 150), method="nearest"))
        stub = [outcome.low, outcome.low + (outcome.high - outcome.low) * 0.035, np.nan]
        marks = [Line(values, limit, "grey", 0.9, dashed=True) for limit in (dependence.low, dependence.high)]
        marks += [
            Line(rug.repeat(3), np.tile(stub, len(rug)), "muted", 0.4),
            Line(values, response, "blue", 1.6),
            Points(values, response, size=3.2),
        ]
        panel = Panel(x, outcome, tuple(marks))
    return Figure(
        f"How {name} acts",
        (panel,),
        f"The mean prediction when every compound is given each value of {name} in turn. It shows what the "
        "model has learned, and need not be a cause.",
        numbers(
            "Partial dependence",
            (name, dependence.levels or dependence.values),
            (outcome.label, response),
            ("10th percentile", dependence.low),
            ("90th percentile", dependence.high),
        ),
        (
            Key("Mean", "blue", "circle"),
            Key("80% of compounds", "grey", "line" if dependence.levels else "dashes"),
        ),
    )


def waterfall_figure(run: Run, explanation: Explanation, top: int = 10) -> Figure | None:
    """Return the steps from the baseline to one compound's prediction. The smallest are added into one."""
    if not explanation.contributions:
        return None
    steps = [step for step in explanation.contributions if step.descriptor is not None]
    if len(rest := steps[top:]) > 1:
        steps[top:] = [Contribution(None, counted(len(rest), "other"), sum(step.amount for step in rest))]
    steps += [step for step in explanation.contributions if step.descriptor is None]
    totals = explanation.baseline + np.cumsum([0, *(step.amount for step in steps)])
    low, high = span(totals, margin=0.05)
    x, last = Axis(explanation.title, low, high + (high - low) * 0.3), len(steps) + 1
    x = replace(x, ticks="chance") if run.dataset.endpoint.classes else x
    marks: list[Mark] = [segment(total, row, total, row + 1, "grey", 0.6) for row, total in enumerate(totals)]
    targets = [Target("What the model predicts before it knows anything of the compound")]
    for row, step in enumerate(steps, 1):
        before, after = totals[row - 1], totals[row]
        named = () if step.descriptor is None else (run.dataset.descriptors[step.descriptor].name,)
        targets.append(Target(step.label, descriptor=step.descriptor, explains=named))
        marks += [
            Box(before, row - 0.36, after, row + 0.36, "orange" if step.amount > 0 else "blue"),
            Text(
                max(before, after), row, number(step.amount, 2, True), SMALL_FONT, align="left", offset=(3, 0)
            ),
            Box(x.low, row - 0.5, x.high, row + 0.5, target=targets[-1]),
        ]
    marks.append(Points(totals[[0, -1]], np.array([0.0, last]), "ink", 5))
    for row, total in ((0, totals[0]), (last, totals[-1])):
        marks.append(Text(total, row, number(total), SMALL_FONT, align="left", bold=True, offset=(5, 0)))
    names = ("Baseline", *(step.label for step in steps), "Prediction")
    return Figure(
        "Why this prediction",
        (Panel(x, Axis(categories=names, targets=tuple(targets)), tuple(marks)),),
        "Each descriptor moves the prediction from the baseline. The steps add up to the prediction.",
        numbers(
            "Contributions",
            ("Step", names),
            ("Amount", [None, *(step.amount for step in steps), None]),
            ("Total", [*totals, explanation.score]),
        ),
        (Key("Raises", "orange"), Key("Lowers", "blue")),
        120,
    )
