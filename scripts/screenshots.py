"""Takes the manual's pictures from the real window: ``xvfb-run python -m scripts.screenshots``."""

import os
import tempfile
import time

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.common import ROOT
from benchmarks.speed.window import Sitting, Story
from leafwise_gui.application import open_window

_TYPED = "CC(=O)Nc1ccc(OCC)cc1Cl"


def tutorial(sitting: Sitting) -> Story:
    window, store = sitting.window, sitting.store

    def rest() -> Story:
        for _ in range(3):  # Painting can start a job.
            end = time.monotonic() + 0.2
            yield lambda end=end: time.monotonic() > end and store.jobs.idle and sitting.calm()

    def picture(page: str) -> Story:
        window.show_page(page)
        yield from rest()
        window.notice.clear()
        window.grab().save(str(ROOT / "docs" / "images" / f"{page}.png"))

    yield from picture("start")
    window.start.examples[0].click()
    yield lambda: store.dataset
    yield from picture("data")
    yield from picture("train")
    window.page("train").train.click()
    yield from rest()
    tree = store.run.model.readable_tree()
    store.select_node(
        next(it for it in reversed(window.page("tree").view.visible_nodes) if it in tree.leaves)
    )
    yield from picture("tree")
    yield from picture("compare")
    window.show_page("predict")
    yield from rest()
    QTest.keyClicks(window.page("predict").typed.entries["SMILES"], _TYPED)
    yield from picture("predict")
    yield from picture("report")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["LEAFWISE_HOME"] = home
        window = open_window(QApplication([]))
        window.showNormal()
        window.resize(1366, 700)
        sitting = Sitting(window, scrolls=False)
        sitting.play(tutorial(sitting))
        window.store.close()
