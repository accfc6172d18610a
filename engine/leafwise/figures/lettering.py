"""Measuring and fitting text without a font engine, so that every painter gets the same layout."""

import math
import re
import unicodedata
from functools import lru_cache

from leafwise.figures.marks import FONT_SIZE
from leafwise.tabular import UNWRITABLE

#: These share their letters' widths. A painter that has none of them sizes its font by `SAMPLE`.
FONTS = ("Arial", "Liberation Sans", "Helvetica", "Nimbus Sans")
SAMPLE = "Measured solubility (MolLogP), n = 1290"
LEADING = 1.2
#: How far the baseline lies below the middle of a capital, as a share of the size.
BASELINE = 0.36

_WIDTHS = {
    letter: width
    for letters, width in {
        "'ijl|": 0.222,
        " !,./:;I[\\]ft·": 0.278,
        '"()-`r{}*²³': 0.34,
        "Jcksvxyz^": 0.5,
        "#$0123456789?L_abdeghnopqu–≤≥": 0.556,
        "+<=>~FTZ−×": 0.6,
        "&ABEKPSVXY": 0.667,
        "CDHNRUw": 0.722,
        "GOQ": 0.778,
        "Mm%": 0.86,
        "@W…—": 1.0,
    }.items()
    for letter in letters
}


@lru_cache(maxsize=4096)
def _letter_width(letter: str) -> float:
    return _WIDTHS.get(letter) or (1.0 if unicodedata.east_asian_width(letter) in "WF" else 0.65)


def text_width(text: str, size: float = FONT_SIZE, bold: bool = False) -> float:
    return sum(map(_letter_width, text)) * size * (1.09 if bold else 1.0)


def wrap(text: str, width: float, size: float = FONT_SIZE, lines: int = 2, bold: bool = False) -> list[str]:
    """Break text into lines, between words where it can. A last line that is too long loses its middle."""
    rest = " ".join(UNWRITABLE.sub(" ", text).split())
    room = width / (size * (1.09 if bold else 1.0)) + 1e-6
    done: list[str] = []
    while len(done) < lines - 1 and (count := _fitting(rest, room)) < len(rest):
        breaks = [gap.end() for gap in re.finditer(r"(?<=.)(?= )|[_/;-]|,(?!\d{3})", rest[: count + 1])]
        humps = [hump.end() for hump in re.finditer(r"[a-z](?=[A-Z])", rest[: count + 1])]
        cuts = ([place for place in places if count * 0.4 <= place <= count] for places in (breaks, humps))
        cut = max(next(filter(None, cuts), [count or 1]))
        done.append(rest[:cut].rstrip())
        rest = rest[cut:].lstrip()
    if _fitting(rest, room) < len(rest):
        # Names that share a stem differ at their ends.
        head, tail = _fitting(rest, (room - 1) * 0.6), _fitting(rest[::-1], (room - 1) * 0.4)
        rest = f"{rest[:head].rstrip()}…{rest[len(rest) - tail :].lstrip()}"
    return [*done, rest] if rest else done


def elide(text: str, width: float, size: float = FONT_SIZE, bold: bool = False) -> str:
    return "".join(wrap(text, width, size, 1, bold))


def _fitting(text: str, room: float) -> int:
    """Return how many leading letters fit in ``room`` ems."""
    for count, letter in enumerate(text):
        room -= _letter_width(letter)
        if room < 0:
            return count
    return len(text)


def number(value: float, figures: int = 3, signed: bool = False) -> str:
    """Write a number to so many significant figures, keeping all its units, with a true minus sign."""
    if not math.isfinite(value):
        return "–"
    sign = "+" if signed and value else ""
    if value and not 1e-4 <= abs(value) < 1e6:
        text = re.sub(r"e\+?(-?)0*", r"e\1", f"{value:{sign}.{figures}g}")
    else:
        decimals = max(figures - 1 - math.floor(math.log10(abs(value))), 0) if value else 0
        text = f"{value + 0.0:{sign}.{decimals}f}"
    return text.replace("-", "−")


def percent(share: float) -> str:
    """Write a share, never rounding a few to none or nearly all to all."""
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def counted(count: int, noun: str = "compound") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
