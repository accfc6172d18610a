"""Whatever goes wrong during a job, nothing is lost and the window can still be used."""

import errno
import os
import threading
import time
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from leafwise.parallel import WorkerPool
from leafwise.project.file import load_project, save_project
from leafwise.validation.plan import Plan
from leafwise_gui import work
from leafwise_gui.jobs import Job
from tests.gui.user import choose, click, drop

QUICK = {"dt-rf": {"trees": 3, "max_depth": 2}}


@pytest.fixture
def training(unsaved, store, qtbot, monkeypatch):
    """A training job that has shown its first model, and goes on until it is stopped."""

    def train(project, methods, plan, seed, on_run, progress):
        on_run(replace(project.runs[0], id="early", pending=True, validation=None, trust=None))
        while True:
            progress.report(0.5)
            time.sleep(0.005)

    monkeypatch.setattr(work, "train", train)
    store.train({"dt-rf": {}}, Plan())
    qtbot.waitUntil(lambda: len(store.runs) == 3)


def test_the_window_stays_open_if_saving_on_the_way_out_fails(
    window, store, settle, answers, unsaved, tmp_path
):
    answers.choice, answers.path = "Save", tmp_path / "no such folder" / "work.leafwise"
    window.close()
    settle()
    assert window.isVisible()
    assert store.modified
    assert "work.leafwise" in window.banner.message.text()


def test_closing_during_training_saves_the_finished_runs(window, qtbot, answers, training, tmp_path):
    answers.choice, answers.path = "Save", tmp_path / "work.leafwise"
    window.close()
    qtbot.waitUntil(lambda: not window.isVisible(), timeout=30_000)
    assert len(load_project(answers.path).runs) == 2


def test_cancel_removes_the_unfinished_run_only(window, store, settle, unsaved, training):
    click(window.status.cancel)
    assert store.training is None
    assert [run.id for run in store.runs] == [run.id for run in unsaved.runs]
    settle()
    assert not window.status.isVisible()


def test_opening_another_file_stops_training_and_takes_nothing_from_it(
    window, store, settle, answers, training, table
):
    answers.choice = "Don't save"
    drop(window, table)
    settle()
    assert store.runs == ()
    assert store.project.table.name == "other.csv"


def test_training_outlives_a_file_that_cannot_be_opened(window, store, qtbot, training, tmp_path):
    drop(window, tmp_path / "gone.csv")
    qtbot.waitUntil(window.banner.isVisible)
    assert store.training is not None


class Brake:
    """Holds the jobs of the status bar at one of their reports of progress."""

    def __init__(self):
        self._reports, self._at = count(), None
        self.holding, self._released = threading.Event(), threading.Event()

    def hold_at(self, report):
        self._reports, self._at = count(), report
        self.holding.clear()
        self._released.clear()

    def release(self):
        self._at = None
        self._released.set()

    def reach(self, job):
        if job.title and next(self._reports) == self._at:
            self.holding.set()
            self._released.wait()


@pytest.fixture
def brake(monkeypatch, window):
    brake = Brake()
    monkeypatch.setattr(Job, "advance", lambda job, *_: brake.reach(job))
    yield brake
    brake.release()


@pytest.fixture
def report_page(window, settle, unsaved, answers, tmp_path):
    """The Report page, about to save a short report over an older one."""
    page = window.page("report")
    for key, box in page.sections.items():
        box.setChecked(key == "data")
    window.show_page("report")
    settle()
    answers.path = tmp_path / "reports" / "report.docx"
    answers.path.parent.mkdir()
    answers.path.write_text("old", encoding="utf-8")
    return page


def press_save(window):
    QTest.keyClick(window, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)


def files_beside(path):
    return {each.name: each.read_bytes() for each in path.parent.iterdir()}


@pytest.fixture
def cancel_at_every_stage(window, store, qtbot, settle, brake):
    """Start a job repeatedly, cancelling it ever later, and yield each time. Then let it finish."""

    def stages(start):
        report = 0
        while True:
            brake.hold_at(report)
            start()
            qtbot.waitUntil(lambda: brake.holding.is_set() or store.jobs.idle, timeout=60_000)
            if not brake.holding.is_set():
                break
            click(window.status.cancel)
            assert not window.status.isVisible()  # Although the job's thread is still held.
            brake.release()
            settle()
            yield
            report = 2 * report + 1
        brake.release()
        settle()
        assert report
        assert not store.errors

    return stages


def test_training_can_be_cancelled_at_any_moment(store, unsaved, cancel_at_every_stage):
    for _ in cancel_at_every_stage(lambda: store.train(QUICK, Plan(folds=2))):
        assert [run.id for run in store.runs[:2]] == [run.id for run in unsaved.runs]
        assert not any(run.pending for run in store.runs)
    assert store.runs[-1].settings["trees"] == 3
    assert len(store.runs[-1].validation) == 160


def test_opening_a_project_can_be_cancelled_at_any_moment(
    window, store, answers, unsaved, tmp_path, cancel_at_every_stage
):
    save_project(replace(unsaved, runs=()), tmp_path / "other.leafwise")
    answers.choice = "Don't save"
    for _ in cancel_at_every_stage(lambda: drop(window, tmp_path / "other.leafwise")):
        assert store.project is unsaved
    assert store.path == tmp_path / "other.leafwise"


def test_preparing_the_data_can_be_cancelled_and_resumed(window, store, unsaved, cancel_at_every_stage):
    window.show_page("data")
    page = window.page("data")

    def start():
        click(page.resume if page.resume.isVisible() else page.descriptors.salts)

    for _ in cancel_at_every_stage(start):
        assert store.runs == unsaved.runs
        assert not page.next.isEnabled()
    assert store.dataset.setup.strip_salts


def test_a_cancelled_report_leaves_the_old_file_and_nothing_else(report_page, answers, cancel_at_every_stage):
    for _ in cancel_at_every_stage(lambda: click(report_page.save)):
        assert files_beside(answers.path) == {"report.docx": b"old"}
    assert answers.path.read_bytes().startswith(b"PK")


def test_a_killed_worker_is_replaced_and_one_that_keeps_dying_is_reported(
    window, store, qtbot, settle, unsaved
):
    pool = store.jobs.pool = WorkerPool(1)

    def kill_workers():
        for process in list(pool._executor._processes.values()) if pool._executor else ():
            process.kill()

    def keep_killing():
        kill_workers()
        return store.training is None

    store.train(QUICK, Plan())
    qtbot.waitUntil(keep_killing, timeout=60_000)
    settle()
    assert "worker process stopped" in window.banner.message.text()
    assert store.runs == unsaved.runs

    store.result_ready.connect(kill_workers)
    store.train(QUICK, Plan(repeats=5))
    settle()
    assert len(store.errors) == 1
    assert len(store.runs[-1].validation) == 5 * 160


def test_closing_waits_for_a_project_that_is_being_saved(window, qtbot, answers, unsaved, brake, tmp_path):
    answers.path = tmp_path / "work.leafwise"
    brake.hold_at(1)
    press_save(window)
    qtbot.waitUntil(brake.holding.is_set, timeout=60_000)
    window.close()
    assert window.isVisible()
    brake.release()
    qtbot.waitUntil(lambda: not window.isVisible(), timeout=60_000)
    assert len(load_project(answers.path).runs) == 2
    assert not answers.questions


def test_closing_does_not_hide_that_a_report_could_not_be_saved(
    window, qtbot, settle, answers, report_page, brake, monkeypatch
):
    fill_the_disk(monkeypatch)
    answers.choice = "Don't save"
    brake.hold_at(0)
    click(report_page.save)
    qtbot.waitUntil(brake.holding.is_set, timeout=60_000)
    window.close()
    brake.release()
    settle()
    assert window.isVisible()
    assert "disk is full" in window.banner.message.text()


def test_opening_another_file_during_a_save_loses_neither(
    window, store, qtbot, settle, answers, unsaved, table, brake, tmp_path
):
    answers.path = tmp_path / "work.leafwise"
    brake.hold_at(1)
    press_save(window)
    qtbot.waitUntil(brake.holding.is_set, timeout=60_000)
    drop(window, table)
    qtbot.waitUntil(lambda: store.jobs.find("open") is None, timeout=60_000)
    assert store.project is unsaved
    brake.release()
    settle()
    assert len(load_project(answers.path).runs) == 2
    assert (store.path, len(store.dataset)) == (None, 30)


def test_a_dataset_that_was_being_prepared_never_reaches_the_next_project(
    window, store, qtbot, settle, answers, unsaved, table, brake
):
    brake.hold_at(0)
    store.edit_setup("treatment of salts", strip_salts=True)
    qtbot.waitUntil(brake.holding.is_set, timeout=60_000)
    answers.choice = "Don't save"
    drop(window, table)
    qtbot.waitUntil(lambda: store.source == table, timeout=60_000)
    brake.release()
    settle()
    assert store.dataset.table is store.project.table
    assert len(store.dataset) == 30


def failing(number):
    def fail(*_, **__):
        raise OSError(number, os.strerror(number))

    return fail


def fill_the_disk(patch):
    patch.setattr(os, "fsync", failing(errno.ENOSPC))


def protect_the_folder(patch):
    """Permissions would not stop an administrator, as whom tests often run."""
    patch.setattr(Path, "touch", failing(errno.EACCES))


def open_it_elsewhere(patch):
    """Windows refuses to replace a file that Word has open."""
    patch.setattr(Path, "replace", failing(errno.EACCES))


OBSTACLES = pytest.mark.parametrize(
    ("obstacle", "words"),
    [
        (fill_the_disk, "the disk is full"),
        (protect_the_folder, "the folder is read-only"),
        (open_it_elsewhere, "open in another program"),
    ],
)


@OBSTACLES
def test_a_project_that_cannot_be_saved_keeps_its_old_file_and_can_go_elsewhere(
    window, store, settle, answers, regression_project, tmp_path, obstacle, words
):
    path = tmp_path / "projects" / "work.leafwise"
    path.parent.mkdir()
    save_project(regression_project, path)
    before = files_beside(path)
    store.set_project(regression_project, path)
    window.show_page("start")
    store.rename_run(store.run.id, "Newer")
    with pytest.MonkeyPatch.context() as patch:
        obstacle(patch)
        press_save(window)
        settle()
    assert words in window.banner.message.text()
    assert files_beside(path) == before
    assert window.isWindowModified()

    answers.path = tmp_path / "elsewhere.leafwise"
    click(window.banner.remedy)
    settle()
    assert load_project(answers.path).runs[0].name == "Newer"
    assert not window.isWindowModified()


@OBSTACLES
@pytest.mark.parametrize("suffix", [".docx", ".xlsx"])
def test_a_report_that_cannot_be_saved_keeps_its_old_file(
    window, settle, answers, report_page, obstacle, words, suffix
):
    answers.path = answers.path.rename(answers.path.with_suffix(suffix))
    choose(report_page.format, suffix)
    with pytest.MonkeyPatch.context() as patch:
        obstacle(patch)
        click(report_page.save)
        settle()
    assert words in window.banner.message.text()
    assert files_beside(answers.path) == {answers.path.name: b"old"}
    click(report_page.save)
    settle()
    assert answers.path.read_bytes().startswith(b"PK")
    assert not window.banner.isVisible()


def test_a_full_disk_does_not_let_the_recovery_copy_interrupt_the_user(window, settle, unsaved, monkeypatch):
    fill_the_disk(monkeypatch)
    window.recovery.timer.timeout.emit()
    settle()
    assert not window.banner.isVisible()
    assert window.store.modified
