"""Units of measurement, as they are written in cells, in headers and in rows of their own."""

import math
import re
from functools import lru_cache

_PREFIXES = {
    "f": -15,
    "p": -12,
    "n": -9,
    "μ": -6,
    "u": -6,
    "m": -3,
    "c": -2,
    "d": -1,
    "": 0,
    "k": 3,
    "M": 6,
    "G": 9,
}
_SCALED = r"mol|M|g|[Ll]|m|s|J|cal|eV|V|Pa|bar|Hz|W|S"
_PLAIN = r"%|‰|wt\.? ?%|mol ?%|[°º˚] ?[CF]?|deg ?[CF]?|K|Å|k?Da|pp[mbt]"
_PLAIN += (
    r"|h|hrs?|hours?|sec|mins?|days?|(?<= )d|atm|mmHg|[Tt]orr|psi|c?P|D|equiv\.?|eq\.?|rpm|bw|cSt|amu|mN"
)
_ONE = rf"(?:[{''.join(_PREFIXES)}]?(?:{_SCALED})|{_PLAIN})(?:\^?-?[123])?"
#: The pattern of a unit such as ``nM``, ``°C`` or ``kJ mol-1``, in text that has been through NFKC.
UNIT = rf"{_ONE}(?:[ /·.]{_ONE}){{0,3}}(?:/\({_ONE}[ ·.*]{_ONE}\))?"
#: Units that differ by more than a prefix, each with its base unit, and the scale and offset that lead there.
_IRREGULAR = {
    unit: way
    for units, way in {
        "K": ("K", 1, 0),
        "°C": ("K", 1, 273.15),
        "°F": ("K", 5 / 9, 459.67 * 5 / 9),
        "sec": ("s", 1, 0),
        "min mins": ("s", 60, 0),
        "h hr hrs hour hours": ("s", 3600, 0),
        "d day days": ("s", 86_400, 0),
        "eq eq. equiv equiv.": ("equiv", 1, 0),
        "Da": ("g/mol", 1, 0),
        "kDa": ("g/mol", 1000, 0),
    }.items()
    for unit in units.split()
}

_PREFIXED = re.compile(rf"([{''.join(_PREFIXES)}]?)((?:{_SCALED})(?:[ /·.].*)?)")
_IN_NAME = re.compile(rf"(?:[(\[_/]|, | in )({UNIT})[)\]]?$")
_HEADING = re.compile(
    rf"{UNIT}|[(\[].*[)\]]|\S{{1,8}}/\S{{1,12}}|log ?(10)?[ (].*|[-–—=:+]+|1|[AÅ]\^?[23]?|°?C"
    r"|(?i:units?:?|counts?|number|none|unitless|dimensionless|a\.?u\.?|debye|kelvin|celsius|degrees?"
    r"|hartree|percent)"
)


def is_unit(text: str) -> bool:
    """Tell whether a cell would be at home in a row of units."""
    return _HEADING.fullmatch(text) is not None


def unit_in(name: str) -> str:
    """Return the unit that ends a name such as ``IC50 (nM)``, or ""."""
    found = _IN_NAME.search(name)
    return found[1] if found else ""


def converted(value: float, unit: str, wanted: str) -> float:
    """Return a value in another unit, or NaN where there is no way from one to the other."""
    (base, scale, offset), (other, other_scale, other_offset) = _to_base(unit), _to_base(wanted)
    if base != other:
        return math.nan
    if (scale, offset) == (other_scale, other_offset):
        return value
    return float(f"{(value * scale + offset - other_offset) / other_scale:.12g}")


@lru_cache(maxsize=256)
def _to_base(unit: str) -> tuple[str, float, float]:
    unit = re.sub("(?<!mo)(?<!ca)l", "L", re.sub(r"(?:[°º˚]|deg) ?", "°", unit))
    if unit in _IRREGULAR:
        return _IRREGULAR[unit]
    found = _PREFIXED.fullmatch(unit)
    return (found[2], 10.0 ** _PREFIXES[found[1]], 0) if found else (unit, 1, 0)
