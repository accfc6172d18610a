"""Spreading tasks over an active `WorkerPool` or, without one, over the caller's joblib backend."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import copy_context
from typing import Any, TypeVar

from leafwise.progress import SILENT, Progress
from leafwise.workers import WorkerPool, active_pool, task_progress

__all__ = ["WorkerPool", "run_apart", "run_tasks", "worker_count", "worker_progress"]

T = TypeVar("T")


def worker_count() -> int:
    """Return how many tasks can run at once."""
    if pool := active_pool.get():
        return pool.workers
    from joblib import effective_n_jobs

    return int(effective_n_jobs(None))


def worker_progress() -> Progress:
    """Inside a task, return the channel on which it reports and learns of a cancel."""
    return task_progress.get()


def run_tasks(
    function: Callable[..., T],
    tasks: Sequence[tuple[Any, ...]],
    progress: Progress = SILENT,
    step: str = "",
    task_bytes: int = 0,
) -> Iterator[T]:
    """Yield ``function(*task)`` for each task, in order.

    ``task_bytes`` is the memory that one task needs; fewer run at once where it is short.
    """
    pool = active_pool.get()
    if pool and (pool.started or len(tasks) > 1):
        yield from pool.map(function, tasks, progress, step, task_bytes)
    elif len(tasks) > 1 and worker_count() > 1:
        from joblib import Parallel, delayed

        results = Parallel(return_as="generator")(delayed(function)(*task) for task in tasks)
        for done, result in enumerate(results, 1):
            progress.report(done / len(tasks), step)
            yield result
    else:
        for done, task in enumerate(tasks):
            part = progress.part(done / len(tasks), (done + 1) / len(tasks))
            part.report(0, step)
            context = copy_context()
            context.run(task_progress.set, part)
            yield context.run(function, *task)


def run_apart(function: Callable[..., T], *arguments: Any, progress: Progress = SILENT, step: str = "") -> T:
    """Make one call in a worker of a running pool, so that it cannot stall the window."""
    (result,) = run_tasks(function, [arguments], progress, step)
    return result
