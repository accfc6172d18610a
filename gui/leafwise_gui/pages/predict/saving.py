"""Saving a table that takes a while to put together."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from leafwise.parallel import run_apart
from leafwise.progress import Progress
from leafwise.tabular import Grid, save_grids
from leafwise_gui import dialogs
from leafwise_gui.store import Store

_FORMATS = {".xlsx": "Excel workbook", ".csv": "CSV file"}


def save_table(
    parent: QWidget, store: Store, name: str, build: Callable[[], Grid], source: Path | str | None = None
) -> None:
    """Ask where to save, which may be anywhere but over the ``source`` or the project's own table."""
    path = dialogs.choose_save(parent, "Save table", name, _FORMATS)
    if path is None:
        return
    if any(isinstance(each, Path) and each.resolve() == path.resolve() for each in (source, store.source)):
        store.failed.emit(f"{path.name} holds your own data, which would be lost. Save under another name.")
        return

    def write(progress: Progress) -> None:
        run_apart(save_grids, [build()], path, progress=progress)

    store.jobs.run(
        write,
        lambda _: store.notified.emit(f"Saved {path}"),
        title=f"Saving {path.name}",
        key=path,
        saves=True,
    )
