"""Which descriptors matter: overall, within each leaf, and across runs."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leafwise.explain.nodes import NodeSummary, ranked, summarise_leaves, summarise_nodes
from leafwise.figures.bars import BESIDE, MARKED, Bars
from leafwise.figures.common import colour_scale, numbers
from leafwise.figures.lettering import percent
from leafwise.figures.marks import (
    TWO_COLUMNS_MM,
    Axis,
    Box,
    Figure,
    Key,
    Panel,
    Target,
)
from leafwise.figures.palette import series_colour, shade
from leafwise.models.base import Importances
from leafwise.tabular import Grid
from leafwise.validation.permutation import group_label
from leafwise.validation.run import Run

#: Figures of all leaves show the largest ones, up to this many. About 15 bar charts fit on a page.
MOST_LEAVES = 60
_LOCAL = Key("This leaf", "blue")
_GLOBAL = Key("All compounds", BESIDE)


def importance_figure(run: Run, node: int | None = None, top: int = 10) -> Figure | None:
    """Return the model's importances or, for a leaf with a model of its own, those beside the global ones."""
    leaf = summarise_nodes(run)[node] if node else None
    importances = run.model.importances() if leaf is None else leaf.importances
    if importances is None or not (shown := ranked(importances, top)):
        return None
    bars = _importance_bars(run, importances, shown, leaf)
    title = f"Importances in {leaf.title.lower()}" if leaf else "Importances"
    caption = "Each descriptor's share of the importance" + (
        " in the leaf's own model, above its share over all compounds." if leaf else " over all compounds."
    )
    caption += " Lines show the standard deviation." * (bars.spread is not None)
    legend = _legend([bars])
    if leaf is None and (usage := run.model.usage()):
        bars = replace(bars, beside=usage.values[list(shown)])
        legend = (Key("By the fall in impurity", "blue"), Key("By usage", BESIDE))
        caption += " Usage is how often it is tested as the compounds pass down the tree."
    columns = (
        ("Importance", bars.values),
        ("SD", bars.spread),
        ("All compounds" if leaf else "Usage", bars.beside),
    )
    return Figure(
        title,
        (bars.panel(_share_axis(bars.longest)),),
        caption,
        numbers(title, ("Descriptor", bars.names), *(each for each in columns if each[1] is not None)),
        legend,
    )


def leaves_figure(run: Run, top: int = 5, most: int = MOST_LEAVES) -> Figure | None:
    """Return small bar charts on one scale, one for each leaf."""
    leaves, note = _modelled_leaves(run, most)
    if not leaves:
        return None
    charts = [
        replace(_importance_bars(run, leaf.importances, ranked(leaf.importances, top), leaf), spread=None)
        for leaf in leaves
        if leaf.importances
    ]
    x = Axis("", 0, max(chart.longest for chart in charts) * 1.4, ticks="none")
    return Figure(
        "Importances in each leaf",
        tuple(
            replace(chart.panel(x, leaf.title, _leaf_target(leaf)), notes=(f"n = {len(leaf.rows):,}",))
            for leaf, chart in zip(leaves, charts, strict=True)
        ),
        f"The top descriptors in each leaf's own model, above their shares over all compounds.{note}",
        Grid(
            "Importances in each leaf",
            ["Leaf", "Descriptor", "Importance"],
            [
                [leaf.number, name, float(value)]
                for leaf, chart in zip(leaves, charts, strict=True)
                for name, value in zip(chart.names, chart.values, strict=True)
            ],
        ),
        _legend(charts),
        TWO_COLUMNS_MM,
    )


def heat_map_figure(run: Run, top: int = 12) -> Figure | None:
    """Return the importance of the leading descriptors in every leaf."""
    leaves, note = _modelled_leaves(run, MOST_LEAVES)
    if not leaves:
        return None
    columns = [
        (str(leaf.number), _leaf_target(leaf), leaf.importances, leaf.locally_important) for leaf in leaves
    ]
    if overall := run.model.importances():
        columns.insert(0, ("All", Target("All compounds", node=0), overall, ()))
    shares = np.array([importances.values for _, _, importances, _ in columns if importances])
    best = np.argsort(-shares.max(axis=0), kind="stable")[:top]
    shown = sorted(best[shares.max(axis=0)[best] > 0].tolist(), key=lambda index: -shares[:, index].mean())
    names, deepest = tuple(run.dataset.descriptors[index].name for index in shown), float(shares.max())
    cells = []
    for x, (label, leaf, _, marked) in enumerate(columns):
        for y, index in enumerate(shown):
            share = float(shares[x, index])
            tip = f"{names[y]}: {percent(share)} in {f'leaf {label}' if leaf.node else 'all compounds'}"
            target = Target(tip, node=leaf.node, descriptor=index, explains=(names[y],))
            # In narrow cells the star goes below the number, which would otherwise not fit.
            star = ("\n*" if len(columns) > 28 else "*") * (index in marked)
            words = tuple(f"{share * 100:.0f}{star}".split()) if share > 0.005 else ()
            fill = shade((share / deepest) ** 0.5)
            cells.append(
                Box(x - 0.5, y - 0.5, x + 0.5, y + 0.5, fill, "paper", 1, target=target, label=words)
            )
    labels, targets = tuple(each[0] for each in columns), tuple(each[1] for each in columns)
    across = Axis("Leaf", categories=labels, targets=targets)
    down = Axis(categories=names, targets=tuple(_descriptor_target(run, index) for index in shown))
    headers = [label if label == "All" else f"Leaf {label}" for label in labels]
    return Figure(
        "Importance by leaf and descriptor",
        (Panel(across, down, tuple(cells), framed=False),),
        f"Each descriptor's importance, in per cent. A star marks a locally important one.{note}",
        numbers("Importance by leaf", ("Descriptor", names), *zip(headers, shares[:, shown], strict=True)),
        (colour_scale("Importance", "0%", percent(deepest), lambda place: shade(place**0.5)),),
        min(max(50 + 9 * len(columns), 85), TWO_COLUMNS_MM),
    )


def runs_importance_figure(runs: Sequence[Run], top: int = 12) -> Figure | None:
    """Return the importances of several runs side by side, matched by the descriptors' names."""
    shares = {
        run: dict(zip((each.name for each in run.dataset.descriptors), found.values.tolist(), strict=True))
        for run in runs
        if (found := run.model.importances()) and found.values.any()
    }
    if not shares:
        return None
    candidates = dict.fromkeys(name for each in shares.values() for name, share in each.items() if share > 0)
    names = tuple(
        sorted(candidates, key=lambda name: -sum(each.get(name, 0) for each in shares.values()))[:top]
    )
    targets = tuple(Target(name, explains=(name,)) for name in names)
    values = {run: np.array([each.get(name, 0.0) for name in names]) for run, each in shares.items()}
    x = _share_axis(max(each.max() for each in values.values()) * 1.1)
    return Figure(
        "Importances of the runs",
        tuple(
            Bars(names, targets, each, colour=series_colour(index)).panel(x, run.name)
            for index, (run, each) in enumerate(values.items())
        ),
        "Each descriptor's share of the importance in each run, in the order of their sum.",
        numbers(
            "Importances of the runs", ("Descriptor", names), *((run.name, values[run]) for run in values)
        ),
        width_mm=min(45 + 45 * len(values), TWO_COLUMNS_MM),
    )


def held_out_figure(run: Run, node: int | None = None, top: int = 10) -> Figure | None:
    """Return permutation importances on held-out compounds, overall or in one leaf."""
    if (held_out := run.held_out_importance) is None:
        return None
    leaf = summarise_nodes(run)[node] if node else None
    importances = held_out.overall if leaf is None else leaf.held_out
    if importances is None or not (shown := list(ranked(importances, top))):
        return None
    groups = [held_out.groups[index] for index in shown]
    members = [tuple(run.dataset.descriptors[index].name for index in group) for group in groups]
    bars = Bars(
        tuple(group_label(run.dataset, group) for group in groups),
        tuple(
            Target(", ".join(names[:12]) + "…" * (len(names) > 12), descriptor=group[0], explains=names[:3])
            for group, names in zip(groups, members, strict=True)
        ),
        importances.values[shown],
        None if importances.spread is None else importances.spread[shown],
        None if leaf is None else held_out.overall.values[shown].clip(0),
        shares=False,
    )
    x = Axis("Fall in held-out R² when shuffled", 0, bars.longest * 1.25)
    title = f"Held-out importances in {leaf.title.lower()}" if leaf else "Held-out importances"
    columns = (x.label, bars.values), ("Standard error", bars.spread), ("All compounds", bars.beside)
    return Figure(
        title,
        (bars.panel(x),),
        "How much worse held-out compounds are predicted when a descriptor is shuffled. Correlated "
        "descriptors are shuffled as a group. Lines show the standard error.",
        numbers(
            title, ("Descriptors", list(map(", ".join, members))), *(c for c in columns if c[1] is not None)
        ),
        _legend([bars]),
    )


def blend_figure(run: Run) -> Figure | None:
    if not (members := run.model.blend_members()):
        return None
    names, weights = tuple(each.title for each in members), np.array([each.weight for each in members])
    bars = Bars(names, tuple(Target(f"{each.title}: {each.weight:.1%}") for each in members), weights)
    x = Axis("Weight", min(weights.min() * 1.05, 0), bars.longest * 1.25 or 1, ticks="percent")
    return Figure(
        "Weights in the blend",
        (bars.panel(x),),
        f"The share that each member has in {run.name}.",
        numbers("Weights in the blend", ("Member", names), ("Weight", weights)),
    )


def _importance_bars(
    run: Run, importances: Importances, shown: Sequence[int], leaf: NodeSummary | None
) -> Bars:
    shown = list(shown)
    overall = leaf.global_importances if leaf else None
    return Bars(
        tuple(run.dataset.descriptors[index].name for index in shown),
        tuple(_descriptor_target(run, index, leaf) for index in shown),
        importances.values[shown],
        None if importances.spread is None else importances.spread[shown],
        None if overall is None else overall.values[shown],
        tuple(index in leaf.locally_important for index in shown) if leaf else (),
    )


def _descriptor_target(run: Run, index: int, leaf: NodeSummary | None = None) -> Target:
    name = tip = run.dataset.descriptors[index].name
    if leaf and leaf.importances and leaf.global_importances:
        local, overall = leaf.importances.values[index], leaf.global_importances.values[index]
        tip += f": {local:.1%} in {leaf.title.lower()}, {overall:.1%} over all compounds"
    return Target(tip, node=leaf.node if leaf else None, descriptor=index, explains=(name,))


def _leaf_target(leaf: NodeSummary) -> Target:
    return Target("\n".join((f"{leaf.title}: {leaf.outcome}", *leaf.rule)), node=leaf.node)


def _share_axis(longest: float, label: str = "Importance") -> Axis:
    return Axis(label, 0, longest * 1.25, ticks="percent")


def _legend(charts: Sequence[Bars]) -> tuple[Key, ...]:
    if charts[0].beside is None:
        return ()
    return (_LOCAL, _GLOBAL, *([MARKED] if any(any(chart.marked) for chart in charts) else []))


def _modelled_leaves(run: Run, most: int) -> tuple[list[NodeSummary], str]:
    """Return the leaves that have importances of their own, and a sentence on any that are left out."""
    if not run.model.leaf_importances():
        return [], ""
    every = summarise_leaves(run)
    leaves = [leaf for leaf in every if ranked(leaf.importances, 1)]
    largest = sorted(leaves, key=lambda leaf: -len(leaf.rows))[:most]
    note = f" These are the {most} largest of {len(leaves)} leaves." * (len(largest) < len(leaves))
    note += " A leaf whose compounds all agree has none." * (len(leaves) < len(every))
    return sorted(largest, key=lambda leaf: leaf.node), note
