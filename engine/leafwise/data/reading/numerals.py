"""The ways in which people write a number in a cell."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Literal, NamedTuple

from leafwise.data.reading.cells import means_no_number
from leafwise.data.reading.units import UNIT

Form = Literal["exact", "censored", "range", "annotated", "bracketed", "missing", "unreadable"]

_POWER = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_SIGNS = str.maketrans("−–—‐‑‒’´≤≥≦≧⩽⩾∼〜", "------''<><><>~~")
_DIGITS = r"(?:\d{1,3}(?:[ ']\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*\.?|[.,]\d+)"
_TIMES_TEN = r"(?:[eE][-+]?\d{1,3}|[dD][-+]\d{1,3}| ?[x×*·] ?10(?:\^[-+]?|[-+])\d{1,3})"
_NUMBER = rf"(?:[-+] ?)?{_DIGITS}{_TIMES_TEN}?"
_PLUS_MINUS = r"(?:±|\+/?-)"
#: A power of ten that a value shares with its error: (2.9 ± 0.1) × 10^-3, 2.9 ± 0.1 × 10^-3 or 2.9(1)e-3.
_SHARED_POWER = re.compile(
    rf"\(?(-?{_DIGITS})(?: ?{_PLUS_MINUS} ?{_DIGITS}(?:\)|(?= ?[x×*·]))|\(\d+\))({_TIMES_TEN})"
)
_BARE_POWER = re.compile(r"^([<>~=]* ?-?)10\^(?=[-+]?\d{1,3}(?![\d.,]))")
_CELL = re.compile(
    rf"'?(?:(?P<limit>[<>]{{1,2}} ?=?|=[<>]|(?i:above|below|over|under|(?:less|more|greater) than))"
    rf"|(?P<about>[~≈]|(?i:ca?\.|ca|circa|about|approx\.?|approximately))|=)? ?(?P<value>{_NUMBER})"
    rf"(?: ?(?:-|~|to|\.\.\.?) ?(?P<upper>{_NUMBER})|(?P<minus>-)|(?P<error> ?{_PLUS_MINUS} ?{_NUMBER}))?"
    rf"(?: ?(?P<unit>{UNIT})(?P<late_error> ?{_PLUS_MINUS} ?{_NUMBER}(?: ?{UNIT})?)?)?"
    r"(?P<remark> ?(?:\([^()]*\)|\[[^\[\]]*\]|[*†‡]+|dec(?:omp)?\.?)"
    r"|(?:(?<=\.\d)|(?<=\.\d\d)|(?<=\.\d{3})) ?[a-f])?"
)
_BRACKETED = re.compile(rf"[(\[]{_NUMBER}[)\]]")
_EXPONENT = re.compile(r"[dD]|[x×*·]10\^?")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:(?:\{mark}\d\d)*\{mark}\d{{3}})+(?:\{other}\d*)?")
    for mark, other in (".,", ",.")
}
#: For each mark: a number that shows it to be the decimal mark, and one in which it could mark thousands.
_SURE = {
    mark: re.compile(
        rf"(?<![\d.,])(?:(?:0\d*|\d{{4,}}|[\d{other}]+\{other}\d{{3}})?\{mark}\d+"
        rf"|\d+\{mark}(?:\d\d?|\d{{4,}}|\d{{3}}(?=[eE]))|\d{{1,3}}(?:\{other}\d{{3}}){{2,}})(?![\d.,])"
    )
    for mark, other in (".,", ",.")
}
_DOUBTFUL = {mark: re.compile(rf"(?<![\d.,])[1-9]\d{{0,2}}\{mark}\d{{3}}(?![\d.,eE])") for mark in ".,"}


class Numeral(NamedTuple):
    form: Form
    value: float = math.nan
    unit: str = ""


def read_numeral(text: str, thousands: str = "") -> Numeral:
    """Read one cell. ``thousands`` is the mark, if any, that makes 1,234 or 1.234 a whole number."""
    plain = plain_signs(text)
    cell = _CELL.fullmatch(_own_power(plain)) if len(plain) < 400 else None
    if cell is None:
        form: Form = "bracketed" if _BRACKETED.fullmatch(plain[:400]) else "unreadable"
        return Numeral("missing" if means_no_number(text) else form)
    value, form = _value(cell["value"], thousands), "exact"
    if cell["minus"]:
        value = -value if value >= 0 else math.nan
    if cell["upper"]:
        value, form = _middle(value, cell["value"], cell["upper"], thousands), "range"
    elif cell["limit"]:
        form = "censored"
    elif cell["about"] or cell["error"] or cell["late_error"] or cell["remark"]:
        form = "annotated"
    return Numeral(form, value, cell["unit"] or "") if math.isfinite(value) else Numeral("unreadable")


def plain_signs(text: str) -> str:
    """Return a text with typographic signs, raised powers and full-width digits as on a keyboard."""
    if text.isascii():
        return text
    raised = _POWER.sub(r"^\g<0>", text.replace("º", "°").replace("˚", "°").translate(_SIGNS))
    return unicodedata.normalize("NFKC", raised).translate(_SIGNS)


def shows_decimal(mark: str, text: str) -> bool:
    """Tell whether a number in ``text`` can be read only with this decimal mark."""
    return _SURE[mark].search(text) is not None


def doubtful(mark: str, texts: Sequence[str]) -> list[int]:
    """Return the positions of numbers such as 1,234, whose mark could be either kind."""
    search = _DOUBTFUL[mark].search
    return [place for place, text in enumerate(texts) if mark in text and search(text)]


def _own_power(text: str) -> str:
    """Return the text with any power of ten straight after the digits of its value."""
    if shared := _SHARED_POWER.match(text):
        return f"{shared[1]}{shared[2]}±0{text[shared.end() :]}"
    return _BARE_POWER.sub(r"\g<1>1e", text)


def _value(text: str, thousands: str) -> float:
    digits, _, power = _EXPONENT.sub("e", text.replace(" ", "").replace("'", "")).lower().partition("e")
    for mark, other in (".,", ",."):
        is_grouping = (mark == thousands and not power) or other in digits or digits.count(mark) > 1
        if is_grouping and _GROUPED[mark].fullmatch(digits):
            digits = digits.replace(mark, "")
            break
    try:
        return float(f"{digits.replace(',', '.')}e{power or 0}")
    except ValueError:
        return math.nan


def _middle(low: float, lower: str, upper: str, thousands: str) -> float:
    high = _value(upper, thousands)
    if high < low and lower.isdigit() and upper.isdigit() and len(upper) < len(lower) <= 3:
        high = float(lower[: -len(upper)] + upper)  # A melting point of 123-5 is 123 to 125.
    return (low + high) / 2 if low <= high else math.nan
