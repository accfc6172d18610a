"""Asking for a rule such as "keep rows where Tc > 0"."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from leafwise.data.filters import kept_rows
from leafwise.data.setup import RowFilter, Setup
from leafwise.data.table import Table
from leafwise_gui.widgets.basics import Choice, column, label, row
from leafwise_gui.widgets.form_dialog import FormDialog

_EQUALITY = (("=", "is"), ("!=", "is not"))
_ORDER = ((">", "is above"), (">=", "is at least"), ("<", "is below"), ("<=", "is at most"))


def typed_number(text: str) -> float | None:
    """Read a number with a decimal point or comma. "1,000" is refused, since it could mean either."""
    text = text.strip().replace("−", "-")
    whole, comma, decimals = text.partition(",")
    if comma and len(decimals) == 3 and whole.lstrip("+-") not in ("", "0"):
        return None
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


class FilterDialog(FormDialog):
    def __init__(
        self, parent: QWidget, table: Table, name: str | None, take: Callable[[RowFilter], object]
    ) -> None:
        super().__init__(parent, "Filter rows", "Add filter")
        self._table = table
        names = [(each.name, each.name) for each in table.columns if each.kind != "empty"]
        self.column = Choice("Column", names, self._fit_column)
        self.operator = Choice("Comparison", chosen=self._count)
        self.number = QLineEdit(placeholderText="a value")
        self.number.setAccessibleName("Value")
        self.level = Choice("Value", chosen=self._count)
        self.outcome = label("", "muted", wrap=True)
        rule = row((self.column, 3), (self.operator, 2), (self.number, 2), (self.level, 2))
        self.fill(column(label("Keep only the rows where"), rule, self.outcome))
        self.setMinimumWidth(560)
        self.number.textChanged.connect(self._count)
        self.accepted.connect(lambda: (rule := self._rule()) and take(rule))
        self.column.setCurrentIndex(max(self.column.position(name), 0))
        self._fit_column()
        self.number.setFocus(Qt.FocusReason.OtherFocusReason)

    def _fit_column(self, _: object = None) -> None:
        chosen = self._table[self.column.value]
        is_category = chosen.kind == "category"
        self.operator.offer(_ORDER + _EQUALITY if chosen.kind == "number" else _EQUALITY)
        self.level.offer((each, each) for each in sorted(set(chosen.values) - {""} if is_category else ()))
        self.level.setVisible(is_category)
        self.number.setVisible(not is_category)
        self._count()

    def _rule(self) -> RowFilter | None:
        kind, text = self._table[self.column.value].kind, self.number.text().strip()
        value = (
            self.level.value
            if kind == "category"
            else typed_number(text)
            if kind == "number"
            else text or None
        )
        return None if value is None else RowFilter(self.column.value, self.operator.value, value)

    def _count(self, _: object = None) -> None:
        rule = self._rule()
        kept = int(kept_rows(self._table, Setup(filters=(rule,)))[0].sum()) if rule else 0
        self.ok.setEnabled(kept > 0)
        words = f"This keeps {kept:,} of the {len(self._table):,} rows."
        self.outcome.setText(words if rule else "Type a value, such as 0, 2.5 or 1000.")
