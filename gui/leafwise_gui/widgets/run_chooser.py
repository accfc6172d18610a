"""The drop-down list of runs, which shows and sets the store's selected run."""

from collections.abc import Callable

from leafwise.validation.run import Run
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import Choice, tip


class RunChooser(Choice):
    """Keeps itself up to date. ``accepts`` leaves runs out, such as those still being validated."""

    def __init__(self, store: Store, accepts: Callable[[Run], bool] = lambda _: True) -> None:
        super().__init__("Model", chosen=store.select_run)
        self._store, self._accepts = store, accepts
        self.setMinimumContentsLength(20)
        store.runs_changed.connect(self._refresh)
        store.run_changed.connect(self._refresh)
        store.data_changed.connect(self._refresh)
        self._refresh()

    @property
    def run(self) -> Run | None:
        """The store's selected run or, if that is not accepted, the first that is."""
        runs = list(filter(self._accepts, self._store.runs))
        return self._store.run if self._store.run in runs else next(iter(runs), None)

    def _refresh(self) -> None:
        self.offer((run.id, self._words(run)) for run in filter(self._accepts, self._store.runs))
        self.show_value(self.run and self.run.id)
        self.setToolTip(tip(self.currentText()))
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 600))

    def _words(self, run: Run) -> str:
        if self._store.project is not None and self._store.project.is_outdated(run):
            return f"{run.name} (outdated)"
        return run.name + " (validating…)" * run.pending
