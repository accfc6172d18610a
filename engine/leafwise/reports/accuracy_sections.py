"""The sections of a report on how well the runs predict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from leafwise.explain.disagreement import disagreement
from leafwise.figures.accuracy import (
    comparison_figure,
    measured_figure,
    residual_figure,
    roc_figure,
)
from leafwise.figures.importance import runs_importance_figure
from leafwise.figures.trust import scrambling_figure
from leafwise.reports import tables
from leafwise.reports.blocks import illustrated, rounded, shortened
from leafwise.reports.document import Block, Heading, Paragraph, Table
from leafwise.reports.subject import Subject
from leafwise.reports.wording import (
    sentences,
)
from leafwise.tabular import Cell, Grid
from leafwise.validation.comparison import WHERE, compare
from leafwise.validation.metrics import confusion
from leafwise.validation.run import Part, Run
from leafwise.validation.scrambling import describe_scrambling

#: A confusion table with more classes than this does not fit the page.
_CLASSES = 6
_CURVES = 6
_WINNER = "The best of several runs owes part of its lead to luck, so its score is a little optimistic."


def comparison_section(subject: Subject) -> Iterator[Block]:
    if len(subject.runs) < 2:
        return
    # Runs are compared with the last one given.
    runs = sorted(subject.runs, key=lambda run: (run in subject.peers, run is subject.run))
    shown: set[Run] = set()
    endpoint = subject.run.dataset.endpoint
    for part in ("validation", "test"):
        comparison = compare([run for run in runs if run in subject.peers or part == "validation"], part)
        compared = [standing.run for standing in comparison.standings if standing.comparable]
        if not set(compared) & set(subject.peers):
            continue
        shown.update(standing.run for standing in comparison.standings)
        yield Paragraph(sentences(*comparison.sentences), introduces=True)
        yield Table(
            tables.ranking_grid(comparison),
            f"Results {WHERE[part]}, best first. The 95% interval is that of the first statistic, from a "
            "bootstrap over compounds.",
        )
        if part == "validation" and len(compared) > 2:
            yield Paragraph(_WINNER, style="note")
            yield from illustrated(comparison_figure(comparison))
        if len(endpoint.classes) == 2 and len(compared) > 1:
            positive = f"The positive class is {endpoint.classes[endpoint.positive]}."
            yield Table(_outcomes_grid(compared, part), f"Confusion counts {WHERE[part]}. {positive}")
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
    yield Table(tables.metrics_grid(run), f"Statistics of {run.name}. {tables.metrics_note(run)}")
    if endpoint.classes:
        for part in tables.parts_of(run):
            yield _confusion_table(run, part)
        yield from illustrated(roc_figure([run]))
    else:
        yield from illustrated(measured_figure(run, (*held_out[:1], "training")))
        if len(held_out) == 2:
            yield from illustrated(measured_figure(run, "test"), residual_figure(run, "test"))
        yield from illustrated(residual_figure(run))
        for part in held_out[-1:]:
            yield from shortened(
                rounded(tables.criteria_grid(run, part)), f"Golbraikh–Tropsha conditions {WHERE[part]}."
            )
    if differing := disagreement(run):
        yield Heading("Members of the blend", 2)
        yield Table(tables.members_grid(run), "The members and their weights.")
        yield Paragraph(differing.sentence)
        yield from shortened(differing.grid, "Compounds on which the members differ most.", 10)
    if run.scrambling is not None:
        yield Heading("Y-scrambling", 2)
        yield Paragraph(describe_scrambling(run), introduces=True)
        yield from illustrated(scrambling_figure(run))


def _confusion_table(run: Run, part: Part) -> Table:
    classes = run.dataset.endpoint.classes
    counts = confusion(run.parts[part], classes)
    rows: list[list[Cell]]
    if len(classes) <= _CLASSES:
        headers = ["Measured", *(f"Predicted {label}" for label in classes)]
        rows = [
            [label, *(f"{count:,} ({count / max(line.sum(), 1):.1%})" for count in line)]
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
    headers = ["True positives", "False negatives", "False positives", "True negatives"]
    counts = [confusion(run.parts[part], 2) for run in runs]
    rows: list[list[Cell]] = [
        [run.name, *(int(each[cell]) for cell in cells)] for run, each in zip(runs, counts, strict=True)
    ]
    return Grid("Confusion", ["Run", *headers], rows)
