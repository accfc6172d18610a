from dataclasses import replace

import pytest

from leafwise_gui.pages.report import ReportPage
from tests.gui.user import choose, click


@pytest.fixture
def page(store, show, regression_project):
    store.set_project(replace(regression_project, runs=regression_project.runs[1:]))
    page = ReportPage(store)
    for key, box in page.sections.items():
        box.setChecked(key == "summary")
    return show(page)


def test_with_no_model_the_page_says_what_to_do(store, show, regression_project):
    store.set_project(replace(regression_project, runs=()))
    assert show(ReportPage(store)).empty.button.isVisible()


def test_the_preview_follows_the_ticks(page, settle):
    assert "Settings and versions" not in page.paper.toPlainText()
    click(page.sections["settings"])
    settle()
    assert "Settings and versions" in page.paper.toPlainText()
    click(page.sections["settings"])
    click(page.sections["summary"])
    settle()
    assert not page.save.isEnabled()


@pytest.mark.parametrize(
    ("suffix", "start"), [(".docx", b"PK"), (".pdf", b"%PDF"), (".html", b"<!DOC"), (".xlsx", b"PK")]
)
def test_each_format_is_saved(page, settle, answers, tmp_path, suffix, start):
    choose(page.format, suffix)
    answers.path = tmp_path / "report"
    click(page.save)
    settle()
    assert (tmp_path / f"report{suffix}").read_bytes().startswith(start)
    assert page.open_saved.isVisible()


def test_the_qmrf_draft_is_saved(page, settle, answers, tmp_path):
    choose(page.kind, "qmrf")
    answers.path = tmp_path / "qmrf.html"
    click(page.save)
    settle()
    assert "QMRF draft: logS" in answers.path.read_text(encoding="utf-8")


def test_a_protected_file_gets_a_message_and_stays_whole(page, store, settle, answers, tmp_path):
    answers.path = tmp_path / "report.html"
    answers.path.write_text("old")
    answers.path.chmod(0o444)
    click(page.save)
    settle()
    assert "read-only" in store.errors[0]
    assert answers.path.read_text() == "old"


def test_export_all_never_writes_into_an_earlier_export(page, settle, answers, tmp_path):
    (tmp_path / "compounds figures").mkdir()
    answers.path = tmp_path
    choose(page.figure_format, "svg")
    click(page.export)
    settle()
    assert not list((tmp_path / "compounds figures").iterdir())
    assert {path.suffix for path in (tmp_path / "compounds figures 2").iterdir()} == {".svg", ".xlsx"}
