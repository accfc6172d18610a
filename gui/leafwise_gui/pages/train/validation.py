"""How the models are to be tested, chosen and told in words."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal

from leafwise.data.building import build_test_set, split_dataset
from leafwise.data.dataset import Dataset
from leafwise.data.table import ReadOptions, Table
from leafwise.progress import Progress
from leafwise.validation.plan import Plan, describe
from leafwise_gui import dialogs, work
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.train.settings import NumberBox
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import (
    Choice,
    button,
    card,
    column,
    counted,
    field,
    holder,
    label,
    row,
    set_role,
)

_SCHEMES = {
    "kfold": ("Cross-validation", "Every compound is predicted by a model that has never seen it."),
    "loo": ("Leave one out", "One model is trained for each compound, which takes longest."),
    "holdout": ("Random hold-out", "This is quick, but the score depends on the luck of the draw."),
    "none": ("None", "Without a test set, nothing will show how well a model predicts new compounds."),
}
_GROUPINGS = (
    ("compound", "Identical compounds"),
    ("scaffold", "Compounds with the same scaffold"),
    ("column", "Rows that agree in a column"),
    ("none", "Nothing (plain random folds)"),
)
_NO_TEST = ("none", "")


class ValidationCard(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.scheme = Choice(
            "Validation", [(key, title) for key, (title, _) in _SCHEMES.items()], self._describe
        )
        self.folds, self.repeats = NumberBox("Folds", 2, 100, Plan().folds), NumberBox("Repeats", 1, 100, 1)
        self.share = NumberBox("Share held out", 5, 90, 100 * Plan().share)
        self.share.setSuffix(" %")
        self.grouping = Choice("Keep in one fold", _GROUPINGS, self._describe)
        self.group_column = Choice("Column to group by", chosen=self._describe)
        self.words = label("", "muted", wrap=True)
        self._fields = (
            holder(row(field("Folds", self.folds), field("Repeats", self.repeats), None)),
            field("Share held out", self.share),
            field(
                "Keep in one fold", self.grouping, "Otherwise a compound could be predicted from its own copy"
            ),
        )
        heading = label("Validation", "heading")
        self.setLayout(
            column(card(heading, self.scheme, *self._fields, self.group_column, self.words, margin=12))
        )
        for box in (self.folds, self.repeats, self.share):
            box.valueChanged.connect(self._describe)
        self.follow(self._refresh, store.data_changed)

    def plan(self, split_column: str = "") -> Plan:
        scheme, grouping = self.scheme.value, self.grouping.value
        return Plan(
            scheme=scheme,
            folds=round(self.folds.value()),
            repeats=round(self.repeats.value()) if scheme == "kfold" else 1,
            share=self.share.value() / 100,
            grouping=grouping,
            group_column=self.group_column.value if grouping == "column" else "",
            split_column=split_column,
        )

    def set_plan(self, plan: Plan) -> None:
        self.scheme.show_value(plan.scheme)
        self.grouping.setCurrentIndex(max(self.grouping.position(plan.grouping), 0))
        if plan.group_column:
            self._offer_columns()
            self.group_column.setCurrentIndex(max(self.group_column.position(plan.group_column), 0))
        for box, value in (
            (self.folds, plan.folds),
            (self.repeats, plan.repeats),
            (self.share, 100 * plan.share),
        ):
            box.setValue(value)
        self._describe()

    def _refresh(self) -> None:
        if (dataset := self.store.dataset) is None:
            return
        groupings = dict(_GROUPINGS)
        if dataset.recipe.notation == "formula":
            groupings["scaffold"] = "Compounds of the same elements"
        elif dataset.recipe.notation is None:
            del groupings["scaffold"]
        self.grouping.offer(groupings.items())
        self._describe()

    def _offer_columns(self) -> None:
        table = self.store.project.table if self.store.project else None
        columns = sorted(table.columns if table else (), key=lambda each: each.kind != "category")
        self.group_column.offer((each.name, each.name) for each in columns if each.kind != "empty")

    def _describe(self, _: object = None) -> None:
        scheme, grouping = self.scheme.value, self.grouping.value
        for each, shown in zip(
            self._fields, (scheme == "kfold", scheme == "holdout", scheme != "none"), strict=True
        ):
            each.setVisible(shown)
        self.group_column.setVisible(scheme != "none" and grouping == "column")
        if grouping == "column":
            self._offer_columns()
        if grouping != "column" or self.group_column.value:
            words = describe(self.plan())
            self.words.setText(f"{words[:1].upper()}{words[1:]}. {_SCHEMES[scheme][1]}")
        set_role(self.words, "warning" if "none" in (scheme, grouping) else "muted")


class TestSetCard(Page):
    """A test set from a marker column, another sheet or another file, checked as soon as it is chosen."""

    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.split_column = ""
        #: Why the chosen test set cannot be used.
        self.problem = ""
        self._marker = ""
        self.source = Choice("Test set", chosen=self._choose)
        self.words = label("", "muted", wrap=True)
        self.use_marker = button(
            "Use them as the test set", lambda: self._choose(("column", self._marker)), "link"
        )
        heading = label("Test set", "heading")
        self.setLayout(column(card(heading, self.source, self.words, row(self.use_marker, None), margin=12)))
        self.follow(self._refresh, store.data_changed)

    def set_split_column(self, name: str) -> None:
        self.split_column = name
        self._refresh()

    def _refresh(self) -> None:
        project, jobs = self.store.project, self.store.jobs
        if project is None or (dataset := project.dataset) is None:
            return
        table, test_table = project.table, project.test_table
        markers = [name for name, role in dataset.roles.items() if role == "split"]
        if self.split_column not in markers or test_table is not None:
            self.split_column = ""
        options: list[tuple[Any, str]] = [(_NO_TEST, "None")]
        options += [(("column", name), f"Rows marked in “{name}”") for name in markers]
        options += [(("table", ""), test_table.name)] if test_table is not None else []
        sheets = [name for name in table.sheets if name != table.options.sheet and self.store.source]
        options += [(("sheet", name), f"The sheet “{name}”") for name in sheets]
        self.source.offer([*options, (("file", ""), "Another file…")])
        chosen = ("column", self.split_column) if self.split_column else _NO_TEST
        self.source.show_value(chosen if test_table is None else ("table", ""))

        self._marker = markers[0] if markers and self.source.value == _NO_TEST else ""
        self.use_marker.setVisible(bool(self._marker))
        if self.source.value != _NO_TEST:
            self._say("Checking the test set…")
            check = partial(_check, dataset, self.split_column, test_table)
            jobs.run(
                check, lambda said: self._say(*said), key=self, owner=self, pooled=True, failed=self._refuse
            )
            return
        jobs.cancel(jobs.find(self))
        optional = "Optional: compounds kept out of training altogether, for a last check."
        self._say(
            f"“{self._marker}” marks some rows for a test. For now, all rows are used."
            if self._marker
            else optional
        )

    def _say(self, words: str, role: str = "muted") -> None:
        self.problem = words if role == "error" else ""
        self.words.setText(words)
        set_role(self.words, role)
        self.changed.emit()

    def _refuse(self, why: str) -> None:
        self._say(why, "error")

    def _choose(self, choice: tuple[str, str]) -> None:
        kind, name = choice
        store = self.store
        if kind in ("none", "column"):
            self.split_column = name
            if store.project is not None and store.project.test_table is not None:
                store.edit_data("removal of the test set", test_table=None)
        elif kind == "sheet" and store.source is not None:
            self._read(store.source, ReadOptions(sheet=name))
            return
        elif kind == "file" and (path := dialogs.choose_table(self, "Open the test set")):
            self._read(path, None)
            return
        self._refresh()

    def _read(self, source: Path | str, options: ReadOptions | None) -> None:
        self.store.jobs.run(
            partial(work.read, source, options),
            lambda table: self.store.edit_data("choice of test set", test_table=table),
            title="Reading the test set",
            key="test set",
            ended=self.store.data_changed.emit,
        )


def _check(dataset: Dataset, split_column: str, table: Table | None, progress: Progress) -> tuple[str, str]:
    """Return what there is to say about a test set, and in what tone."""
    if table is None:
        training, test = split_dataset(dataset, split_column)
    else:
        training, test = dataset, build_test_set(dataset, table, progress)
    warnings = [finding.message for finding in test.findings if finding.level == "warning"]
    sizes = f"{counted(len(training), 'compound')} for training, and {len(test):,} for the test."
    if table is not None and (unused := len(table) - len(test)):
        warnings.insert(0, f"{counted(unused, 'row')} of the test table cannot be used, or fail a filter.")
    return " ".join([sizes, *warnings[:3]]), "warning" if warnings else "muted"
