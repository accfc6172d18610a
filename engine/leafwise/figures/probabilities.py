"""A classifier's probabilities: whether they come true, and what moving the threshold does."""

import numpy as np

from leafwise.figures.common import PART_COLOURS, numbers, part_title, shown_parts
from leafwise.figures.geometry import segment
from leafwise.figures.lettering import counted, percent
from leafwise.figures.marks import Axis, Box, Figure, Key, Line, Mark, Panel, Points, Target
from leafwise.validation.reliability import calibration_of, threshold_curves
from leafwise.validation.run import Part, Run


def calibration_figure(run: Run, part: Part | None = None) -> Figure | None:
    """Plot how often held-out compounds were of the positive class, against the probability given."""
    endpoint, part = run.dataset.endpoint, shown_parts(run, part)[-1]
    if not endpoint.classes or part == "training":
        return None
    positive, colour, found = (
        endpoint.classes[endpoint.positive],
        PART_COLOURS[part],
        calibration_of(run, part),
    )
    marks: list[Mark] = [segment(0, 0, 1, 1, "grey", dashed=True)]
    caption = (
        f"Compounds are gathered by their probability of class {positive}. Sound probabilities lie on the "
        "diagonal. Upright lines are 95% intervals."
    )
    legend = [Key("Not calibrated", colour, "circle")]
    if run.trust and run.trust.probabilities:
        raw = calibration_of(run, part, calibrated=False)
        marks.append(Line(raw.promised, raw.observed, "orange", 1))
        legend = [Key("Calibrated", colour, "circle"), Key("Before", "orange", "line")]
        caption += " The calibration was fitted to these same predictions." * (part == "validation")
    for rows, x, y, low, high in zip(
        found.rows, found.promised, found.observed, found.low, found.high, strict=True
    ):
        tip = f"{counted(len(rows))} given about {percent(x)}: {percent(y)} are of class {positive}"
        marks += [
            segment(x, low, x, high, colour),
            Box(x - 0.035, y - 0.035, x + 0.035, y + 0.035, target=Target(tip, rows, part)),
        ]
    marks.append(Points(found.promised, found.observed, colour, 4.5))
    across, up = (
        Axis(f"Probability of class {positive}", -0.04, 1.04),
        Axis("Share measured in that class", -0.04, 1.04),
    )
    return Figure(
        "Calibration",
        (Panel(across, up, tuple(marks), part_title(run, part), aspect=1, rigid=True),),
        caption,
        numbers(
            "Calibration",
            ("Compounds", [len(rows) for rows in found.rows]),
            ("Mean probability", found.promised),
            (f"Share in {positive}", found.observed),
            ("95% from", found.low),
            ("95% to", found.high),
        ),
        tuple(legend),
    )


def threshold_figure(run: Run, part: Part | None = None, threshold: float | None = None) -> Figure | None:
    """Plot held-out sensitivity and specificity against the threshold, with a chosen one marked."""
    endpoint, part = run.dataset.endpoint, shown_parts(run, part)[-1]
    if not endpoint.classes or part == "training":
        return None
    positive, thresholds = endpoint.classes[endpoint.positive], np.arange(101) / 100
    sensitivity, specificity = threshold_curves(run, part, thresholds)
    marks: list[Mark] = [
        Line(thresholds, sensitivity, "orange", 1.4),
        Line(thresholds, specificity, "blue", 1.4),
    ]
    if threshold is not None:
        marks.append(segment(threshold, -0.04, threshold, 1.04, dashed=True))
    x, y = Axis("Threshold", -0.04, 1.04), Axis("Share called rightly", -0.04, 1.04)
    return Figure(
        "Effect of the threshold",
        (Panel(x, y, tuple(marks), part_title(run, part), aspect=1, rigid=True),),
        f"A lower threshold finds more of class {positive}, at the price of more false alarms.",
        numbers(
            "Thresholds", (x.label, thresholds), ("Sensitivity", sensitivity), ("Specificity", specificity)
        ),
        (Key("Sensitivity", "orange", "line"), Key("Specificity", "blue", "line")),
    )
