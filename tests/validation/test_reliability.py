from dataclasses import replace

import numpy as np
import pytest

from leafwise.prediction.predict import predict_table
from leafwise.validation.metrics import score
from leafwise.validation.reliability import at_threshold, calibration_of, interval_coverage, threshold_curves


def test_coverage_of_the_test_set_is_that_of_its_predicted_intervals(regression_project):
    run = regression_project.runs[0]
    found, predicted = interval_coverage(run), predict_table(run, regression_project.test_table)
    held = (predicted.lower <= predicted.observed) & (predicted.observed <= predicted.upper)
    assert found["test"].share == held.mean()
    assert found["test"].half_widths == pytest.approx((predicted.upper - predicted.lower) / 2, rel=1e-4)
    assert 0.85 < found["validation"].share < 0.95


def test_a_compound_has_no_say_in_the_interval_that_judges_it(regression_project):
    run = regression_project.runs[0]
    wild = run.validation.predicted.copy()
    wild[0] += 100
    spoilt = replace(run, validation=replace(run.validation, predicted=wild))
    before, after = (interval_coverage(each)["validation"].half_widths for each in (run, spoilt))
    assert before[0] == after[0]
    assert (before != after).any()


@pytest.mark.parametrize("threshold", [0.05, 0.5, 0.97])
def test_a_threshold_calls_the_classes_that_a_prediction_would(classification_project, threshold):
    run = classification_project.runs[0]
    moved = at_threshold(run, threshold)
    predicted = predict_table(run, classification_project.test_table, threshold=threshold)
    assert np.array_equal(moved.test.predicted, predicted.value)
    scores, curves = score(moved, "validation"), threshold_curves(run, "validation", np.array([threshold]))
    assert np.ravel(curves) == pytest.approx([scores["sensitivity"], scores["specificity"]])


def test_calibration_bins_hold_every_compound_once(classification_project):
    run = classification_project.runs[0]
    found = calibration_of(run, "validation")
    assert sorted(np.concatenate(found.rows)) == list(range(len(run.dataset)))
    positives = np.sum(run.dataset.y == run.dataset.endpoint.positive)
    assert found.observed @ [len(rows) for rows in found.rows] == pytest.approx(positives)
    assert (found.low <= found.observed + 1e-9).all()
    assert (found.observed <= found.high + 1e-9).all()
