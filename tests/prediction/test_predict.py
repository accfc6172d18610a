import numpy as np
import pytest

from leafwise import InputError, Setup, build_dataset, predict_table, predict_text, score, table_of, train
from leafwise.prediction.output import result_table
from leafwise.prediction.predict import nearest
from leafwise.prediction.verdict import describe_score


@pytest.fixture(scope="module")
def own_run():
    a, b = np.random.default_rng(0).normal(size=(2, 80))
    table = table_of({"a": a, "b": b, "y": a + b + np.sin(9 * a)})
    return train(build_dataset(table, Setup(endpoint="y")), {"dt-rf": {"trees": 5}})[0]


def test_every_row_comes_out_with_its_result_or_its_reason(regression_project):
    table = table_of({"SMILES": ["CCCO", "C(C", "", "CCCCBr"], "prediction": [1, 2, 3, 4]})
    grid = result_table(predict_table(regression_project.runs[0], table))
    assert grid.headers == [
        "SMILES",
        "prediction (input)",
        "prediction",
        "lower",
        "upper",
        "in_domain",
        "leaf",
        "problem",
    ]
    assert [row[2] is not None for row in grid.rows] == [True, False, False, True]
    assert [bool(row[-1]) for row in grid.rows] == [False, True, True, False]
    assert grid.rows[0][3] < grid.rows[0][2] < grid.rows[0][4]


def test_a_prediction_does_not_depend_on_the_other_rows(own_run):
    a, b = np.random.default_rng(1).normal(size=(2, 2100))
    a[7] = np.nan
    together = result_table(predict_table(own_run, table_of({"a": a, "b": b})))
    for row in (0, 7, 2099):
        alone = result_table(predict_table(own_run, table_of({"b": b[[row]], "a": a[[row]]})))
        assert alone.rows[0][2:] == together.rows[row][2:]


def test_a_missing_column_is_refused_by_name_unless_mapped(own_run):
    renamed = table_of({"a": [0.1], "B2": [0.2]})
    with pytest.raises(InputError, match="“b”"):
        predict_table(own_run, renamed)
    assert (
        predict_table(own_run, renamed, {"b": "B2"}).value
        == predict_table(own_run, table_of({"a": [0.1], "b": [0.2]})).value
    )


def test_a_far_compound_is_outside_the_domain_with_a_wider_interval(own_run):
    predicted = predict_table(own_run, table_of({"a": [0.0, 400.0], "b": [0.0, 0.0]}))
    near, far = predicted.upper - predicted.lower
    assert predicted.in_domain.tolist() == [True, False]
    assert far > 2 * near


def test_a_file_with_the_endpoint_is_scored_like_a_test_set(regression_project, classification_project):
    for project in (regression_project, classification_project):
        run = project.runs[0]
        assert predict_table(run, project.test_table).metrics == pytest.approx(score(run, "test"))


def test_a_threshold_moves_the_decisions_but_calibration_does_not(classification_project):
    run, table = classification_project.runs[0], classification_project.test_table
    assert np.array_equal(predict_table(run, table).value, run.test.predicted)
    for threshold in (0.05, 0.95):
        predicted = predict_table(run, table, threshold=threshold)
        assert np.array_equal(
            predicted.value == run.dataset.endpoint.positive, predicted.probability >= threshold
        )


def test_a_typed_training_compound_is_its_own_nearest_neighbour(regression_project, own_run):
    run = regression_project.runs[0]
    predicted = predict_text(run, f" {run.dataset.structures[3]} ")
    rows, distances = nearest(run, predicted.X[0])
    assert predicted.value[0] == run.training.predicted[3]
    assert (rows[0], distances[0], len(rows)) == (3, 0, 5)
    with pytest.raises(InputError, match="Open a file"):
        predict_text(own_run, "CCO")


def test_nearest_compounds_are_distinct_and_share_the_structure(regression_project):
    run = regression_project.runs[0]
    predicted = predict_text(run, "CC(C)CCC(C)C(=O)O")
    rows, distances = nearest(run, predicted.X[0], structure=predicted.structures[0])
    assert len(set(run.dataset.groups[rows])) == 5
    assert all(each.endswith("C(=O)O") for each in run.dataset.structures[rows])
    assert distances.tolist() == sorted(distances)


def test_an_element_that_training_never_saw_is_outside_the_domain(regression_project):
    predicted = predict_text(regression_project.runs[0], "CCCCCCl\nCCCCC[SiH3]\nCCCCB\n[2H]CCCCBr\nCCc1ccsc1")
    unseen = [note.removeprefix("No training compound contains ") for note in predicted.note]
    assert unseen == ["", "Si.", "B.", "", "S."]
    assert predicted.in_domain[0]
    assert not predicted.in_domain[[1, 2, 4]].any()


def test_a_score_on_training_compounds_says_that_it_flatters(regression_project):
    predicted = predict_table(regression_project.runs[0], regression_project.table)
    assert predicted.seen.all()
    assert "160 of these rows have the same descriptors" in describe_score(predicted)
    assert not predict_text(regression_project.runs[0], "CC(C)(C)CC(O)CO").seen.any()
