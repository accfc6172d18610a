"""The tab on a classifier's probabilities, with the threshold to move."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from leafwise.figures.accuracy import confusion_figure
from leafwise.figures.probabilities import calibration_figure, threshold_figure
from leafwise.progress import Progress
from leafwise.reports.summary import describe_threshold
from leafwise.validation.reliability import at_threshold
from leafwise.validation.run import Part, Run
from leafwise_gui.pages.compare.topic import Content, Gather, Topic
from leafwise_gui.widgets.basics import button, column, label, row, tip

_STEPS = 100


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
        self.slider = QSlider(Qt.Orientation.Horizontal, minimum=1, maximum=_STEPS - 1, pageStep=5)
        self.slider.setAccessibleName("Threshold")
        self.slider.setToolTip(tip("The probability from which a compound is called positive"))
        self.slider.setFixedWidth(220)
        self.slider.valueChanged.connect(lambda step: store.set_threshold(step / _STEPS))
        self.value = label(role="heading")
        self.value.setMinimumWidth(self.fontMetrics().horizontalAdvance("not set") + 8)
        self.reset = button(
            "Reset", lambda: store.set_threshold(None), "link", "Go back to the method's own decisions"
        )
        controls = row(label("Threshold"), self.slider, self.value, self.reset, (self.outcome, 1))
        figures = row((self.confusion, 1), (self.curves, 1), (self.calibration, 1))
        self.setLayout(column(controls, (figures, 1), spacing=6))
        self.follow(self.refresh, store.threshold_changed)

    def gather(self, run: Run, part: Part) -> Gather:
        threshold = self.store.threshold
        with QSignalBlocker(self.slider):
            self.slider.setValue(round((0.5 if threshold is None else threshold) * _STEPS))
        self.value.setText("not set" if threshold is None else f"{threshold:.2f}")
        self.reset.setEnabled(threshold is not None)
        title = "" if threshold is None else f"Confusion table at a threshold of {threshold:.2f}"

        def contents(_: Progress) -> Sequence[Content]:
            return (
                describe_threshold(run, part, threshold),
                confusion_figure(at_threshold(run, threshold), part, title=title),
                threshold_figure(run, part, threshold),
                calibration_figure(run, part),
            )

        return contents
