"""Offline help: the Markdown pages of ``docs/``, with a list of contents and a search."""

from itertools import product
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeySequence,
    QShortcut,
    QTextCursor,
    QTextDocument,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QTextBrowser, QWidget

from leafwise_gui import theme
from leafwise_gui.widgets.basics import button, column, row

_FIRST = (
    "tutorial.md",
    "window.md",
    "results.md",
    "guides",
    "files.md",
    "data.md",
    "figures.md",
    "reports.md",
    "methods",
)
#: Pages for those who change the program.
_LEFT_OUT = ("architecture.md", "development.md", "packaging.md")
_PICTURE_WIDTH = 700


def folder() -> Path:
    """Return the pages: a wheel carries them among the resources, and a checkout has them in ``docs/``."""
    resources = Path(str(theme.RESOURCES))
    return resources / "help" if (resources / "help").is_dir() else resources.parents[1] / "docs"


def pages() -> dict[Path, str]:
    """Return each page's Markdown, in the order of the contents."""
    root = folder().resolve()

    def place(path: Path) -> tuple[int, Path]:
        top = path.relative_to(root).parts[0]
        return _FIRST.index(top) if top in _FIRST else len(_FIRST), path

    paths = sorted((path for path in root.rglob("*.md") if path.name not in _LEFT_OUT), key=place)
    return {path: path.read_text(encoding="utf-8") for path in paths}


class Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(22)
        self.anchorClicked.connect(self._follow)
        self.sourceChanged.connect(self._space_out)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        content = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not content:
            return content
        picture, scale = QImage.fromData(content), self.devicePixelRatioF()
        width = min(picture.width(), _PICTURE_WIDTH)
        picture = picture.scaledToWidth(round(width * scale), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(scale)
        return picture

    def _follow(self, link: QUrl) -> None:
        """Follow links between pages. Web addresses stay text, since Leafwise never uses the network."""
        target = self.source().resolved(link)
        path = Path(target.toLocalFile())
        if target.isLocalFile() and path.suffix == ".md" and path.is_file():
            self.setSource(target)

    def _space_out(self) -> None:
        """Qt's Markdown has no style sheet and no anchors on headings, so both are supplied here."""
        document, anchor, wanted = self.document(), self.source().fragment(), None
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
                wanted = block if words.replace(" ", "-") == anchor else wanted
            elif shape.hasProperty(shape.Property.BlockCodeLanguage):
                shape.setBackground(QColor(theme.colours().window))
                shape.setNonBreakableLines(False)
            cursor.setBlockFormat(shape)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _rule(table)
        cursor.endEditBlock()
        if wanted is not None:
            self.verticalScrollBar().setValue(
                round(document.documentLayout().blockBoundingRect(wanted).top())
            )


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
        self.contents.setWordWrap(True)
        self.contents.setAccessibleName("Contents")
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for path, text in self._pages.items():
            headings = (line.lstrip("# ") for line in text.splitlines() if line.startswith("# "))
            self.contents.addItem(QListWidgetItem(next(headings, path.stem)))
        self.contents.setFixedWidth(240)
        back = button("Back", self.reader.backward)
        back.setEnabled(False)
        back.setAutoDefault(False)  # Enter belongs to the search.
        self.setLayout(row(column(row(back, self.search), self.contents), (self.reader, 1), margin=10))
        self.resize(self.screen().availableSize().boundedTo(parent.size()) * 0.85)
        self.reader.backwardAvailable.connect(back.setEnabled)
        self.reader.sourceChanged.connect(self._mark)
        self.contents.currentRowChanged.connect(self._show_row)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)

    def open_at(self, name: str) -> None:
        paths, wanted = list(self._pages), folder().resolve() / name
        self.contents.setCurrentRow(paths.index(wanted) if wanted in paths else 0)
        self.show()
        self.raise_()
        self.activateWindow()

    def _show_row(self, place: int) -> None:
        if place >= 0 and (path := list(self._pages)[place]) != Path(self.reader.source().toLocalFile()):
            self.reader.setSource(QUrl.fromLocalFile(path))
            self._find_next()

    def _mark(self, source: QUrl) -> None:
        if (path := Path(source.toLocalFile())) in self._pages:
            self.contents.setCurrentRow(list(self._pages).index(path))

    def _filter(self, words: str) -> None:
        found = [words.casefold() in text.casefold() for text in self._pages.values()]
        for place, matches in enumerate(found):
            self.contents.setRowHidden(place, not matches)
        if any(found) and not found[self.contents.currentRow()]:
            self.contents.setCurrentRow(found.index(True))
        self.reader.moveCursor(QTextCursor.MoveOperation.Start)
        self._find_next()

    def _find_next(self) -> None:
        if (words := self.search.text()) and not self.reader.find(words):
            self.reader.moveCursor(QTextCursor.MoveOperation.Start)
            self.reader.find(words)
