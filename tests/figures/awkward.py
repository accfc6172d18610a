"""Small projects whose every name is awkward, with categories, missing values and a test set."""

from functools import cache

import numpy as np

from leafwise.data.building import build_dataset
from leafwise.data.reading import table_of
from leafwise.data.setup import Setup
from leafwise.project.state import Project
from leafwise.validation.plan import Plan
from leafwise.validation.training import train

MATHS = "$x$"
MARKUP = "<b>x</b> & #y"
LONG = "Octanol-water partition coefficient measured at 25 degrees C"
JAPANESE = "分子の極性表面積"
SOLVENTS = ("water", "N,N-dimethylformamide", "トルエン", "=1+1", "hexane", "ethanol")
CLASSES = ("not readily biodegradable", "易分解性", "$a$ & <i>")


def table(classes, size=260):
    rng = np.random.default_rng(0)
    a, b, c = rng.normal(size=(3, size))
    count, solvent = rng.integers(0, 5, size), rng.integers(0, len(SOLVENTS), size)
    y = 2 * (a > 0) + np.where(a > 0, b, c) + 0.4 * count + np.array([0, 3, -2, 1, -3, 2])[solvent]
    y += rng.normal(0, 0.3, size)
    labels = np.array(CLASSES)[np.digitize(y, np.quantile(y, [0.4, 0.75]))]
    return table_of(
        {
            "Name": [f"<i>化合物</i> ${index}$" for index in range(size)],
            LONG: a,
            MARKUP: np.where(rng.random(size) < 0.05, np.nan, b * 1e-6),
            JAPANESE: c * 1e7,
            MATHS: count.astype(float),
            "Solvent": [SOLVENTS[index] for index in solvent],
            "Set": ["test" if index % 6 == 0 else "train" for index in range(size)],
            "IC50 <10 & >1 (μM) 活性": labels.tolist() if classes else y,
        }
    )


@cache
def project(classes=False):
    """Return DT-RF and a single tree, validated and tested."""
    data = table(classes)
    setup = Setup(data.columns[-1].name)
    dataset = build_dataset(data, setup)
    methods = {"dt-rf": {"trees": 8, "min_leaf": 20}, "c50" if classes else "cart": {}}
    methods |= {"c50": {"trials": 1}} if classes else {}
    return Project(data, setup, dataset, None, train(dataset, methods, Plan(folds=3, split_column="Set")))
