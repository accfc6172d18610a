"""A document as one self-contained HTML page."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterator
from html import escape
from importlib.resources import files
from itertools import count

from leafwise.progress import SILENT, Progress
from leafwise.reports.document import Document, Form, Heading, Illustration, Paragraph, Table, legible
from leafwise.reports.typesetting import draw_figures, set_table

_PIXELS_PER_MM = 4.4
_PREVIEW_DPI = 170


def as_html(document: Document, progress: Progress = SILENT, *, vector: bool = False) -> str:
    """Return the page. Unless ``vector``, its figures are PNG, which the window's preview can show."""
    kind, media = ("svg", "image/svg+xml") if vector else ("png", "image/png")
    drawn = draw_figures(document, kind, _PREVIEW_DPI, progress)
    sources = (f"data:{media};base64,{b64encode(picture).decode()}" for picture in drawn)
    style = (files("leafwise_resources") / "report" / "report.css").read_text(encoding="utf-8")
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en-GB">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{_text(document.title)}</title>\n<style>\n{style}</style>\n</head>\n<body>",
            f'<h1>{_text(document.title)}</h1>\n<p class="subtitle">{_text(document.subtitle)}</p>',
            *_blocks(document, sources),
            "</body>\n</html>\n",
        ]
    )


def _blocks(document: Document, sources: Iterator[str]) -> Iterator[str]:
    numbers = {"Table": count(1), "Figure": count(1)}

    def caption(kind: str, text: str) -> str:
        label = "" if document.compact else f"<b>{kind} {next(numbers[kind])}.</b> "
        return f'<p class="{kind.lower()}-caption">{label}{_text(text)}</p>'

    for block in document.blocks:
        match block:
            case Heading(text, level):
                yield f"<h{level + 1}>{_text(text)}</h{level + 1}>"
            case Paragraph(text, lead, style):
                words = (f"<b>{_text(lead)}</b> " if lead else "") + _text(text)
                yield f"<ul><li>{words}</li></ul>" if style == "bullet" else f'<p class="{style}">{words}</p>'
            case Table(grid, text):
                table = set_table(grid)
                if text:
                    yield caption("Table", text)
                width = round(sum(table.widths_mm) * _PIXELS_PER_MM)
                yield f'<table cellspacing="0" width="{width}">'
                yield f"<thead>{_row('th', table.headers, table.numeric)}</thead>"
                yield from (_row("td", row, table.numeric) for row in table.rows)
                yield "</table>"
            case Form(fields):
                yield '<table cellspacing="0" width="100%">'
                for field in fields:
                    yield f'<tr><td class="label" width="28%">{_text(field.label)}</td>'
                    yield f'<td class="{"open" if field.open else "filled"}">{_text(field.text)}</td></tr>'
                yield "</table>"
            case Illustration(figures, text):
                images = (
                    f'<img src="{next(sources)}" width="{figure.width_mm * _PIXELS_PER_MM:.0f}" '
                    f'alt="{_text(figure.title)}">'
                    for figure in figures
                )
                yield f'<p class="figure">{"".join(images)}</p>'
                yield caption("Figure", text)


def _row(tag: str, cells: list[str], numeric: list[bool]) -> str:
    sides = ("right" if flush_right else "left" for flush_right in numeric)
    row = (f'<{tag} align="{side}">{_text(cell)}</{tag}>' for cell, side in zip(cells, sides, strict=True))
    return f"<tr>{''.join(row)}</tr>"


def _text(text: str) -> str:
    return escape(legible(text))
