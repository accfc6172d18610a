"""The panel of questions beside the table: what to predict, from what, and with which rows."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QRadioButton

from leafwise.data.cells import numbers_of
from leafwise.data.dataset import Dataset
from leafwise.data.endpoint import guess_task
from leafwise.data.filters import describe_filter
from leafwise.data.table import Finding, Table
from leafwise.figures.distributions import endpoint_figure
from leafwise_gui.drawing import FigureView
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.data import edits
from leafwise_gui.pages.data.filtering import FilterDialog, typed_number
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import (
    Choice,
    button,
    card,
    clear,
    column,
    counted,
    field,
    holder,
    label,
    row,
    tick,
    tip,
)
from leafwise_gui.widgets.status import ShortLabel

_TASKS = (
    ("regression", "A number"),
    ("classification", "Its classes"),
    ("cut", "Above or below a threshold"),
)
_SOURCES = {
    "own": ("The table's own", "New compounds will need the same columns."),
    "both": ("Its own and computed ones", "New compounds will need a structure and the same columns."),
    "structures": (
        "Computed from structures only",
        "A new compound can be predicted by typing its structure.",
    ),
}
_SETS = (
    ("interpretable", "Interpretable (recommended)"),
    ("all", "All of RDKit's"),
    ("mesogen", "Liquid crystal: core and wings"),
    ("dye", "Dye: the π system"),
)
_SET_WORDS = {
    "interpretable": "Counts, fragments, weight, logP, MR and TPSA.",
    "all": "Adds topological indices, which are harder to read.",
    "mesogen": "For rod-like molecules. The mesogen is blue, the longer wing orange and the shorter green.",
    "dye": "Adds the size and the Hückel orbital energies of the conjugated system.",
}
_CENSORING = (("bound", "Use the limit or the middle"), ("missing", "Treat as missing"))


class EndpointCard(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.endpoint = Choice("Endpoint", chosen=partial(edits.set_endpoint, store))
        self.endpoint.setPlaceholderText("Choose a column")
        self.task = Choice("Predict it as", _TASKS, self._set_task)
        self.threshold = QLineEdit()
        self.threshold.setAccessibleName("Threshold")
        self.threshold.editingFinished.connect(self._set_threshold)
        self.positive = Choice(
            "Positive class", chosen=lambda name: store.edit_setup("choice of positive class", positive=name)
        )
        self.log = tick(
            "Take its logarithm (base 10)", self._set_log, "For values that span powers of ten, such as IC50"
        )
        self.histogram = FigureView(store.jobs)
        self.histogram.fit_height(True)
        self._fields = (
            field("Predict it as", self.task),
            field(
                "Threshold", self.threshold, "Values at or above it form one class, and the rest the other"
            ),
            field(
                "Positive class",
                self.positive,
                "The class that you look for. Sensitivity is the share of it that is found",
            ),
        )
        self.setLayout(
            column(
                card(
                    label("What to predict", "heading"),
                    self.endpoint,
                    *self._fields,
                    self.log,
                    self.histogram,
                    margin=12,
                )
            )
        )
        self._listed: Table | None = None
        self._drawn: Dataset | None = None
        self.follow(self._refresh, store.data_changed)

    def _refresh(self) -> None:
        project = edits.current(self.store)
        table, setup, dataset = project.table, project.setup, project.dataset
        name = setup.endpoint or (dataset.recipe.endpoint.column if dataset else "")
        if table is not self._listed or self.endpoint.position(name) < 0:
            self._listed = table
            usable = (
                each.name
                for each in table.columns
                if each.kind in ("number", "category") or each.name == name
            )
            self.endpoint.offer((each, each.replace("\n", " ")) for each in usable)
        self.endpoint.show_value(name)
        numeric = name in table and table[name].kind == "number"
        task = ""
        if setup.class_threshold is not None:
            task = "cut"
            self.threshold.setText(f"{setup.class_threshold:.10g}")
        elif name in table:
            task = "regression" if setup.log_endpoint else setup.task or guess_task(table[name])
        self.task.show_value(task)
        self.log.setChecked(setup.log_endpoint)
        # Where most values are negative, they are logarithms already, and most rows would be lost.
        has_logarithm = numeric and bool(np.mean(table[name].values < 0) <= 0.5)
        self.log.setVisible((has_logarithm or setup.log_endpoint) and task != "classification")
        if dataset is not None:
            classes = dataset.endpoint.classes
            self.positive.offer((each, each) for each in classes)
            self.positive.show_value(classes[dataset.endpoint.positive] if classes else None)
        has_classes = (
            task in ("classification", "cut") and not self.store.problem and self.positive.count() > 0
        )
        for each, shown in zip(self._fields, (numeric, task == "cut", has_classes), strict=True):
            each.setVisible(shown)
        self.positive.setEnabled(dataset is not None or self.positive.hasFocus())
        rebuilding = self.store.preparing and self._drawn is not None and self._drawn.table is table
        if dataset is not self._drawn and not rebuilding:
            self._drawn = dataset
            self.histogram.set_figure(
                replace(endpoint_figure(dataset), title="Distribution") if dataset else None
            )
        self.histogram.setVisible(self._drawn is not None)

    def _set_task(self, task: str) -> None:
        if task == "cut":
            self.store.edit_setup(
                "cut into classes", task=None, positive=None, class_threshold=self._middle()
            )
            return
        log = edits.current(self.store).setup.log_endpoint and task == "regression"
        self.store.edit_setup(
            "choice of task", task=task, positive=None, class_threshold=None, log_endpoint=log
        )

    def _set_log(self, log: bool) -> None:
        """A threshold applies after the logarithm, so it moves with it."""
        cut = edits.current(self.store).setup.class_threshold
        if cut is not None:
            with np.errstate(all="ignore"):
                cut = float(np.log10(cut) if log else np.power(10.0, cut))
            cut = float(f"{cut:.10g}") if np.isfinite(cut) else 0.0
        self.store.edit_setup("logarithm", log_endpoint=log, class_threshold=cut, positive=None)

    def _set_threshold(self) -> None:
        if not self.threshold.isModified():
            return
        self.threshold.setModified(False)
        if (cut := typed_number(self.threshold.text())) is None:
            self.store.failed.emit(f"The threshold must be a number, not “{self.threshold.text()}”.")
            self._refresh()
        else:
            self.store.edit_setup("change of threshold", class_threshold=cut, positive=None)

    def _middle(self) -> float:
        project = edits.current(self.store)
        values = numbers_of(project.table, self.endpoint.value)
        values = np.log10(values[values > 0]) if project.setup.log_endpoint else values[np.isfinite(values)]
        higher = values[values > values.min(initial=np.inf)]
        return float(f"{max(np.median(values), higher.min()):.3g}") if len(higher) else 0.0


class DescriptorCard(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.sources = {key: QRadioButton(words) for key, (words, _) in _SOURCES.items()}
        for key, radio in self.sources.items():
            radio.setToolTip(tip(_SOURCES[key][1]))
            radio.clicked.connect(
                lambda _=False, key=key: store.edit_setup("choice of descriptors", source=key)
            )
        self._outcome, self._set_words = label("", "muted", wrap=True), label("", "muted", wrap=True)
        question = label(
            "The table has structures and descriptors of its own. Which should be used?", wrap=True
        )
        self._question = holder(column(question, *self.sources.values(), self._outcome, spacing=5))
        self.descriptor_set = Choice(
            "Descriptor set",
            _SETS,
            lambda key: store.edit_setup("choice of descriptor set", descriptor_set=key),
        )
        self.salts = tick(
            "Remove counter-ions",
            lambda strip: store.edit_setup("treatment of salts", strip_salts=strip),
            "Describe the parent compound of a salt, in place of everything that its SMILES holds",
        )
        self._computed = holder(column(self.descriptor_set, self._set_words, self.salts, spacing=5))
        self._count = label("", "muted")
        heading = row(label("Descriptors", "heading"), None, self._count)
        self._origin = label("", "muted", wrap=True)
        self.setLayout(column(card(heading, self._origin, self._question, self._computed, margin=12)))
        self._has_both, self._source = False, "own"
        self.follow(self._refresh, store.data_changed)

    def _refresh(self) -> None:
        project = edits.current(self.store)
        setup, dataset, table = project.setup, project.dataset, project.table
        kinds = {
            table[name].kind
            for name, role in self.store.roles.items()
            if role == "structure" and name in table
        }
        if dataset is not None:
            self._has_both, self._source = dataset.has_both, dataset.source
        elif self.store.problem:
            # The way out of a failure may be to take back a choice.
            self._has_both, self._source = bool(kinds), setup.source or "both"
        source = self._source if dataset else setup.source or self._source
        self.sources[source].setChecked(True)
        self._outcome.setText(_SOURCES[source][1])
        self._question.setVisible(self._has_both and bool(kinds))
        self._computed.setVisible(source != "own" and bool(kinds - {"formula"}))
        self.descriptor_set.show_value(setup.descriptor_set)
        self._set_words.setText(_SET_WORDS[setup.descriptor_set])
        self.salts.setChecked(setup.strip_salts)
        self._count.setText(f"{len(dataset.descriptors):,}" if dataset else "")
        if not kinds:
            self._origin.setText("The table's own columns. To leave one out, select it and change its role.")
        elif kinds == {"formula"}:
            self._origin.setText(
                "From each formula: atomic fractions, their products in pairs, and the mean atomic weight."
            )
        self._origin.setVisible(
            bool(self.store.roles) and (not kinds or (kinds == {"formula"} and source != "own"))
        )


class RowsCard(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.add_filter = button("Add a filter…", self.ask_for_filter, "link")
        self.censoring = Choice(
            "Censored cells", _CENSORING, lambda how: store.edit_setup("treatment of limits", censored=how)
        )
        self._censoring = field("Cells such as >100 or 530-560", self.censoring)
        self.codes = tick(
            "Take -999 and its like as numbers",
            lambda keep: store.edit_setup("treatment of codes", keep_codes=keep),
            "Otherwise such a value, far from all others, is taken for a code that means “missing”",
        )
        self._rules = column(spacing=2)
        heading = row(label("Rows", "heading"), None, self.add_filter)
        self.setLayout(column(card(heading, self._rules, self._censoring, self.codes, margin=12)))
        self.follow(self._refresh, store.data_changed)

    def ask_for_filter(self, name: str | None = None) -> None:
        project = edits.current(self.store)
        FilterDialog(
            self, project.table, name or project.setup.endpoint, partial(edits.add_filter, self.store)
        ).open()

    def _refresh(self) -> None:
        project = edits.current(self.store)
        setup = project.setup
        clear(self._rules)
        for rule in setup.filters:
            remove = button("Remove", partial(edits.remove_filter, self.store, rule), "link")
            self._rules.addLayout(row((ShortLabel(f"Keep {describe_filter(rule)}"), 1), remove))
        if setup.excluded_rows:
            restore = button("Include", partial(edits.include_rows, self.store, setup.excluded_rows), "link")
            self._rules.addLayout(
                row((ShortLabel(f"{counted(len(setup.excluded_rows), 'row')} excluded"), 1), restore)
            )
        self.censoring.show_value(setup.censored)
        self._censoring.setVisible(any(each.censored for each in project.table.columns))
        self.codes.setChecked(setup.keep_codes)
        findings = project.dataset.findings if project.dataset else ()
        self.codes.setVisible(setup.keep_codes or any(map(is_about_codes, findings)))


def is_about_codes(finding: Finding) -> bool:
    """Of the rows left out for their endpoint, only those with a code such as -999 get a warning."""
    return finding.code == "missing-code" or (finding.code, finding.level) == ("no-endpoint", "warning")
