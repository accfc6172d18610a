import csv
import io

import numpy as np
import pytest
from PIL import Image
from rdkit import Chem
from rdkit.Chem import Descriptors

from leafwise.data.examples import EXAMPLES
from leafwise.descriptors import computing, mesogen
from leafwise.descriptors.computing import describe_smiles
from leafwise.descriptors.depiction import can_highlight, depict, highlighted_atoms
from leafwise.descriptors.glossary import meaning
from leafwise.descriptors.molecular import names_of

RDKIT = dict(Descriptors.descList)
#: Between them and the solubility example, every one of RDKit's fragments occurs.
UNUSUAL = """
    CN=[N+]=[N-] c1ccccc1[N+]#N CN=C=O CN=C=S CSC#N c1nnn[nH]1 c1ocnc1 c1cscn1 C1CO1 O=C1CCN1 C[N+](C)(C)C
    CC(=N)N NC(=N)N CC=NO CC=NN CN=O CNO CN=NC OP(=O)(O)O COP(=O)(OC)OC CS(C)(=O)=O C1COCCN1 C1CNCCN1 CS C#CC
    C1=CNC=CC1 OCCN1CCCC1 c1ccc2NCCN=Cc2c1 CN(C)CCO [2H]C([2H])Cl [Pt](Cl)(Cl)(N)N *CC* [Na+].CC(=O)[O-]
    CNC(=O)OC
"""
PENTYLCYANOBIPHENYL = "CCCCCc1ccc(cc1)-c1ccc(C#N)cc1"


def values(smiles, descriptor_set="interpretable", **options):
    batch = describe_smiles([smiles], descriptor_set, **options)
    return dict(zip(batch.names, batch.X[0], strict=True))


def assert_matches_rdkit(texts, descriptor_set):
    batch = describe_smiles(texts, descriptor_set)
    molecules = [Chem.MolFromSmiles(text) for text in texts]
    for name in RDKIT.keys() & set(batch.names):
        expected = [RDKIT[name](molecule) for molecule in molecules]
        np.testing.assert_allclose(batch.X[:, batch.names.index(name)], expected, rtol=1e-6, err_msg=name)
    return batch


def test_skipping_impossible_fragments_changes_no_value():
    with EXAMPLES[0].path.open(encoding="utf-8") as file:
        texts = [row["SMILES"] for row in csv.DictReader(file)]
    batch = assert_matches_rdkit([*texts, *UNUSUAL.split()], "interpretable")
    assert [name for name, column in zip(batch.names, batch.X.T, strict=True) if not column.any()] == [
        "nSi",
        "nB",
    ]


def test_the_full_set_holds_all_of_rdkit():
    assert RDKIT.keys() <= set(assert_matches_rdkit(["CCO", "c1ccccc1C(=O)N"], "all").names)


def test_counts_of_our_own():
    found = values("CC(C)(C)C=CC#N.[Na+]")
    expected = {"nC": 7, "nH": 11, "nN": 1, "NumOtherAtoms": 1, "FormalCharge": 1, "NumComponents": 2}
    expected |= {"NumMethyls": 3, "NumQuaternaryCarbons": 1, "NumDoubleBonds": 1, "NumTripleBonds": 1}
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("C(C", "brackets"),
        ("C1CC", "unclosed ring"),
        ("CC O", "rules of SMILES"),
        ("CCé", "character"),
        ("C(C)(C)(C)(C)C", "atom 1 (C) has too many bonds"),
        ("c1ccnc1", "[nH]"),
        ("C" * 1500, "1,000 atoms"),
    ],
)
def test_a_bad_smiles_has_a_reason_and_spoils_no_other(text, reason):
    batch = describe_smiles(["CCO", text, ""], "interpretable")
    assert reason in batch.problems[1]
    assert batch.problems[0] == batch.problems[2] == ""
    assert np.isfinite(batch.X[0]).all() and np.isnan(batch.X[1:]).all()


@pytest.mark.parametrize(
    ("one", "other", "are_same"),
    [
        ("OCC", "C(O)C", True),
        ("C[C@H](N)C(=O)O", "C[C@@H]([NH3+])C(=O)[O-]", True),
        ("C/C=C/C", "C/C=C\\C", True),
        ("c1ccccc1C(=O)O", "[Na+].c1ccccc1C(=O)[O-].O", True),
        ("CCCN", "CCC[NH3+].[Cl-]", True),
        ("[Na+].[Cl-]", "[K+].[Cl-]", False),
        ("Cc1ccccc1C", "Cc1ccc(C)cc1", False),
    ],
)
def test_identity_ignores_spelling_stereochemistry_and_counter_ions(one, other, are_same):
    first, second = describe_smiles([one, other], None).identities
    assert (first == second) == are_same


def test_salts_are_stripped_only_on_request():
    assert values("CCCN.Cl")["nCl"] == 1
    assert values("CCC[NH3+].[Cl-]", strip_salts=True) == values("CCCN")


def test_each_distinct_structure_is_described_once(monkeypatch):
    computing.CACHE.clear()
    seen, describe = [], computing._describe_chunk
    monkeypatch.setattr(
        computing, "_describe_chunk", lambda it, *rest: seen.extend(it) or describe(it, *rest)
    )
    describe_smiles(["CC", "CO", "CC"], "interpretable")
    describe_smiles(["CO", "CN"], "interpretable")
    describe_smiles(["CC"], None)
    assert seen == ["CC", "CO", "CN"]


@pytest.mark.parametrize(
    ("smiles", "parts"),
    [
        (PENTYLCYANOBIPHENYL, ["c1ccc(-c2ccccc2)cc1", "CCCCC", "C#N"]),
        ("N#Cc1ccc(OC(=O)c2ccc(CC)cc2)cc1F", ["O=C(Oc1cccc(F)c1)c1ccccc1", "CC", "C#N"]),
        ("CCCCOc1ccc(cc1)-c1ccc(C)c(c1)-c1ccccc1", ["Cc1ccc(-c2ccccc2)cc1-c1ccccc1", "CCCCO", ""]),
        ("CCCn1cccc1", ["c1cc[nH]c1", "CCC", ""]),
        ("CCCO", ["", "CCCO", ""]),
    ],
)
def test_mesogen_and_wings_however_the_smiles_is_written(smiles, parts):
    for text in (smiles, *Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(smiles), 5, randomSeed=1)):
        molecule = Chem.MolFromSmiles(text)
        assert [
            Chem.MolToSmiles(mesogen.cut_out(molecule, atoms)) for atoms in mesogen.split(molecule)
        ] == parts


def test_each_part_has_descriptors():
    found = values(PENTYLCYANOBIPHENYL, "mesogen")
    assert [found[name] for name in ("nC", "mesogen_fr_benzene", "wing1_nC", "wing2_fr_nitrile")] == [
        18,
        2,
        5,
        1,
    ]


def test_a_fragment_marks_its_atoms():
    molecule = Chem.MolFromSmiles(PENTYLCYANOBIPHENYL)
    assert (
        highlighted_atoms(molecule, "fr_nitrile (Dye)")
        == highlighted_atoms(molecule, "wing2_fr_nitrile")
        == [{15, 16}]
    )
    assert highlighted_atoms(molecule, "wing1_MolWt") == [{0, 1, 2, 3, 4}]
    assert highlighted_atoms(molecule, "MolWt") == []
    assert can_highlight("nCl") and not can_highlight("MolWt")


def test_pictures_differ_by_what_is_marked():
    options = [{}, {"highlight": "fr_nitrile"}, {"mesogen": True}, {"dark": True}]
    pictures = [depict(PENTYLCYANOBIPHENYL, 200, 120, **option) for option in options]
    assert len(set(pictures)) == 4
    assert Image.open(io.BytesIO(pictures[0])).size == (200, 120)
    assert depict("not a molecule", 200, 120) is None


def test_every_computed_descriptor_has_a_meaning():
    names = [
        *names_of("all"),
        *names_of("mesogen"),
        *names_of("dye"),
        "Cu fraction",
        "Cu×O",
        "Average atomic weight",
    ]
    assert [name for name in names if not meaning(name).endswith(".")] == []
    assert "“Solvent”" in meaning("MolWt (Solvent)")
    assert meaning("T") == meaning("boiling point (K)") == ""


def test_every_biodegradation_descriptor_has_a_meaning(shared_data):
    header = (shared_data / "papers/biodeg_1055_with_smiles.csv").read_text().splitlines()[0].split(",")
    assert sum(bool(meaning(name)) for name in header[4:]) == 41


@pytest.mark.parametrize(
    ("smiles", "atoms", "electrons", "gap"),
    [
        ("C=CC=C", 4, 4, 1.236),
        ("Cc1ccccc1", 6, 6, 2),
        ("c1ccc2ccccc2c1CC=C", 10, 10, 1.236),
        ("[CH2+]C=C", 3, 2, 1.414),
        ("CCO", 0, 0, 0),
    ],
)
def test_pi_systems_have_the_textbook_gaps(smiles, atoms, electrons, gap):
    found = values(smiles, "dye")
    assert (found["PiAtoms"], found["PiElectrons"]) == (atoms, electrons)
    assert found["PiGap"] == pytest.approx(gap, abs=1e-3)


@pytest.mark.parametrize("smiles", ["c1ccccc1", "CN(C)c1ccc2ccc(=O)oc2c1", "c1ccccc1Cc1ccncc1"])
def test_pi_descriptors_do_not_depend_on_how_the_smiles_is_written(smiles):
    spellings = Chem.MolToRandomSmilesVect(Chem.MolFromSmiles(smiles), 5, randomSeed=1)
    expected = values(smiles, "dye")
    assert all(values(each, "dye") == pytest.approx(expected, abs=1e-4) for each in spellings)
