"""``leafwise methods`` and ``leafwise inspect``."""

from argparse import Namespace
from dataclasses import asdict

from leafwise.cli.inputs import check_output, table_from
from leafwise.cli.terminal import say, say_grid, say_json
from leafwise.data.building import build_dataset
from leafwise.data.cells import filled
from leafwise.data.reading import clean_grid
from leafwise.data.roles import column_roles
from leafwise.data.setup import Setup
from leafwise.data.statistics import column_statistics
from leafwise.errors import InputError
from leafwise.methods.base import Parameter
from leafwise.methods.fitting import COMMON_PARAMETERS
from leafwise.methods.registry import METHODS
from leafwise.progress import Progress
from leafwise.tabular import Grid, check_table_name, save_grids


def methods(options: Namespace, progress: Progress) -> None:
    if options.json:
        say_json([{"key": it.key, "title": it.title, "tasks": it.tasks} for it in METHODS.values()])
        return
    for method in METHODS.values():
        say(f"{method.key}: {method.title} ({', '.join(method.tasks)})", f"  {method.summary}")
        say(*map(_setting, method.parameters), "")
    say("Every method also takes:", *map(_setting, COMMON_PARAMETERS))


def inspect(options: Namespace, progress: Progress) -> None:
    if options.out:
        check_table_name(options.out)
        check_output(options.out, options.file)
    table = table_from(options.file, options, progress.part(0, 0.3))
    setup = Setup(endpoint=options.target)
    roles, findings, dataset = column_roles(table, setup), list(table.findings), None
    notes = [found.message for found in findings]
    try:
        dataset = build_dataset(table, setup, progress.part(0.3, 1))
    except InputError as error:
        if options.target or options.statistics:
            raise
        notes.append(f"Nothing can be trained on this table as it stands. {error}")
    else:
        roles = dict(dataset.roles)
        findings += dataset.findings
        notes += [found.message for found in dataset.findings]
    if options.out:
        save_grids([clean_grid(table)], options.out)

    columns = [(it.name, it.kind, roles[it.name], int((~filled(it)).sum())) for it in table.columns]
    if options.json:
        say_json(
            {
                "rows": len(table),
                "columns": [
                    dict(zip(("name", "kind", "role", "missing"), it, strict=True)) for it in columns
                ],
                "notes": notes,
                "findings": [
                    asdict(it) | {"rows": table.file_rows[list(it.rows)].tolist()} for it in findings
                ],
                "options": asdict(table.options),
                "sheets": table.sheets,
            }
        )
        return
    say_grid(Grid(f"{table.name}: {len(table):,} rows", ["Column", "Kind", "Role", "Missing"], columns))
    if dataset and options.statistics:
        say_grid(column_statistics(dataset))
    say(*(f"- {note}" for note in notes))


def _setting(parameter: Parameter) -> str:
    default = "auto" if parameter.default is None else str(parameter.default).lower()
    choices = f" One of: {', '.join(parameter.choices)}." if parameter.choices else ""
    return f"    {parameter.name}={default}  {parameter.help}{choices}"
