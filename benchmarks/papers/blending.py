"""The blending paper's four members and three blends, on public stand-ins for its two data sets."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

import leafwise as lw
from benchmarks.common import Measure
from leafwise.data.building import overlap
from leafwise.data.dataset import Dataset
from leafwise.explain.nodes import ranked
from leafwise.tabular import Cell, Grid
from leafwise.validation.run import Run

#: On the paper's own data: test R² / RMSE for fluorescence, and test accuracy / MCC for liquid crystals.
_PUBLISHED = {
    "random-forest": ("0.904 / 34.4", "0.885 / 0.673"),
    "extra-trees": ("0.908 / 33.7", "0.875 / 0.652"),
    "adaboost": ("0.904 / 34.5", "0.881 / 0.651"),
    "gbm": ("0.905 / 34.3", "0.874 / 0.643"),
    "blend-uniform": ("0.921 / 31.4", "0.883 / 0.673"),
    "blend-linear": ("0.922 / 31.1", "0.884 / 0.678"),
    "blend-any": ("0.931 / 29.1", "0.888 / 0.686"),
}
_UNIFORM = list(_PUBLISHED).index("blend-uniform")
_TOP = 10


@cache
def dyes(data: Path) -> Dataset:
    """Absorption and quantum yield are measurements that a new dye would not have."""
    setup = lw.Setup(
        endpoint="Emission/nm",
        roles={"Absorption/nm": "ignored", "PLQY": "ignored"},
        source="both",
        descriptor_set="dye",
    )
    return lw.build_dataset(lw.read_table(data / "papers/fluor_chemfluor.xlsx"), setup)


@cache
def dye_runs(data: Path, grouped: bool) -> Sequence[Run]:
    return lw.train(dyes(data), list(_PUBLISHED), lw.Plan(grouping="compound" if grouped else "none"))


@cache
def crystal_runs(data: Path) -> Sequence[Run]:
    """“Label-2” names the kind of liquid crystal, and so gives the class away."""
    training, test = (lw.read_table(data / f"papers/lc_class_{part}.csv") for part in ("train", "test"))
    setup = lw.Setup(endpoint="Label-1", roles={"Label-2": "ignored"}, descriptor_set="mesogen")
    return lw.train(lw.build_dataset(training, setup), list(_PUBLISHED), lw.Plan("none"), test_table=test)


def fluorescence(options: Namespace, grouped: bool = True) -> Grid:
    runs = dye_runs(options.data, grouped)
    uniform = lw.score(runs[_UNIFORM], "validation")["rmse"]
    rows: list[list[Cell]] = []
    for run in runs:
        scores = lw.score(run, "validation")
        measured = [lw.score(run, "training")["rmse"], scores["r2"], scores["rmse"]]
        published = [] if grouped else [_PUBLISHED[run.method][0]]
        rows.append([run.name, *measured, *_as_blend(run, scores["rmse"] / uniform), *published])
    headers = ["Method", "Training RMSE (nm)", "R²", "RMSE (nm)", "RMSE against uniform", "Weights (%)"]
    return Grid(
        f"Fluorescence stand-in: five folds, {'each dye in one' if grouped else 'at random'}",
        headers if grouped else [*headers, "Published R² / RMSE"],
        rows,
    )


def liquid_crystals(options: Namespace) -> Grid:
    runs = crystal_runs(options.data)
    new = np.flatnonzero(~overlap(runs[0].dataset, runs[0].compounds("test")))
    uniform = lw.score(runs[_UNIFORM], "test")["mcc"]
    rows: list[list[Cell]] = []
    for run in runs:
        scores = lw.score(run, "test")
        measured = [scores["accuracy"], scores["mcc"], lw.score(run, "test", new)["mcc"]]
        rows.append(
            [run.name, *measured, *_as_blend(run, scores["mcc"] / uniform), _PUBLISHED[run.method][1]]
        )
    headers = ["Method", "Accuracy", "MCC", f"MCC of the {len(new):,} not in training", "MCC against uniform"]
    return Grid(
        "Liquid-crystal stand-in: the test set", [*headers, "Weights (%)", "Published accuracy / MCC"], rows
    )


def top_ten(title: str, runs: Sequence[Run]) -> Grid:
    columns = [_most_important(run) for run in runs]
    rows = [[rank, *cells] for rank, cells in enumerate(zip(*columns, strict=True), 1)]
    return Grid(f"{title} stand-in: importances (%)", ["Rank", *(run.name for run in runs)], rows)


def _most_important(run: Run) -> list[Cell]:
    found = run.model.importances()
    assert found is not None and found.spread is not None
    return [
        f"{run.dataset.descriptors[index].name} "
        f"{100 * found.values[index]:.1f}±{100 * found.spread[index]:.1f}"
        for index in ranked(found, _TOP)
    ]


def _as_blend(run: Run, ratio: float) -> list[Cell]:
    """Return a blend's distance from the uniform one, and its members' weights."""
    weights = [f"{100 * member.weight:.0f}" for member in run.model.blend_members()]
    return [f"{ratio - 1:+.1%}", " / ".join(weights)] if weights else [None, None]


TABLES: dict[str, Measure] = {
    "fluorescence": fluorescence,
    "fluorescence-importances": lambda options: top_ten("Fluorescence", dye_runs(options.data, True)),
    "fluorescence-random": lambda options: fluorescence(options, grouped=False),
    "liquid-crystals": liquid_crystals,
    "liquid-crystals-importances": lambda options: top_ten("Liquid-crystal", crystal_runs(options.data)),
}
