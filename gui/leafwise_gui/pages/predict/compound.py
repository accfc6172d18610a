"""All that is shown of one predicted compound: the answer, why, its path in the tree, and its neighbours."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout, QTabWidget, QWidget

from leafwise.explain.compound import explain_compound
from leafwise.explain.nodes import summarise_nodes
from leafwise.figures.explanations import waterfall_figure
from leafwise.figures.lettering import counted
from leafwise.figures.marks import Figure
from leafwise.figures.structures import nearest_figure
from leafwise.prediction.predict import Predicted, nearest
from leafwise.prediction.verdict import SEEN
from leafwise.progress import Progress
from leafwise.validation.run import Run
from leafwise_gui.drawing import FigureView, TreeView
from leafwise_gui.drawing.tree_canvas import LEGIBLE
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.predict.answer import Answer
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import EmptyState, card, column, holder, label, row, scrolling

_NO_WATERFALL = "This method cannot divide its prediction among descriptors. Tree-based models can."
_ANSWER_WIDTH = 300
#: A path too long to read at this size shows its end.
_SMALLEST_ZOOM = LEGIBLE * 0.8


@dataclass(frozen=True)
class Reasons:
    run: Run
    path: tuple[int, ...]
    steps: tuple[str, ...]
    #: The leaf and its rule in words; "" without a tree.
    leaf: str
    rule: tuple[str, ...]
    #: Whether the compound has the descriptors of a training compound.
    seen: bool
    waterfall: Figure | None
    nearest: Figure | None


def reasons_for(predicted: Predicted, row: int, progress: Progress) -> Reasons:
    run, X = predicted.run, predicted.X[[row]]
    explanation = explain_compound(run, X)
    progress.check()
    rows, distances = nearest(run, X, structure=predicted.structures[row])
    known, leaf = nearest_figure(run, rows, distances), ""
    if explanation.steps:
        summary = summarise_nodes(run)[explanation.path[-1]]
        leaf = f"{summary.title}: {counted(len(summary.rows))}{', too few to trust' * summary.too_small}"
    return Reasons(
        run,
        explanation.path,
        explanation.steps,
        leaf,
        explanation.rule,
        bool((distances == 0).any()),
        waterfall_figure(run, explanation, top=8),
        known and known.reworded(f"Nearest known compounds, with measured {run.dataset.endpoint.name}"),
    )


class PathView(Page):
    """The tree, which is laid out only once it is looked at."""

    _changed = Signal()

    def __init__(self, store: Store, *, worded: bool) -> None:
        super().__init__(store)
        self.tree, self.steps = TreeView(store.jobs), label(wrap=True)
        self.steps.setMinimumWidth(1)
        self._reasons: Reasons | None = None
        self.setLayout(layout := row((self.tree, 2)))
        if worded:
            steps = scrolling(holder(column(self.steps, None)))
            layout.addWidget(card(label("Step by step", "heading"), (steps, 1), margin=12), 1)
        self.follow(self._refresh, self._changed)
        self.follow(self._light, self._changed, self.tree.chart_changed)

    def show_path(self, reasons: Reasons | None) -> None:
        before, self._reasons = self._reasons, reasons
        steps = [f"{number}.  {step}" for number, step in enumerate(reasons.steps if reasons else (), 1)]
        self.steps.setText("\n\n".join([*steps, reasons.leaf]) if reasons else "")
        if not (before and reasons and (before.run, before.path) == (reasons.run, reasons.path)):
            self._changed.emit()

    def _refresh(self) -> None:
        self.tree.set_tree(self._reasons.run if self._reasons else None)

    def _light(self) -> None:
        """Fold every branch but the compound's own, so that its whole path is in view."""
        self.tree.set_path(())
        self.tree.set_depth(0)
        self.tree.set_path(self._reasons.path if self._reasons else ())
        self.tree.fit()
        canvas = self.tree.canvas
        if canvas.chart and canvas.path and canvas.zoom < _SMALLEST_ZOOM:
            canvas.look_near(max(canvas.path), _SMALLEST_ZOOM)


class CompoundPanel(QWidget):
    """Across the page or, if ``narrow``, beside a table. Then its owner may put tabs of its own in `tabs`."""

    def __init__(self, store: Store, *, narrow: bool = False) -> None:
        super().__init__()
        self._store, self._between = store, " and " if narrow else "\n"
        #: What the reasons on show, or on their way, are for.
        self._asked: tuple[object, int] | None = None
        self.answer, self.path, self.message = (
            Answer(store, beside=narrow),
            PathView(store, worded=not narrow),
            EmptyState(""),
        )
        self.leaf, self.rule = label(role="heading", wrap=True), label(role="muted", wrap=True)
        self.seen = label(SEEN, "muted", wrap=True)
        for words in (self.leaf, self.rule, self.seen):
            words.setMinimumWidth(1)
        self.waterfall, self.nearest = FigureView(store.jobs), FigureView(store.jobs)
        self.nearest.fit_height()
        self.tabs, self._stack = QTabWidget(), QStackedLayout()
        facts = column(self.answer, self.seen, column(self.leaf, self.rule, spacing=0))
        if narrow:
            self.waterfall.fit_height()
            about = card(facts, margin=10)
            self._content: QWidget = scrolling(holder(column(about, self.waterfall, self.nearest, None)))
            self._first = holder(self._stack)
            self.tabs.addTab(self._first, "Compound")
            self.setLayout(column(self.tabs))
        else:
            facts.addStretch(1)
            about = card((scrolling(holder(facts)), 1), self.answer.save, margin=12)
            about.setFixedWidth(max(_ANSWER_WIDTH, self.fontMetrics().horizontalAdvance("x" * 40)))
            self._first = holder(column((self.waterfall, 1), self.nearest))
            self.tabs.addTab(self._first, "Why, and similar compounds")
            self._content = holder(row(about, (self.tabs, 1), spacing=10))
            self.setLayout(self._stack)
        self.tabs.addTab(self.path, "Path in the tree")
        self._stack.addWidget(self.message)
        self._stack.addWidget(self._content)

    def say(self, title: str, text: str = "") -> None:
        """Show a message in place of a compound."""
        self._store.jobs.cancel(self._store.jobs.find((id(self), "reasons")))
        self._asked = None
        self.message.say(title, text)
        self._stack.setCurrentWidget(self.message)
        self._show_reasons(None)
        self._offer_path(False)

    def show_row(self, predicted: Predicted, row: int) -> None:
        if predicted.problem[row]:
            self.say("No prediction", predicted.problem[row])
            return
        self.answer.show_row(predicted, row)
        self._stack.setCurrentWidget(self._content)
        self._offer_path(predicted.node is not None)
        # Another threshold gives new predictions with the same scores, and so the same reasons.
        if self._asked is None or self._asked[0] is not predicted.scores or self._asked[1] != row:
            self._asked = predicted.scores, row
            work = partial(reasons_for, predicted, row)
            self._store.jobs.run(work, self._show_reasons, key=(id(self), "reasons"), owner=self)

    def bring_forward(self) -> None:
        """Leave the owner's tabs for one about the compound."""
        if self.tabs.currentWidget() is not self.path:
            self.tabs.setCurrentWidget(self._first)

    def _offer_path(self, offered: bool) -> None:
        if not offered and self.tabs.currentWidget() is self.path:
            self.tabs.setCurrentWidget(self._first)
        self.tabs.setTabVisible(self.tabs.indexOf(self.path), offered)

    def _show_reasons(self, reasons: Reasons | None) -> None:
        self.leaf.setText(reasons.leaf if reasons else "")
        self.rule.setText(self._between.join(reasons.rule if reasons else ()))
        self.seen.setVisible(bool(reasons and reasons.seen))
        self.waterfall.empty.setText(_NO_WATERFALL if reasons else "")
        self.waterfall.set_figure(reasons.waterfall if reasons else None)
        self.nearest.set_figure(reasons.nearest if reasons else None)
        self.path.show_path(reasons)
