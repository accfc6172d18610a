"""The selected compounds, beside the figures."""

from leafwise_gui.pages.base import Page
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import button, card, column, counted, row
from leafwise_gui.widgets.compounds import CompoundGrid
from leafwise_gui.widgets.status import ShortLabel


class SelectedCompounds(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.grid = CompoundGrid(store, linked=False)
        self.clear = button("Clear", lambda: store.select_compounds(()), "link", "Select no compounds (Esc)")
        self.clear.setShortcut("Esc")
        self._whose = ShortLabel("", "heading")
        self.grid.heading.hide()
        self.setLayout(column(card(row((self._whose, 1), self.clear), (self.grid, 1), spacing=2, margin=6)))
        self.setFixedWidth(max(340, self.fontMetrics().horizontalAdvance("x" * 48)))
        self.follow(self._refresh, store.compounds_changed, store.run_changed)

    def _refresh(self) -> None:
        store = self.store
        kind = "test compound" if store.compounds_part == "test" else "compound"
        self._whose.setText(f"{counted(len(store.compounds), kind)} selected")
        self.grid.show_compounds(store.run, store.compounds, store.compounds_part)
