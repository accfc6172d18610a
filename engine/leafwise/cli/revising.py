"""``leafwise analyse`` and ``steer``, which add to a saved project."""

from argparse import Namespace

from leafwise.cli.inputs import open_run
from leafwise.cli.terminal import say, say_grid
from leafwise.errors import InputError
from leafwise.explain import steering
from leafwise.explain.dependence import partial_dependence
from leafwise.explain.listing import rules_text
from leafwise.explain.stability import split_stability
from leafwise.figures.explanations import dependence_figure
from leafwise.progress import Progress
from leafwise.project.file import save_project
from leafwise.reports.tables import held_out_grid, metrics_grid
from leafwise.tabular import Grid
from leafwise.validation.permutation import with_held_out_importance
from leafwise.validation.run import Run
from leafwise.validation.scrambling import describe_scrambling, with_scrambling


def analyse(options: Namespace, progress: Progress) -> None:
    project, run = open_run(options)
    analysed = run
    if options.dependence:
        names = [descriptor.name for descriptor in run.dataset.descriptors]
        if options.dependence not in names:
            raise InputError(f"{run.name} has no descriptor named “{options.dependence}”.")
        node = None if options.leaf is None else _leaf_path(run, options.leaf)[-1]
        figure = dependence_figure(run, partial_dependence(run, names.index(options.dependence), node))
        if figure is None or figure.numbers is None:
            raise InputError(f"“{options.dependence}” does not vary among these compounds.")
        say_grid(figure.numbers)
        say(figure.caption, "")
    if options.importance:
        analysed = with_held_out_importance(analysed, progress.part(0, 0.5))
        say_grid(held_out_grid(analysed, 20))
    if options.scramble is not None:
        analysed = with_scrambling(analysed, options.scramble, progress.part(0.5, 1))
        say(describe_scrambling(analysed), "")
    if analysed is not run:
        save_project(project.with_run(analysed), options.project)
    say(*(split.sentence for split in split_stability(run)))


def steer(options: Namespace, progress: Progress) -> None:
    project, run = open_run(options)
    if options.prune:
        above = set.intersection(*(set(_leaf_path(run, leaf)[:-1]) for leaf in options.prune))
        edited = steering.prune(run, max(above, default=0), progress)
    else:
        node = _leaf_path(run, options.split)[-1]
        descriptors = run.dataset.descriptors
        candidates = steering.split_candidates(run, node, len(descriptors) if options.on else 20)
        if not options.on:
            rows = [(it.text, it.gain, *it.sizes) for it in candidates]
            say_grid(Grid(f"Ways to split leaf {options.split}", ["Condition", "Gain", "Yes", "No"], rows))
            return
        chosen = next((it for it in candidates if descriptors[it.descriptor].name == options.on), None)
        if chosen is None:
            raise InputError(
                f"Leaf {options.split} cannot be split on “{options.on}”. Leave out --on to see the choices."
            )
        edited = steering.split(run, node, chosen, progress)
    project = project.with_run(edited)
    save_project(project, options.project)
    say(f"Added the run “{project.runs[-1].name}”.", "", rules_text(edited))
    if edited.test:
        say_grid(metrics_grid(edited))


def _leaf_path(run: Run, leaf: int) -> list[int]:
    """Return the nodes from the root to the leaf with this number."""
    tree = run.model.readable_tree()
    if tree is None or not 1 <= leaf <= len(tree.leaves):
        raise InputError(f"{run.name} has no leaf {leaf}.")
    return tree.path(tree.leaves[leaf - 1])
