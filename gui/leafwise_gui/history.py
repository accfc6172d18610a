"""Undo and redo for changes to the data."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from leafwise.data.setup import Setup
    from leafwise.data.table import Table
    from leafwise.project.state import Project

_DEPTH = 100


@dataclass(frozen=True)
class Step:
    """The data as they were on the other side of a change. Runs are no part of it."""

    label: str
    table: Table
    setup: Setup
    test_table: Table | None


class History:
    def __init__(self) -> None:
        self.past: deque[Step] = deque(maxlen=_DEPTH)
        self.future: deque[Step] = deque()

    def record(self, label: str, before: Project) -> None:
        self.past.append(_step(label, before))
        self.future.clear()

    def undo(self, project: Project) -> Project:
        return _travel(project, self.past, self.future)

    def redo(self, project: Project) -> Project:
        return _travel(project, self.future, self.past)


def _step(label: str, project: Project) -> Step:
    return Step(label, project.table, project.setup, project.test_table)


def _travel(project: Project, source: deque[Step], target: deque[Step]) -> Project:
    step = source.pop()
    target.append(_step(step.label, project))
    return replace(project, table=step.table, setup=step.setup, test_table=step.test_table)
