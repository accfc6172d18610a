import threading
import time

import pytest
from PySide6.QtCore import QObject
from shiboken6 import delete

from leafwise.errors import InputError
from leafwise_gui.widgets.status import time_left


def endless(progress):
    while True:
        progress.report(0.5, "Going round")
        time.sleep(0.005)


def test_work_runs_off_the_windows_thread_and_its_result_arrives_on_it(store, settle):
    seen = []
    store.jobs.run(
        lambda _: threading.current_thread(), lambda worker: seen.extend([worker, threading.current_thread()])
    )
    settle()
    assert seen[0] is not threading.main_thread()
    assert seen[1] is threading.main_thread()


def test_cancel_ends_a_job_at_once_even_if_its_thread_is_stuck(store, settle):
    release, heard = threading.Event(), []
    job = store.jobs.run(
        lambda _: release.wait(), heard.append, title="Stuck", ended=lambda: heard.append("ended")
    )
    store.jobs.cancel(job)
    assert heard == ["ended"]
    assert not store.jobs.running
    release.set()
    settle()
    assert heard == ["ended"]


def test_only_the_latest_job_with_a_key_is_heard(store, settle):
    heard = []
    store.jobs.run(endless, heard.append, key="typed")
    for text in ("C", "CC", "CCO"):
        store.jobs.run(lambda _, text=text: text, heard.append, key="typed")
    settle()
    assert heard == ["CCO"]


def test_a_quiet_job_answers_while_a_long_one_runs(store, qtbot):
    heard = []
    long = store.jobs.run(endless, title="Training")
    store.jobs.run(lambda _: 42, heard.append)
    qtbot.waitUntil(lambda: heard == [42] and long.step == "Going round")
    assert store.jobs.running == [long]


def test_nothing_is_delivered_to_a_deleted_owner(store, settle):
    owner, heard = QObject(), []
    store.jobs.run(lambda _: 1, heard.append, owner=owner)
    delete(owner)
    settle()
    assert not heard


def test_a_fault_in_the_input_is_told_as_it_is_and_a_bug_is_logged(store, settle, caplog):
    def refuse(_):
        raise InputError("Row 3 is odd.")

    store.jobs.run(refuse)
    settle()
    assert store.errors == ["Row 3 is odd."]
    assert not caplog.records
    store.jobs.run(lambda _: 1 / 0)
    settle()
    assert "Traceback" in caplog.text
    assert "Traceback" not in store.errors[1]
    assert "log file" in store.errors[1]
    caplog.clear()


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(None, ""), (3, "a few seconds left"), (22, "about 20 s left"), (200, "about 3 min left")],
)
def test_time_left_is_rounded(seconds, words):
    assert time_left(seconds) == words


def test_pictures_arrive_later_and_are_then_remembered(store, settle):
    assert store.pictures.get("c1ccccc1O", 120, 60) is None
    assert store.pictures.get("not a molecule", 120, 60) is None
    settle()
    assert store.pictures.get("c1ccccc1O", 120, 60).width() == 120
    assert store.pictures.get("not a molecule", 120, 60).isNull()
    assert store.jobs.idle
