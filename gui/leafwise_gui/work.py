"""The engine calls behind the window's actions.

They import what they need when a job first calls them. Worker processes load this module,
so it must not import Qt.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from leafwise.parallel import WorkerPool, run_apart, worker_progress
from leafwise.progress import Progress

if TYPE_CHECKING:
    from leafwise.data.dataset import Dataset
    from leafwise.data.reading import Preview
    from leafwise.data.setup import Role, Setup
    from leafwise.data.table import ReadOptions, Table
    from leafwise.methods.base import Settings
    from leafwise.project.state import Project
    from leafwise.validation.plan import Plan
    from leafwise.validation.run import Run


_NEEDED_SOON = (
    "leafwise.data.reading",
    "leafwise.project.file",
    "leafwise.descriptors.molecular",
    "leafwise_gui.pages.data.page",
    "leafwise_gui.pages.train.page",
    "leafwise_gui.pages.tree",
    "leafwise_gui.pages.compare",
    "leafwise_gui.pages.predict",
    "leafwise_gui.pages.report",
)


def warm_up(pool: WorkerPool | None, progress: Progress) -> None:
    if pool is not None:
        pool.start()
    for module in _NEEDED_SOON:
        importlib.import_module(module)


def read(source: Path | str, options: ReadOptions | None, progress: Progress) -> Table:
    """Read a file, or pasted text."""
    return run_apart(_read, source, options, progress=progress, step="Reading")


def _read(source: Path | str, options: ReadOptions | None) -> Table:
    from leafwise.data.reading import read_pasted, read_table
    from leafwise.data.table import ReadOptions

    if isinstance(source, str):
        return read_pasted(source, options or ReadOptions())
    return read_table(source, options or ReadOptions(), worker_progress())


def preview(source: Path | str, options: ReadOptions, progress: Progress) -> Preview:
    from leafwise.data import reading

    look = reading.preview_pasted if isinstance(source, str) else reading.preview
    return run_apart(look, source, options, progress=progress)


def start_project(
    source: Path | str, options: ReadOptions | None, setup: Setup | None, progress: Progress
) -> Project:
    from leafwise.data.roles import guess_endpoint
    from leafwise.data.setup import Setup
    from leafwise.project.state import Project

    table = read(source, options, progress)
    return Project(table, setup or Setup(endpoint=guess_endpoint(table)))


def load(path: Path, progress: Progress) -> Project:
    from leafwise.project.file import load_project

    return load_project(path, progress)


def save(project: Project, path: Path, progress: Progress) -> None:
    from leafwise.project.file import save_project

    save_project(project, path, progress)


def draw_structures(pool: WorkerPool | None, wishes: list[tuple], progress: Progress) -> list[bytes | None]:
    """RDKit holds the GIL while it draws, so this goes to a process where there is one."""
    if pool is None:
        return _draw(wishes)
    (images,) = pool.map(_draw, [(wishes,)], progress, "", 0)
    return images


def _draw(wishes: list[tuple]) -> list[bytes | None]:
    from leafwise.descriptors.depiction import depict

    return [
        depict(smiles, width, height, highlight=highlight, mesogen=mesogen, dark=dark)
        for smiles, width, height, highlight, mesogen, dark in wishes
    ]


def prepare(
    table: Table, setup: Setup, on_roles: Callable[[dict[str, Role]], None], progress: Progress
) -> Dataset:
    """Build the dataset. ``on_roles`` first gets the guessed roles, which are all there is if that fails."""
    from leafwise.data.building import build_dataset
    from leafwise.data.roles import column_roles

    on_roles(run_apart(column_roles, table, setup, progress=progress.part(0, 0)))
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
