"""One page on one prediction: the value, how far to trust it, why, and the nearest known compounds."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from leafwise.data.wording import counted
from leafwise.explain.compound import Explanation, explain_compound
from leafwise.explain.nodes import summarise_nodes
from leafwise.figures.explanations import waterfall_figure
from leafwise.figures.lettering import percent
from leafwise.figures.marks import Drawing, Figure, Picture
from leafwise.figures.structures import nearest_figure
from leafwise.methods.registry import METHODS
from leafwise.prediction.predict import Predicted, nearest
from leafwise.prediction.verdict import SEEN, close_call, compound_name, domain_verdict
from leafwise.reports.blocks import illustrated
from leafwise.reports.document import Block, Field, Form, Paragraph
from leafwise.reports.summary import how_well
from leafwise.reports.wording import amount, number, sentences

#: In points.
_PICTURE = 155.0
#: Longer names and SMILES are cut short, to keep to one page.
_LONGEST = 400


def prediction_blocks(predicted: Predicted, row: int) -> Iterator[Block]:
    run, X = predicted.run, predicted.X[[row]]
    explanation = explain_compound(run, X)
    method = f"{METHODS[run.method].title}, trained on {counted(len(run.dataset), 'compound')}"
    fields = {
        "Compound": _compound(predicted, row),
        "Prediction": sentences(_prediction(predicted, row), close_call(predicted, row)),
        "Measured": _measured(predicted, row),
        "Applicability domain": ". ".join(domain_verdict(predicted, row)),
        "Leaf": _leaf(predicted, explanation),
        "Note": sentences(predicted.note[row], SEEN * bool(predicted.seen[row])),
        "Model": f"{method} (Leafwise {run.versions.get('Leafwise', '')}, seed {run.seed}). {how_well(run)}",
    }
    yield Form(tuple(Field(label, text) for label, text in fields.items() if text))
    yield from illustrated(_structure(predicted, row), waterfall_figure(run, explanation, top=7), share=0.35)
    rows, distances = nearest(run, X, structure=predicted.structures[row])
    yield from illustrated(nearest_figure(run, rows, distances))
    yield Paragraph(
        "This is a prediction, not a measurement. The page claims no conformity with any regulatory format.",
        style="note",
    )


def _compound(predicted: Predicted, row: int) -> str:
    text = compound_name(predicted, row)
    return text[:_LONGEST] + "…" * (len(text) > _LONGEST)


def _structure(predicted: Predicted, row: int) -> Figure | None:
    smiles = predicted.structures[row]
    if not smiles or predicted.run.dataset.recipe.notation != "smiles":
        return None
    drawing = Drawing(_PICTURE, _PICTURE, (Picture(0, 0, _PICTURE, _PICTURE, smiles),))
    return Figure("The compound", width_mm=60, drawings=(drawing,))


def _prediction(predicted: Predicted, row: int) -> str:
    endpoint, value, trust = predicted.run.dataset.endpoint, predicted.value[row], predicted.run.trust
    if predicted.probabilities is not None:
        shown = endpoint.positive if len(endpoint.classes) == 2 else int(value)
        kind = "calibrated" if trust and trust.probabilities else "uncalibrated"
        chance = f"class {endpoint.classes[shown]} is {percent(predicted.probabilities[row, shown])}"
        return f"Class {endpoint.classes[int(value)]}; the {kind} probability of {chance}."
    if predicted.lower is None or predicted.upper is None:
        return f"{amount(value, endpoint)}. This model gives no interval."
    interval = f"{number(predicted.lower[row])} to {amount(predicted.upper[row], endpoint)}"
    return f"{amount(value, endpoint)}, with a 90% interval of {interval}."


def _measured(predicted: Predicted, row: int) -> str:
    if predicted.observed is None or not np.isfinite(value := predicted.observed[row]):
        return ""
    endpoint = predicted.run.dataset.endpoint
    return endpoint.classes[int(value)] if endpoint.classes else amount(value, endpoint)


def _leaf(predicted: Predicted, explanation: Explanation) -> str:
    if not explanation.steps:
        return ""
    leaf = summarise_nodes(predicted.run)[explanation.path[-1]]
    rule = " and ".join(explanation.rule)
    return sentences(
        f"{leaf.title} ({counted(len(leaf.rows), 'compound')}), because {rule}.",
        "The leaf is too small to trust." * leaf.too_small,
    )
