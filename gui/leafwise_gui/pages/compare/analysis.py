"""The offer of a slow analysis, which is made only on request and then kept with the run."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from leafwise.validation.run import Run
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import button, column, label, row


class Analysis(QFrame):
    """``prepare`` reads the ``controls``, and gives the engine's function that fills ``field`` of a run."""

    def __init__(
        self,
        store: Store,
        field: str,
        title: str,
        text: str,
        verb: str,
        prepare: Callable[[], Callable[..., Run]],
        *controls: QWidget,
    ) -> None:
        super().__init__()
        self._store, self._field, self._title, self._verb, self._prepare = store, field, title, verb, prepare
        self.setProperty("role", "card")
        self.start = button(verb, self._start, "primary")
        words = label(title, "heading"), label(text, "muted", wrap=True)
        self.setLayout(column(*words, row(*controls, self.start, None), None, spacing=10, margin=12))
        store.jobs.changed.connect(self._allow)
        store.run_changed.connect(self._allow)

    def _start(self) -> None:
        if (run := self._store.run) is not None:
            analyse = partial(self._prepare(), run)
            self._store.jobs.run(
                lambda progress: analyse(progress=progress),
                self._keep,
                title=self._title,
                key=(self._field, run.id),
            )

    def _keep(self, analysed: Run) -> None:
        self._store.update_run(analysed.id, **{self._field: getattr(analysed, self._field)})

    def _allow(self) -> None:
        run = self._store.run
        busy = run is not None and self._store.jobs.find((self._field, run.id)) is not None
        self.start.setEnabled(not busy)
        self.start.setText("Working…" if busy else self._verb)
