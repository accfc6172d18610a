"""``leafwise predict``, ``explain`` and ``screen``."""

from argparse import Namespace
from pathlib import Path

from leafwise.cli.inputs import check_output, open_run, pairs, table_from, table_row
from leafwise.cli.terminal import remark, say, say_grid, say_json
from leafwise.data.table import Table
from leafwise.errors import InputError
from leafwise.explain.compound import explain_compound
from leafwise.explain.nodes import leaves_for_range
from leafwise.prediction.output import result_columns, result_table
from leafwise.prediction.predict import Predicted, nearest, predict_table, predict_text
from leafwise.prediction.screening import generate_compositions, ranked, ranked_grid
from leafwise.prediction.verdict import describe_batch, describe_score
from leafwise.progress import Progress
from leafwise.reports.building import build_prediction_report
from leafwise.reports.saving import save_document
from leafwise.tabular import Cell, Grid, check_table_name, save_grids
from leafwise.validation.run import Run


def predict(options: Namespace, progress: Progress) -> None:
    check_table_name(options.out)
    check_output(options.out, options.file, options.project)
    _, run = open_run(options)
    predicted = _predict(run, table_from(options.file, options, progress.part(0, 0.1)), options, progress)
    save_grids([result_table(predicted)], options.out)
    done, inside, metrics = int(predicted.succeeded.sum()), int(predicted.in_domain.sum()), predicted.metrics
    if options.json:
        say_json(
            {
                "method": run.method,
                "rows": len(predicted),
                "predicted": done,
                "in_domain": inside,
                "test": metrics or None,
            }
        )
        return
    say(*filter(None, (describe_batch(predicted), describe_score(predicted))))


def explain(options: Namespace, progress: Progress) -> None:
    _, run = open_run(options)
    if options.row is None:
        predicted, row = predict_text(run, options.compound, options.threshold), 0
    else:
        table = table_from(Path(options.compound), options, progress.part(0, 0.1))
        predicted, row = _predict(run, table, options, progress), table_row(table, options.row)
    if predicted.problem[row]:
        raise InputError(predicted.problem[row])
    if options.out:
        check_output(options.out, options.project, Path(options.compound) if options.row else None)
        save_document(build_prediction_report(predicted, row), options.out)
    results = {name: values[row] for name, values in result_columns(predicted).items() if values[row] != ""}
    say_grid(Grid(f"{run.dataset.endpoint.name}, by {run.name}", list(results), [list(results.values())]))
    explanation = explain_compound(run, predicted.X[[row]])
    if explanation.steps:
        say(f"Path to leaf {explanation.leaf}", *(f"  {step}" for step in explanation.steps), "")
    if explanation.contributions:
        amounts: list[list[Cell]] = [["Baseline", explanation.baseline]]
        amounts += [[it.label, it.amount] for it in explanation.contributions[:10]]
        amounts.append(["All others", float(sum(it.amount for it in explanation.contributions[10:]))])
        say_grid(Grid(explanation.title, ["Descriptor", "Contribution"], amounts))
    dataset = run.dataset
    neighbours: list[list[Cell]] = [
        [
            dataset.names[index],
            dataset.structures[index],
            dataset.endpoint.classes[int(dataset.y[index])] if dataset.endpoint.classes else dataset.y[index],
            distance,
        ]
        for index, distance in zip(
            *nearest(run, predicted.X[[row]], structure=predicted.structures[row]), strict=True
        )
    ]
    say_grid(
        Grid("Nearest training compounds", ["Compound", "Structure", "Measured", "Distance"], neighbours)
    )


def screen(options: Namespace, progress: Progress) -> None:
    check_table_name(options.out)
    check_output(options.out, options.library, options.project)
    _, run = open_run(options)
    if options.library:
        table = table_from(options.library, options, progress.part(0, 0.1))
    else:
        table = generate_compositions(
            run,
            options.elements,
            required=options.require,
            kinds=tuple(options.kinds),
            atoms=tuple(options.atoms),
            count=options.count,
            seed=options.seed,
            progress=progress.part(0, 0.1),
        )
    predicted = _predict(run, table, options, progress)
    wanted = (min(options.range), max(options.range)) if options.range else None
    rows = ranked(predicted, wanted, lowest_first=options.lowest_first, inside_only=options.in_domain)
    save_grids([ranked_grid(predicted, rows)], options.out)
    say(f"{len(rows):,} of {len(predicted):,} candidates are ranked in {options.out.name}.", "")
    say_grid(ranked_grid(predicted, rows[:10]))
    if wanted and (leaves := leaves_for_range(run, *wanted)):
        found: list[list[Cell]] = [[leaf.title, share, leaf.rule_text] for leaf, share in leaves]
        say_grid(Grid("Leaves that lead there", ["Leaf", "Share in range", "Rule"], found))


def _predict(run: Run, table: Table, options: Namespace, progress: Progress) -> Predicted:
    predicted = predict_table(
        run, table, pairs(options.map, "--map"), options.threshold, progress.part(0.1, 0.9)
    )
    remark(found.message for found in table.findings)
    return predicted
