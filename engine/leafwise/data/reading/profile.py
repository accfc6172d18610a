"""What the first rows show of each column, by which any row can be told to be data or not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median_low
from typing import Literal

from leafwise.data.reading.cells import means_missing, text_of
from leafwise.data.reading.chemistry import holds_smiles, is_smiles
from leafwise.data.reading.numerals import read_numeral
from leafwise.data.reading.sheet import Row

#: The rows in which the header is looked for.
HEAD = 120
#: Enough columns to judge a row by.
_WIDEST = 60
_COMMENT = re.compile(r"#|//|```|%\s")
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?")
Shape = Literal["blank", "number", "word"]


@dataclass(frozen=True)
class Profile:
    """The positions of the columns that hold numbers, and of those that hold SMILES."""

    numbers: tuple[int, ...]
    smiles: tuple[int, ...]

    @property
    def typed(self) -> tuple[int, ...]:
        return self.numbers + self.smiles

    def tally(self, row: Row) -> tuple[int, int]:
        """Return how many of the row's cells suit their column, and how many do not. Blanks do neither."""
        fits = [shape == "number" for at in self.numbers if (shape := shape_of(text_at(row, at))) != "blank"]
        fits += [is_smiles(text) for at in self.smiles if shape_of(text := text_at(row, at)) != "blank"]
        return sum(fits), len(fits) - sum(fits)


def profile_of(rows: Sequence[Row], all_data: bool = False) -> Profile:
    """Unless the rows are ``all_data``, what stands above the first values may be a title or a header."""
    width = max(map(len, rows), default=0)
    positions = range(width) if width <= _WIDEST else (*range(_WIDEST - 5), *range(width - 5, width))
    numbers, smiles = {}, {}
    for at in positions:
        texts = {
            place: text for place, row in enumerate(rows) if shape_of(text := text_at(row, at)) != "blank"
        }
        if _mostly(flags := {place: shape_of(text) == "number" for place, text in texts.items()}):
            numbers[at] = flags
        elif _mostly(flags := {place: is_smiles(text) for place, text in texts.items()}):
            is_sure = "smiles" in map(str.lower, texts.values())
            if is_sure or holds_smiles("", [text for place, text in texts.items() if flags[place]]):
                smiles[at] = flags
    firsts = [_first(flags) for flags in (*numbers.values(), *smiles.values())]
    start = 0 if all_data or not firsts else median_low(firsts) + 1
    return Profile(*(tuple(at for at in kind if _mostly(kind[at], start)) for kind in (numbers, smiles)))


@lru_cache(maxsize=4096)
def shape_of(text: str) -> Shape:
    if _PLAIN_NUMBER.fullmatch(text):
        return "number"
    if not text or means_missing(text):
        return "blank"
    return "word" if read_numeral(text).form in ("unreadable", "missing") else "number"


def text_at(row: Row, position: int) -> str:
    return text_of(row[position]) if position < len(row) else ""


def filled_texts(row: Row) -> list[str]:
    return [text for text in map(text_of, row) if text]


def is_comment(row: Row) -> bool:
    first = text_at(row, 0)
    return bool(_COMMENT.match(first)) and not means_missing(first)


def _first(flags: dict[int, bool]) -> int:
    return next(place for place, flag in flags.items() if flag)


def _mostly(flags: dict[int, bool], start: int | None = None) -> bool:
    """Tell whether most rows are flagged, from the first that is, or from ``start`` if that is earlier."""
    if not any(flags.values()):
        return False
    first = _first(flags) if start is None else min(start, _first(flags))
    return sum(flags.values()) > 0.5 * sum(place >= first for place in flags)
