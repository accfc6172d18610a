"""Forms made from the methods' own declarations of their parameters."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QWidget

from leafwise.methods.base import Parameter, Settings
from leafwise_gui.widgets.basics import Choice, label, row, tick, tip


class NumberBox(QDoubleSpinBox):
    """Whole numbers too, without trailing zeros."""

    def __init__(self, name: str, low: float, high: float, value: float, *, decimals: int = 0) -> None:
        super().__init__(decimals=decimals, minimum=low, maximum=high)
        self.setAccessibleName(name)
        self.setValue(value)
        self.setSingleStep(0.05 if decimals and high <= 1 else 0.5 if decimals else 1)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCorrectionMode(QDoubleSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setFixedWidth(96)
        self.lineEdit().setTextMargins(5, 0, 0, 0)

    def number(self) -> Any:
        self.interpretText()
        return self.value() if self.decimals() else round(self.value())

    def textFromValue(self, value: float) -> str:
        text = super().textFromValue(value)
        return text.rstrip("0").rstrip(self.locale().decimalPoint()) if self.decimals() else text

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the page must not change a setting.


class Editor(QWidget):
    """The control for one parameter. A number whose default is None has an "Automatic" tick beside it."""

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self.setToolTip(tip(parameter.help))
        self.parameter = parameter
        self.automatic = None
        self.control: Any
        if parameter.kind == "bool":
            self.control = tick("")
            self.control.setAccessibleName(parameter.title)
        elif parameter.kind == "choice":
            options: list[tuple[Any, str]] = [(None, "Automatic")] * (parameter.default is None)
            options += [(each, (each[:1].upper() + each[1:]).replace("-", " ")) for each in parameter.choices]
            self.control = Choice(parameter.title, options)
            self.control.setMinimumContentsLength(min(max(len(words) for _, words in options), 24))
        else:
            low, high = parameter.minimum, parameter.maximum
            start = 0.3 if high <= 1 else 5
            self.control = NumberBox(
                parameter.title, low, high, start, decimals=6 * (parameter.kind == "float")
            )
            if parameter.default is None:
                self.automatic = tick("Automatic")
                self.automatic.toggled.connect(self.control.setHidden)
        self.setLayout(row(*filter(None, (self.automatic, self.control)), None))
        self.setMinimumHeight(self.control.sizeHint().height())
        self.set_value(parameter.default)

    def value(self) -> Any:
        if self.parameter.kind == "bool":
            return self.control.isChecked()
        if self.parameter.kind == "choice":
            return self.control.value
        return None if self.automatic and self.automatic.isChecked() else self.control.number()

    def set_value(self, value: Any) -> None:
        if self.automatic is not None:
            self.automatic.setChecked(value is None)
        if self.parameter.kind == "bool":
            self.control.setChecked(bool(value))
        elif self.parameter.kind == "choice":
            self.control.show_value(value)
        elif value is not None:
            self.control.setValue(value)


class SettingsForm(QWidget):
    def __init__(self, parameters: Iterable[Parameter]) -> None:
        super().__init__()
        self.editors = {parameter.name: Editor(parameter) for parameter in parameters}
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setColumnStretch(0, 1)
        layout.setColumnMinimumWidth(1, 190)
        layout.setVerticalSpacing(4)
        for place, editor in enumerate(self.editors.values()):
            title = label(editor.parameter.title, wrap=True)
            title.setToolTip(editor.toolTip())
            layout.addWidget(title, place, 0)
            layout.addWidget(editor, place, 1)

    def values(self) -> dict[str, Any]:
        return {name: editor.value() for name, editor in self.editors.items()}

    def set_values(self, settings: Settings) -> None:
        """Show these settings, and the default for any that they lack."""
        for name, editor in self.editors.items():
            editor.set_value(settings.get(name, editor.parameter.default))
