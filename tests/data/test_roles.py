import numpy as np
import pytest

from leafwise.data.roles import column_roles, guess_endpoint
from leafwise.data.setup import Setup
from tests.data.tables import MOLECULES, ROWS, build, found, names, noise, plain, table

RANDOM = np.random.default_rng(0)
COUNT = np.arange(ROWS) + 1
HALVES = ROWS // 2


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("q", COUNT, "identifier"),
        ("q", RANDOM.permutation(COUNT), "identifier"),
        ("q", RANDOM.permutation(150)[:ROWS], "identifier"),
        ("q", np.sort(RANDOM.permutation(900)[:ROWS]), "identifier"),
        ("q", np.repeat(COUNT[:20], 3), "identifier"),
        ("No.", RANDOM.integers(1, 9000, ROWS), "identifier"),
        ("PubChemCID", RANDOM.integers(1, 9000, ROWS), "identifier"),
        ("CAS", RANDOM.integers(50000, 900000, ROWS), "identifier"),
        ("Reference", ["Lee", "Roy"] * HALVES, "ignored"),
        ("Year", RANDOM.integers(1990, 2020, ROWS), "ignored"),
        ("Status", ["Train", "Test set"] * HALVES, "split"),
        ("is_test", [0, 1] * HALVES, "split"),
        ("SD (log units)", noise(5), "ignored"),
        ("y_err", noise(5), "ignored"),
        ("y predicted", noise(5), "ignored"),
        ("carbons", COUNT, "descriptor"),
        ("Voltage", 10 * COUNT, "descriptor"),
        ("Wiener index", RANDOM.integers(1, 9000, ROWS), "descriptor"),
        ("nO", RANDOM.integers(0, 30, ROWS), "descriptor"),
        ("Sr", RANDOM.integers(0, 30, ROWS), "descriptor"),
        ("Se", noise(5), "descriptor"),
        ("std_radius", noise(5), "descriptor"),
        ("calculated logP", noise(5), "descriptor"),
        ("Carbon source", ["glucose", "acetate"] * HALVES, "descriptor"),
    ],
)
def test_guessed_role(name, values, role):
    assert column_roles(table(**plain(**{name: values})), Setup(endpoint="y"))[name] == role


def test_the_user_outranks_the_guess():
    assert names(build(plain(No=COUNT), roles={"No": "descriptor", "a": "ignored"})) == ["b", "No"]
    assert found(build(plain(No=COUNT)), "not-descriptor").columns == ("No",)


@pytest.mark.parametrize(
    ("header", "endpoint"),
    [
        ("p q r", "r"),
        ("p MolWt TPSA", "p"),
        ("p logS q", "logS"),
        ("calc expt p", "expt"),
        ("MolWt TPSA", None),
    ],
)
def test_guessed_endpoint(header, endpoint):
    columns = {name: noise(seed) for seed, name in enumerate(header.split())}
    assert guess_endpoint(table(**columns, No=COUNT)) == endpoint


def test_own_descriptors_are_the_default_beside_structures():
    assert build(plain(SMILES=MOLECULES)).recipe.needs == ("a", "b")
    columns = plain(SMILES=MOLECULES, c=noise(4), d=noise(5), e=noise(6))
    dataset = build(columns)
    assert (dataset.source, dataset.has_both, names(dataset)) == ("own", True, [*"abcde"])
    assert dataset.recipe.needs == (*"abcde",) and dataset.recipe.typed_input is None
    assert build(columns, source="structures").recipe.typed_input == "smiles"
    assert {"a", "MolWt"} <= set(names(build(columns, roles={"SMILES": "structure"})))


@pytest.mark.parametrize(
    "stray", [["rod", "disc"] * HALVES, [0, 1, 1] * 20, np.where(COUNT % 3, np.nan, noise(7))]
)
def test_a_stray_column_does_not_replace_structures(stray):
    columns = {"SMILES": MOLECULES, "other": stray, "y": noise(1)}
    dataset = build(columns)
    assert (dataset.source, dataset.roles["other"]) == ("structures", "ignored")
    assert build(columns, roles={"other": "descriptor"}).recipe.needs == ("SMILES", "other")


def test_a_dye_keeps_its_conditions_but_not_its_other_results():
    dataset = build(
        {
            "SMILES": np.repeat(MOLECULES[:20], 3),
            "medium": ["water", "hexane", "ethanol"] * 20,
            "polarity": [63.1, 31.0, 51.9] * 20,
            "absorption": noise(4),
            "y": noise(4) + noise(5),
        }
    )
    assert dataset.recipe.needs == ("SMILES", "medium", "polarity")
    assert found(dataset, "other-measurement").columns == ("absorption",)
    assert list(dataset.groups) == list(np.repeat(range(20), 3))


def test_the_more_varied_structure_is_the_main_one():
    dataset = build(
        {"Solvent": ["O", "CO", "CCO"] * 20, "SMILES": np.repeat(MOLECULES[:20], 3), "y": noise(1)}
    )
    assert dataset.recipe.needs == ("SMILES", "Solvent")
    assert {"MolWt (SMILES)", "MolWt (Solvent)"} <= set(names(dataset))
    assert len(set(dataset.groups)) == 20


def test_a_second_spelling_of_the_same_molecules_counts_once():
    respelled = [f"C({text[1:]})" for text in MOLECULES]
    dataset = build({"SMILES": MOLECULES, "Canonical": respelled, "Formula": ["CH4O"] * ROWS, "y": noise(1)})
    assert dataset.recipe.needs == ("SMILES",)
