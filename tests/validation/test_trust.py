import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from leafwise import Plan, Setup, build_dataset, predict_table, table_of, train
from leafwise.validation.calibration import fit_probabilities
from leafwise.validation.domain import fit_domain
from leafwise.validation.trust import describe_trust, domain_summary, leverage


def uneven_noise(count, seed):
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(-2, 2, (2, count))
    return table_of({"a": a, "b": b, "y": a + b + rng.normal(size=count) * np.where(a > 0, 1.2, 0.2)})


@pytest.fixture(scope="module")
def dataset():
    return build_dataset(uneven_noise(600, 0), Setup(endpoint="y"))


@pytest.mark.parametrize(("scheme", "basis"), [("kfold", "validation"), ("none", "out-of-bag")])
def test_intervals_cover_nine_in_ten_and_widen_where_the_model_errs(dataset, scheme, basis):
    (run,) = train(dataset, {"random-forest": {"trees": 40}}, Plan(scheme))
    new = predict_table(run, uneven_noise(1500, 1))
    width, noisy = new.upper - new.lower, new.table["a"].values > 0
    assert run.trust.basis == basis
    assert 0.87 <= np.mean((new.lower <= new.observed) & (new.observed <= new.upper)) <= 0.94
    assert width[noisy].mean() > 1.5 * width[~noisy].mean()


def test_a_run_with_nothing_held_out_says_that_it_has_no_intervals(dataset):
    (run,) = train(dataset, ["knn"], Plan("none"))
    assert predict_table(run, uneven_noise(5, 1)).lower is None
    assert "no prediction intervals" in describe_trust(run)
    assert run.findings[-1].message == describe_trust(run)


def test_calibration_mends_overconfidence_and_keeps_the_order():
    rng = np.random.default_rng(0)
    true = rng.uniform(0.1, 0.9, 3000)
    claimed = true**2 / (true**2 + (1 - true) ** 2)
    scores = np.column_stack([1 - claimed, claimed])
    mended = fit_probabilities((rng.random(3000) < true).astype(float), scores).apply(scores)[:, 1]
    assert np.abs(mended - true).mean() < 0.02 < np.abs(claimed - true).mean()
    assert np.array_equal(mended.argsort(), claimed.argsort())


@pytest.mark.parametrize("matrix", [np.asarray, sparse.csr_array])
def test_neighbours_are_the_nearest_other_compounds(matrix):
    X = np.random.default_rng(0).normal(size=(60, 4)).astype(np.float32)
    groups = np.arange(60) // 2
    domain, found = fit_domain(matrix(X), np.zeros(4, int), groups)
    distances = np.where(groups[:, None] == groups, np.inf, cdist(X / domain.scale, X / domain.scale))
    assert np.array_equal(found.rows, distances.argsort(axis=1)[:, :5])
    assert found.distances == pytest.approx(np.sort(distances, axis=1)[:, :5], rel=1e-4)
    assert np.mean(found.distance <= domain.cutoff) == pytest.approx(0.95, abs=0.02)


def test_one_wild_training_value_does_not_blind_the_domain():
    X = np.random.default_rng(0).normal(size=(200, 2)).astype(np.float32)
    X[0, 0], X[1, 1] = 1e30, np.nan
    domain, _ = fit_domain(X, np.zeros(2, int), np.arange(200))
    distance = domain.search(X, np.array([[0, 0], [30, 0]], np.float32)).distance
    assert (distance <= domain.cutoff).tolist() == [True, False]


def test_domain_summary_and_leverage(dataset):
    (run,) = train(dataset, {"random-forest": {"trees": 5}})
    summary, williams = domain_summary(run, "validation"), leverage(run)
    design = np.column_stack([np.ones(600), dataset.X])
    assert (summary.inside_count, summary.outside_count) == (570, 30)
    assert williams.limit == pytest.approx(9 / 600)
    assert williams.leverages["validation"] == pytest.approx(
        np.diag(design @ np.linalg.pinv(design)), rel=1e-3
    )


def test_descriptors_count_in_the_domain_as_they_bear_on_the_endpoint():
    X = np.random.default_rng(0).normal(size=(400, 30)).astype(np.float32)
    levels, groups, y = np.zeros(30, int), np.arange(400), X[:, :1].astype(float)
    (_, even), (domain, weighed) = fit_domain(X, levels, groups), fit_domain(X, levels, groups, targets=y)
    assert np.abs(y[weighed.rows, 0] - y).mean() < 0.5 * np.abs(y[even.rows, 0] - y).mean()
    probes = np.zeros((3, 30), np.float32)
    probes[0, 0], probes[1, 1], probes[2, 1] = 6, 6, 100
    assert (domain.search(X, probes).distance <= domain.cutoff).tolist() == [False, True, False]
