"""The tabs on how far a run can be trusted."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QSpinBox

from leafwise.figures.trust import coverage_figure, domain_figure, scrambling_figure, williams_figure
from leafwise.progress import Progress
from leafwise.reports import tables
from leafwise.reports.summary import describe_coverage, domain_error
from leafwise.reports.wording import sentences
from leafwise.validation.reliability import interval_coverage
from leafwise.validation.run import Part, Run
from leafwise.validation.scrambling import DEFAULT_ROUNDS, MAX_ROUNDS, describe_scrambling, with_scrambling
from leafwise.validation.trust import describe_trust
from leafwise_gui.pages.compare.analysis import Analysis
from leafwise_gui.pages.compare.topic import Content, Gather, Topic
from leafwise_gui.widgets.basics import column, label, row


class DomainTopic(Topic):
    title = "Domain"
    hint = "The error inside and outside the applicability domain"
    by_part = True

    @staticmethod
    def applies(run: Run, runs: Sequence[Run]) -> bool:
        return run.trust is not None and len(run.parts) > 1

    def build(self) -> None:
        self.summary = self.words()
        self.distances, self.williams, self.sides = self.figure(), self.figure(), self.table()
        figures = row((self.distances, 4), (self.williams, 4), (self.sides, 5))
        self.setLayout(column(self.summary, (figures, 1), spacing=6))

    def gather(self, run: Run, part: Part) -> Gather:
        return lambda _: (
            sentences(
                "The domain holds the compounds that resemble the training set.", domain_error(run, part)
            ),
            domain_figure(run, part),
            williams_figure(run),
            tables.domain_grid(run),
        )


class IntervalsTopic(Topic):
    title = "Intervals"
    hint = "How often the measured value lies within its 90% interval"

    @staticmethod
    def applies(run: Run, runs: Sequence[Run]) -> bool:
        return not run.dataset.endpoint.classes and len(run.parts) > 1

    def build(self) -> None:
        self.summary, self.widths, self.coverage = self.words(), self.figure(), self.table()
        self.setLayout(column(self.summary, (row((self.widths, 3), (self.coverage, 2)), 1), None, spacing=6))

    def gather(self, run: Run, part: Part) -> Gather:
        if self.shown is None or self.shown.id != run.id:
            self.present(run, ("Checking the intervals…", None, None))
        return partial(_intervals, run)


def _intervals(run: Run, progress: Progress) -> Sequence[Content]:
    coverage = interval_coverage(run, progress)
    words = sentences(describe_trust(run), describe_coverage(coverage))
    return words, coverage_figure(run, coverage), tables.coverage_grid(coverage)


class ScramblingTopic(Topic):
    title = "Y-scrambling"
    hint = "Whether the score could be a chance correlation"
    shows_compounds = False

    @staticmethod
    def applies(run: Run, runs: Sequence[Run]) -> bool:
        return not run.hand_edited

    def build(self) -> None:
        self.summary, self.scores = self.words(), self.figure()
        self.rounds = QSpinBox(minimum=1, maximum=MAX_ROUNDS, value=DEFAULT_ROUNDS)
        self.rounds.setAccessibleName("Rounds")
        self.analysis = Analysis(
            self.store,
            "scrambling",
            "Y-scrambling",
            "Shuffles the endpoint among the compounds, then trains and validates again. A sound model "
            "scores far above every shuffled one. Each round takes about as long as the run did.",
            "Scramble",
            lambda: partial(with_scrambling, rounds=self.rounds.value()),
            label("Rounds"),
            self.rounds,
        )
        self.analysis.setFixedWidth(self.fontMetrics().horizontalAdvance("x" * 56))
        self.setLayout(column(self.summary, (row(self.analysis, (self.scores, 1000), None), 1), spacing=6))

    def gather(self, run: Run, part: Part) -> Gather:
        return lambda _: (describe_scrambling(run), scrambling_figure(run))
