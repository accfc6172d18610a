"""The compounds on which the members of a blend disagree."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from leafwise.arrays import Floats, Ints
from leafwise.tabular import Cell, Grid
from leafwise.validation.metrics import score
from leafwise.validation.run import Part, Run


@dataclass(frozen=True, eq=False)
class Disagreement:
    part: Part
    #: Indices into the part's compounds, widest disagreement first; one for each row of ``grid``.
    rows: Ints
    grid: Grid
    #: Says what counts as a disagreement, and how many there are.
    sentence: str


def disagreement(run: Run) -> Disagreement | None:
    """List the test compounds, or else the training ones, on which members differ; None if not a blend.

    Members differ if they choose different classes, or if their values span more than the blend's RMSE.
    """
    members = run.model.blend_members()
    if not members:
        return None
    part: Part = "training" if run.test is None else "test"
    compounds, blend = run.compounds(part), run.parts[part].predicted
    endpoint = compounds.endpoint
    scores = [member.model.predict(compounds.X) for member in members]
    span = np.ptp(scores, axis=0).max(axis=1)
    calls: Floats
    if endpoint.classes:
        calls = np.array([member.model.decide(own) for member, own in zip(members, scores, strict=True)])
        differs, how = np.ptp(calls, axis=0) > 0, "choose different classes"
    else:
        calls = np.array(scores)[:, :, 0]
        limit = (score(run, "validation") or score(run, part))["rmse"]
        differs, how = span > limit, f"differ by more than the blend's RMSE ({limit:.3g})"
    rows = np.flatnonzero(differs)
    rows = rows[np.argsort(-span[rows], kind="stable")]

    def shown(value: float) -> Cell:
        return endpoint.classes[int(value)] if endpoint.classes else float(value)

    headers = ["Compound", "Measured", "Blend", *(member.title for member in members)]
    grid = Grid(
        "Where members disagree",
        [*headers, "Range of scores" if endpoint.classes else "Range"],
        [
            [compounds.names[i], *map(shown, (compounds.y[i], blend[i], *calls[:, i])), float(span[i])]
            for i in rows
        ],
    )
    sentence = f"The members {how} for {len(rows):,} of the {len(compounds):,} {part} compounds."
    if part == "training":
        sentence += " They were fitted to these, and will differ more on new ones."
    return Disagreement(part, rows, grid, sentence)
