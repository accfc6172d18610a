"""Copying a figure, and saving it through a dialog with a preview. All drawing is done by jobs."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QDialog, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from leafwise.figures import export
from leafwise.figures.marks import ONE_COLUMN_MM, TWO_COLUMNS_MM, Figure
from leafwise.parallel import run_apart
from leafwise.progress import Progress
from leafwise_gui import dialogs, preferences
from leafwise_gui.jobs import Jobs
from leafwise_gui.widgets.basics import Choice, button, column, label, row

#: Gives a figure's pages for a width in millimetres, up to a number of them. Only a tree has more than one.
Source: TypeAlias = Callable[[float, int | None], Sequence[Figure]]

_FORMATS = {"png": "PNG picture", "tiff": "TIFF picture", "svg": "SVG with editable text", "pdf": "PDF"}
_WIDTHS = {ONE_COLUMN_MM: "One column", 120.0: "One and a half columns", TWO_COLUMNS_MM: "Two columns"}
_PREVIEW = QSize(520, 420)


class ExportButtons(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._sources: Mapping[str, Source] = {}
        self._sample: Figure | None = None
        self._copied: Source | None = None
        self.copy_button = button(
            "Copy", self.copy, "link", "Copy the figure, to paste into Word or PowerPoint"
        )
        self.save_button = button("Save…", self.save, "link", "Save the figure as PNG, TIFF, SVG or PDF")
        self.copy_button.setMinimumWidth(self.fontMetrics().horizontalAdvance("Copied") + 16)
        self._reset = QTimer(self, singleShot=True, interval=1500)
        self._reset.timeout.connect(self._restore_words)
        self.setLayout(row(self.copy_button, self.save_button, spacing=0))

    def offer(
        self, sources: Mapping[str, Source], sample: Figure | None, copied: Source | None = None
    ) -> None:
        """Say what there is to save, by the words that choose it. ``sample`` has the wording and width."""
        self._sources, self._sample = sources, sample
        self._copied = copied or next(iter(sources.values()), None)
        self.setEnabled(sample is not None)

    def copy(self) -> None:
        if self._sample is not None and self._copied is not None:
            work = partial(_picture, self._copied, self._sample.width_mm)
            self._jobs.run(
                work, self._put_on_clipboard, key="copy", owner=self, pooled=_pool_is_free(self._jobs)
            )

    def save(self) -> SaveDialog | None:
        if self._sample is None:
            return None
        dialog = SaveDialog(self._jobs, self._sources, self._sample, self.window())
        dialog.open()
        return dialog

    def _put_on_clipboard(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self.copy_button.setText("Copied")
        self._reset.start()

    def _restore_words(self) -> None:
        self.copy_button.setText("Copy")


@dataclass(frozen=True)
class _Request:
    """The dialog's answers, which a job can read without touching a widget."""

    source: Source
    width_mm: float
    dpi: int
    #: The title as it was offered, and as the user left it.
    titles: tuple[str, str]
    labels: tuple[str, str]

    def pages(self, most: int | None) -> list[Figure]:
        old, new = self.titles
        return [
            page.reworded(new and new + page.title.removeprefix(old), *self.labels)
            for page in self.source(self.width_mm, most)
        ]

    def preview(self, pixels: tuple[float, float], progress: Progress) -> tuple[QImage, float, float, bool]:
        first, *more = self.pages(2)
        width, height = export.page_size(first, self.width_mm)
        dpi = min(max(25.4 * min(pixels[0] / width, pixels[1] / height), export.RESOLUTIONS[0]), 400)
        png = run_apart(export.render, first, "png", self.width_mm, dpi, progress=progress)
        return QImage.fromData(png), width, height, bool(more)

    def write(self, path: Path, progress: Progress) -> list[Path]:
        return export.save_figure(self.pages(None), path, self.width_mm, self.dpi, progress)


class SaveDialog(QDialog):
    def __init__(self, jobs: Jobs, sources: Mapping[str, Source], sample: Figure, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save figure")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._jobs, self._sample, self._continues = jobs, sample, bool(sample.drawings or not sample.panels)
        self._pause = QTimer(self, singleShot=True, interval=250)
        self._pause.timeout.connect(self._draw_preview)

        self.content = Choice(
            "Content", [(source, words) for words, source in sources.items()], self._changed
        )
        self.format = Choice("Format", _FORMATS.items(), self._changed)
        self.resolution = Choice(
            "Resolution", [(dpi, f"{dpi} dpi") for dpi in (150, 300, 600, 1200)], self._changed
        )
        for choice, name, default in ((self.format, "format", "png"), (self.resolution, "dpi", 300)):
            remembered = str(preferences.settings().value(f"figures/{name}", default))
            remembered_value = int(remembered) if remembered.isdigit() else remembered
            choice.show_value(remembered_value if choice.position(remembered_value) >= 0 else default)
        self.millimetres = QDoubleSpinBox(suffix=" mm", decimals=0)
        self.millimetres.setAccessibleName("Width in millimetres")
        self.millimetres.setRange(*export.WIDTHS_MM)
        self.columns = Choice("Width", [*_WIDTHS.items(), (None, "Other")], self._columns_chosen)
        self.millimetres.valueChanged.connect(self._changed)
        self.millimetres.setValue(sample.width_mm)
        self.title, self.x_label, self.y_label = (
            QLineEdit(text, placeholderText="None")
            for text in (sample.title, *(sample.axis_labels or ("", "")))
        )
        for field in (self.title, self.x_label, self.y_label):
            field.setCursorPosition(0)
            field.setMinimumWidth(260)
            field.textChanged.connect(self._changed)

        form = QFormLayout()
        form.addRow("&Content", self.content)
        form.addRow("&Format", self.format)
        form.addRow("Width", row((self.columns, 1), self.millimetres))
        form.addRow("&Resolution", self.resolution)
        form.addRow("&Title", self.title)
        form.addRow("&X axis", self.x_label)
        form.addRow("&Y axis", self.y_label)
        form.setRowVisible(self.content, len(sources) > 1)
        for field in (self.x_label, self.y_label):
            form.setRowVisible(field, sample.axis_labels is not None)
        self.preview = label("Drawing…", "muted")
        self.preview.setFixedSize(_PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.note, self.problem = label("", "muted", wrap=True), label("", "error", wrap=True)
        self.save_button = button("Save…", self._save, "primary")
        self.save_button.setDefault(True)
        buttons = row(None, button("Cancel", self.reject), self.save_button)
        self.setLayout(
            row(column(form, self.note, self.problem, None, buttons), self.preview, spacing=18, margin=16)
        )
        self._draw_preview()

    def _request(self) -> _Request:
        titles, labels = (self._sample.title, self.title.text()), (self.x_label.text(), self.y_label.text())
        return _Request(self.content.value, self.millimetres.value(), self.resolution.value, titles, labels)

    def _columns_chosen(self, width: float | None) -> None:
        if width is None:
            self.millimetres.setFocus()
        else:
            self.millimetres.setValue(width)

    def _changed(self, _: object = None) -> None:
        self.columns.show_value(self.millimetres.value() if self.millimetres.value() in _WIDTHS else None)
        self._pause.start()

    def _draw_preview(self) -> None:
        self._pause.stop()
        ratio = self.devicePixelRatioF()
        work = partial(self._request().preview, (_PREVIEW.width() * ratio, _PREVIEW.height() * ratio))
        pooled = _pool_is_free(self._jobs)
        self._jobs.run(work, self._show, key="preview figure", failed=self._failed, owner=self, pooled=pooled)

    def _show(self, drawn: tuple[QImage, float, float, bool]) -> None:
        image, width, height, self._continues = drawn
        pixmap = QPixmap.fromImage(image)
        pixmap.setDevicePixelRatio(max(self.devicePixelRatioF(), image.height() / _PREVIEW.height()))
        self.preview.setPixmap(pixmap)
        words = f"{width:.0f} × {height:.0f} mm"
        if self.format.value in ("png", "tiff"):
            words += ", {:,.0f} × {:,.0f} pixels".format(
                *(mm / 25.4 * self.resolution.value for mm in (width, height))
            )
        words += ". It cannot be read any narrower." if width > self.millimetres.value() + 0.5 else "."
        if self._continues:
            where = "on further pages" if self.format.value == "pdf" else "in further, numbered files"
            words += f" The tree continues {where}."
        self.note.setText(words)

    def _save(self) -> None:
        format, request = self.format.value, self._request()
        suffixes = (".tiff", ".tif") if format == "tiff" else (f".{format}",)
        name = self.title.text() or self._sample.title
        path = dialogs.choose_save(self, "Save figure", name, dict.fromkeys(suffixes, _FORMATS[format]))
        if path is None or not (format == "pdf" or self._may_continue(path)):
            return
        preferences.settings().setValue("figures/format", format)
        preferences.settings().setValue("figures/dpi", request.dpi)
        self.problem.clear()
        self.save_button.setEnabled(False)
        self._jobs.run(
            partial(request.write, path),
            lambda _: self.accept(),
            title="Saving the figure",
            key="save figure",
            failed=self._failed,
            ended=lambda: self.save_button.setEnabled(True),
            owner=self,
            pooled=_pool_is_free(self._jobs),
        )

    def _may_continue(self, path: Path) -> bool:
        """Ask before a tree's further pages replace files that the file dialog did not ask about."""
        if not (self._continues and path.parent.is_dir()):
            return True
        numbered = re.compile(rf"{re.escape(path.stem)}-\d+{re.escape(path.suffix)}", re.IGNORECASE)
        taken = sorted(file.name for file in path.parent.iterdir() if numbered.fullmatch(file.name))
        return not taken or dialogs.confirm(
            self, f"Further pages may replace {', '.join(taken[:3])}.", "Replace"
        )

    def _failed(self, message: str) -> None:
        self.problem.setText(message)

    def reject(self) -> None:
        self._jobs.cancel(self._jobs.find("save figure"))
        super().reject()


def _pool_is_free(jobs: Jobs) -> bool:
    """A worker spares the window, but a figure must not wait there until training ends."""
    return not any(job.title for job in jobs.running)


def _picture(source: Source, width_mm: float, progress: Progress) -> QImage:
    return QImage.fromData(run_apart(export.render, source(width_mm, 1)[0], progress=progress))
