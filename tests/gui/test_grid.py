import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from leafwise.tabular import Grid
from leafwise.validation.statistics import STATISTICS
from leafwise_gui.widgets.grid import GridView

ROWS = [["=1+1", 10.0], ["<b>x</b> & a name that is long", None], ["水", 9.0]]


@pytest.fixture
def view(store, show):
    view = GridView(store)
    view.set_grid(Grid("Scores", ["Name", "Validated RMSE"], ROWS))
    return show(view)


def click_header(view, column):
    header = view.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(column) + 15, 8)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_sorting_is_by_value_with_blanks_last_and_keeps_the_selection(view):
    view.select_rows([0])
    click_header(view, 1)
    assert [cells[1] for cells in view.as_grid().rows] == [9.0, 10.0, None]
    assert view.selected_rows() == [0]
    click_header(view, 1)
    assert [cells[1] for cells in view.as_grid().rows] == [10.0, 9.0, None]


def test_copy_takes_the_selection_with_its_headers(view, settle):
    view.select_rows([2])
    view.actions()[0].trigger()
    settle()
    assert QApplication.clipboard().text() == "Name\tValidated RMSE\n水\t9.0\n"


def test_save_writes_numbers_as_numbers_and_text_as_text(view, settle, answers, tmp_path):
    answers.path = tmp_path / "scores"
    view.save()
    settle()
    cells = openpyxl.load_workbook(tmp_path / "scores.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), (10, "n")]


def test_tips_explain_statistics_and_never_obey_the_users_tags(view):
    model, role = view.model(), Qt.ItemDataRole.ToolTipRole
    assert STATISTICS["rmse"].meaning[:20] in model.headerData(1, Qt.Orientation.Horizontal, role)
    assert "&lt;b&gt;x" in model.index(1, 0).data(role)
