"""The open project and what is selected in it. Pages read the store, and ask it to act.

The engine is imported inside jobs, so that the window can appear before it has loaded.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from leafwise.parallel import WorkerPool
from leafwise_gui import work
from leafwise_gui.history import History
from leafwise_gui.jobs import TRAINING, Job, Jobs
from leafwise_gui.pictures import Pictures

if TYPE_CHECKING:
    from leafwise.data.dataset import Dataset
    from leafwise.data.setup import Role
    from leafwise.data.table import ReadOptions
    from leafwise.methods.base import Settings
    from leafwise.project.state import Project
    from leafwise.validation.plan import Plan
    from leafwise.validation.run import Part, Run


class Store(QObject):
    #: Another project took the place of the open one. The other signals follow.
    opened = Signal()
    #: The table, set-up, dataset or test table changed.
    data_changed = Signal()
    #: A run was added, replaced, renamed or deleted, or may have become outdated.
    runs_changed = Signal()
    #: `run` is another run, or a newer state of the same one.
    run_changed = Signal()
    node_changed = Signal()
    compounds_changed = Signal()
    threshold_changed = Signal()
    #: `path` or `modified` may have changed.
    file_changed = Signal()
    theme_changed = Signal()
    #: A message for the user, of a fault and of a success.
    failed = Signal(str)
    notified = Signal(str)
    #: Asks for a page by its key, such as "tree".
    page_wanted = Signal(str)
    #: The first model of a training job has arrived, and is selected.
    result_ready = Signal()

    def __init__(self, pool: WorkerPool | None = None) -> None:
        super().__init__()
        self.jobs = Jobs(pool, self)
        self.jobs.failed.connect(self.failed)
        self.pictures = Pictures(self.jobs)
        self.history = History()
        self.project: Project | None = None
        #: Where the project is saved, and the file or pasted text that its table was read from.
        self.path: Path | None = None
        self.source: Path | str | None = None
        #: The import options that the user last set for ``source``.
        self.options: ReadOptions | None = None
        #: Counts changes that would be lost without a save.
        self.revision = self._saved_revision = 0
        #: Each column's role as last settled, which outlasts the dataset while that is rebuilt.
        self.roles: Mapping[str, Role] = {}
        #: Why the project has no dataset.
        self.problem = ""
        #: The run whose settings the Train page should take up.
        self.template: Run | None = None
        self.run: Run | None = None
        self.node: int | None = None
        #: Rows of ``run.compounds(compounds_part)``.
        self.compounds: tuple[int, ...] = ()
        self.compounds_part: Part = "training"
        #: The probability from which the selected run calls a compound positive; None for its own decisions.
        self.threshold: float | None = None

    @property
    def runs(self) -> tuple[Run, ...]:
        return self.project.runs if self.project else ()

    @property
    def dataset(self) -> Dataset | None:
        return self.project.dataset if self.project else None

    @property
    def name(self) -> str:
        """What the work is called, for titles and suggested file names."""
        for path in (self.path, self.source):
            if isinstance(path, Path):
                return path.stem
        return Path(self.project.table.name).stem if self.project else ""

    @property
    def modified(self) -> bool:
        return self.revision != self._saved_revision

    @property
    def preparing(self) -> Job | None:
        """The job that is building the dataset."""
        return self.jobs.find("prepare")

    @property
    def training(self) -> Job | None:
        return self.jobs.find(TRAINING)

    def close(self) -> None:
        self.jobs.close()

    # The project as a whole

    def set_project(
        self,
        project: Project | None,
        path: Path | None = None,
        source: Path | str | None = None,
        *,
        saved: bool = True,
    ) -> None:
        """Replace the open project, and stop all work on it."""
        self.jobs.cancel_all()
        self.project, self.path, self.source = project, path, source
        self.history, self.problem, self.template, self.options = History(), "", None, None
        self.run, self.node, self.compounds, self.threshold = None, None, (), None
        self.roles = project.dataset.roles if project and project.dataset else {}
        self.revision += 1
        if saved:
            self._saved_revision = self.revision
        self.run = self.runs[0] if self.runs else None
        if project is not None and project.dataset is None:
            self.prepare()
        for signal in (self.opened, self.data_changed, self.runs_changed, self.run_changed):
            signal.emit()
        for signal in (self.node_changed, self.compounds_changed, self.threshold_changed, self.file_changed):
            signal.emit()

    def mark_saved(self, path: Path, revision: int) -> None:
        self.path, self._saved_revision = path, revision
        self.file_changed.emit()

    # The data

    def edit_setup(self, label: str, **changes: Any) -> None:
        """Change fields of the `Setup`. ``label`` names the change in the Undo menu."""
        if (
            self.project is not None
            and (setup := replace(self.project.setup, **changes)) != self.project.setup
        ):
            self.edit_data(label, setup=setup)

    def edit_data(self, label: str, **changes: Any) -> None:
        """Change the project's ``table``, ``setup`` or ``test_table``."""
        if self.project is not None:
            self.history.record(label, self.project)
            self._set_data(replace(self.project, **changes))

    def undo(self) -> None:
        if self.project is not None and self.history.past:
            self.notified.emit(f"Undone: {self.history.past[-1].label}.")
            self._set_data(self.history.undo(self.project))

    def redo(self) -> None:
        if self.project is not None and self.history.future:
            self.notified.emit(f"Redone: {self.history.future[-1].label}.")
            self._set_data(self.history.redo(self.project))

    def prepare(self) -> None:
        """Build the dataset from the table and the set-up."""
        assert self.project is not None
        guessed: dict[str, Role] = {}

        def take_guess(roles: dict[str, Role]) -> None:
            guessed.update(roles)
            if self.roles.keys() != roles.keys():
                self.roles = roles
                self.data_changed.emit()

        def finish(dataset: Dataset | None, problem: str = "") -> None:
            assert self.project is not None
            self.project, self.problem = replace(self.project, dataset=dataset), problem
            self.roles = dataset.roles if dataset else guessed
            self.runs_changed.emit()

        self.jobs.run(
            partial(work.prepare, self.project.table, self.project.setup, self.jobs.relay(take_guess)),
            finish,
            title="Preparing the data",
            key="prepare",
            failed=partial(finish, None),
            ended=self.data_changed.emit,
        )
        self.problem = ""

    def _set_data(self, project: Project) -> None:
        assert self.project is not None
        rebuild = project.table is not self.project.table or project.setup != self.project.setup
        self._change(replace(project, dataset=None) if rebuild else project)
        if rebuild:
            self.prepare()
        self.data_changed.emit()

    # Runs

    def train(self, methods: Mapping[str, Settings], plan: Plan, seed: int = 0) -> None:
        """Train on the present dataset. Each run appears as soon as there is a model to look at."""
        if self.project is None or self.project.dataset is None or self.training:
            return
        arrived: list[str] = []

        def arrive(run: Run) -> None:
            if run.id not in arrived:
                arrived.append(run.id)
                self.put_run(run, select=len(arrived) == 1)
                if len(arrived) == 1:
                    self.result_ready.emit()
            elif known := self._find(run.id):  # It may have been renamed or deleted meanwhile.
                self.put_run(replace(run, name=known.name))

        self.jobs.run(
            partial(
                work.train,
                self.project,
                methods,
                plan,
                seed,
                self.jobs.relay(arrive),
            ),
            lambda _: self.notified.emit(
                "Training has finished. Compare shows how well each model predicts."
            ),
            title="Training",
            key=TRAINING,
            ended=self._drop_pending,
        )

    def put_run(self, run: Run, *, select: bool = False) -> None:
        """Add a run, or replace the one with the same id."""
        if self.project is not None:
            self._set_runs(self.project.with_run(run), run.id if select else None)

    def update_run(self, run_id: str, **changes: Any) -> None:
        """Change fields of a run as it is now, unless it has been deleted meanwhile."""
        if run := self._find(run_id):
            self.put_run(replace(run, **changes))

    def rename_run(self, run_id: str, name: str) -> None:
        self.update_run(run_id, name=name)

    def delete_run(self, run_id: str) -> None:
        if self.project is not None:
            self._set_runs(self.project.without_run(run_id))

    def run_again(self, run_id: str) -> None:
        """Show the Train page with a run's method, settings and validation filled in."""
        self.template = self._find(run_id)
        self.page_wanted.emit("train")
        self.runs_changed.emit()

    def _drop_pending(self) -> None:
        for run in self.runs:
            if run.pending:
                self.delete_run(run.id)

    def _find(self, run_id: str | None) -> Run | None:
        return next((run for run in self.runs if run.id == run_id), None)

    def _set_runs(self, project: Project, select: str | None = None) -> None:
        self._change(project)
        wanted = self._find(select or (self.run.id if self.run else None))
        self._show(wanted or (self.runs[0] if self.runs else None))
        self.runs_changed.emit()

    def _change(self, project: Project) -> None:
        self.project = project
        self.revision += 1
        self.file_changed.emit()

    # The selection

    def select_run(self, run_id: str) -> None:
        if run := self._find(run_id):
            self._show(run)

    def select_node(self, node: int | None) -> None:
        if node != self.node:
            self.node = node
            self.node_changed.emit()

    def select_compounds(self, rows: Iterable[int], part: Part = "training") -> None:
        chosen = tuple(sorted(set(map(int, rows))))
        if (chosen, part) != (self.compounds, self.compounds_part):
            self.compounds, self.compounds_part = chosen, part
            self.compounds_changed.emit()

    def set_threshold(self, threshold: float | None) -> None:
        if threshold != self.threshold:
            self.threshold = threshold
            self.threshold_changed.emit()

    def _show(self, run: Run | None) -> None:
        before, self.run = self.run, run
        if run is before:
            return
        if run is None or before is None or run.id != before.id:
            self.select_node(None)
            self.set_threshold(None)
            if (
                run is None
                or before is None
                or run.dataset is not before.dataset
                or self.compounds_part == "test"
            ):
                self.select_compounds(())
        self.run_changed.emit()
