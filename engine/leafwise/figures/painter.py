"""Painting laid-out pages into files with matplotlib."""

import io
import threading
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.figure import Figure as Canvas
from matplotlib.image import BboxImage
from matplotlib.lines import Line2D
from matplotlib.patches import FancyBboxPatch
from matplotlib.text import Text as Lettering
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox
from PIL import Image

from leafwise.figures.geometry import thinned
from leafwise.figures.lettering import BASELINE, FONTS, SAMPLE, text_width
from leafwise.figures.marks import Box, Drawing, Line, Mark, Picture, Points, Text
from leafwise.figures.palette import LIGHT

#: For the letters that the main font lacks: symbols, then Japanese, Chinese and Korean on each system.
_FALLBACKS = (
    *("DejaVu Sans", "Yu Gothic", "Meiryo", "MS Gothic", "Microsoft YaHei", "Malgun Gothic"),
    *("Hiragino Sans", "Arial Unicode MS", "Noto Sans CJK JP", "IPAGothic", "Droid Sans Fallback"),
)
_EAST_ASIAN = "\u2e80"
_MARKERS = {"circle": "o", "triangle": "^", "square": "s"}
#: matplotlib's settings and fonts are shared by all threads.
_LOCK = threading.Lock()


def paint(pages: Sequence[Drawing], format: str, dpi: float) -> bytes:
    """Return a file's content. Only a PDF holds more than one page."""
    output = io.BytesIO()
    # Text stays text, and the same figure gives the same bytes.
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "leafwise"}
    # Journals ask for TrueType (42), but matplotlib mislabels the East Asian fonts that are not TrueType.
    letters = "".join(mark.text for page in pages for mark in page.marks if isinstance(mark, Text))
    settings["pdf.fonttype"] = 3 if max(letters, default="") >= _EAST_ASIAN else 42
    with _LOCK, matplotlib.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        if format == "pdf":
            from matplotlib.backends.backend_pdf import PdfPages

            with PdfPages(output, metadata={"Creator": "Leafwise", "CreationDate": None}) as document:
                for page in pages:
                    document.savefig(_canvas(page, dpi), dpi=dpi)
        elif format == "svg":
            _canvas(pages[0], dpi).savefig(output, format="svg", dpi=dpi, metadata={"Date": None})
            # Another computer may have another of the fonts that share these widths.
            families = ", ".join(f"'{family}'" for family in FONTS)
            return output.getvalue().replace(b"; font-family: ", f"; font-family: {families}, ".encode())
        else:
            from matplotlib.backends.backend_agg import FigureCanvasAgg

            pixels, size = FigureCanvasAgg(_canvas(pages[0], dpi)).print_to_buffer()
            options = {"compression": "tiff_lzw"} if format == "tiff" else {"compress_level": 3}
            Image.frombytes("RGBA", size, pixels).convert("RGB").save(
                output, format, dpi=(dpi, dpi), **options
            )
    return output.getvalue()


@cache
def _fonts() -> tuple[list[str], float]:
    """Return the installed families, and the factor that makes the first no wider than the layout expects."""
    installed = set(font_manager.get_font_names())
    families = [family for family in FONTS if family in installed][:1]
    families += [family for family in _FALLBACKS if family in installed]
    font = font_manager.FontProperties(family=families[:1], size=100)
    measured = text_to_path.get_text_width_height_descent(SAMPLE, font, ismath=False)[0]
    return families, min(round(text_width(SAMPLE, 100) / measured, 2), 1.0)


def _canvas(page: Drawing, dpi: float) -> Canvas:
    canvas = Canvas((page.width / 72, page.height / 72), dpi, facecolor=LIGHT["paper"])
    to_canvas = Affine2D().scale(1 / page.width, -1 / page.height).translate(0, 1) + canvas.transFigure
    for mark in page.marks:
        artist = _picture(mark, to_canvas, dpi) if isinstance(mark, Picture) else _artist(mark)
        if artist is not None:
            if not isinstance(mark, Picture):
                artist.set_transform(to_canvas)
            artist.set_zorder(1)
            canvas.add_artist(artist)
    return canvas


def _artist(mark: Mark) -> Artist | None:
    match mark:
        case Points():
            points = thinned(mark)
            dots = Line2D(points.x, points.y, linestyle="", color=LIGHT[mark.colour], alpha=mark.opacity)
            dots.set(marker=_MARKERS[mark.shape], markersize=mark.size, markeredgewidth=0, snap=False)
            return dots
        case Line():
            line = Line2D(mark.x, mark.y, linewidth=mark.width, color=LIGHT[mark.colour], alpha=mark.opacity)
            line.set(linestyle=(0, (4, 2.5)) if mark.dashed else "-", solid_capstyle="round")
            return line
        case Box() if mark.fill or mark.edge:
            return FancyBboxPatch(
                (mark.x0, mark.y0),
                mark.x1 - mark.x0,
                mark.y1 - mark.y0,
                f"round,pad=0,rounding_size={mark.radius}" if mark.radius else "square,pad=0",
                facecolor=(LIGHT[mark.fill], mark.opacity) if mark.fill else "none",
                edgecolor=LIGHT[mark.edge or "none"],
                linewidth=mark.edge_width if mark.edge else 0,
            )
        case Text():
            families, factor = _fonts()
            drop = BASELINE * mark.size * factor
            return Lettering(
                mark.x + (drop if mark.upright else 0),
                mark.y + (0 if mark.upright else drop),
                mark.text,
                color=LIGHT[mark.colour],
                family=families,
                size=mark.size * factor,
                weight="bold" if mark.bold else "normal",
                horizontalalignment="center" if mark.align == "centre" else mark.align,
                rotation=90 if mark.upright else 0,
                rotation_mode="anchor",
                parse_math=False,
                usetex=False,
            )
    return None


def _picture(mark: Picture, to_canvas: Transform, dpi: float) -> Artist | None:
    from leafwise.descriptors.depiction import depict

    width, height = (round(side * dpi / 72) for side in (mark.x1 - mark.x0, mark.y1 - mark.y0))
    png = depict(mark.smiles, width, height, highlight=mark.highlight, mesogen=mark.mesogen)
    if png is None:
        return None
    image = BboxImage(TransformedBbox(Bbox([[mark.x0, mark.y0], [mark.x1, mark.y1]]), to_canvas))
    image.set_data(np.asarray(Image.open(io.BytesIO(png)).convert("RGBA")))
    return image
