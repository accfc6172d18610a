import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafwise import InputError, Plan, Progress, Setup, build_dataset, score, table_of, train
from leafwise.errors import Cancelled
from leafwise.folds import deal_folds
from leafwise.validation.folding import fold_rows

QUICK = {"random-forest": {"trees": 10}}


def noise(rows, columns, copies=1, **more):
    rng = np.random.default_rng(1)
    table = {f"d{index}": np.tile(rng.normal(size=rows), copies) for index in range(columns)}
    table["y"] = np.tile(np.sort(rng.normal(size=rows)), copies)
    return build_dataset(table_of(more | table), Setup(endpoint="y"))


@given(st.lists(st.integers(0, 30), min_size=2, max_size=120), st.integers(2, 10), st.booleans())
def test_folds_keep_groups_whole_and_none_is_empty(groups, k, classes):
    groups = np.array(groups)
    fold = deal_folds((groups % 3).astype(float), groups, k, 0, classes=classes)
    assert len(set(zip(groups, fold, strict=True))) == len(set(groups))
    assert len(set(fold)) == min(k, len(set(groups)))


def test_folds_are_stratified_and_follow_the_seed():
    y, groups = np.repeat([0.0, 1.0], [90, 10]), np.arange(100)
    fold = deal_folds(y, groups, 5, 0, classes=True)
    assert np.bincount(fold[y == 1]).tolist() == [2] * 5
    assert np.array_equal(fold, deal_folds(y, groups, 5, 0, classes=True))
    assert not np.array_equal(fold, deal_folds(y, groups, 5, 1, classes=True))


@pytest.mark.parametrize(
    ("plan", "folds", "held_out"),
    [
        (Plan(), 5, 160),
        (Plan(folds=4, repeats=2), 8, 320),
        (Plan("loo"), 160, 160),
        (Plan("holdout", share=0.25), 1, 40),
        (Plan(grouping="scaffold"), 5, 160),
    ],
)
def test_each_plan_holds_out_what_it_says(regression_project, plan, folds, held_out):
    found = fold_rows(regression_project.dataset, plan, 0)
    assert len(found) == folds
    assert sum(len(rows) for _, rows in found) == pytest.approx(held_out, abs=2)
    assert all(sorted([*kept, *rows]) == list(range(160)) for kept, rows in found)


def test_methods_share_their_folds(regression_project):
    first, second = (run.validation for run in regression_project.runs)
    assert first.rows.tolist() == list(range(160))
    assert np.array_equal(first.fold, second.fold)


def test_noise_does_not_validate_through_screening_a_row_number_or_copies():
    screened = train(noise(80, 300), {"random-forest": {"trees": 10, "screening": True}})
    numbered = train(noise(80, 5, No=np.arange(1, 81)), QUICK)
    tripled = train(noise(60, 5, copies=3), QUICK)
    assert [score(run, "validation")["r2"] < 0.1 for (run,) in (screened, numbered, tripled)] == [True] * 3


def test_plain_random_folds_let_copies_predict_each_other():
    (run,) = train(noise(60, 5, copies=3), QUICK, Plan(grouping="none"))
    assert score(run, "validation")["r2"] > 0.5


def test_leave_one_out_holds_out_all_copies_of_a_compound():
    (run,) = train(noise(12, 3, copies=2), {"dt-rf": {"trees": 3}}, Plan("loo"))
    assert np.array_equal(run.validation.fold[:12], run.validation.fold[12:])
    assert len(set(run.validation.fold)) == 12


def test_a_split_column_keeps_its_test_rows_out_of_training():
    dataset = noise(60, 3, Set=["Train", "Train", "Test"] * 20)
    (run,) = train(dataset, QUICK, Plan(split_column="Set"))
    assert run.test_set.rows.tolist() == list(range(2, 60, 3))
    assert (len(run.training), len(run.validation), len(run.test)) == (40, 40, 20)
    assert run.fingerprint == dataset.fingerprint


def test_a_run_arrives_early_and_again_when_validated():
    seen, fractions = [], []
    train(noise(30, 3), QUICK, on_run=seen.append, progress=Progress(lambda done, _: fractions.append(done)))
    assert [(run.pending, run.validation is None) for run in seen] == [(True, True), (False, False)]
    assert seen[0].id == seen[1].id
    assert np.all(np.diff(fractions) > -1e-9)


def test_training_can_be_cancelled():
    seen = []
    with pytest.raises(Cancelled):
        train(noise(30, 3), QUICK, on_run=seen.append, progress=Progress(cancelled=lambda: bool(seen)))


@pytest.mark.parametrize(
    ("methods", "message"),
    [(["nope"], "no method named “nope”"), (["balanced-rt"], "regression"), ([], "at least one")],
)
def test_an_unusable_method_is_refused_before_starting(methods, message):
    with pytest.raises(InputError, match=message):
        train(noise(30, 3), methods)


def test_scaffold_folds_never_part_the_benzenes(regression_project):
    dataset = regression_project.dataset
    benzenes = {row for row, smiles in enumerate(dataset.structures) if "c1" in smiles}
    shares = [len(benzenes & set(rows)) for _, rows in fold_rows(dataset, Plan(grouping="scaffold"), 0)]
    assert sorted(shares) == [0, 0, 0, 0, len(benzenes)]
