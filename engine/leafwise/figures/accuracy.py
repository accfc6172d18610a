"""How well runs predict: measured against predicted, residuals, confusion, ROC and their ranking."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np

from leafwise.arrays import Ints
from leafwise.figures.axes import span
from leafwise.figures.common import (
    PART_COLOURS,
    PART_TITLES,
    cloud,
    endpoint_label,
    numbers,
    part_title,
    shown_parts,
    statistic,
)
from leafwise.figures.geometry import segment
from leafwise.figures.lettering import counted, number, percent
from leafwise.figures.marks import (
    ONE_COLUMN_MM,
    SMALL_FONT,
    Axis,
    Box,
    Figure,
    Key,
    Line,
    Mark,
    Panel,
    Points,
    Target,
    Text,
)
from leafwise.figures.palette import SERIES, series_colour, shade
from leafwise.tabular import Cell, Grid
from leafwise.validation.comparison import Comparison
from leafwise.validation.metrics import STATISTICS, confusion, regression_metrics, roc
from leafwise.validation.run import Part, Predictions, Run

#: One part, several side by side, or None for the first held-out one.
Parts: TypeAlias = Part | tuple[Part, ...] | None

_WHOSE = {
    "training": "training compounds, which the model has seen",
    "validation": "compounds held out in validation",
    "test": "compounds of the test set",
}


def performance_figure(
    run: Run, part: Parts = None, rows: Ints | None = None, title: str = ""
) -> Figure | None:
    """Return measured against predicted or the confusion table, whichever suits the endpoint."""
    return measured_figure(run, part, rows, title) or confusion_figure(run, part, rows, title)


def measured_figure(run: Run, part: Parts = None, rows: Ints | None = None, title: str = "") -> Figure | None:
    """Plot predicted against measured values, for all of a part's compounds or for some ``rows`` of them."""
    endpoint = run.dataset.endpoint
    if endpoint.classes or not (shown := _predictions(run, part, rows)):
        return None
    low, high = span(*(values for each in shown.values() for values in (each.observed, each.predicted)))
    x, y = (Axis(endpoint_label(endpoint, word), low, high) for word in ("Measured", "Predicted"))
    panels = []
    for each, found in shown.items():
        scores = regression_metrics(found.observed, found.predicted, run.dataset.y)
        notes = (
            # Some of the compounds, such as a leaf's, span a narrow range, which makes R² misleading.
            *[f"R² = {statistic(scores['r2'])}"] * (rows is None),
            f"RMSE = {number(scores['rmse'])}",
            f"n = {len(np.unique(found.rows)):,}",
        )
        marks = (
            segment(low, low, high, high, "grey", 0.9),
            cloud(run, each, found.observed, found.predicted, found.rows),
        )
        panels.append(Panel(x, y, marks, part_title(run, each), notes, aspect=1, rigid=True))
    caption = f"Predictions of {run.name} for {_whose(shown)}. Perfect ones would lie on the diagonal."
    return _figure(title or "Measured against predicted", panels, caption, _residuals(run, shown))


def residual_figure(run: Run, part: Parts = None) -> Figure | None:
    endpoint = run.dataset.endpoint
    if endpoint.classes or not (shown := _predictions(run, part, None)):
        return None
    errors = {each: found.observed - found.predicted for each, found in shown.items()}
    x = Axis(endpoint_label(endpoint, "Predicted"), *span(*(found.predicted for found in shown.values())))
    y = Axis("Measured − predicted", *span(*errors.values(), *(-error for error in errors.values())))
    zero = segment(x.low, 0, x.high, 0, "grey", 0.9)
    panels = [
        Panel(x, y, (zero, cloud(run, each, found.predicted, errors[each], found.rows)), title, aspect=0.8)
        for each, found in shown.items()
        for title in [part_title(run, each)]
    ]
    caption = f"The errors of {run.name} for {_whose(shown)}. An even band around zero shows no bias."
    return _figure("Residuals", panels, caption, _residuals(run, shown))


def confusion_figure(
    run: Run, part: Parts = None, rows: Ints | None = None, title: str = ""
) -> Figure | None:
    """Return counts, with percentages of each measured class. A cell's target holds its compounds."""
    classes = run.dataset.endpoint.classes
    if not classes or not (shown := _predictions(run, part, rows)):
        return None
    x, y = Axis("Predicted", categories=classes), Axis("Measured", categories=classes)
    panels, table = [], list[list[Cell]]()
    for each, found in shown.items():
        counts, cells = confusion(found, classes), []
        for (measured, called), count in np.ndenumerate(counts):
            share = count / max(counts[measured].sum(), 1)
            members = np.unique(found.rows[(found.observed == measured) & (found.predicted == called)])
            tip = f"Measured {classes[measured]}, predicted {classes[called]}: {counted(len(members))}"
            label = (f"{count:,}", *([percent(share)] if counts[measured].any() else []))
            corners = (called - 0.5, measured - 0.5, called + 0.5, measured + 0.5)
            cells.append(
                Box(*corners, shade(share), "paper", 1.5, target=Target(tip, members, each), label=label)
            )
            table.append([PART_TITLES[each], classes[measured], classes[called], int(count), float(share)])
        panels.append(Panel(x, y, tuple(cells), part_title(run, each), aspect=0.7, rigid=True, framed=False))
    caption = f"The classes that {run.name} gives to {_whose(shown)}. Percentages are of each measured class."
    if "validation" in shown and run.plan.repeats > 1:
        caption += " Each compound counts once in every repeat."
    grid = Grid("Confusion table", ["Part", "Measured", "Predicted", "Count", "Share of measured"], table)
    return _figure(title or "Confusion table", panels, caption, grid)


def roc_figure(runs: Sequence[Run], part: Part | None = None) -> Figure | None:
    """Return a curve for each run on one part; for a single run, a curve for each of its parts."""
    runs = [run for run in runs if run.dataset.endpoint.classes]
    if not runs:
        return None
    endpoint, shown = runs[-1].dataset.endpoint, shown_parts(runs[-1], part)[-1]
    if len(runs) == 1:
        series = [(part_title(runs[0], each), PART_COLOURS[each], runs[0], each) for each in runs[0].parts]
    else:
        alike = [run for run in runs if shown in run.parts and run.dataset.endpoint == endpoint]
        series = [(run.name, series_colour(index), run, shown) for index, run in enumerate(alike)]
    marks: list[Mark] = [segment(0, 0, 1, 1, "grey", dashed=True)]
    keys, table = [], list[list[Cell]]()
    for index, (name, colour, run, each) in enumerate(series):
        fpr, tpr = roc(run.parts[each], endpoint.positive)
        if np.isfinite(area := np.trapezoid(tpr, fpr)):
            dashed = each == "training" or index >= len(SERIES)
            # At most 1,000 steps along each axis, finer than any printer.
            kept = np.unique(
                np.r_[np.unique(np.ceil((fpr + tpr) * 1000), return_index=True)[1], len(fpr) - 1]
            )
            marks.append(Line(fpr[kept], tpr[kept], colour, 1.3, dashed))
            keys.append(Key(f"{name} (AUC {area:.3f})", colour, "dashes" if dashed else "line"))
            table += [[name, *point] for point in zip(fpr[kept].tolist(), tpr[kept].tolist(), strict=True)]
    if not keys:
        return None
    x, y = Axis("False positive rate", -0.02, 1.02), Axis("Sensitivity", -0.02, 1.02)
    heading = part_title(runs[-1], shown) if len(runs) > 1 else ""
    positive = endpoint.classes[endpoint.positive]
    return Figure(
        f"ROC for class {positive}",
        (Panel(x, y, tuple(marks), heading, aspect=1, rigid=True),),
        f"How well the compounds of class {positive} are ranked above the others. The diagonal is chance.",
        Grid("ROC", ["Curve", x.label, y.label], table),
        tuple(keys),
    )


def comparison_figure(comparison: Comparison) -> Figure | None:
    """Return the ranked runs, each with its bootstrap interval."""
    standings = [each for each in comparison.standings if np.isfinite(each.value)]
    if not standings:
        return None
    name, names = STATISTICS[comparison.statistic].title, tuple(each.run.name for each in standings)
    values, lows, highs = np.array([(each.value, each.low, each.high) for each in standings]).T
    low, high = span(values, lows, highs, margin=0.08)
    x = Axis(f"{name}, {PART_TITLES[comparison.part].lower()}", low, high + (high - low) * 0.22)
    marks: list[Mark] = [segment(values[0], -0.5, values[0], len(names) - 0.5, "grey", dashed=True)]
    keys: dict[Key, None] = {}
    for row, each in enumerate(standings):
        key = Key("Best, or within chance of it", "blue", "circle")
        if not each.ties_best:
            key = Key("Worse", "orange", "square") if each.comparable else Key("Other data or folds", "grey")
        keys[key] = None
        tip = f"{each.run.name}: {name} {each.value:.3f}, 95% interval {each.low:.3f} to {each.high:.3f}"
        shape: Literal["circle", "square"] = "circle" if each.ties_best else "square"
        marks += [
            segment(each.low, row, each.high, row, key.colour, 1.4),
            Points(values[[row]], np.array([row]), key.colour, 5.5, shape=shape),
            Text(x.high, row, statistic(each.value), SMALL_FONT, align="right"),
            Box(x.low, row - 0.5, x.high, row + 0.5, target=Target(tip)),
        ]
    return Figure(
        "Comparison of runs",
        (Panel(x, Axis(categories=names), tuple(marks)),),
        f"{name} with its 95% bootstrap interval. The colours come from a paired comparison on the same "
        "compounds, so a run can be worse by more than chance although its interval overlaps the best one's.",
        numbers("Comparison of runs", ("Run", names), (name, values), ("Low", lows), ("High", highs)),
        tuple(keys) if len(standings) > 1 else (),
        120,
    )


def _predictions(run: Run, part: Parts, rows: Ints | None) -> dict[Part, Predictions]:
    parts = list(part) if isinstance(part, tuple) else shown_parts(run, part)
    if rows is None:
        return {each: run.parts[each] for each in parts}
    # The rows index one dataset, and say nothing of the other.
    parts = [
        each
        for each in parts
        if (each == "test") == ((part if isinstance(part, str) else parts[0]) == "test")
    ]
    found = {each: run.parts[each].take(np.isin(run.parts[each].rows, rows)) for each in parts}
    return {each: predictions for each, predictions in found.items() if len(predictions)}


def _whose(shown: dict[Part, Predictions]) -> str:
    *first, last = (_WHOSE[each] for each in shown)
    return f"{', '.join(first)}, and {last}" if first else last


def _figure(title: str, panels: list[Panel], caption: str, grid: Grid) -> Figure:
    return Figure(title, tuple(panels), caption, grid, width_mm=ONE_COLUMN_MM * min(len(panels), 2))


def _residuals(run: Run, shown: dict[Part, Predictions]) -> Grid:
    columns = [
        (np.full(len(found), PART_TITLES[each], object), run.compounds(each).names[found.rows], *values)
        for each, found in shown.items()
        for values in [(found.observed, found.predicted, found.observed - found.predicted)]
    ]
    headers = ("Part", "Compound", "Measured", "Predicted", "Residual")
    return numbers("Predictions", *zip(headers, map(np.concatenate, zip(*columns, strict=True)), strict=True))
