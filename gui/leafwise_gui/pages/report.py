"""The Report page: tick the sections, look at the preview, save."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices, QHideEvent
from PySide6.QtWidgets import QStackedLayout

from leafwise.figures.export import FORMATS as FIGURE_FORMATS
from leafwise.figures.export import export_all
from leafwise.progress import Progress
from leafwise.reports.building import SECTIONS, build_qmrf, build_report
from leafwise.reports.document import Document
from leafwise.reports.saving import FORMATS, as_html, save_document
from leafwise.validation.run import Run
from leafwise_gui import dialogs
from leafwise_gui.pages.base import Page
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import (
    Choice,
    EmptyState,
    button,
    card,
    column,
    field,
    holder,
    label,
    row,
    scrolling,
    tick,
)
from leafwise_gui.widgets.paper import Paper, Prepared
from leafwise_gui.widgets.run_chooser import RunChooser
from leafwise_gui.widgets.status import ShortLabel

_KINDS = (("report", "Report"), ("qmrf", "QMRF draft"))
_QMRF = "Arranged by the five OECD principles. What only you can know is left open, and marked."


class ReportPage(Page):
    _resume = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._previewed: object = None
        self._saved: Path | None = None
        self.run = RunChooser(store, lambda run: not run.pending)
        self.kind = Choice("Document", _KINDS, self._refresh)
        self.sections = {key: tick(title, self._refresh) for key, title in SECTIONS.items()}
        for box in self.sections.values():
            box.setChecked(True)
        self.format = Choice("Format", FORMATS.items())
        self.format.setMinimumContentsLength(13)
        self.save = button("Save report…", self._save, "primary")
        self.open_saved = button("Open it", self._open_saved, "link")
        self._saved_words = ShortLabel("", "muted")
        self.figure_format = Choice("Figure format", [(each, each.upper()) for each in FIGURE_FORMATS])
        self.dpi = Choice("Resolution", [(300, "300 dpi"), (600, "600 dpi")])
        self.export = button("Export all…", self._export)
        self.paper = Paper()

        self._section_list = holder(column(label("Sections", "muted"), *self.sections.values(), spacing=4))
        self._qmrf_words = label(_QMRF, "muted", wrap=True)
        content = card(
            field("Model", self.run),
            field("Document", self.kind),
            self._section_list,
            self._qmrf_words,
            margin=12,
        )
        figures = card(
            label("Figures", "heading"),
            label("Every figure, with its numbers, in one folder.", "muted", wrap=True),
            row(self.figure_format, self.dpi),
            self.export,
            margin=12,
        )
        side = scrolling(holder(column(content, figures, None)))
        side.setFixedWidth(max(300, self.fontMetrics().horizontalAdvance("x" * 40)))
        names = column(
            ShortLabel("Report", "title"),
            ShortLabel("Tick the sections, look through the preview, and save", "muted"),
            spacing=0,
        )
        heading = row((names, 1), self._saved_words, self.open_saved, self.format, self.save)
        self._form = holder(column(heading, (row(side, (self.paper, 1), spacing=12), 1), margin=14))
        self.empty = EmptyState("", "", "Go to Train", partial(store.page_wanted.emit, "train"))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._form)
        self._stack.addWidget(self.empty)
        self.follow(self._start_afresh, store.opened)
        self.follow(self._refresh, store.runs_changed, store.run_changed, store.jobs.changed, self._resume)

    def _finished(self) -> list[Run]:
        return [run for run in self.store.runs if not run.pending]

    def _refresh(self, _: object = None) -> None:
        project, runs = self.store.project, self._finished()
        self._stack.setCurrentWidget(self._form if runs else self.empty)
        if project is None or not runs:
            self._previewed = None
            if self.store.training:
                self.empty.say(
                    "Training is still running",
                    "The report will appear here when a model has been validated.",
                )
            else:
                self.empty.say(
                    "There is no model to report on yet", "Train one, and its report will appear here."
                )
            return
        is_report = self.kind.value == "report"
        self._section_list.setVisible(is_report)
        self._qmrf_words.setVisible(not is_report)
        self.save.setText("Save report…" if is_report else "Save QMRF…")
        self.save.setEnabled(not is_report or bool(self._ticked()))
        self._preview()

    def _ticked(self) -> list[str]:
        return [key for key, box in self.sections.items() if box.isChecked()]

    def _builder(self, sections: list[str]) -> Callable[[Progress], Document]:
        project = self.store.project
        assert project is not None
        if self.kind.value == "qmrf":
            return partial(build_qmrf, project, self.run.value)
        return partial(build_report, project, self.run.value, sections)

    def _preview(self) -> None:
        """Draw the preview, unless it would take workers from a file that is being saved."""
        jobs, sections = self.store.jobs, self._ticked()
        wanted = (self._finished(), self.store.dataset, self.run.value, self.kind.value, sections)
        if wanted == self._previewed or any(job.saves for job in jobs.running):
            return
        scale, build = self.devicePixelRatioF(), self._builder(sections)
        is_blank = self.paper.document().isEmpty() and self.kind.value == "report"
        opening = self._builder(sections[:1]) if is_blank and len(sections) > 1 else None
        show_opening = jobs.relay(partial(self.paper.show_page, complete=False))

        def draw(progress: Progress) -> Prepared:
            if opening is not None:
                show_opening(Paper.prepare(as_html(opening(progress), progress), scale))
            return Paper.prepare(as_html(build(progress), progress), scale)

        self._previewed = wanted
        self.paper.say("Drawing the preview… You can save without waiting for it.")
        jobs.run(draw, self.paper.show_page, key="preview", failed=self.paper.say, owner=self, pooled=True)

    def _stop_preview(self) -> None:
        if job := self.store.jobs.find("preview"):
            self.store.jobs.cancel(job)
            self._previewed = None
            self._resume.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stop_preview()

    def _start_afresh(self) -> None:
        self.paper.clear()
        self._previewed = None
        self._show_saved(None)

    def _save(self) -> None:
        build, suffix = self._builder(self._ticked()), self.format.value
        name = f"{self.store.name} {'report' if self.kind.value == 'report' else 'QMRF'}"
        if path := dialogs.choose_save(self, "Save report", name, {suffix: FORMATS[suffix]} | FORMATS):
            self._write(
                lambda progress: save_document(build(progress.part(0, 0.15)), path, progress.part(0.15, 1)),
                path,
            )

    def _export(self) -> None:
        project = self.store.project
        if project is not None and (
            parent := dialogs.choose_folder(self, "Choose where to put the folder of figures")
        ):
            folder = _unused(parent / f"{dialogs.file_stem(self.store.name)} figures")
            self._write(
                partial(export_all, project, folder, self.figure_format.value, self.dpi.value), folder
            )

    def _write(self, work: Callable[[Progress], object], path: Path) -> None:
        self._stop_preview()
        self._show_saved(None)
        self.store.jobs.run(
            work, lambda _: self._show_saved(path), title=f"Saving {path.name}", key=path, saves=True
        )

    def _show_saved(self, path: Path | None) -> None:
        self._saved = path
        self._saved_words.setText(f"Saved “{path.name}”" if path else "")
        self.open_saved.setVisible(path is not None)
        if path is not None:
            self.store.notified.emit(f"Saved {path}")

    def _open_saved(self) -> None:
        if self._saved is not None and not QDesktopServices.openUrl(QUrl.fromLocalFile(self._saved)):
            self.store.failed.emit(
                f"No program on this computer opens {self._saved.name}. It is in {self._saved.parent}."
            )


def _unused(folder: Path) -> Path:
    """Return a folder that does not exist yet, so that no earlier export is overwritten or mixed in."""
    candidate, number = folder, 1
    while candidate.exists():
        number += 1
        candidate = folder.with_name(f"{folder.name} {number}")
    return candidate
