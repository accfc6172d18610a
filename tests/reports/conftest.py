import pytest

from leafwise.reports.building import build_report
from leafwise.reports.saving import FORMATS, save_document
from tests.reports.awkward import awkward_project


@pytest.fixture(scope="package")
def awkward_files(tmp_path_factory):
    """The report on a project full of awkward names, and its file in each format."""
    folder, document = tmp_path_factory.mktemp("reports"), build_report(awkward_project())
    for suffix in FORMATS:
        save_document(document, folder / f"report{suffix}")
    return document, {suffix: folder / f"report{suffix}" for suffix in FORMATS}
