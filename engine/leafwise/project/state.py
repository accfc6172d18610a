"""The user's work as one immutable value."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from leafwise.data.dataset import Dataset
from leafwise.data.setup import Setup
from leafwise.data.table import Table
from leafwise.validation.run import Run


@dataclass(frozen=True, eq=False)
class Project:
    table: Table
    setup: Setup = field(default_factory=Setup)
    #: Built from ``table`` and ``setup``; None while they give nothing to train on.
    dataset: Dataset | None = None
    test_table: Table | None = None
    runs: tuple[Run, ...] = ()

    def with_run(self, run: Run) -> Project:
        """Add a run, under a name that no other has, or replace the one with the same id."""
        taken = {other.name for other in self.runs if other.id != run.id}
        names = (run.name, *(f"{run.name} ({number})" for number in range(2, len(taken) + 2)))
        run = replace(run, name=next(name for name in names if name not in taken))
        return replace(self, runs=tuple(({other.id: other for other in self.runs} | {run.id: run}).values()))

    def without_run(self, run_id: str) -> Project:
        return replace(self, runs=tuple(run for run in self.runs if run.id != run_id))

    def is_outdated(self, run: Run) -> bool:
        """Tell whether the data have changed since ``run`` was trained."""
        return self.dataset is None or run.fingerprint != self.dataset.fingerprint
