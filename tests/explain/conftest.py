import pytest

from tests.explain.made import FEW_TREES, trained, two_regimes


@pytest.fixture(scope="package")
def regimes():
    """A DT-RF run with one split, and a test set."""
    return trained(two_regimes(), settings={**FEW_TREES, "max_depth": 1}, test=two_regimes(60, seed=1))


@pytest.fixture(scope="package")
def classes():
    return trained(two_regimes(), class_threshold=3.0)
