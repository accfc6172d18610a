import os
import pickle
import threading
import time
from contextlib import closing
from dataclasses import replace

import joblib
import psutil
import pytest

from leafwise import InputError, Progress, table_of, train
from leafwise.errors import Cancelled
from leafwise.parallel import WorkerPool, run_apart, run_tasks


@pytest.fixture(scope="module")
def pool():
    with closing(WorkerPool(2)) as pool:
        yield pool


def numbers(pool):
    with pool.active():
        return list(run_tasks(pow, [(base, 2) for base in range(7)]))


def test_results_come_in_order_from_other_processes(pool):
    assert numbers(pool) == [0, 1, 4, 9, 16, 25, 36]
    with pool.active():
        assert run_apart(os.getpid) != os.getpid()


def test_an_error_in_a_task_reaches_the_caller(pool):
    with pool.active(), pytest.raises(ZeroDivisionError):
        list(run_tasks(divmod, [(1, 1), (1, 0)]))


def test_training_gives_the_same_result_in_workers(pool, regression_project):
    with pool.active():
        (run,) = train(regression_project.dataset, {"dt-rf": {"trees": 12}})
    assert run.validation.predicted.tolist() == regression_project.runs[0].validation.predicted.tolist()


def test_a_job_survives_the_killing_of_a_worker(pool):
    with pool.active():
        numbers(pool)
        worker = psutil.Process(run_apart(os.getpid))
        results = run_tasks(time.sleep, [(0.1,)] * 6)
        next(results)
        worker.kill()
        assert list(results) == [None] * 5


def test_a_task_that_always_kills_its_worker_gets_a_message_and_the_pool_goes_on(pool):
    with pool.active(), pytest.raises(InputError, match="stopped unexpectedly"):
        list(run_tasks(os._exit, [(1,), (1,)]))
    assert numbers(pool)[-1] == 36


def test_cancel_does_not_wait_for_tasks_that_cannot_be_interrupted(pool):
    numbers(pool)
    stop = threading.Event()
    threading.Timer(0.2, stop.set).start()
    with pool.active(), pytest.raises(Cancelled):
        list(run_tasks(time.sleep, [(3600,)] * 2, Progress(cancelled=stop.is_set)))
    assert numbers(pool)[-1] == 36


def test_closing_ends_the_processes_and_the_job():
    pool = WorkerPool(1)
    with pool.active():
        pid, _ = run_tasks(os.getpid, [(), ()])
        worker = psutil.Process(pid)
        threading.Timer(0.2, pool.close).start()
        with pytest.raises(Cancelled):
            run_apart(time.sleep, 3600)
    assert not psutil.wait_procs([worker], timeout=20)[1]


def test_without_a_pool_the_callers_joblib_backend_is_used():
    assert set(run_tasks(threading.get_ident, [(), ()])) == {threading.get_ident()}
    with joblib.parallel_config("threading", n_jobs=2):
        assert threading.get_ident() not in set(run_tasks(threading.get_ident, [(), ()]))


class Reader:
    """Stands for another thread, which reads a cached property while its table is being pickled."""

    table = None

    def __reduce__(self):
        self.table["x"]
        return str, ()


def test_a_value_can_be_read_while_it_is_sent_to_a_worker():
    reader = Reader()
    reader.table = replace(table_of({"x": [1, 2]}), name=reader)
    assert pickle.loads(pickle.dumps(reader.table))["x"].values.tolist() == [1, 2]
