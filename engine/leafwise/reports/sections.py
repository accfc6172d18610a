"""A report's general sections. One with nothing to say yields nothing."""

from __future__ import annotations

from collections.abc import Iterator

from leafwise.data.wording import counted
from leafwise.descriptors.glossary import meaning
from leafwise.explain.nodes import ranked
from leafwise.figures.accuracy import (
    confusion_figure,
    measured_figure,
)
from leafwise.figures.distributions import endpoint_figure
from leafwise.figures.importance import held_out_figure, importance_figure
from leafwise.figures.probabilities import calibration_figure, threshold_figure
from leafwise.figures.trust import domain_figure, williams_figure
from leafwise.reports import tables
from leafwise.reports.blocks import PAGE_ROWS, illustrated, rounded, shortened
from leafwise.reports.document import Block, Heading, Paragraph, Table
from leafwise.reports.procedure import (
    Bibliography,
    describe_domain,
    describe_importance,
    describe_preparation,
    methods_paragraph,
)
from leafwise.reports.subject import Subject
from leafwise.reports.summary import describe_coverage, domain_error
from leafwise.reports.wording import (
    describe_descriptors,
    describe_endpoint,
    number,
    sentences,
)
from leafwise.tabular import Cell, Grid
from leafwise.validation.reliability import interval_coverage
from leafwise.validation.trust import describe_trust

_FINDINGS = 40


def summary_section(subject: Subject) -> Iterator[Block]:
    run = subject.run
    yield from subject.summary
    for part in tables.held_out_parts(run)[:1]:
        accuracy = measured_figure(run, part) or confusion_figure(run, part)
        yield from illustrated(
            accuracy, importance_figure(run), share=0.42 if len(run.dataset.endpoint.classes) <= 2 else 0.5
        )


def data_section(subject: Subject) -> Iterator[Block]:
    dataset, test_set = subject.run.dataset, subject.run.test_set
    table, endpoint = dataset.table, dataset.endpoint
    used = "all the rows" if len(dataset) == len(table) else f"{len(dataset):,} of the rows"
    sheet = f" (sheet “{table.options.sheet}”)" if table.options.sheet else ""
    text = (
        f"{table.name or 'The table'}{sheet} has {counted(len(table), 'row')} and "
        f"{counted(len(table.columns), 'column')}. The model was trained on {used}, which "
        f"hold {counted(len(set(dataset.groups.tolist())), 'distinct compound')}, with "
        f"{describe_descriptors(dataset)}. The endpoint, {endpoint.name}, "
        f"{'has' if endpoint.classes else 'runs from'} {describe_endpoint(dataset)}."
    )
    if test_set is not None:
        column = subject.run.plan.split_column
        source = f"marked in “{column}”" if column else f"from {test_set.table.name}"
        size = counted(len(test_set), "compound")
        text += f" The test set, {source}, has {size} ({describe_endpoint(test_set)})."
    yield Paragraph(sentences(text, describe_preparation(dataset)))
    if not endpoint.classes:
        yield from illustrated(endpoint_figure(dataset))
    yield Heading("Findings from import and checks", 2)
    findings = subject.findings
    for finding in findings[:_FINDINGS]:
        yield Paragraph(finding.message, "Warning." * (finding.level == "warning"), "bullet")
    if len(findings) > _FINDINGS:
        yield Paragraph(f"The Excel report lists these and {len(findings) - _FINDINGS:,} more.", style="note")
    if not findings:
        yield Paragraph("The file was read as it stood, and the checks found nothing to report.")


def methods_section(subject: Subject) -> Iterator[Block]:
    bibliography = Bibliography()
    yield Paragraph(methods_paragraph(subject.run, subject.runs, bibliography))
    yield Heading("References", 2)
    for index, reference in enumerate(bibliography.references, 1):
        yield Paragraph(f"[{index}] {reference}", style="reference")


def importance_section(subject: Subject) -> Iterator[Block]:
    run, overall = subject.run, subject.run.model.importances()
    if overall is not None and (top := ranked(overall, PAGE_ROWS)):
        yield Paragraph(
            f"{describe_importance(run)} It is measured on the training set, and shows association, not "
            "cause. Correlated descriptors share it, and trees tend to favour those with many values.",
            introduces=True,
        )
        names = [descriptor.name for descriptor in run.dataset.descriptors]
        rows: list[list[Cell]] = [[names[i], float(overall.values[i]), meaning(names[i])] for i in top]
        kept = 3 if any(row[2] for row in rows) else 2
        grid = Grid(
            "Descriptors", ["Descriptor", "Importance", "Meaning"][:kept], [row[:kept] for row in rows]
        )
        yield Table(grid, "The most important descriptors over all compounds.")
    if run.held_out_importance is not None:
        yield Heading("Importance on held-out compounds", 2)
        yield from illustrated(held_out_figure(run))
        yield from shortened(
            rounded(tables.held_out_grid(run)), "The fall in held-out R² when each group is shuffled.", 10
        )


def domain_section(subject: Subject) -> Iterator[Block]:
    run = subject.run
    if run.trust is None:
        return
    errors = (domain_error(run, part) for part in tables.held_out_parts(run))
    limit = f"The limit of the distance is {number(run.trust.domain.cutoff)}."
    yield Paragraph(sentences(describe_domain(run), limit, *errors))
    yield from shortened(tables.domain_grid(run), "Held-out accuracy inside and outside the domain.")
    yield from illustrated(domain_figure(run), williams_figure(run))
    classes = run.dataset.endpoint.classes
    coverage = interval_coverage(run)
    yield Heading("Probabilities" if classes else "Prediction intervals", 2)
    yield Paragraph(sentences(describe_trust(run), describe_coverage(coverage)))
    yield from shortened(tables.coverage_grid(coverage), "How often the intervals held the measured value.")
    yield from illustrated(calibration_figure(run, list(run.parts)[-1]), threshold_figure(run))


def settings_section(subject: Subject) -> Iterator[Block]:
    yield Table(tables.settings_grid(subject.run), f"What is needed to repeat {subject.run.name}.")
    rows = [[run.name, tables.settings_line(run)] for run in subject.runs if run is not subject.run]
    if rows:
        yield Table(Grid("Other runs", ["Run", "Settings"], rows), "Settings of the other runs.")
