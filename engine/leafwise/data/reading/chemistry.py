"""Telling columns of SMILES and formulas from names and labels that happen to parse."""

import re
from collections import Counter
from collections.abc import Collection

from leafwise.data.headings import words
from leafwise.descriptors.formula import parse_formula

_BRACKET_ATOM = r"\[\d*(?:[A-Za-z][a-z]?|\*)[@A-Z0-9+\-:]*\]"
_ATOM = rf"{_BRACKET_ATOM}|Cl|Br|[BCNOPSFIbcnops*]"
_SMILES = re.compile(rf"((?:{_ATOM})(?:{_ATOM}|[-=#$:/\\.()\d%]|->|<-)*)(?: \|.*\|)?")
_CODE = re.compile(r"[A-Za-z]+[-.]?\d+|\*+")
_RING_LABEL = re.compile(rf"{_BRACKET_ATOM}|(%\d\d|\d)")
_SURELY_SMILES = re.compile(r"[(=#\[]|CC[A-Z]|[A-Z]CC|\d[A-Za-z]{2}")
_SMILES_NAME = re.compile(r"((canonical|isomeric|input|parent) )?(smiles?|smi)")
_MOLECULE_NAME = re.compile(r"\b(structures?|mol|molecule|solvent|solute|monomer)\b")
_FORMULA_NAME = re.compile(r"formula|formel|formule|composition|stoichiometry|^mf$|化学式|組成式|分子式")
_FORMULA_START = re.compile(r"[(\[{]*[A-Z]")
#: Two elements, and an amount or a small letter between them: unlike the codes NO, B12 and PCB28.
_SURELY_FORMULA = re.compile(r"[A-Z][a-z]?[\d.₀-₉]+[(\[]?[A-Z]|[A-Z][a-z][(\[]?[A-Z]|[A-Z]{2}[a-z]|\)\d")
_SAMPLE = 200


def is_smiles(text: str) -> bool:
    """Tell whether a text follows the grammar of SMILES. Its valences may still be wrong."""
    found = _SMILES.fullmatch(text) if len(text) < 20_000 else None
    if found is None or text.count("(") != text.count(")") or _CODE.fullmatch(text):
        return False
    rings = Counter(filter(None, _RING_LABEL.findall(found[1])))
    is_aromatic = re.search("[bcnops]", _RING_LABEL.sub("", found[1]))
    return all(count % 2 == 0 for count in rings.values()) and bool(rings or not is_aromatic)


def is_formula(text: str) -> bool:
    if not _FORMULA_START.match(text):
        return False
    try:
        parse_formula(text)
    except ValueError:
        return False
    return True


def holds_smiles(name: str, distinct: Collection[str]) -> bool:
    """Judge a column by its name and its distinct texts, of which some may be faulty."""
    name, sample = words(name), _sample(distinct)
    if _SMILES_NAME.fullmatch(name):
        return True
    valid = [text for text in sample if is_smiles(text)]
    if "smiles" in name:
        return len(valid) >= 0.3 * len(sample)
    if len(valid) < 0.5 * len(sample):
        return False
    sure = sum(_SURELY_SMILES.search(text) is not None for text in valid)
    if _FORMULA_NAME.search(name) and all(map(is_formula, valid)):
        return False
    return sure >= 0.25 * len(sample) or (len(valid) == len(sample) and bool(_MOLECULE_NAME.search(name)))


def holds_formulas(name: str, distinct: Collection[str], filled: int) -> bool:
    """A few formulas that recur, such as the bases of some reactions, are labels unless named otherwise."""
    sample = _sample(distinct)
    if _FORMULA_NAME.search(name.lower()):
        return sum(map(is_formula, sample)) >= 0.5 * len(sample)
    if len(distinct) <= min(12, filled / 3):
        return False
    sure = [text for text in sample if _SURELY_FORMULA.search(text) and is_formula(text)]
    return len(sure) >= 0.4 * len(sample) and sum(map(is_formula, sample)) >= 0.7 * len(sample)


def _sample(distinct: Collection[str]) -> list[str]:
    return list(distinct)[:: max(len(distinct) // _SAMPLE, 1)]
