"""Jobs in the real window, with a table scrolling: ``python -m benchmarks.speed.window STORY ARGUMENT...``

A story is a generator that acts on the window, and yields the condition that it then waits for.
"""

from __future__ import annotations

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

#: What a user takes, at least, to choose a file.
_CHOOSING_SECONDS = 5
Story = Iterator[Callable[[], object]]


class Sitting:
    """Plays a story, and records the longest time for which the window did not answer."""

    def __init__(self, window: Any, scrolls: bool = True) -> None:
        self.window, self.store, self._scrolls = window, window.store, scrolls
        self.results: dict[str, Any] = {"stall": 0.0}
        self.store.failed.connect(lambda message: (print(message, file=sys.stderr), os._exit(1)))

    def play(self, story: Story) -> None:
        from PySide6.QtCore import QEventLoop, QTimer
        from PySide6.QtWidgets import QTableView

        loop, timer = QEventLoop(), QTimer(interval=10)
        awaited, last = next(story), time.perf_counter()

        def tick() -> None:
            nonlocal awaited, last
            if self.store.jobs.running and self.store.project is not None:
                self.results["stall"] = max(self.results["stall"], time.perf_counter() - last)
            last = time.perf_counter()
            for table in self.window.page(self.window.current).findChildren(QTableView) * self._scrolls:
                bar = table.verticalScrollBar()
                bar.setValue((bar.value() + 1) % (bar.maximum() + 1))
            if awaited() and not (awaited := next(story, None)):
                timer.stop()
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        loop.exec()

    def step(self, name: str, act: Callable[[], object], until: Callable[[], object] | None = None) -> Story:
        start = time.perf_counter()
        act()
        yield until or self.calm
        self.results[name] = time.perf_counter() - start

    def calm(self) -> bool:
        waiting = [job for job in self.store.jobs.running if job.title]
        return not waiting and self.window.page(self.window.current).up_to_date

    def open(self, path: Path, setup: Any) -> Story:
        def ready() -> bool:
            if self.store.problem:
                self.store.failed.emit(self.store.problem)
            return self.store.dataset is not None

        yield from self.step("open", lambda: self.window.files.open_table(path, example=setup), ready)


def train(sitting: Sitting, key: str, data: str) -> Story:
    from benchmarks.speed.jobs import FORESTS, JOBS

    job, store = (JOBS | FORESTS)[key], sitting.store
    yield from sitting.open(Path(data, job.file), job.setup)
    if key in FORESTS:  # These are timed in an application that is already running.
        yield from sitting.step("training", lambda: store.train({"random-forest": {"trees": 2}}, job.plan))
    yield from sitting.step("training", lambda: store.train(job.methods, job.plan))


def whole_job(sitting: Sitting, file: str, endpoint: str, folder: str) -> Story:
    """From a file to a report and predictions, with default settings."""
    from PySide6.QtWidgets import QFileDialog

    from leafwise.data.setup import Setup

    window, store = sitting.window, sitting.store

    def answer(name: str) -> None:
        QFileDialog.getSaveFileName = lambda *_, **__: (str(Path(folder, name)), "")

    chosen = time.perf_counter() + _CHOOSING_SECONDS
    yield lambda: time.perf_counter() > chosen
    yield from sitting.open(Path(file), Setup(endpoint))
    yield from sitting.step("page", lambda: window.show_page("train"))
    yield from sitting.step("tree", window.page("train").train.click, lambda: store.run and sitting.calm)
    yield from sitting.step("train", lambda: window.show_page("data"))
    sitting.results["train"] += sitting.results["tree"]

    yield from sitting.step("page", lambda: window.show_page("tree"))
    slowest = 0.0
    for leaf in store.run.model.readable_tree().leaves[:12]:
        start = time.perf_counter()
        store.select_node(int(leaf))
        window.page("tree").catch_up()
        window.repaint()
        slowest = max(slowest, time.perf_counter() - start)
        yield sitting.calm
    sitting.results["leaf"] = slowest

    yield from sitting.step("page", lambda: window.show_page("report"))
    answer("report.docx")
    yield from sitting.step("report", window.page("report").save.click)
    answer("window.leafwise")
    yield from sitting.step("save", window.files.save)
    yield from sitting.step("page", lambda: window.show_page("predict"))
    yield from sitting.step("predict", lambda: window.page("predict").open_file(Path(file)))

    yield from sitting.step("page", lambda: window.show_page("train"))
    window.page("train").train.click()
    yield lambda: store.training is None or store.training.fraction > 0.03
    yield from sitting.step("cancel", lambda: store.jobs.cancel(store.training), lambda: not store.training)


def main(story: str, *arguments: str) -> dict[str, Any]:
    from PySide6.QtWidgets import QApplication

    from leafwise_gui.application import open_window

    with tempfile.TemporaryDirectory() as home:
        os.environ["LEAFWISE_HOME"] = home
        sitting = Sitting(open_window(QApplication([])))
        sitting.window.resize(1366, 700)
        sitting.play({"train": train, "whole": whole_job}[story](sitting, *arguments))
        sitting.store.close()
    return sitting.results


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    print(json.dumps(main(*sys.argv[1:])), flush=True)
    os._exit(0)  # A user's wait ends here, and not when the interpreter has tidied up.
