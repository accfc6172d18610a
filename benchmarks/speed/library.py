"""Jobs through the library, on all cores: ``python -m benchmarks.speed.library STORY ARGUMENT...``"""

import json
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import joblib

import leafwise as lw
from benchmarks.speed.jobs import FORESTS, JOBS

results: dict[str, Any] = {}


def step(name: str, act: Callable[[], Any]) -> Any:
    start = time.perf_counter()
    outcome = act()
    results[name] = time.perf_counter() - start
    return outcome


def train(key: str, data: str, backend: str = "loky") -> None:
    job = (JOBS | FORESTS)[key]
    with ExitStack() as stack:
        if backend == "dask":
            from dask.distributed import Client

            stack.enter_context(Client(threads_per_worker=1, dashboard_address=None))
        stack.enter_context(joblib.parallel_config(backend, n_jobs=-1))
        dataset = lw.build_dataset(lw.read_table(Path(data, job.file)), job.setup)
        if key in FORESTS:  # These are timed in a program that is already running.
            lw.train(dataset, {"random-forest": {"trees": 2}}, job.plan)
        runs = step("training", lambda: lw.train(dataset, job.methods, job.plan))
    run = next((it for it in runs if it.method == "blend-linear"), runs[0])
    results["predicted"] = run.validation.predicted.tolist()


def whole_job(file: str, endpoint: str, folder: str) -> None:
    """From a file to a report and predictions, with default settings."""
    with joblib.parallel_config(n_jobs=-1):
        dataset = step("open", lambda: lw.build_dataset(lw.read_table(file), lw.Setup(endpoint)))
        runs = step("train", lambda: lw.train(dataset))
        project = lw.Project(dataset.table, dataset.setup, dataset, runs=runs)
        step("save", lambda: lw.save_project(project, Path(folder, "library.leafwise")))
        step("report", lambda: lw.save_document(lw.build_report(project), Path(folder, "report.docx")))
        step("predict", lambda: lw.predict_table(runs[0], lw.read_table(file)))


if __name__ == "__main__":
    {"train": train, "whole": whole_job}[sys.argv[1]](*sys.argv[2:])
    print(json.dumps(results))
