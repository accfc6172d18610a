"""The tabs that say how well a run predicts."""

from collections.abc import Sequence
from functools import partial

from leafwise.explain.nodes import VALIDATION_NOTE, NodeSummary, summarise_leaves
from leafwise.figures import accuracy
from leafwise.progress import Progress
from leafwise.project.state import Project
from leafwise.reports import tables
from leafwise.reports.blocks import rounded
from leafwise.reports.overview import rankings
from leafwise.reports.summary import caveats, how_well
from leafwise.validation.run import Part, Run
from leafwise.validation.statistics import STATISTICS
from leafwise_gui.pages.compare.topic import Content, Gather, Listing, Topic
from leafwise_gui.widgets.basics import column, row

_MEANINGS = {each.title: each.meaning for each in STATISTICS.values()}


class AccuracyTopic(Topic):
    title = "Accuracy"
    hint = "Predictions beside measurements. Drag over points, or click a cell, to see the compounds."

    @classmethod
    def offers_parts(cls, run: Run) -> bool:
        """Only the residuals are drawn for one part at a time."""
        return not run.dataset.endpoint.classes

    def build(self) -> None:
        self.summary, self.warning = self.words(), self.words("warning")
        self.performance, self.second = self.figure(), self.figure()
        self._figures = row((self.performance, 2), (self.second, 1))
        self.setLayout(column(self.summary, self.warning, (self._figures, 1), spacing=6))

    def gather(self, run: Run, part: Part) -> Gather:
        self._figures.setStretch(0, 10 * len(run.parts))
        self._figures.setStretch(1, 13)
        return lambda _: (
            how_well(run),
            caveats(run),
            accuracy.performance_figure(run, tuple(tables.parts_of(run))),
            accuracy.residual_figure(run, part) or accuracy.roc_figure([run]),
        )


class RankingTopic(Topic):
    title = "Ranking"
    hint = "Every run's score with its 95% interval"
    shows_compounds = False
    by_part = True

    @staticmethod
    def applies(run: Run, runs: Sequence[Run]) -> bool:
        return sum(len(each.parts) > 1 and not each.pending for each in runs) > 1

    def build(self) -> None:
        self.note, self.ranking, self.curves = self.words(), self.figure(), self.figure()
        self.scores = self.table()
        figures = row((self.ranking, 1), (self.curves, 1), (self.scores, 1))
        self.setLayout(column(self.note, (figures, 1), spacing=6))

    def gather(self, run: Run, part: Part) -> Gather:
        assert self.store.project is not None
        return partial(_ranking, self.store.project, part)


def _ranking(project: Project, part: Part, _: Progress) -> Sequence[Content]:
    found = rankings(project)
    comparison = found.get(part) or next(iter(found.values()))
    figure = accuracy.comparison_figure(comparison)
    rivals = [each.run for each in comparison.standings if each.comparable]
    curves = accuracy.roc_figure(rivals, comparison.part)
    return figure and figure.caption, figure, curves, None if curves else tables.ranking_grid(comparison)


class StatisticsTopic(Topic):
    title = "Statistics"
    hint = "Every statistic. Hover over one for its meaning."
    shows_compounds = False
    by_part = True

    def build(self) -> None:
        self.note, self.statistics, self.detail = self.words(), self.table(), self.table()
        self.setLayout(column(self.note, (row((self.statistics, 1), (self.detail, 1)), 1), spacing=6))

    def gather(self, run: Run, part: Part) -> Gather:
        return partial(_statistics, run, part)


def _statistics(run: Run, part: Part, _: Progress) -> Sequence[Content]:
    detail: Content = None
    if part != "training":
        criteria = Listing(
            rounded(tables.criteria_grid(run, part)), meanings=tables.criteria_meanings(run, part)
        )
        detail = tables.classes_grid(run, part) if run.dataset.endpoint.classes else criteria
    note = f"{tables.metrics_note(run)} Hover over a row for its meaning."
    return note, Listing(tables.metrics_grid(run), meanings=_MEANINGS), detail


class CompoundsTopic(Topic):
    title = "Predictions"
    hint = "Each compound's prediction, the worst first"
    shows_compounds = False
    by_part = True

    def build(self) -> None:
        self.predictions = self.table()
        self.setLayout(column(self.predictions))

    def gather(self, run: Run, part: Part) -> Gather:
        def listing(_: Progress) -> Sequence[Content]:
            grid, rows = tables.errors_grid(run, part)
            drawn = grid.headers[0] == "Structure" and run.dataset.recipe.notation == "smiles"
            return [Listing(grid, rows, part, structures=(0,) * drawn)]

        return listing


class LeavesTopic(Topic):
    title = "Leaves"
    hint = "The accuracy within each leaf of the tree"

    @staticmethod
    def applies(run: Run, runs: Sequence[Run]) -> bool:
        return (tree := run.model.readable_tree()) is not None and len(tree) > 1

    def build(self) -> None:
        self.note, self.leaves = self.words(), self.table()
        self.leaves.view.rows_selected.connect(self._choose)
        self.setLayout(column(self.note, (self.leaves, 1), spacing=6))

    def gather(self, run: Run, part: Part) -> Gather:
        return lambda _: (VALIDATION_NOTE * (run.validation is not None), tables.leaves_grid(run))

    def _choose(self, lines: list[int]) -> None:
        if (run := self.shown) is not self.store.run or run is None or not lines:
            return

        def select(leaves: Sequence[NodeSummary]) -> None:
            if run is self.store.run:
                self.store.select_node(leaves[lines[0]].node)
                self.store.select_compounds(row for line in lines for row in leaves[line].rows)

        self.store.jobs.run(lambda _: summarise_leaves(run), select, key=self.leaves, owner=self)
