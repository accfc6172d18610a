"""Reading a chemical formula such as ``La1.85Sr0.15CuO4`` or ``Ca3(PO4)2·2H2O``."""

import math
import re
import unicodedata
from functools import cache

_LONGEST = 500
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_AMOUNT = r"[0-9]+/[0-9]+|[0-9]*[.,][0-9]+|[0-9]+(?:\.$)?"
_TOKEN = re.compile(rf"(?:([A-Z][a-z]?)|([)\]}}]))\s*({_AMOUNT})?\s*|([(\[{{])\s*")
_LEADING_AMOUNT = re.compile(rf"\s*({_AMOUNT})?\s*")
_JOINT = re.compile(r"[·•∙⋅・*]|\.(?=[A-Z(\[])")
# In CuSO4.5H2O the full stop stands for a raised dot. After a lone zero it is a decimal point.
_TYPED_HYDRATE = re.compile(r"(?<![^0-9]0)\.(?=(?:[0-9]+(?:[./][0-9]+)?)?\s*[HD]2O$)")
_PHASE = re.compile(r"^[α-ω]-| ?\((?:[slg]|aq|cr)\)$")
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_VULGAR_FRACTION = re.compile("([0-9]*)([¼-¾⅐-⅞])")


@cache
def atomic_weights() -> dict[str, float]:
    """Return the weight of every element by its symbol, with deuterium and tritium as D and T."""
    from rdkit.Chem import GetPeriodicTable

    elements = GetPeriodicTable()
    weights = {elements.GetElementSymbol(z): elements.GetAtomicWeight(z) for z in range(1, 119)}
    return weights | {"D": elements.GetMassForIsotope(1, 2), "T": elements.GetMassForIsotope(1, 3)}


def parse_formula(text: str) -> dict[str, float]:
    """Return the amount of each element, or raise ValueError with the reason."""
    if len(text) > _LONGEST:
        raise ValueError(f"it is longer than {_LONGEST} characters")
    text = _plain(_PHASE.sub("", text.strip()))
    total: dict[str, float] = {}
    for part in _JOINT.split(_TYPED_HYDRATE.sub("·", text, count=1)):
        leading = _LEADING_AMOUNT.match(part)
        assert leading is not None
        _add(total, _parse_part(part[leading.end() :]), _amount(leading[1]))
    total = {element: amount for element, amount in total.items() if amount}
    if not total:
        raise ValueError("every amount is zero")
    if not math.isfinite(sum(total.values())):
        raise ValueError("an amount is too large")
    return total


def _plain(text: str) -> str:
    if text.isascii():
        return text
    text = text.translate(_SUBSCRIPTS)
    text = _VULGAR_FRACTION.sub(lambda m: f"{float(m[1] or 0) + unicodedata.numeric(m[2]):.12f}", text)
    # Superscripts are charges or mass numbers, and must not be folded into amounts.
    return "".join(c if c in "⁰¹²³⁴⁵⁶⁷⁸⁹" else unicodedata.normalize("NFKC", c) for c in text)


def _parse_part(text: str) -> dict[str, float]:
    if not text:
        raise ValueError("an element is missing")
    groups: list[dict[str, float]] = [{}]
    awaited: list[str] = []
    position = 0
    while position < len(text):
        token = _TOKEN.match(text, position)
        if token is None:
            raise ValueError(f"“{text[position:]}” is neither an element nor an amount")
        element, closing, amount, opening = token.groups()
        if opening:
            groups.append({})
            awaited.append(_CLOSING[opening])
        elif closing:
            if not awaited or awaited.pop() != closing:
                raise ValueError("its brackets do not match")
            inner = groups.pop()
            _add(groups[-1], inner, _amount(amount))
        elif element in atomic_weights():
            _add(groups[-1], {element: 1.0}, _amount(amount))
        else:
            raise ValueError(f"“{element}” is not an element")
        position = token.end()
    if awaited:
        raise ValueError("its brackets do not match")
    return groups[0]


def _amount(text: str | None) -> float:
    above, _, below = (text or "1").replace(",", ".").partition("/")
    if below and not float(below):
        raise ValueError(f"“{text}” divides by zero")
    return float(above) / float(below or 1)


def _add(total: dict[str, float], more: dict[str, float], times: float) -> None:
    for element, amount in more.items():
        total[element] = total.get(element, 0.0) + amount * times
