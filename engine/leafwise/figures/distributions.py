"""How the endpoint, or a screened library's predictions, are distributed."""

import numpy as np

from leafwise.arrays import Bools, Floats
from leafwise.data.dataset import Dataset
from leafwise.figures.axes import bin_edges
from leafwise.figures.common import count_axis, endpoint_label, histogram, numbers, response_label
from leafwise.figures.geometry import segment
from leafwise.figures.lettering import counted, percent
from leafwise.figures.marks import SMALL_FONT, Axis, Box, Figure, Key, Mark, Panel, Target, Text
from leafwise.figures.palette import class_colours
from leafwise.validation.run import Run


def endpoint_figure(dataset: Dataset) -> Figure:
    """Return the endpoint's histogram, or the sizes of its classes."""
    endpoint = dataset.endpoint
    if endpoint.classes:
        return _class_sizes(dataset)
    title, edges = f"Distribution of {endpoint.name}", bin_edges(dataset.y)
    bars, (counts,) = histogram(edges, [(dataset.y, "blue")], np.arange(len(dataset)))
    return Figure(
        title,
        (Panel(Axis(endpoint_label(endpoint), edges[0], edges[-1]), count_axis(counts.max()), tuple(bars)),),
        f"The measured values of {counted(len(dataset))}.",
        numbers(title, ("From", edges[:-1]), ("Below", edges[1:]), ("Compounds", counts)),
    )


def _class_sizes(dataset: Dataset) -> Figure:
    classes, title = dataset.endpoint.classes, "Compounds in each class"
    counts = np.bincount(dataset.y.astype(int), minlength=len(classes))
    marks: list[Mark] = []
    for index, colour in enumerate(class_colours(len(classes), dataset.endpoint.positive)):
        count = counts[index]
        target = Target(f"{classes[index]}: {counted(count)}", np.flatnonzero(dataset.y == index))
        words = f"{count:,} ({percent(count / len(dataset))})"
        marks += [
            Box(0, index - 0.35, count, index + 0.35, colour),
            Box(0, index - 0.45, counts.max() * 1.5, index + 0.45, target=target),
            Text(count, index, words, SMALL_FONT, align="left", offset=(3, 0)),
        ]
    return Figure(
        title,
        (Panel(count_axis(counts.max() * 1.4), Axis(categories=classes), tuple(marks)),),
        f"How the {counted(len(dataset))} divide among the classes.",
        numbers(title, ("Class", classes), ("Compounds", counts)),
    )


def screening_figure(
    run: Run, values: Floats, in_domain: Bools | None = None, wanted: tuple[float, float] | None = None
) -> Figure:
    """Return the histogram of a library's predictions. NaN marks a candidate that has none."""
    endpoint, title = run.dataset.endpoint, "Predictions for the candidates"
    known = np.isfinite(values)
    inside = known if in_domain is None else known & np.asarray(in_domain, dtype=bool)
    edges = np.linspace(0, 1, 21) if endpoint.classes else bin_edges(values[known])
    bars, counts = histogram(edges, [(values[inside], "blue"), (values[known & ~inside], "grey")])
    x, y = Axis(response_label(endpoint), edges[0], edges[-1]), count_axis(counts.sum(0).max(), "Candidates")
    legend = [] if in_domain is None else [Key("Inside the domain", "blue"), Key("Outside", "grey")]
    if wanted is not None and (low := max(wanted[0], x.low)) < (high := min(wanted[1], x.high)):
        bars.insert(0, Box(low, 0, high, y.high, "orange", opacity=0.15))
        bars += [segment(limit, 0, limit, y.high, "orange", 1, dashed=True) for limit in (low, high)]
        legend.append(Key("Wanted", "orange", "dashes"))
    if not endpoint.classes and x.low < (highest := float(run.dataset.y.max())) < x.high:
        bars.append(segment(highest, 0, highest, y.high, "ink", dashed=True))
        legend.append(Key("Highest measured", "ink", "dashes"))
    columns = [("Candidates", counts.sum(axis=0)), *([] if in_domain is None else [("In domain", counts[0])])]
    return Figure(
        title,
        (Panel(x, y, tuple(bars)),),
        f"The predictions of {run.name} for {counted(int(known.sum()), 'candidate')}.",
        numbers(title, ("From", edges[:-1]), ("Below", edges[1:]), *columns),
        tuple(legend),
    )
