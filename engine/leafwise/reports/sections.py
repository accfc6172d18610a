"""The sections of a report other than those on the tree. One with nothing to say yields nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from leafwise.data.table import Finding
from leafwise.data.wording import counted
from leafwise.descriptors.glossary import meaning
from leafwise.explain.disagreement import disagreement
from leafwise.explain.nodes import NodeSummary, ranked, summarise_leaves
from leafwise.figures.accuracy import (
    comparison_figure,
    confusion_figure,
    measured_figure,
    residual_figure,
    roc_figure,
)
from leafwise.figures.distributions import endpoint_figure
from leafwise.figures.importance import held_out_figure, importance_figure, runs_importance_figure
from leafwise.figures.marks import Figure
from leafwise.figures.trust import domain_figure, scrambling_figure, williams_figure
from leafwise.reports import tables
from leafwise.reports.document import TEXT_WIDTH_MM, Block, Heading, Illustration, Paragraph, Table
from leafwise.reports.procedure import (
    Bibliography,
    describe_domain,
    describe_preparation,
    methods_paragraph,
)
from leafwise.reports.summary import domain_error, summary
from leafwise.reports.wording import (
    WHERE,
    describe_descriptors,
    describe_endpoint,
    number,
    sentences,
)
from leafwise.tabular import Cell, Grid
from leafwise.validation.comparison import compare
from leafwise.validation.metrics import confusion
from leafwise.validation.run import Part, Run
from leafwise.validation.scrambling import describe_scrambling
from leafwise.validation.trust import describe_trust

#: Rows of a long list that a page shows; the workbook has them all.
_ROWS = 15
_FINDINGS = 40
#: A confusion table with more classes than this does not fit the page.
_CLASSES = 6
_CURVES = 6


@dataclass(frozen=True, eq=False)
class Subject:
    """The run that a report describes, among the project's others."""

    run: Run
    runs: tuple[Run, ...]
    #: The ids of the runs whose data have since changed.
    outdated: frozenset[str]

    @cached_property
    def leaves(self) -> tuple[NodeSummary, ...]:
        return summarise_leaves(self.run)

    @property
    def peers(self) -> list[Run]:
        """The runs on the same data, this one first."""
        alike = (run for run in self.runs if run.fingerprint == self.run.fingerprint and run is not self.run)
        return [self.run, *alike]

    @property
    def findings(self) -> list[Finding]:
        """Warnings first. Those about a separate test file say so."""
        run = self.run
        found = [*run.dataset.table.findings, *run.dataset.findings]
        later = list(run.findings)
        if run.test_set is not None and not run.plan.split_column:
            about_test = [*run.test_set.table.findings, *run.test_set.findings]
            later = [finding for finding in later if finding not in about_test]
            later += [replace(each, message=f"Test set: {each.message}") for each in about_test]
        return sorted(dict.fromkeys(found + later), key=lambda finding: finding.level != "warning")


def illustrated(*figures: Figure | None, caption: str = "", width: float = TEXT_WIDTH_MM) -> Iterator[Block]:
    """Yield the figures that exist, side by side within ``width``, under their own captions or ``caption``."""
    shown = [figure for figure in figures if figure is not None]
    if not shown:
        return
    sides = ("Left: ", "Right: ") if len(shown) == 2 else [""] * len(shown)
    own = (f"{side}{each.title}. {each.caption}".strip() for side, each in zip(sides, shown, strict=True))
    fitted = tuple(replace(each, width_mm=min(each.width_mm, (width - 1) / len(shown))) for each in shown)
    yield Illustration(fitted, caption or sentences(*own))


def shortened(grid: Grid, caption: str, rows: int = _ROWS) -> Iterator[Block]:
    """Yield the table unless it is empty, cut to its first ``rows``."""
    if len(grid.rows) > rows:
        caption += f" The first {rows} of {len(grid.rows):,} rows; the Excel report has them all."
    if grid.rows:
        yield Table(replace(grid, rows=grid.rows[:rows]), caption)


def summary_section(subject: Subject) -> Iterator[Block]:
    run = subject.run
    yield from summary(run, subject.runs)
    for part in tables.held_out_parts(run)[:1]:
        accuracy = measured_figure(run, part) or confusion_figure(run, part)
        yield from illustrated(accuracy, importance_figure(run))


def data_section(subject: Subject) -> Iterator[Block]:
    dataset, test_set = subject.run.dataset, subject.run.test_set
    table, endpoint = dataset.table, dataset.endpoint
    sheet = f" (sheet “{table.options.sheet}”)" if table.options.sheet else ""
    text = (
        f"{table.name or 'The table'}{sheet} has {counted(len(table), 'row')} and "
        f"{counted(len(table.columns), 'column')}. The model was trained on {len(dataset):,} of the rows, which "
        f"hold {counted(len(set(dataset.groups.tolist())), 'distinct compound')}, with "
        f"{describe_descriptors(dataset)}. The endpoint, {endpoint.name}, "
        f"{'counts' if endpoint.classes else 'runs from'} {describe_endpoint(dataset)}."
    )
    if test_set is not None:
        column = subject.run.plan.split_column
        source = f"marked in “{column}”" if column else f"from {test_set.table.name}"
        text += f" The test set, {source}, has {counted(len(test_set), 'compound')} ({describe_endpoint(test_set)})."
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


def comparison_section(subject: Subject) -> Iterator[Block]:
    if len(subject.runs) < 2:
        return
    # Runs are compared with the last one given.
    runs = [*(run for run in subject.runs if run is not subject.run), subject.run]
    shown: set[Run] = set()
    for part in ("validation", "test"):
        comparison = compare([run for run in runs if run in subject.peers or part == "validation"], part)
        compared = [standing.run for standing in comparison.standings if standing.comparable]
        if not set(compared) & set(subject.peers):
            continue
        shown.update(standing.run for standing in comparison.standings)
        yield Paragraph(sentences(*comparison.sentences))
        yield Table(
            tables.ranking_grid(comparison),
            f"Results {WHERE[part]}, best first. The 95% interval is that of the first statistic, from a "
            "bootstrap over compounds.",
        )
        if part == "validation" and len(compared) > 2:
            yield from illustrated(comparison_figure(comparison))
        if len(subject.run.dataset.endpoint.classes) == 2 and len(compared) > 1:
            yield Table(
                _outcomes_grid(compared, part), f"Each run's confusion table {WHERE[part]}, in a row."
            )
            if part == "validation":
                yield from illustrated(roc_figure(compared[:_CURVES], part))
    for run in subject.runs:
        if run not in shown:
            why = "its data differ" if run not in subject.peers else "it has no held-out predictions"
            yield Paragraph(f"{run.name} is not ranked: {why}.", style="note")
    with_importances = [run for run in subject.peers if run.model.importances() is not None]
    if len(with_importances) > 1:
        yield from illustrated(runs_importance_figure(with_importances[:_CURVES]))


def accuracy_section(subject: Subject) -> Iterator[Block]:
    run = subject.run
    endpoint, held_out = run.dataset.endpoint, tables.held_out_parts(run)
    caption = f"Statistics of {run.name}. Training figures show the fit, not the accuracy on new compounds."
    if endpoint.classes:
        caption += f" The positive class is {endpoint.classes[endpoint.positive]}."
    yield Table(tables.metrics_grid(run), caption)
    if endpoint.classes:
        for part in tables.parts_of(run):
            yield _confusion_table(run, part)
        yield from illustrated(roc_figure([run]))
    else:
        for part in held_out or tables.parts_of(run):
            yield from illustrated(measured_figure(run, part), residual_figure(run, part))
        for part in held_out[-1:]:
            yield from shortened(
                tables.criteria_grid(run, part), f"Golbraikh–Tropsha conditions {WHERE[part]}."
            )
    if differing := disagreement(run):
        yield Heading("Members of the blend", 2)
        yield Table(tables.members_grid(run), "The members and their weights.")
        yield Paragraph(differing.sentence)
        yield from shortened(differing.grid, "Compounds on which the members differ most.", 10)
    if run.scrambling is not None:
        yield Heading("Y-scrambling", 2)
        yield Paragraph(describe_scrambling(run))
        yield from illustrated(scrambling_figure(run))


def importance_section(subject: Subject) -> Iterator[Block]:
    run, overall = subject.run, subject.run.model.importances()
    if overall is not None and (top := ranked(overall, _ROWS)):
        yield Paragraph(
            "Importance is each descriptor's share of what the model learned from the training set. It shows "
            "association, not cause. Correlated descriptors share it, and those with many distinct values "
            "tend to get more than they deserve."
        )
        names = [descriptor.name for descriptor in run.dataset.descriptors]
        rows = [[names[i], float(overall.values[i]), meaning(names[i])] for i in top]
        kept = 3 if any(row[2] for row in rows) else 2
        grid = Grid(
            "Descriptors", ["Descriptor", "Importance", "Meaning"][:kept], [row[:kept] for row in rows]
        )
        yield Table(grid, "The most important descriptors over all compounds.")
    if run.held_out_importance is not None:
        yield Heading("Importance on held-out compounds", 2)
        yield from illustrated(held_out_figure(run))
        yield from shortened(
            tables.held_out_grid(run), "The fall in held-out R² when each group is shuffled.", 10
        )


def domain_section(subject: Subject) -> Iterator[Block]:
    run = subject.run
    if run.trust is None:
        return
    errors = (domain_error(run, part) for part in tables.held_out_parts(run))
    limit = f"That limit is {number(run.trust.domain.cutoff)}."
    yield Paragraph(sentences(describe_domain(run), limit, *errors, describe_trust(run)))
    yield from shortened(tables.domain_grid(run), "Held-out accuracy inside and outside the domain.")
    yield from illustrated(domain_figure(run), williams_figure(run))


def settings_section(subject: Subject) -> Iterator[Block]:
    yield Table(tables.settings_grid(subject.run), f"What is needed to repeat {subject.run.name}.")
    rows = [[run.name, tables.settings_line(run)] for run in subject.runs if run is not subject.run]
    if rows:
        yield Table(Grid("Other runs", ["Run", "Settings"], rows), "Settings of the other runs.")


def _confusion_table(run: Run, part: Part) -> Table:
    classes = run.dataset.endpoint.classes
    counts = confusion(run.parts[part], classes)
    rows: list[list[Cell]]
    if len(classes) <= _CLASSES:
        headers = ["Measured", *(f"Predicted {label}" for label in classes)]
        rows = [
            [label, *(f"{count:,} ({count / max(line.sum(), 1):.0%})" for count in line)]
            for label, line in zip(classes, counts, strict=True)
        ]
    else:
        headers = ["Measured", "Compounds", "Predicted rightly", "Most often mistaken for"]
        rows = []
        for index, line in enumerate(counts.tolist()):
            total, right, line[index] = sum(line), line[index], 0
            rows.append([classes[index], total, right, classes[line.index(max(line))] if any(line) else ""])
    caption = f"Confusion table {WHERE[part]}" + ", with shares of each row" * (len(classes) <= _CLASSES)
    if part == "validation" and run.plan.scheme == "kfold" and run.plan.repeats > 1:
        caption += f"; each compound counts once in each of {run.plan.repeats} repeats"
    return Table(Grid("Confusion", headers, rows), caption + ".")


def _outcomes_grid(runs: Sequence[Run], part: Part) -> Grid:
    endpoint = runs[0].dataset.endpoint
    order = endpoint.positive, 1 - endpoint.positive
    cells = [(measured, called) for measured in order for called in order]
    headers = [
        f"{endpoint.classes[measured]} called {endpoint.classes[called]}" for measured, called in cells
    ]
    counts = [confusion(run.parts[part], 2) for run in runs]
    rows = [[run.name, *(int(each[cell]) for cell in cells)] for run, each in zip(runs, counts, strict=True)]
    return Grid("Confusion", ["Run", *headers], rows)
