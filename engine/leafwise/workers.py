"""A pool of worker processes that survives freezing, cancelling and the death of a worker.

joblib's own process backend re-enters ``main`` in a frozen application, and cannot be interrupted
while it waits for a result.
"""

from __future__ import annotations

import importlib
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any

import psutil

from leafwise.errors import Cancelled, InputError
from leafwise.progress import SILENT, Progress

active_pool: ContextVar[WorkerPool | None] = ContextVar("active_pool", default=None)
task_progress: ContextVar[Progress] = ContextVar("task_progress", default=SILENT)

_WORKER_BYTES = 500 * 2**20
_SLOTS = 1024
_POLL_SECONDS = 0.05
#: How long a cancelled task may go on before its process is replaced.
_GRACE_SECONDS = 3.0
#: In a worker: the finished fraction and the stop flag of each slot, shared with the pool's owner.
_board: tuple[Any, Any]


def affordable_workers(task_bytes: int = 0) -> int:
    """Return how many processes the cores and the free memory allow."""
    from joblib import cpu_count

    by_memory = psutil.virtual_memory().available // (_WORKER_BYTES + task_bytes)
    return max(1, min(cpu_count(), by_memory, 32))


class WorkerPool:
    """Processes for `leafwise.parallel.run_tasks`. Several threads may use one pool at once."""

    def __init__(self, workers: int | None = None) -> None:
        self._asked = workers
        self._context = multiprocessing.get_context("spawn")
        self._fractions = self._context.RawArray("d", _SLOTS)
        self._stops = self._context.RawArray("b", _SLOTS)
        self._free = deque(range(_SLOTS))
        self._lock = threading.RLock()
        self._executor: ProcessPoolExecutor | None = None
        self._closed = False

    @property
    def workers(self) -> int:
        self._asked = self._asked or affordable_workers()
        return self._asked

    @property
    def started(self) -> bool:
        return self._executor is not None

    def start(self) -> None:
        """Start the processes and let them import what training needs, without waiting for them."""
        with self._lock:
            if not self._closed and not self.started:
                for _ in range(self.workers):
                    self._running().submit(_warm_up)

    def close(self) -> None:
        """End the processes at once, whatever they are doing."""
        with self._lock:
            self._closed = True
            self._discard(self._executor)

    @contextmanager
    def active(self) -> Iterator[None]:
        """Send this thread's tasks to the pool."""
        token = active_pool.set(self)
        try:
            yield
        finally:
            active_pool.reset(token)

    def map(
        self,
        function: Callable[..., Any],
        tasks: Sequence[tuple[Any, ...]],
        progress: Progress,
        step: str,
        task_bytes: int,
    ) -> Iterator[Any]:
        """Yield each task's result in order. If a worker dies, the unfinished tasks get one more try."""
        width = min(self.workers, affordable_workers(task_bytes)) if task_bytes else self.workers
        # One task in hand hides the hand-over; more would make other jobs queue behind this one.
        window = width + (width == self.workers)
        waiting = deque(range(len(tasks)))
        flying: dict[Future[Any], tuple[int, int]] = {}
        finished: dict[int, Any] = {}
        yielded, retried = 0, False
        with self._serving(flying):
            while yielded < len(tasks):
                partial = sum(self._fractions[slot] for _, slot in flying.values())
                progress.report((yielded + len(finished) + partial) / len(tasks), step)
                executor = self._running()
                try:
                    while waiting and len(flying) < window:
                        future, slot = self._submit(executor, function, tasks[waiting[0]])
                        flying[future] = waiting.popleft(), slot
                    patience = 0 if yielded in finished else _POLL_SECONDS
                    for future in wait(flying, patience, FIRST_COMPLETED).done:
                        finished[flying[future][0]] = future.result()
                        del flying[future]
                except BrokenExecutor as error:
                    died = self._discard(executor)
                    if died and retried:
                        raise InputError(
                            "A worker process stopped unexpectedly, perhaps for lack of memory. "
                            "Close other programs, and try again."
                        ) from error
                    retried |= died
                    waiting.extendleft(sorted((index for index, _ in flying.values()), reverse=True))
                    flying.clear()
                if yielded in finished:
                    yield finished.pop(yielded)
                    yielded += 1

    def _running(self) -> ProcessPoolExecutor:
        with self._lock:
            if self._closed:
                raise Cancelled
            if self._executor is None:
                self._executor = ProcessPoolExecutor(
                    self.workers, self._context, _prepare, (self._fractions, self._stops)
                )
            return self._executor

    def _submit(
        self, executor: ProcessPoolExecutor, function: Callable[..., Any], task: tuple[Any, ...]
    ) -> tuple[Future[Any], int]:
        with self._lock:
            if executor is not self._executor:
                raise BrokenExecutor
            slot = self._free[0]
            self._fractions[slot] = self._stops[slot] = 0
            future = executor.submit(_run, slot, function, task)
            self._free.popleft()
        future.add_done_callback(lambda _: self._free.append(slot))
        return future, slot

    @contextmanager
    def _serving(self, flying: dict[Future[Any], tuple[int, int]]) -> Iterator[None]:
        """Stop whatever a job leaves running."""
        try:
            yield
        finally:
            left = [future for future in flying if not future.done()]
            for future in left:
                self._stops[flying[future][1]] = 1
            if left:
                threading.Thread(target=self._reclaim, args=(left,), daemon=True).start()

    def _reclaim(self, left: list[Future[Any]]) -> None:
        """Replace the processes if a task is stuck in a library call, where it cannot see its stop flag.

        Other jobs under way send their unfinished tasks again.
        """
        if wait(left, _GRACE_SECONDS).not_done:
            self._discard(self._executor)
            self.start()

    def _discard(self, executor: ProcessPoolExecutor | None) -> bool:
        """End an executor's processes. Return False if that had been done already."""
        with self._lock:
            if executor is None or executor is not self._executor:
                return False
            self._executor = None
            # Before Python 3.14 there is no public way to end the processes. One killed in mid-answer
            # would leave the executor reading for ever, unless our end of the pipe is closed too.
            for process in list(executor._processes.values()):
                process.kill()
            executor._result_queue._writer.close()  # type: ignore[attr-defined]
            executor.shutdown(wait=False)
            return True


def _prepare(fractions: Any, stops: Any) -> None:
    global _board
    _board = fractions, stops
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    if "numpy" in sys.modules:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)
    with suppress(psutil.Error):  # The window comes first.
        process = psutil.Process()
        process.nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if psutil.WINDOWS else process.nice() + 3)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _warm_up() -> None:
    for module in ("leafwise.validation.training", "sklearn.tree"):
        importlib.import_module(module)


def _run(slot: int, function: Callable[..., Any], task: tuple[Any, ...]) -> Any:
    fractions, stops = _board
    progress = Progress(lambda fraction, _: fractions.__setitem__(slot, fraction), lambda: bool(stops[slot]))
    progress.check()
    task_progress.set(progress)
    return function(*task)
