"""One compound's structure and prediction, and how far to trust it."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QWidget

from leafwise.figures.common import endpoint_label
from leafwise.figures.lettering import number, percent
from leafwise.prediction.predict import Predicted
from leafwise.prediction.verdict import close_call, compound_name, domain_verdict
from leafwise.progress import Progress
from leafwise.reports.building import build_prediction_report
from leafwise.reports.saving import FORMATS, save_document
from leafwise.validation.trust import describe_trust
from leafwise_gui import dialogs
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import button, column, label, set_role, tip
from leafwise_gui.widgets.status import ShortLabel

_PICTURE_HEIGHT = 140


class Structure(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.smiles, self._pictures = "", store.pictures
        self._pictures.ready.connect(self.update)
        self.setFixedHeight(_PICTURE_HEIGHT)
        self.setAccessibleName("Structure")

    def show_smiles(self, smiles: str) -> None:
        self.smiles = smiles
        self.setVisible(bool(smiles))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        width = max(self.width() // 20 * 20, 20)
        if picture := self._pictures.get(self.smiles, width, self.height()):
            with QPainter(self) as painter:
                painter.drawPixmap((self.width() - width) // 2, 0, picture)


class Answer(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._shown: tuple[Predicted, int] | None = None
        self.picture, self.name = Structure(store), ShortLabel("", "muted")
        self.endpoint, self.value = ShortLabel("", "heading"), ShortLabel("", "hero")
        self.certainty, self.measured, self.why = _words(), _words(), _words("muted")
        self.domain, self.note = _words("section"), _words("note")
        self.save = button("Save report…", self._save, hint="One page on this prediction")
        self.setLayout(
            column(
                self.name,
                self.picture,
                column(self.endpoint, self.value, self.certainty, self.measured, spacing=0),
                column(self.domain, self.why, spacing=0),
                self.note,
            )
        )

    def show_row(self, predicted: Predicted, row: int) -> None:
        self._shown = predicted, row
        dataset = predicted.run.dataset
        endpoint = dataset.endpoint

        def worded(value: float) -> str:
            return endpoint.classes[int(value)] if endpoint.classes else number(value)

        self.name.setText(compound_name(predicted, row))
        self.picture.show_smiles(predicted.structures[row] if dataset.recipe.notation == "smiles" else "")
        self.endpoint.setText(endpoint_label(endpoint, "Predicted"))
        self.value.setText(worded(predicted.value[row]))
        self.certainty.setText(_certainty(predicted, row))
        self.certainty.setToolTip(tip(describe_trust(predicted.run)))
        observed = np.nan if predicted.observed is None else predicted.observed[row]
        _say(self.measured, "" if np.isnan(observed) else f"Measured: {worded(observed)}")
        verdict, why = domain_verdict(predicted, row)
        self.domain.setText(verdict)
        set_role(self.domain, "section" if predicted.in_domain[row] else "error")
        self.why.setText(why)
        _say(self.note, f"{predicted.note[row]} {close_call(predicted, row)}".strip())

    def _save(self) -> None:
        if self._shown is None:
            return
        predicted, row = self._shown
        name, formats = (
            f"{predicted.run.dataset.endpoint.name} prediction",
            {".pdf": FORMATS[".pdf"]} | FORMATS,
        )
        if path := dialogs.choose_save(self, "Save report", name, formats):

            def write(progress: Progress) -> None:
                save_document(build_prediction_report(predicted, row), path, progress)

            told = partial(self._store.notified.emit, f"Saved {path}")
            self._store.jobs.run(write, lambda _: told(), title=f"Saving {path.name}", key=path, saves=True)


def _certainty(predicted: Predicted, row: int) -> str:
    run = predicted.run
    if predicted.probabilities is not None:
        classes, chances = run.dataset.endpoint.classes, predicted.probabilities[row]
        shown = [run.dataset.endpoint.positive] if len(classes) == 2 else np.argsort(-chances)[:3].tolist()
        lines = [f"Probability of {classes[each]}: {percent(chances[each])}" for each in shown]
        return "\n".join(lines if run.trust and run.trust.probabilities else [*lines, describe_trust(run)])
    if predicted.lower is None or predicted.upper is None:
        return describe_trust(run)
    return f"90% interval: {number(predicted.lower[row])} to {number(predicted.upper[row])}"


def _words(role: str = "") -> QLabel:
    words = label(role=role, wrap=True)
    words.setMinimumWidth(1)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return words


def _say(where: QLabel, text: str) -> None:
    where.setText(text)
    where.setVisible(bool(text))
