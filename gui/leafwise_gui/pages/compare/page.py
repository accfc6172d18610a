"""The Compare page's frame."""

from leafwise.figures.accuracy import performance_figure
from leafwise.reports.tables import comparison_grid
from leafwise_gui.drawing import FigureView
from leafwise_gui.pages.base import Page
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import column
from leafwise_gui.widgets.grid import GridView


class ComparePage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.runs, self.figure = GridView(store), FigureView(store.jobs)
        self.setLayout(column((self.runs, 1), (self.figure, 2), margin=14))
        self.follow(self._refresh, store.runs_changed, store.run_changed)

    def _refresh(self) -> None:
        self.runs.set_grid(comparison_grid(self.store.runs))
        self.figure.set_figure(performance_figure(self.store.run) if self.store.run else None)
