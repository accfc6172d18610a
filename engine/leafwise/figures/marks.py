"""What a figure is made of: panels, and five kinds of mark.

A panel's marks are placed in its data's units; `layout.lay_out` turns them into the same marks on a page.
Sizes are always in points (1/72 inch). A colour is a name in `palette.Theme`, "#rrggbb", or two of those
with "|" between them: for light and for dark paper.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from leafwise.arrays import Floats, Ints, Texts
from leafwise.tabular import Grid
from leafwise.validation.run import Part

POINTS_PER_MM = 72 / 25.4
#: The widths of one and two columns of a journal.
ONE_COLUMN_MM = 85.0
TWO_COLUMNS_MM = 170.0
FONT_SIZE = 8.0
SMALL_FONT = 7.0


@dataclass(frozen=True, eq=False)
class Compounds:
    """What the ``rows`` of a mark index. Training and validation share their rows."""

    part: Part
    names: Texts
    structures: Texts
    #: Whether the structures are SMILES.
    drawable: bool = False


@dataclass(frozen=True, eq=False)
class Target:
    """What a box stands for, when it is hovered or clicked."""

    tip: str = ""
    rows: Ints | None = None
    part: Part = "training"
    node: int | None = None
    descriptor: int | None = None
    #: The names of the descriptors whose meanings belong in the tip.
    explains: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats
    y: Floats
    colour: str = "blue"
    size: float = 3.5
    opacity: float = 1.0
    shape: Literal["circle", "triangle", "square"] = "circle"
    rows: Ints | None = None
    compounds: Compounds | None = None


@dataclass(frozen=True, eq=False)
class Line:
    """Joins its points; NaN lifts the pen. A solid line has round ends."""

    x: Floats
    y: Floats
    colour: str = "ink"
    width: float = 0.8
    dashed: bool = False
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Box:
    """A bar, a cell or a frame. With neither fill nor edge it is only something to point at."""

    x0: float
    y0: float
    x1: float
    y1: float
    fill: str | None = None
    edge: str | None = None
    edge_width: float = 0.6
    radius: float = 0.0
    opacity: float = 1.0
    target: Target | None = None
    #: In a panel, lines that are written in the middle as far as there is room.
    label: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Text:
    """One line of plain text, centred on ``y``."""

    x: float
    y: float
    text: str
    size: float = FONT_SIZE
    colour: str = "ink"
    align: Literal["left", "centre", "right"] = "centre"
    bold: bool = False
    #: Reads from the bottom up.
    upright: bool = False
    #: A shift on the page, rightwards and downwards.
    offset: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Picture:
    """A structure, which the painter has drawn at the resolution that it needs."""

    x0: float
    y0: float
    x1: float
    y1: float
    smiles: str
    #: The descriptor whose atoms are marked.
    highlight: str = ""
    #: Whether a liquid crystal's mesogen and wings are marked.
    mesogen: bool = False


Mark: TypeAlias = Points | Line | Box | Text | Picture


@dataclass(frozen=True, eq=False)
class Axis:
    """Numbers from ``low`` to ``high``, or categories centred on 0, 1, 2…, from the left or the top."""

    label: str = ""
    low: float = 0.0
    high: float = 1.0
    categories: tuple[str, ...] = ()
    #: One for each category, or none.
    targets: tuple[Target, ...] = ()
    #: Those of a "percent" or a "chance" stop at 0 and 1.
    ticks: Literal["numbers", "counts", "percent", "chance", "none"] = "numbers"


@dataclass(frozen=True, eq=False)
class Panel:
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    title: str = ""
    #: Short phrases under the title, such as "R² = 0.89".
    notes: tuple[str, ...] = ()
    #: Height over width of the plotting area, where the categories do not settle it.
    aspect: float = 0.65
    #: Keeps its aspect on the screen too.
    rigid: bool = False
    #: Whether the axes are drawn as lines.
    framed: bool = True
    target: Target | None = None


@dataclass(frozen=True)
class Key:
    """One entry of a legend."""

    label: str
    colour: str
    shape: Literal["box", "circle", "triangle", "square", "line", "dashes"] = "box"


@dataclass(frozen=True, eq=False)
class Drawing:
    """Marks on a page, in points from its top left corner."""

    width: float
    height: float
    marks: tuple[Mark, ...]


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    #: They flow into as many columns as the width allows.
    panels: tuple[Panel, ...] = ()
    #: A sentence or two for a report, which say how to read the figure.
    caption: str = ""
    numbers: Grid | None = None
    legend: tuple[Key | Drawing, ...] = ()
    #: The width that suits it on paper.
    width_mm: float = ONE_COLUMN_MM
    #: Parts with no axes, such as a tree or a structure. They flow like words, and are scaled as a whole.
    drawings: tuple[Drawing, ...] = ()

    @property
    def axis_labels(self) -> tuple[str, str] | None:
        """The labels of the x and y axes; None if it has no axes."""
        return (self.panels[0].x.label, self.panels[0].y.label) if self.panels else None

    def reworded(self, title: str | None = None, x: str | None = None, y: str | None = None) -> Figure:
        """Return the figure with another title or other axis labels. "" leaves one out."""

        def relabelled(axis: Axis, label: str | None) -> Axis:
            return axis if label is None else replace(axis, label=label)

        panels = tuple(
            replace(each, x=relabelled(each.x, x), y=relabelled(each.y, y)) for each in self.panels
        )
        return replace(self, title=self.title if title is None else title, panels=panels)
