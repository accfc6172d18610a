from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from leafwise.data.building import build_dataset, build_test_set, split_dataset
from leafwise.data.examples import EXAMPLES
from leafwise.data.grouping import groups_by_column, groups_by_scaffold
from leafwise.data.reading import read_table
from leafwise.data.setup import RowFilter, Setup
from leafwise.errors import InputError
from tests.data.tables import MOLECULES, ROWS, build, found, noise, plain, table

FORMULAS = [f"Nb{amount}{other}" for amount in range(1, 21) for other in ("Sn", "Ge", "Ti")]


def changed(values, **cells):
    """Return a copy with, say, ``_3=x`` in row 3."""
    values = list(values)
    for row, value in cells.items():
        values[int(row[1:])] = value
    return values


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.file_name)
def test_an_example_opens_ready_to_train(example):
    dataset = build_dataset(read_table(example.path), example.setup)
    assert f"{len(dataset):,}" in example.description or dataset.endpoint.classes
    assert len(dataset) == len(dataset.table) and dataset.recipe.typed_input == "smiles"
    assert dataset.roles["Name"] == "identifier" and "Apache" in example.credit


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (["RB", "RB", "NRB"], "RB"),
        (["act.", "act.", "inact."], "act."),
        (["non-toxic", "toxic", "toxic"], "toxic"),
        ([1, 1, 0], "1"),
        (["nematic", "smectic", "nematic"], "smectic"),
        ([1, 2, 3], "3"),
    ],
)
def test_guessed_positive_class(labels, positive):
    endpoint = build(plain(y=labels * 20)).endpoint
    assert endpoint.classes[endpoint.positive] == positive


def test_unlabelled_rows_are_left_out_and_a_rare_class_is_flagged():
    dataset = build(plain(y=changed(["RB", "NRB"] * 30, _0="unkown", _1="unkown", _2="NBR")), positive="nrb")
    assert dataset.endpoint.classes == ("NBR", "NRB", "RB") and dataset.endpoint.positive == 1
    assert found(dataset, "no-endpoint").rows == (0, 1)
    assert found(dataset, "rare-class").rows == (2,) and "“NRB”" in found(dataset, "rare-class").message


def test_filter_exclude_logarithm_and_threshold():
    y = 10.0 ** (np.arange(ROWS) % 6) - 2
    setup = {"excluded_rows": (1,), "filters": (RowFilter("y", "<", 5000),), "log_endpoint": True}
    dataset = build(plain(y=y), **setup)
    assert dataset.endpoint.name == "log10(y)"
    assert list(dataset.rows[:4]) == [2, 3, 7, 8]
    np.testing.assert_allclose(dataset.y, np.log10(y[dataset.rows]))
    assert "no logarithm" in found(dataset, "no-endpoint").message
    classes = build(plain(y=y), **setup, class_threshold=2)
    assert classes.endpoint.classes == ("< 2", "≥ 2") and list(classes.y[:3]) == [0, 1, 0]


def test_censored_cells_follow_the_setup():
    made = table(**plain())
    made = replace(
        made, columns=tuple(replace(it, censored=(place,)) for place, it in enumerate(made.columns))
    )
    assert len(build_dataset(made, Setup("y"))) == ROWS
    dataset = build_dataset(made, Setup("y", censored="missing"))
    assert len(dataset) == ROWS - 1 and np.isnan(dataset.X).sum() == 2


def test_a_code_is_missing_in_training_and_in_prediction():
    columns = plain(
        a=changed(noise(1), _4=-999), y=changed(noise(3), _5=9999), b=900 * noise(2).round(1) - 99
    )
    dataset = build(columns)
    assert found(dataset, "missing-code").rows == (4,) and np.isnan(dataset.X).sum() == 1
    assert 5 not in dataset.rows
    assert np.isnan(build(plain()).recipe.describe(table(a=[-999], b=[1])).X[0, 0])
    assert build(columns, keep_codes=True).X[4, 0] == -999


def test_a_huge_value_is_clipped_and_named():
    dataset = build(plain(a=changed(noise(1), _4=8e162)))
    assert dataset.X.dtype == np.float32 and np.isfinite(dataset.X).all()
    assert (found(dataset, "huge-value").columns, found(dataset, "huge-value").rows) == (("a",), (4,))


@pytest.mark.parametrize(
    ("columns", "setup", "message"),
    [
        (plain(), {"endpoint": "z"}, "no column named “z”"),
        (plain(), {"roles": {"z": "ignored"}}, "no column named “z”"),
        (plain(y=[2.5] * ROWS), {}, "constant: it is 2.5"),
        (plain(y=["RB"] * ROWS), {}, "constant: it is “RB”"),
        (plain(y=["RB", "NRB"] * 30), {"positive": "yes"}, "no class “yes”"),
        (plain(), {"task": "classification"}, "at most 20 classes"),
        (plain(y=["RB", "NRB"] * 30), {"task": "regression"}, "holds no numbers"),
        ({"a": noise(1, 6), "y": noise(2, 6)}, {}, "too few rows"),
        (plain(), {"filters": (RowFilter("a", ">", 9),)}, "too few rows.*a > 9"),
        ({"y": noise(1)}, {}, "no descriptors"),
        ({"a": [1] * ROWS, "y": noise(1)}, {}, "same value"),
        ({"SMILES": ["C(", "C)"] * 30, "y": noise(1)}, {}, "No structure in “SMILES”"),
    ],
)
def test_unusable_data_get_one_plain_message(columns, setup, message):
    with pytest.raises(InputError, match=message):
        build(columns, **setup)


def test_copies_share_a_group_and_conflicts_are_flagged():
    tripled = {name: np.repeat(values[:20], 3) for name, values in plain().items()}
    tripled["y"][0] += 5
    dataset = build(tripled | {"No": np.arange(ROWS)})
    assert list(dataset.groups) == list(np.repeat(range(20), 3))
    assert found(dataset, "conflicting-duplicates").rows == (0, 1, 2)


def test_structures_or_names_group_rows_whose_descriptors_differ():
    by_structure = build(plain(SMILES=changed(MOLECULES, _1="OC", _2="")))
    by_name = build(plain(Name=changed(MOLECULES, _1="CO")))
    for groups in (by_structure.groups, by_name.groups):
        assert groups[0] == groups[1] and len(set(groups)) == ROWS - 1


def test_coarse_descriptors_do_not_make_compounds_identical():
    assert len(set(build({"kind": ["p", "q", "r"] * 20, "y": noise(1)}).groups)) == ROWS


def test_wider_groups_keep_identical_compounds_together():
    batches = [f"lot {row // 10}" for row in range(ROWS)]
    dataset = build({"SMILES": changed(MOLECULES, _10="OC"), "Batch": batches, "y": noise(1)})
    assert list(groups_by_column(dataset, "Batch")[::10]) == [0, 0, 1, 2, 3, 4]
    scaffolds = groups_by_scaffold(dataset)
    assert len(set(scaffolds[3::4])) == 1 and scaffolds[0] == scaffolds[10] != scaffolds[1]
    assert len(set(groups_by_scaffold(build({"Formula": FORMULAS, "y": noise(1)})))) == 3


def test_a_bad_structure_costs_only_its_own_row():
    dataset = build({"SMILES": changed(MOLECULES, _3="C(C"), "y": noise(1)})
    assert len(dataset) == ROWS - 1 and found(dataset, "not-described").rows == (3,)
    described = dataset.recipe.describe(table(SMILES=["C(C", "", MOLECULES[0]]))
    assert [bool(problem) for problem in described.problems] == [True, True, False]
    np.testing.assert_array_equal(described.X[2], dataset.X[0])


def test_compositions_stay_sparse_and_refuse_unseen_elements():
    dataset = build({"Formula": FORMULAS, "pressure": noise(2), "y": noise(1)}, source="both")
    described = dataset.recipe.describe(table(Formula=["Nb2Sn2", "NbAl"], pressure=[noise(2)[0], 1]))
    assert sparse.issparse(dataset.X) and sparse.issparse(described.X)
    np.testing.assert_array_equal(described.X.toarray()[0], dataset.X.toarray()[0])
    assert list(described.problems) == ["", "No training compound contains Al."]


def test_columns_are_matched_by_name():
    recipe = build(plain(kind=["p", "q"] * 30)).recipe
    new = table(kind=["Q", "new"], renamed=[3, 4], a=[1, 2])
    with pytest.raises(InputError, match="lacks “b”"):
        recipe.describe(new)
    described = recipe.describe(new, {"b": "renamed"})
    np.testing.assert_array_equal(described.X, [[1, 3, 1], [2, 4, np.nan]])
    assert described.notes[0] == "" and "“new”" in described.notes[1]
    assert recipe.observed(new) is None


def test_descriptors_that_rdkit_now_computes_differently_stop_prediction():
    recipe = build({"SMILES": MOLECULES, "y": noise(1)}).recipe
    (column,) = recipe.structures
    older = column.probe_values + np.array([name == "MolLogP" for name in column.descriptors])
    recipe = replace(recipe, structures=(replace(column, probe_values=older, rdkit_version="2020.03"),))
    with pytest.raises(InputError, match=r"RDKit 2020\.03.*“MolLogP”\. Train"):
        recipe.describe(table(SMILES=["CCO"]))


def test_a_test_set_reports_overlap():
    dataset = build({"SMILES": MOLECULES, "y": noise(1)})
    test = build_test_set(dataset, table(SMILES=["CCBr", "OCC", "C(", "CBr"], y=[1, 2, 3, np.nan]))
    assert list(test.rows) == [0, 1] and test.descriptors == dataset.descriptors
    assert found(test, "overlap").rows == (1,)
    without_structures = build_test_set(
        build(plain()), table(a=[0, noise(1)[5]], b=[0, noise(2)[5]], y=[1, 2])
    )
    assert found(without_structures, "overlap").rows == (1,)
    with pytest.raises(InputError, match="lacks the endpoint"):
        build_test_set(dataset, table(SMILES=["CC"]))


@pytest.mark.parametrize(
    ("name", "marks"),
    [
        ("Model", ["Train", "Valid", "Test"]),
        ("Set", ["training", "training", "validation"]),
        ("Assignment", ["L", "V", "T"]),
        ("is_test", [0, 0, 1]),
    ],
)
def test_a_marker_column_splits_the_compounds(name, marks):
    dataset = build(plain(SMILES=changed(MOLECULES, _2="OC"), **{name: marks * 20}))
    training, test = split_dataset(dataset, name)
    assert len(training) == 40 and list(test.rows) == list(range(2, ROWS, 3))
    assert found(test, "overlap").rows == (2,)


def test_the_fingerprint_follows_the_data():
    same = {build(plain()).fingerprint, build(plain(Comment=["x", "w"] * 30)).fingerprint}
    assert len(same) == 1
    assert build(plain(), excluded_rows=(0,)).fingerprint not in same
    assert build(plain(a=noise(8))).fingerprint not in same
