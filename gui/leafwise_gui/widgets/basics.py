"""Small controls in the application's style. All of them show users' text as plain text."""

import html
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from leafwise_gui import preferences

Box = TypeVar("Box", bound=QBoxLayout)
#: In `row` and `column`, ``None`` is a stretch, and a pair gives a widget or layout a stretch factor.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """``role`` is "", "title", "heading", "muted", "small", "warning", "error" or "note" (a tinted box)."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


def button(
    text: str, action: Callable[[], object] | None = None, role: str = "", hint: str = ""
) -> QPushButton:
    """``role`` is "", "primary" or "link"."""
    widget = QPushButton(text)
    widget.setProperty("role", role)
    widget.setToolTip(tip(hint))
    widget.setAutoDefault(True)  # Enter works the button that has the focus.
    if role == "link":
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
    if action is not None:
        widget.clicked.connect(lambda: action())
    return widget


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def tip(text: str) -> str:
    """Return text for a tool tip, where Qt would otherwise obey tags and never wrap."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def literal(text: str) -> str:
    """Return text for a button, tab or menu, where "&" would mark a shortcut."""
    return text.replace("&", "&&")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tick(text: str, clicked: Callable[[bool], object] | None = None, hint: str = "") -> QCheckBox:
    """Return a tick box. ``clicked`` is called only for the user's own clicks."""
    box = QCheckBox(literal(text))
    box.setToolTip(tip(hint))
    if clicked is not None:
        box.clicked.connect(lambda: clicked(box.isChecked()))
    return box


def field(title: str, control: QWidget, hint: str = "") -> QWidget:
    """Return a control under its title, as one widget that can be hidden."""
    widget = holder(column(label(title, "muted", wrap=True), control, spacing=3))
    widget.setToolTip(tip(hint))
    return widget


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(*items: Item, spacing: int = 8, margin: int = 14) -> QFrame:
    """Return a bordered surface with ``items`` from top to bottom."""
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(column(*items, spacing=spacing, margin=margin))
    return frame


def scrolling(content: QWidget) -> QScrollArea:
    """Return ``content`` in an area that scrolls up and down."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    return area


def splitter(name: str, *parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Return (widget, size) parts with handles between them, whose places are remembered under ``name``."""
    widget = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    widget.setChildrenCollapsible(False)
    for part, _ in parts:
        widget.addWidget(part)
    sizes = [size for _, size in parts]
    widget.setSizes(sizes)
    widget.setStretchFactor(sizes.index(max(sizes)), 1)
    if state := preferences.settings().value(f"splitters/{name}"):
        widget.restoreState(state)
    widget.setHandleWidth(10)
    widget.splitterMoved.connect(
        lambda: preferences.settings().setValue(f"splitters/{name}", widget.saveState())
    )
    return widget


def clear(layout: QLayout) -> None:
    """Delete everything in a layout."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


class Choice(QComboBox):
    """A drop-down list of (value, words). ``chosen`` is called only for the user's own choices."""

    def __init__(
        self,
        name: str,
        options: Iterable[tuple[Any, str]] = (),
        chosen: Callable[[Any], object] | None = None,
    ) -> None:
        super().__init__()
        self._options: list[tuple[Any, str]] = []
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(18)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.offer(options)
        if chosen is not None:
            self.currentIndexChanged.connect(lambda _: chosen(self.value))

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def offer(self, options: Iterable[tuple[Any, str]]) -> None:
        """Replace the options, and keep the value if it is still among them."""
        wanted, value = list(options), self.value
        if wanted != self._options:
            self._options = wanted
            with QSignalBlocker(self):
                self.clear()
                self.addItems([words for _, words in wanted])
            if self.position(value) >= 0:
                self.show_value(value)

    def position(self, value: Any) -> int:
        return next((index for index, (each, _) in enumerate(self._options) if each == value), -1)

    def show_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.setCurrentIndex(self.position(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a panel must not change what passes under the pointer.


class EmptyState(QWidget):
    """Says why there is nothing to see, and what to do next."""

    def __init__(
        self, title: str, text: str = "", verb: str = "", action: Callable[[], object] | None = None
    ) -> None:
        super().__init__()
        self.title, self.text = label(title, "title", wrap=True), label(text, "muted", wrap=True)
        self.button = button(verb, action, "primary")
        for each in (self.title, self.text):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(None, self.title, self.text, row(None, self.button, None), None, spacing=12, margin=32)
        )
        self.button.setVisible(bool(verb))

    def say(self, title: str, text: str = "") -> None:
        self.title.setText(title)
        self.text.setText(text)


def _filled(layout: Box, items: Iterable[Item], spacing: int, margin: int) -> Box:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        else:
            layout.addLayout(part, stretch)
    return layout
