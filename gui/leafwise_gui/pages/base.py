"""What every page, and every panel that follows the store, is built on."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from leafwise_gui.store import Store


class Page(QWidget):
    """A widget that does no work while it is hidden."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self._refreshers: list[Callable[[], object]] = []
        self._stale: set[int] = set()
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self.catch_up)

    def follow(self, refresh: Callable[[], object], *signals: SignalInstance) -> None:
        """Call ``refresh`` when first shown, and once after any burst of ``signals``, when next visible."""
        number = len(self._refreshers)
        self._refreshers.append(refresh)
        self._stale.add(number)
        # A timer of our own, so that the connections end with this widget.
        relay = QTimer(self, singleShot=True, interval=0)
        relay.timeout.connect(lambda: self._mark(number))
        for signal in signals:
            signal.connect(relay.timeout)

    def catch_up(self) -> None:
        """Make the refreshes that are due, in the order in which they were declared."""
        for number, refresh in enumerate(self._refreshers):
            if number in self._stale and self.isVisible():
                self._stale.discard(number)
                refresh()

    @property
    def up_to_date(self) -> bool:
        return not (self._stale and self.isVisible())

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.catch_up()

    def _mark(self, number: int) -> None:
        self._stale.add(number)
        if self.isVisible():
            self._timer.start()
