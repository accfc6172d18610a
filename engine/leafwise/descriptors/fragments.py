"""Counts of substructures: RDKit's ``fr_`` fragments, and a few of our own for branching and unsaturation."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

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

# Searching is most of the cost of the descriptors, and most searches cannot succeed. Each key lists what a
# molecule must have for its fragments to be possible: atoms of N, O, S and P, a halogen (X), rings (R),
# a ring with a heteroatom (H), an aromatic ring (a), a double bond (=) or a triple bond (#).
_NEEDS = {
    "a": "NumAromaticAtoms fr_benzene fr_aryl_methyl fr_para_hydroxylation",
    "=": "NumDoubleBonds fr_allylic_oxid",
    "#": "NumTripleBonds fr_term_acetylene",
    "RR": "fr_bicyclic",
    "X": "fr_halogen fr_alkyl_halide",
    "O": "fr_Al_OH fr_Al_OH_noTert fr_methoxy fr_ether",
    "O=": "fr_C_O fr_C_O_noCOO fr_ketone fr_ketone_Topliss fr_aldehyde",
    "Oa": "fr_Ar_OH fr_phenol fr_phenol_noOrthoHbond",
    "OH": "fr_epoxide",
    "OHa": "fr_furan",
    "OO=": "fr_ester fr_Al_COO fr_COO fr_COO2",
    "OO=a": "fr_Ar_COO",
    "OO=H": "fr_lactone",
    "N": "fr_quatN fr_NH0 fr_NH1 fr_NH2 fr_Ndealkylation1",
    "N=": "fr_Imine",
    "N#": "fr_nitrile",
    "Na": "fr_aniline fr_ArN",
    "NH": "fr_piperdine fr_dihydropyridine fr_Ndealkylation2",
    "NHa": "fr_Ar_N fr_Ar_NH fr_Nhpyrrole fr_pyridine",
    "NN": "fr_hdrzine",
    "NN=": "fr_hdrzone fr_azo fr_amidine",
    "NN#": "fr_diazo",
    "NNH": "fr_piperzine",
    "NNHa": "fr_imidazole",
    "NNHa=": "fr_benzodiazepine",
    "NNN": "fr_azide fr_guanido",
    "NNNNHa": "fr_tetrazole",
    "NO": "fr_N_O fr_HOCCN",
    "NO=": "fr_oxime fr_nitroso fr_amide fr_priamide fr_isocyan",
    "NOH": "fr_morpholine fr_lactam fr_oxazole",
    "NOO=": "fr_nitro fr_imide fr_alkyl_carbamate",
    "NOO=a": "fr_nitro_arom fr_nitro_arom_nonortho",
    "NNO=": "fr_urea",
    "NNOOO=H": "fr_barbitur",
    "S": "fr_sulfide fr_SH fr_C_S",
    "SHa": "fr_thiophene fr_thiazole",
    "SN": "fr_isothiocyan fr_thiocyan",
    "SOO": "fr_sulfone",
    "SNOO": "fr_sulfonamd fr_prisulfonamd",
    "POOOO": "fr_phos_acid fr_phos_ester",
}
_NEEDS_OF = {name: Counter(needs) for needs, names in _NEEDS.items() for name in names.split()}
_MOST_NEEDED = {mark: max(needs.count(mark) for needs in _NEEDS) for mark in "NOSPXRHa=#"}
_EVERY_MATCH = 100_000


@cache
def pattern(name: str) -> Chem.Mol:
    return Chem.MolFromSmarts(SMARTS[name])


def count_fragments(molecule: Chem.Mol, elements: Mapping[str, int]) -> list[int]:
    """Return the number of matches of each of `SMARTS`, given the molecule's count of each element."""
    aromatic = molecule.HasSubstructMatch(pattern("NumAromaticAtoms"))
    has = {
        "X": any(halogen in elements for halogen in ("F", "Cl", "Br", "I")),
        "R": molecule.GetRingInfo().NumRings(),
        "H": rdMolDescriptors.CalcNumHeterocycles(molecule),
        "a": aromatic,
        "=": molecule.HasSubstructMatch(pattern("NumDoubleBonds")),
        "#": molecule.HasSubstructMatch(pattern("NumTripleBonds")),
    }
    supply = tuple(min(has.get(mark, elements.get(mark, 0)), most) for mark, most in _MOST_NEEDED.items())
    counts = [0] * len(SMARTS)
    for position, name in _possible(supply):
        if name in _OUR_SMARTS:
            counts[position] = len(molecule.GetSubstructMatches(pattern(name), maxMatches=_EVERY_MATCH))
        else:
            counts[position] = rdMolDescriptors.CalcFragmentDescriptor(molecule, name)
    return counts


@cache
def _possible(supply: tuple[int, ...]) -> tuple[tuple[int, str], ...]:
    has = Counter(dict(zip(_MOST_NEEDED, supply, strict=True)))
    return tuple((place, name) for place, name in enumerate(SMARTS) if _NEEDS_OF.get(name, Counter()) <= has)
