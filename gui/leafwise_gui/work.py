"""The engine calls behind the store's actions. They run in jobs, and import what they need there."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from leafwise.progress import Progress

if TYPE_CHECKING:
    from leafwise.data.dataset import Dataset
    from leafwise.data.setup import Setup
    from leafwise.data.table import Table
    from leafwise.methods.base import Settings
    from leafwise.project.state import Project
    from leafwise.validation.plan import Plan
    from leafwise.validation.run import Run


def prepare(table: Table, setup: Setup, progress: Progress) -> Dataset:
    from leafwise.data.building import build_dataset

    return build_dataset(table, setup, progress)


def train(
    project: Project,
    methods: Mapping[str, Settings],
    plan: Plan,
    seed: int,
    on_run: Callable[[Run], None],
    progress: Progress,
) -> None:
    from leafwise.validation import training

    assert project.dataset is not None
    training.train(
        project.dataset,
        methods,
        plan,
        seed=seed,
        test_table=project.test_table,
        progress=progress,
        on_run=on_run,
    )
