"""Virtual screening: candidates ranked by their predictions, and the leaves that lead to a wanted range."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QLineEdit

from leafwise.explain.nodes import leaves_for_range
from leafwise.figures.distributions import screening_figure
from leafwise.figures.lettering import counted, percent
from leafwise.prediction.predict import Predicted
from leafwise.prediction.screening import (
    Limits,
    generate_compositions,
    ranked,
    ranked_grid,
    screened_values,
    training_elements,
)
from leafwise.tabular import Grid
from leafwise.validation.run import Run
from leafwise_gui.pages.predict.batch_tab import BatchTab, Listing
from leafwise_gui.pages.predict.compositions import CompositionDialog
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import (
    Choice,
    button,
    card,
    clear,
    column,
    holder,
    label,
    row,
    scrolling,
    tick,
)
from leafwise_gui.widgets.status import ShortLabel

_MOST_LEAVES = 8


@dataclass(frozen=True)
class _Wish:
    #: A range of the endpoint, or the index of a class.
    span: tuple[float, float] | None
    label: int | None
    lowest_first: bool
    inside_only: bool


class ScreeningTab(BatchTab):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "Open a library…")
        self._limits = Limits()
        self.generate = button("Generate compositions…", self._offer_compositions)
        self.low, self.high = QLineEdit(placeholderText="any"), QLineEdit(placeholderText="any")
        for limit, name in ((self.low, "From"), (self.high, "To")):
            limit.setAccessibleName(name)
            limit.setFixedWidth(72)
            limit.textChanged.connect(self.outdated)
        self.order = Choice("Order", [(False, "Highest first"), (True, "Lowest first")], self._changed)
        self.order.setMinimumContentsLength(11)
        self.wanted_class = Choice("Wanted class", chosen=self._changed)
        self.inside = tick("Only inside the domain", self._changed)
        self._wanted = ShortLabel("", "heading")
        self._range = holder(row(label("from"), self.low, label("to"), self.high, self.order))
        self.leaves = column(spacing=2)
        self._routes = card(label("Leaves that lead there", "heading"), self.leaves, margin=12)
        self.figure.fit_height()
        self.panel.tabs.insertTab(0, scrolling(holder(column(self.figure, self._routes, None))), "Overview")
        self.panel.tabs.setCurrentIndex(0)
        wishes = row(self._wanted, self._range, self.wanted_class, self.inside, None)
        self.lay_out([self.generate], holder(column(wishes, self.summary)))
        self.follow(self._start_afresh, store.opened)
        self.follow(self._fit_controls, store.run_changed)
        self.follow(self._find_leaves, self.outdated, store.run_changed, self.batch.changed)

    def lister(self) -> Callable[[Predicted], Listing]:
        self._fit_controls()
        return partial(_listing, self._wish())

    def saved(self, listing: Listing) -> Grid:
        return listing.grid

    def invite(self) -> None:
        text = "Candidates are ranked by their predictions, each with its leaf, interval and domain."
        if self._takes_formulas():
            self.say(
                "Search for better compositions", text, "Generate compositions…", self._offer_compositions
            )
        else:
            self.say("Drop a library of candidates here", text, "Open a library…", self.choose)

    def _takes_formulas(self) -> bool:
        return self.store.run is not None and self.store.run.dataset.recipe.typed_input == "formula"

    def _changed(self, _: object) -> None:
        self.outdated.emit()

    def _start_afresh(self) -> None:
        self._limits = Limits()
        self.low.clear()
        self.high.clear()

    def _fit_controls(self) -> None:
        if (run := self.store.run) is None:
            return
        endpoint = run.dataset.endpoint
        self.generate.setVisible(self._takes_formulas())
        self._wanted.setText("Wanted class" if endpoint.classes else f"Wanted {endpoint.name}")
        self._range.setVisible(not endpoint.classes)
        self.wanted_class.setVisible(bool(endpoint.classes))
        self.wanted_class.offer(
            sorted(enumerate(endpoint.classes), key=lambda it: it[0] != endpoint.positive)
        )
        self._routes.setVisible(run.model.readable_tree() is not None)

    def _wish(self) -> _Wish:
        if (wanted := self.wanted_class.value) is not None:
            return _Wish(None, wanted, False, self.inside.isChecked())
        low, high = sorted((_number(self.low, -math.inf), _number(self.high, math.inf)))
        span = None if math.isinf(low) and math.isinf(high) else (low, high)
        return _Wish(span, None, self.order.value, self.inside.isChecked())

    def _find_leaves(self) -> None:
        run, wish, predicted = self.store.run, self._wish(), self.batch.predicted
        if run is not None and predicted is not None:
            self.store.jobs.run(lambda _: _routes(run, wish), self._show_leaves, key="routes", owner=self)

    def _show_leaves(self, routes: list[tuple[int, str, str]] | None) -> None:
        clear(self.leaves)
        if not routes:
            words = (
                "Enter a wanted range to see them."
                if routes is None
                else "No training compound is in this range."
            )
            self.leaves.addWidget(label(words, "muted", wrap=True))
        for node, title, rule in routes or ():
            show = button("Show", partial(self._show_leaf, node), "link", "Open this leaf on the Tree page")
            heading, conditions = label(title, wrap=True), label(rule, "muted", wrap=True)
            conditions.setMinimumWidth(1)
            self.leaves.addWidget(holder(column(row((heading, 1), show), conditions, spacing=0, margin=2)))

    def _show_leaf(self, node: int) -> None:
        self.store.select_node(node)
        self.store.page_wanted.emit("tree")

    def _offer_compositions(self) -> None:
        if (run := self.store.run) is None:
            return

        def generate(limits: Limits) -> None:
            self._limits = limits
            self.batch.make(
                lambda progress: generate_compositions(run, **vars(limits), progress=progress),
                "Drawing compositions",
            )

        def ask(known: Mapping[str, int]) -> None:
            CompositionDialog(self, known, self._limits, generate).open()

        self.store.jobs.run(lambda _: training_elements(run), ask, key="elements", owner=self)


def _number(entry: QLineEdit, blank: float) -> float:
    try:
        value = float(entry.text().replace("−", "-").replace(",", "."))
    except ValueError:
        return blank
    return blank if math.isnan(value) else value


def _listing(wish: _Wish, predicted: Predicted) -> Listing:
    rows = ranked(
        predicted, wish.span, lowest_first=wish.lowest_first, inside_only=wish.inside_only, label=wish.label
    )
    summary = f"{len(rows):,} of {counted(len(predicted), 'candidate')} listed."
    if failed := int((~predicted.succeeded).sum()):
        summary += (
            f" {failed:,} could not be predicted. The first: {predicted.problem[~predicted.succeeded][0]}"
        )
    values = screened_values(predicted)
    figure = (
        screening_figure(predicted.run, values, predicted.in_domain, wish.span)
        if failed < len(values)
        else None
    )
    return Listing(predicted, ranked_grid(predicted, rows), rows, summary, figure)


def _routes(run: Run, wish: _Wish) -> list[tuple[int, str, str]] | None:
    """Return the node, heading and rule of the leaves richest in what is wanted; None if nothing is."""
    span = wish.span if wish.label is None else (wish.label, wish.label)
    if span is None:
        return None
    where = "in range" if wish.label is None else run.dataset.endpoint.classes[wish.label]
    return [
        (
            leaf.node,
            f"{leaf.title}: {percent(share)} of its {counted(len(leaf.rows))} measured {where}"
            + " (too few to trust)" * leaf.too_small,
            "\n".join(leaf.rule),
        )
        for leaf, share in leaves_for_range(run, *span)[:_MOST_LEAVES]
    ]
