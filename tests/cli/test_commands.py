import csv
import json
import shutil

import docx
import numpy as np
import pytest

from leafwise import load_project, save_project
from leafwise.cli.main import main
from tests.samples import compounds, some, write_csv

QUICK = "--method dt-rf --set trees=5 --validation kfold:2"


@pytest.fixture(scope="module")
def prepared(tmp_path_factory, regression_project):
    folder = tmp_path_factory.mktemp("prepared")
    write_csv(folder / "train.csv", some(compounds(), slice(60)))
    write_csv(folder / "new.csv", some(compounds(), slice(170, None)))
    write_csv(folder / "classes.csv", some(compounds(classes=True), slice(60)))
    write_csv(folder / "constant.csv", {"a": range(0, 60, 3), "y": [1.5] * 20})
    write_csv(folder / "few.csv", some(compounds(), slice(4)))
    (folder / "damaged.xlsx").write_bytes(b"PK\x03\x04 not a workbook")
    save_project(regression_project, folder / "old.leafwise")
    return folder


@pytest.fixture
def run(prepared, tmp_path, monkeypatch, capsys):
    shutil.copytree(prepared, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        assert main([*line.split(), "--jobs", "1"]) == status
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out) if "--json" in line else printed.out

    return run


def rows_of(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_methods_lists_the_documented_keys(run):
    keys = (
        "dt-rf dt-rf-plus cart random-forest extra-trees adaboost gbm blend-uniform blend-linear blend-any "
        "blend-best balanced-rt c50 pls svm knn da"
    )
    assert {method["key"] for method in run("methods --json")} == set(keys.split())
    assert "min_leaf=auto" in run("methods")


def test_inspect_describes_and_cleans_a_table(run, tmp_path):
    found = run("inspect train.csv --json --out clean.csv")
    assert found["rows"] == 60
    assert [tuple(column.values()) for column in found["columns"]] == [
        ("Name", "text", "identifier", 0),
        ("SMILES", "smiles", "structure", 0),
        ("logS", "number", "endpoint", 0),
    ]
    assert [float(row["logS"]) for row in rows_of(tmp_path / "clean.csv")] == compounds()["logS"][:60]
    assert "MolLogP" in run("inspect train.csv --statistics")


def test_the_main_job(run, tmp_path):
    (trained,) = run(f"train train.csv --target logS --test new.csv --out a.leafwise --json {QUICK}")["runs"]
    assert trained["training"]["r2"] > trained["validation"]["r2"] > 0.3
    assert run("predict a.leafwise new.csv --out result.csv --json")["test"] == trained["test"]
    rows = rows_of(tmp_path / "result.csv")
    assert list(rows[0]) == [
        "Name",
        "SMILES",
        "logS",
        "prediction",
        "lower",
        "upper",
        "in_domain",
        "leaf",
        "problem",
    ]
    assert [row["Name"] for row in rows] == compounds()["Name"][170:]
    assert {row["in_domain"] for row in rows} <= {"True", "False"}
    run("report a.leafwise --out report.docx --section summary")
    assert "logS" in " ".join(paragraph.text for paragraph in docx.Document("report.docx").paragraphs)


def test_classes_are_scored_for_the_named_positive_class(run):
    line = f"train classes.csv --target Class --out a.leafwise {QUICK} --positive"
    first, second = (
        run(f"{line} {label} --json")["runs"][0]["validation"] for label in ("soluble", "insoluble")
    )
    assert first["sensitivity"] == pytest.approx(second["specificity"])
    assert "Confusion" in run(f"{line} soluble")


def test_data_options_and_settings_reach_the_run(run):
    run(
        "train train.csv --target logS --out a.leafwise --filter logS>-4 --exclude 2 --cut -1 "
        "--validation none --method dt-rf --method cart --set dt-rf.min_leaf=9 --set min_leaf=4 "
        "--set trees=3"
    )
    forest, cart = load_project("a.leafwise").runs
    kept = [value for value in compounds()["logS"][1:60] if value > -4]
    assert (forest.dataset.y == forest.dataset.endpoint.positive).tolist() == [value >= -1 for value in kept]
    assert (forest.settings["min_leaf"], forest.settings["trees"], cart.settings["min_leaf"]) == (9, 3, 4)


def test_explain_rules_and_screen(run, tmp_path):
    assert "Nearest training compounds" in run("explain old.leafwise CCCCO")
    assert run("rules old.leafwise").startswith("Leaf 1")
    assert run("rules old.leafwise --method random-forest --tree 2").count("IF ") > 20
    assert "Leaves that lead there" in run(
        "screen old.leafwise --library new.csv --range -2 3 --out ranked.csv"
    )
    values = [float(row["prediction"]) for row in rows_of(tmp_path / "ranked.csv")]
    assert np.all(np.diff([3, *values, -2]) <= 0)


def test_analyse_and_steer_add_to_the_project(run):
    run("analyse old.leafwise --importance --scramble 3 --dependence MolLogP --leaf 1")
    assert "MolLogP" in run("steer old.leafwise --split 1")
    run("steer old.leafwise --prune 1")
    first, _, edited = load_project("old.leafwise").runs
    assert (len(first.scrambling.scores), first.held_out_importance is None) == (3, False)
    assert (edited.hand_edited, edited.validation, edited.test is None) == (True, None, False)
    assert len(edited.model.readable_tree()) < len(first.model.readable_tree())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train train.csv --target nope --out old.leafwise", "no column named “nope”"),
        ("train constant.csv --target y --out old.leafwise", "constant"),
        ("train few.csv --target logS --out old.leafwise", "too few rows"),
        ("train damaged.xlsx --target y --out old.leafwise", "damaged.xlsx"),
        ("train absent.csv --target y --out old.leafwise", "absent.csv"),
        ("train train.csv --target logS --out new.csv", "not a project"),
        ("train train.csv --target logS --out old.leafwise --set tree=5", "“tree”"),
        ("train train.csv --target logS --out old.leafwise --set trees=many", "whole number"),
        ("train train.csv --target logS --out old.leafwise --validation kfold:1", "at least 2 folds"),
        ("train train.csv --target logS --out old.leafwise --validation often", "no validation plan"),
        ("train train.csv --out old.leafwise", "--target"),
        ("predict old.leafwise new.csv --out new.csv", "also the input"),
        ("predict old.leafwise constant.csv --out few.csv", "“SMILES”"),
        ("predict old.leafwise new.csv --out few.csv --method gbm", "no run of “gbm”"),
        ("predict train.csv new.csv --out few.csv", "not a Leafwise project"),
        ("report old.leafwise --out nowhere/a.pdf", "folder does not exist"),
    ],
)
def test_bad_input_gets_one_plain_message_and_changes_no_file(run, tmp_path, line, message):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    (printed,) = run(line, status=2).splitlines()
    assert message in printed
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
