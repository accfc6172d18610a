import numpy as np
import pytest
from scipy import sparse, stats

from leafwise.data.screening import relevance, screen
from leafwise.data.statistics import column_statistics
from tests.data.tables import ROWS, build, noise, plain

Y = noise(1) + noise(2)
CLASSES = np.digitize(Y, [-0.5, 0.5]).astype(float)
COUNTS = np.digitize(noise(1), [-1, 0, 1])


def matrix(*columns):
    return np.column_stack(columns).astype(np.float32)


def test_p_values_match_scipy():
    X = matrix(noise(1), COUNTS)
    table = stats.contingency.crosstab(COUNTS, CLASSES).count
    assert relevance(X, CLASSES, np.array([0, 0]), 3).p == pytest.approx(
        [
            stats.f_oneway(*(noise(1)[label == CLASSES] for label in range(3))).pvalue,
            stats.chi2_contingency(table, lambda_="log-likelihood").pvalue,
        ],
        rel=1e-4,
    )
    assert relevance(X, Y, np.array([0, 4]), 0).p == pytest.approx(
        [
            stats.pearsonr(noise(1), Y).pvalue,
            stats.f_oneway(*(Y[level == COUNTS] for level in range(4))).pvalue,
        ],
        rel=1e-4,
    )


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_constant_correlated_and_weak_columns_are_dropped(form):
    close = np.where(np.arange(ROWS) == 0, np.nan, Y + 0.1 * noise(5))
    X = form(matrix(np.ones(ROWS), close, Y, noise(6), noise(2), np.full(ROWS, np.nan)))
    levels = np.zeros(6, int)
    assert list(screen(X, Y, levels, 0)) == [2, 3, 4]
    assert list(screen(X, Y, levels, 0, importance=0.999)) == [2, 4]
    assert list(screen(X, Y, levels, 0, most=1)) == [2]
    assert list(screen(X[:, [0]], Y, levels[:1], 0)) == [0]


def test_correlation_is_found_across_a_wide_table():
    X = matrix(*(noise(10 + seed % 300) for seed in range(600)))
    assert len(screen(X, Y, np.zeros(600, int), 0)) == 300


def test_statistics_list_each_descriptor_with_its_rank():
    grid = column_statistics(build(plain(kind=["p", "q", ""] * 20)))
    a, _, kind = (dict(zip(grid.headers, row, strict=True)) for row in grid.rows)
    assert (a["Descriptor"], a["Test"], a["Rank"]) == ("a", "F", 1)
    assert a["Mean"] == pytest.approx(noise(1).mean())
    assert (kind["Missing"], kind["Distinct"], kind["Mean"]) == (20, 2, None)
