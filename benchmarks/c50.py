"""Our C5.0 beside R's C50 package: the same predictions, and the CPU time of ten trials.

These are tables of ``python -m benchmarks.papers``. R's package is GPL, so it is only ever called,
and its outputs compared.
"""

from __future__ import annotations

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import Measure
from leafwise.arrays import Bools, Floats, Ints
from leafwise.methods.base import Fitting, Sample
from leafwise.methods.c50 import C50
from leafwise.tabular import Cell, Grid

TRIALS = 10
#: Fits to time, of which the quickest counts.
REPEATS = 5

R_SCRIPT = """
arguments <- commandArgs(TRUE)
setwd(arguments[1])
table <- read.csv("table.csv", stringsAsFactors = TRUE, na.strings = "")
x <- table[-(1:2)]
train <- table$test == 0
for (trials in c(1, as.integer(arguments[2]))) {
  seconds <- Inf
  for (round in seq_len(if (trials == 1) 1 else as.integer(arguments[3]))) {
    taken <- system.time(model <- C50::C5.0(x[train, ], table$y[train], trials = trials))
    seconds <- min(seconds, taken[["user.self"]] + taken[["sys.self"]])
  }
  classes <- sub("c", "", predict(model, x[!train, ]))
  if (trials == 1) leaves <- model$size
  writeLines(c(seconds, leaves, classes), paste0(trials, ".txt"))
}
"""


@dataclass(frozen=True, eq=False)
class Case:
    """One data set, with its classes numbered from 0."""

    title: str
    X: Floats
    levels: Ints
    y: Ints
    test: Bools

    @classmethod
    def of(cls, title: str, descriptors: pd.DataFrame, y: pd.Series, test: pd.Series | None = None) -> Case:
        """Text columns become categories. Without a published split, a seeded quarter is the test set."""
        columns, levels = [], []
        for _, values in descriptors.items():
            numeric = pd.api.types.is_numeric_dtype(values)
            codes, names = pd.factorize(values, sort=True)
            columns.append(values if numeric else np.where(codes < 0, np.nan, codes))
            levels.append(0 if numeric else len(names))
        held_out = np.random.default_rng(0).random(len(y)) < 0.25 if test is None else test.to_numpy()
        X = np.column_stack(columns).astype(np.float32)
        return cls(title, X, np.array(levels), pd.factorize(y, sort=True)[0], held_out)


@dataclass(frozen=True, eq=False)
class Outcome:
    seconds: float
    leaves: int
    predicted: Ints


def cases(data: Path) -> Iterator[Case]:
    table = pd.read_csv(data / "papers/biodeg_1055_with_smiles.csv")
    yield Case.of("Biodegradation", table.iloc[:, 4:], table["Class"], table["Status"] == "Test")

    table = pd.read_csv(data / "more/bace.csv")
    yield Case.of("BACE", table.iloc[:, 5:-1], table["Class"])

    table = pd.read_csv(data / "more/aqsoldb.csv")
    yield Case.of("AqSolDB, three classes", table.iloc[:, 9:], pd.cut(table["Solubility"], [-99, -4, -2, 99]))

    table = pd.read_excel(data / "papers/fluor_chemfluor.xlsx", engine="calamine")
    descriptors = table[["Absorption/nm", "PLQY", "solvent", "Et30", "SP", "SdP", "SA", "SB"]]
    yield Case.of("ChemFluor, three colours", descriptors, pd.cut(table["Emission/nm"], [0, 490, 570, 9999]))

    table = pd.read_csv(data / "messy/chembl_h1_export.csv", sep=";").dropna(subset="Standard Value")
    names = ["Molecular Weight", "AlogP", "#RO5 Violations", "Molecule Max Phase", "Document Year"]
    names += ["Standard Relation", "Standard Units", "Assay Type", "Assay Tissue Name", "Document Journal"]
    values = table["Standard Value"]
    yield Case.of("ChEMBL H1, above the median", table[names], values > values.median())


def run_ours(case: Case, trials: int, repeats: int) -> Outcome:
    train = ~case.test
    sample = Sample(
        case.X[train], case.y[train].astype(float), np.arange(train.sum()), case.levels, int(case.y.max()) + 1
    )
    settings = {parameter.name: parameter.default for parameter in C50.parameters} | {"trials": trials}
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        model = C50.fit(sample, settings, Fitting()).model
        seconds.append(time.process_time() - start)
    first = model.readable_tree() or model.member_tree(0)
    return Outcome(min(seconds), len(first.leaves), model.decide(model.predict(case.X[case.test])))


def run_r(case: Case, rscript: str) -> tuple[Outcome, Outcome]:
    """Return R's single tree and its boosted trees."""
    table = {"test": case.test.astype(int), "y": [f"c{index}" for index in case.y]}
    for index, (values, levels) in enumerate(zip(case.X.T, case.levels, strict=True)):
        names = [None if np.isnan(value) else f"l{value:03.0f}" for value in values] if levels else None
        table[f"x{index}"] = names or values
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pd.DataFrame(table).to_csv(folder / "table.csv", index=False)
        (folder / "fit.R").write_text(R_SCRIPT)
        subprocess.run([rscript, folder / "fit.R", folder, str(TRIALS), str(REPEATS)], check=True)
        single, boosted = (np.loadtxt(folder / f"{trials}.txt") for trials in (1, TRIALS))
    return (
        Outcome(single[0], int(single[1]), single[2:].astype(int)),
        Outcome(boosted[0], int(boosted[1]), boosted[2:].astype(int)),
    )


@cache
def measure(data: Path, rscript: str) -> list[Grid]:
    """Return the tables of single and boosted trees."""
    if not shutil.which(rscript):
        raise SystemExit(f"{rscript} was not found: install R with C50, or give --rscript")
    singles: list[list[Cell]] = []
    boosts: list[list[Cell]] = []
    for case in cases(data):
        r_single, r_boosted = run_r(case, rscript)
        single, boosted = run_ours(case, 1, 1), run_ours(case, TRIALS, REPEATS)
        shape = [
            int((~case.test).sum()),
            int(case.test.sum()),
            len(case.levels),
            int((case.levels > 0).sum()),
        ]
        missing = 100 * float(np.isnan(case.X).any(axis=1).mean())
        same = 100 * float((single.predicted == r_single.predicted).mean())
        singles.append([case.title, *shape, missing, single.leaves, r_single.leaves, same])
        accuracies = [float((one.predicted == case.y[case.test]).mean()) for one in (boosted, r_boosted)]
        times = [boosted.seconds, r_boosted.seconds, boosted.seconds / r_boosted.seconds]
        boosts.append([case.title, *accuracies, *times])
    described = ["Data", "Training", "Test", "Descriptors", "Categorical", "Rows with gaps (%)"]
    return [
        Grid("C5.0: one tree", [*described, "Leaves", "R's leaves", "Same test predictions (%)"], singles),
        Grid(
            "C5.0: ten trials",
            ["Data", "Test accuracy", "R's accuracy", "CPU seconds", "R's CPU seconds", "Time over R's"],
            boosts,
        ),
    ]


TABLES: dict[str, Measure] = {
    "c50-single": lambda options: measure(options.data, options.rscript)[0],
    "c50-boosted": lambda options: measure(options.data, options.rscript)[1],
}
