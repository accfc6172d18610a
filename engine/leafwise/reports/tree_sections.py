"""The sections of a report on the tree and on each of its leaves."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

import numpy as np

from leafwise.data.wording import counted
from leafwise.explain.nodes import SMALL_LEAF, VALIDATION_NOTE, NodeSummary
from leafwise.explain.stability import split_stability
from leafwise.figures.accuracy import performance_figure
from leafwise.figures.importance import heat_map_figure, importance_figure
from leafwise.figures.lettering import percent
from leafwise.figures.tree import tree_figures
from leafwise.phrases import listed
from leafwise.reports import tables
from leafwise.reports.blocks import FIGURE_WIDTH_MM, illustrated, shortened
from leafwise.reports.document import Block, Heading, Paragraph
from leafwise.reports.subject import Subject
from leafwise.reports.wording import amount, class_sizes, extent, number, sentences, statistic
from leafwise.validation.comparison import WHERE

#: The largest leaves get a section, and the very largest of them figures too.
_SECTIONS, _ILLUSTRATED = 80, 30
_TREE_PAGES = 8
_NUMBERED = re.compile(r"[Rr]ow \d+|[\d.]+")
_TOO_SMALL = f"With under {SMALL_LEAF} distinct compounds, this leaf is too small to trust."


def tree_section(subject: Subject) -> Iterator[Block]:
    run, leaves = subject.run, subject.leaves
    if len(leaves) == 1:
        yield Paragraph("The tree has no split: all compounds share one leaf.")
    if len(leaves) < 2:
        return
    depth = max(len(leaf.tree.path(leaf.node)) for leaf in leaves) - 1
    yield Paragraph(
        sentences(
            f"The tree sorts the compounds into {len(leaves):,} leaves,",
            f"by at most {counted(depth, 'question')}.",
            "Each leaf holds a model of its own." * bool(run.model.leaf_importances()),
        ),
        introduces=True,
    )
    for figure in tree_figures(run, width_mm=FIGURE_WIDTH_MM, pages=_TREE_PAGES):
        yield from illustrated(figure)
    if stability := split_stability(run):
        yield Heading("Stability of the top splits", 2)
        yield Paragraph(
            "A split that recurs when compounds are left out is unlikely to be an accident of the data."
        )
        yield from (Paragraph(split.sentence, style="bullet") for split in stability)


def leaves_section(subject: Subject) -> Iterator[Block]:
    run, leaves = subject.run, subject.leaves
    if len(leaves) < 2:
        return
    caption = sentences("The leaves, from left to right.", VALIDATION_NOTE * (run.validation is not None))
    yield from shortened(tables.leaves_grid(run, rules=False), caption, _SECTIONS)
    yield from illustrated(heat_map_figure(run))
    endpoint = run.dataset.endpoint
    by_size = sorted(leaves, key=lambda leaf: -len(leaf.rows))
    if len(leaves) > _SECTIONS:
        note = f"The {_SECTIONS} largest leaves follow. The Excel report has all {len(leaves):,}."
        yield Paragraph(note, style="note")
    elif len(leaves) > _ILLUSTRATED and run.model.leaf_importances():
        yield Paragraph(f"Only the {_ILLUSTRATED} largest leaves have figures here.", style="note")
    for leaf in sorted(by_size[:_SECTIONS], key=lambda leaf: leaf.number):
        outcome = f"class {leaf.outcome}" if endpoint.classes else f"mean {amount(leaf.value, endpoint)}"
        yield Heading(f"{leaf.title}: {outcome}", 2)
        yield Paragraph(leaf.rule_text + ".", "Rule.", introduces=True)
        if leaf.too_small:
            yield Paragraph(_TOO_SMALL, style="warning", introduces=True)
        figures = list(_figures(leaf)) if leaf.importances and leaf in by_size[:_ILLUSTRATED] else []
        yield Paragraph(
            sentences(_contents(leaf), _accuracy(leaf), _drivers(leaf, drawn=bool(figures))),
            introduces=bool(figures),
        )
        yield from figures


def _contents(leaf: NodeSummary) -> str:
    dataset, y = leaf.run.dataset, leaf.y
    text = counted(len(y), "compound")
    if not len(y):
        return f"It holds {text}."
    if dataset.endpoint.classes:
        text += f" ({class_sizes(y, dataset.endpoint)})"
    elif len(y) > 1:
        text += f" with {dataset.endpoint.name} from {extent(y, dataset.endpoint)}"
    typical = dataset.names[leaf.rows[np.argsort(np.abs(y - leaf.value), kind="stable")[:20]]]
    # Row numbers and long SMILES would tell the reader nothing.
    names = [name for name in dict.fromkeys(typical) if len(name) <= 24 and not _NUMBERED.fullmatch(name)]
    return f"It holds {text}, such as {listed(names[:2])}." if names else f"It holds {text}."


def _accuracy(leaf: NodeSummary) -> str:
    key = tables.local_statistics(leaf.run)[0]
    scores = {part: getattr(leaf, part)[key] for part in tables.parts_of(leaf.run)}
    known = {part: value for part, value in scores.items() if math.isfinite(value)}
    if set(known) <= {"training"}:
        return "None of them has a held-out prediction." * (leaf.run.validation is not None)
    shown = percent if key == "accuracy" else number
    return (
        f"The {statistic(key)} is {listed(f'{shown(value)} {WHERE[part]}' for part, value in known.items())}."
    )


def _drivers(leaf: NodeSummary, drawn: bool) -> str:
    if leaf.importances is None or not leaf.top_descriptors:
        return ""
    descriptors, shares = leaf.run.dataset.descriptors, leaf.importances.values
    leading = listed(f"{descriptors[i].name} ({percent(shares[i])})" for i in leaf.top_descriptors[:3])
    local = [descriptors[index].name for index in leaf.locally_important]
    verb = "matters" if len(local) == 1 else "matter"
    return sentences(
        "" if drawn and local else f"Its model relies most on {leading}.",
        f"{listed(local, 4)} {verb} much more here than overall." if local else "",
    )


def _figures(leaf: NodeSummary) -> Iterator[Block]:
    run = leaf.run
    bars = importance_figure(run, leaf.node, top=7) if leaf.top_descriptors else None
    part = next(iter(tables.held_out_parts(run)), None)
    accuracy = part and performance_figure(run, part, leaf.test_rows if part == "test" else leaf.rows)
    words = ["importances in the leaf beside those over all compounds"] * bool(bars)
    words += [f"its compounds as predicted {WHERE[part]}"] if part and accuracy else []
    yield from illustrated(
        bars,
        accuracy,
        caption=f"{leaf.title}: {', and '.join(words)}.",
        share=0.67 if len(run.dataset.endpoint.classes) <= 2 else 0.5,
    )
