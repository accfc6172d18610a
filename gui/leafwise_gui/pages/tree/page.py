"""The Tree page's frame: which model and tree, the views of it, and the selected node's panel."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSpinBox, QStackedWidget, QTabBar

from leafwise.figures.lettering import counted
from leafwise.validation.run import Run
from leafwise_gui.drawing import TreeView
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.tree.focus import Focus, has_tree
from leafwise_gui.pages.tree.panel import NodePanel
from leafwise_gui.pages.tree.steering import Steering
from leafwise_gui.pages.tree.views import AllLeaves, Rules, Stability
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import EmptyState, button, column, holder, label, row, splitter, tip
from leafwise_gui.widgets.run_chooser import RunChooser
from leafwise_gui.widgets.status import ShortLabel


class TreePage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.focus = Focus(store, self)
        self.run = RunChooser(store)
        self.member = QSpinBox(prefix="Tree ")
        self.member.setKeyboardTracking(False)
        self.member.setAccessibleName("Tree of the ensemble")
        self.member.setToolTip(tip("Which of the model's trees to show"))
        self._member_of = ""
        self.view = TreeView(store.jobs)
        self.leaves, self.rules = AllLeaves(store, self.focus), Rules(store, self.focus)
        self.stability = Stability(store, self.focus)
        self.steering = Steering(store, self.focus)
        self.panel = NodePanel(store, self.focus, self.steering)
        self.tabs, self._views = QTabBar(expanding=False, usesScrollButtons=False), QStackedWidget()
        self.tabs.setElideMode(Qt.TextElideMode.ElideNone)
        for view, title, hint in (
            (self.view, "Tree", "Click a node to read it. The wheel zooms, and dragging moves the tree"),
            (self.leaves, "All leaves", "What matters in each leaf, side by side"),
            (self.rules, "Rules", "Every leaf as an if-then rule"),
            (self.stability, "Stability", "How often the top splits recur in the validation folds"),
        ):
            self._views.addWidget(view)
            self.tabs.setTabToolTip(self.tabs.addTab(title), tip(hint))
        self.selection = ShortLabel("", "muted")
        self.selection.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.clear = button("Clear", self._clear, "link", "Select nothing (Esc)")
        self.clear.setShortcut(Qt.Key.Key_Escape)
        self.notice = label("", "note", wrap=True)
        self.empty = EmptyState("", "", "Go to Train", self._leave_empty)

        self._body = QStackedWidget()
        self._parts = splitter("tree", (self._views, 800), (self.panel, 450))
        self._body.addWidget(self._parts)
        self._body.addWidget(self.empty)
        self._bar = holder(row(self.run, self.member, self.tabs, (self.selection, 1), self.clear))
        self.setLayout(
            column(
                self._bar, row((self.notice, 1), self.steering.undo), (self._body, 1), spacing=6, margin=10
            )
        )
        self.setFocusProxy(self.view)

        self.tabs.currentChanged.connect(self._views.setCurrentIndex)
        self.view.chart_changed.connect(self._take_chart)
        self.view.node_selected.connect(self.focus.choose_node)
        self.view.menu_requested.connect(lambda _, place: self.steering.menu().popup(place))
        self.follow(
            self._show_state, store.run_changed, store.runs_changed, store.data_changed, store.jobs.changed
        )
        self.follow(self._show_tree, store.run_changed, self.member.valueChanged)
        self.follow(self._show_selection, self.focus.node_changed, store.compounds_changed)

    def _show_state(self) -> None:
        run = self.store.run
        shown = run is not None and has_tree(run)
        self._body.setCurrentWidget(self._parts if shown else self.empty)
        self._bar.setVisible(run is not None)
        self.tabs.setVisible(shown)
        self.notice.setText(self._notice(run) if run and shown else "")
        self.notice.setVisible(bool(self.notice.text()))
        self.steering.offer_undo()
        other = self._run_with_tree()
        self.empty.button.setText("Show a model that has one" if other else "Go to Train")
        if run is not None:
            advice = "" if other else " Train DT-RF or CART to get a tree that can be read."
            self.empty.say(f"{run.name} has no tree", f"Compare shows how well it predicts.{advice}")
        elif self.store.training:
            self.empty.say("The tree is growing", "It appears here as soon as the first model is fitted.")
        else:
            self.empty.say("There is no tree yet", "Train a model, and its tree appears here.")

    def _notice(self, run: Run) -> str:
        sentences = []
        if self.store.project is not None and self.store.project.is_outdated(run):
            sentences.append("Outdated: the data have changed since this model was trained. Train it again.")
        if run.hand_edited:
            sentences.append(
                "Hand-edited: shaped with all the training data in view, so "
                + (
                    "it is scored only on the test set."
                    if run.test
                    else "it has no score without a test set."
                )
            )
        return " ".join(sentences)

    def _run_with_tree(self) -> Run | None:
        runs = sorted(filter(has_tree, self.store.runs), key=lambda run: run.model.readable_tree() is None)
        return next(iter(runs), None)

    def _leave_empty(self) -> None:
        if run := self._run_with_tree():
            self.store.select_run(run.id)
        else:
            self.store.page_wanted.emit("train")

    def _show_tree(self) -> None:
        run, jobs = self.store.run, self.store.jobs
        count = run.model.tree_count() if run else 0
        has_own = run is not None and run.model.readable_tree() is not None
        with QSignalBlocker(self.member):
            self.member.setRange(0 if has_own else 1, max(count, 1))
            self.member.setSpecialValueText("Main tree" if has_own else "")
            self.member.setSuffix(f" of {count:,}")
            if run is not None and run.id != self._member_of:
                self._member_of = run.id
                self.member.setValue(self.member.minimum())
        self.member.setVisible(count > 0)
        jobs.cancel(jobs.find(self.member))
        if run is None or not count or not self.member.value():
            self.view.set_tree(run)
            return
        if self.view.chart and self.view.chart.run.id != run.id:
            self.view.set_tree(None)
        index = self.member.value() - 1
        show = partial(self.view.set_tree, run, name=f"Tree {index + 1} of {run.name}")
        jobs.run(lambda _: run.model.member_tree(index), show, key=self.member, owner=self)

    def _take_chart(self) -> None:
        chart = self.view.chart
        self.focus.show_chart(chart, chart is not None and chart.tree is not chart.run.model.readable_tree())
        if chart is not None:
            for view in (self.leaves, self.stability):
                applies = view.applies(chart.run) and not self.focus.is_member
                self.tabs.setTabVisible(self._views.indexOf(view), applies)
            self.tabs.updateGeometry()

    def _show_selection(self) -> None:
        chart, (rows, part) = self.focus.chart, self.focus.marked
        path = chart.path_of(int(rows[0]), part) if chart and len(rows) == 1 else []
        self.view.set_node(self.focus.selected)
        self.view.set_path(path)
        self.view.set_selection(None if path else rows, part)
        words = f"{counted(len(self.store.compounds))} selected" if chart and self.store.compounds else ""
        if chart and path:
            words = (
                f"{chart.run.compounds(part).names[rows[0]]} ends in {chart.nodes[path[-1]].title.lower()}"
            )
        self.selection.setText(words)
        self.clear.setVisible(bool(words) or bool(self.focus.selected))

    def _clear(self) -> None:
        self.focus.choose_node(None)
