"""Adds samples of the present format: ``python -m tests.project.make_samples``. It overwrites nothing."""

import json
from pathlib import Path

import leafwise as lw
from leafwise.explain import steering
from leafwise.methods.registry import METHODS, parameters_of
from leafwise.project.file import FORMAT
from leafwise.validation.permutation import with_held_out_importance
from leafwise.validation.scrambling import with_scrambling
from tests.samples import compounds, some

FOLDER = Path(__file__).parent / "samples"


def outcome(project):
    """Return what a user would see of each run."""
    seen = {}
    for run in project.runs:
        predicted = lw.predict_table(run, project.test_table)
        shown = [
            predicted.scores,
            predicted.lower,
            predicted.upper,
            predicted.probabilities,
            predicted.in_domain,
        ]
        numbers = [float(value) for part in shown if part is not None for value in part.ravel()]
        seen[run.name] = [*numbers, *(float(getattr(run, part).predicted.sum()) for part in run.parts)]
    return seen


def trained(columns, setup, keys=None):
    table, test_table = (lw.table_of(some(columns, rows), "made.csv") for rows in (slice(6, 54), slice(6)))
    dataset = lw.build_dataset(table, setup)
    task = dataset.endpoint.task
    wishes = {"trees": 2, "trials": 3, "seeds": 1}
    methods = {
        key: {it.name: wishes[it.name] for it in parameters_of(method, task) if it.name in wishes}
        for key, method in METHODS.items()
        if task in method.tasks and key in (keys or METHODS)
    }
    if task == "classification":
        methods["cart"]["miss_cost"] = 2
    first, *others = lw.train(dataset, methods, lw.Plan(folds=3), test_table=test_table)
    runs = (with_scrambling(with_held_out_importance(first), 2), *others, steering.prune(first, 0))
    return lw.Project(table, setup, dataset, test_table, runs)


def projects():
    grade = [("crude", "pure", "")[number % 3] for number in range(192)]
    yield "values", trained(compounds() | {"Grade": grade}, lw.Setup("logS", source="both"))
    yield "classes", trained(compounds(classes=True), lw.Setup("Class"))
    oxides = [(a, b, n) for n in range(1, 10) for a in ("La", "Y", "Bi") for b in ("Ba", "Sr")]
    columns = {
        "Formula": [f"{a}{b}2Cu{n}O7" for a, b, n in oxides],
        "Tc": [9.5 * n + 4 * len(a) for a, _, n in oxides],
    }
    setup = lw.Setup("Tc", filters=(lw.RowFilter("Tc", ">", 0.0),))
    yield "formulas", trained(columns, setup, ["dt-rf", "dt-rf-plus"])


if __name__ == "__main__":
    for name, project in projects():
        path = FOLDER / f"format-{FORMAT}-{name}.leafwise"
        if not path.exists():
            lw.save_project(project, path)
            path.with_suffix(".json").write_text(json.dumps(outcome(project)) + "\n", encoding="utf-8")
