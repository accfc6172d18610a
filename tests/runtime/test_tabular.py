import csv

import numpy as np
import openpyxl
import pytest

from leafwise import InputError
from leafwise.tabular import Grid, as_tsv, format_cell, save_grids


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    rows = [["=1+1", "#N/A", "分子\x01量", np.float32(0.1), np.int64(2), np.nan, True]]
    save_grids([Grid("a/b: [c]", ["=h", *"bcdefg"], rows), Grid("a/b: [c]", ["x"], [])], tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    header, cells = book.active.rows
    assert [cell.value for cell in cells] == ["=1+1", "#N/A", "分子 量", 0.1, 2, None, True]
    assert {cell.data_type for cell in (header[0], *cells[:3])} == {"s"}
    assert len(book.sheetnames) == 2


def test_csv_and_clipboard_disarm_formulas_and_leave_other_text_alone(tmp_path):
    grid = Grid("", list("abcdefg"), [["=1+1", "@x", "-A1+2", "-1.5e3", "+", 'é,"x', -2.5]])
    save_grids([grid], tmp_path / "a.csv")
    _, row = csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert row == ["'=1+1", "'@x", "'-A1+2", "-1.5e3", "+", 'é,"x', "-2.5"]
    assert as_tsv(grid).startswith("a\tb\tc\td\te\tf\tg\n'=1+1\t")


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.csv or \.xlsx"):
        save_grids([Grid("", [], [])], tmp_path / "a.doc")


def test_cells_are_rounded_for_reading():
    cells = [0.87654, 17.234, 12345.6, 2.5e-7, 8e162, 12, None, np.nan, True]
    assert list(map(format_cell, cells)) == [
        "0.877",
        "17.23",
        "12346",
        "2.5e-07",
        "8e+162",
        "12",
        "",
        "",
        "yes",
    ]
