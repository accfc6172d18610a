"""What is remembered between one use and the next, and where."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

_RECENT = 8


def home() -> Path:
    """Return the folder for preferences, the log and recovery files. ``LEAFWISE_HOME`` moves it."""
    default = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation))
    return Path(os.environ.get("LEAFWISE_HOME") or default / "Leafwise")


def log_path() -> Path:
    return home() / "leafwise.log"


def settings() -> QSettings:
    return QSettings(str(home() / "preferences.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    """Return the files last opened or saved, the latest first."""
    names = settings().value("recent", [], list)
    return [Path(name) for name in names if name] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    settings().setValue("recent", [str(each) for each in paths][:_RECENT])


def forget_files() -> None:
    settings().remove("recent")
