"""The version, whom to cite, and the licences of what Leafwise is built on."""

import sys
from html import escape
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QLabel, QTabWidget, QTextBrowser, QWidget

from leafwise import __version__
from leafwise.data.examples import EXAMPLES
from leafwise.methods.registry import METHODS
from leafwise_gui import theme
from leafwise_gui.widgets.basics import button, column, label, row

LIBRARIES = {
    "Python": "PSF licence",
    "PySide6-Essentials": "LGPL 3.0 (Qt and Qt for Python)",
    "charset-normalizer": "MIT",
    "joblib": "BSD 3-clause",
    "matplotlib": "Matplotlib licence (PSF-based)",
    "numpy": "BSD 3-clause",
    "olefile": "BSD 2-clause",
    "openpyxl": "MIT",
    "pandas": "BSD 3-clause",
    "pillow": "MIT-CMU",
    "psutil": "BSD 3-clause",
    "pyqtgraph": "MIT",
    "python-calamine": "MIT",
    "python-docx": "MIT",
    "rdkit": "BSD 3-clause",
    "scikit-learn": "BSD 3-clause",
    "scipy": "BSD 3-clause",
    "threadpoolctl": "BSD 3-clause",
    "typst": "Apache 2.0",
}


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Leafwise")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        icon = QLabel(pixmap=theme.icon("leafwise").pixmap(64))
        words = column(
            label(f"Leafwise {__version__}", "title"),
            label("Validated, readable structure-property models.", wrap=True),
            label("Free under the MIT licence. It never uses the network.", "muted", wrap=True),
            spacing=2,
        )
        cited: dict[str, list[str]] = {}
        for method in METHODS.values():
            cited.setdefault(method.citation, []).append(method.title)
        self.tabs = QTabWidget()
        self._add_tab("Citations", [(", ".join(titles), citation) for citation, titles in cited.items()])
        self._add_tab("Example data", [(example.title, example.credit) for example in EXAMPLES])
        self._add_tab("Licences", list(LIBRARIES.items()))
        close = row(None, button("Close", self.accept))
        if bundle := getattr(sys, "_MEIPASS", None):  # Installed by pip, each library keeps its own licence.
            texts = QUrl.fromLocalFile(Path(bundle, "licences"))
            close.insertWidget(0, button("Show licence texts", lambda: QDesktopServices.openUrl(texts)))
        self.setLayout(
            column(row(icon, (words, 1), spacing=14), (self.tabs, 1), close, spacing=12, margin=18)
        )
        self.resize(680, 540)

    def _add_tab(self, title: str, entries: list[tuple[str, str]]) -> None:
        rows = (
            f"<tr><td width='32%'><b>{escape(name)}</b></td>"
            f"<td style='white-space: pre-wrap'>{escape(text)}</td></tr>"
            for name, text in entries
            if text
        )
        browser = QTextBrowser(openLinks=False)
        browser.setAccessibleName(title)
        browser.setHtml(f"<table cellpadding='5' width='100%'>{''.join(rows)}</table>")
        self.tabs.addTab(browser, title)
