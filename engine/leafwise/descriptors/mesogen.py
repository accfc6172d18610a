"""Splitting a rod-like liquid crystal into its rigid core, the mesogen, and the two wings on its ends."""

from collections.abc import Iterable

from rdkit import Chem

PARTS = ("mesogen", "wing1", "wing2")
Atoms = frozenset[int]


def split(molecule: Chem.Mol) -> tuple[Atoms, Atoms, Atoms]:
    """Return the atoms of the mesogen, the longer wing and the shorter. A part that is absent is empty.

    The mesogen is every ring and the linkers between rings. A wing is the largest substituent of an end ring.
    Other substituents, such as a lateral fluorine or the oxygen of an ester linker, stay with the mesogen.
    """
    whole = max(Chem.GetMolFrags(molecule), key=len)
    bonded = {i: {other.GetIdx() for other in molecule.GetAtomWithIdx(i).GetNeighbors()} for i in whole}
    in_ring = {i for i in whole if molecule.GetAtomWithIdx(i).IsInRing()}
    if not in_ring:
        return frozenset(), frozenset(whole), frozenset()
    core = set(whole)
    while tips := {i for i in core - in_ring if len(bonded[i] & core) < 2}:
        core -= tips

    # Ties go by canonical rank, so that the split does not depend on how the SMILES was written.
    rank = list(Chem.CanonicalRankAtoms(molecule, includeChirality=False))
    distance = Chem.GetDistanceMatrix(molecule)
    substituents = {
        chain: root
        for chain in _pieces(set(whole) - core, bonded)
        for atom in chain
        for root in bonded[atom] & in_ring
        if molecule.GetBondBetweenAtoms(atom, root).GetBondType() == Chem.BondType.SINGLE
    }

    def largest(chains: Iterable[Atoms], away_from: Iterable[int]) -> Atoms:
        def size(chain: Atoms) -> tuple[int, float, int]:
            reach = sum(distance[substituents[chain], other] for other in away_from)
            return len(chain), reach, max(rank[i] for i in chain)

        return max(chains, key=size, default=frozenset())

    systems = _ring_systems(molecule, in_ring, bonded)
    ends = max(
        ((a, b) for a in systems for b in systems if a != b or len(systems) == 1),
        key=lambda pair: (
            min(distance[i, j] for i in pair[0] for j in pair[1]),
            [max(rank[i] for i in system) for system in pair],
        ),
    )
    first = largest((chain for chain, root in substituents.items() if root in ends[0]), ends[1])
    rest = (chain for chain, root in substituents.items() if root in ends[1] and chain != first)
    second = largest(rest, [substituents[first]] if first else ends[0])
    wing1, wing2 = sorted((first, second), key=lambda wing: _length(molecule, wing), reverse=True)
    return frozenset(whole) - wing1 - wing2, wing1, wing2


def cut_out(molecule: Chem.Mol, atoms: Atoms) -> Chem.Mol:
    """Return a part as a molecule of its own, with a hydrogen in place of each cut bond."""
    part = Chem.RWMol(molecule)
    part.ClearComputedProps()
    Chem.RemoveStereochemistry(part)
    for index in atoms:
        atom = part.GetAtomWithIdx(index)
        if cuts := sum(other.GetIdx() not in atoms for other in atom.GetNeighbors()):
            atom.SetNumExplicitHs(molecule.GetAtomWithIdx(index).GetTotalNumHs() + cuts)
    part.BeginBatchEdit()
    for index in set(range(molecule.GetNumAtoms())) - atoms:
        part.RemoveAtom(index)
    part.CommitBatchEdit()
    Chem.SanitizeMol(part)
    return part.GetMol()


def _length(molecule: Chem.Mol, wing: Atoms) -> tuple[int, int, int]:
    """Of two wings with as many atoms, the alkyl chain is wing1 and the polar group wing2."""
    numbers = [molecule.GetAtomWithIdx(i).GetAtomicNum() for i in wing]
    return len(wing), numbers.count(6), sum(numbers)


def _ring_systems(molecule: Chem.Mol, in_ring: set[int], bonded: dict[int, set[int]]) -> list[Atoms]:
    by_ring_bond = {
        i: {j for j in bonded[i] if molecule.GetBondBetweenAtoms(i, j).IsInRing()} for i in in_ring
    }
    return _pieces(in_ring, by_ring_bond)


def _pieces(atoms: set[int], bonded: dict[int, set[int]]) -> list[Atoms]:
    """Return the connected sets among ``atoms``."""
    left, pieces = set(atoms), []
    while left:
        piece, edge = set(), {left.pop()}
        while edge:
            piece |= edge
            edge = {j for i in edge for j in bonded[i] & left}
            left -= edge
        pieces.append(frozenset(piece))
    return pieces
