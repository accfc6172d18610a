"""The methods as tick boxes, each with its settings folded away."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from leafwise.data.setup import Task
from leafwise.methods.base import Method, Settings
from leafwise.methods.fitting import COMMON_PARAMETERS
from leafwise.methods.registry import METHODS, default_methods, parameters_of
from leafwise_gui.pages.train.settings import SettingsForm
from leafwise_gui.widgets.basics import button, column, label, row, tick, tip

_INDENT = 23


class MethodRow(QWidget):
    def __init__(self, method: Method, task: Task) -> None:
        super().__init__()
        self._parameters = [each for each in parameters_of(method, task) if each not in COMMON_PARAMETERS]
        self.tick = tick(method.title)
        self.tick.setProperty("role", "heading")
        self.fold = button("Settings", role="link")
        self.fold.setAccessibleName(f"Settings of {method.title}")
        self.fold.setCheckable(True)
        self.form: SettingsForm | None = None
        self.refusal = label("", "warning", wrap=True)
        summary = label(method.summary, "muted", wrap=True)
        summary.setToolTip(tip(method.citation))
        self._changed = label("changed", "warning")
        self._reset = button("Restore the defaults", partial(self.set_settings, {}), "link")
        self._below = column(summary, self.refusal, row(self._reset, None), spacing=4)
        self._below.setContentsMargins(_INDENT, 0, 0, 0)
        self.setLayout(column(row(self.tick, None, self._changed, self.fold), self._below, spacing=0))
        self.tick.setMinimumHeight(self.fontMetrics().height() + 6)
        self.fold.setVisible(bool(self._parameters))
        for each in (self.refusal, self._changed, self._reset):
            each.hide()
        self.fold.toggled.connect(self._unfold)

    @property
    def chosen(self) -> bool:
        return self.tick.isChecked() and self.tick.isEnabled()

    def settings(self) -> dict[str, Any]:
        return self.form.values() if self.form else {}

    def set_settings(self, settings: Settings) -> None:
        self.fold.setChecked(True)
        assert self.form is not None
        self.form.set_values(settings)

    def refuse(self, why: str) -> None:
        self.refusal.setText(why)
        self.refusal.setVisible(bool(why))
        self.tick.setEnabled(not why)
        if why:
            self.tick.setChecked(False)

    def _unfold(self, unfolded: bool) -> None:
        if self.form is None:
            self.form = SettingsForm(self._parameters)
            self.form.setMaximumWidth(560)
            self._below.insertWidget(2, self.form)
        self.form.setVisible(unfolded)
        self._reset.setVisible(unfolded)
        defaults = {each.name: each.default for each in self._parameters}
        self._changed.setVisible(not unfolded and self.settings() != defaults)


class MethodList(QWidget):
    """The methods for one task, the recommended ones first."""

    changed = Signal()

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.task = task
        recommended = default_methods(task)
        others = [key for key, method in METHODS.items() if task in method.tasks and key not in recommended]
        self.rows = {key: MethodRow(METHODS[key], task) for key in (*recommended, *others)}
        layout = column(spacing=9, margin=12)
        for title, keys in (("Recommended", recommended), ("More methods", others)):
            layout.addSpacing(6 if layout.count() else 0)
            layout.addWidget(label(title, "section"))
            for key in keys:
                self.rows[key].tick.setChecked(key in recommended)
                self.rows[key].tick.toggled.connect(self.changed)
                layout.addWidget(self.rows[key])
        layout.addStretch(1)
        self.setLayout(layout)

    def chosen(self) -> dict[str, dict[str, Any]]:
        return {key: each.settings() for key, each in self.rows.items() if each.chosen}

    def choose_only(self, key: str, settings: Settings) -> None:
        for other, each in self.rows.items():
            each.tick.setChecked(other == key and each.tick.isEnabled())
        self.rows[key].set_settings(settings)

    def refuse(self, reasons: Mapping[str, str]) -> None:
        for key, each in self.rows.items():
            each.refuse(reasons.get(key, ""))
