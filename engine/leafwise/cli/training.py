"""``leafwise train``."""

import re
from argparse import Namespace
from collections.abc import Mapping
from typing import Any

from leafwise.cli.inputs import check_output, pairs, table_from, table_row
from leafwise.cli.terminal import remark, say, say_grid, say_json
from leafwise.data.building import build_dataset
from leafwise.data.reading import read_table, with_kind
from leafwise.data.setup import Role, RowFilter, Setup, Task
from leafwise.data.table import Kind, ReadOptions, Table
from leafwise.errors import InputError
from leafwise.methods.base import Settings
from leafwise.methods.registry import default_methods, parameters_of
from leafwise.progress import Progress
from leafwise.project.file import SUFFIX, save_project
from leafwise.project.state import Project
from leafwise.tabular import Grid
from leafwise.validation.comparison import compare
from leafwise.validation.metrics import STATISTICS, confusion, headline, score
from leafwise.validation.plan import Plan, describe
from leafwise.validation.run import Run
from leafwise.validation.training import method_named, train

_PLAN = re.compile(r"(loo|none)|kfold(?::(\d+)(?:[x:](\d+))?)?|holdout(?::(0?\.\d+))?")
_FILTER = re.compile(r"(.+?)\s*(<=|>=|!=|==?|<|>)\s*(.+)")


def train_models(options: Namespace, progress: Progress) -> None:
    check_output(options.out, options.file, options.test)
    if options.out.exists() and options.out.suffix != SUFFIX:
        raise InputError(
            f"{options.out.name} exists, and is not a project. Use a name that ends in {SUFFIX}."
        )
    plan = _plan(options)
    table = _with_kinds(table_from(options.file, options, progress.part(0, 0.02)), options)
    test_table = None
    if options.test or options.test_sheet:
        reading = ReadOptions(sheet=options.test_sheet, encoding=options.encoding)
        test_table = read_table(options.test or options.file, reading)
    setup = _setup(table, options)
    dataset = build_dataset(table, setup, progress.part(0.02, 0.1))
    methods = _methods(options, dataset.endpoint.task)
    runs = train(
        dataset, methods, plan, seed=options.seed, test_table=test_table, progress=progress.part(0.1, 0.98)
    )
    save_project(Project(table, setup, dataset, test_table, runs), options.out, progress.part(0.98, 1))
    findings = (*table.findings, *dataset.findings, *(found for run in runs for found in run.findings))
    remark(dict.fromkeys(found.message for found in findings))
    if options.json:
        say_json({"runs": [_summary(run) for run in runs]})
    else:
        _print(runs)


def _plan(options: Namespace) -> Plan:
    if not (match := _PLAN.fullmatch(options.validation.lower())):
        raise InputError(
            f"“{options.validation}” is no validation plan. Use kfold:5, kfold:5x3, loo, holdout:0.2 or none."
        )
    _, folds, repeats, share = match.groups()
    scheme: Any = match[0].partition(":")[0]
    flags = {"none": options.no_grouping, "scaffold": options.scaffold, "column": options.group_by}
    grouping: Any = next((name for name, given in flags.items() if given), "compound")
    return Plan(
        scheme,
        int(folds or Plan.folds),
        int(repeats or 1),
        float(share or Plan.share),
        grouping,
        options.group_by or "",
        options.split,
    )


def _with_kinds(table: Table, options: Namespace) -> Table:
    kinds: dict[Kind, list[str]] = {
        "smiles": options.smiles,
        "formula": options.formula,
        "category": options.category,
    }
    for kind, names in kinds.items():
        if changed := [name for name in names if table[name].kind != kind]:
            table = with_kind(table, changed, kind)
    return table


def _setup(table: Table, options: Namespace) -> Setup:
    named: dict[Role, list[str]] = {
        "structure": options.smiles + options.formula,
        "descriptor": options.include + options.category,
        "ignored": options.ignore + [options.group_by] * bool(options.group_by),
        "split": [options.split] * bool(options.split),
    }
    roles = {name: role for role, names in named.items() for name in names}
    if options.group_by in options.include + named["structure"]:
        roles[options.group_by] = "descriptor" if options.group_by in options.include else "structure"
    if options.target in roles:
        raise InputError(f"“{options.target}” is the endpoint, and cannot have another role too.")
    return Setup(
        endpoint=options.target,
        task=options.task,
        positive=options.positive,
        roles=roles,
        source=options.source,
        descriptor_set=options.descriptors,
        strip_salts=options.strip_salts,
        censored=options.censored,
        keep_codes=options.keep_codes,
        excluded_rows=tuple(table_row(table, row) for row in options.exclude),
        filters=tuple(_filter(table, text) for text in options.filter),
        log_endpoint=options.log,
        class_threshold=options.cut,
    )


def _filter(table: Table, text: str) -> RowFilter:
    if not (match := _FILTER.fullmatch(text.strip())):
        raise InputError(
            f"“{text}” is no filter. Give a column, one of < <= = != >= >, and a value, as in “Tc>0”."
        )
    operator: Any = match[2].replace("==", "=")
    try:
        return RowFilter(
            match[1], operator, float(match[3]) if table[match[1]].kind == "number" else match[3]
        )
    except InputError:
        raise
    except ValueError:
        raise InputError(f"“{match[1]}” holds numbers, so it cannot be compared with “{match[3]}”.") from None


def _methods(options: Namespace, task: Task) -> Mapping[str, Settings]:
    """Give each ``--set`` to every chosen method that has such a setting."""
    keys = options.method or default_methods(task)
    names = {key: [it.name for it in parameters_of(method_named(key), task)] for key in keys}
    methods: dict[str, dict[str, str]] = {key: {} for key in keys}
    for given, value in sorted(pairs(options.set, "--set").items(), key=lambda pair: "." in pair[0]):
        only, _, name = given.rpartition(".")
        takers = [key for key in methods if name in names[key] and only in ("", key)]
        if not takers:
            known = ", ".join(dict.fromkeys(name for key in names for name in names[key]))
            raise InputError(f"None of the chosen methods has a setting “{given}”. They have: {known}.")
        for key in takers:
            methods[key][name] = value
    return methods


def _summary(run: Run) -> dict[str, Any]:
    summary: dict[str, Any] = {"method": run.method, "training": None, "validation": None, "test": None}
    classes = run.dataset.endpoint.classes
    summary |= {part: score(run, part) for part in run.parts}
    summary |= {"compounds": len(run.dataset), "descriptors": len(run.dataset.descriptors)}
    summary |= {"settings": dict(run.settings), "chosen": dict(run.chosen)}
    if classes:
        summary |= {"classes": classes, "positive": classes[run.dataset.endpoint.positive]}
        summary["confusion"] = {part: confusion(it, classes).tolist() for part, it in run.parts.items()}
    return summary


def _print(runs: tuple[Run, ...]) -> None:
    from leafwise.reports.tables import confusion_grid

    dataset = runs[0].dataset
    keys = headline(dataset.endpoint.task)
    say(
        f"{dataset.endpoint.name}: {len(dataset):,} compounds, {len(dataset.descriptors):,} descriptors; "
        f"{describe(runs[0].plan)}.",
        "",
    )
    rows = [[run.name, part, *map(score(run, part).get, keys)] for run in runs for part in run.parts]
    say_grid(Grid("Accuracy", ["Run", "Compounds", *(STATISTICS[key].title for key in keys)], rows))
    for run in runs if dataset.endpoint.classes else ():
        for part in list(run.parts)[1:]:
            grid = confusion_grid(run, part)
            say_grid(Grid(f"{run.name}: {grid.title}", grid.headers, grid.rows))
    say(*compare(runs).sentences, *compare(runs, "test").sentences)
