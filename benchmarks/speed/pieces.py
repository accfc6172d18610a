"""Reading, descriptors and prediction, each beside the library that does the bare work."""

from __future__ import annotations

import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook

import leafwise as lw
from benchmarks.speed import scripts
from benchmarks.speed.jobs import LOGS
from benchmarks.speed.timing import timed
from leafwise.data.dataset import Dataset
from leafwise.descriptors.computing import CACHE, describe_smiles
from leafwise.descriptors.molecular import names_of
from leafwise.parallel import WorkerPool
from leafwise.tabular import Cell, Grid, save_grids


def _seconds(act: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        act()
        times.append(time.perf_counter() - start)
    return min(times)


def _row(job: str, other: str, theirs: float, ours: float) -> list[Cell]:
    return [job, other, theirs, ours, theirs / ours]


def _workbook(folder: Path) -> list[Cell]:
    path = folder / "large.xlsx"
    values = np.random.default_rng(0).normal(size=(20_000, 200)).round(4).tolist()
    save_grids([Grid("Data", [f"x{number}" for number in range(200)], values)], path)
    theirs = _seconds(lambda: CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python(), 2)
    return _row(
        "Open a workbook of 20,000 × 200", "calamine", theirs, _seconds(lambda: lw.read_table(path), 2)
    )


def _descriptors(title: str, texts: list[str], pool: WorkerPool) -> list[Cell]:
    theirs = _seconds(lambda: scripts.from_smiles(texts, list(names_of("interpretable"))))
    CACHE.clear()  # An earlier table may have described the same structures.
    with pool.active():
        ours = _seconds(lambda: describe_smiles(texts, "interpretable"))
    return _row(f"Descriptors of {len(texts):,} {title}", "an RDKit loop", theirs, ours)


def _many_rows(dataset: Dataset, count: int) -> np.ndarray:
    random = np.random.default_rng(0)
    X = dataset.X[random.integers(len(dataset), size=count)]
    return (X * random.normal(1, 0.02, X.shape)).astype(np.float32)


def _logs(data: Path) -> Dataset:
    return lw.build_dataset(lw.read_table(data / LOGS[0]), lw.Setup(LOGS[1]))


def _prediction(data: Path, folder: Path) -> list[list[Cell]]:
    dataset = _logs(data)
    runs = lw.train(dataset, ["random-forest", "dt-rf"], lw.Plan("none"))
    lw.save_project(lw.Project(dataset.table, dataset.setup, dataset, runs=runs), folder / "saved.leafwise")
    X = _many_rows(dataset, 100_000)
    forest = scripts.new_forest(1).fit(dataset.X, dataset.y)
    theirs = _seconds(lambda: forest.predict(X), 2)
    return [
        _row(
            f"Predict 100,000 rows, saved {run.name}, one core",
            "scikit-learn's forest",
            theirs,
            _seconds(lambda run=run: run.model.predict(X), 2),
        )
        for run in lw.load_project(folder / "saved.leafwise").runs
    ]


def pieces(options: Namespace) -> Grid:
    with tempfile.TemporaryDirectory() as name, closing(WorkerPool()) as pool:
        pool.start()
        rows = [_workbook(Path(name))]
        for title, file, column in (("logS", LOGS[0], "SMILES"), ("HIV", "more/hiv.csv", "smiles")):
            texts = pd.read_csv(options.data / file)[column].tolist()[:10_000]
            rows.append(_descriptors(f"{title} compounds", texts, pool))
        rows += _prediction(options.data, Path(name))
    return Grid("Single steps", ["Job", "Beside", "Its time (s)", "Ours (s)", "Ratio (×)"], rows)


def predicting(options: Namespace) -> Grid:
    """The whole command, with intervals, the domain and the file, at one and at ten times the size."""
    dataset, rows = _logs(options.data), []
    names = [descriptor.name for descriptor in dataset.descriptors]
    with tempfile.TemporaryDirectory() as name:
        table, project, new, out = (Path(name, it) for it in ("t.csv", "p.leafwise", "new.csv", "out.csv"))
        pd.DataFrame(dataset.X, columns=names).assign(logS=dataset.y).to_csv(table, index=False)
        timed("leafwise", "train", table, "--target", "logS", "--method", "random-forest", "--out", project)
        for count in (10_000, 100_000):
            pd.DataFrame(_many_rows(dataset, count), columns=names).round(3).to_csv(new, index=False)
            command = timed("leafwise", "predict", project, new, "--out", out)
            rows.append([f"{count:,} × {len(names)}", command.seconds, command.gigabytes])
    return Grid("leafwise predict", ["Rows × descriptors", "Time (s)", "Memory (GB)"], rows)
