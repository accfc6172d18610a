"""From a table and the user's choices to a `Dataset`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from leafwise.arrays import Bools, Floats, Ints, Matrix, Texts
from leafwise.data import checks
from leafwise.data.cells import labels_of
from leafwise.data.columns import choose_columns
from leafwise.data.dataset import Dataset, Descriptor, Endpoint
from leafwise.data.endpoint import settle_endpoint
from leafwise.data.filters import kept_rows
from leafwise.data.grouping import identical_groups, row_keys
from leafwise.data.markers import split_rows
from leafwise.data.recipe import Described, Recipe
from leafwise.data.roles import endpoint_name, name_column
from leafwise.data.setup import Setup
from leafwise.data.structures import learn_structures
from leafwise.data.table import Finding, Table
from leafwise.data.wording import counted, finding
from leafwise.errors import InputError
from leafwise.parallel import run_apart
from leafwise.progress import SILENT, Progress

FEWEST_COMPOUNDS = 10


def build_dataset(table: Table, setup: Setup, progress: Progress = SILENT) -> Dataset:
    """Return the usable compounds, or raise `InputError` if they give nothing to train on."""
    name = endpoint_name(table, setup)
    if name is None:
        raise InputError(
            f"{table.name or 'The table'} has no column that looks like an endpoint. Choose one."
        )
    for named in (name, *setup.roles):
        table[named]  # Refuses a name that the table lacks.
    kept, findings = kept_rows(table, setup)
    _require_enough(int(kept.sum()), table, findings)
    rule, endpoint = settle_endpoint(table, name, setup, np.flatnonzero(kept))
    y = rule.read(table)
    findings += checks.unlabelled_rows(table, rule, kept & np.isnan(y))
    kept &= ~np.isnan(y)
    _require_enough(int(kept.sum()), table, findings)
    _require_variety(y[kept], endpoint)

    judged = table, replace(setup, endpoint=name), np.flatnonzero(kept), y[kept], bool(endpoint.classes)
    choice = run_apart(choose_columns, *judged, progress=progress.part(0, 0.1), step="Checking the columns")
    structures, batches = learn_structures(table, setup, choice, kept, progress.part(0.1, 0.95))
    recipe = Recipe(rule, choice.own, structures, setup.censored)
    computed = [batch for column, batch in zip(structures, batches, strict=True) if column.descriptors]
    described = recipe.assemble(table, recipe.locate(table), computed)
    rows, left_out = _described_rows(recipe, described, kept)
    findings += left_out
    _require_enough(len(rows), table, findings)
    _require_variety(y[rows], endpoint)

    X = described.X[rows]
    if not _varies(X):
        raise InputError(
            "Every descriptor has the same value for all compounds, so there is nothing to learn from."
        )
    identities = batches[0].identities[rows] if batches else np.full(len(rows), "", object)
    given_names = _given_names(table, name_column(table, choice.roles))[rows]
    groups = identical_groups(identities, X, given_names)
    if (distinct := int(groups.max()) + 1) < FEWEST_COMPOUNDS / 2:
        raise InputError(
            f"The {len(rows):,} usable rows hold only {counted(distinct, 'different compound')}, too few to "
            "validate a model. Add compounds or, to model conditions, ignore the structure column."
        )
    dataset = Dataset(
        table=table,
        setup=setup,
        recipe=recipe,
        descriptors=tuple(_descriptors(recipe)),
        endpoint=endpoint,
        X=X,
        y=y[rows],
        rows=rows,
        names=_labels(given_names, described.structures[rows], table.file_rows[rows]),
        structures=described.structures[rows],
        groups=groups,
        roles=choice.roles,
        source=choice.source,
        has_both=choice.has_both,
    )
    progress.report(1, "Checking the compounds")
    return replace(dataset, findings=(*choice.findings, *findings, *checks.check_dataset(dataset)))


def build_test_set(dataset: Dataset, table: Table, progress: Progress = SILENT) -> Dataset:
    """Return another table's compounds, made by the same recipe. Its findings include any overlap."""
    recipe = dataset.recipe
    described = recipe.describe(table, progress=progress)
    y = recipe.observed(table)
    if y is None:
        raise InputError(
            f"{table.name or 'The test set'} lacks the endpoint, “{recipe.endpoint.column}”, so it "
            "cannot be a test set. Add the column, or open the file for prediction."
        )
    filters = tuple(rule for rule in dataset.setup.filters if rule.column in table)
    setup = replace(dataset.setup, excluded_rows=(), filters=filters)
    kept, findings = kept_rows(table, setup)
    findings += checks.unlabelled_rows(table, recipe.endpoint, kept & np.isnan(y))
    rows, left_out = _described_rows(recipe, described, kept & ~np.isnan(y))
    findings += [replace(it, columns=tuple(name for name in it.columns if name in table)) for it in left_out]
    if not len(rows):
        why = " ".join(found.message for found in findings[:2])
        raise InputError(f"{table.name or 'The test set'} has no compound that can be tested. {why}".strip())
    if len(noted := rows[described.notes[rows] != ""]):
        message = f"{counted(len(noted), 'row')} had cells that the model cannot use. For example, "
        findings.append(finding("taken-as-missing", message + described.notes[noted[0]], rows=noted))

    X, structures = described.X[rows], described.structures[rows]
    roles = {column.name: dataset.roles.get(column.name, "ignored") for column in table.columns}
    given_names = _given_names(table, name_column(table, roles))[rows]
    test = replace(
        dataset,
        table=table,
        setup=setup,
        X=X,
        y=y[rows],
        rows=rows,
        names=_labels(given_names, structures, table.file_rows[rows]),
        structures=structures,
        groups=identical_groups(_identities(recipe, structures), X, given_names),
        roles=roles,
    )
    return replace(test, findings=(*findings, *_overlap_findings(dataset, test)))


def split_dataset(dataset: Dataset, column: str) -> tuple[Dataset, Dataset]:
    """Return the training and test sets that a column marks. The test set's findings are any overlap."""
    training, test = (dataset.take(rows) for rows in split_rows(dataset, column))
    if len(training) < FEWEST_COMPOUNDS:
        raise InputError(
            f"“{column}” leaves only {counted(len(training), 'compound')} for training, and a model needs at "
            f"least {FEWEST_COMPOUNDS}. Mark more rows as Train."
        )
    _require_variety(training.y, training.endpoint)
    return training, replace(test, findings=tuple(_overlap_findings(training, test)))


def overlap(training: Dataset, test: Dataset) -> Bools:
    """Tell, for each test compound, whether it is also a training compound."""
    if test.table is training.table:
        return np.isin(test.groups, training.groups)
    known, asked = (_identities(training.recipe, it.structures) for it in (training, test))
    seen = set(known) - {""}
    found = np.array([identity in seen for identity in asked])
    if "" in known or "" in asked:
        any_row, unnamed_rows = set(row_keys(training.X)), set(row_keys(training.X[known == ""]))
        found |= [
            key in (unnamed_rows if it else any_row) for key, it in zip(row_keys(test.X), asked, strict=True)
        ]
    return found


def _overlap_findings(training: Dataset, test: Dataset) -> Iterator[Finding]:
    if len(rows := test.rows[overlap(training, test)]):
        message = (
            f"{len(rows):,} of the {len(test):,} test compounds {'is' if len(rows) == 1 else 'are'} also "
            "in the training set. This overlap makes the test figures better than new compounds would get."
        )
        yield finding("overlap", message, rows=rows, level="warning")


def _identities(recipe: Recipe, structures: Texts) -> Texts:
    if not recipe.structures:
        return structures
    return replace(recipe.structures[0], descriptors=()).describe(list(structures)).identities


def _described_rows(recipe: Recipe, described: Described, kept: Bools) -> tuple[Ints, list[Finding]]:
    rows = np.flatnonzero(kept)
    columns = [column.name for column in recipe.computed]
    left_out = list(checks.undescribed_rows(described.problems[rows], rows, columns))
    return rows[described.problems[rows] == ""], left_out


def _descriptors(recipe: Recipe) -> Iterator[Descriptor]:
    """Name the columns of ``X``. Where need be, a computed one carries its structure column's name."""
    own = {column.name for column in recipe.own}
    for column in recipe.own:
        yield Descriptor(column.name, levels=column.levels)
    for structure in recipe.computed:
        for name in structure.descriptors:
            is_unclear = len(recipe.computed) > 1 or name in own
            yield Descriptor(f"{name} ({structure.name})" if is_unclear else name, structure.name)


def _given_names(table: Table, column: str | None) -> Texts:
    return np.full(len(table), "", object) if column is None else labels_of(table[column])


def _labels(names: Texts, structures: Texts, file_rows: Ints) -> Texts:
    found = zip(names, structures, file_rows, strict=True)
    return np.array([name or structure or f"Row {row}" for name, structure, row in found], object)


def _varies(X: Matrix) -> bool:
    return bool(X.shape[1]) and any(row_keys(X[[row]]) != row_keys(X[[0]]) for row in range(X.shape[0]))


def _require_enough(count: int, table: Table, findings: Sequence[Finding]) -> None:
    if count < FEWEST_COMPOUNDS:
        largest = max(findings, key=lambda found: len(found.rows), default=None)
        raise InputError(
            f"{table.name or 'The table'} has too few rows to train on: {counted(count, 'usable compound')}, "
            f"where a model needs at least {FEWEST_COMPOUNDS}. {largest.message if largest else 'Add more.'}"
        )


def _require_variety(y: Floats, endpoint: Endpoint) -> None:
    if y.min() == y.max():
        value = f"“{endpoint.classes[int(y[0])]}”" if endpoint.classes else f"{y[0]:g}"
        raise InputError(
            f"The endpoint “{endpoint.name}” is constant: it is {value} for every compound, so there is "
            "nothing to predict. Choose another endpoint."
        )
