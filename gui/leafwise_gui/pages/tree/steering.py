"""Steering by hand: pruning a node, or splitting a leaf on one of the ranked candidates."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QMenu, QWidget

from leafwise.descriptors.glossary import meaning
from leafwise.explain import steering
from leafwise.explain.nodes import NodeSummary, summarise_nodes
from leafwise.explain.steering import Candidate
from leafwise.progress import Progress
from leafwise.validation.run import Run
from leafwise_gui.pages.base import Page
from leafwise_gui.pages.tree.focus import Focus
from leafwise_gui.store import Store
from leafwise_gui.widgets.basics import button, column, label, row, tip
from leafwise_gui.widgets.form_dialog import FormDialog
from leafwise_gui.widgets.grid import GridView

_JOB = "steer"
_COPY = "The result is a hand-edited copy of the model, which only a test set can score."
_PRUNE = f"Make this node a leaf, and fit the leaves again. {_COPY}"
_SPLIT = f"Split this leaf on a descriptor of your choice, and fit the leaves again. {_COPY}"


class Steering(Page):
    """The first edit adds a run beside the original. Later ones replace that copy, and can be undone."""

    def __init__(self, store: Store, focus: Focus) -> None:
        super().__init__(store)
        self._focus = focus
        #: By the id of an edited run, the run that it was made from.
        self._before: dict[str, Run] = {}
        self.edit = button("", self._edit)
        self.undo = button("Undo the edit", self._undo)
        self.setLayout(row(self.edit))
        self.follow(self._offer, focus.node_changed, store.jobs.changed)
        store.opened.connect(self._forget)

    def menu(self) -> QMenu:
        """Return the menu of the selected node."""
        self._offer()
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(self.edit.text(), self._edit).setEnabled(
            self.edit.isEnabled() and not self.edit.isHidden()
        )
        return menu

    def offer_undo(self) -> None:
        self.undo.setVisible(self.store.run is not None and self.store.run.id in self._before)
        self.undo.setEnabled(self.store.jobs.find(_JOB) is None)

    def _offer(self) -> None:
        node = self._focus.node
        chosen = node is not None and (self._focus.selected is not None or node.is_leaf)
        self.edit.setVisible(
            bool(chosen and node and not self._focus.is_member and steering.can_edit(node.run))
        )
        self.edit.setEnabled(self.store.jobs.find(_JOB) is None)
        words, hint = ("Split…", _SPLIT) if node and node.is_leaf else ("Prune", _PRUNE)
        self.edit.setText(words)
        self.edit.setToolTip(tip(hint))

    def _edit(self) -> None:
        if (node := self._focus.node) is None:
            return
        if not node.is_leaf:
            self._refit(node, partial(steering.prune, node.run, node.node))
            return
        dialog = SplitDialog(self.window(), self.store, node)
        dialog.accepted.connect(
            lambda: self._refit(node, partial(steering.split, node.run, node.node, dialog.chosen))
        )
        dialog.open()

    def _refit(self, node: NodeSummary, work: Callable[[Progress], Run]) -> None:
        self.store.jobs.run(work, partial(self._take, node), title="Fitting the leaves", key=_JOB, owner=self)

    def _take(self, node: NodeSummary, edited: Run) -> None:
        self._before[edited.id] = node.run
        if node.run.hand_edited:
            self.store.delete_run(node.run.id)
        self.store.put_run(edited, select=True)
        # After a split, the first new leaf, so that the new branches come into view.
        result = summarise_nodes(edited)[node.node + node.is_leaf]
        self.store.select_compounds(result.rows.tolist() if result.node else ())
        self.store.select_node(result.node)

    def _undo(self) -> None:
        if (edited := self.store.run) is not None:
            before = self._before.pop(edited.id)
            self.store.delete_run(edited.id)
            if all(run.id != before.id for run in self.store.runs):
                self.store.put_run(before)
            self.store.select_run(before.id)

    def _forget(self) -> None:
        self._before.clear()


class SplitDialog(FormDialog):
    def __init__(self, parent: QWidget, store: Store, node: NodeSummary) -> None:
        super().__init__(parent, f"Split {node.title.lower()}", "Split and refit")
        self._run = node.run
        self._candidates: list[Candidate] = []
        self.words = label("Trying every descriptor…", wrap=True)
        self.table = GridView(store)
        self.table.setSelectionMode(GridView.SelectionMode.SingleSelection)
        self.table.rows_selected.connect(self._explain)
        self.table.row_activated.connect(lambda _: self.ok.click())
        self.meaning = label("", "muted", wrap=True)
        self.meaning.setMinimumHeight(2 * self.fontMetrics().height())
        self.ok.setEnabled(False)
        self.fill(column(self.words, (self.table, 1), self.meaning, label(_COPY, "note", wrap=True)))
        self.resize(700, 520)
        store.jobs.run(
            lambda _: steering.split_candidates(node.run, node.node),
            self._show,
            key="split candidates",
            failed=self.words.setText,
            owner=self,
        )

    @property
    def chosen(self) -> Candidate:
        return self._candidates[self.table.selected_rows()[0]]

    def _show(self, candidates: list[Candidate]) -> None:
        self._candidates = candidates
        if not candidates:
            self.words.setText("These compounds are too few or too alike to be split.")
            return
        self.words.setText("The best split on each descriptor, the most useful first.")
        grid = steering.candidates_grid(candidates)
        self.table.set_grid(
            grid, header_tips=steering.CANDIDATE_TIPS, cell_tip=lambda line, _: self._meaning(line)
        )
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.select_rows([0])
        self.table.setFocus()
        self._explain([0])

    def _meaning(self, line: int) -> str:
        return meaning(self._run.dataset.descriptors[self._candidates[line].descriptor].name)

    def _explain(self, lines: list[int]) -> None:
        self.ok.setEnabled(bool(lines))
        self.meaning.setText(self._meaning(lines[0]) if lines else "")
