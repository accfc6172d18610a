import random

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from leafwise_gui.pages.data.filtering import typed_number
from leafwise_gui.pages.data.sheet import SheetModel
from tests import samples
from tests.gui.user import choose, click, click_named, dialog_of, drop, retype


def columns():
    rng = random.Random(1)
    made = samples.some(samples.compounds(), slice(60))
    made["IC50"] = [round(10 ** (value + 4), 6) for value in made.pop("logS")]
    made |= {name: [round(rng.uniform(1, 9), 2) for _ in range(60)] for name in ("alpha", "beta", "gamma")}
    made["double"] = [2 * value for value in made["IC50"]]
    made["alpha"][7] = made["alpha"][41] = "n.d."
    made["beta"][3] = ">9"
    return made


@pytest.fixture
def page(window, settle, tmp_path):
    drop(window, samples.write_csv(tmp_path / "assay.csv", columns()))
    settle()
    return window.page("data")


def names(store):
    return [descriptor.name for descriptor in store.dataset.descriptors]


def finding_about(page, name):
    return next(each for each in page.findings.rows if each.finding.columns == (name,))


def test_a_finding_leads_to_its_cells(page):
    click(finding_about(page, "alpha").show_button)
    sheet = page.views.sheet
    assert (sheet.selected_names(), sheet.selected_rows()) == (["alpha"], [7, 41])
    assert sheet.currentIndex().data() == "n.d."
    click(page.views.show_all)
    assert len(sheet.shown_rows) == 60


def test_a_column_that_was_set_aside_can_be_included_and_that_undone(page, store, settle):
    assert names(store) == ["alpha", "beta", "gamma"]
    click(finding_about(page, "double").remedy)
    settle()
    assert "double" in names(store)
    click(page.undo)
    settle()
    assert "double" not in names(store)
    click(page.redo)
    settle()
    assert "double" in names(store)


def test_roles_and_kinds_change_for_many_columns_at_once(page, store, settle):
    views = page.views
    views.tabs.setCurrentIndex(1)
    QTest.keyClicks(views.search, "m")
    settle()
    views.columns.view.selectAll()
    assert views.columns.selected_names() == ["Name", "SMILES", "gamma"]
    views.roles["ignored"].trigger()
    settle()
    assert names(store) == ["alpha", "beta"]
    views.kinds["text"].trigger()
    settle()
    assert {store.project.table[name].kind for name in ("SMILES", "gamma")} == {"text"}


def test_logarithm_threshold_and_positive_class(page, store, settle):
    card, raw = page.endpoint, store.dataset.y
    click(card.log)
    settle()
    assert store.dataset.y == pytest.approx(np.log10(raw))
    choose(card.task, "cut")
    settle()
    retype(card.threshold, "2")
    settle()
    assert store.dataset.y.tolist() == (raw >= 100).tolist()
    click(card.log)
    settle()
    assert store.dataset.endpoint.classes == ("< 100", "≥ 100")
    choose(card.positive, "< 100")
    settle()
    assert store.dataset.endpoint.positive == 0
    choose(card.endpoint, "gamma")
    settle()
    assert (store.dataset.endpoint.name, store.dataset.endpoint.task) == ("gamma", "regression")


def test_rows_are_excluded_by_their_place_in_the_file_however_the_view_is_sorted(page, store, settle):
    sheet, highest = page.views.sheet, int(store.dataset.y.argmax())
    sheet.sort_by("IC50", descending=True)
    sheet.setFocus()
    sheet.selectRow(0)
    QTest.keyClick(sheet, Qt.Key.Key_Delete)
    settle()
    assert set(range(60)) - set(store.dataset.rows) == {highest}
    click_named(page.rows, "Include")
    settle()
    assert len(store.dataset) == 60


def test_a_filter_tells_what_it_keeps(page, window, store, settle):
    expected = int((store.dataset.y > 50.5).sum())
    click(page.rows.add_filter)
    dialog = dialog_of(window)
    assert not dialog.ok.isEnabled()
    QTest.keyClicks(dialog.number, "50,5")
    assert f"keeps {expected} of" in dialog.outcome.text()
    click(dialog.ok)
    settle()
    assert len(store.dataset) == expected


@pytest.mark.parametrize(
    ("text", "number"), [("−2,5", -2.5), ("0,125", 0.125), ("1,000", None), ("nan", None)]
)
def test_a_typed_number_is_never_guessed(text, number):
    assert typed_number(text) == number


def test_censored_cells_can_be_taken_as_missing(page, store, settle):
    assert store.dataset.X[3, 1] == 9
    choose(page.rows.censoring, "missing")
    settle()
    assert np.isnan(store.dataset.X[3, 1])


def test_structures_only_gives_descriptors_whose_atoms_are_shown(page, store, settle):
    assert page.descriptors.sources["own"].isChecked()
    click(page.descriptors.sources["structures"])
    settle()
    assert store.dataset.recipe.typed_input == "smiles"
    page.views.tabs.setCurrentIndex(2)
    QTest.keyClicks(page.views.search, "fr_nitrile")
    settle()
    listing = page.views.descriptors
    listing.view.selectRow(0)
    assert listing.compounds.structures.highlight == "fr_nitrile"
    assert listing.compounds.grid.rows[0][0].endswith("C#N")


def test_a_table_that_gives_nothing_to_train_on_says_why_and_can_be_mended(page, store, settle):
    page.views.sheet.selectAll()
    page.views.exclude.trigger()
    settle()
    assert "too few rows" in page.problem.text()
    assert not page.next.isEnabled()
    click(page.undo)
    settle()
    assert not page.problem.isVisible()
    assert page.next.isEnabled()


def test_the_header_row_is_corrected_against_a_preview(page, window, store, settle):
    click(page.options)
    settle()
    dialog = dialog_of(window)
    assert dialog.raw.item(0, 0).text() == "Name"
    choose(dialog.choices["header_row"], 0)
    settle()
    assert dialog.outcome.text().startswith("61 rows")
    assert len(store.project.table) == 60
    click(dialog.ok)
    settle()
    assert len(store.project.table) == 61


def test_the_encoding_can_be_named(window, store, settle, tmp_path):
    path = tmp_path / "japanese.csv"
    path.write_bytes(
        "\n".join(["名前,x,y", *(f"化合物{n},{n * 7 % 11},{n * 1.5}" for n in range(20))]).encode("cp932")
    )
    drop(window, path)
    settle()
    click(window.banner.remedy if store.project is None else window.page("data").options)
    settle()
    dialog = dialog_of(window)
    encoding = dialog.choices["encoding"]
    encoding.setCurrentIndex(encoding.findText("Japanese", Qt.MatchFlag.MatchContains))
    settle()
    click(dialog.ok)
    settle()
    assert store.project.table["名前"].values[0] == "化合物0"


def test_a_file_that_cannot_be_read_is_offered_the_import_options(window, settle, tmp_path):
    (tmp_path / "empty.csv").write_text("\n\n")
    drop(window, tmp_path / "empty.csv")
    settle()
    click(window.banner.remedy)
    settle()
    assert "empty.csv" in dialog_of(window).outcome.text()
    assert not dialog_of(window).ok.isEnabled()


def test_another_sheet_can_be_opened_or_be_the_test_set(window, store, settle, tmp_path):
    book, made = openpyxl.Workbook(), columns()
    for sheet, rows in ((book.active, slice(40)), (book.create_sheet("Later"), slice(40, None))):
        for cells in [list(made), *zip(*samples.some(made, rows).values(), strict=True)]:
            sheet.append(cells)
    book.save(tmp_path / "assay.xlsx")
    drop(window, tmp_path / "assay.xlsx")
    settle()
    choose(window.page("data").sheet, "Later")
    settle()
    assert len(store.project.table) == 20
    store.undo()
    window.show_page("train")
    settle()
    choose(window.page("train").test_set.source, ("sheet", "Later"))
    settle()
    assert (
        window.page("train")
        .test_set.words.text()
        .startswith("40 compounds for training, and 20 for the test.")
    )


def test_cells_copied_in_excel_become_a_table_that_counts_as_unsaved(window, store, settle):
    made = columns()
    lines = [list(made), *zip(*made.values(), strict=True)]
    QApplication.clipboard().setText("\r\n".join("\t".join(map(str, cells)) for cells in lines))
    click(window.start.paste_button)
    settle()
    assert len(store.dataset) == 60
    assert store.modified


def test_a_huge_table_is_asked_only_for_the_cells_in_view(store, show, monkeypatch):
    from leafwise.data.table import Column, Table
    from leafwise_gui.pages.data.sheet import Sheet

    asked, values = [], np.arange(41_127.0)
    for name in ("data", "headerData", "rowCount"):
        answer = getattr(SheetModel, name)
        monkeypatch.setattr(SheetModel, name, lambda *given, answer=answer: asked.append(1) or answer(*given))
    sheet = Sheet(store)
    sheet.set_table(
        Table("big", tuple(Column(f"d{n}", "number", values) for n in range(5305)), np.arange(41_127))
    )
    show(sheet)
    for act in (sheet.scrollToBottom, sheet.selectAll, lambda: sheet.selectColumn(3)):
        asked.clear()
        act()
        sheet.grab()
        assert 0 < len(asked) < 15_000


def test_an_endpoint_far_to_the_right_is_shown_in_front_until_another_is_chosen(
    window, store, settle, tmp_path
):
    made = samples.some(samples.compounds(), slice(30))
    rng = random.Random(2)
    wide = {f"x{number}": [rng.random() for _ in range(30)] for number in range(8)}
    drop(
        window, samples.write_csv(tmp_path / "wide.csv", {"Name": made["Name"], **wide, "logS": made["logS"]})
    )
    settle()
    page = window.page("data")
    header = page.views.sheet.horizontalHeader()
    assert [header.logicalIndex(place) for place in range(10)] == [0, 9, *range(1, 9)]
    choose(page.endpoint.endpoint, "x1")
    settle()
    assert [header.logicalIndex(place) for place in range(10)] == list(range(10))


def test_findings_can_take_the_tables_room_until_one_is_followed(page, settle):
    page.findings.enlarge.setChecked(True)
    assert not page.views.isVisible()
    click(finding_about(page, "alpha").show_button)
    assert page.views.isVisible()
    assert list(page.views.sheet.shown_rows) == [7, 41]
