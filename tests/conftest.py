import os
from pathlib import Path

import pytest
from hypothesis import settings

from tests import samples

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data sets in ../shared/data, which are not part of the project")
    return folder


@pytest.fixture(scope="session")
def regression_project():
    return samples.trained_project(classes=False)


@pytest.fixture(scope="session")
def classification_project():
    return samples.trained_project(classes=True)
