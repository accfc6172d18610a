"""Work in the background. Every callback arrives on the window's thread."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from leafwise.errors import Cancelled, InputError
from leafwise.parallel import WorkerPool
from leafwise.progress import Progress

T = TypeVar("T")
log = logging.getLogger(__name__)
#: The key of the job that may keep every worker busy for minutes.
TRAINING = "train"
#: The key of the job that all others wait for: two threads importing one library can deadlock.
WARM_UP = "warm up"


def explain_failure(error: BaseException) -> str:
    """Return what to tell the user, and log the traceback of anything unforeseen."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "This computer ran out of memory. Close other programs, or use fewer compounds or descriptors."
    log.error("Unexpected error", exc_info=error)
    return (
        f"Something unexpected went wrong ({type(error).__name__}: {str(error)[:200]}). "
        "Your work is unchanged. Help ▸ Show log file has the details."
    )


@dataclass(eq=False)
class Job:
    """One piece of work. It ends in exactly one of ``done``, ``failed`` or a cancel."""

    #: Shown in the status bar; "" for a quiet job.
    title: str
    key: Hashable
    cancellable: bool
    #: Whether it saves something for the user, who would not want it dropped by leaving the project.
    saves: bool
    fraction: float = 0.0
    step: str = ""
    cancelled: bool = False
    #: The message, once the work has failed.
    failure: str | None = None
    started: float = field(default_factory=time.monotonic)

    def seconds_left(self) -> float | None:
        """Return an estimate, once there is enough to go on."""
        spent = time.monotonic() - self.started
        if spent < 2 or self.fraction < 0.02:
            return None
        return spent * (1 - self.fraction) / self.fraction

    def advance(self, fraction: float, step: str) -> None:
        self.fraction = max(self.fraction, min(fraction, 1.0))
        self.step = step or self.step


_own_job: ContextVar[Job] = ContextVar("own_job")


@dataclass(frozen=True)
class _Callbacks:
    """Held only by the window's thread, since Qt objects must not be freed on any other."""

    work: Callable[[Progress], Any]
    done: Callable[[Any], object] | None
    failed: Callable[[str], object] | None
    ended: Callable[[], object] | None
    owner: QObject | None


class Jobs(QObject):
    """Runs each job in a thread, which hands heavy work on to the pool of processes."""

    #: A job with a title began or ended.
    changed = Signal()
    #: The message of a failed job that had no ``failed`` callback.
    failed = Signal(str)
    #: A job began to save something, so a message about an earlier attempt is out of date.
    saving = Signal()
    _posted = Signal(object)

    def __init__(self, pool: WorkerPool | None = None, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.pool = pool
        #: One more process, started when first needed, for what must not queue behind training.
        self.spare = WorkerPool(1) if pool else None
        self._callbacks: dict[Job, _Callbacks] = {}
        self._threads: dict[Job, threading.Thread] = {}
        self._closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        *,
        title: str = "",
        key: Hashable = None,
        failed: Callable[[str], object] | None = None,
        ended: Callable[[], object] | None = None,
        owner: QObject | None = None,
        pooled: bool | None = None,
        cancellable: bool = True,
        saves: bool = False,
    ) -> Job:
        """Call ``work(progress)`` in the background, then ``done(result)`` or ``failed(message)``.

        A job with a ``title`` shows in the status bar with Cancel, and uses the worker processes; one without
        is quiet, and stays in its thread unless ``pooled``. Neither queues behind training. A new job cancels
        the one with the same ``key``. ``ended`` comes last, however the job ends. Nothing is called once
        ``owner`` is gone.
        """
        if previous := self.find(key):
            self.cancel(previous)
        job = Job(title, key, cancellable, saves, cancelled=self._closed)
        if self._closed:
            return job
        awaited = (WARM_UP,) if key is None else (WARM_UP, key)
        before = [thread for other, thread in self._threads.items() if other.key in awaited]
        pool = None
        if bool(title) if pooled is None else pooled:
            pool = self.spare if self.find(TRAINING) else self.pool
        self._callbacks[job] = _Callbacks(work, done, failed, ended, owner)
        self._threads[job] = threading.Thread(target=self._work, args=(job, pool, before), daemon=True)
        self._threads[job].start()
        if title:
            self.changed.emit()
        if saves:
            self.saving.emit()
        return job

    def relay(self, call: Callable[[T], object]) -> Callable[[T], None]:
        """Return a function with which a job hands early results to ``call``, unless it is cancelled."""

        def deliver(job: Job, value: T) -> None:
            if not job.cancelled:
                call(value)

        return lambda value: self._post(partial(deliver, _own_job.get(), value))

    def after(self, job: Job, call: Callable[[], object]) -> None:
        """Make ``call`` once ``job`` has ended, unless it fails: the user must get to read why."""
        thread = self._threads[job]
        self.run(lambda _: thread.join(), lambda _: job.failure or call(), key=("after", job))

    def find(self, key: Hashable) -> Job | None:
        return next((job for job in self.running if key is not None and job.key == key), None)

    @property
    def running(self) -> list[Job]:
        return [job for job in self._callbacks if not job.cancelled]

    @property
    def idle(self) -> bool:
        """Whether every thread has ended, those of cancelled jobs too."""
        return not self._threads

    def cancel(self, job: Job | None) -> None:
        """End a job at once for the user. Its thread stops at its next check, and its result is dropped."""
        if job is not None and job.cancellable and job in self.running:
            job.cancelled = True
            self._end(job, self._callbacks[job])

    def cancel_all(self) -> None:
        for job in self.running:
            self.cancel(job)

    def close(self) -> None:
        """Stop everything, but let files that are being written finish."""
        self._closed = True
        self.cancel_all()
        for pool in filter(None, (self.pool, self.spare)):
            pool.close()
        deadline = time.monotonic() + 2
        for job, thread in self._threads.items():
            thread.join(max(deadline - time.monotonic(), 0) if job.cancellable else None)

    def _work(self, job: Job, pool: WorkerPool | None, before: list[threading.Thread]) -> None:
        _own_job.set(job)
        result = None
        try:
            for thread in before:
                thread.join()
            progress = Progress(job.advance, lambda: job.cancelled)
            progress.check()
            if pool is not None:
                pool.start()
            with pool.active() if pool else nullcontext():
                result = self._callbacks[job].work(progress)
        except Cancelled:
            self._post(partial(self.cancel, job))
        except Exception as error:
            job.failure = explain_failure(error)
        self._post(partial(self._finish, job, result))

    def _post(self, call: Callable[[], object]) -> None:
        if not self._closed:
            self._posted.emit(call)

    def _call(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()

    def _finish(self, job: Job, result: object) -> None:
        del self._threads[job]
        callbacks = self._callbacks.pop(job)
        if job.cancelled:
            return
        try:
            if callbacks.owner is not None and not isValid(callbacks.owner):
                return
            if job.failure is not None:
                (callbacks.failed or self.failed.emit)(job.failure)
            elif callbacks.done is not None:
                callbacks.done(result)
        finally:
            self._end(job, callbacks)

    def _end(self, job: Job, callbacks: _Callbacks) -> None:
        if callbacks.ended is not None and (callbacks.owner is None or isValid(callbacks.owner)):
            callbacks.ended()
        if job.title:
            self.changed.emit()
