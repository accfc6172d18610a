"""The opening summary: plain sentences built from the results, which say no more than those show."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from leafwise.arrays import column
from leafwise.data.dataset import Dataset
from leafwise.data.wording import counted
from leafwise.explain.nodes import NodeSummary, ranked, summarise_leaves
from leafwise.figures.lettering import percent
from leafwise.methods.registry import METHODS
from leafwise.phrases import listed
from leafwise.reports.document import Paragraph
from leafwise.reports.tables import held_out_parts
from leafwise.reports.wording import (
    amount,
    describe_descriptors,
    describe_endpoint,
    sentences,
    stated,
)
from leafwise.validation.comparison import WHERE, compare
from leafwise.validation.metrics import score
from leafwise.validation.permutation import group_label, unit_ranks
from leafwise.validation.plan import describe
from leafwise.validation.reliability import Coverage, at_threshold
from leafwise.validation.run import Part, Run
from leafwise.validation.scrambling import describe_scrambling
from leafwise.validation.trust import domain_summary

#: Below these held-out figures a model is called weak: the usual limit for Q², and a like one for MCC.
_WEAK = {"r2": 0.5, "mcc": 0.3}
#: An error measured on fewer compounds than this is not quoted.
_FEWEST = 5
#: The least Spearman's ρ for which a direction is stated.
_CLEAR_TREND = 0.3
#: A leaf's rule is quoted if it has at most this many characters.
_LONGEST_RULE = 100

HAND_EDITED = (
    "This tree was edited by hand with all the training data in view, so only a test set can score it."
)
OUTDATED = (
    "The data have changed since this model was trained. What follows describes the model and the data "
    "as they were then."
)


def summary(run: Run, runs: Sequence[Run]) -> list[Paragraph]:
    leaves = summarise_leaves(run)
    return [
        Paragraph(what_was_modelled(run), "What was modelled."),
        Paragraph(
            sentences(how_well(run), caveats(run), _among_others(run, runs), describe_scrambling(run)),
            "How well it predicts.",
        ),
        Paragraph(what_drives(run, leaves), "What drives it."),
        Paragraph(where_not_to_trust(run, leaves), "Where not to trust it."),
    ]


def what_was_modelled(run: Run) -> str:
    dataset = run.dataset
    endpoint = dataset.endpoint
    spread = ": " if endpoint.classes else f", with {endpoint.name} from "
    text = (
        f"{METHODS[run.method].title} was trained to predict {endpoint.name}, using "
        f"{describe_descriptors(dataset)}. The training set has {counted(len(dataset), 'compound')} from "
        f"{dataset.table.name or 'a table'}{spread}{describe_endpoint(dataset)}."
    )
    if run.test_set is not None:
        text += f" A test set of {counted(len(run.test_set), 'compound')} was kept out of training."
    return text


def how_well(run: Run) -> str:
    parts, edited = held_out_parts(run), HAND_EDITED * run.hand_edited
    if not parts:
        return sentences(
            edited,
            "This is not known: the model has been neither validated nor tested. Its figures on the training "
            "set say nothing about new compounds.",
        )
    key = "mcc" if run.dataset.endpoint.classes else "r2"
    weak = [WHERE[part] for part in parts if score(run, part)[key] < _WEAK[key]]
    verdict = f"The result {listed(weak)} is weak: do not rely on this model's predictions." if weak else ""
    return sentences(edited, *(_performance(run, part) for part in parts), verdict)


def caveats(run: Run) -> str:
    """Say what flatters the held-out figures; "" if nothing is known to."""
    copies = run.validation is not None and run.plan.grouping == "none"
    return sentences(
        "Copies of a compound were allowed in different folds, which flatters the validation."
        * (copies and len(set(run.dataset.groups)) < len(run.dataset)),
        *(f"Caution: {each.message}" for each in run.findings if each.code == "overlap"),
    )


def what_drives(run: Run, leaves: Sequence[NodeSummary]) -> str:
    dataset, overall = run.dataset, run.model.importances()
    names = [descriptor.name for descriptor in dataset.descriptors]
    found = []
    if overall is not None and (top := ranked(overall, 3)):
        shares = listed(f"{names[index]} ({percent(overall.values[index])})" for index in top)
        found.append(
            f"The descriptors with the largest shares of the importance are {shares}."
            if len(top) > 1
            else f"The only descriptor of any importance is {names[top[0]]}."
        )
        found.append(_direction(run.dataset, top[0]))
    if (held_out := run.held_out_importance) and (top := ranked(held_out.overall, 3)):
        labels = listed(group_label(dataset, held_out.groups[index]) for index in top)
        found.append(f"On held-out compounds, the predictions depend most on {labels}.")
    if len(leaves) > 1 and (first := leaves[0].tree.conditions[1]):
        found.append(f"The tree splits first on {names[first.descriptor]}, and has {len(leaves):,} leaves.")
    elif leaves:
        found.append("The tree has no split: all compounds share one leaf.")
    return sentences(*found) or "This model gives no importances of its own, so the report cannot say."


def where_not_to_trust(run: Run, leaves: Sequence[NodeSummary]) -> str:
    dataset, parts = run.dataset, held_out_parts(run)
    found = [
        "Do not rely on it for compounds unlike the training set, which lie outside its applicability domain."
    ]
    if parts:
        found += [domain_error(run, parts[0]), _worst_leaf(run, leaves, parts[0])]
    small = [str(leaf.number) for leaf in leaves if leaf.too_small]
    if small and len(leaves) > 1:
        subject = f"Leaf {small[0]} holds" if len(small) == 1 else f"Leaves {listed(small, 6)} hold"
        found.append(f"{subject} too few compounds to trust.")
    if not dataset.endpoint.classes:
        found.append(f"Nothing shows how it behaves beyond the range measured, {describe_endpoint(dataset)}.")
    findings = {*dataset.table.findings, *dataset.findings, *run.findings}
    if warnings := sum(finding.level == "warning" for finding in findings):
        found.append(f"The checks of the data raised {counted(warnings, 'warning')}.")
    return sentences(*found)


def domain_error(run: Run, part: Part) -> str:
    """Say how many held-out compounds lay outside the domain, and how well those were predicted."""
    domain = domain_summary(run, part)
    if domain is None:
        return ""
    text = (
        f"{WHERE[part].capitalize()}, {percent(1 - domain.coverage)} of the compounds lay outside the domain"
    )
    if min(domain.outside_count, domain.inside_count) < _FEWEST:
        return text + "."
    text += f"; {_error(run, domain.outside)} there, against {_size(run, domain.inside)} inside."
    no_worse = _loss(run, domain.outside) <= _loss(run, domain.inside)
    return text + " So the domain did not single out worse predictions." * no_worse


def describe_coverage(coverage: Mapping[Part, Coverage]) -> str:
    """Say how often the 90% intervals held the measured value."""
    if not coverage:
        return ""
    shares = listed(
        f"{percent(each.share)} of the compounds {WHERE[part]}" for part, each in coverage.items()
    )
    how = "Each tenth of the validation was judged by intervals calibrated on the other nine."
    return sentences(f"They held the measured value for {shares}.", how * ("validation" in coverage))


def describe_threshold(run: Run, part: Part, threshold: float | None) -> str:
    """Say what a threshold on the probability, or else the method's own decision, gives."""
    figures = stated(
        score(at_threshold(run, threshold), part), ["sensitivity", "specificity", "precision", "mcc"]
    )
    whose = "The method's own decisions give" if threshold is None else "This gives"
    advice = " Choose a threshold by the validation, not by the test set." * (part == "test")
    return f"{whose} {figures} {WHERE[part]}.{advice}"


def _direction(dataset: Dataset, index: int) -> str:
    """Say which way the measurements go with a descriptor, if they clearly do."""
    endpoint, descriptor = dataset.endpoint, dataset.descriptors[index]
    y = (dataset.y == endpoint.positive).astype(float) if endpoint.classes else dataset.y
    rho = unit_ranks(column(dataset.X, index)) @ unit_ranks(y)
    if descriptor.levels or abs(rho) < _CLEAR_TREND:
        return ""
    trend = f"tend to have a {'higher' if rho > 0 else 'lower'} {endpoint.name}"
    if endpoint.classes:
        trend = f"are {'more' if rho > 0 else 'less'} often in class {endpoint.classes[endpoint.positive]}"
    return f"Compounds with a higher {descriptor.name} {trend}."


def _performance(run: Run, part: Part) -> str:
    endpoint, scores = run.dataset.endpoint, score(run, part)
    opening = "On the test set" if part == "test" else f"In {describe(run.plan).partition(',')[0]}"
    if part == "validation" and run.plan.scheme == "holdout":
        opening = f"On {describe(run.plan).partition(',')[0]}"
    again = part == "test" and run.validation is not None
    if not endpoint.classes:
        how = "it was" if again else "unseen compounds were predicted with a mean absolute error of"
        return f"{opening}, {how} {amount(scores['mae'], endpoint)} ({stated(scores, ['r2', 'rmse'])})."
    which = "" if again else " of unseen compounds"
    text = f"{opening}, {percent(scores['accuracy'])}{which} were put in the right class"
    if len(endpoint.classes) == 2 and np.isfinite([scores["sensitivity"], scores["specificity"]]).all():
        text += (
            f": {percent(scores['sensitivity'])} of class {endpoint.classes[endpoint.positive]} and "
            f"{percent(scores['specificity'])} of class {endpoint.classes[1 - endpoint.positive]}"
        )
    return f"{text} ({stated(scores, ['balanced_accuracy', 'mcc', 'auc']) or 'all of one class'})."


def _among_others(run: Run, runs: Sequence[Run]) -> str:
    comparison = compare([*(other for other in runs if other is not run), run])
    standings = [standing for standing in comparison.standings if standing.comparable]
    own = next((standing for standing in standings if standing.run is run), None)
    if own is None or len(standings) < 2 or not np.isfinite(own.value):
        return ""
    if own is standings[0]:
        tied = listed((each.run.name for each in standings[1:] if each.ties_best), 4)
        doubt = f", though {tied} cannot be told apart from it" if tied else ""
        return f"In validation it scored best of the {len(standings)} runs compared{doubt}."
    figure = stated({comparison.statistic: standings[0].value}, [comparison.statistic])
    gap = (
        "but its lead over this model may be chance"
        if own.ties_best
        else "and its lead over this model is more than chance"
    )
    best = f"{standings[0].run.name} scored best in validation ({figure})"
    return f"Of the {len(standings)} runs compared, {best}, {gap}."


def _worst_leaf(run: Run, leaves: Sequence[NodeSummary], part: Part) -> str:
    def loss(leaf: NodeSummary) -> float:
        return _loss(run, getattr(leaf, part))

    def scored(leaf: NodeSummary) -> int:
        return int(np.isin(leaf.test_rows if part == "test" else leaf.rows, run.parts[part].rows).sum())

    judged = [leaf for leaf in leaves if not leaf.too_small and scored(leaf) >= 2 * _FEWEST]
    if len(judged) < 2 or not loss(worst := max(judged, key=loss)):
        return ""
    rule = f" ({worst.rule_text})" if len(worst.rule_text) <= _LONGEST_RULE else ""
    return f"It is least accurate in {worst.title.lower()}{rule}, where {_error(run, getattr(worst, part))}."


def _loss(run: Run, scores: dict[str, float]) -> float:
    return 1 - scores["accuracy"] if run.dataset.endpoint.classes else scores["mae"]


def _error(run: Run, scores: dict[str, float]) -> str:
    measure = "accuracy" if run.dataset.endpoint.classes else "mean absolute error"
    return f"the {measure} was {_size(run, scores)}"


def _size(run: Run, scores: dict[str, float]) -> str:
    endpoint = run.dataset.endpoint
    return percent(scores["accuracy"]) if endpoint.classes else amount(scores["mae"], endpoint)
