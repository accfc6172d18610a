"""Predicting one compound while it is typed."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCompleter, QGridLayout, QLineEdit, QStackedLayout

from leafwise.data.recipe import Recipe
from leafwise.data.wording import quoted
from leafwise.prediction.output import example_entries, template_grid
from leafwise.prediction.predict import Predicted, predict_entries, with_threshold
from leafwise.validation.run import Run
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.predict.compound import CompoundPanel
from leafwise_gui.pages.predict.saving import save_table
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import EmptyState, button, clear, column, counted, holder, row
from leafwise_gui.widgets.status import ShortLabel

#: A model that needs more columns than this is given a file instead of a form.
_MOST_FIELDS = 12
_FIELDS_A_ROW = 6
_PAUSE_MS = 200
_NOTATIONS = {"smiles": "SMILES", "formula": "formula"}


class TypedTab(Page):
    file_wanted = Signal()
    #: Several lines were pasted, which make a table.
    cells_pasted = Signal(str)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        #: By the name of the column that each stands for.
        self.entries: dict[str, QLineEdit] = {}
        self.predicted: Predicted | None = None
        self._recipe: Recipe | None = None
        self.panel, self._fields = CompoundPanel(store), QGridLayout()
        self._fields.setVerticalSpacing(3)
        self.example = button("Try an example", self._fill_in, "link", "Fill in a training compound")
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._predict)
        asking = row((self._fields, 1), self.example)
        asking.setAlignment(self.example, Qt.AlignmentFlag.AlignBottom)
        self._form = holder(column(asking, (self.panel, 1)))

        self.needs_file = EmptyState("", "", "Open a file…", self.file_wanted.emit)
        self.template = button("Save a blank table to fill in…", self._save_template, "link")
        self.use_structures = button("Use the structures instead", self._use_structures, "link")
        ways = row(None, self.template, self.use_structures, None)
        self._other_ways = holder(column(None, self.needs_file, ways, None, spacing=0))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._form)
        self._stack.addWidget(self._other_ways)
        self.follow(self._start_afresh, store.opened)
        self.follow(self._refresh, store.run_changed)
        self.follow(self._show, store.threshold_changed)

    @property
    def up_to_date(self) -> bool:
        return super().up_to_date and not self._pause.isActive()

    def _start_afresh(self) -> None:
        for entry in self.entries.values():
            entry.clear()

    def _refresh(self) -> None:
        if (run := self.store.run) is None:
            return
        recipe = run.dataset.recipe
        typable = len(recipe.needs) <= _MOST_FIELDS
        self._stack.setCurrentWidget(self._form if typable else self._other_ways)
        if not typable:
            self._offer_other_ways(run)
        elif recipe is not self._recipe:
            self._build_fields(recipe)
        self._predict()

    def _build_fields(self, recipe: Recipe) -> None:
        self._recipe, typed = recipe, self._typed()
        clear(self._fields)
        self.entries = {name: QLineEdit(typed.get(name, "")) for name in recipe.needs}
        for structure in recipe.computed:
            self.entries[structure.name].setPlaceholderText(
                f"Type or paste a {_NOTATIONS[structure.notation]}"
            )
        for own in recipe.own:
            entry = self.entries[own.name]
            entry.setPlaceholderText(", ".join(own.levels[:5]) or "A number")
            choices = QCompleter(list(own.levels), entry)
            choices.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            entry.setCompleter(choices)
        for place, (name, entry) in enumerate(self.entries.items()):
            line, side = divmod(place, _FIELDS_A_ROW)
            if recipe.typed_input is None:
                self._fields.addWidget(ShortLabel(name, "muted"), 2 * line, side)
            self._fields.addWidget(entry, 2 * line + 1, side)
            entry.setAccessibleName(name)
            entry.setMaxLength(2**31 - 1)  # Or a long pasted list would silently lose its end.
            entry.textEdited.connect(partial(self._edited, entry))
            entry.returnPressed.connect(self._predict)
        for side in range(_FIELDS_A_ROW):
            self._fields.setColumnStretch(
                side, (side < len(self.entries)) + 2 * (side < len(recipe.computed))
            )
        self.entries[recipe.needs[0]].setFocus()

    def _offer_other_ways(self, run: Run) -> None:
        dataset = run.dataset
        names = [each.name for each in dataset.recipe.own]
        text = (
            f"Leafwise cannot compute {quoted(names, 3)} from a structure. "
            "Open a file that has these columns for your new compounds."
        )
        if has_structures := bool(dataset.recipe.structures):
            text += "\nTo predict from a typed structure, use the structures instead and train again."
        self.needs_file.say(f"This model uses {counted(len(names), 'descriptor')} from your table", text)
        self.use_structures.setVisible(has_structures)

    def _use_structures(self) -> None:
        self.store.edit_setup("choice of descriptors", source="structures")
        self.store.page_wanted.emit("train")

    def _save_template(self) -> None:
        if run := self.store.run:
            save_table(self, self.store, "New compounds", partial(template_grid, run))

    def _fill_in(self) -> None:
        if run := self.store.run:
            for name, text in example_entries(run).items():
                self.entries[name].setText(text)
            self._predict()

    def _typed(self) -> dict[str, str]:
        return {name: entry.text().strip() for name, entry in self.entries.items()}

    def _edited(self, entry: QLineEdit, text: str) -> None:
        if "\n" in text.strip():
            entry.undo()
            self.cells_pasted.emit(text)
        elif "\t" in text:  # A row of cells fills the boxes from this one on.
            boxes = list(self.entries.values())
            for box, cell in zip(boxes[boxes.index(entry) :], text.split("\t"), strict=False):
                box.setText(cell.strip())
        self._pause.start()

    def _predict(self) -> None:
        self._pause.stop()
        run, typed, jobs = self.store.run, self._typed(), self.store.jobs
        jobs.cancel(jobs.find("typed"))
        if run is None or run.trust is None or run.dataset.recipe is not self._recipe:
            self.predicted = None
        elif any(typed.values()):
            entries = {name: [text] for name, text in typed.items()}
            refuse = partial(self._say, "No prediction")
            jobs.run(
                lambda _: predict_entries(run, entries), self._take, key="typed", failed=refuse, owner=self
            )
        else:
            notation = run.dataset.recipe.typed_input
            self._say(
                f"Type a {_NOTATIONS[notation]} above" if notation else "Fill in the boxes above",
                "The prediction appears as you type, with how far to trust it and why.",
            )

    def _say(self, title: str, text: str) -> None:
        self.predicted = None
        self.panel.say(title, text)

    def _take(self, predicted: Predicted) -> None:
        self.predicted = predicted
        self._show()

    def _show(self) -> None:
        if self.predicted is not None:
            self.panel.show_row(with_threshold(self.predicted, self.store.threshold), 0)
