"""Single cells: their text, and the spellings of "missing"."""

import datetime
import re
import unicodedata
from typing import Any

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]")
_ERROR = (
    r"#[a-zа-я/0 .¡¿_]{2,20}[!?]|#(n/?[advb]|nv|н/д|puuttuu|saknas)|#{3,}|err:\d+|[-+]?1\.#(inf|ind|qnan)0*"
    r"|[-+−]?(inf|infinity|∞)|-?nan|<na>|\\n"
)
_ABSENT = (
    r"n[./ ]?[ad]\.?|n[./][trmc]\.?|null|missing|unkn?own|no data|\?+|\.+|[-–—−‐―]+|/"
    r"|not[ _](available|applicable|determined|measured|tested|reported|given|known)"
)
_MISSING = re.compile(f"{_ERROR}|{_ABSENT}", re.IGNORECASE)
#: These may be labels, so they are missing only among numbers. The last are descriptor programs' complaints.
_MISSING_NUMBER = re.compile(
    r"none|nil|nt|nr|nm|nc|tbd|k\. ?a\.|n\. ?b\.|\*+|_+"
    r"|.*(error|exception|failed|invalid value|divi(de|sion) by zero|missing 3d|out of (range|bounds)"
    r"|empty sequence|zero-size array|multiple fragments|timed? ?out|mordred\.).*",
    re.IGNORECASE,
)


def text_of(cell: Any) -> str:
    """Return any cell as one line of text, without stray spaces or invisible characters."""
    if isinstance(cell, str):
        if not (cell.isascii() and cell.isprintable()):
            cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
        if cell.startswith('="') and cell.endswith('"'):
            cell = cell[2:-1]  # How exports keep Excel from turning a CAS number into a date.
        return " ".join(cell.split())
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return f"{cell + 0.0:.15g}" if float(f"{cell:.15g}") == cell else repr(cell)
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    # A spreadsheet's error, such as #DIV/0!, has its text as its value.
    return "" if cell is None else str(getattr(cell, "value", cell))


def is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and (not cell or cell.isspace())


def means_missing(text: str) -> bool:
    """Tell whether a text says "no value" in a column of any kind."""
    return _MISSING.fullmatch(text) is not None


def means_no_number(text: str) -> bool:
    """Tell whether a text says "no value" in a column of numbers."""
    return means_missing(text) or _MISSING_NUMBER.fullmatch(text[:300]) is not None
