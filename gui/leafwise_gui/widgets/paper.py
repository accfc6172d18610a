"""A report's HTML, shown as a white page in either theme."""

import re
from base64 import b64decode
from dataclasses import dataclass

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from leafwise_gui.widgets.basics import label

_PICTURE = re.compile(r'<img src="data:image/png;base64,([^"]*)" width="(\d+)"')
_PAGE_WIDTH, _MARGIN = 756, 28


@dataclass(frozen=True)
class Prepared:
    html: str
    pictures: list[QImage]


class Paper(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setObjectName("paper")
        self.setAccessibleName("Preview")
        self.message = label("", "note", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setParent(self)
        self.message.hide()

    @staticmethod
    def prepare(html: str, scale: float) -> Prepared:
        """Decode and shrink the pictures. This is the slow part, and is safe in a job."""
        pictures: list[QImage] = []

        def lifted(found: re.Match[str]) -> str:
            picture = QImage.fromData(b64decode(found[1]))
            picture = picture.scaledToWidth(
                round(int(found[2]) * scale), Qt.TransformationMode.SmoothTransformation
            )
            picture.setDevicePixelRatio(scale)
            pictures.append(picture)
            return f'<img src="picture:{len(pictures) - 1}"'

        return Prepared(_PICTURE.sub(lifted, html), pictures)

    def show_page(self, page: Prepared, *, complete: bool = True) -> None:
        scrolled = self.verticalScrollBar().value()
        self.message.setVisible(not complete)
        self.document().clear()
        for number, picture in enumerate(page.pictures):
            self.document().addResource(
                QTextDocument.ResourceType.ImageResource, QUrl(f"picture:{number}"), picture
            )
        self.document().setDocumentMargin(_MARGIN)
        self.setHtml(page.html)
        self.verticalScrollBar().setValue(scrolled)

    def say(self, words: str) -> None:
        """Show a message over the page, which may be out of date."""
        self.message.setText(words)
        self.message.show()
        self._place_message()

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max((self.width() - _PAGE_WIDTH - 2 * _MARGIN - 16) // 2, 0)
        if side != self.viewportMargins().left():
            self.setViewportMargins(side, 0, side, 0)
        super().resizeEvent(event)
        self._place_message()

    def _place_message(self) -> None:
        width = min(self.width() - 40, 480)
        height = self.message.heightForWidth(width)
        self.message.setGeometry((self.width() - width) // 2, self.height() - height - 16, width, height)
