"""The DT-RF paper: boiling point, solubility and superconductors, and the chemistry in their leaves."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import leafwise as lw
from benchmarks.common import Measure
from leafwise.data.dataset import Dataset
from leafwise.explain.nodes import NodeSummary, summarise_leaves
from leafwise.explain.rules import rule_of
from leafwise.methods.registry import METHODS
from leafwise.tabular import Cell, Grid
from leafwise.validation.run import Run
from leafwise.validation.training import refusals

_EACH, _TEN, _FIVE = lw.Plan("loo"), lw.Plan(folds=10), lw.Plan(folds=5)
_SCHEMES = {_EACH: "leave-one-out", _TEN: "ten-fold", _FIVE: "five-fold"}
#: Counts of donors, and of the groups that hold them. Acceptors alone form no hydrogen bond in a pure liquid.
_DONORS = """
    NumHDonors NHOHCount fr_Al_OH fr_Al_OH_noTert fr_Ar_OH fr_phenol fr_phenol_noOrthoHbond
    fr_COO fr_COO2 fr_Al_COO fr_Ar_COO fr_NH1 fr_NH2 fr_ArN
"""


@dataclass(frozen=True, eq=False)
class Study:
    title: str
    file: str
    setup: lw.Setup
    #: How each method is validated here.
    plans: Mapping[str, lw.Plan]
    #: The paper's validated r² and MAE, as printed.
    published: Mapping[str, tuple[str, str]]
    #: The descriptors in which the paper found its chemistry.
    chemistry: tuple[str, ...]


BP = Study(
    "Boiling point",
    "bp_294_smiles.csv",
    lw.Setup(endpoint="boiling point"),
    {"pls": _EACH, "svm": _TEN, "random-forest": _EACH, "dt-rf": _EACH},
    {
        "pls": ("0.823", "20.5"),
        "svm": ("0.836", "13.8"),
        "random-forest": ("0.700", "27.7"),
        "dt-rf": ("0.847", "17.2"),
    },
    tuple(_DONORS.split()),
)
LOGS = Study(
    "Solubility",
    "logs_1290_smiles.csv",
    lw.Setup(endpoint="logS"),
    {"pls": _TEN, "svm": _TEN, "random-forest": _TEN, "dt-rf": _EACH},
    {
        "pls": ("0.461", "0.785"),
        "svm": ("0.879", "0.505"),
        "random-forest": ("0.825", "0.687"),
        "dt-rf": ("0.875", "0.550"),
    },
    ("MolLogP", "MolMR"),
)
TC = Study(
    "Superconductors",
    "supercon_stanev.csv",
    lw.Setup(endpoint="Tc", filters=(lw.RowFilter("Tc", ">", 0.0),)),
    dict.fromkeys(("pls", "svm", "random-forest", "dt-rf"), _FIVE),
    {"pls": ("-30.7", "17.7"), "random-forest": ("0.869", "7.24"), "dt-rf": ("0.842", "7.96")},
    ("Cu×O", "Ba×Ca"),
)


@cache
def dataset_of(study: Study, data: Path) -> Dataset:
    return lw.build_dataset(lw.read_table(data / "papers" / study.file), study.setup)


@cache
def run_of(study: Study, data: Path, key: str) -> Run:
    return lw.train(dataset_of(study, data), [key], study.plans[key])[0]


def accuracy(study: Study, options: Namespace) -> Grid:
    dataset = dataset_of(study, options.data)
    refused = refusals(dataset, study.plans)
    rows: list[list[Cell]] = []
    for key, plan in study.plans.items():
        title = "SVR" if key == "svm" else METHODS[key].title
        if key in refused:
            rows.append([title, "refused: too many compounds", *[None] * 6])
            continue
        run = run_of(study, options.data, key)
        own, held_out = lw.score(run, "training"), lw.score(run, "validation")
        r2, mae = study.published.get(key, (None, None))
        rows.append([title, _SCHEMES[plan], own["r2"], own["mae"], held_out["r2"], r2, held_out["mae"], mae])
    return Grid(
        f"{study.title}: {len(dataset):,} compounds, {len(dataset.descriptors):,} descriptors",
        ["Method", "Validation", "Training r²", "Training MAE", "r²", "Published r²", "MAE", "Published MAE"],
        rows,
    )


def leaves(study: Study, options: Namespace) -> Grid:
    """List every leaf, with the paper's descriptors that its forest ranks among the top seven."""
    rows: list[list[Cell]] = [
        [leaf.number, leaf.rule_text, len(leaf.rows), leaf.value, _in_top_seven(study, leaf)]
        for leaf in summarise_leaves(run_of(study, options.data, "dt-rf"))
    ]
    headers = ["Leaf", "Rule", "Compounds", "Mean", "The paper's descriptors in its top seven"]
    return Grid(f"{study.title}: DT-RF's leaves", headers, rows)


def grouped_leaves(study: Study, options: Namespace) -> Grid:
    """Put together the leaves of a large tree that treat the paper's descriptors alike."""
    run = run_of(study, options.data, "dt-rf")
    groups: dict[tuple[str, str], list[NodeSummary]] = {}
    for leaf in summarise_leaves(run):
        tests = [
            words
            for clause, words in zip(rule_of(leaf.tree, leaf.node), leaf.rule, strict=True)
            if run.dataset.descriptors[clause.descriptor].name in study.chemistry
        ]
        groups.setdefault((" and ".join(tests) or "neither", _in_top_seven(study, leaf)), []).append(leaf)
    rows: list[list[Cell]] = [
        [
            ", ".join(str(leaf.number) for leaf in alike),
            tests,
            sum(len(leaf.rows) for leaf in alike),
            min(leaf.value for leaf in alike),
            max(leaf.value for leaf in alike),
            found,
        ]
        for (tests, found), alike in groups.items()
    ]
    headers = ["Leaves", "In their rules", "Compounds", "Lowest mean", "Highest mean", "In their top seven"]
    return Grid(f"{study.title}: {' and '.join(study.chemistry)} in DT-RF's leaves", headers, rows)


def _in_top_seven(study: Study, leaf: NodeSummary) -> str:
    names = [leaf.run.dataset.descriptors[index].name for index in leaf.top_descriptors]
    return ", ".join(name for name in names if name in study.chemistry) or "none"


TABLES: dict[str, Measure] = {
    "bp": partial(accuracy, BP),
    "bp-leaves": partial(leaves, BP),
    "logs": partial(accuracy, LOGS),
    "logs-leaves": partial(leaves, LOGS),
    "tc": partial(accuracy, TC),
    "tc-leaves": partial(grouped_leaves, TC),
}
