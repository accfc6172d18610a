"""The table of all runs, with what can be done to one."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent

from leafwise.reports.overview import Overview, overview
from leafwise.tabular import Grid
from leafwise_gui import dialogs
from leafwise_gui.pages.base import Page
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import button, column, label, row, tip
from leafwise_gui.widgets.grid import GridView

#: The table scrolls once its rows would take more than this share of the window's height.
_TALLEST = 0.21
#: In pixels: what a column of numbers can give up, and the least that names keep, before it scrolls sideways.
_SLACK, _NAMES = 14, 170


class _Table(GridView):
    """Its headers take two lines on the screen, and one wherever they are copied."""

    def as_grid(self, rows: list[int] | None = None, columns: list[int] | None = None) -> Grid:
        grid = super().as_grid(rows, columns)
        return replace(grid, headers=[header.replace("\n", " ") for header in grid.headers])


class RunTable(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.overview: Overview | None = None
        #: What each column needs.
        self._widths: list[int] = []
        self.view = _Table(store)
        self.view.setSelectionMode(GridView.SelectionMode.SingleSelection)
        self.view.rows_selected.connect(self._chosen)
        self.view.doubleClicked.connect(self.rename)
        self.verdict = label(wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.verdict.setMinimumWidth(1)
        buttons = []
        for words, act, hint, keys in (
            ("Rename…", self.rename, "Give the selected run another name (F2)", "F2"),
            ("Run again…", self.run_again, "Change the selected run's settings, and train it again", ""),
            ("Delete", self.delete, "Delete the selected run (Del)", "Del"),
        ):
            action = QAction(words, self.view)
            action.setShortcut(QKeySequence(keys))
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(act)
            self.view.addAction(action)
            buttons.append(button(words, act, "link", hint))
        heading = row(label("Compare", "title"), (self.verdict, 1), *buttons, self.view.buttons(), spacing=2)
        heading.insertSpacing(1, 16)
        self.setLayout(column(heading, self.view, spacing=6))
        self.follow(self._refresh, store.runs_changed)
        self.follow(self._mark_run, store.run_changed)

    def rename(self) -> None:
        if (run := self.store.run) and (name := dialogs.ask_text(self, "Rename run", "Name", run.name)):
            self.store.rename_run(run.id, name)

    def run_again(self) -> None:
        if self.store.run:
            self.store.run_again(self.store.run.id)

    def delete(self) -> None:
        run = self.store.run
        if run and dialogs.confirm(self, f"Delete “{run.name}”? This cannot be undone.", "Delete"):
            self.store.delete_run(run.id)

    def _refresh(self) -> None:
        if (project := self.store.project) is not None and project.runs:
            self.store.jobs.run(lambda _: overview(project), self._present, key=self, owner=self)

    def _present(self, found: Overview) -> None:
        self.overview, view = found, self.view

        def broken(header: str) -> str:
            return header.replace(" (", "\n(")

        view.set_grid(
            replace(found.grid, headers=list(map(broken, found.grid.headers))),
            header_tips={broken(header): meaning for header, meaning in found.meanings.items()},
            cell_tip=lambda line, place: found.details[line][place] if place < 2 else "",
        )
        said = [" ".join(each.sentences) for each in found.comparisons.values()]
        self.verdict.setText(found.verdict)
        self.verdict.setToolTip(tip("\n\n".join(said)))
        self._widths = [view.columnWidth(place) for place in range(len(found.grid.headers))]
        self._fit()
        self._mark_run()

    def _fit(self) -> None:
        """Fit the columns to the width, and be only as tall as the rows."""
        view, frame = self.view, 2 * self.view.frameWidth()
        if not view.grid.rows:
            return
        step, bar = view.verticalHeader().defaultSectionSize(), view.verticalScrollBar().sizeHint().width()
        # Half a row shows that there are more.
        shown = min(len(view.grid.rows), max(self.window().height() * _TALLEST // step, 3) + 0.5)
        room = self.width() - frame - bar * (shown < len(view.grid.rows))
        words = [any(isinstance(cell, str) for cell in cells) for cells in zip(*view.grid.rows, strict=True)]
        natural = np.array(self._widths)
        least = np.where(words, natural, natural - _SLACK)
        least[0] = min(natural[0], _NAMES)
        stages = np.array([least, natural, natural + room])
        for place, widths in enumerate(stages.T):
            view.setColumnWidth(place, int(np.interp(room, stages.sum(axis=1), widths)))
        scrolls = int(least.sum()) > room
        view.setFixedHeight(
            int(shown * step) + view.horizontalHeader().sizeHint().height() + frame + bar * scrolls
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _mark_run(self) -> None:
        if self.overview is not None and (run := self.store.run) is not None:
            self.view.select_rows(line for line, each in enumerate(self.overview.runs) if each.id == run.id)

    def _chosen(self, lines: list[int]) -> None:
        if self.overview is not None and lines:
            self.store.select_run(self.overview.runs[lines[0]].id)
