"""The engine's checks. Each returns a few words on what it found, or raises."""

import io
import os
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image

from leafwise.cached import cached_property
from leafwise.data.building import build_dataset
from leafwise.data.examples import EXAMPLES
from leafwise.data.reading import read_table
from leafwise.data.setup import Setup, Task
from leafwise.data.table import Table
from leafwise.descriptors.composition import describe_formulas
from leafwise.descriptors.computing import describe_smiles
from leafwise.descriptors.depiction import depict
from leafwise.figures.catalogue import figures_of
from leafwise.figures.export import render
from leafwise.methods.registry import METHODS, parameters_of
from leafwise.parallel import run_apart
from leafwise.prediction.predict import predict_table
from leafwise.project.file import SUFFIX, load_project, save_project
from leafwise.project.state import Project
from leafwise.reports.building import build_report
from leafwise.reports.saving import save_document
from leafwise.tabular import Grid, save_grids
from leafwise.validation.metrics import score
from leafwise.validation.plan import Plan
from leafwise.validation.training import train
from leafwise_gui.self_test import expected
from leafwise_gui.self_test.expected import require, require_close

#: Letters from more than one Windows code page, for a column and the files.
_ENDPOINT = "logS (Löslichkeit, 溶解度)"
_STEM = "données 化学"
#: Small models, for the methods that have these settings.
_QUICK = {"trees": 20, "seeds": 1}
_SIGNATURES = {"png": b"\x89PNG", "tiff": b"II*\0", "svg": b"<?xml", "pdf": b"%PDF"}


class Checks:
    """Later checks use what earlier ones made. All files go into ``folder``."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.projects: dict[Task, Project] = {}

    @cached_property
    def table(self) -> Table:
        example = read_table(EXAMPLES[0].path)
        columns = [example[name].values[:: expected.STRIDE] for name in ("Name", "SMILES", "logS")]
        grid = Grid("Solubility", ["Name", "SMILES", _ENDPOINT], list(zip(*columns, strict=True)))
        for suffix in (".csv", ".xlsx"):
            save_grids([grid], self._path(suffix))
        return read_table(self._path(".csv"))

    @property
    def project(self) -> Project:
        """The reopened regression project, cut down to its two usual runs."""
        project = load_project(self._path(f" regression{SUFFIX}"))
        for run in project.runs:
            if run.method not in ("dt-rf", "random-forest"):
                project = project.without_run(run.id)
        return project

    def reading(self) -> str:
        for kind, table in (("CSV", self.table), ("Excel", read_table(self._path(".xlsx")))):
            require(table["SMILES"].kind == "smiles", f"The {kind} file's structures were not recognised")
            values = table[_ENDPOINT].values
            require_close(f"The {kind} file's number of rows", len(values), expected.COMPOUNDS, 0)
            require_close(f"The {kind} file's mean", values.mean(), expected.MEAN_LOG_S, 1e-4)
        return f"{len(self.table)} compounds from each"

    def descriptors(self) -> str:
        batch = describe_smiles([expected.ASPIRIN], "all")
        found = dict(zip(batch.names, batch.X[0], strict=True))
        require(np.isfinite(batch.X).all(), "Some of aspirin's descriptors could not be computed")
        for name, value in expected.ASPIRIN_DESCRIPTORS.items():
            require_close(f"Aspirin's {name}", found[name], value, 1e-3)
        formula = describe_formulas([expected.FORMULA])
        for name, value in expected.FORMULA_FRACTIONS.items():
            require_close(f"The {name}", formula.X[0, formula.names.index(name)], value, 1e-6)
        picture = Image.open(io.BytesIO(depict(expected.ASPIRIN, 200, 150) or b""))
        require(picture.getbbox(), "The drawing of aspirin is blank")
        return f"{len(found)} for aspirin, a formula's, and a drawing"

    def workers(self) -> str:
        require(run_apart(os.getpid) != os.getpid(), "No worker process took the task")
        return "they answer"

    def regression(self) -> str:
        return self._train("regression", Setup(endpoint=_ENDPOINT), "r2", expected.R2, expected.R2_TOLERANCE)

    def classification(self) -> str:
        setup = Setup(endpoint=_ENDPOINT, class_threshold=expected.CUT)
        return self._train("classification", setup, "auc", expected.AUC, expected.AUC_TOLERANCE)

    def reopening(self) -> str:
        require(self.projects, "No model was trained")
        for task, project in self.projects.items():
            path = self._path(f" {task}{SUFFIX}")
            save_project(project, path)
            for before, after in zip(project.runs, load_project(path).runs, strict=True):
                predicted = predict_table(after, self.table).scores
                require(
                    np.allclose(predicted, before.model.predict(before.dataset.X), rtol=0, atol=1e-9),
                    f"{before.name} predicts differently once reopened",
                )
        return f"{sum(len(project.runs) for project in self.projects.values())} models predict as before"

    def figures(self) -> str:
        figure = next(figures_of(self.project.runs[0]))
        for format, signature in _SIGNATURES.items():
            require(render(figure, format, dpi=150).startswith(signature), f"The {format} file is not one")
        return "PNG, TIFF, SVG and PDF"

    def reports(self) -> str:
        document = build_report(self.project, sections=("summary", "tree"))
        paths = {suffix: self._path(f" report{suffix}") for suffix in (".docx", ".pdf", ".html", ".xlsx")}
        for path in paths.values():
            save_document(document, path)
        with zipfile.ZipFile(paths[".docx"]) as word:
            require(_ENDPOINT.encode() in word.read("word/document.xml"), "The Word report lacks its text")
            require(any("media/" in name for name in word.namelist()), "The Word report lacks its figures")
        require(b"/FontFile" in paths[".pdf"].read_bytes(), "The PDF report lacks its text")
        require(_ENDPOINT.encode() in paths[".html"].read_bytes(), "The web report lacks its text")
        require(len(read_table(paths[".xlsx"])), "The Excel report is empty")
        return "Word, PDF, web page and Excel"

    def _train(
        self, task: Task, setup: Setup, statistic: str, known: dict[str, float], tolerance: float
    ) -> str:
        methods = {
            key: {it.name: _QUICK[it.name] for it in parameters_of(method, task) if it.name in _QUICK}
            for key, method in METHODS.items()
            if task in method.tasks
        }
        dataset = build_dataset(self.table, setup)
        runs = train(dataset, methods, Plan(folds=3))
        self.projects[task] = Project(self.table, setup, dataset, runs=runs)
        for run in runs:
            found = score(run, "validation")[statistic]
            require_close(f"The {statistic.upper()} of {run.name}", found, known[run.method], tolerance)
        return f"{len(runs)} methods score as expected"

    def _path(self, ending: str) -> Path:
        return self.folder / (_STEM + ending)
