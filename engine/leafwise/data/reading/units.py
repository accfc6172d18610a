"""Units of measurement, as they are written in cells, in headers and in rows of their own."""

import re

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
_PLAIN = r"%|‰|wt\.? ?%|mol ?%|[°º˚] ?[CF]?|deg ?[CF]?|K|Å|k?Da|pp[mbt]|h|hrs?|min|days?|atm|mmHg|[Tt]orr|psi|c?P|D"
_ONE = rf"(?:[{''.join(_PREFIXES)}]?(?:{_SCALED})|{_PLAIN})(?:\^?-?[123])?"
#: The pattern of a unit such as ``nM``, ``°C`` or ``kJ mol-1``, in text that has been through NFKC.
UNIT = rf"{_ONE}(?:[ /·.]{_ONE}){{0,3}}"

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


def power_between(unit: str, wanted: str) -> int | None:
    """Return the power of ten that turns ``unit`` into ``wanted``, if they differ only by a prefix."""
    unit, wanted = (re.sub(r"(?:[°º˚]|deg) ?", "°", it).replace("l", "L") for it in (unit, wanted))
    if unit == wanted:
        return 0
    one, other = (_PREFIXED.fullmatch(re.sub("(?<=mo|ca)L", "l", it)) for it in (unit, wanted))
    return _PREFIXES[one[1]] - _PREFIXES[other[1]] if one and other and one[2] == other[2] else None
