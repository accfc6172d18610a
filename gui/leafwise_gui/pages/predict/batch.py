"""A table of new compounds on its way from a file to its predictions."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from leafwise.data.table import ReadOptions, Table
from leafwise.prediction.predict import Predicted, predict_table, structure_list
from leafwise.progress import Progress
from leafwise.validation.run import Run
from leafwise_gui import work
from leafwise_gui.store import Store


class Batch(QObject):
    changed = Signal()

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        #: The file or pasted text; None for a table that was generated.
        self.source: Path | str | None = None
        self.options: ReadOptions | None = None
        self.table: Table | None = None
        #: The table's name for a column that the model knows by another.
        self.mapping: Mapping[str, str] = {}
        self.predicted: Predicted | None = None
        #: Why there is no table, or no predictions.
        self.problem = ""
        #: The run that was last asked to predict the table.
        self._asked: Run | None = None
        store.opened.connect(self.clear)

    @property
    def busy(self) -> bool:
        return self._store.jobs.find(self) is not None

    def clear(self) -> None:
        self.source, self.options, self.table, self.mapping = None, None, None, {}
        self._forget()

    def open(self, source: Path | str) -> None:
        run = self._store.run
        listed = structure_list(run, source) if run and isinstance(source, str) else None
        read = partial(work.read, source, None) if listed is None else lambda _: listed
        self.make(read, f"Reading {source.name if isinstance(source, Path) else 'the pasted cells'}")
        self.source = source

    def make(self, maker: Callable[[Progress], Table], title: str) -> None:
        self.clear()
        self._start(maker, self.take, title)

    def take(self, table: Table, options: ReadOptions | None = None) -> None:
        self.table, self.options = table, options
        self.match({needed: name for needed, name in self.mapping.items() if name in table})

    def match(self, mapping: Mapping[str, str]) -> None:
        self.mapping = mapping
        self.predict()

    def follow_run(self) -> None:
        """Predict again if the selected run holds another model than the one last asked."""
        run, asked = self._store.run, self._asked
        if self.table is None or run is None:
            return
        if asked is None or run.model is not asked.model or run.trust is not asked.trust:
            self.predict()
        elif self.predicted is not None and self.predicted.run.name != run.name:
            self._keep(replace(self.predicted, run=run))

    def predict(self) -> None:
        self._forget()
        run, table, mapping = self._store.run, self.table, self.mapping
        if run is not None and run.trust is not None and table is not None:
            self._asked = run
            self._start(partial(predict_table, run, table, mapping, None), self._keep, "Predicting")

    def _forget(self) -> None:
        self._store.jobs.cancel(self._store.jobs.find(self))
        self.predicted, self.problem, self._asked = None, "", None
        self.changed.emit()

    def _start(self, job: Callable[[Progress], Any], done: Callable[[Any], object], title: str) -> None:
        self._store.jobs.run(
            job, done, title=title, key=self, failed=self._refuse, ended=self.changed.emit, owner=self
        )

    def _keep(self, predicted: Predicted) -> None:
        self.predicted = predicted
        self.changed.emit()

    def _refuse(self, problem: str) -> None:
        self.problem = problem
