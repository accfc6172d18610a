"""The sets of descriptors that are computed from a molecule. RDKit's own keep RDKit's names."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np
from rdkit import Chem
from rdkit.Chem import Descriptors, rdMolDescriptors

from leafwise.arrays import Floats
from leafwise.descriptors import conjugation, mesogen
from leafwise.descriptors.batch import DescriptorSet
from leafwise.descriptors.fragments import SMARTS, count_fragments
from leafwise.progress import SILENT, Progress

_Function: TypeAlias = Callable[[Chem.Mol], float]
_FAILURES = (ArithmeticError, RuntimeError, ValueError)

COUNTED_ELEMENTS = ("C", "H", "N", "O", "S", "P", "F", "Cl", "Br", "I", "Si", "B")
_PROPERTIES = """
    MolWt MolLogP MolMR TPSA HeavyAtomCount NumHeteroatoms NumHDonors NumHAcceptors NHOHCount NOCount
    NumRotatableBonds FractionCSP3 RingCount NumAromaticRings NumAliphaticRings NumSaturatedRings
    NumAromaticCarbocycles NumAromaticHeterocycles NumAliphaticCarbocycles NumAliphaticHeterocycles
    NumSaturatedCarbocycles NumSaturatedHeterocycles NumSpiroAtoms NumBridgeheadAtoms
"""
_RDKIT: dict[str, _Function] = dict(Descriptors.descList)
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
_ELEMENT_COUNT = re.compile(r"([A-Z][a-z]*)(\d*)")


@cache
def names_of(descriptor_set: DescriptorSet) -> tuple[str, ...]:
    if descriptor_set == "mesogen":
        return (*_INTERPRETABLE, *(f"{part}_{name}" for part in mesogen.PARTS for name in _INTERPRETABLE))
    if descriptor_set == "dye":
        return (*_INTERPRETABLE, *conjugation.NAMES)
    return (*_INTERPRETABLE, *_FURTHER) if descriptor_set == "all" else _INTERPRETABLE


def describe_molecules(
    molecules: Sequence[Chem.Mol], descriptor_set: DescriptorSet, progress: Progress = SILENT
) -> Floats:
    """Return the values of `names_of` the set, with NaN for one that RDKit cannot compute.

    Each descriptor is computed for all the molecules before the next. Its code and patterns then stay in the
    processor's cache, which is quicker than going molecule by molecule.
    """
    blocks = [_interpretable(molecules, progress)]
    if descriptor_set == "all":
        blocks.append(_apply(_FURTHER.values(), molecules, progress))
    elif descriptor_set == "dye":
        blocks.append(np.array([conjugation.describe(molecule) for molecule in molecules]))
    elif descriptor_set == "mesogen":
        for part in zip(*map(mesogen.split, molecules), strict=True):
            blocks.append(np.zeros_like(blocks[0]))
            if rows := [row for row, atoms in enumerate(part) if atoms]:
                pieces = [mesogen.cut_out(molecules[row], part[row]) for row in rows]
                blocks[-1][rows] = _interpretable(pieces, progress)
    return np.hstack(blocks)


def _interpretable(molecules: Sequence[Chem.Mol], progress: Progress) -> Floats:
    elements = [_count_elements(molecule) for molecule in molecules]
    counted = np.array([[found.get(element, 0) for element in COUNTED_ELEMENTS] for found in elements])
    return np.column_stack(
        [
            _apply(_SIMPLE.values(), molecules, progress),
            counted,
            [sum(found.values()) for found in elements] - counted.sum(axis=1),
            [Chem.GetFormalCharge(molecule) for molecule in molecules],
            [len(Chem.GetMolFrags(molecule)) for molecule in molecules],
            count_fragments(molecules, elements),
        ]
    )


def _count_elements(molecule: Chem.Mol) -> dict[str, int]:
    """Go by the formula, which is far quicker than a Python loop over the atoms."""
    formula = rdMolDescriptors.CalcMolFormula(molecule)
    return {symbol: int(count or 1) for symbol, count in _ELEMENT_COUNT.findall(formula)}


def _apply(functions: Iterable[_Function], molecules: Sequence[Chem.Mol], progress: Progress) -> Floats:
    columns = []
    for function in functions:
        progress.check()
        try:
            columns.append(list(map(function, molecules)))
        except _FAILURES:
            columns.append([_attempt(function, molecule) for molecule in molecules])
    return np.array(columns, float).T


def _attempt(function: _Function, molecule: Chem.Mol) -> float:
    try:
        return function(molecule)
    except _FAILURES:
        return math.nan
