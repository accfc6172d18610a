"""Drawing a molecule, with the atoms behind a descriptor, or its mesogen and wings, marked."""

from rdkit import Chem, rdBase
from rdkit.Chem import rdDepictor
from rdkit.Chem.Draw import rdMolDraw2D

from leafwise.descriptors import mesogen as rods
from leafwise.descriptors.fragments import SMARTS, pattern
from leafwise.descriptors.glossary import without_column
from leafwise.descriptors.molecular import COUNTED_ELEMENTS
from leafwise.descriptors.molecules import read_smiles

#: From the Okabe–Ito palette, which colour-blind readers can tell apart.
PART_COLOURS = {"mesogen": "#56b4e9", "wing1": "#e69f00", "wing2": "#009e73"}
_HIGHLIGHT = "#e69f00"
#: The atoms that other counts are about.
_ALSO_SHOWN = {f"n{element}": f"[#{Chem.Atom(element).GetAtomicNum()}]" for element in COUNTED_ELEMENTS} | {
    "nH": "[!H0]",
    "NumHeteroatoms": "[!#6;!#1]",
    "NOCount": "[#7,#8]",
    "NHOHCount": "[#7,#8;!H0]",
    "TPSA": "[#7,#8]",
    "RingCount": "[R]@[R]",
    "NumAromaticRings": "a:a",
    "FractionCSP3": "[CX4]",
}


def can_highlight(descriptor: str) -> bool:
    """Tell whether `depict` has atoms to mark for a descriptor."""
    part, name = _part_and_name(descriptor)
    return bool(part) or name in SMARTS or name in _ALSO_SHOWN


def depict(
    smiles: str, width: int, height: int, *, highlight: str = "", mesogen: bool = False, dark: bool = False
) -> bytes | None:
    """Return a PNG on a clear background, or None if the SMILES cannot be read."""
    try:
        molecule = read_smiles(smiles)
        marks = [(atoms, _HIGHLIGHT) for atoms in highlighted_atoms(molecule, highlight)]
        if mesogen and not marks:
            marks = list(zip(rods.split(molecule), PART_COLOURS.values(), strict=True))
        with rdBase.BlockLogs():
            return _draw(molecule, marks, width, height, dark)
    except (ValueError, RuntimeError):
        return None


def highlighted_atoms(molecule: Chem.Mol, descriptor: str) -> list[rods.Atoms]:
    """Return the atoms of each match of a fragment or, for a part's other descriptors, the whole part."""
    part, name = _part_and_name(descriptor)
    query = pattern(name) if name in SMARTS else name in _ALSO_SHOWN and Chem.MolFromSmarts(_ALSO_SHOWN[name])
    if not part:
        return [frozenset(match) for match in molecule.GetSubstructMatches(query)] if query else []
    atoms = rods.split(molecule)[rods.PARTS.index(part)]
    if not (query and atoms):
        return [atoms] if atoms else []
    original = sorted(atoms)
    return [
        frozenset(original[i] for i in match)
        for match in rods.cut_out(molecule, atoms).GetSubstructMatches(query)
    ]


def _part_and_name(descriptor: str) -> tuple[str, str]:
    name = without_column(descriptor)[0]
    part, _, rest = name.partition("_")
    return (part, rest) if part in rods.PARTS else ("", name)


def _draw(
    molecule: Chem.Mol, marks: list[tuple[rods.Atoms, str]], width: int, height: int, dark: bool
) -> bytes:
    atom_colours: dict[int, tuple[float, ...]] = {}
    bond_colours: dict[int, tuple[float, ...]] = {}
    for atoms, colour in marks:
        # Opaque, since overlapping marks would show through each other; tinted, so that bonds stay clear.
        tint = tuple(0.55 * channel / 255 + (0.07 if dark else 0.45) for channel in bytes.fromhex(colour[1:]))
        atom_colours |= dict.fromkeys(atoms, tint)
        bonds = (bond for index in atoms for bond in molecule.GetAtomWithIdx(index).GetBonds())
        bond_colours |= {
            it.GetIdx(): tint for it in bonds if {it.GetBeginAtomIdx(), it.GetEndAtomIdx()} <= atoms
        }

    rdDepictor.Compute2DCoords(molecule, useRingTemplates=True)
    rdDepictor.StraightenDepiction(molecule, minimizeRotation=True)
    drawer = rdMolDraw2D.MolDraw2DCairo(max(width, 8), max(height, 8))
    options = drawer.drawOptions()
    if dark:
        rdMolDraw2D.SetDarkMode(options)
    else:
        # RDKit's yellow sulfur, cyan fluorine and bright green chlorine are faint on white.
        options.updateAtomPalette({16: (0.62, 0.5, 0.0), 9: (0.0, 0.52, 0.55), 17: (0.0, 0.52, 0.0)})
    options.clearBackground = False
    options.includeMetadata = False
    side = min(width, height)
    options.fixedBondLength = side / 4  # An upper limit: without it, ethane would fill the picture.
    options.bondLineWidth = max(side / 130, 1.0)
    options.minFontSize, options.maxFontSize = max(side // 22, 7), max(side // 6, 9)
    options.baseFontSize = 0.75
    drawer.DrawMolecule(
        molecule,
        highlightAtoms=list(atom_colours),
        highlightBonds=list(bond_colours),
        highlightAtomColors=atom_colours,
        highlightBondColors=bond_colours,
    )
    drawer.FinishDrawing()
    return drawer.GetDrawingText()
