"""Asking the user for a file, a name or a decision. Call these as ``dialogs.name``, so tests can answer."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from leafwise_gui import preferences

PROJECT_SUFFIX = ".leafwise"


def choose_table(parent: QWidget, title: str, *, projects: bool = False) -> Path | None:
    """Ask for a file of any kind that can be read as a table."""
    from leafwise.data.reading import SUFFIXES

    patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, *[PROJECT_SUFFIX] * projects))
    kinds = f"{'Tables and projects' if projects else 'Tables'} ({patterns});;All files (*)"
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)
    return _remembered(Path(name)) if name else None


def choose_save(parent: QWidget, title: str, name: str, formats: Mapping[str, str]) -> Path | None:
    """Ask where to save. ``formats`` gives words for each allowed suffix, the default first."""
    kinds = {f"{words} (*{suffix})": suffix for suffix, words in formats.items()}
    suggested = _folder() / (file_stem(name) + next(iter(formats)))
    answer, kind = QFileDialog.getSaveFileName(parent, title, str(suggested), ";;".join(kinds))
    if not answer:
        return None
    path = Path(answer)
    if path.suffix.lower() not in formats:
        path = path.with_name(path.name + kinds.get(kind, suggested.suffix))
        # The dialog could only ask about the name as it was typed.
        if path.exists() and not confirm(parent, f"{path.name} already exists. Replace it?", "Replace"):
            return None
    return _remembered(path)


def file_stem(name: str) -> str:
    """Return a name that every system allows for a file."""
    return re.sub(r'[<>:"/\\|?*\s]+', " ", name).strip(" .")[:100] or "Untitled"


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, str(_folder()))
    return Path(name) if name else None


def ask(parent: QWidget, question: str, answers: Sequence[str], detail: str = "") -> str | None:
    """Return the chosen one of ``answers``, of which the first is the default, or None for Cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, "Leafwise", "", QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}".strip())
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setDefaultButton(buttons[0])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((answer for answer, button in zip(answers, buttons, strict=True) if button is clicked), None)


def confirm(parent: QWidget, question: str, verb: str) -> bool:
    return ask(parent, question, [verb]) == verb


def ask_text(parent: QWidget, title: str, prompt: str, text: str = "") -> str | None:
    answer, accepted = QInputDialog.getText(parent, title, prompt, text=text)
    return answer.strip() if accepted and answer.strip() else None


def _folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = (Path(str(preferences.settings().value("folder", documents))), Path.home())
    return next((folder for folder in folders if folder.is_dir()), Path())


def _remembered(path: Path) -> Path:
    preferences.settings().setValue("folder", str(path.parent))
    return path
