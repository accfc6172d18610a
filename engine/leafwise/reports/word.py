"""A document as a Word file, with Word's own headings, tables, captions and page numbers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import docx
from docx.enum.text import WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm

from leafwise.parallel import run_apart
from leafwise.progress import SILENT, Progress
from leafwise.reports.document import (
    MARGIN_MM,
    TEXT_WIDTH_MM,
    Document,
    Form,
    Heading,
    Illustration,
    Paragraph,
    Table,
    legible,
)
from leafwise.reports.typesetting import LABEL_MM, draw_figures, set_table
from leafwise.reports.word_styles import PARAGRAPH_STYLES, add_styles

_DPI = 250


def as_word(document: Document, progress: Progress = SILENT) -> bytes:
    pictures = draw_figures(document, "png", _DPI, progress.part(0, 0.85))
    pages = replace(document, sheets=())
    return run_apart(_write, pages, pictures, progress=progress.part(0.85, 1), step="Writing the document")


def _write(document: Document, pictures: Sequence[bytes]) -> bytes:
    writer = _Writer(document, iter(pictures))
    for block in document.blocks:
        match block:
            case Heading(text, level):
                writer.paragraph(f"Heading {level}", text)
            case Paragraph(text, lead, style, introduces):
                paragraph = writer.paragraph(PARAGRAPH_STYLES[style])
                paragraph.paragraph_format.keep_with_next = introduces or None
                if lead:
                    paragraph.add_run(legible(lead) + " ").bold = True
                paragraph.add_run(legible(text))
            case Table():
                writer.table(block)
            case Form():
                writer.form(block)
            case Illustration():
                writer.illustration(block)
    content = BytesIO()
    writer.file.save(content)
    return content.getvalue()


class _Writer:
    def __init__(self, document: Document, pictures: Iterator[bytes]) -> None:
        self.file = docx.Document()
        self.pictures, self.numbered = pictures, not document.compact
        self.captions: Counter[str] = Counter()
        add_styles(self.file, document.compact)
        # python-docx searches all the styles whenever one is given by name, which a long table cannot afford.
        self.style_ids = {style.name: style.style_id for style in self.file.styles}

        about = self.file.core_properties
        about.title, about.comments = legible(document.title)[:255], ""
        about.author = about.last_modified_by = "Leafwise"
        about.created = about.modified = datetime.now(UTC)
        page = self.file.sections[0]
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN_MM)
        page.footer_distance = Mm(10)
        tabs = self.file.styles["Footer"].paragraph_format.tab_stops
        tabs.clear_all()
        tabs.add_tab_stop(Mm(TEXT_WIDTH_MM), WD_TAB_ALIGNMENT.RIGHT)
        footer = page.footer.paragraphs[0]
        footer.add_run("Leafwise\tPage ")
        _add_field(footer, "PAGE", "1")
        self.paragraph("Title", document.title)
        self.paragraph("Subtitle", document.subtitle)

    def paragraph(self, style: str, text: str = "") -> Any:
        return self._fill(self.file.add_paragraph(), style, text)

    def caption(self, kind: str, text: str) -> Any:
        paragraph = self.paragraph("Caption")
        if self.numbered:
            self.captions[kind] += 1
            paragraph.add_run(f"{kind} ")
            _add_field(paragraph, rf"SEQ {kind} \* ARABIC", str(self.captions[kind]))
            paragraph.add_run(". ")
            for run in paragraph.runs:
                run.bold = True
        paragraph.add_run(legible(text))
        return paragraph

    def table(self, block: Table) -> None:
        if block.caption:
            self.caption("Table", block.caption).paragraph_format.keep_with_next = True
        table = set_table(block.grid)
        styles = ["Table Number" if numeric else "Table Text" for numeric in table.numeric]
        rows = [list(zip(row, styles, strict=True)) for row in (table.headers, *table.rows)]
        self._add_rows(rows, table.widths_mm, header=True, together=len(rows) - 1 if table.is_short else 3)

    def form(self, block: Form) -> None:
        rows = [
            [(field.label, "Table Label"), (field.text, "Table Open" if field.open else "Table Text")]
            for field in block.fields
        ]
        self._add_rows(rows, [LABEL_MM, TEXT_WIDTH_MM - LABEL_MM], header=False, together=0)

    def illustration(self, block: Illustration) -> None:
        paragraph = self.paragraph("Figure")
        for figure in block.figures:
            picture = paragraph.add_run().add_picture(BytesIO(next(self.pictures)), Mm(figure.width_mm))
            # LibreOffice otherwise leaves a margin round each, and two no longer fit in a line.
            picture._inline.attrib.update({f"dist{side}": "0" for side in "TBLR"})
            picture._inline.docPr.set("descr", legible(figure.title))
        self.caption("Figure", block.caption).paragraph_format.space_after = Mm(4 if self.numbered else 2)

    def _add_rows(
        self, rows: list[list[tuple[str, str]]], widths_mm: list[float], *, header: bool, together: int
    ) -> None:
        """Add a table of (text, style) cells, whose first ``together`` rows keep with the next."""
        table = self.file.add_table(0, len(widths_mm), "Report Table")
        table.autofit = False
        for column, width in zip(table.columns, widths_mm, strict=True):
            column.width = Mm(width)
        look = table._tbl.tblPr.find(qn("w:tblLook"))
        look.attrib.update({qn("w:firstRow"): str(int(header)), qn("w:val"): "04A0" if header else "0480"})
        for number, cells in enumerate(rows):
            row, heads = table.add_row(), header and not number
            row._tr.get_or_add_trPr().extend(map(OxmlElement, ["w:cantSplit", "w:tblHeader"][: 1 + heads]))
            for cell, (text, style) in zip(row.cells, cells, strict=True):
                paragraph = self._fill(cell.paragraphs[0], style, text)
                if number < together or (header and number == len(rows) - 2):
                    paragraph.paragraph_format.keep_with_next = True
        self.paragraph("After Table")

    def _fill(self, paragraph: Any, style: str, text: str) -> Any:
        paragraph._p.style = self.style_ids[style]
        if text:
            paragraph.add_run(legible(text))
        return paragraph


def _add_field(paragraph: Any, instruction: str, shown: str) -> None:
    """Add a field that Word keeps up to date, with its present value."""

    def mark(kind: str) -> None:
        paragraph.add_run()._r.append(OxmlElement("w:fldChar", {qn("w:fldCharType"): kind}))

    code = OxmlElement("w:instrText")
    code.text = instruction
    mark("begin")
    paragraph.add_run()._r.append(code)
    mark("separate")
    paragraph.add_run(shown)
    mark("end")
