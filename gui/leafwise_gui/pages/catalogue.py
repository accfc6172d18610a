"""The pages, each imported and built when it is first shown."""

from collections.abc import Callable
from dataclasses import dataclass

from leafwise_gui.pages.base import Page
from leafwise_gui.store import Store

#: The page of the manual that F1 opens on Start.
TUTORIAL = "tutorial.md"


@dataclass(frozen=True)
class Step:
    title: str
    hint: str
    #: The page of the manual that F1 opens, perhaps with the anchor of a heading.
    manual: str
    build: Callable[[Store], Page]


def _data(store: Store) -> Page:
    from leafwise_gui.pages.data.page import DataPage

    return DataPage(store)


def _train(store: Store) -> Page:
    from leafwise_gui.pages.train.page import TrainPage

    return TrainPage(store)


def _tree(store: Store) -> Page:
    from leafwise_gui.pages.tree import TreePage

    return TreePage(store)


def _compare(store: Store) -> Page:
    from leafwise_gui.pages.compare import ComparePage

    return ComparePage(store)


def _predict(store: Store) -> Page:
    from leafwise_gui.pages.predict import PredictPage

    return PredictPage(store)


def _report(store: Store) -> Page:
    from leafwise_gui.pages.report import ReportPage

    return ReportPage(store)


#: The pages that need a project. The Start page comes before them.
STEPS = {
    "data": Step("Data", "Check the table, and choose what to predict", "window.md#data", _data),
    "train": Step("Train", "Choose methods and validation", "window.md#train", _train),
    "tree": Step("Tree", "Read the tree, its rules and what matters in each leaf", "tree.md", _tree),
    "compare": Step("Compare", "See how well each model predicts", "compare.md", _compare),
    "predict": Step("Predict", "Predict new compounds", "predict.md", _predict),
    "report": Step("Report", "Save a report, or every figure", "reports.md", _report),
}
