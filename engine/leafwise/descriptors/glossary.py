"""A one-sentence meaning for each descriptor that we compute, and for the biodegradation set's."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from leafwise.descriptors.composition import FRACTION, TIMES

_PARTS = {
    "mesogen": "In the mesogen (the rings and their linkers)",
    "wing1": "In wing1 (the longer end chain)",
    "wing2": "In wing2 (the shorter end chain)",
}
_SYMBOL = "([A-Z][a-z]?)"


def meaning(name: str) -> str:
    """Return what a descriptor means, or "" if it is not one that we know."""
    if sentence := _plain_meaning(name):
        return sentence
    base, column = without_column(name)
    sentence = _plain_meaning(base)
    return sentence and f"{sentence[:-1]}, for the structure in “{column}”."


def without_column(name: str) -> tuple[str, str]:
    """Split "MolWt (Solvent)" into the descriptor and the structure column that it was computed from."""
    base, _, column = name.partition(" (")
    return (base, column[:-1]) if column.endswith(")") else (name, "")


def _plain_meaning(name: str) -> str:
    glossary = _glossary()
    if name in glossary["names"]:
        return glossary["names"][name]
    if (numbered := re.fullmatch(r"(\D+)(\d+)(\D?)", name)) and (
        family := glossary["families"].get(f"{numbered[1]}#{numbered[3]}")
    ):
        return family.replace("#", numbered[2])
    if element := re.fullmatch(_SYMBOL + FRACTION, name):
        return f"The share of the formula's atoms that are {element[1]}."
    if pair := re.fullmatch(_SYMBOL + TIMES + _SYMBOL, name):
        return (
            f"The product of the atomic fractions of {pair[1]} and {pair[2]}: zero unless both are present."
        )
    part, _, rest = name.partition("_")
    if part in _PARTS and (sentence := glossary["names"].get(rest)):
        return f"{_PARTS[part]}: {sentence[0].lower()}{sentence[1:]}"
    return ""


@cache
def _glossary() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("leafwise_resources").joinpath("glossary.toml").read_text(encoding="utf-8"))
