"""A document as a PDF, set by Typst. Text reaches the template as JSON, so none is read as markup."""

from __future__ import annotations

import json
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from leafwise.parallel import run_apart
from leafwise.progress import SILENT, Progress
from leafwise.reports.document import (
    MARGIN_MM,
    Block,
    Document,
    Form,
    Heading,
    Illustration,
    Paragraph,
    Table,
    legible,
)
from leafwise.reports.typesetting import LABEL_MM, draw_figures, set_table


def as_pdf(document: Document, progress: Progress = SILENT) -> bytes:
    drawings = (svg.decode() for svg in draw_figures(document, "svg", 300, progress.part(0, 0.8)))
    content = {
        "title": legible(document.title),
        "subtitle": legible(document.subtitle),
        "compact": document.compact,
        "margin": MARGIN_MM,
        "blocks": [_plain(block, drawings) for block in document.blocks],
    }
    return run_apart(_compile, json.dumps(content), progress=progress.part(0.8, 1), step="Setting the pages")


def _compile(content: str) -> bytes:
    import typst

    template = (files("leafwise_resources") / "report" / "report.typ").read_bytes()
    return typst.compile(template, sys_inputs={"document": content})


def _plain(block: Block, drawings: Iterator[str]) -> dict[str, Any]:
    match block:
        case Heading(text, level):
            return {"kind": "heading", "text": legible(text), "level": level}
        case Paragraph(text, lead, style, introduces):
            return {"kind": style, "text": legible(text), "lead": legible(lead), "sticky": introduces}
        case Table(grid, caption):
            table = set_table(grid)
            return {"kind": "table", "caption": legible(caption), "short": table.is_short, **vars(table)}
        case Form(fields):
            lines = [[legible(field.label), legible(field.text), field.open] for field in fields]
            return {"kind": "form", "fields": lines, "label_mm": LABEL_MM}
        case Illustration(figures, caption):
            images = [[next(drawings), figure.width_mm, legible(figure.title)] for figure in figures]
            return {"kind": "figure", "caption": legible(caption), "images": images}
