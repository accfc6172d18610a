"""The steps down the left side of the window."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton

from leafwise_gui import theme
from leafwise_gui.widgets.basics import column, tip

_ICON = QSize(24, 24)


class Sidebar(QFrame):
    chosen = Signal(str)

    def __init__(self, steps: Iterable[tuple[str, str, str]], show_help: Callable[[], object]) -> None:
        """Each step is a key, a title and a hint."""
        super().__init__()
        self.setObjectName("sidebar")
        self.buttons = {key: self._button(key, title, hint) for key, title, hint in steps}
        for key, button in self.buttons.items():
            button.setCheckable(True)
            button.clicked.connect(lambda _=False, key=key: self.chosen.emit(key))
        helper = self._button("help", "Help", "The manual (F1)")
        helper.clicked.connect(lambda: show_help())
        self.setLayout(column(*self.buttons.values(), None, helper, spacing=4, margin=7))
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("Compare") + 34)

    def mark(self, current: str) -> None:
        for key, button in self.buttons.items():
            button.setChecked(key == current)

    def _button(self, key: str, title: str, hint: str) -> QToolButton:
        button = QToolButton()
        button.setText(title)
        button.setToolTip(tip(hint))
        button.setIconSize(_ICON)
        icon = theme.icon(key, "#e4f0eb")
        icon.addPixmap(theme.icon(key, "#62776f").pixmap(64), QIcon.Mode.Disabled)
        button.setIcon(icon)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return button
