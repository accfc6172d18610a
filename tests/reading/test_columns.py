import numpy as np
import pytest

from leafwise.data.reading import read_pasted, table_of, with_kind
from leafwise.errors import InputError
from tests.reading.looks import contents, found, values


def column(*cells, name="x"):
    return table_of({name: cells})


@pytest.mark.parametrize(
    ("text", "value", "code"),
    [
        (" 1.5\xa0", 1.5, None),
        ("6.56E-5", 6.56e-5, None),
        ("１２.５", 12.5, None),
        ("−0.5", -0.5, "respelled"),
        ("0.5-", -0.5, "respelled"),
        ("1.2×10⁻³", 1.2e-3, "respelled"),
        ("1.2 x 10-3", 1.2e-3, "respelled"),
        ("1.5D+02", 150, "respelled"),
        ("12 345.5", 12345.5, "respelled"),
        ("1'234", 1234, "respelled"),
        ("1,234.5", 1234.5, None),
        ("1,234,567", 1234567, None),
        ("2,5", 2.5, "decimal-comma"),
        ("45 %", 45, "unit"),
        ("25°C", 25, "unit"),
        (">100", 100, "censored"),
        ("≤ -8", -8, "censored"),
        (">10 µM", 10, "censored"),
        ("530–560", 545, "range"),
        ("-5 to -3", -4, "range"),
        ("123-5", 124, "range"),
        ("3.2 ± 0.4", 3.2, "annotated"),
        ("1.234(5)", 1.234, "annotated"),
        ("ca. 7", 7, "annotated"),
        ("245 (dec.)", 245, "annotated"),
        ("12.5a", 12.5, "annotated"),
        ("(0.5)", None, "bracketed"),
        ("1_000", None, "unreadable"),
        ("1.2.3", None, "unreadable"),
        ("2024-01-05", None, "unreadable"),
        ("insoluble", None, "unreadable"),
        ("1e999", None, "unreadable"),
        *(
            (text, None, "missing")
            for text in ["na", "Na", "n.d.", "-", "#N/A", "#WERT!", "-Infinity", "NaN", "?"]
        ),
        ("float division by zero (ETA_eta)", None, "missing"),
        ("module 'numpy' raised an error", None, "missing"),
    ],
)
def test_a_cell_among_numbers(text, value, code):
    table = column("1.25", text, "3.5")
    assert values(table, "x") == [1.25, value, 3.5]
    assert table["x"].censored == ((1,) if code in ("censored", "range") else ())
    assert code is None or (found(table, code).columns, found(table, code).rows) == (("x",), (1,))
    assert values(with_kind(column(text), ["x"], "number"), "x") == [value]


@pytest.mark.parametrize(
    ("text", "expected", "code"),
    [
        ("x;y\n59,068;1\n", [59.068], "doubtful-mark"),
        ("x;y\n59,068;1,5\n0,5;2\n", [59.068, 0.5], "decimal-comma"),
        ("x\ty\n1,250\t1.5\n", [1250], "thousands"),
        ('x,y\n"1,250",1\n850,2\n', [1250, 850], "thousands"),
        ('x,y\n"59,068","1,5"\n', [59.068], "doubtful-mark"),
        ("x;y\n1.250,5;1\n1.300;2\n", [1250.5, 1300], "thousands"),
        ("x;y\n0.25;1,5\n1.300;2,5\n", [0.25, 1.3], None),
        ("x;y\n1,5;1\n2.5;2\n1.125;3\n", [1.5, 2.5, 1.125], "decimal-comma"),
    ],
)
def test_the_decimal_mark_is_decided_for_each_column(text, expected, code):
    table = read_pasted(text)
    assert values(table, "x") == expected
    assert code is None or "x" in found(table, code).columns


def test_units_are_converted_or_refused():
    table = column("5 nM", "20 nM", "1.5 µM", "2 uM", "3 mg/L", name="IC50 (nM)")
    assert values(table, "IC50 (nM)") == [5, 20, 1500, 2000, None]
    assert (found(table, "converted").rows, found(table, "other-unit").rows) == ((2, 3), (4,))
    assert column("1 mg/L", "2 mg/l", "3 g/L")["x"].values.tolist() == [1, 2, 3000]


def test_a_column_of_relations_censors_its_values():
    table = table_of(
        {
            "MW": [1, 2, 3, 4],
            "Relation": ["'='", "'>'", "", "<="],
            "Value": [5, 100, 7, 1],
            "Units": ["nM", "nM", "nM", "%"],
        }
    )
    assert (table["Value"].censored, table["Value"].written) == ((1, 3), {1: ">100", 3: "<=1"})
    assert table["MW"].censored == ()
    assert found(table, "mixed-measurements").columns == ("Value", "Units")


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("x", ["1.5", "n.d.", "n.d.", "n.d.", "-"], "number"),
        ("x", [*"12345", *["inactive"] * 9], "number"),
        ("x", ["1", "2", "3a", "3b", "4", "5a", "5b", "5c", "6", "7", "8"], "text"),
        ("x", ["64175", "71432", "50-00-0"], "text"),
        ("x", ["001", "002", "010"], "text"),
        ("x", ["<10", "10-100", ">100"] * 3, "category"),
        ("x", ["2024-01-05", "2024-02-06"], "text"),
        ("x", [True, False, True], "category"),
        ("x", ["", "NA", "-"], "empty"),
        ("x", ["missing 3D coordinate (GeomDiameter)"] * 2, "empty"),
        ("x", ["CCO", "c1ccccc1", "C1CC", "oops", "CC(=O)O"], "smiles"),
        ("x", ["O", "CO", "ClCCl", "CC#N"] * 20, "smiles"),
        ("Solvent", ["O", "CO"] * 20, "smiles"),
        ("SMILES", ["C"], "smiles"),
        ("x", ["C", "N", "O", "S"] * 5, "category"),
        ("x", ["CI", "CA", "CM"] * 5, "category"),
        ("x", ["RB", "NRB"] * 5, "category"),
        ("x", ["NO", "YES"] * 5, "category"),
        ("x", [f"C{number}" for number in range(30)], "text"),
        ("x", [f"PCB{number}" for number in range(30)], "text"),
        ("x", ["MgB2", "Nb3Sn", "La1.85Sr0.15CuO4", "Y2C2Br0.5!1.5", "Nb"], "formula"),
        ("x", ["C6H6", "CH4", "C2H6O"], "formula"),
        ("Formula", ["CO", "NO", "Na"], "formula"),
        ("Formula", ["C6E3", "C8E4"], "text"),
        ("Base", ["K2CO3", "NaOH", "Cs2CO3"] * 10, "category"),
    ],
)
def test_kinds(name, cells, kind):
    assert column(*cells, name=name)[name].kind == kind


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (
            ["Active", "active ", "Active", "in active", "inactive", "inactive"],
            ["Active"] * 3 + ["inactive"] * 3,
        ),
        (["No", "NO", "No", "Yes", "yes", "Yes"], ["No"] * 3 + ["Yes"] * 3),
        (["Co", "CO", "Co", "CO", "Na", "n/a"], ["Co", "CO", "Co", "CO", "Na", None]),
        (["Nd", "Fe", "Nd", "FE", "nd"], ["Nd", "Fe", "Nd", "Fe", None]),
        (["active", "Na", "inactive", "active"], ["active", None, "inactive", "active"]),
        (["+", "-", "+", "-"], ["+", "-", "+", "-"]),
        (["None", "acid", "None", "unknown"], ["None", "acid", "None", None]),
    ],
)
def test_labels(cells, labels):
    table = column(*cells)
    assert values(table, "x") == labels
    changed = {row for row, cell in enumerate(cells) if cell.strip() != labels[row]}
    assert {row for finding in table.findings for row in finding.rows} == changed


def test_a_change_of_kind_loses_nothing():
    table = column("1.5", ">100", "n.d.", "", "oil", "0.30000000000000004", "2")
    as_text = with_kind(table, ["x"], "text")
    assert values(as_text, "x") == ["1.5", ">100", None, None, "oil", "0.30000000000000004", "2"]
    assert [finding.code for finding in as_text.findings] == ["missing"]
    back = with_kind(with_kind(as_text, ["x"], "empty"), ["x"], "number")
    assert (contents(back), back["x"].censored, back.findings) == (contents(table), (1,), table.findings)


def test_values_from_arrays():
    table = table_of({"a": np.array([1, np.nan, np.inf], np.float32), "b": [None, np.int64(2), 3.5]})
    assert contents(table) == [["a", "b"], [1, None], [None, 2], [None, 3.5]]


def test_a_misspelt_column_is_refused_with_the_nearest_name(read):
    with pytest.raises(InputError, match=r"no column named “boiling”\. Did you mean “boiling_point”"):
        read("Name,boiling_point\na,1\n")["boiling"]
