"""However a table is laid out, it reads as the clean one does, and a finding says what was done."""

import pytest

from leafwise.data.reading import preview, preview_pasted, read_pasted
from leafwise.data.table import ReadOptions
from leafwise.errors import InputError
from tests.reading.looks import contents, found, values

HEADER = "Name,SMILES,logS,MolWt\n"
ROWS = [
    "ethanol,CCO,1.1,46.069\n",
    "benzene,c1ccccc1,-1.64,78.11\n",
    "acetic acid,CC(=O)O,1.22,60.052\n",
    "acetonitrile,CC#N,0.26,41.053\n",
]
CLEAN = [
    ["Name", "SMILES", "logS", "MolWt"],
    ["ethanol", "CCO", 1.1, 46.069],
    ["benzene", "c1ccccc1", -1.64, 78.11],
    ["acetic acid", "CC(=O)O", 1.22, 60.052],
    ["acetonitrile", "CC#N", 0.26, 41.053],
]
LAYOUTS = {
    "clean": ("{h}{b}", None),
    "title": ("Solubility, 2024\n\n{h}{b}", "title-rows"),
    "padded title": ("Table S1,,,\n,,,\n{h}{b}", "title-rows"),
    "export details": ("Exported by,Jo\nRecords,4\nVersion,2\nTemperature:,25\n\n{h}{b}", "title-rows"),
    "comments": ("# made by hand; see the notebook\n# 2024\n{h}# checked\n{b}", "comment-row"),
    "commented header": ("#{h}{b}", None),
    "declared separator": ("sep=,\n{h}{b}", None),
    "types above": ("STRING,STRING,TARGET,INPUT\n{h}{b}", "title-rows"),
    "types below": ("{h}string,string,continuous,continuous\nmeta,meta,class,\n{b}", "title-rows"),
    "groups": ("Compound,,Measured,\n{h}{b}", "title-rows"),
    "units": ("{h},,log(mol/L),g/mol\n{b}", "unit-row"),
    "no units": ("{h},-,-,-\n{b}", "unit-row"),
    "labelled units": ("{h}Unit,-,[mol/L],(g/mol)\n{b}", "unit-row"),
    "PubChem": (
        "{h}RESULT_TYPE,,FLOAT,FLOAT\nRESULT_DESCR,,Solubility,Weight\nRESULT_UNIT,,M,Da\n{b}",
        "unit-row",
    ),
    "blank lines": ("\n{h}\n{b},,,\n \n", None),
    "mean": ("{h}{b}Mean,,0.2,56\nSD,,1.3,16\n", "footer"),
    "footnotes": ("{h}{b}\na Measured at 25 °C, in water.,,,\nSource: our notebook\n", "footer"),
    "code fence": ("```csv\n{h}{b}```\n", "comment-row"),
}


@pytest.mark.parametrize("count", [1, 2, 4])
@pytest.mark.parametrize(("layout", "code"), LAYOUTS.values(), ids=LAYOUTS)
def test_rows_around_the_data(read, layout, code, count):
    table = read(layout.format(h=HEADER, b="".join(ROWS[:count])))
    assert contents(table) == CLEAN[: count + 1]
    assert code is None or found(table, code)


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("separator", "mark"), [(";", ","), ("; ", "."), ("\t", ","), ("|", "."), (", ", "."), ("   ", ".")]
)
def test_separators_and_line_ends(read, separator, mark, end, count):
    text = "".join([HEADER, *ROWS[:count]]).replace(",", separator).replace(".", mark).replace("\n", end)
    assert contents(read(text)) == CLEAN[: count + 1]


def test_a_table_in_markdown(read):
    lines = [HEADER, "---,:---,---:,---\n", *ROWS]
    assert contents(read("".join(f"| {line.strip().replace(',', ' | ')} |\n" for line in lines))) == CLEAN


def test_a_repeated_header_is_left_out(read):
    table = read("".join([HEADER, *ROWS[:2], "\n", HEADER, *ROWS[2:]]))
    assert contents(table) == CLEAN
    assert table.file_rows.tolist() == [2, 3, 6, 7]
    assert "row 5" in found(table, "repeated-header").message
    assert "row 4" in found(table, "blank-rows").message


@pytest.mark.parametrize(
    "text",
    [
        "".join(ROWS),
        "A title\n" + "".join(ROWS),
        "1.5;2;RB\n2.5;3;NRB\n3.5;1;RB\n4;2;RB\n",
        "CCO\nCC(=O)O\nc1ccccc1\nCCN\n",
        "MgB2\nNbN\nYBa2Cu3O7\nNb3Sn\n",
        "a,n.d.,1\nb,2.5,2\nc,3,4\nd,4,4\n",
    ],
)
def test_no_header(read, text):
    table = read(text)
    assert (len(table), table.options.header_row, table.columns[0].name) == (4, 0, "Column 1")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("sample,400,402,404,406\na,.1,.3,.2,.1\nb,.2,.1,.5,.3\n", ["sample", "400", "402", "404", "406"]),
        (",0,1,2\n0,5,3,9\n1,2,8,1\n", ["Column 1", "0", "1", "2"]),
        ("SMILES,25,37\nCC(=O)O,1,2\nCCCO,3,5\n", ["SMILES", "25", "37"]),
        ("#,# of rings,x\n1,2,3\n2,0,5\n", ["#", "# of rings", "x"]),
        ("# x y\n1 2\n3 5\n", ["x", "y"]),
        ("x,x,,x (2)\n1,2,3,4\n", ["x", "x (3)", "Column 3", "x (2)"]),
        ("Name,Boiling,Melting\n,point,range\na,1,2\nb,3,5\n", ["Name", "Boiling point", "Melting range"]),
        (
            ",IC50,,Ki,\nName,mean,SD,mean,SD\na,1,2,3,5\n",
            ["Name", "IC50 mean", "IC50 SD", "Ki mean", "Ki SD"],
        ),
        (
            "Name,IC50,,Ki,\n,mean,SD,mean,SD\na,1,2,3,5\n",
            ["Name", "IC50 mean", "IC50 SD", "Ki mean", "Ki SD"],
        ),
        ('"x" "y"\n"a" 1 2\n"b" 3 5\n', ["Column 1", "x", "y"]),
        ('Name,"Boiling\npoint "\na,1\n', ["Name", "Boiling point"]),
        ("C,H,N,O,Tc\n1,4,0,0,91\n2,6,0,1,159\n", ["C", "H", "N", "O", "Tc"]),
        ("C,S,D\n1,4,0\n2,6,0\n", ["C", "S", "D"]),
        ("input,target\n1,4\n2,6\n", ["input", "target"]),
        ("Title of it\nm,T,P\n1,4,0\n2,6,0\n", ["m", "T", "P"]),
        ("x,y,toxic\n1,2,No\n3,5,Yes\n", ["x", "y", "toxic"]),
        ("Compound,y\na,1\nb,2\nc,4\n123,3\n", ["Compound", "y"]),
        ("colour,class\nred,a\nblue,b\n", ["colour", "class"]),
        ("Name,Na,Nd,NA\na,1,2,0\nb,3,5,1\n", ["Name", "Na", "Nd", "NA"]),
        ("Name,x,,\na,1,,\nb,2,,\n", ["Name", "x"]),
    ],
)
def test_names(read, text, names):
    assert contents(read(text))[0] == names


@pytest.mark.parametrize(
    ("first", "kept"),
    [
        ("water,O,n.d.,", ["water", "O", None, None]),
        ("mystery,not a smiles,,", ["mystery", "not a smiles", None, None]),
        ("salt,[Na+],float division by zero,invalid value", ["salt", "[Na+]", None, None]),
        ("oil,oops,insoluble,polymeric", ["oil", "oops", None, None]),
    ],
)
@pytest.mark.parametrize("place", [0, 4])
def test_a_poor_row_at_either_end_is_still_data(read, first, kept, place):
    table = read("".join([HEADER, *ROWS[:place], first + "\n", *ROWS[place:]]))
    assert contents(table) == [*CLEAN[: place + 1], kept, *CLEAN[place + 1 :]]


@pytest.mark.parametrize(
    "text", ["SMILES\nbad\nCCO\nCC(=O)O\n", "SMILES,x\nthis is not a valid smiles,\nCC(=O)O,1\nCCCO,2\n"]
)
def test_a_bad_structure_below_the_header_is_not_the_header(read, text):
    assert len(read(text)["SMILES"].values) == 3


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("logS\n1,5\n-2,25\n", [1.5, -2.25]),
        ("Name\nacetic acid\n2,4-D\nformic acid\n", ["acetic acid", "2,4-D", "formic acid"]),
    ],
)
def test_one_column(read, text, cells):
    assert contents(read(text))[1:] == [[cell] for cell in cells]


@pytest.mark.parametrize(
    "pieces", ["acetic\nacid,CC(=O)O,1.22,60.052\n", "acetic,,,\nacid,CC(=O)O,1.22,,60.052\n"]
)
def test_a_record_broken_over_two_lines(read, pieces):
    records = [f"{number},{record}" for number, record in enumerate([*ROWS[:2], pieces, ROWS[3]])]
    table = read("".join(["No," + HEADER, *records]))
    assert [row[1:] for row in contents(table)] == CLEAN
    assert found(table, "joined-rows").rows == (2,)


def test_a_name_with_an_unquoted_comma(read):
    table = read("".join([HEADER, *ROWS, "1,2-dichloroethane,ClCCCl,-1.06,98.96\n"]))
    assert contents(table)[-1] == ["1,2-dichloroethane", "ClCCCl", -1.06, 98.96]
    assert found(table, "rejoined-cell").rows == (4,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("".join([HEADER, *ROWS, "water,O,1,74,18.015\n"]), "Row 6 .* 5 cells where the table has 4"),
        ("Name,logS\na,1,58\nb,2,25\n", "Row 2 .* decimal comma"),
        ("".join([HEADER, '"', *ROWS]), "Line 2 .* quotation mark"),
        (HEADER, "no rows of data"),
        ("\n,,\n", "is empty"),
    ],
)
def test_what_cannot_be_read_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_user_outranks_the_guess(read):
    text = "first;second\n1,234;b\n5,678;c\n"
    assert values(read(text, decimal="."), "first") == [1234, 5678]
    assert len(read(text, header_row=0)) == 3
    assert contents(read(text, header_row=2)) == [["1,234", "b"], [5.678, "c"]]
    assert len(read(text, separator="\t").columns) == 1


def test_settled_options_read_the_same(read):
    text = "Title\n\n" + "".join([HEADER, ",,M,g/mol\n", *ROWS]).replace(",", ";")
    options = read(text).options
    assert options == ReadOptions(header_row=3, separator=";", encoding="utf-8", transposed=False)
    assert contents(read(text, **vars(options))) == CLEAN


def test_paste():
    text = "".join([HEADER, *ROWS]).replace(",", "\t").replace("\n", "\r\n")
    assert contents(read_pasted(text)) == CLEAN
    assert preview_pasted(text).options.header_row == 1


def test_preview_shows_the_cells_and_the_problem(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("Title\n\nName,x\na,1,5\nb,2\n")
    shown = preview(path)
    assert shown.rows[:3] == [["Title", "", ""], ["", "", ""], ["Name", "x", ""]]
    assert "Row 4" in shown.problem
    assert "no file" in preview(tmp_path / "absent.csv").problem
