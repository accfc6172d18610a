"""DT-RF+ and the best blend beside scikit-learn's random forest, on the same folds and descriptors."""

import argparse
import time
from pathlib import Path

import numpy as np
from joblib import parallel_config
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import roc_auc_score, root_mean_squared_error
from sklearn.preprocessing import OneHotEncoder

import leafwise as lw
from benchmarks import sets
from benchmarks.common import run
from leafwise.arrays import Floats, dense
from leafwise.data.dataset import Dataset
from leafwise.methods.registry import METHODS
from leafwise.tabular import Cell, Grid
from leafwise.validation.folding import fold_rows

_KEYS = ("dt-rf", "dt-rf-plus", "blend-best")
_TITLES = [METHODS[key].title for key in _KEYS]
_PLAN = lw.Plan()


def forest(dataset: Dataset) -> Floats:
    """Return the forest's out-of-fold values, or its probabilities of the second class."""
    X, y = dense(dataset.X), dataset.y
    is_category = np.array([bool(descriptor.levels) for descriptor in dataset.descriptors])
    if is_category.any():
        X = np.hstack(
            [X[:, ~is_category], OneHotEncoder(sparse_output=False).fit_transform(X[:, is_category])]
        )
    kind = RandomForestClassifier if dataset.endpoint.classes else RandomForestRegressor
    predicted = np.empty(len(y))
    for _, rows in fold_rows(dataset, _PLAN, 0):
        model = kind(300, max_features=1 / 3, n_jobs=-1, random_state=0)
        model.fit(np.delete(X, rows, axis=0), np.delete(y, rows))
        predicted[rows] = (
            model.predict_proba(X[rows])[:, 1] if dataset.endpoint.classes else model.predict(X[rows])
        )
    return predicted


def _measured(dataset: Dataset, statistic: str) -> tuple[list[float], str]:
    """Return each method's validated statistic, and their times."""
    scores, seconds = [], []
    for key in _KEYS:
        start = time.perf_counter()
        with parallel_config(n_jobs=-1):
            (fitted,) = lw.train(dataset, [key], _PLAN)
        seconds.append(f"{time.perf_counter() - start:.0f}")
        scores.append(lw.score(fitted, "validation")[statistic])
    return scores, " / ".join(seconds)


def values(options: argparse.Namespace) -> Grid:
    rows: list[list[Cell]] = []
    ratios = []
    for name, dataset in sets.load(options.data, sets.VALUES | sets.MORE_VALUES):
        theirs = root_mean_squared_error(dataset.y, forest(dataset))
        ours, seconds = _measured(dataset, "rmse")
        ratios.append(np.array(ours) / theirs)
        rows.append([name, len(dataset), theirs, *ratios[-1].tolist(), seconds])
    rows.append(["Mean", None, None, *np.mean(ratios, axis=0).tolist(), None])
    return Grid(
        "RMSE, as a multiple of the forest's", ["Set", "Rows", "Forest's RMSE", *_TITLES, "Seconds"], rows
    )


def classes(options: argparse.Namespace) -> Grid:
    rows: list[list[Cell]] = []
    areas = []
    for name, dataset in sets.load(options.data, sets.CLASSES | sets.MORE_CLASSES):
        ours, seconds = _measured(dataset, "auc")
        areas.append([roc_auc_score(dataset.y, forest(dataset)), *ours])
        rows.append([name, len(dataset), *areas[-1], seconds])
    rows.append(["Mean", None, *np.mean(areas, axis=0).tolist(), None])
    return Grid("AUC", ["Set", "Rows", "Forest", *_TITLES, "Seconds"], rows)


def _beyond_the_range(data: Path, name: str) -> list[Cell]:
    ((_, dataset),) = sets.load(data, {name: sets.VALUES[name]})
    seen = dataset.y < np.quantile(dataset.y, 0.9)
    runs = lw.train(dataset.take(seen), list(_KEYS), lw.Plan("none"))
    errors = [
        float(np.abs(it.model.predict(dataset.X[~seen])[:, 0] - dataset.y[~seen]).mean()) for it in runs
    ]
    return [name, *errors, errors[1] / errors[0]]


def extrapolation(options: argparse.Namespace) -> Grid:
    rows = [
        _beyond_the_range(options.data, name) for name in ("Boiling point", "Solubility", "Clearing point")
    ]
    return Grid("MAE on the highest tenth", ["Set", *_TITLES, "DT-RF+ ÷ DT-RF"], rows)


if __name__ == "__main__":
    tables = {"extrapolation": extrapolation, "classes": classes, "values": values}
    run("benchmarks/beyond.md", tables, argparse.ArgumentParser(description=__doc__))
