"""Reading a SMILES, and deciding when two of them are the same compound."""

import re
from functools import cache

from rdkit import Chem, rdBase
from rdkit.Chem.MolStandardize import rdMolStandardize

#: Several of RDKit's algorithms take time or stack in proportion to a power of the size.
MOST_ATOMS = 1000
_LONGEST = 20 * MOST_ATOMS

_PARSING = Chem.SmilesParserParams()
_PARSING.parseName = False  # Or "CC O" would be read as ethane, named O.
_PROTONATED = re.compile(r"H\d?\+")

#: In their neutral forms: acids and metals that form salts, and solvents of crystallisation.
_COUNTER_IONS = """
    F Cl Br I N O [H+] [Li+] [Na+] [K+] [Rb+] [Cs+] [Ag+] [Mg+2] [Ca+2] [Sr+2] [Ba+2] [Zn+2] [Al+3] [NH4+]
    [Li] [Na] [K] [Ca] [Mg] [Zn] [NaH] [KH] [LiH] CO CCO O[N+](=O)[O-] OS(=O)(=O)O OP(=O)(O)O OCl(=O)(=O)=O
    CS(=O)(=O)O Cc1ccc(cc1)S(=O)(=O)O OS(=O)(=O)c1ccccc1 OC=O CC(=O)O OC(=O)C(F)(F)F OC(=O)C(=O)O CC(O)C(=O)O
    OC(=O)C=CC(=O)O OC(=O)CCC(=O)O OC(=O)C(O)C(O)C(=O)O OC(=O)CC(O)C(=O)O OC(=O)CC(O)(CC(=O)O)C(=O)O
"""


def read_smiles(text: str) -> Chem.Mol:
    """Return the molecule, or raise ValueError with the reason."""
    if len(text) > _LONGEST:
        raise ValueError(f"it is longer than {_LONGEST:,} characters")
    if not (text.isascii() and text.isprintable()):
        raise ValueError("it holds a character that SMILES does not use")
    with rdBase.BlockLogs():
        if len(text) > MOST_ATOMS:
            rough = Chem.MolFromSmiles(text, sanitize=False)
            if rough is not None and rough.GetNumAtoms() > MOST_ATOMS:
                raise ValueError(f"it has more than {MOST_ATOMS:,} atoms")
        molecule = Chem.MolFromSmiles(text, _PARSING)
        if molecule is None or not molecule.GetNumAtoms():
            raise ValueError(_fault(text))
    return molecule


def parent_of(molecule: Chem.Mol) -> Chem.Mol:
    """Return the neutral compound without common counter-ions and solvents.

    A salt made only of such parts, as sodium acetate is, keeps them all.
    """
    parts = [_neutral(part) for part in Chem.GetMolFrags(molecule, asMols=True)]
    kept = {key: part for part in parts if (key := _flat_smiles(part)) not in _counter_ions()}
    if not kept:
        return molecule
    parent, *others = kept.values()
    for other in others:
        parent = Chem.CombineMols(parent, other)
    Chem.SanitizeMol(parent)
    return parent


def identity(molecule: Chem.Mol) -> str:
    """Return a text that a compound shares with its stereoisomers, salts and charged forms."""
    flat = _flat_smiles(molecule)
    # A nitro group has charges, but none that a proton could cancel.
    if "." in flat or Chem.GetFormalCharge(molecule) or _PROTONATED.search(flat):
        return _flat_smiles(parent_of(molecule))
    return flat


def scaffold(molecule: Chem.Mol) -> str:
    """Return the Bemis–Murcko scaffold: rings and the linkers between them. It is "" without rings."""
    core = Chem.MurckoDecompose(parent_of(molecule))
    core.UpdatePropertyCache(strict=False)
    Chem.FastFindRings(core)
    return _flat_smiles(core)


def _fault(text: str) -> str:
    rough = None if " " in text else Chem.MolFromSmiles(text, sanitize=False)
    if rough is None:
        if text.count("(") != text.count(")") or text.count("[") != text.count("]"):
            return "its brackets do not match"
        return "it breaks the rules of SMILES, for instance with an unknown symbol or an unclosed ring"
    try:
        problems = Chem.DetectChemistryProblems(rough)
    except RuntimeError:
        problems = ()
    for problem in problems:
        if problem.GetType() == "AtomValenceException":
            atom = rough.GetAtomWithIdx(problem.GetAtomIdx())
            return f"atom {atom.GetIdx() + 1} ({atom.GetSymbol()}) has too many bonds"
        return "its aromatic atoms cannot be given alternating bonds (is an [nH] missing?)"
    return "it is not a valid molecule"


def _flat_smiles(molecule: Chem.Mol) -> str:
    return Chem.MolToSmiles(molecule, isomericSmiles=False)


def _neutral(molecule: Chem.Mol) -> Chem.Mol:
    with rdBase.BlockLogs():
        neutral = _uncharger().uncharge(molecule)
        return molecule if Chem.SanitizeMol(neutral, catchErrors=True) else neutral


@cache
def _uncharger() -> rdMolStandardize.Uncharger:
    return rdMolStandardize.Uncharger()


@cache
def _counter_ions() -> frozenset[str]:
    return frozenset(_flat_smiles(_neutral(read_smiles(text))) for text in _COUNTER_IONS.split())
