"""How often the top splits of the final tree recur in the trees of the validation folds."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from leafwise.explain.rules import describe_condition, tidy
from leafwise.validation.run import Run


@dataclass(frozen=True)
class Stability:
    """One split of the final tree."""

    node: int
    descriptor: int
    #: "First split", or a second split with the branch that leads to it.
    place: str
    #: The number of folds whose tree tests the same descriptors from the root down to here.
    same: int
    folds: int
    #: The range of their thresholds; None for a category, or where no fold agrees.
    low: float | None
    high: float | None
    #: The name of the descriptor that other folds most often test in its place; "" if there is none.
    rival: str
    sentence: str


def split_stability(run: Run) -> tuple[Stability, ...]:
    """Return the root's split and those of its children; nothing without a tree or a cross-validation."""
    tree = run.model.readable_tree()
    folds = 0 if run.validation is None else len(set(run.validation.fold.tolist()))
    if tree is None or folds < 2:
        return ()
    descriptors, worded = run.dataset.descriptors, tidy(run, tree)
    places: dict[tuple[int, ...], int] = {(): 0}
    places |= {(branch,): node for branch, node in enumerate(tree.children[0])}
    found: list[Stability] = []
    # A second split means the same only below the same first one.
    alike = {split.fold for split in run.top_splits}
    for position, node in places.items():
        edge = tree.conditions[tree.children[node][0]] if tree.children[node] else None
        if edge is None:
            continue
        here = [split for split in run.top_splits if split.position == position and split.fold in alike]
        same = [split for split in here if split.descriptor == edge.descriptor]
        others = Counter(descriptors[split.descriptor].name for split in here if split not in same)
        cuts = [split.threshold for split in same if split.threshold is not None]
        above = worded.conditions[node]
        place = f"Second split, where {describe_condition(above, descriptors)}" if above else "First split"
        rival = max(others, key=others.__getitem__, default="")
        sentence = f"{place}: {descriptors[edge.descriptor].name} recurs in {len(same)} of {folds} folds"
        if cuts:
            low, high = f"{min(cuts):.4g}", f"{max(cuts):.4g}"
            sentence += f", at {low}" if low == high else f", at {low} to {high}"
        if rival:
            sentence += f"; {rival} takes its place in {others[rival]}"
        limits = min(cuts, default=None), max(cuts, default=None)
        found.append(
            Stability(node, edge.descriptor, place, len(same), folds, *limits, rival, sentence + ".")
        )
        if not position:
            alike = {split.fold for split in same}
    return tuple(found)
