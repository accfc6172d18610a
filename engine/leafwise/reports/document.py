"""The document model. Builders decide what a report says; writers only format it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from leafwise.figures.marks import Figure
from leafwise.tabular import UNWRITABLE, Cell, Grid

#: An A4 page less its margins.
TEXT_WIDTH_MM = 170.0
MARGIN_MM = 20.0

#: Line breaks and tabs, the upper control characters, and those that reverse the text after them.
_DISRUPTIVE = re.compile("[\t\n\r\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Heading:
    text: str
    level: Literal[1, 2] = 1


@dataclass(frozen=True)
class Paragraph:
    text: str
    #: Opening words, set in bold.
    lead: str = ""
    style: Literal["body", "note", "warning", "bullet", "reference"] = "body"
    #: Whether it stays on the page of what follows it.
    introduces: bool = False


@dataclass(frozen=True, eq=False)
class Table:
    grid: Grid
    caption: str = ""


@dataclass(frozen=True)
class Field:
    """One line of a form."""

    label: str
    text: str
    #: Whether ``text`` only says what the chemist must fill in.
    open: bool = False


@dataclass(frozen=True)
class Form:
    fields: tuple[Field, ...]


@dataclass(frozen=True, eq=False)
class Illustration:
    """One figure, or several side by side under one caption. Each is drawn at its own ``width_mm``."""

    figures: tuple[Figure, ...]
    caption: str


Block: TypeAlias = Heading | Paragraph | Table | Form | Illustration


@dataclass(frozen=True, eq=False)
class Document:
    title: str
    subtitle: str
    blocks: tuple[Block, ...]
    #: The numbers in full, for the workbook; the tables among ``blocks`` are cut to suit a page.
    sheets: tuple[Grid, ...] = ()
    #: Set more tightly and without numbered captions, to fit one page.
    compact: bool = False

    @property
    def figures(self) -> list[Figure]:
        return [each for block in self.blocks if isinstance(block, Illustration) for each in block.figures]


def legible(text: str) -> str:
    """Return text with a space for each character that a page cannot hold."""
    return _DISRUPTIVE.sub(" ", UNWRITABLE.sub(" ", text))


def sheets_of(blocks: Sequence[Block]) -> tuple[Grid, ...]:
    """Return a short document as sheets: its words, then its tables and the numbers behind its figures."""
    words: list[list[Cell]] = []
    grids: list[Grid] = []
    for block in blocks:
        match block:
            case Heading(text):
                words.append([text, None])
            case Paragraph(text, lead):
                words.append([lead, text])
            case Form(fields):
                words += [[field.label, field.text] for field in fields]
            case Table(grid):
                grids.append(grid)
            case Illustration(figures):
                grids += [figure.numbers for figure in figures if figure.numbers]
    return (Grid("Report", ["Item", "Text"], words), *grids)
