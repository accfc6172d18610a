"""The Predict page."""

from PySide6.QtWidgets import QLineEdit

from leafwise.prediction.predict import predict_text
from leafwise.tabular import format_cell
from leafwise_gui.pages.base import Page
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import column, label


class PredictPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.entry, self.answer = QLineEdit(), label(wrap=True)
        self.entry.returnPressed.connect(self._predict)
        self.setLayout(column(label("Predict", "title"), self.entry, self.answer, None, margin=14))

    def _predict(self) -> None:
        text = self.entry.text()
        if run := self.store.run:
            self.store.jobs.run(
                lambda _: predict_text(run, text),
                lambda it: self.answer.setText(it.problem[0] or format_cell(it.value[0])),
                owner=self,
            )
