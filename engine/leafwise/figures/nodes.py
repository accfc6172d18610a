"""How well the compounds of one node are predicted, and how firmly the tree's top splits stand."""

from dataclasses import replace

import numpy as np

from leafwise.explain.nodes import NodeSummary
from leafwise.explain.stability import split_stability
from leafwise.figures.accuracy import performance_figure
from leafwise.figures.bars import Bars
from leafwise.figures.common import PART_TITLES, numbers, statistic
from leafwise.figures.lettering import number
from leafwise.figures.marks import ONE_COLUMN_MM, Axis, Figure, Line, Panel, Target
from leafwise.tabular import Cell, Grid
from leafwise.validation.run import Part, Run
from leafwise.validation.statistics import STATISTICS


def part_name(run: Run, part: Part) -> str:
    """Return a part's title, which tells that a node's validated predictions come from the folds' models."""
    if part != "validation" or run.validation is None:
        return PART_TITLES[part]
    return "Out-of-fold" if np.ptp(run.validation.fold) else "Held out"


def node_accuracy_figure(node: NodeSummary) -> Figure | None:
    """Return measured against predicted, or the confusion table, for training beside held-out predictions."""
    run = node.run
    figure = performance_figure(run, "training", node.rows, f"Accuracy in {node.title.lower()}")
    if figure is None:
        return None
    panels, caption = figure.panels, figure.caption
    if run.validation is None and run.test and (test := performance_figure(run, "test", node.test_rows)):
        panels, caption = (
            _on_one_scale(panels + test.panels),
            f"{caption} Beside them are those of the test set.",
        )
    titles = {PART_TITLES["validation"]: part_name(run, "validation")}
    panels = tuple(replace(panel, title=titles.get(panel.title, panel.title)) for panel in panels)
    return replace(figure, panels=panels, caption=caption, width_mm=ONE_COLUMN_MM * len(panels))


def node_scores(node: NodeSummary) -> Grid:
    """Return a row of statistics for each part that has compounds in the node, the held-out ones first."""
    run = node.run
    keys = ("accuracy", "mcc", "auc") if run.dataset.endpoint.classes else ("r2", "rmse", "mae")
    rows: list[list[Cell]] = [
        [part_name(run, part), count, *(scores[key] for key in keys)] for part, count, scores in _scored(node)
    ]
    return Grid(
        f"Accuracy in {node.title.lower()}", ["", "n", *(STATISTICS[key].title for key in keys)], rows
    )


def node_verdict(node: NodeSummary) -> str:
    """Return "RMSE: 0.61 out-of-fold, 0.23 training"; "" where nothing held out can stand beside training."""
    scored, classes = _scored(node), node.run.dataset.endpoint.classes
    if len(scored) < 2:
        return ""
    key, write = ("accuracy", statistic) if classes else ("rmse", number)
    figures = (f"{write(scores[key])} {part_name(node.run, part).lower()}" for part, _, scores in scored)
    return f"{STATISTICS[key].title}: {', '.join(figures)}"


def stability_figure(run: Run) -> Figure | None:
    """Return the share of the validation folds whose tree makes each of the final tree's top splits."""
    if not (splits := split_stability(run)):
        return None
    names = [run.dataset.descriptors[split.descriptor].name for split in splits]
    labels = tuple(
        f"{split.place.replace('Second split, w', 'W')}: {name}"
        for split, name in zip(splits, names, strict=True)
    )
    targets = tuple(
        Target(split.sentence, node=split.node, explains=(name,))
        for split, name in zip(splits, names, strict=True)
    )
    shares = np.array([split.same / split.folds for split in splits])
    return Figure(
        "Stability of the top splits",
        (
            Bars(labels, targets, shares).panel(
                Axis("Folds that make the same split", 0, 1.15, ticks="percent")
            ),
        ),
        "Each validation fold grows its own tree from fewer compounds. A split that recurs in most folds "
        "is a property of the data; one that seldom does could as well have been another.",
        numbers(
            "Stability",
            ("Split", [split.place for split in splits]),
            ("Descriptor", names),
            ("Folds that agree", [split.same for split in splits]),
            ("Folds", [split.folds for split in splits]),
            ("Lowest threshold", [split.low for split in splits]),
            ("Highest threshold", [split.high for split in splits]),
            ("Otherwise", [split.rival for split in splits]),
        ),
        width_mm=120,
    )


def _on_one_scale(panels: tuple[Panel, ...]) -> tuple[Panel, ...]:
    if panels[0].x.categories:
        return panels
    low, high = min(panel.x.low for panel in panels), max(panel.x.high for panel in panels)
    ends = np.array([low, high])
    return tuple(
        replace(
            panel,
            x=replace(panel.x, low=low, high=high),
            y=replace(panel.y, low=low, high=high),
            marks=tuple(
                replace(mark, x=ends, y=ends) if isinstance(mark, Line) else mark for mark in panel.marks
            ),
        )
        for panel in panels
    )


def _scored(node: NodeSummary) -> list[tuple[Part, int, dict[str, float]]]:
    run = node.run
    members: dict[Part, np.ndarray] = {"validation": node.rows, "test": node.test_rows, "training": node.rows}
    counts = {
        part: int(np.isin(rows, run.parts[part].rows).sum())
        for part, rows in members.items()
        if part in run.parts
    }
    return [(part, count, getattr(node, part)) for part, count in counts.items() if count]
