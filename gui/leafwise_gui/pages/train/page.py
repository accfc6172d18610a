"""The Train page's frame: the choices side by side, and the one Train button."""

from functools import partial

from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QStackedLayout

from leafwise.data.dataset import Dataset
from leafwise.methods.base import Parameter, Settings
from leafwise.methods.fitting import COMMON_PARAMETERS
from leafwise.validation.plan import Plan
from leafwise.validation.run import Run
from leafwise.validation.training import refusals
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.train.methods import MethodList
from leafwise_gui.pages.train.settings import Editor, SettingsForm
from leafwise_gui.pages.train.validation import TestSetCard, ValidationCard
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import (
    EmptyState,
    button,
    card,
    column,
    counted,
    holder,
    label,
    row,
    scrolling,
)
from leafwise_gui.widgets.status import JobStatus, ShortLabel

_SEED = Parameter("seed", "Seed", "The same seed gives the same folds and models.", "int", 0, 0, 2**31 - 1)


class TrainPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.methods: MethodList | None = None
        self._dataset: Dataset | None = None
        self._subject, self.outlook = ShortLabel("", "muted"), ShortLabel("", "muted")
        self.train = button(
            "Train", self._train, "primary", "Train and validate the ticked methods (Ctrl+Enter)"
        )
        self.train.setMinimumWidth(150)
        self.status = JobStatus(store.jobs, lambda: store.training)
        self.validation, self.test_set = ValidationCard(store), TestSetCard(store)
        (cost,) = (each for each in COMMON_PARAMETERS if each.name == "miss_cost")
        self.cost = Editor(cost)
        self.shared = SettingsForm([*(each for each in COMMON_PARAMETERS if each is not cost), _SEED])
        self._cost_words = label("", wrap=True)
        sentence = row(self.cost, (label("× as bad as a false alarm."), 1))
        self._cost = card(label("Cost of a miss", "heading"), self._cost_words, sentence, margin=12)
        self._cost.setToolTip(self.cost.toolTip())
        shared = card(label("For all methods", "heading"), self.shared, margin=12)

        self._method_area = scrolling(holder(column()))
        side = scrolling(holder(column(self.validation, self.test_set, self._cost, shared, None)))
        side.setFixedWidth(max(400, self.fontMetrics().horizontalAdvance("x" * 54)))
        names = column(ShortLabel("Train", "title"), self._subject, spacing=0)
        heading = row((names, 1), self.status, self.outlook, self.train, spacing=14)
        body = row((card(self._method_area, margin=2), 1), side, spacing=12)
        self._form = holder(column(heading, (body, 1), margin=14))
        self.empty = EmptyState("", "", "Go to Data", partial(store.page_wanted.emit, "data"))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._form)
        self._stack.addWidget(self.empty)

        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(keys, self, self.train.click)
        self.follow(self._start_afresh, store.opened)
        self.follow(self._refresh, store.data_changed, store.runs_changed)
        self.follow(self._allow, store.jobs.changed, store.data_changed, self.test_set.changed)

    def _start_afresh(self) -> None:
        """Validate as this project last did, so that new runs compare with its own and spare its test set.

        Another project's choices, such as plain random folds, must not carry over.
        """
        self.methods = self._dataset = None
        last = next((run for run in reversed(self.store.runs) if not run.hand_edited), None)
        self.validation.set_plan(last.plan if last else Plan())
        self.test_set.set_split_column(last.plan.split_column if last else "")
        self._set_common({"seed": last.seed} if last else {})

    def _set_common(self, settings: Settings) -> None:
        self.cost.set_value(settings.get("miss_cost", self.cost.parameter.default))
        self.shared.set_values(settings)

    def _refresh(self) -> None:
        store, dataset = self.store, self.store.dataset
        if dataset is None:
            if store.preparing:
                self.empty.say("Preparing the data…", "The methods will appear here in a moment.")
            else:
                self.empty.say(
                    "There is nothing to train on yet", store.problem or "Preparing the data was cancelled."
                )
            self.empty.button.setVisible(store.preparing is None)
            self._stack.setCurrentWidget(self.empty)
            return
        self._stack.setCurrentWidget(self._form)
        if dataset is not self._dataset:
            self._take_dataset(dataset)
        if store.template is not None:
            run, store.template = store.template, None
            self._take_run(run)

    def _take_dataset(self, dataset: Dataset) -> None:
        self._dataset, endpoint = dataset, dataset.endpoint
        if self.methods is None or self.methods.task != endpoint.task:
            self.methods = MethodList(endpoint.task)
            self.methods.changed.connect(self._allow)
            self._method_area.setWidget(self.methods)
            self.methods.setAutoFillBackground(False)
        sizes = f"{counted(len(dataset.descriptors), 'descriptor')} of {counted(len(dataset), 'compound')}"
        self._subject.setText(f"Predict “{endpoint.name}” from {sizes}")
        self._cost.setVisible(bool(endpoint.classes))
        if endpoint.classes:
            self._cost_words.setText(
                f"Missing a compound of class “{endpoint.classes[endpoint.positive]}” is"
            )
        keys = list(self.methods.rows)
        self.store.jobs.run(
            lambda _: refusals(dataset, keys), self.methods.refuse, key=self, owner=self.methods
        )
        self._allow()

    def _take_run(self, run: Run) -> None:
        assert self.methods is not None
        if run.method not in self.methods.rows:
            self.store.failed.emit(
                f"{run.name} cannot be run again on this kind of endpoint. Choose another method."
            )
            return
        self.methods.choose_only(run.method, run.settings)
        self._set_common({**run.settings, "seed": run.seed})
        # A hand-edited run has no validation of its own, but the same method run afresh can.
        self.validation.set_plan(Plan() if run.hand_edited else run.plan)
        self.test_set.set_split_column(run.plan.split_column)
        self._method_area.ensureWidgetVisible(self.methods.rows[run.method])

    def _allow(self) -> None:
        ticked = sum(each.chosen for each in self.methods.rows.values()) if self.methods else 0
        busy, reading = self.store.training is not None, self.store.jobs.find("test set") is not None
        self.train.setEnabled(bool(ticked) and not (busy or reading or self.test_set.problem))
        self.outlook.setVisible(not busy)
        words = f"{counted(ticked, 'method')} ticked" if ticked else "Tick at least one method"
        self.outlook.setText("The test set cannot be used" if self.test_set.problem else words)

    def _train(self) -> None:
        if self.methods is None or self.store.dataset is None:
            return
        common = self.shared.values()
        seed = common.pop("seed")
        if self.methods.task in self.cost.parameter.tasks:
            common["miss_cost"] = self.cost.value()
        methods = {key: settings | common for key, settings in self.methods.chosen().items()}
        self.store.train(methods, self.validation.plan(self.test_set.split_column), seed)
