"""Files as chemists saved them, against the readings in the data folder's README."""

from collections import Counter

import pytest

from leafwise.data.reading import read_table
from leafwise.data.table import ReadOptions
from tests.reading.looks import contents, found, values


@pytest.mark.parametrize(
    ("name", "rows", "columns", "numeric", "kinds"),
    [
        ("messy/alvadesc_cloud_point.csv", 43, 5310, 5306, {"SMILES": "smiles", "Formula": "text"}),
        ("messy/bcf_kow.csv", 1056, 6, 2, {"LogKOW": "number", "CAS": "text"}),
        ("messy/chembl_h1_export.csv", 2006, 41, 12, {"Smiles": "smiles"}),
        ("messy/cheng2012_table_s4.xls", 28, 23, 14, {"Experimental Results": "category", "CAS No.": "text"}),
        ("messy/constitutional_descriptors.xlsx", 1082, 38, 35, {"Class": "number"}),
        ("messy/cyclodextrin_decimal_comma.csv", 980, 249, 243, {"IsomericSMILES": "smiles"}),
        ("messy/freesolv_database.txt", 642, 10, 4, {"SMILES": "smiles"}),
        ("messy/hcv.smi", 578, 2, 0, {"SMILES": "smiles"}),
        ("messy/mordred_covid.csv", 90, 1614, 1492, {"name": "smiles"}),
        ("messy/padel_covid.csv", 72, 1445, 1444, {"Name": "text"}),
        ("messy/photoswitches.csv", 405, 34, 29, {"SMILES": "smiles"}),
        ("papers/biodeg_uci_1055.csv", 1055, 42, 41, {"Column 42": "category"}),
        ("papers/bp_294.sdf", 294, 2, 1, {"SMILES": "smiles"}),
        ("papers/supercon_stanev.csv", 16414, 2, 1, {"name": "formula"}),
        ("more/fluor_deep4chem.csv", 20236, 14, 11, {"Chromophore": "smiles", "Solvent": "smiles"}),
    ],
)
def test_shape_and_kinds(shared_data, name, rows, columns, numeric, kinds):
    table = read_table(shared_data / name)
    assert (len(table), len(table.columns)) == (rows, columns)
    assert Counter(column.kind for column in table.columns)["number"] == numeric
    assert {name: table[name].kind for name in kinds} == kinds


@pytest.mark.parametrize("name", ["m1_title.csv", "m1_title.xlsx", "m2_semicolon.csv", "m9_units.xlsx"])
def test_spoiled_copies_give_the_same_table(shared_data, name):
    folder = shared_data / "messy-made"
    assert contents(read_table(folder / name)) == contents(read_table(folder / "m0_clean.csv"))


@pytest.mark.parametrize(
    "name", ["m3_na.csv", "m3_nd.xlsx", "m6_inf.csv", "m7_div0.xlsx", "m4_gt.csv", "m4_gt_y.csv"]
)
def test_odd_cells_are_listed(shared_data, name):
    table = read_table(shared_data / "messy-made" / name)
    finding = found(table, "censored" if "gt" in name else "missing")
    assert (table[finding.columns[0]].kind, len(finding.rows)) == ("number", 3)


def test_shift_jis(shared_data):
    folder = shared_data / "messy-made"
    table = read_table(folder / "m12_sjis.csv", ReadOptions(encoding="shift_jis"))
    assert values(table, "分子量") == values(read_table(folder / "m0_clean.csv"), "MolWt")


def test_chembl_relations(shared_data):
    assert (
        len(read_table(shared_data / "messy/chembl_h1_export.csv")["Standard Value"].censored) == 86 + 49 + 2
    )
