"""The probability from which a compound is called positive."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from leafwise_gui.pages.base import Page
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import button, label, row, tip

_STEPS = 100


class Threshold(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, _STEPS - 1)
        self.slider.setPageStep(5)
        self.slider.setAccessibleName("Threshold")
        self.slider.setFixedWidth(130)
        self.slider.valueChanged.connect(lambda step: store.set_threshold(step / _STEPS))
        self.value = label(role="heading")
        self.value.setMinimumWidth(self.fontMetrics().horizontalAdvance("not set") + 8)
        self.reset = button(
            "Reset", lambda: store.set_threshold(None), "link", "Go back to the method's own decisions"
        )
        self.setToolTip(tip("The probability from which a compound is called positive"))
        self.setLayout(row(label("Threshold", "muted"), self.slider, self.value, self.reset, spacing=6))
        self.follow(self._refresh, store.threshold_changed)

    def _refresh(self) -> None:
        threshold = self.store.threshold
        with QSignalBlocker(self.slider):
            self.slider.setValue(round((0.5 if threshold is None else threshold) * _STEPS))
        self.value.setText("not set" if threshold is None else f"{threshold:.2f}")
        self.reset.setEnabled(threshold is not None)
