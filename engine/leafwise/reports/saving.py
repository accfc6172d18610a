"""Saving a document in the format that its file name asks for."""

from pathlib import Path

from leafwise.errors import InputError
from leafwise.files import replacing
from leafwise.parallel import run_apart
from leafwise.progress import SILENT, Progress
from leafwise.reports.document import Document
from leafwise.reports.pdf import as_pdf
from leafwise.reports.web import as_html
from leafwise.tabular import save_grids

__all__ = ["FORMATS", "as_html", "check_report_name", "save_document"]

FORMATS = {".docx": "Word document", ".pdf": "PDF", ".html": "Web page", ".xlsx": "Excel workbook"}


def check_report_name(path: str | Path) -> str:
    """Return the suffix of a name that `save_document` can write to."""
    suffix = Path(path).suffix.lower()
    if suffix not in FORMATS:
        raise InputError(
            f"Cannot save a report as {Path(path).name}. Use a name that ends in .docx, .pdf, .html or .xlsx."
        )
    return suffix


def save_document(document: Document, path: str | Path, progress: Progress = SILENT) -> None:
    """Write the file. An older one stays whole if this fails or is cancelled."""
    suffix = check_report_name(path)
    if suffix == ".xlsx":
        run_apart(save_grids, document.sheets, Path(path).resolve(), progress=progress, step="Writing sheets")
        return
    with replacing(path) as draft:
        if suffix == ".docx":
            from leafwise.reports.word import as_word

            draft.write_bytes(as_word(document, progress))
        elif suffix == ".pdf":
            draft.write_bytes(as_pdf(document, progress))
        else:
            draft.write_text(as_html(document, progress, vector=True), encoding="utf-8")
        progress.report(1)
