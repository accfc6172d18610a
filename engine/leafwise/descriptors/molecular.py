"""The sets of descriptors that are computed from a molecule. RDKit's own keep RDKit's names."""

import math
import re
from collections.abc import Callable
from functools import cache

from rdkit import Chem
from rdkit.Chem import Descriptors, rdMolDescriptors

from leafwise.descriptors import mesogen
from leafwise.descriptors.batch import DescriptorSet
from leafwise.descriptors.fragments import SMARTS, count_fragments

COUNTED_ELEMENTS = ("C", "H", "N", "O", "S", "P", "F", "Cl", "Br", "I", "Si", "B")
_PROPERTIES = """
    MolWt MolLogP MolMR TPSA HeavyAtomCount NumHeteroatoms NumHDonors NumHAcceptors NHOHCount NOCount
    NumRotatableBonds FractionCSP3 RingCount NumAromaticRings NumAliphaticRings NumSaturatedRings
    NumAromaticCarbocycles NumAromaticHeterocycles NumAliphaticCarbocycles NumAliphaticHeterocycles
    NumSaturatedCarbocycles NumSaturatedHeterocycles NumSpiroAtoms NumBridgeheadAtoms
"""
_RDKIT: dict[str, Callable[[Chem.Mol], float]] = dict(Descriptors.descList)
_SIMPLE = {name: _RDKIT[name] for name in _PROPERTIES.split()}
_INTERPRETABLE = (
    *_SIMPLE,
    *(f"n{element}" for element in COUNTED_ELEMENTS),
    "NumOtherAtoms",
    "FormalCharge",
    "NumComponents",
    *SMARTS,
)
_FURTHER = {name: function for name, function in _RDKIT.items() if name not in _INTERPRETABLE}
_ELEMENT_COUNT = re.compile(r"([A-Z][a-z]*|\*)(\d*)")


@cache
def names_of(descriptor_set: DescriptorSet) -> tuple[str, ...]:
    if descriptor_set == "mesogen":
        return (*_INTERPRETABLE, *(f"{part}_{name}" for part in mesogen.PARTS for name in _INTERPRETABLE))
    return (*_INTERPRETABLE, *_FURTHER) if descriptor_set == "all" else _INTERPRETABLE


def describe_molecule(molecule: Chem.Mol, descriptor_set: DescriptorSet) -> list[float]:
    """Return the values of `names_of` the set. One that RDKit cannot compute is NaN."""
    values = _interpretable(molecule)
    if descriptor_set == "all":
        values += [_attempt(function, molecule) for function in _FURTHER.values()]
    elif descriptor_set == "mesogen":
        for atoms in mesogen.split(molecule):
            values += _interpretable(mesogen.cut_out(molecule, atoms)) if atoms else [0] * len(_INTERPRETABLE)
    return values


def _interpretable(molecule: Chem.Mol) -> list[float]:
    # The formula is some fifty times quicker than a Python loop over the atoms.
    formula = rdMolDescriptors.CalcMolFormula(molecule)
    elements = {symbol: int(count or 1) for symbol, count in _ELEMENT_COUNT.findall(formula)}
    counted = [elements.get(element, 0) for element in COUNTED_ELEMENTS]
    return [
        *(function(molecule) for function in _SIMPLE.values()),
        *counted,
        sum(elements.values()) - sum(counted) - elements.get("*", 0),
        Chem.GetFormalCharge(molecule),
        len(Chem.GetMolFrags(molecule)),
        *count_fragments(molecule, elements),
    ]


def _attempt(function: Callable[[Chem.Mol], float], molecule: Chem.Mol) -> float:
    try:
        return function(molecule)
    except (ArithmeticError, RuntimeError, ValueError):
        return math.nan
