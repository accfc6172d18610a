"""Descriptors of a dye's π system, from simple Hückel theory. Energies are in units of |β|."""

from __future__ import annotations

import numpy as np
from rdkit import Chem
from scipy.sparse.csgraph import connected_components

from leafwise.arrays import Floats, Ints

NAMES = (
    "PiAtoms",
    "PiElectrons",
    "PiLength",
    "PiHOMO",
    "PiLUMO",
    "PiGap",
    "PiInverseGap",
    "PiSecondGap",
    "PiOverlap",
    "PiChargeShift",
    "PiHeteroHOMO",
    "PiHeteroLUMO",
    "PiBondChange",
)
#: Coulomb shift h and bond factor k, by element and by the electrons that the atom gives.
_PARAMETERS = {
    ("B", 0): (-0.45, 0.73),
    ("N", 1): (0.51, 1.02),
    ("N", 2): (1.37, 0.89),
    ("O", 1): (0.97, 1.06),
    ("O", 2): (2.09, 0.66),
    ("P", 1): (0.19, 0.77),
    ("P", 2): (0.75, 0.76),
    ("S", 1): (0.46, 0.81),
    ("S", 2): (1.11, 0.69),
    ("Se", 1): (0.4, 0.7),
    ("Se", 2): (1.0, 0.6),
    **{("C", electrons): (0.0, 1.0) for electrons in range(3)},
}
#: Added to a gap before it is inverted, since the theory gives some molecules none.
_LEAST_GAP = 0.3


def describe(molecule: Chem.Mol) -> list[float]:
    """Return the values of `NAMES` for the largest π system, or zeros if there is none."""
    sites = {atom.GetIdx(): kind for atom in molecule.GetAtoms() if (kind := _kind(atom)) in _PARAMETERS}
    atoms = _largest_system(molecule, sites)
    electrons = sum(sites[atom][1] for atom in atoms)
    homo = (electrons + 1) // 2 - 1
    if not 0 <= homo < len(atoms) - 1:
        return [0.0] * len(NAMES)
    h, k = np.array([_PARAMETERS[sites[atom]] for atom in atoms]).T
    bonded = Chem.GetAdjacencyMatrix(molecule)[np.ix_(atoms, atoms)]
    energies, orbitals = np.linalg.eigh(-np.diag(h) - bonded * np.outer(k, k))
    high, low = (_density(energies, orbitals, level) for level in (homo, homo + 1))
    apart = Chem.GetDistanceMatrix(molecule)[np.ix_(atoms, atoms)]
    moved = np.diag(low - high)
    gap = energies[homo + 1] - energies[homo]
    wider = np.diff(energies[max(homo - 1, 0) : homo + 3])
    values = [
        len(atoms),
        electrons,
        apart.max(),
        energies[homo],
        energies[homo + 1],
        gap,
        1 / (gap + _LEAST_GAP),
        gap + min(np.delete(wider, min(homo, 1)), default=0),
        np.sqrt(np.diag(high) * np.diag(low)).sum(),
        -moved @ apart @ moved / 2,
        np.diag(high)[h != 0].sum(),
        np.diag(low)[h != 0].sum(),
        np.square((low - high) * bonded).sum() / 2,
    ]
    # Rounding hides the last digits, which depend on the order of the atoms.
    return np.round(values, 5).tolist()


def _kind(atom: Chem.Atom) -> tuple[str, int] | None:
    """Return the element and the electrons in its p orbital, or None if it has no such orbital."""
    symbol, partners, charge = atom.GetSymbol(), atom.GetTotalDegree(), atom.GetFormalCharge()
    if partners > 3:
        return None
    if atom.GetTotalValence() > partners:
        return symbol, 1
    if symbol in ("B", "C"):
        return symbol, int(symbol == "C") - charge
    return symbol, 2


def _largest_system(molecule: Chem.Mol, sites: dict[int, tuple[str, int]]) -> Ints:
    """Ties go by canonical rank, so that the choice does not depend on how the SMILES was written."""
    rank = Chem.CanonicalRankAtoms(molecule, includeChirality=False)
    atoms = np.array(sorted(sites, key=rank.__getitem__), dtype=int)
    if not len(atoms):
        return atoms
    _, system = connected_components(Chem.GetAdjacencyMatrix(molecule)[np.ix_(atoms, atoms)])
    return atoms[system == np.bincount(system).argmax()]


def _density(energies: Floats, orbitals: Floats, level: int) -> Floats:
    """Return a level's density matrix. Degenerate orbitals are averaged: each alone is arbitrary."""
    alike = orbitals[:, np.abs(energies - energies[level]) < 1e-6]
    return alike @ alike.T / alike.shape[1]
