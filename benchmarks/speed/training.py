"""The tables of validation and training beside scikit-learn."""

from __future__ import annotations

import json
import tempfile
from argparse import Namespace
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import r2_score

import leafwise as lw
from benchmarks.speed.jobs import FORESTS, JOBS, Job
from benchmarks.speed.timing import Timed, timed
from leafwise.methods.blends import MEMBERS
from leafwise.methods.sorting_tree import automatic_min_leaf
from leafwise.tabular import Grid
from leafwise.validation.folding import fold_rows

#: Our settings in scikit-learn's names.
_NAMES = {
    "trees": "n_estimators",
    "descriptor_fraction": "max_features",
    "min_leaf": "min_samples_leaf",
    "compound_fraction": "subsample",
    "learning_rate": "learning_rate",
    "max_depth": "max_depth",
}
#: What "automatic" comes to on BP.
_AUTOMATIC = {"descriptor_fraction": 1 / 3, "min_leaf": 5, "max_depth": 12}


@dataclass(frozen=True)
class Baseline:
    #: The whole script, and its validation and final fit alone.
    seconds: float
    training: float
    #: The compounds that it held out, their endpoint, and its R² on them.
    rows: np.ndarray
    y: np.ndarray
    r2: float


def baseline(job: Job, data: Path, jobs: int = -1) -> Baseline:
    dataset = lw.build_dataset(lw.read_table(data / job.file), job.setup)
    every = [rows for _, rows in fold_rows(dataset, job.plan, 0)]
    folds = [every[int(at)] for at in np.linspace(0, len(every), job.sampled or len(every), endpoint=False)]
    spec = {
        "file": str(data / job.file),
        "rows": dataset.rows.tolist(),
        "names": [descriptor.name for descriptor in dataset.descriptors],
        "folds": [rows.tolist() for rows in folds],
        "min_leaf": automatic_min_leaf(len(dataset)),
        "candidates": [[_candidate(kind.title, it) for it in kind.draw({}, 0)] for kind in MEMBERS],
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "spec.json")
        path.write_text(json.dumps(spec | {"endpoint": job.endpoint, "script": job.script, "jobs": jobs}))
        script = timed("benchmarks.speed.scripts", path)
    answer, rows = script.answer, np.concatenate(folds)
    inferred = answer["validating"] * (len(every) / len(folds) - 1)
    training = answer["validating"] + answer["fitting"] + inferred
    y = dataset.y[rows]
    return Baseline(script.seconds + inferred, training, rows, y, r2_score(y, answer["predicted"]))


def _candidate(title: str, settings: Any) -> dict[str, list[Any]]:
    inner = {"max_depth", "descriptor_fraction"} if title == "AdaBoost" else set()
    return {
        "estimator__" * (name in inner) + _NAMES[name]: [_AUTOMATIC[name] if value is None else value]
        for name, value in settings.items()
        if name in _NAMES
    }


def _through(route: str, key: str, options: Namespace, *more: str) -> Timed:
    return timed(f"benchmarks.speed.{route}", "train", key, options.data, *more)


def _accuracy(script: Baseline, library: Timed) -> list[float]:
    return [script.r2, r2_score(script.y, np.array(library.answer["predicted"])[script.rows])]


def training(options: Namespace) -> Grid:
    rows = []
    for key in options.job or JOBS:
        job = JOBS[key]
        script = baseline(job, options.data)
        with tempfile.TemporaryDirectory() as folder:
            command = timed("leafwise", *job.arguments(options.data, Path(folder, "timed.leafwise")))
        window, library = _through("window", key, options), _through("library", key, options)
        ratios = [script.seconds / route.seconds for route in (window, command, library)]
        title = job.title + (f" (script: {job.sampled} folds)" if job.sampled else "")
        rows.append([title, script.seconds, *ratios, command.gigabytes, *_accuracy(script, library)])
    headers = ["Job", "Script (s)", "Window (×)", "Command (×)", "Library (×)", "Memory (GB)"]
    return Grid("Training and validation", [*headers, "Script's R²", "Our R²"], rows)


def forest(options: Namespace) -> Grid:
    rows = []
    for key, job in FORESTS.items():
        window, library = _through("window", key, options), _through("library", key, options)
        for cores, jobs in (("all cores", -1), ("one core", 1)):
            script = baseline(job, options.data, jobs)
            ratios = [script.training / route.answer["training"] for route in (window, library)]
            rows.append([f"{job.title}, {cores}", script.training, *ratios, *_accuracy(script, library)])
    headers = ["scikit-learn on", "Script (s)", "Window (×)", "Library (×)", "Script's R²", "Our R²"]
    return Grid("Random forest, five-fold", headers, rows)


def dask(options: Namespace) -> Grid:
    loky, cluster = (_through("library", "loo-bp", options, backend) for backend in ("loky", "dask"))
    same = loky.answer["predicted"] == cluster.answer["predicted"]
    headers = ["Job", "joblib's processes (s)", "Local Dask cluster (s)", "Identical predictions"]
    return Grid("Dask", headers, [[JOBS["loo-bp"].title, loky.seconds, cluster.seconds, same]])
