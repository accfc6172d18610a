"""The first page: open a table, a recent project or an example."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QSizePolicy, QWidget

from leafwise.data.examples import EXAMPLES, Example
from leafwise_gui import dialogs, preferences, theme
from leafwise_gui.files import Files
from leafwise_gui.pages.base import Page
from leafwise_gui.recovery import Recovery
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import (
    button,
    card,
    clear,
    column,
    holder,
    label,
    row,
    scrolling,
    set_role,
    tip,
)
from leafwise_gui.widgets.status import ShortLabel

_PURPOSE = (
    "Turn a table of compounds into a validated model that you can read, and take its figures into a report."
)
_KINDS = "An Excel, CSV, text or SDF file with one compound in each row, or a Leafwise project."
_RECENT_SHOWN = 5


class Tile(QPushButton):
    """A button with a title and lines of smaller print."""

    def __init__(self, title: str, lines: list[QLabel], action: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setProperty("role", "tile")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._lines = column(ShortLabel(title, "heading"), *lines, spacing=2)
        self._lines.setContentsMargins(14, 9, 14, 9)
        self.setLayout(self._lines)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.clicked.connect(lambda: action())

    def sizeHint(self) -> QSize:
        return self._lines.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._lines.minimumSize()


class StartPage(Page):
    def __init__(
        self, store: Store, files: Files, recovery: Recovery, show_tutorial: Callable[[], object]
    ) -> None:
        super().__init__(store)
        self._files, self._recovery = files, recovery
        self._leftover: Path | None = None
        self.open_button = button("Open…", files.choose, "primary")
        self.paste_button = button(
            "Paste from Excel", files.paste, hint="Copy the cells with their headers first"
        )
        self.examples = [self._example(example) for example in EXAMPLES]
        self.recent: list[Tile] = []
        self._recent_list = column(spacing=6)
        self._recovery_words = label(wrap=True)
        self.recover_button = button("Recover", self._recover, "primary")
        self._recovery_card = card(
            row((self._recovery_words, 1), self.recover_button, button("Discard", self._discard)), margin=10
        )
        self._drop_zone = self._build_drop_zone()

        lists = row(
            (column(label("Try an example", "heading"), *self.examples, None, spacing=6), 3),
            (column(label("Recent", "heading"), self._recent_list, None, spacing=6), 2),
            spacing=24,
        )
        name = column(label("Leafwise", "hero"), label(_PURPOSE, "muted", wrap=True), spacing=0)
        self.tutorial = button("Ten-minute tutorial", show_tutorial, "link")
        top = row(_picture("leafwise", 64), (name, 1), self.tutorial, spacing=16)
        content = holder(column(top, self._recovery_card, self._drop_zone, lists, spacing=18))
        content.setMaximumWidth(1000)
        centred = holder(column(None, row(None, (content, 100), None), None, margin=20))
        self.setLayout(column(scrolling(centred)))
        self.follow(self._list_recent, files.recent_changed)
        self.follow(self._offer_recovery, recovery.changed)

    def show_dropping(self, dropping: bool) -> None:
        set_role(self._drop_zone, "dropping" if dropping else "drop")

    def _build_drop_zone(self) -> QFrame:
        words = column(
            None, label("Drop a file here", "title"), label(_KINDS, "muted", wrap=True), None, spacing=4
        )
        zone = QFrame()
        zone.setProperty("role", "drop")
        zone.setLayout(
            row(_picture("open", 48), (words, 1), self.paste_button, self.open_button, spacing=14, margin=30)
        )
        return zone

    def _example(self, example: Example) -> Tile:
        lines = [label(example.description, wrap=True), label(example.credit, "small", wrap=True)]
        return Tile(
            example.title, lines, partial(self._files.open_table, example.path, example=example.setup)
        )

    def _list_recent(self) -> None:
        clear(self._recent_list)
        self.recent = []
        for path in preferences.recent_files()[:_RECENT_SHOWN]:
            tile = Tile(path.name, [ShortLabel(str(path.parent), "muted")], partial(self._files.open, path))
            tile.setToolTip(tip(str(path)))
            self.recent.append(tile)
            self._recent_list.addWidget(tile)
        if not self.recent:
            self._recent_list.addWidget(
                label("Projects and tables that you open will be listed here.", "muted", wrap=True)
            )

    def _offer_recovery(self) -> None:
        self._leftover = self._recovery.leftover()
        self._recovery_card.setVisible(self._leftover is not None)
        if self._leftover is not None:
            time = datetime.fromtimestamp(self._leftover.stat().st_mtime)
            self._recovery_words.setText(
                "Leafwise did not close normally. "
                f"Your unsaved work was kept at {time:%H:%M} on {time.day} {time:%B}."
            )

    def _recover(self) -> None:
        if self._leftover is not None:
            self._recovery.recover(self._leftover)

    def _discard(self) -> None:
        if self._leftover is not None and dialogs.confirm(
            self, "Discard the unsaved work for good?", "Discard"
        ):
            self._recovery.discard(self._leftover)


def _picture(name: str, size: int) -> QWidget:
    picture = QLabel()
    picture.setPixmap(theme.icon(name).pixmap(size))
    return picture
