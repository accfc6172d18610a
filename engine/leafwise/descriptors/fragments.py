"""Counts of substructures: RDKit's ``fr_`` fragments, and a few of our own for branching and unsaturation."""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from leafwise.arrays import Bools, Floats

_OUR_SMARTS = {
    "NumMethyls": "[CX4H3]",
    "NumMethylenes": "[CX4H2]",
    "NumTertiaryCarbons": "[CX4H1]([#6])([#6])[#6]",
    "NumQuaternaryCarbons": "[CX4]([#6])([#6])([#6])[#6]",
    "NumAromaticAtoms": "a",
    "NumDoubleBonds": "*=*",
    "NumTripleBonds": "*#*",
}
_RDKIT_SMARTS = dict(
    zip(
        rdMolDescriptors.GetFragmentDescriptorNames(),
        rdMolDescriptors.GetFragmentDescriptorSmarts(),
        strict=True,
    )
)
SMARTS = _OUR_SMARTS | dict(sorted(_RDKIT_SMARTS.items()))

# Searching is most of the cost of the descriptors, and most searches cannot succeed. So each molecule is
# first checked for a few signs: an element that it must hold, and a small pattern that it must match.
_SIGNS = {
    "aromatic": ("", "a"),
    "triple": ("", "*#*"),
    "C=C": ("C", "C=C"),
    "C=O": ("O", "C=O"),
    "OH": ("O", "[O;H1,-]"),
    "COC": ("O", "[#8D2]"),
    "aryl-O": ("O", "c~[#8]"),
    "ring-O": ("O", "[#8R]"),
    "aryl-N": ("N", "c~[#7]"),
    "n": ("N", "n"),
    "ring-N": ("N", "[NR]"),
    "N=": ("N", "N=*"),
    "NN": ("N", "N~N"),
    "N-O": ("N", "N~O"),
    "alkyl-N": ("N", "N-[CX4]"),
}
#: The signs and elements without which a fragment is impossible. One that is listed twice needs either set.
_NEEDS = {
    "aromatic": "NumAromaticAtoms fr_benzene fr_aryl_methyl",
    "triple": "NumTripleBonds fr_term_acetylene",
    "C=C": "fr_allylic_oxid",
    "C=O": "fr_C_O fr_C_O_noCOO fr_ketone fr_ketone_Topliss fr_aldehyde",
    "C=O OH": "fr_Al_COO fr_Ar_COO fr_COO fr_COO2",
    "C=O COC": "fr_ester",
    "C=O COC N": "fr_alkyl_carbamate",
    "C=O ring-O": "fr_lactone",
    "C=O N": "fr_amide fr_priamide fr_imide fr_urea",
    "C=O N=": "fr_isocyan",
    "C=O ring-N": "fr_lactam fr_barbitur",
    "OH": "fr_Al_OH fr_Al_OH_noTert",
    "OH aryl-O": "fr_Ar_OH fr_phenol fr_phenol_noOrthoHbond",
    "OH N": "fr_HOCCN",
    "COC": "fr_methoxy fr_ether",
    "aryl-O": "fr_para_hydroxylation",
    "ring-O": "fr_epoxide fr_furan",
    "N": "fr_quatN fr_NH0 fr_NH1 fr_NH2",
    "N aromatic": "fr_ArN",
    "N triple": "fr_nitrile",
    "aryl-N": "fr_aniline fr_para_hydroxylation",
    "alkyl-N": "fr_Ndealkylation1",
    "n": "fr_Ar_N fr_Ar_NH fr_Nhpyrrole fr_pyridine fr_imidazole fr_tetrazole",
    "n ring-O": "fr_oxazole",
    "n S": "fr_thiazole",
    "ring-N": "fr_piperdine fr_piperzine fr_dihydropyridine fr_Ndealkylation2",
    "ring-N ring-O": "fr_morpholine",
    "ring-N N=": "fr_benzodiazepine",
    "N=": "fr_Imine fr_amidine fr_guanido",
    "NN": "fr_hdrzine fr_hdrzone fr_azo fr_diazo fr_azide",
    "N-O": "fr_N_O fr_oxime fr_nitroso fr_nitro fr_nitro_arom fr_nitro_arom_nonortho",
    "S": "fr_sulfide fr_SH fr_C_S fr_thiophene",
    "S N": "fr_isothiocyan fr_thiocyan",
    "S O": "fr_sulfone",
    "S N O": "fr_sulfonamd fr_prisulfonamd",
    "P": "fr_phos_acid fr_phos_ester",
} | dict.fromkeys(("F", "Cl", "Br", "I"), "fr_halogen fr_alkyl_halide")
_NEEDS_AS_SETS = [(set(needs.split()), names.split()) for needs, names in _NEEDS.items()]
_CONDITIONAL = {name for _, names in _NEEDS_AS_SETS for name in names}
_SIGN_PATTERNS = [(sign, element, Chem.MolFromSmarts(smarts)) for sign, (element, smarts) in _SIGNS.items()]
_EVERY_MATCH = Chem.SubstructMatchParameters()
_EVERY_MATCH.maxMatches = 100_000


@cache
def pattern(name: str) -> Chem.Mol:
    return Chem.MolFromSmarts(SMARTS[name])


def count_fragments(molecules: Sequence[Chem.Mol], elements: Sequence[Collection[str]]) -> Floats:
    """Return the matches of `SMARTS`, shape (molecules, patterns), given the elements of each molecule."""
    signs = [set(held) for held in elements]
    for sign, element, query in _SIGN_PATTERNS:
        for molecule, found in zip(molecules, signs, strict=True):
            if (not element or element in found) and molecule.HasSubstructMatch(query, _EVERY_MATCH):
                found.add(sign)
    possible = np.array([_possible(frozenset(found)) for found in signs])
    counts = np.zeros(possible.shape)
    for place, name in enumerate(SMARTS):
        rows = np.flatnonzero(possible[:, place]).tolist()
        if name in _OUR_SMARTS:
            query = pattern(name)
            counts[rows, place] = [
                len(molecules[row].GetSubstructMatches(query, _EVERY_MATCH)) for row in rows
            ]
        elif rows:
            counts[rows, place] = [
                rdMolDescriptors.CalcFragmentDescriptor(molecules[row], name) for row in rows
            ]
    return counts


@lru_cache(maxsize=4096)
def _possible(signs: frozenset[str]) -> Bools:
    met = {name for needs, names in _NEEDS_AS_SETS if needs <= signs for name in names}
    return np.array([name in met or name not in _CONDITIONAL for name in SMARTS])
