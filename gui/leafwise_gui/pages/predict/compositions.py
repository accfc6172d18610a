"""Choosing the elements and limits of compositions to screen."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QGridLayout, QLineEdit, QToolButton, QWidget

from leafwise.descriptors.formula import atomic_weights
from leafwise.prediction.screening import MAX_CANDIDATES, Limits
from leafwise_gui.pages.train.settings import NumberBox
from leafwise_gui.widgets.basics import button, column, counted, field, holder, label, row, tip
from leafwise_gui.widgets.form_dialog import FormDialog

_PERIOD_ENDS = (2, 10, 18, 36, 54, 86, 118)


class CompositionDialog(FormDialog):
    """``known`` gives the number of training compounds that hold each element."""

    def __init__(
        self, parent: QWidget, known: Mapping[str, int], limits: Limits, take: Callable[[Limits], object]
    ) -> None:
        super().__init__(parent, "Generate compositions", "Generate and predict")
        self.elements: dict[str, QToolButton] = {}
        periodic = QGridLayout()
        periodic.setSpacing(2)
        for number, symbol in enumerate(atomic_weights(), 1):
            box = QToolButton()
            box.setText(symbol)
            box.setCheckable(True)
            box.setFixedSize(
                self.fontMetrics().horizontalAdvance("Mg") + 22, self.fontMetrics().height() + 12
            )
            box.setEnabled(symbol in known)
            box.setToolTip(tip(f"In {counted(known.get(symbol, 0), 'training compound')}"))
            periodic.addWidget(box, *_place(number))
            if symbol in known:
                box.setChecked(symbol in limits.allowed(known))
                box.toggled.connect(self._check)
                self.elements[symbol] = box
        periodic.setRowMinimumHeight(len(_PERIOD_ENDS), 6)
        self.required = QLineEdit(" ".join(limits.required), placeholderText="Such as Cu O")
        self.required.textChanged.connect(self._check)
        self.kinds = [NumberBox("Elements in a formula", 1, 20, each) for each in limits.kinds]
        self.atoms = [NumberBox("Atoms in a formula", 1, 1000, each) for each in limits.atoms]
        self.count = NumberBox("Compositions", 1, MAX_CANDIDATES, limits.count)
        self.count.setSingleStep(1000)
        for number_box in (*self.kinds, *self.atoms):
            number_box.setFixedWidth(72)
            number_box.valueChanged.connect(self._check)
        self.warning = label(wrap=True, role="error")
        self._known = known
        self.fill(
            column(
                row(
                    label("Elements to draw from", "heading"),
                    label("Those in no training compound cannot be chosen.", "muted"),
                    None,
                    button("All", lambda: self._tick(True), "link"),
                    button("None", lambda: self._tick(False), "link"),
                ),
                periodic,
                row(
                    (field("Always include", self.required), 1),
                    field("Elements in a formula", _between(self.kinds)),
                    field("Atoms in a formula", _between(self.atoms)),
                    field("Compositions", self.count),
                    spacing=16,
                ),
                label("Compositions are drawn at random. Nothing checks that they could exist.", "muted"),
                self.warning,
            )
        )
        self.accepted.connect(lambda: take(self.limits()))
        self._check()

    def limits(self) -> Limits:
        return Limits(
            [symbol for symbol, box in self.elements.items() if box.isChecked()],
            [word.capitalize() for word in self.required.text().replace(",", " ").split()],
            (round(self.kinds[0].value()), round(self.kinds[1].value())),
            (round(self.atoms[0].value()), round(self.atoms[1].value())),
            round(self.count.value()),
        )

    def _tick(self, ticked: bool) -> None:
        for box in self.elements.values():
            box.setChecked(ticked)

    def _check(self, _: object = None) -> None:
        fault = self.limits().fault(self._known)
        self.warning.setText(fault)
        self.ok.setEnabled(not fault)


def _between(boxes: list[NumberBox]) -> QWidget:
    return holder(row(boxes[0], label("to"), boxes[1], spacing=6))


def _place(number: int) -> tuple[int, int]:
    """Return an element's row and column in the periodic table. The isotopes D and T go at its top."""
    if number > _PERIOD_ENDS[-1]:
        return 0, number - _PERIOD_ENDS[-1] + 1
    period = next(index for index, end in enumerate(_PERIOD_ENDS) if number <= end)
    offset = number - 1 - (0, *_PERIOD_ENDS)[period]
    if period >= 5 and 2 <= offset <= 16:
        return period + 3, offset
    return period, offset if offset < min(period + 1, 2) else 17 - (_PERIOD_ENDS[period] - number)
