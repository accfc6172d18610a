"""The selected compounds, beside the figures. Hidden while there are none."""

from PySide6.QtWidgets import QWidget

from leafwise_gui.store import Store


class SelectedCompounds(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.hide()
