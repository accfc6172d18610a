"""Predictions in words, the same in the window, on the command line and in reports."""

from leafwise.data.table import Column
from leafwise.data.wording import counted
from leafwise.prediction.predict import Predicted
from leafwise.tabular import format_cell
from leafwise.validation.statistics import STATISTICS, headline

#: Below this probability of the class that was called, a compound is a close call.
_CLEAR = 0.7
SEEN = "A training compound has the same descriptors, so this is no test of the model."


def name_column(predicted: Predicted) -> Column | None:
    """Return the table's column that names its compounds, if it seems to have one."""
    recipe, table = predicted.run.dataset.recipe, predicted.table
    used = {*recipe.needs, *recipe.locate(table).values()}
    return next((each for each in table.columns if each.kind == "text" and each.name not in used), None)


def compound_name(predicted: Predicted, row: int) -> str:
    """Return the row's name and structures or, failing those, its place in the file."""
    table, names = predicted.table, name_column(predicted)
    structures = [each.values[row] for each in table.columns if each.kind in ("smiles", "formula")]
    known = [names.values[row] if names else "", predicted.structures[row], *structures[:2]]
    return " · ".join(dict.fromkeys(filter(None, known))) or f"Row {table.file_rows[row]} of {table.name}"


def domain_verdict(predicted: Predicted, row: int) -> tuple[str, str]:
    """Return whether the compound is inside the applicability domain, and a sentence or two on why."""
    assert predicted.run.trust is not None
    distance, limit = predicted.distance[row], predicted.run.trust.domain.cutoff
    figures = f"distance {distance:.3g}, limit {limit:.3g}"
    if predicted.in_domain[row]:
        return "Inside the domain", f"It is like the training compounds ({figures})."
    why = "It holds an element, or a pair of elements, that the model has never seen"
    if distance > limit:
        why = f"It is unlike the training compounds ({figures})"
    return "Outside the domain", f"{why}, so do not rely on this prediction."


def close_call(predicted: Predicted, row: int) -> str:
    """Return a warning if the class that was called is in doubt, or ""."""
    if predicted.probabilities is None:
        return ""
    chances, called = predicted.probabilities[row], int(predicted.value[row])
    classes = predicted.run.dataset.endpoint.classes
    if chances[called] < chances.max():
        return f"Class {classes[chances.argmax()]} is likelier, but the threshold favours {classes[called]}."
    return "This is a close call." if chances[called] < _CLEAR else ""


def describe_batch(predicted: Predicted) -> str:
    """Return how many rows were predicted, and how many of those can be relied on."""
    done, inside = int(predicted.succeeded.sum()), int(predicted.in_domain.sum())
    return (
        f"{predicted.run.name} predicted {done:,} of {counted(len(predicted), 'row')}; "
        f"{inside:,} {'is' if inside == 1 else 'are'} inside its domain."
        + f" {len(predicted) - done:,} could not be predicted."
        * (done < len(predicted))
    )


def describe_score(predicted: Predicted) -> str:
    """Return how well the predictions match the table's own endpoint; "" if it has none."""
    if (known := predicted.known) is None:
        return ""
    endpoint, metrics = predicted.run.dataset.endpoint, predicted.metrics
    figures = (
        f"{STATISTICS[key].title} {format_cell(metrics[key]) or 'undefined'}"
        for key in headline(endpoint.task)
    )
    words = f"Against the file's own {endpoint.name} in {counted(len(known), 'row')}: {', '.join(figures)}."
    if predicted.lower is not None and predicted.upper is not None:
        held = (predicted.lower[known.rows] <= known.observed) & (
            known.observed <= predicted.upper[known.rows]
        )
        words += f" The 90% intervals hold {held.mean():.0%} of the values."
    if seen := int(predicted.seen[known.rows].sum()):
        words += (
            f" {seen:,} of these rows {'has' if seen == 1 else 'have'} the same descriptors as a training "
            "compound, which flatters the figures."
        )
    return words
