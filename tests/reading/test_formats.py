import datetime
import io
import struct
import zipfile
from pathlib import Path

import pytest
from rdkit import Chem

from leafwise.data.reading import decoding, opening, preview, read_table
from leafwise.data.reading import workbook as workbooks
from leafwise.data.table import ReadOptions
from leafwise.errors import Cancelled, InputError
from leafwise.progress import Progress
from tests.reading.looks import contents, found, values

DATA = [["Name", "x"], *([f"c{row}", row + 0.5] for row in range(6))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(read, encoding, monkeypatch):
    monkeypatch.setattr(decoding.locale, "getencoding", lambda: "cp1252")
    assert contents(read("Name;T °C\nCafé;1±2\n".encode(encoding))) == [["Name", "T °C"], ["Café", 1]]


def test_unicode_that_the_library_would_rank_below_a_code_page(read):
    text = "Name,x\n" + "".join(f"sample_{row},−{row}.5\n" for row in range(300))
    assert values(read(text), "x")[:2] == [-0.5, -1.5]


def test_another_encoding_can_be_named(read):
    data = "名前,分子量\n化合物、一,1\n".encode("shift_jis")
    assert contents(read(data, encoding="shift_jis")) == [["名前", "分子量"], ["化合物、一", 1]]
    for encoding in ("utf-8", "klingon", "hex"):
        with pytest.raises(InputError, match="encoding"):
            read(data, encoding=encoding)


def test_the_first_visible_sheet_with_a_table_is_read(workbook):
    path = workbook(
        lambda book: setattr(book["Old"], "sheet_state", "hidden"),
        Notes=[["About"], ["Version", 2]],
        Blank=[],
        Old=DATA,
        Data=DATA,
        Test=DATA + DATA[1:],
    )
    table = read_table(path)
    assert (table.options.sheet, table.sheets, contents(table)) == (
        "Data",
        ("Notes", "Old", "Data", "Test"),
        DATA,
    )
    assert len(read_table(path, ReadOptions(sheet="Test"))) == 12
    with pytest.raises(InputError, match=r"no sheet named “Tset”.*“Test”"):
        read_table(path, ReadOptions(sheet="Tset"))


def test_cells_of_every_type(workbook):
    day = datetime.datetime(2024, 5, 1)
    rows = [
        ["x", "day", "flag"],
        [1.234, day, True],
        ["2,5", day, False],
        ["#DIV/0!", day, True],
        [day, day, True],
        [3],
    ]
    table = read_table(workbook(Data=rows))
    assert values(table, "x") == [1.234, 2.5, None, None, 3]
    assert table["x"].written == {2: "#DIV/0!", 3: "2024-05-01"}
    assert contents(table)[1][1:] == ["2024-05-01", "TRUE"]


def test_merged_cells_in_a_table_away_from_the_corner(workbook):
    rows = [
        [],
        [None, "Dye", "Solvent", "nm"],
        [None, "a", "water", 500],
        [None, None, "oil", 480],
        [None, "b", "oil", 3],
    ]
    table = read_table(workbook(lambda book: book["Data"].merge_cells("B3:B4"), Data=rows))
    assert values(table, "Dye") == ["a", "a", "b"]
    assert table.file_rows.tolist() == [3, 4, 5]
    assert (found(table, "merged-cells").columns, found(table, "merged-cells").rows) == (("Dye",), (1,))


def test_opendocument(read):
    cell = '<table:table-cell office:value-type="{}" office:value="{}"><text:p>{}</text:p></table:table-cell>'
    text = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = [text.format("Name") + text.format("x"), text.format("a") + cell.format("float", 1.5, "1,5")]
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        archive.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>',
        )
    assert contents(read(data.getvalue(), "table.ods")) == [["Name", "x"], ["a", 1.5]]


def test_the_content_decides_the_format(read, workbook):
    assert contents(read(workbook(Data=DATA).read_bytes(), "really.csv")) == DATA
    assert contents(read("Name\tx\na\t1\n", "export.xls")) == [["Name", "x"], ["a", 1]]


def test_sd_file(read):
    def record(smiles, title, properties):
        return title + Chem.MolToMolBlock(Chem.MolFromSmiles(smiles)) + properties + "$$$$\n"

    text = record("OCC", "ethanol", "> <bp>  (1)\n78.4\n\n> <note>\ntwo\nlines\n\n")
    text += "broken\n\n\nrubbish\nM  END\n> <bp>\n>100\n\n$$$$\n" + record(
        "C", "", "> <bp>\n\n> <note>\ngas\n\n"
    )
    table = read(text.replace("\n", "\r\n"), "compounds.sdf")
    assert contents(table) == [
        ["SMILES", "Name", "bp", "note"],
        ["CCO", "ethanol", 78.4, "two lines"],
        [None, "broken", 100, None],
        ["C", None, None, "gas"],
    ]
    assert found(table, "unreadable-record").rows == (1,)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            "CCO ethanol\nCC(=O)O acetic acid\nCC#N\n",
            [["CCO", "ethanol"], ["CC(=O)O", "acetic acid"], ["CC#N", None]],
        ),
        ("C methane\nO water\n", [["C", "methane"], ["O", "water"]]),
        ("SMILES Name\nCCO 1,2-x\n", [["CCO", "1,2-x"]]),
        ("CCO\nCCN\n", [["CCO"], ["CCN"]]),
        ("CCO a 1.5\nCCN b 2\n", [["CCO", "a", 1.5], ["CCN", "b", 2]]),
    ],
)
def test_smiles_file(read, text, rows):
    table = read(text, "compounds.smi")
    assert (table["SMILES"].kind, contents(table)[1:]) == ("smiles", rows)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "damaged"),
        (bytes(range(128)) * 9, "not a table"),
        (b"%PDF-1.7\n", "not a kind of table"),
        (b"<html><table>", "not a kind of table"),
        (b"x," * 60_000, "too large"),
    ],
    ids=range(7),
)
def test_files_that_hold_no_table(read, data, message):
    with pytest.raises(InputError, match=f"table.csv .*{message}"):
        read(data)


def test_a_truncated_workbook(read, workbook):
    data = workbook(Data=DATA).read_bytes()
    for length in range(10, len(data), len(data) // 12):
        with pytest.raises(InputError, match="damaged"):
            read(data[:length], "cut.xlsx")


def test_a_panic_in_calamine(workbook, monkeypatch):
    def panic(_):
        raise BaseException("index out of bounds")

    monkeypatch.setattr(workbooks, "load_workbook", panic)
    assert "damaged" in preview(workbook(Data=DATA)).problem


@pytest.mark.parametrize("far", ["XFD1048576", "CA1000000"])
def test_a_stray_cell_in_a_vast_sheet(workbook, far):
    with pytest.raises(InputError, match=r"too large.*stray cells"):
        read_table(workbook(lambda book: book["Data"].__setitem__(far, 1), Data=DATA))


def test_a_workbook_that_over_expands(workbook):
    path = workbook(Data=DATA)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(51_000_000))
    with pytest.raises(InputError, match="unpacks to 51 MB"):
        read_table(path)


def test_a_file_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(opening, "MOST_BYTES", 5)
    with pytest.raises(InputError, match="too large"):
        read("x,y\n1,2\n")


def test_cancel(workbook):
    asked = iter([False, True])
    with pytest.raises(Cancelled):
        read_table(workbook(Data=DATA), progress=Progress(cancelled=lambda: next(asked)))


def test_an_xls_file_is_read_unless_a_cell_lies_beyond_the_formats_last_column(read):
    data = (Path(__file__).parent / "small.xls").read_bytes()
    assert contents(read(data, "small.xls")) == DATA
    first, far = (struct.pack("<4H", 0x00FD, 10, row, column) for row, column in ((0, 0), (60_000, 60_000)))
    with pytest.raises(InputError, match="damaged"):
        read(data.replace(first, far), "far.xls")
