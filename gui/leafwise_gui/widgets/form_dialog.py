"""A dialog with Cancel and one button that names what it does."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from leafwise_gui.widgets.basics import button, column, row


class FormDialog(QDialog):
    """Show it with ``open()``, and act on ``accepted``. It deletes itself when closed."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.ok = button(verb, self.accept, "primary")

    def fill(self, content: QLayout) -> None:
        buttons = row(None, self.ok, button("Cancel", self.reject))
        self.setLayout(column((content, 1), buttons, spacing=14, margin=16))
        self.ok.setDefault(True)
