"""The tables of results that the window and the reports share."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.explain.nodes import ranked, summarise_leaves
from leafwise.methods.registry import METHODS, parameters_of
from leafwise.tabular import Cell, Grid, format_cell
from leafwise.validation.comparison import Comparison
from leafwise.validation.metrics import (
    STATISTICS,
    class_metrics,
    confusion,
    golbraikh_tropsha,
    headline,
    score,
)
from leafwise.validation.permutation import group_label
from leafwise.validation.plan import describe
from leafwise.validation.reliability import Coverage, probabilities_of
from leafwise.validation.run import Part, Run
from leafwise.validation.trust import domain_summary

#: Held-out figures come first wherever parts stand side by side.
PARTS: tuple[Part, ...] = ("validation", "test", "training")
_CRITERIA = (
    "R² of the predictions made in cross-validation.",
    "The squared correlation between measured and predicted values.",
    "The slope of the best line through the origin, of measured on predicted (k) or the reverse (k′).",
    "How much of the correlation is lost when the line must pass through the origin.",
    "How much the fit through the origin changes when the axes are swapped.",
)


def parts_of(run: Run) -> list[Part]:
    return [part for part in PARTS if part in run.parts]


def held_out_parts(run: Run) -> list[Part]:
    return [part for part in parts_of(run) if part != "training"]


def local_statistics(run: Run) -> tuple[str, ...]:
    """Return the statistics that mean something in a leaf, whose narrow range makes R² misleading."""
    return ("accuracy",) if run.dataset.endpoint.classes else ("rmse", "mae")


def comparison_grid(runs: Sequence[Run], outdated: Collection[str] = ()) -> Grid:
    """Return a row for each run, in the order given. ``outdated`` holds the ids of runs to mark so."""
    keys = dict.fromkeys(key for run in runs for key in headline(run.dataset.endpoint.task))
    parts = [part for part in PARTS if any(part in run.parts for run in runs)]
    rows: list[list[Cell]] = []
    for run in runs:
        scores = [score(run, part) for part in parts]
        marks = {"hand-edited": run.hand_edited, "outdated": run.id in outdated, "validating…": run.pending}
        note = ", ".join(mark for mark, applies in marks.items() if applies)
        rows.append([run.name, *(each.get(key) for each in scores for key in keys), note])
    headers = [f"{STATISTICS[key].title} ({part})" for part in parts for key in keys]
    return Grid("Comparison", ["Run", *headers, "Note"], rows)


def ranking_grid(comparison: Comparison) -> Grid:
    """Return the runs that can be compared, best first, with the interval of the ranking statistic."""
    standings = [standing for standing in comparison.standings if standing.comparable]
    keys = headline(standings[0].run.dataset.endpoint.task) if standings else ()
    others = [key for key in keys if key not in (comparison.statistic, "balanced_accuracy")]
    rows: list[list[Cell]] = []
    for each in standings:
        scores = score(each.run, comparison.part)
        rows.append([each.run.name, each.value, each.low, each.high, *(scores[key] for key in others)])
    titles = [STATISTICS[key].title for key in (comparison.statistic, *others)]
    return Grid(f"Ranking ({comparison.part})", ["Run", titles[0], "95% from", "95% to", *titles[1:]], rows)


def metrics_grid(run: Run) -> Grid:
    """Return every statistic, with a column for each part."""
    parts = parts_of(run)
    scores = [score(run, part) for part in parts]
    counts = [len(np.unique(run.parts[part].rows)) for part in parts]
    rows: list[list[Cell]] = [["Compounds", *counts]]
    keys = list(scores[0])
    # Q² is by definition a statistic of held-out compounds.
    scores[-1] = {key: value for key, value in scores[-1].items() if not key.startswith("q2")}
    rows += [[STATISTICS[key].title, *(each.get(key) for each in scores)] for key in keys]
    return Grid("Statistics", ["Statistic", *(part.capitalize() for part in parts)], rows)


def metrics_note(run: Run) -> str:
    endpoint = run.dataset.endpoint
    note = "Training figures show the fit, not the accuracy on new compounds."
    return (
        f"{note} The positive class is {endpoint.classes[endpoint.positive]}." if endpoint.classes else note
    )


def criteria_meanings(run: Run, part: Part) -> dict[str, str]:
    """Return a sentence on each of the conditions, by its text."""
    texts = [each.text for each in golbraikh_tropsha(run, part)]
    # A run that was not cross-validated lacks the first.
    return dict(zip(reversed(texts), reversed(_CRITERIA), strict=False))


def criteria_grid(run: Run, part: Part) -> Grid:
    rows: list[list[Cell]] = [[each.text, each.value, each.met] for each in golbraikh_tropsha(run, part)]
    return Grid(f"Golbraikh–Tropsha, {part}", ["Condition", "Value", "Met"], rows)


def confusion_grid(run: Run, part: Part) -> Grid:
    """Return counts, then each as a percentage of its measured class."""
    classes = run.dataset.endpoint.classes
    rows: list[list[Cell]] = [
        [label, *counts, *(100 * count / sum(counts) if sum(counts) else None for count in counts)]
        for label, counts in zip(classes, confusion(run.parts[part], classes).tolist(), strict=True)
    ]
    headers = [*(f"Predicted {label}" for label in classes), *(f"% as {label}" for label in classes)]
    return Grid(f"Confusion ({part})", ["Measured", *headers], rows)


def classes_grid(run: Run, part: Part) -> Grid:
    """Return the figures of each class, set against all the others."""
    keys, found = ("sensitivity", "precision", "f1"), run.parts[part]
    rows: list[list[Cell]] = []
    for index, label in enumerate(run.dataset.endpoint.classes):
        scores, members = class_metrics(found, index), np.unique(found.rows[found.observed == index])
        rows.append([label, len(members), *(scores[key] for key in keys)])
    return Grid(
        f"Each class ({part})", ["Class", "Compounds", *(STATISTICS[key].title for key in keys)], rows
    )


def errors_grid(run: Run, part: Part) -> tuple[Grid, Ints]:
    """Return a part's predictions, worst first, and the compound in each row."""
    endpoint, compounds, found = run.dataset.endpoint, run.compounds(part), run.parts[part]
    chances = probabilities_of(run, part)
    if endpoint.classes:
        right = chances[np.arange(len(found)), found.observed.astype(int)]
        order = np.lexsort((right, found.observed == found.predicted))
    else:
        order = np.argsort(-np.abs(found.observed - found.predicted), kind="stable")
    found = found.take(order)
    columns: dict[str, list[Cell]] = {}
    if any(compounds.structures) and (
        compounds.recipe.notation == "smiles" or any(compounds.structures != compounds.names)
    ):
        columns["Structure"] = compounds.structures[found.rows].tolist()
    columns["Compound"] = compounds.names[found.rows].tolist()
    columns["Row in file"] = compounds.table.file_rows[compounds.rows[found.rows]].tolist()
    columns |= {"Measured": _shown(run, found.observed), "Predicted": _shown(run, found.predicted)}
    if endpoint.classes:
        columns[f"Probability of class {endpoint.classes[endpoint.positive]}"] = (
            chances[order, endpoint.positive].round(3).tolist()
        )
    else:
        columns["Residual"] = (found.observed - found.predicted).tolist()
    if found.in_domain is not None:
        columns["In domain"] = found.in_domain.tolist()
    rows = list(zip(*columns.values(), strict=True))
    return Grid(f"Predictions, worst first ({part})", list(columns), rows), found.rows


def _shown(run: Run, values: Floats) -> list[Cell]:
    classes = run.dataset.endpoint.classes
    return [classes[int(value)] for value in values] if classes else values.tolist()


def predictions_grid(run: Run, parts: Sequence[Part] | None = None) -> Grid:
    """Return a row for each prediction of each part. Scores are the model's own, before calibration."""
    endpoint, tree = run.dataset.endpoint, run.model.readable_tree()
    rows: list[Sequence[Cell]] = []
    columns: dict[str, list[Cell]] = {}
    for part in parts or parts_of(run):
        compounds, found = run.compounds(part), run.parts[part]
        blank: list[Cell] = [None] * len(found)
        columns = {
            "Set": [part] * len(found),
            "Row in file": compounds.table.file_rows[compounds.rows[found.rows]].tolist(),
            "Compound": compounds.names[found.rows].tolist(),
        }
        if any(run.dataset.structures):
            columns["Structure"] = compounds.structures[found.rows].tolist()
        columns |= {"Measured": _shown(run, found.observed), "Predicted": _shown(run, found.predicted)}
        for index, label in enumerate(endpoint.classes):
            columns[f"Score for {label}"] = found.scores[:, index].tolist()
        if not endpoint.classes:
            columns["Residual"] = (found.observed - found.predicted).tolist()
        if run.validation is not None:
            columns["Fold"] = (found.fold + 1).tolist() if part == "validation" else blank
        if tree is not None:
            columns["Leaf"] = tree.leaf_numbers[tree.apply(compounds.X)][found.rows].tolist()
        columns["In domain"] = blank if found.in_domain is None else found.in_domain.tolist()
        rows += zip(*columns.values(), strict=True)
    return Grid("Predictions", list(columns), rows)


def importances_grid(run: Run) -> Grid:
    """Return each used descriptor's share, overall and in every leaf that has a model of its own."""
    overall, tree = run.model.importances(), run.model.readable_tree()
    columns: dict[str, Floats] = {}
    if overall is not None:
        columns["All compounds"] = overall.values
        if overall.spread is not None:
            columns["SD"] = overall.spread
    if (usage := run.model.usage()) is not None:
        columns["Usage"] = usage.values
    if tree is not None:
        for node, local in sorted(run.model.leaf_importances().items()):
            columns[f"Leaf {tree.leaf_numbers[node]}"] = local.values
    rows: list[list[Cell]] = []
    if columns:
        shares = np.column_stack(list(columns.values()))
        order = np.argsort(-shares[:, 0], kind="stable")
        rows = [[run.dataset.descriptors[i].name, *shares[i].tolist()] for i in order if shares[i].any()]
    return Grid("Importances", ["Descriptor", *columns], rows)


def held_out_grid(run: Run, count: int | None = None) -> Grid:
    """Return the groups whose shuffling raises the held-out error, worst first."""
    rows: list[list[Cell]] = []
    if found := run.held_out_importance:
        for i in ranked(found.overall, count):
            error = None if found.overall.spread is None else float(found.overall.spread[i])
            others = ", ".join(run.dataset.descriptors[index].name for index in found.groups[i][1:])
            rows.append(
                [group_label(run.dataset, found.groups[i][:1]), float(found.overall.values[i]), error, others]
            )
    return Grid("Held-out importances", ["Descriptor", "Fall in R²", "Standard error", "Shuffled with"], rows)


def leaves_grid(run: Run, *, rules: bool = True) -> Grid:
    """Return a row for each leaf of the readable tree, with held-out beside training figures."""
    endpoint, parts, keys = run.dataset.endpoint, parts_of(run), local_statistics(run)
    keys, modelled = keys if rules else keys[:1], bool(run.model.leaf_importances())
    rows: list[list[Cell]] = []
    for leaf in summarise_leaves(run):
        scores = [getattr(leaf, part)[key] for part in parts for key in keys]
        leading = ", ".join(
            run.dataset.descriptors[index].name for index in leaf.top_descriptors[: 2 + rules]
        )
        words: list[Cell] = [leading] if modelled else []
        words += [leaf.too_small, leaf.rule_text] if rules else []
        rows.append(
            [leaf.number, len(leaf.rows), leaf.outcome if endpoint.classes else leaf.value, *scores, *words]
        )
    headers = ["Leaf", "Compounds", "Class" if endpoint.classes else "Mean"]
    headers += [f"{STATISTICS[key].title} ({part})" for part in parts for key in keys]
    return Grid(
        "Leaves", headers + ["Leading descriptors"] * modelled + ["Too small to trust", "Rule"] * rules, rows
    )


def domain_grid(run: Run) -> Grid:
    """Return the coverage of the applicability domain, and the held-out error inside and outside it."""
    keys = local_statistics(run)
    rows: list[list[Cell]] = []
    for part in held_out_parts(run):
        if found := domain_summary(run, part):
            for side, count, share, scores in (
                ("inside", found.inside_count, found.coverage, found.inside),
                ("outside", found.outside_count, 1 - found.coverage, found.outside),
            ):
                rows.append([f"{part.capitalize()}, {side}", count, share, *(scores[key] for key in keys)])
    return Grid("Domain", ["Set", "Compounds", "Share", *(STATISTICS[key].title for key in keys)], rows)


def coverage_grid(coverage: Mapping[Part, Coverage]) -> Grid:
    rows: list[list[Cell]] = [
        [part.capitalize(), len(np.unique(each.rows)), each.share, float(np.median(each.half_widths))]
        for part, each in coverage.items()
    ]
    return Grid("90% intervals", ["Set", "Compounds", "Covered", "Median ±"], rows)


def members_grid(run: Run) -> Grid:
    rows: list[list[Cell]] = [[member.title, member.weight] for member in run.model.blend_members()]
    return Grid("Members", ["Member", "Weight"], rows)


def settings_grid(run: Run, *, chosen: bool = True) -> Grid:
    """Return all that is needed to repeat the run: method, settings, validation, seed and versions."""
    method = METHODS[run.method]
    rows: list[list[Cell]] = [["Method", method.title]]
    for parameter in parameters_of(method, run.dataset.endpoint.task):
        value = run.settings.get(parameter.name)
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        rows.append([parameter.title, "automatic" if value is None else value])
    rows += [[f"{title} (as chosen)", value] for title, value in run.chosen.items() if chosen]
    if run.hand_edited:
        rows.append(["Hand-edited", True])
    rows += [["Validation", describe(run.plan)], ["Seed", run.seed], ["Data fingerprint", run.fingerprint]]
    rows += [[f"{name} version", version] for name, version in versions_of(run).items()]
    return Grid("Settings", ["Setting", "Value"], rows)


def versions_of(run: Run) -> dict[str, str]:
    """Return the versions of the software, under the names that its makers use."""
    names = {"rdkit": "RDKit", "numpy": "NumPy", "scipy": "SciPy"}
    return {names.get(name, name): version for name, version in run.versions.items()}


def settings_meanings(run: Run) -> dict[str, str]:
    """Return a sentence on each row of `settings_grid` that needs one, by its first cell."""
    method = METHODS[run.method]
    return {
        "Method": method.summary,
        **{each.title: each.help for each in parameters_of(method, run.dataset.endpoint.task)},
        "Data fingerprint": "Runs with the same fingerprint saw exactly the same compounds and descriptors.",
    }


def chosen_grid(run: Run) -> Grid:
    """Return what the method settled for itself, on all the training compounds."""
    return Grid("Chosen by the method", ["Setting", "Value"], list(run.chosen.items()))


def settings_line(run: Run) -> str:
    """Return a run's method, the settings that differ from its defaults, its validation and its seed."""
    method = METHODS[run.method]
    changed = (
        f"{parameter.title}: {format_cell(value) or 'automatic'}"
        for parameter in parameters_of(method, run.dataset.endpoint.task)
        if (value := run.settings.get(parameter.name, parameter.default)) != parameter.default
    )
    return (
        f"{method.title}; {'; '.join(changed) or 'default settings'}; {describe(run.plan)}; seed {run.seed}"
    )
