"""From a file to a report with default settings, by each route, and how the window answers meanwhile."""

from __future__ import annotations

import tempfile
from argparse import Namespace
from functools import cache
from pathlib import Path

from benchmarks.speed.timing import Timed, timed
from leafwise.data.examples import EXAMPLES
from leafwise.tabular import Cell, Grid

_STEPS = ("open", "train", "save", "report", "predict")


def _inputs(data: Path) -> dict[str, tuple[Path, str]]:
    return {
        "Solubility example, 1,282 compounds": (EXAMPLES[0].path, "logS"),
        "Cloud point, 5,305 descriptors": (data / "messy/alvadesc_cloud_point.csv", "TARGET"),
        "HIV, 41,127 compounds": (data / "more/hiv.csv", "HIV_active"),
    }


@cache
def _through(route: str, file: Path, endpoint: str) -> Timed:
    with tempfile.TemporaryDirectory() as folder:
        return timed(f"benchmarks.speed.{route}", "whole", file, endpoint, folder)


def _commands(file: Path, endpoint: str) -> list[Cell]:
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "timed.leafwise")
        train = timed("leafwise", "train", file, "--target", endpoint, "--out", project)
        report = timed("leafwise", "report", project, "--out", Path(folder, "report.docx"))
        predict = timed("leafwise", "predict", project, file, "--out", Path(folder, "predicted.csv"))
    peak = max(command.gigabytes for command in (train, report, predict))
    return [None, train.seconds, None, report.seconds, predict.seconds, peak]


def whole(options: Namespace) -> Grid:
    rows: list[list[Cell]] = []
    for title, source in _inputs(options.data).items():
        for route in ("window", "library"):
            sitting = _through(route, *source)
            rows.append([title, route, *map(sitting.answer.get, _STEPS), sitting.gigabytes])
        rows.append([title, "commands", *_commands(*source)])
    headers = ["Data", "Through", *(f"{step.title()} (s)" for step in _STEPS), "Memory (GB)"]
    return Grid("From file to report", headers, rows)


def window(options: Namespace) -> Grid:
    rows = []
    for title, source in _inputs(options.data).items():
        answer = _through("window", *source).answer
        rows.append(
            [title, answer["tree"], *(round(1000 * answer[it]) for it in ("stall", "leaf", "cancel"))]
        )
    headers = ["Data", "First tree (s)", "Longest stall (ms)", "Selecting a leaf (ms)", "Cancel (ms)"]
    return Grid("The window", headers, rows)
