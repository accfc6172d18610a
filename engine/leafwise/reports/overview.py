"""All the runs of a project at a glance: how each scores, and where it stands among the others."""

from __future__ import annotations

import math
from dataclasses import dataclass

from leafwise.project.state import Project
from leafwise.reports.summary import HAND_EDITED
from leafwise.reports.tables import PARTS, settings_line
from leafwise.reports.wording import number, sentences
from leafwise.tabular import Cell, Grid
from leafwise.validation.comparison import Comparison, compare
from leafwise.validation.metrics import STATISTICS, score
from leafwise.validation.run import Part, Run

#: For each task, the statistics of the leading held-out part, and the fewer that stand beside them.
_SHOWN = {
    "regression": (("r2", "rmse", "mae"), ("r2", "rmse")),
    "classification": (("mcc", "accuracy", "sensitivity", "specificity", "auc"), ("mcc", "accuracy")),
}
_INTERVAL = "95% interval"
_MARKS = {
    "Best": "It has the highest held-out score.",
    "Tied with best": "It cannot be told apart from the best run: the difference may be chance.",
    "Worse": "On the same compounds, it scores below the best run by more than chance.",
    "Not comparable": "It used other data or folds than the newest run. Run it again to compare them.",
    "Not validated": "It has no held-out predictions, so nothing shows how well it predicts.",
    "Validating…": "Its figures appear when its validation has finished.",
    "Hand-edited": HAND_EDITED,
    "Outdated": "The data have changed since it was trained. Run it again to bring it up to date.",
}


@dataclass(frozen=True, eq=False)
class Overview:
    #: One for each row of ``grid``: best first, then those that cannot be ranked.
    runs: tuple[Run, ...]
    grid: Grid
    #: For each row, the run's method and settings, and what the words on its standing mean.
    details: tuple[tuple[str, str], ...]
    #: What the headers that name no statistic mean.
    meanings: dict[str, str]
    #: For each held-out part that some run has, validation first.
    comparisons: dict[Part, Comparison]

    @property
    def verdict(self) -> str:
        """Which run is best and which cannot be told apart from it, then which leads on the test set."""
        if not self.comparisons:
            return "No run has held-out predictions yet, so nothing shows how well they predict."
        first, *later = self.comparisons.values()
        said = list(first.sentences)
        for tested in later:
            best, *rivals = (each.run for each in tested.standings if each.comparable)
            if rivals:
                also = " also" * (best is first.standings[0].run)
                said.append(f"{best.name}{also} scores best on the test set.")
        return sentences(*said)


def rankings(project: Project) -> dict[Part, Comparison]:
    """Rank the finished runs on each held-out part, by the newest run whose data are current."""
    runs = sorted(
        (run for run in project.runs if not run.pending), key=lambda run: not project.is_outdated(run)
    )
    return {part: found for part in PARTS[:2] if (found := compare(runs, part)).standings}


def overview(project: Project) -> Overview:
    comparisons = rankings(project)
    ranked = [each.run for found in comparisons.values() for each in found.standings if each.comparable]
    runs = tuple(dict.fromkeys([*ranked, *project.runs]))
    marks = [_marks(run, comparisons, project.is_outdated(run)) for run in runs]
    columns: dict[str, list[Cell]] = {
        "Run": [run.name for run in runs],
        "Standing": [", ".join(each).capitalize() for each in marks],
    }
    if not any(marks):
        del columns["Standing"]
    tasks = dict.fromkeys(run.dataset.endpoint.task for run in runs)
    meanings = {"Standing": "Where the run stands, by a paired bootstrap over the held-out compounds."}
    for place, part in enumerate([*comparisons, PARTS[-1]]):
        # Training figures are never shown ahead of the validated ones.
        scores = [{} if run.pending else score(run, part) for run in runs]
        for key in (key for task in tasks for key in _SHOWN[task][place > 0]):
            columns[f"{STATISTICS[key].title} ({part})"] = [each.get(key) for each in scores]
            if (found := comparisons.get(part)) and key == found.statistic:
                spans = {each.run: _span(each.low, each.high) for each in found.standings}
                columns[header := f"{_INTERVAL} ({part})"] = [spans.get(run) for run in runs]
                meanings[header] = (
                    f"How far {STATISTICS[key].title} could differ with another sample of such compounds, "
                    "from a bootstrap."
                )
    details = tuple(
        (settings_line(run), "\n".join(_MARKS[mark.removesuffix(" on test")] for mark in each))
        for run, each in zip(runs, marks, strict=True)
    )
    grid = Grid("Comparison of runs", list(columns), list(zip(*columns.values(), strict=True)))
    return Overview(runs, grid, details, meanings, comparisons)


def _marks(run: Run, comparisons: dict[Part, Comparison], outdated: bool) -> list[str]:
    if run.pending:
        return ["Validating…"]
    marks = ["Hand-edited"] * run.hand_edited + ["Outdated"] * outdated
    part = next((part for part in comparisons if part in run.parts), None)
    if part is None:
        return marks if run.hand_edited else [*marks, "Not validated"]
    rivals = [each for each in comparisons[part].standings if each.comparable]
    own = next((each for each in rivals if each.run is run), None)
    if own is None:
        return marks or ["Not comparable"]
    if len(rivals) > 1:
        standing = "Best" if own is rivals[0] else "Tied with best" if own.ties_best else "Worse"
        marks.append(standing + " on test" * (part == "test"))
    return marks


def _span(low: float, high: float) -> str | None:
    return f"{number(low)} to {number(high)}" if math.isfinite(low + high) else None
