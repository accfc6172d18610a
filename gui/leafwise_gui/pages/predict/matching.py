"""Telling the model which of a file's columns is which."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches

from PySide6.QtWidgets import QGridLayout, QWidget

from leafwise.data.recipe import Recipe
from leafwise.data.table import Table
from leafwise_gui.widgets.basics import Choice, column, holder, label, scrolling
from leafwise_gui.widgets.form_dialog import FormDialog
from leafwise_gui.widgets.status import ShortLabel

#: Of a model with more columns, only those that the file lacks are listed, so many at a time.
_MOST = 25
_COMPARED = 200


class MatchDialog(FormDialog):
    """``take`` gets the table's name for each of the model's columns that the user has matched."""

    def __init__(
        self,
        parent: QWidget,
        recipe: Recipe,
        table: Table,
        mapping: Mapping[str, str],
        take: Callable[[Mapping[str, str]], object],
    ) -> None:
        super().__init__(parent, "Match columns", "Predict")
        found = recipe.locate(table, mapping)
        wanted = list(
            dict.fromkeys([*recipe.needs, *(it.name for it in recipe.structures), recipe.endpoint.column])
        )
        if len(wanted) > _MOST:
            wanted = [name for name in wanted if found.get(name) != name]
        wanted = sorted(wanted, key=found.__contains__)[:_MOST]
        taken = {name for needed, name in found.items() if needed not in wanted}
        offered = [each.name for each in table.columns if each.name not in taken]
        claimed = set(found.values())
        spare = {name.casefold(): name for name in offered[:_COMPARED] if name not in claimed}

        self.choices: dict[str, Choice] = {}
        lines = QGridLayout()
        lines.addWidget(label("The model's column", "heading"), 0, 0)
        lines.addWidget(label("In this file", "heading"), 0, 1)
        for line, name in enumerate(wanted, 1):
            choice = Choice(name, [("", "Not in the file"), *zip(offered, offered, strict=True)], self._check)
            alike = (
                get_close_matches(name.casefold(), spare, 1)
                if name in recipe.needs and name not in found
                else []
            )
            choice.show_value(spare.pop(alike[0]) if alike else found.get(name, ""))
            self.choices[name] = choice
            lines.addWidget(ShortLabel(name if name in recipe.needs else f"{name} (optional)"), line, 0)
            lines.addWidget(choice, line, 1)
        for side in (0, 1):
            lines.setColumnStretch(side, 1)
        advice = "A column must hold the same quantity, in the same unit."
        self.warning = label(role="error", wrap=True)
        listing = scrolling(holder(column(lines, None)))
        self.fill(
            column(
                label(advice if wanted else "Every column was found by its name.", "muted", wrap=True),
                (listing, 1),
                self.warning,
            )
        )
        self.resize(680, min(200 + 36 * len(wanted), 560))
        self.accepted.connect(
            lambda: take({**mapping, **{name: it.value for name, it in self.choices.items()}})
        )

    def _check(self, _: object) -> None:
        names = [choice.value for choice in self.choices.values() if choice.value]
        twice = next((name for name in names if names.count(name) > 1), None)
        self.warning.setText(f"“{twice}” is chosen twice." if twice else "")
        self.ok.setEnabled(twice is None)
