"""The changes that the Data page makes to a project. Each is one step of undo."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from leafwise.data.filters import describe_filter
from leafwise.data.reading import with_kind
from leafwise.data.roles import guess_endpoint
from leafwise.data.setup import Role, RowFilter, Setup
from leafwise.data.table import Kind, Table
from leafwise.project.state import Project
from leafwise_gui.store import Store

KINDS: dict[Kind, str] = {
    "number": "Number",
    "category": "Category",
    "text": "Text",
    "smiles": "SMILES",
    "formula": "Formula",
    "empty": "Empty",
}
ROLES: dict[Role, str] = {
    "endpoint": "Endpoint",
    "descriptor": "Descriptor",
    "structure": "Structure",
    "identifier": "Identifier",
    "split": "Train/test",
    "ignored": "Ignored",
}


def current(store: Store) -> Project:
    """The Data page is shown only while a project is open."""
    assert store.project is not None
    return store.project


def set_endpoint(store: Store, name: str) -> None:
    setup = current(store).setup
    if name != setup.endpoint:
        store.edit_data("choice of endpoint", setup=_with_endpoint(setup, name))


def set_role(store: Store, names: Sequence[str], role: Role | None) -> None:
    """Set the columns' role or, with None, leave it to be guessed again."""
    if role == "endpoint":
        set_endpoint(store, names[0])
        return
    setup, chosen = current(store).setup, set(names)
    if len(chosen) > 1 or role is None:
        chosen.discard(setup.endpoint or "")  # Swept up with the rest, as by Select All.
    elif setup.endpoint in chosen:
        store.failed.emit(
            f"“{setup.endpoint}” is the endpoint. Choose another endpoint before changing its role."
        )
        return
    roles = {name: each for name, each in setup.roles.items() if name not in chosen}
    if role is not None:
        roles |= {name: role for name in names if name in chosen}
    source = "both" if role == "descriptor" and setup.source == "structures" else setup.source
    store.edit_setup("change of role", roles=roles, source=source)


def set_kind(store: Store, names: Sequence[str], kind: Kind) -> None:
    table = current(store).table

    def take(changed: Table) -> None:
        project = current(store)
        if project.table is table:
            setup = project.setup
            setup = _with_endpoint(setup, setup.endpoint) if setup.endpoint in names else setup
            store.edit_data("change of kind", table=changed, setup=setup)

    store.jobs.run(lambda _: with_kind(table, names, kind), take, title="Converting the columns", key="table")


def exclude_rows(store: Store, rows: Collection[int]) -> None:
    excluded = {*current(store).setup.excluded_rows, *rows}
    store.edit_setup("exclusion of rows", excluded_rows=tuple(sorted(excluded)))


def include_rows(store: Store, rows: Collection[int]) -> None:
    excluded = set(current(store).setup.excluded_rows) - set(rows)
    store.edit_setup("inclusion of rows", excluded_rows=tuple(sorted(excluded)))


def add_filter(store: Store, rule: RowFilter) -> None:
    filters = tuple(dict.fromkeys((*current(store).setup.filters, rule)))
    store.edit_setup(f"filter {describe_filter(rule)}", filters=filters)


def remove_filter(store: Store, rule: RowFilter) -> None:
    filters = tuple(each for each in current(store).setup.filters if each != rule)
    store.edit_setup("removal of a filter", filters=filters)


def replace_table(store: Store, table: Table) -> None:
    """Take another reading of the file, and keep every choice that still applies. Runs stay."""
    old, setup = current(store).table, current(store).setup
    same_sheet = table.options.sheet == old.options.sheet
    excluded = old.file_rows[list(setup.excluded_rows) if same_sheet else []]
    setup = replace(
        setup,
        roles={name: role for name, role in setup.roles.items() if name in table},
        filters=tuple(rule for rule in setup.filters if rule.column in table),
        excluded_rows=tuple(np.flatnonzero(np.isin(table.file_rows, excluded)).tolist()),
    )
    if setup.endpoint not in table:
        setup = _with_endpoint(setup, guess_endpoint(table))
    store.edit_data("change of import options" if same_sheet else "change of sheet", table=table, setup=setup)


def _with_endpoint(setup: Setup, name: str | None) -> Setup:
    """What was chosen for one endpoint says nothing about another."""
    roles = {other: role for other, role in setup.roles.items() if other != name and role != "endpoint"}
    return replace(
        setup, endpoint=name, roles=roles, task=None, positive=None, log_endpoint=False, class_threshold=None
    )
