"""Small tables whose right explanations are known, because they were made to order."""

import numpy as np

from leafwise.data.building import build_dataset
from leafwise.data.reading import table_of
from leafwise.data.setup import Setup
from leafwise.validation.plan import Plan
from leafwise.validation.training import train

FEW_TREES = {"trees": 12}


def two_regimes(count=240, seed=0, gaps=False):
    """Where ``switch`` is low the endpoint rises with ``up``; where it is high it falls with ``down``."""
    rng = np.random.default_rng(seed)
    switch, up, down, noise = rng.uniform(0, 1, (4, count)).round(6)
    flag = rng.integers(2, size=count)
    solvent = rng.choice(["water", "ethanol", "hexane", "DMSO"], count)
    y = np.where(switch > 0.5, 20 - 4 * down, 4 * up) + flag + rng.normal(0, 0.7, count)
    if gaps:
        y += 6 * (solvent == "water")
        for values in (switch, up, down):
            values[rng.random(count) < 0.15] = np.nan
        solvent[rng.random(count) < 0.1] = ""
    columns = {
        "switch": switch,
        "up": up,
        "up cubed": up**3,
        "down": down,
        "noise": noise,
        "flag": flag * 1.0,
    }
    return {**columns, "solvent": solvent.tolist(), "y": y}


def trained(columns, method="dt-rf", settings=FEW_TREES, plan=Plan(folds=3), test=None, **setup):
    table = table_of(columns, "made.csv")
    roles = {column.name: "descriptor" for column in table.columns if column.name != "y"}
    dataset = build_dataset(table, Setup(**{"endpoint": "y", "roles": roles, **setup}))
    (run,) = train(dataset, {method: settings}, plan, test_table=test and table_of(test, "test.csv"))
    return run


def index_of(run, name):
    return [descriptor.name for descriptor in run.dataset.descriptors].index(name)
