"""Offline help: the Markdown pages of ``docs/``, with a list of contents and a search."""

import re
from itertools import groupby, product
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeySequence,
    QShortcut,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QTextBrowser, QWidget

from leafwise_gui import theme
from leafwise_gui.widgets.basics import button, column, row

#: The pages and folders of each part of the contents. Any other page goes into the last part.
_PARTS = {
    "Getting started": ("tutorial.md", "window.md", "installing.md"),
    "Step by step": (
        "files.md",
        "data.md",
        "tree.md",
        "compare.md",
        "predict.md",
        "figures.md",
        "reports.md",
    ),
    "Guides": ("guides",),
    "Methods": ("methods.md", "methods"),
    "Reference": ("benchmarks.md", "benchmarks"),
}
#: Pages for those who change the program.
_LEFT_OUT = ("architecture.md", "development.md", "releasing.md")
_MARGIN = 22
_PATH = Qt.ItemDataRole.UserRole


def folder() -> Path:
    """Return the pages: a wheel carries them among the resources, and a checkout has them in ``docs/``."""
    resources = Path(str(theme.RESOURCES)).resolve()
    return resources / "help" if (resources / "help").is_dir() else resources.parents[1] / "docs"


def pages() -> dict[Path, str]:
    """Return each page's Markdown, in the order of the contents."""
    order = [name for names in _PARTS.values() for name in names]

    def place(path: Path) -> tuple[int, Path]:
        return order.index(_top(path)) if _top(path) in order else len(order), path

    paths = sorted((path for path in folder().rglob("*.md") if path.name not in _LEFT_OUT), key=place)
    return {path: path.read_text(encoding="utf-8") for path in paths}


def _top(path: Path) -> str:
    return path.relative_to(folder()).parts[0]


def _part_of(path: Path) -> str:
    return next((part for part, names in _PARTS.items() if _top(path) in names), list(_PARTS)[-1])


class Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(_MARGIN)
        self.anchorClicked.connect(self._follow)
        self.sourceChanged.connect(self._space_out)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        content = super().loadResource(kind, name)
        if kind == QTextDocument.ResourceType.MarkdownResource.value and content:
            # Qt shows a comment as text, or drops what follows it.
            return re.sub(r"<!--.*?-->", "", bytes(content.data()).decode("utf-8"), flags=re.DOTALL)
        if kind != QTextDocument.ResourceType.ImageResource.value or not content:
            return content
        picture, scale = QImage.fromData(content), self.devicePixelRatioF()
        width = min(picture.width(), self.width() - 3 * _MARGIN)
        picture = picture.scaledToWidth(round(width * scale), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(scale)
        return picture

    def _follow(self, link: QUrl) -> None:
        """Follow links between pages. Web addresses stay text, since Leafwise never uses the network."""
        target = self.source().resolved(link)
        path = Path(target.toLocalFile())
        if target.isLocalFile() and path.suffix == ".md" and path.is_file():
            self.setSource(target)

    def _space_out(self, source: QUrl) -> None:
        """Qt's Markdown has no style sheet and no anchors on headings, so both are supplied here."""
        document = self.document()
        cursor = QTextCursor(document)
        cursor.beginEditBlock()
        for number in range(document.blockCount()):
            block = document.findBlockByNumber(number)
            cursor.setPosition(block.position())
            shape = block.blockFormat()
            if shape.headingLevel():
                shape.setTopMargin(20 if number else 0)
                shape.setBottomMargin(8)
                words = "".join(
                    letter for letter in block.text().lower() if letter.isalnum() or letter in " -"
                )
                anchor = QTextCharFormat()
                anchor.setAnchor(True)
                anchor.setAnchorNames([words.replace(" ", "-")])
                cursor.movePosition(cursor.MoveOperation.EndOfBlock, cursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(anchor)
            elif block.text() and cursor.currentTable() is None and not _is_code(shape):
                shape.setBottomMargin(4 if block.textList() else 9)
            elif _is_code(shape):
                shape.setBackground(QColor(theme.colours().window))
                shape.setNonBreakableLines(False)
            cursor.setBlockFormat(shape)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _rule(table)
        cursor.endEditBlock()
        if wanted := source.fragment():
            document.documentLayout().documentSize()  # Lays it all out, so that the view can scroll that far.
            self.scrollToAnchor(wanted)


def _is_code(shape: QTextBlockFormat) -> bool:
    return shape.hasProperty(shape.Property.BlockCodeLanguage)


def _rule(table: QTextTable) -> None:
    """Give a table the page's width, and a line under each row."""
    look = table.format()
    look.setBorder(0)
    look.setBorderCollapse(True)
    look.setCellPadding(5)
    look.setBottomMargin(10)
    look.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    table.setFormat(look)
    for place, side in product(range(table.rows()), range(table.columns())):
        cell = table.cellAt(place, side)
        edge = cell.format().toTableCellFormat()
        edge.setBottomBorder(1)
        edge.setBottomBorderStyle(look.BorderStyle.BorderStyle_Solid)
        edge.setBottomBorderBrush(QColor(theme.colours().border))
        cell.setFormat(edge)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Leafwise manual")
        self._pages = pages()
        self.reader = Reader()
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.contents = QListWidget()
        self.contents.setObjectName("contents")
        self.contents.setAccessibleName("Contents")
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._items: dict[Path, QListWidgetItem] = {}
        self._parts: list[tuple[QListWidgetItem, list[Path]]] = []
        self._list_contents()
        self.contents.setFixedWidth(260)
        back = button("Back", self.reader.backward)
        back.setEnabled(False)
        back.setAutoDefault(False)  # Enter belongs to the search.
        self.setLayout(row(column(row(back, self.search), self.contents), (self.reader, 1), margin=10))
        self.resize(self.screen().availableSize().boundedTo(parent.size()) * 0.85)
        self.reader.setFocus()
        self.reader.backwardAvailable.connect(back.setEnabled)
        self.reader.sourceChanged.connect(self._mark)
        self.contents.currentItemChanged.connect(self._show_item)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)

    def open_at(self, name: str) -> None:
        """Show a page, named as a link from the manual's own folder would name it."""
        self.show()  # Pictures are fitted to the reader, which has no size before this.
        self.raise_()
        self.activateWindow()
        self.search.clear()
        page, _, anchor = name.partition("#")
        link = QUrl.fromLocalFile(
            path if (path := folder() / page) in self._pages else next(iter(self._pages))
        )
        if anchor:
            link.setFragment(anchor)
        self.reader.setSource(link)

    def _list_contents(self) -> None:
        bold, line = self.contents.font(), self.fontMetrics().height()
        bold.setBold(True)
        for part, paths in groupby(self._pages, _part_of):
            title = QListWidgetItem(part, self.contents)
            title.setFlags(Qt.ItemFlag.NoItemFlags)
            title.setFont(bold)
            title.setSizeHint(QSize(0, line + 20))
            self._parts.append((title, list(paths)))
            for path in self._parts[-1][1]:
                heading = re.search(r"^# (.*)", self._pages[path], re.MULTILINE)
                self._items[path] = QListWidgetItem(heading[1] if heading else path.stem, self.contents)
                self._items[path].setSizeHint(QSize(0, line + 9))
                self._items[path].setData(_PATH, QUrl.fromLocalFile(path))

    def _show_item(self, item: QListWidgetItem | None) -> None:
        if item and (link := item.data(_PATH)) and link.toLocalFile() != self.reader.source().toLocalFile():
            self.reader.setSource(link)
            self._find_next()

    def _mark(self, source: QUrl) -> None:
        if item := self._items.get(Path(source.toLocalFile())):
            with QSignalBlocker(self.contents):  # Or the page would be opened again, at its top.
                self.contents.setCurrentItem(item)

    def _filter(self, words: str) -> None:
        found = [path for path, text in self._pages.items() if words.casefold() in text.casefold()]
        for path, item in self._items.items():
            item.setHidden(path not in found)
        for title, paths in self._parts:
            title.setHidden(set(paths).isdisjoint(found))
        if found and Path(self.reader.source().toLocalFile()) not in found:
            self.contents.setCurrentItem(self._items[found[0]])
        self.reader.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        if (words := self.search.text()) and not self.reader.find(words):
            self.reader.moveCursor(QTextCursor.MoveOperation.Start)
            self.reader.find(words)
