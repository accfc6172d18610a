"""``leafwise report``, ``figures`` and ``rules``."""

from argparse import Namespace

from leafwise.cli.inputs import check_output, open_run
from leafwise.cli.terminal import say
from leafwise.errors import InputError
from leafwise.explain.listing import rules_grid, rules_text
from leafwise.figures.export import export_all
from leafwise.progress import Progress
from leafwise.project.file import load_project
from leafwise.reports.building import SECTIONS, build_qmrf, build_report
from leafwise.reports.saving import check_report_name, save_document
from leafwise.tabular import save_grids


def report(options: Namespace, progress: Progress) -> None:
    check_report_name(options.out)
    check_output(options.out, options.project)
    for name in set(options.section or ()) - SECTIONS.keys():
        raise InputError(f"A report has no section “{name}”. Choose from {', '.join(SECTIONS)}.")
    project, run = open_run(options)
    if options.qmrf:
        document = build_qmrf(project, run.id, progress.part(0, 0.2))
    else:
        document = build_report(project, run.id, options.section, progress.part(0, 0.2))
    save_document(document, options.out, progress.part(0.2, 1))
    say(f"Saved {options.out}.")


def figures(options: Namespace, progress: Progress) -> None:
    written = export_all(load_project(options.project), options.out, options.format, options.dpi, progress)
    say(f"Saved {len(written)} files in {options.out}.")


def rules(options: Namespace, progress: Progress) -> None:
    _, run = open_run(options)
    tree, count = run.model.readable_tree(), run.model.tree_count()
    if options.tree is not None and 1 <= options.tree <= count:
        tree = run.model.member_tree(options.tree - 1)
    elif tree is None or options.tree is not None:
        raise InputError(
            f"Choose one of the {count} trees of {run.name} with --tree."
            if count
            else f"{run.name} has no such tree."
        )
    if options.out:
        save_grids([rules_grid(run, tree)], options.out)
    else:
        say(rules_text(run, tree))
