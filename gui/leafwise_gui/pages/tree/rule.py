"""A node's rule, a line for each descriptor, with what the descriptor means beside it."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from leafwise.descriptors.glossary import meaning
from leafwise.explain.nodes import NodeSummary
from leafwise_gui.widgets.basics import clear, column, holder, label, row, scrolling, tip
from leafwise_gui.widgets.status import ShortLabel

#: A longer rule scrolls.
_MOST_LINES = 5.5


class RuleBox(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.phrases: tuple[str, ...] = ()
        meaning("")  # Reads the glossary now, and not on the first click.
        self._lines = column(spacing=1)
        self.setLayout(column(scrolling(holder(self._lines))))

    def show_rule(self, node: NodeSummary) -> None:
        self.phrases = node.rule
        clear(self._lines)
        for number, (phrase, index) in enumerate(zip(node.rule, node.tested, strict=True)):
            self._add("and" if number else "if", phrase, meaning(node.run.dataset.descriptors[index].name))
        if not node.rule:
            hint = (
                "The tree has no split."
                if node.is_leaf
                else "Click a leaf to see its rule and what matters in it."
            )
            self._lines.addWidget(words := label(hint, "muted", wrap=True))
            words.show()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _add(self, word: str, phrase: str, sentence: str) -> None:
        joint = label(word, "muted")
        joint.setAlignment(Qt.AlignmentFlag.AlignTop)
        joint.setFixedWidth(self.fontMetrics().horizontalAdvance("and") + 2)
        # A name of 60 letters without a space needs somewhere to break.
        clause = label(
            re.sub(r"(\S{24})(?=\S)", "\\1\u200b", phrase.replace(" -", " −")), "heading", wrap=not sentence
        )
        explained = ShortLabel(sentence, "muted")
        explained.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        line = holder(row(joint, (clause, int(not sentence)), (explained, int(bool(sentence))), spacing=6))
        line.setToolTip(tip(f"{phrase}\n{sentence}".strip()))
        self._lines.addWidget(line)
        line.show()

    def _fit(self) -> None:
        lines = self._lines
        needed = (
            lines.heightForWidth(self.width()) if lines.hasHeightForWidth() else lines.sizeHint().height()
        )
        self.setFixedHeight(min(needed, round(_MOST_LINES * (self.fontMetrics().height() + 1))))
