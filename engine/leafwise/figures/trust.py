"""Where a run can be trusted: its domain, leverages, and scores on a shuffled endpoint."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from leafwise.figures.axes import bin_edges, span
from leafwise.figures.common import (
    PART_COLOURS,
    PART_TITLES,
    cloud,
    count_axis,
    histogram,
    numbers,
    part_title,
    shown_parts,
)
from leafwise.figures.geometry import segment
from leafwise.figures.lettering import counted, percent
from leafwise.figures.marks import ONE_COLUMN_MM, Axis, Box, Figure, Key, Mark, Panel, Points
from leafwise.tabular import Grid
from leafwise.validation.metrics import STATISTICS
from leafwise.validation.reliability import Coverage
from leafwise.validation.run import Part, Run
from leafwise.validation.scrambling import scrambling_statistic
from leafwise.validation.trust import leverage

#: Farther compounds are drawn at this many times the limit, or they would squeeze the rest into a corner.
_FARTHEST = 4


def domain_figure(run: Run, part: Part | None = None) -> Figure | None:
    """Plot each compound's error against its distance from the training compounds."""
    part = shown_parts(run, part)[-1]
    found = run.parts[part]
    if run.trust is None or found.distance is None or found.in_domain is None or not len(found):
        return None
    limit = run.trust.domain.cutoff
    reach = limit * _FARTHEST or np.inf
    distance, beyond = np.minimum(found.distance, reach), int(np.sum(found.distance > reach))
    x = Axis("Distance to the nearest training compounds", 0, span(distance, 0, limit * 1.15)[1])
    marks: list[Mark]
    if run.dataset.endpoint.classes:
        right, edges = found.observed == found.predicted, bin_edges(np.r_[0, distance], 30)
        layers = [(distance[~right], "orange"), (distance[right], "blue")]
        marks, counts = histogram(edges, layers, np.r_[found.rows[~right], found.rows[right]], part)
        x, y = replace(x, high=max(x.high, edges[-1])), count_axis(counts.sum(axis=0).max())
        legend, outcome = [Key("Right", "blue"), Key("Wrong", "orange")], ("Right", right)
    else:
        errors = np.abs(found.observed - found.predicted)
        marks, y = (
            [cloud(run, part, distance, errors, found.rows)],
            Axis("Size of error", 0, span(errors, 0)[1]),
        )
        legend, outcome = [], ("Size of error", errors)
    outside = Box(limit, 0, x.high, y.high, "grey", opacity=0.2)
    marks = [outside, *marks, segment(limit, 0, limit, y.high, dashed=True)]
    heading = f"{part_title(run, part)}: {percent(float(found.in_domain.mean()))} inside"
    names = run.compounds(part).names[found.rows]
    return Figure(
        "Applicability domain",
        (Panel(x, y, tuple(marks), heading, aspect=0.75),),
        "Compounds to the right of the line are unlike the training compounds, and outside the domain."
        + f" The farthest ({counted(beyond)}) are drawn at {_FARTHEST} times the limit." * bool(beyond),
        numbers(
            "Domain", ("Compound", names), ("Distance", found.distance), ("Inside", found.in_domain), outcome
        ),
        (*legend, Key("Limit of the domain", "ink", "dashes")),
    )


def williams_figure(run: Run) -> Figure | None:
    """Plot standardised residuals against leverage, where leverage is meaningful."""
    if (found := leverage(run)) is None:
        return None
    parts = list(found.leverages)
    reach = max(found.limit * _FARTHEST, 1)
    drawn = {part: np.minimum(found.leverages[part], reach) for part in parts}
    x = Axis("Leverage", 0, span(*drawn.values(), 0, found.limit * 1.2)[1])
    y = Axis("Standardised residual", *span(*found.residuals.values(), -3.5, 3.5))
    clouds = [cloud(run, part, drawn[part], found.residuals[part], run.parts[part].rows) for part in parts]
    limits = [segment(0, level, x.high, level, "muted", dashed=True) for level in (-3, 3)]
    limits.append(segment(found.limit, y.low, found.limit, y.high, "muted", dashed=True))
    beyond = any(np.any(found.leverages[part] > reach) for part in parts)
    return Figure(
        "Williams plot",
        (Panel(x, y, (*limits, *clouds), aspect=0.75),),
        f"Compounds to the right of h* = {found.limit:.3g} have unusual descriptors, and those beyond ±3 are "
        "poorly predicted." + f" Leverages above {reach:.3g} are drawn there." * beyond,
        numbers(
            "Williams plot",
            ("Part", [PART_TITLES[part] for part in parts for _ in drawn[part]]),
            ("Compound", np.concatenate([run.compounds(part).names[run.parts[part].rows] for part in parts])),
            (x.label, np.concatenate([found.leverages[part] for part in parts])),
            (y.label, np.concatenate([found.residuals[part] for part in parts])),
        ),
        (
            *(
                Key(PART_TITLES[p], PART_COLOURS[p], dots.shape)
                for p, dots in zip(parts, clouds, strict=True)
            ),
            Key("h* and ±3", "muted", "dashes"),
        ),
    )


def coverage_figure(run: Run, coverage: Mapping[Part, Coverage]) -> Figure | None:
    """Plot the size of each held-out error against the half-width of its interval."""
    if not coverage:
        return None
    x = Axis(
        "Half-width of the 90% interval", 0, span(*(each.half_widths for each in coverage.values()), 0)[1]
    )
    y = Axis("Size of error", 0, span(*(each.errors for each in coverage.values()), 0)[1])
    edge = min(x.high, y.high)
    panels = tuple(
        Panel(
            x,
            y,
            (
                cloud(run, part, each.half_widths, each.errors, each.rows),
                segment(0, 0, edge, edge, dashed=True),
            ),
            f"{PART_TITLES[part]}: {percent(each.share)} covered",
            aspect=0.75,
        )
        for part, each in coverage.items()
    )
    rows = [
        (PART_TITLES[part], *cells)
        for part, each in coverage.items()
        for cells in zip(run.compounds(part).names[each.rows], each.half_widths, each.errors, strict=True)
    ]
    return Figure(
        "Coverage of the intervals",
        panels,
        "Compounds below the line were measured within their intervals. Wider intervals should go with "
        "larger errors.",
        Grid("Coverage", ["Part", "Compound", x.label, y.label], rows),
        (Key("Edge of the interval", "ink", "dashes"),),
        ONE_COLUMN_MM * len(panels),
    )


def scrambling_figure(run: Run) -> Figure | None:
    if (found := run.scrambling) is None:
        return None
    chance = 1 / len(run.dataset.endpoint.classes) if run.dataset.endpoint.classes else 0
    x = Axis("Likeness to the true endpoint", -0.05, 1.05)
    name = STATISTICS[scrambling_statistic(run)].title
    y = Axis(f"{name}, validation", *span(found.scores, found.true_score, chance, margin=0.08))
    marks = (
        segment(x.low, chance, x.high, chance, "grey", dashed=True),
        Points(found.correlations, found.scores, "blue", 4.5, 0.7),
        Points(np.ones(1), np.array([found.true_score]), "orange", 6, shape="square"),
    )
    return Figure(
        "Y-scrambling",
        (Panel(x, y, marks, aspect=0.75),),
        f"The validated score of {run.name} after the endpoint was shuffled, in "
        f"{counted(len(found.scores), 'round')}. A sound model stands far above them all.",
        numbers(
            "Y-scrambling",
            ("Endpoint", ["True", *["Shuffled"] * len(found.scores)]),
            (x.label, np.r_[1, found.correlations]),
            (name, np.r_[found.true_score, found.scores]),
        ),
        (
            Key("True endpoint", "orange", "square"),
            Key("Shuffled", "blue", "circle"),
            Key("Chance", "grey", "dashes"),
        ),
    )
