"""The tab on a classifier's probabilities, with the threshold to move."""

from collections.abc import Sequence

from leafwise.figures.accuracy import confusion_figure
from leafwise.figures.probabilities import calibration_figure, threshold_figure
from leafwise.progress import Progress
from leafwise.reports.summary import describe_threshold
from leafwise.validation.reliability import at_threshold
from leafwise.validation.run import Part, Run
from leafwise_gui.pages.compare.topic import Content, Gather, Topic
from leafwise_gui.widgets.basics import column, row
from leafwise_gui.widgets.threshold import Threshold


class ProbabilitiesTopic(Topic):
    title = "Threshold"
    hint = "Whether the probabilities come true, and what another threshold would do"
    by_part = True

    @staticmethod
    def applies(run: Run, runs: Sequence[Run]) -> bool:
        return bool(run.dataset.endpoint.classes) and len(run.parts) > 1

    def build(self) -> None:
        store = self.store
        self.outcome = self.words()
        self.confusion, self.curves, self.calibration = self.figure(), self.figure(), self.figure()
        self.threshold = Threshold(store)
        controls = row(self.threshold, (self.outcome, 1))
        figures = row((self.confusion, 1), (self.curves, 1), (self.calibration, 1))
        self.setLayout(column(controls, (figures, 1), spacing=6))
        self.follow(self.refresh, store.threshold_changed)

    def gather(self, run: Run, part: Part) -> Gather:
        threshold = self.store.threshold
        title = "" if threshold is None else f"Confusion table at a threshold of {threshold:.2f}"

        def contents(_: Progress) -> Sequence[Content]:
            return (
                describe_threshold(run, part, threshold),
                confusion_figure(at_threshold(run, threshold), part, title=title),
                threshold_figure(run, part, threshold),
                calibration_figure(run, part),
            )

        return contents
