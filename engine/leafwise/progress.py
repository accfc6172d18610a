"""How long work reports its steps and learns that it should stop."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from leafwise.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """A Qt-free channel between a job and whoever waits for it.

    ``listener`` receives the finished fraction of the whole job, 0 to 1, and a few words on the present step.
    """

    listener: Callable[[float, str], object] | None = None
    cancelled: Callable[[], bool] | None = None
    start: float = 0.0
    end: float = 1.0

    def check(self) -> None:
        """Raise `Cancelled` if the user has asked to stop."""
        if self.cancelled is not None and self.cancelled():
            raise Cancelled

    def report(self, fraction: float, step: str = "") -> None:
        """Say how much of this part is done, and raise `Cancelled` if the user has asked to stop."""
        self.check()
        if self.listener is not None:
            self.listener(self._overall(fraction), step)

    def part(self, start: float, end: float) -> Progress:
        """Return the channel for a step that spans ``start`` to ``end`` of this one."""
        return replace(self, start=self._overall(start), end=self._overall(end))

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)


SILENT = Progress()
