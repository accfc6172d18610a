import math
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as reference

from leafwise.validation.comparison import best_run, compare
from leafwise.validation.metrics import (
    STATISTICS,
    class_metrics,
    golbraikh_tropsha,
    regression_metrics,
    score,
)
from leafwise.validation.run import Predictions


def predictions(observed, scores):
    observed, scores = np.asarray(observed, float), np.asarray(scores, float)
    rows = np.arange(len(observed))
    return Predictions(rows, observed, scores.argmax(axis=1).astype(float), scores, rows * 0)


def test_regression_statistics_match_a_worked_example():
    found = regression_metrics(np.array([1.0, 2, 3, 6]), np.array([2.0, 2, 4, 4]), np.array([0.0, 4]))
    # PRESS 6; scatter of y 14 and of p 4; shared scatter 6; r² 9/14; r₀² 1 - 5.9/14 and 1 - 4.72/4.
    rm2 = [9 / 14 * (1 - math.sqrt(abs(9 / 14 - r0))) for r0 in (1 - 5.9 / 14, 1 - 4.72 / 4)]
    assert found == pytest.approx(
        {
            "r2": 1 - 6 / 14,
            "rmse": math.sqrt(1.5),
            "mae": 1,
            "q2_f1": 1 - 6 / 18,
            "q2_f2": 1 - 6 / 14,
            "q2_f3": 1 - 1.5 / 4,
            "ccc": 12 / 18,
            "rm2": sum(rm2) / 2,
            "rm2_difference": rm2[0] - rm2[1],
        }
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_class_statistics_match_scikit_learn_with_tied_scores(classes):
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=200)
    votes = rng.integers(1, 4, size=(200, classes)) + np.eye(classes)[y]
    scores = votes / votes.sum(axis=1, keepdims=True)
    called = scores.argmax(axis=1)
    found = class_metrics(predictions(y, scores), positive=1)
    expected = {
        "accuracy": reference.accuracy_score(y, called),
        "balanced_accuracy": reference.balanced_accuracy_score(y, called),
        "sensitivity": reference.recall_score(y == 1, called == 1),
        "specificity": reference.recall_score(y != 1, called != 1),
        "precision": reference.precision_score(y == 1, called == 1),
        "f1": reference.f1_score(y == 1, called == 1),
        "mcc": reference.matthews_corrcoef(y, called),
        "auc": reference.roc_auc_score(y, scores[:, 1] if classes == 2 else scores, multi_class="ovr"),
    }
    expected |= {"fpr": 1 - expected["specificity"], "fnr": 1 - expected["sensitivity"]}
    assert found == pytest.approx(expected)


def test_what_the_compounds_leave_undefined_is_nan(regression_project, classification_project):
    one_class = class_metrics(predictions([0, 0], [[1, 0], [0.4, 0.6]]), positive=1)
    assert one_class["accuracy"] == 0.5
    assert all(math.isnan(one_class[key]) for key in ("sensitivity", "auc", "mcc"))
    for project in (regression_project, classification_project):
        nobody = score(project.runs[0], "validation", np.array([], int))
        assert nobody.keys() <= STATISTICS.keys()
        assert all(map(math.isnan, nobody.values()))


def test_golbraikh_tropsha_passes_a_good_model_and_fails_a_stretched_one(regression_project):
    run = regression_project.runs[1]
    assert [criterion.met for criterion in golbraikh_tropsha(run, "test")] == [True] * 5
    stretched = replace(run, test=replace(run.test, predicted=run.test.predicted * 2))
    assert [criterion.met for criterion in golbraikh_tropsha(stretched, "test")][:3] == [True, True, False]


def test_comparison_tells_real_differences_from_chance(regression_project):
    run = regression_project.runs[0]
    y = run.validation.observed

    def with_noise(name, size, draw, **changes):
        noisy = y + np.random.default_rng(draw).normal(0, size, len(y))
        return replace(run, name=name, validation=replace(run.validation, predicted=noisy), **changes)

    runs = [
        with_noise("Other", 0.1, 3, seed=9),
        with_noise("Poor", 1.5, 0),
        with_noise("A", 0.5, 1),
        with_noise("B", 0.5, 2),
    ]
    comparison = compare(runs)
    assert [(it.ties_best, it.comparable) for it in comparison.standings] == [
        (True, True),
        (True, True),
        (False, True),
        (False, False),
    ]
    assert all(it.low < it.value < it.high for it in comparison.standings)
    assert comparison.standings[0].value == pytest.approx(score(best_run(runs), "validation")["r2"])
    assert "cannot be told apart" in comparison.sentences[1]
    assert comparison.sentences[2] == "Poor is worse by more than chance."
