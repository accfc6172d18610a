"""One compound's structure and prediction, and how far to trust it."""

import math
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
from leafwise_gui.widgets.basics import button, column, label, row, set_role, tip
from leafwise_gui.widgets.status import ShortLabel

_PICTURE_HEIGHT = 160
_SMALL_PICTURE = (180, 104)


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
    """With ``beside``, it saves height: the structure stands beside the value, and `save` beside the name."""

    def __init__(self, store: Store, *, beside: bool) -> None:
        super().__init__()
        self._store = store
        self._shown: tuple[Predicted, int] | None = None
        self.picture, self.name = Structure(store), ShortLabel("", "muted")
        self.endpoint, self.value = ShortLabel("", "heading"), ShortLabel("", "hero")
        self.certainty, self.measured, self.why = _words(), _words(), _words("muted")
        self.domain, self.note = _words("section"), _words("note")
        self.domain.setStyleSheet("font-weight: 600")
        self.save = button("Save report…", self._save, "link" * beside, "One page on this prediction")
        value = column(self.endpoint, self.value, self.certainty, self.measured, spacing=0)
        trust = column(self.domain, self.why, spacing=0)
        if beside:
            value.addStretch()
            self.picture.setFixedSize(*_SMALL_PICTURE)
            top = column(row((self.name, 1), self.save), row((value, 1), self.picture), spacing=2)
        else:
            top = column(self.name, self.picture, value)
        self.setLayout(column(top, trust, self.note))

    def show_row(self, predicted: Predicted, index: int) -> None:
        self._shown = predicted, index
        dataset = predicted.run.dataset
        endpoint = dataset.endpoint

        def worded(value: float) -> str:
            return endpoint.classes[int(value)] if endpoint.classes else _rounded(predicted, index, value)

        self.name.setText(compound_name(predicted, index))
        self.picture.show_smiles(predicted.structures[index] if dataset.recipe.notation == "smiles" else "")
        self.endpoint.setText(endpoint_label(endpoint, "Predicted"))
        self.value.setText(worded(predicted.value[index]))
        self.certainty.setText(_certainty(predicted, index))
        self.certainty.setToolTip(tip(describe_trust(predicted.run)))
        observed = np.nan if predicted.observed is None else predicted.observed[index]
        _say(self.measured, "" if np.isnan(observed) else f"Measured: {worded(observed)}")
        verdict, why = domain_verdict(predicted, index)
        self.domain.setText(verdict)
        set_role(self.domain, "section" if predicted.in_domain[index] else "error")
        self.why.setText(why)
        _say(self.note, f"{predicted.note[index]} {close_call(predicted, index)}".strip())

    def _save(self) -> None:
        if self._shown is None:
            return
        predicted, index = self._shown
        name, formats = (
            f"{predicted.run.dataset.endpoint.name} prediction",
            {".pdf": FORMATS[".pdf"]} | FORMATS,
        )
        if path := dialogs.choose_save(self, "Save report", name, formats):

            def write(progress: Progress) -> None:
                save_document(build_prediction_report(predicted, index), path, progress)

            told = partial(self._store.notified.emit, f"Saved {path}")
            self._store.jobs.run(write, lambda _: told(), title=f"Saving {path.name}", key=path, saves=True)


def _certainty(predicted: Predicted, index: int) -> str:
    run = predicted.run
    if predicted.probabilities is not None:
        classes, chances = run.dataset.endpoint.classes, predicted.probabilities[index]
        shown = [run.dataset.endpoint.positive] if len(classes) == 2 else np.argsort(-chances)[:3].tolist()
        lines = [f"Probability of class {classes[each]}: {percent(chances[each])}" for each in shown]
        return "\n".join(lines if run.trust and run.trust.probabilities else [*lines, describe_trust(run)])
    if predicted.lower is None or predicted.upper is None:
        return describe_trust(run)
    low, high = (_rounded(predicted, index, end[index]) for end in (predicted.lower, predicted.upper))
    return f"90% interval: {low} to {high}"


def _rounded(predicted: Predicted, index: int, value: float) -> str:
    """Write a value and both ends of its interval to the same decimal place."""
    width = 0 if predicted.lower is None else predicted.value[index] - predicted.lower[index]
    if not 1e-3 < width < 1e5:
        return number(value)
    return f"{value:z.{max(0, 1 - math.floor(math.log10(width / 2)))}f}".replace("-", "−")


def _words(role: str = "") -> QLabel:
    words = label(role=role, wrap=True)
    words.setMinimumWidth(1)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return words


def _say(where: QLabel, text: str) -> None:
    where.setText(text)
    where.setVisible(bool(text))
