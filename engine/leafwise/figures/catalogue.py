"""Every figure that a run or a project has."""

import re
from collections.abc import Iterator

from leafwise.explain.nodes import summarise_leaves
from leafwise.figures import accuracy, importance, trust
from leafwise.figures.distributions import endpoint_figure
from leafwise.figures.marks import Figure
from leafwise.figures.nodes import node_accuracy_figure, stability_figure
from leafwise.figures.tree import tree_figures
from leafwise.project.state import Project
from leafwise.validation.comparison import compare
from leafwise.validation.run import Run


def figures_of(run: Run) -> Iterator[Figure]:
    yield from tree_figures(run, pages=None)
    figures = []
    # The training part brings the first held-out one beside it.
    for part in ("training", *list(run.parts)[2:]):
        for figure in (accuracy.performance_figure(run, part), accuracy.residual_figure(run, part)):
            figures.append(figure and figure.reworded(figure.title + ", test set" * (part == "test")))
    figures += [
        accuracy.roc_figure([run]),
        importance.importance_figure(run),
        importance.held_out_figure(run),
        importance.blend_figure(run),
        importance.leaves_figure(run),
        importance.heat_map_figure(run),
        stability_figure(run),
        trust.domain_figure(run),
        trust.williams_figure(run),
        trust.scrambling_figure(run),
    ]
    for leaf in summarise_leaves(run) if run.model.leaf_importances() else ():
        if leaf.node:
            figures += [
                importance.importance_figure(run, leaf.node),
                importance.held_out_figure(run, leaf.node),
                node_accuracy_figure(leaf),
            ]
    yield from filter(None, figures)


def all_figures(project: Project) -> Iterator[tuple[str, Figure]]:
    """Yield each figure with a distinct name that any file system accepts."""
    runs = [run for run in project.runs if not run.pending]
    overall = [endpoint_figure(project.dataset) if project.dataset else None]
    if len(runs) > 1:
        overall += [accuracy.comparison_figure(compare(runs, part)) for part in ("validation", "test")]
        overall += [accuracy.roc_figure(runs), importance.runs_importance_figure(runs)]
    named = [(figure.title, figure) for figure in overall if figure]
    named += [(f"{run.name[:30]} - {figure.title}", figure) for run in runs for figure in figures_of(run)]
    for count, (name, figure) in enumerate(named, 1):
        safe = re.sub(r"[^\w,()+-]+", " ", name)[:70].strip()
        yield f"{count:0{max(len(str(len(named))), 2)}} {safe}", figure
