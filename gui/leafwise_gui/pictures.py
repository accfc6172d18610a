"""Drawn structures, made in the background and remembered."""

from __future__ import annotations

from collections import OrderedDict, deque
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QPixmap

from leafwise_gui import theme, work
from leafwise_gui.jobs import Jobs

_CACHE_BYTES = 64 * 2**20
_BATCH = 6
#: Older wishes are forgotten: their rows have scrolled out of view.
_WISHES = 120


class _Wish(NamedTuple):
    smiles: str
    width: int
    height: int
    highlight: str
    mesogen: bool
    dark: bool


class Pictures(QObject):
    """Ask with `get` while painting, and paint again on `ready`."""

    ready = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self._cache: OrderedDict[_Wish, QPixmap] = OrderedDict()
        self._bytes = 0
        self._wishes: deque[_Wish] = deque(maxlen=_WISHES)
        self._drawing: list[_Wish] = []

    def get(
        self, smiles: str, width: int, height: int, *, highlight: str = "", mesogen: bool = False
    ) -> QPixmap | None:
        """Return the picture, None while it is being drawn, or a null pixmap for an unreadable structure."""
        scale = _pixel_ratio()
        wish = _Wish(smiles, round(width * scale), round(height * scale), highlight, mesogen, theme.is_dark())
        if wish in self._cache:
            self._cache.move_to_end(wish)
            return self._cache[wish]
        if wish not in self._drawing and wish not in self._wishes:
            self._wishes.append(wish)
            self._draw_next()
        return None

    def _draw_next(self) -> None:
        if self._drawing or not self._wishes:
            return
        self._drawing = batch = [self._wishes.pop() for _ in range(min(_BATCH, len(self._wishes)))]
        self._jobs.run(
            partial(work.draw_structures, self._jobs.spare, [tuple(wish) for wish in batch]),
            self._keep,
            failed=lambda _: self._keep([None] * len(batch)),
            ended=self._ended,
        )

    def _keep(self, images: list[bytes | None]) -> None:
        for wish, image in zip(self._drawing, images, strict=True):
            pixmap = self._cache[wish] = QPixmap()
            if image:
                pixmap.loadFromData(image)
                pixmap.setDevicePixelRatio(_pixel_ratio())
            self._bytes += 4 * wish.width * wish.height
        while self._bytes > _CACHE_BYTES:
            oldest, _ = self._cache.popitem(last=False)
            self._bytes -= 4 * oldest.width * oldest.height

    def _ended(self) -> None:
        self._drawing = []
        self._draw_next()
        self.ready.emit()


def _pixel_ratio() -> float:
    return max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
