"""The biodegradation paper: seven classifiers on its split of 837 training and 218 test compounds."""

from argparse import Namespace

import numpy as np

import leafwise as lw
from benchmarks.common import Measure
from leafwise.methods.base import Settings
from leafwise.tabular import Cell, Grid

#: Title, method, settings, and the published sensitivity, specificity and accuracy.
_ROWS: tuple[tuple[str, str, Settings, str], ...] = (
    ("Random trees", "random-forest", {}, "0.75 / 0.95 / 0.89"),
    ("Balanced random trees", "balanced-rt", {}, "0.80 / 0.92 / 0.89"),
    ("Boosted C5.0", "c50", {}, "0.77 / 0.93 / 0.88"),
    ("Boosted C5.0, a miss 2× as bad", "c50", {"miss_cost": 2}, "0.81 / 0.88 / 0.86"),
    ("SVM", "svm", {}, "0.73 / 0.94 / 0.88"),
    ("kNN", "knn", {}, "0.75 / 0.91 / 0.86"),
    ("Discriminant analysis", "da", {}, "0.73 / 0.91 / 0.86"),
)
_MEASURES = ("sensitivity", "specificity", "accuracy", "auc")
_SEEDS = 10


def classifiers(options: Namespace) -> Grid:
    table = lw.read_table(options.data / "papers/biodeg_1055_with_smiles.csv")
    dataset = lw.build_dataset(table, lw.Setup(endpoint="Class", positive="RB", source="own"))

    def tested(key: str, settings: Settings, seed: int = 0) -> list[float]:
        (run,) = lw.train(dataset, {key: settings}, lw.Plan("none", split_column="Status"), seed=seed)
        scores = lw.score(run, "test")
        return [scores[name] for name in _MEASURES]

    rows: list[list[Cell]] = []
    for title, key, settings, published in _ROWS:
        rows.append([title, *tested(key, settings), published])
        if key == "balanced-rt":
            by_seed = np.array([tested(key, settings, seed) for seed in range(_SEEDS)])
            ranges = [f"{min(values):.3f}–{max(values):.3f}" for values in by_seed.T]
            rows.append([f"The same, over {_SEEDS} seeds", *ranges, None])
    headers = ["Method", "Sensitivity", "Specificity", "Accuracy", "AUC", "Published"]
    return Grid("Biodegradation: the test set", headers, rows)


TABLES: dict[str, Measure] = {"biodegradation": classifiers}
