import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from leafwise.data.reading import table_of
from leafwise.data.table import Finding
from leafwise.errors import InputError
from leafwise.explain.nodes import summarise_leaves
from leafwise.explain.steering import prune
from leafwise.methods.registry import METHODS, parameters_of
from leafwise.phrases import listed
from leafwise.prediction.predict import predict_table, predict_text
from leafwise.reports.blocks import rounded
from leafwise.reports.building import SECTIONS, build_prediction_report, build_qmrf, build_report, default_run
from leafwise.reports.document import Form, Heading, Paragraph, Table
from leafwise.reports.saving import save_document
from leafwise.reports.summary import caveats
from leafwise.reports.wording import number
from leafwise.tabular import Grid, format_cell
from leafwise.validation.metrics import confusion, score
from leafwise.validation.plan import Plan
from tests.explain.made import trained, two_regimes
from tests.reports.awkward import project_of


def headings(document, level=1):
    return [block.text for block in document.blocks if isinstance(block, Heading) and block.level == level]


def words(document):
    return " ".join(f"{block.lead} {block.text}" for block in document.blocks if isinstance(block, Paragraph))


def fields(document):
    return {
        field.label: field for block in document.blocks if isinstance(block, Form) for field in block.fields
    }


def test_the_report_has_every_section_and_one_for_each_leaf(regression_project):
    document, run = build_report(regression_project), default_run(regression_project)
    assert run.method == "dt-rf"
    assert headings(document) == list(SECTIONS.values())
    leaves = summarise_leaves(run)
    assert sum(text.startswith("Leaf ") for text in headings(document, 2)) == len(leaves)
    assert all(leaf.rule_text in words(document) for leaf in leaves)


def test_the_summary_quotes_held_out_figures_and_never_the_fit(regression_project):
    text, run = words(build_report(regression_project, sections=["summary"])), default_run(regression_project)
    for part in ("validation", "test"):
        assert f"R² {number(score(run, part)['r2'])}" in text
    assert f"R² {number(score(run, 'training')['r2'])}" not in text
    assert run.dataset.descriptors[run.model.importances().values.argmax()].name in text


@pytest.mark.parametrize(("sign", "trend"), [(1, "higher"), (-1, "lower")])
def test_the_summary_says_which_way_the_leading_descriptor_acts(sign, trend):
    columns = two_regimes(40)
    run = trained({**columns, "y": sign * columns["y"]}, "cart", {}, Plan("none"))
    assert f"a higher switch tend to have a {trend} y" in words(
        build_report(project_of(run), sections=["summary"])
    )


def test_every_citation_has_its_reference(regression_project):
    methods, *references = (
        block.text
        for block in build_report(regression_project, sections=["methods"]).blocks
        if isinstance(block, Paragraph)
    )
    cited = {int(n) for group in re.findall(r"\[([\d, ]+)\]", methods) for n in group.split(",")}
    assert cited == set(range(1, len(references) + 1))
    assert "RDKit" in methods


def test_classes_get_a_confusion_table_for_each_part(classification_project):
    run = default_run(classification_project)
    document = build_report(classification_project, sections=["accuracy"])
    shown = [
        block.grid for block in document.blocks if isinstance(block, Table) and "Confusion" in block.caption
    ]
    counts = [[[int(cell.split()[0]) for cell in row[1:]] for row in grid.rows] for grid in shown]
    parts = ("validation", "test", "training")
    assert counts == [confusion(run.parts[part], run.dataset.endpoint.classes).tolist() for part in parts]


def test_a_model_of_noise_is_called_weak():
    rng = np.random.default_rng(0)
    run = trained({"a": rng.random(50), "b": rng.random(50), "y": rng.random(50)})
    assert "do not rely on this model" in words(build_report(project_of(run), sections=["summary"]))


def test_edited_outdated_and_unfinished_runs_are_named_as_such(regression_project):
    first = default_run(regression_project)
    edited = prune(first, 0)
    project = replace(regression_project.with_run(edited), dataset=None)
    text = words(build_report(project, edited.id))
    assert "edited by hand" in text
    assert text.startswith("Outdated.")
    assert "cross-validation, unseen" not in text
    with pytest.raises(InputError, match="no finished model"):
        build_report(replace(project, runs=(replace(first, pending=True),)))
    with pytest.raises(InputError, match="sections"):
        build_report(project, sections=["poem"])


@pytest.mark.parametrize("key", METHODS)
def test_every_method_gets_all_three_documents_without_validation(key):
    task = METHODS[key].tasks[list(METHODS).index(key) % len(METHODS[key].tasks)]
    columns = two_regimes(30, gaps=True)
    if task == "classification":
        columns["y"] = [("low", "middle", "high")[rank // 10] for rank in columns["y"].argsort().argsort()]
    settings = {each.name: 4 for each in parameters_of(METHODS[key], task) if each.name == "trees"}
    run = trained(columns, key, settings, Plan("none"))
    project = project_of(run)
    text = words(build_report(project))
    assert "neither validated nor tested" in text
    assert not re.search(r"\bnan\b|None\b(?! )|undefined", text)
    assert fields(build_qmrf(project))["6.9 Leave-many-out"].text == "Not carried out."
    assert "Prediction" in fields(build_prediction_report(predict_table(run, table_of(columns)), 3))


def test_the_qmrf_leaves_open_what_only_the_chemist_knows(regression_project):
    document, run = build_qmrf(regression_project), default_run(regression_project)
    assert [text[:11] for text in headings(document)[1:6]] == [f"Principle {n}" for n in range(1, 6)]
    form = fields(document)
    assert all(form[label].open for label in ("2.2 Authors", "3.6 Protocol", "8.1 Mechanistic basis"))
    assert number(score(run, "test")["rmse"]) in form["7.7 Statistics"].text
    assert "claims no conformity" in words(document)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
def test_one_prediction_fits_one_page(regression_project, tmp_path):
    predicted = predict_text(default_run(regression_project), "Clc1ccccc1" + "C(Br)O" * 30 + "\nC1CC")
    document = build_prediction_report(predicted)
    assert number(predicted.lower[0]) in fields(document)["Prediction"].text
    assert fields(document)["Applicability domain"].text.startswith("Outside")
    save_document(document, tmp_path / "one.pdf")
    assert b"Page 1 of 1" in subprocess.check_output(["pdftotext", tmp_path / "one.pdf", "-"])
    with pytest.raises(InputError, match="no prediction"):
        build_prediction_report(predicted, 1)


@pytest.mark.parametrize("key", METHODS)
def test_every_reference_names_its_authors_and_year(key):
    for reference in METHODS[key].citation.splitlines():
        assert re.fullmatch(r"[A-Z]\..+, .+\((19|20)\d\d\)\.", reference)


def test_what_flatters_a_score_is_said_beside_it(regression_project):
    run = default_run(regression_project)
    copies = run.dataset.take(np.r_[0, : len(run.dataset) - 1])
    overlap = Finding("overlap", "3 test compounds are also in the training set.", "warning")
    flattered = replace(run, dataset=copies, plan=Plan(grouping="none"), findings=(overlap,))
    assert caveats(run) == ""
    assert "flatters the validation" in caveats(flattered)
    assert overlap.message in fields(build_qmrf(project_of(flattered)))["7.7 Statistics"].text


def test_the_methods_say_what_was_done_to_gaps_and_descriptors():
    run = trained(two_regimes(40, gaps=True), "cart", {"most_descriptors": 2}, Plan("none"))
    text = words(build_report(project_of(run), sections=["methods"]))
    assert "replaced by the median" in text
    assert "at most 2 were kept" in fields(build_qmrf(project_of(run)))["4.4 Descriptor selection"].text


def test_no_figure_is_rounded_twice_and_lists_stay_clear():
    (cells,) = rounded(Grid("", "ab", [[0.94749, 3e-9]])).rows
    assert list(map(format_cell, cells)) == ["0.947", "0.000"]
    assert listed(["A, edited", "B", "C"]) == "A, edited; B; and C"
