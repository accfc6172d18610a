"""Small made-up tables with a known law, shared by the tests."""

import csv
import itertools
import random

import leafwise

ENDS = {"C": 0.0, "O": 2.4, "N": 2.8, "Cl": -0.6, "C(=O)O": 1.9, "C#N": 1.2, "OC": 1.5, "Br": -0.9}
CORES = {"": 0.0, "c1ccc(cc1)": -1.6, "C(C)": -0.4}


def compounds(classes=False):
    """Return 192 shuffled compounds whose made-up solubility falls with the length of the chain."""
    rng = random.Random(0)
    rows = []
    for length, core, end in itertools.product(range(1, 9), CORES, ENDS):
        value = round(ENDS[end] + CORES[core] - 0.55 * length + rng.gauss(0, 0.25), 2)
        rows.append(
            ("C" * length + core + end, ("soluble" if value > -1.5 else "insoluble") if classes else value)
        )
    rng.shuffle(rows)
    smiles, values = zip(*rows, strict=True)
    names = [f"compound {number}" for number in range(1, len(rows) + 1)]
    return {"Name": names, "SMILES": list(smiles), "Class" if classes else "logS": list(values)}


def some(columns, rows):
    return {name: values[rows] for name, values in columns.items()}


def write_csv(path, columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


def trained_project(classes):
    columns = compounds(classes)
    table = leafwise.table_of(some(columns, slice(160)), "compounds.csv")
    test_table = leafwise.table_of(some(columns, slice(160, None)), "test.csv")
    setup = leafwise.Setup(endpoint=list(columns)[-1])
    dataset = leafwise.build_dataset(table, setup)
    methods = {"dt-rf": {"trees": 12}, "random-forest": {"trees": 12}}
    runs = leafwise.train(dataset, methods, test_table=test_table)
    return leafwise.Project(table, setup, dataset, test_table, runs)
