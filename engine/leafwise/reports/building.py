"""Building the reports. What they say is decided here and in the section modules, once for all formats."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from datetime import date

from leafwise.errors import InputError
from leafwise.explain.disagreement import disagreement
from leafwise.explain.listing import rules_grid
from leafwise.prediction.predict import Predicted
from leafwise.progress import SILENT, Progress
from leafwise.project.state import Project
from leafwise.reports import sections as text
from leafwise.reports import tables
from leafwise.reports.accuracy_sections import accuracy_section, comparison_section
from leafwise.reports.document import Block, Document, Heading, Paragraph, sheets_of
from leafwise.reports.qmrf import qmrf_blocks
from leafwise.reports.single import prediction_blocks
from leafwise.reports.subject import Subject
from leafwise.reports.summary import OUTDATED
from leafwise.reports.tree_sections import leaves_section, tree_section
from leafwise.tabular import Grid
from leafwise.validation.comparison import best_run
from leafwise.validation.run import Run

_BUILDERS: dict[str, tuple[str, Callable[[Subject], Iterator[Block]]]] = {
    "summary": ("Summary", text.summary_section),
    "data": ("Data", text.data_section),
    "methods": ("Methods", text.methods_section),
    "comparison": ("Comparison of runs", comparison_section),
    "accuracy": ("Accuracy", accuracy_section),
    "importances": ("Important descriptors", text.importance_section),
    "tree": ("The tree", tree_section),
    "leaves": ("The leaves", leaves_section),
    "domain": ("Applicability domain", text.domain_section),
    "settings": ("Settings and versions", text.settings_section),
}
#: The title of each section by its key, in the order of the report.
SECTIONS = {key: title for key, (title, _) in _BUILDERS.items()}


def build_report(
    project: Project,
    run_id: str | None = None,
    sections: Collection[str] | None = None,
    progress: Progress = SILENT,
) -> Document:
    """Return the report on one run, by default `default_run`. A section that does not apply is left out."""
    subject = _subject(project, run_id)
    wanted = set(SECTIONS if sections is None else sections)
    if not wanted or wanted - SECTIONS.keys():
        raise InputError(f"Choose one or more sections of the report from: {', '.join(SECTIONS)}.")
    blocks: list[Block] = [*_notices(subject)]
    for done, (key, (title, build)) in enumerate(_BUILDERS.items()):
        progress.report(done / len(_BUILDERS), "Writing the report")
        if key in wanted and (section := list(build(subject))):
            blocks += [Heading(title), *section]
    sheets = tuple(grid for key, grid in _sheets(subject) if key in wanted and grid.rows)
    run = subject.run
    endpoint = run.dataset.endpoint
    title = f"Model of {endpoint.name}" + f" ({' or '.join(endpoint.classes)})" * (len(endpoint.classes) == 2)
    return Document(title, _subtitle(run), tuple(blocks), sheets or sheets_of(blocks))


def build_qmrf(project: Project, run_id: str | None = None, progress: Progress = SILENT) -> Document:
    """Return a draft of the QSAR Model Reporting Format, with what only the chemist knows left open."""
    progress.report(0, "Drafting the QMRF")
    subject = _subject(project, run_id)
    run, blocks = subject.run, (*_notices(subject), *qmrf_blocks(subject))
    sheets = (*sheets_of(blocks), tables.predictions_grid(run))
    return Document(f"QMRF draft: {run.dataset.endpoint.name}", _subtitle(run), blocks, sheets)


def build_prediction_report(predicted: Predicted, row: int = 0, progress: Progress = SILENT) -> Document:
    """Return one page on one row of ``predicted``."""
    if predicted.problem[row]:
        raise InputError(f"This compound has no prediction to report. {predicted.problem[row]}")
    progress.report(0, "Explaining the prediction")
    run, blocks = predicted.run, tuple(prediction_blocks(predicted, row))
    title = f"Prediction of {run.dataset.endpoint.name}"
    return Document(title, _subtitle(run), blocks, sheets_of(blocks), compact=True)


def default_run(project: Project) -> Run:
    """Return the best finished run among those with most to show: current data, a tree, a model per leaf."""
    runs = [run for run in project.runs if not run.pending]
    if not runs:
        raise InputError("There is no finished model to report on. Train one first.")

    def standing(run: Run) -> tuple[bool, ...]:
        model = run.model
        return not project.is_outdated(run), bool(model.leaf_importances()), model.readable_tree() is not None

    most = max(map(standing, runs))
    return best_run([run for run in runs if standing(run) == most])


def _subject(project: Project, run_id: str | None) -> Subject:
    run = default_run(project) if run_id is None else {run.id: run for run in project.runs}.get(run_id)
    if run is None:
        raise InputError("That run is no longer in the project. Choose another.")
    if run.pending:
        raise InputError(f"{run.name} is still being validated. Wait until it has finished.")
    runs = tuple(each for each in project.runs if not each.pending)
    return Subject(run, runs, frozenset(each.id for each in runs if project.is_outdated(each)))


def _notices(subject: Subject) -> list[Paragraph]:
    return [Paragraph(OUTDATED, "Outdated.", "warning")] if subject.run.id in subject.outdated else []


def _subtitle(run: Run) -> str:
    today = date.today()
    return " · ".join(filter(None, [run.name, run.dataset.table.name, f"{today.day} {today:%B %Y}"]))


def _sheets(subject: Subject) -> Iterator[tuple[str, Grid]]:
    """Yield the workbook's sheets, each with the key of its section."""
    run = subject.run
    opening = [[each.lead.rstrip("."), each.text] for each in (*_notices(subject), *subject.summary)]
    yield "summary", Grid("Summary", ["Topic", "Summary"], opening)
    yield "comparison", tables.comparison_grid(subject.runs, subject.outdated)
    yield "accuracy", tables.metrics_grid(run)
    for part in tables.parts_of(run):
        if run.dataset.endpoint.classes:
            yield "accuracy", tables.confusion_grid(run, part)
        elif part != "training":
            yield "accuracy", tables.criteria_grid(run, part)
    yield "accuracy", tables.predictions_grid(run)
    yield "accuracy", tables.members_grid(run)
    if differing := disagreement(run):
        yield "accuracy", differing.grid
    yield "importances", tables.importances_grid(run)
    yield "importances", tables.held_out_grid(run)
    yield "tree", rules_grid(run)
    yield "leaves", tables.leaves_grid(run)
    yield "domain", tables.domain_grid(run)
    findings = [[finding.level, finding.message] for finding in subject.findings]
    yield "data", Grid("Findings", ["Level", "Finding"], findings)
    yield "settings", tables.settings_grid(run)
