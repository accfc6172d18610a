import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

import leafwise
from leafwise.descriptors.formula import parse_formula
from leafwise.tabular import Grid, save_grids
from leafwise_gui.pages.predict import PredictPage
from tests import samples
from tests.gui.user import choose, click, click_named, dialog_of, drop, retype


def project_of(columns, **setup):
    table = leafwise.table_of(columns, "made.csv")
    setup = leafwise.Setup(endpoint="y", **setup)
    dataset = leafwise.build_dataset(table, setup)
    runs = leafwise.train(dataset, {"dt-rf": {"trees": 5}}, leafwise.Plan(folds=2))
    return leafwise.Project(table, setup, dataset, None, runs)


def own_project(count):
    X = np.random.default_rng(0).normal(size=(count, 64))
    columns = {"SMILES": samples.compounds()["SMILES"][:64], **{f"size {i}": x for i, x in enumerate(X)}}
    return project_of(columns | {"y": X[0] + X[1] + np.sin(9 * X[0])}, source="own")


@pytest.fixture
def open_page(store, show):
    def opened(project, tab=0):
        store.set_project(project)
        page = PredictPage(store)
        page.tabs.setCurrentIndex(tab)
        return show(page)

    return opened


def listed(tab, header):
    grid = tab.table.grid
    return [cells[grid.headers.index(header)] for cells in grid.rows]


def click_line(tab, line):
    place = tab.table.visualRect(tab.table.model().index(line, 0)).center()
    QTest.mouseClick(tab.table.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_without_a_finished_model_the_page_says_what_to_do(store, open_page, settle, regression_project):
    page = open_page(replace(regression_project, runs=()))
    assert page.empty.isVisible()
    run = regression_project.runs[0]
    store.put_run(replace(run, pending=True, trust=None))
    settle()
    assert page.waiting.isVisible()
    store.put_run(run)
    settle()
    assert page.typed.entries["SMILES"].isVisible()


def test_a_typed_smiles_is_answered_and_explained(open_page, settle, regression_project, answers, tmp_path):
    page = open_page(regression_project)
    panel, run = page.typed.panel, regression_project.runs[0]
    QTest.keyClicks(page.typed.entries["SMILES"], "CCC(C)CCO")
    settle()
    expected = leafwise.predict_text(run, "CCC(C)CCO")
    assert float(panel.answer.value.text().replace("−", "-")) == pytest.approx(expected.value[0], abs=0.05)
    assert panel.answer.certainty.text().startswith("90% interval")
    assert panel.answer.picture.smiles == "CCC(C)CCO"
    assert panel.leaf.text().startswith(f"Leaf {expected.leaf[0]}:")
    assert panel.waterfall.figure.numbers.rows[-1][-1] == pytest.approx(expected.value[0])
    assert len(panel.nearest.figure.drawings) == 5

    panel.tabs.setCurrentWidget(panel.path)
    settle()
    path = set(run.model.readable_tree().path(int(expected.node[0])))
    assert path == panel.path.tree.canvas.path
    assert path <= set(panel.path.tree.visible_nodes)

    answers.path = tmp_path / "one.html"
    click(panel.answer.save)
    settle()
    assert "CCC(C)CCO" in answers.path.read_text(encoding="utf-8")

    choose(page.run, regression_project.runs[1].id)
    settle()
    assert page.typed.predicted.run is regression_project.runs[1]
    assert panel.waterfall.isVisible()
    assert not panel.leaf.text()


def test_faults_and_doubts_are_told_in_words(open_page, settle, regression_project):
    tab = open_page(regression_project).typed
    retype(tab.entries["SMILES"], "CC(C")
    settle()
    assert "brackets" in tab.panel.message.text.text()
    assert not tab.panel.answer.isVisible()
    retype(tab.entries["SMILES"], "CCCC[SiH3]")
    settle()
    assert tab.panel.answer.domain.text() == "Outside the domain"
    assert "Si" in tab.panel.answer.note.text()
    click(tab.example)
    settle()
    assert tab.panel.seen.isVisible()


def test_the_threshold_changes_the_classes_on_screen_and_in_the_file(
    open_page, settle, classification_project, answers, tmp_path
):
    page = open_page(classification_project, 1)
    answers.path = samples.write_csv(tmp_path / "new.csv", samples.compounds(classes=True))
    click(page.file.open)
    settle()
    endpoint, before = classification_project.dataset.endpoint, listed(page.file, "Predicted")
    QTest.keyClick(page.threshold.slider, Qt.Key.Key_Home)
    settle()
    called = listed(page.file, "Predicted")
    assert called != before
    assert [each == endpoint.classes[endpoint.positive] for each in called] == [
        chance >= 0.01 for chance in listed(page.file, "Probability")
    ]
    answers.path = tmp_path / "out.csv"
    click(page.file.save)
    settle()
    with answers.path.open(encoding="utf-8") as file:
        assert [line["prediction"] for line in csv.DictReader(file)] == called
    click(page.threshold.reset)
    settle()
    assert listed(page.file, "Predicted") == before


def test_a_dropped_file_gives_every_row_and_is_scored(
    window, store, settle, regression_project, answers, tmp_path
):
    store.set_project(regression_project)
    window.show_page("predict")
    columns = {
        "Name": ["=1+1", "<b>x</b> & #y", "水", "last"],
        "SMILES": ["CCCCO", "C(C", "CCCCCCCl", "CCN"],
        "logS": [0.1, 0, -4, 1.5],
    }
    source = samples.write_csv(tmp_path / "new.csv", columns)
    drop(window, source)
    settle()
    tab = window.page("predict").file
    assert listed(tab, "Name") == columns["Name"]
    assert [bool(each) for each in listed(tab, "Problem")] == [False, True, False, False]
    assert "in 3 rows: R²" in tab.score.text()
    click_line(tab, 2)
    settle()
    assert tab.panel.answer.name.text() == "水 · CCCCCCCl"
    assert tab.panel.waterfall.isVisible()
    choose(tab.shown, "failed")
    settle()
    click_line(tab, 0)
    assert "brackets" in tab.panel.message.text.text()

    answers.path = tmp_path / "out.xlsx"
    click(tab.save)
    settle()
    assert leafwise.read_table(answers.path)["Name"].values.tolist() == columns["Name"]
    answers.path, before = source, source.read_bytes()
    click(tab.save)
    settle()
    assert source.read_bytes() == before
    assert "another name" in store.errors[0]

    store.set_project(regression_project)
    window.show_page("predict")
    settle()
    assert tab.listing is None


def test_a_list_pasted_in_the_box_keeps_all_its_lines(open_page, settle, regression_project):
    page = open_page(regression_project)
    QGuiApplication.clipboard().setText("CCO\r\nc1ccccc1\r\nC(C\r\nCCCl\r\n")
    QTest.keySequence(page.typed.entries["SMILES"], "Ctrl+V")
    settle()
    assert listed(page.file, "Structure") == ["CCO", "c1ccccc1", "C(C", "CCCl"]
    assert page.typed.entries["SMILES"].text() == ""
    QGuiApplication.clipboard().setText("Name\tSMILES\nethanol\tCCO\nbutane\tCCCC\n")
    click(page.file.paste)
    settle()
    assert listed(page.file, "Name") == ["ethanol", "butane"]


def test_the_sheet_can_be_chosen_and_a_renamed_column_matched(open_page, settle, tmp_path):
    project = own_project(2)
    page = open_page(project)
    grids = [
        Grid("Other", ["a", "b"], [[i, i * i] for i in range(9)]),
        Grid("New", ["size 0", "Size_1"], [[0.5, 0.25], [1.5, -1.0]]),
    ]
    save_grids(grids, tmp_path / "new.xlsx")
    page.open_file(tmp_path / "new.xlsx")
    settle()
    click(page.file.options)
    settle()
    choose(dialog_of(page).choices["sheet"], "New")
    settle()
    click(dialog_of(page).ok)
    settle()
    assert "lacks “size 1”" in page.file.message.text.text()
    click(page.file.message.button)
    dialog = dialog_of(page)
    assert dialog.choices["size 1"].value == "Size_1"
    choose(dialog.choices["size 1"], "size 0")
    assert not dialog.ok.isEnabled()
    choose(dialog.choices["size 1"], "Size_1")
    click(dialog.ok)
    settle()
    expected = leafwise.predict_table(
        project.runs[0], leafwise.table_of({"size 0": [0.5, 1.5], "size 1": [0.25, -1]})
    )
    assert listed(page.file, "Predicted") == expected.value.tolist()

    page.tabs.setCurrentIndex(0)
    settle()
    QGuiApplication.clipboard().setText("0.5\t0.25\r\n")
    QTest.keySequence(page.typed.entries["size 0"], "Ctrl+V")
    settle()
    assert page.typed.predicted.value[0] == expected.value[0]


def test_a_dye_and_its_solvent_each_have_a_box(open_page, settle):
    made = samples.some(samples.compounds(), slice(60))
    columns = {"Dye": made["SMILES"], "Solvent": ["CCO", "CCCCCC", "ClCCl"] * 20, "y": made["logS"]}
    tab = open_page(project_of(columns, roles={"Dye": "structure", "Solvent": "structure"})).typed
    retype(tab.entries["Dye"], "CCCCO")
    retype(tab.entries["Solvent"], "C(C")
    settle()
    assert tab.panel.message.text.text().startswith("Solvent:")
    retype(tab.entries["Solvent"], "CCO")
    settle()
    assert tab.panel.answer.name.text() == "CCCCO · CCO"


def test_a_model_of_many_own_descriptors_shows_the_ways_forward(store, open_page, settle, answers, tmp_path):
    tab = open_page(own_project(13)).typed
    assert "13 descriptors" in tab.needs_file.title.text()
    answers.path = tmp_path / "blank.csv"
    click(tab.template)
    settle()
    assert answers.path.read_text(encoding="utf-8").strip().split(",") == [
        "Name",
        *store.dataset.recipe.needs,
    ]
    click(tab.use_structures)
    settle()
    assert store.dataset.recipe.typed_input == "smiles"


def test_a_stopped_prediction_can_be_taken_up_again(store, open_page, settle, regression_project):
    tab = open_page(regression_project, 1).file
    tab.batch.take(regression_project.test_table)
    store.jobs.cancel_all()
    settle()
    click_named(tab, "Predict")
    settle()
    assert len(tab.table.grid.rows) == len(regression_project.test_table)


def test_compositions_are_generated_ranked_and_traced_to_leaves(store, open_page, settle):
    rng, elements = np.random.default_rng(0), ["Ba", "Ca", "Cu", "O", "Sr", "Y"]
    amounts = [dict(zip(rng.permutation(elements), rng.integers(1, 6, 4), strict=False)) for _ in range(120)]
    formulas = ["".join(f"{element}{count}" for element, count in each.items()) for each in amounts]
    y = [100 * each.get("Cu", 0) / sum(each.values()) for each in amounts]
    page = open_page(project_of({"formula": formulas, "y": y}), 2)
    tab = page.screening
    click(tab.generate)
    settle()
    dialog = dialog_of(page)
    click(dialog.elements["Y"])
    QTest.keyClicks(dialog.required, "Xe")
    assert not dialog.ok.isEnabled()
    dialog.count.setValue(150)
    dialog.required.setText("o")
    click(dialog.ok)
    settle()
    drawn, values = list(map(parse_formula, listed(tab, "Structure"))), listed(tab, "Predicted")
    assert len(drawn) == 150
    assert all("O" in each and "Y" not in each for each in drawn)
    assert values == sorted(values, reverse=True)

    retype(tab.low, "20,5")
    choose(tab.order, True)
    settle()
    assert listed(tab, "Predicted") == sorted(each for each in values if each >= 20.5)
    assert sum(cells[2] for cells in tab.figure.figure.numbers.rows) == 150
    settle()  # A widget that joins a layout is shown on the next turn.
    click_named(tab.leaves.itemAt(0).widget(), "Show")
    assert store.run.model.readable_tree().value[store.node, 0] > 20.5


def test_a_library_is_ranked_for_the_wanted_class(open_page, settle, classification_project, tmp_path):
    page = open_page(classification_project, 2)
    page.open_file(samples.write_csv(tmp_path / "library.csv", {"SMILES": ["CCO", "CCCCCCCCBr", "C(C"]}))
    settle()
    tab, classes = page.screening, classification_project.dataset.endpoint.classes
    assert not tab.generate.isVisible()
    for wanted, first in (("soluble", "CCO"), ("insoluble", "CCCCCCCCBr")):
        choose(tab.wanted_class, classes.index(wanted))
        settle()
        assert listed(tab, "Structure")[0] == first
    assert "1 could not be predicted" in tab.summary.text()
