"""A draft of the QSAR Model Reporting Format, arranged by the five OECD principles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Literal

from leafwise.data.wording import counted
from leafwise.explain.listing import rules_grid
from leafwise.explain.nodes import ranked
from leafwise.figures.accuracy import performance_figure
from leafwise.methods.registry import METHODS
from leafwise.phrases import listed
from leafwise.reports import tables
from leafwise.reports.blocks import illustrated, shortened
from leafwise.reports.document import Block, Field, Form, Heading, Paragraph, Table
from leafwise.reports.procedure import (
    OECD_PRINCIPLES,
    Bibliography,
    describe_algorithm,
    describe_calibration,
    describe_domain,
    describe_origin,
    describe_preparation,
    describe_validation,
)
from leafwise.reports.subject import Subject
from leafwise.reports.summary import HAND_EDITED, caveats, domain_error, what_drives, where_not_to_trust
from leafwise.reports.wording import describe_endpoint, number, sentences, stated
from leafwise.validation.comparison import WHERE, compare
from leafwise.validation.metrics import golbraikh_tropsha, headline, score
from leafwise.validation.run import Part, Run
from leafwise.validation.scrambling import describe_scrambling

_NOT_DONE = "Not carried out."
_IN_WORKBOOK = "The Excel form of this draft lists each compound's measured and predicted value."


def qmrf_blocks(subject: Subject) -> Iterator[Block]:
    run, bibliography = subject.run, Bibliography()
    yield Paragraph(
        f"This draft follows the outline of the QSAR Model Reporting Format and the five OECD principles"
        f"{bibliography.cite(OECD_PRINCIPLES)}. It is not the official template, and claims "
        "no conformity with any regulation. Only you can fill in the fields marked “To be completed”."
    )
    yield from _part("The model and its authors", _general(subject))
    yield from _part("Principle 1: a defined endpoint", _endpoint(subject))
    yield from _part("Principle 2: an unambiguous algorithm", _algorithm(run, bibliography))
    if len(subject.leaves) > 1:
        rules = rules_grid(run)
        rules = replace(rules, headers=rules.headers[:4], rows=[row[:4] for row in rules.rows])
        yield from shortened(rules, "The tree's rules.", 60)
    yield from _part("Principle 3: a defined domain of applicability", _domain(subject, bibliography))
    yield Heading("Principle 4: goodness of fit, robustness and predictivity")
    yield from _part("Internal validation", _internal(run), 2)
    yield from _part("External validation", _external(run), 2)
    yield Table(tables.metrics_grid(run), "All statistics.")
    parts = tables.held_out_parts(run)
    caption = f"Measured and predicted {run.dataset.endpoint.name}, {listed(WHERE[part] for part in parts)}."
    yield from illustrated(*(performance_figure(run, part) for part in parts), caption=caption)
    yield from _part("Principle 5: a mechanistic interpretation, if possible", _mechanism(subject))
    yield from _part("Other information", [_open("9.1 Comments", "anything else that a user should know")])
    yield Heading("9.2 Bibliography", 2)
    for index, reference in enumerate(bibliography.references, 1):
        yield Paragraph(f"[{index}] {reference}", style="reference")


def _part(title: str, fields: list[Field], level: Literal[1, 2] = 1) -> Iterator[Block]:
    yield Heading(title, level)
    yield Form(tuple(fields))


def _open(label: str, wanted: str) -> Field:
    return Field(label, f"To be completed: {wanted}.", open=True)


def _software(run: Run) -> str:
    return listed(f"{name} {version}" for name, version in tables.versions_of(run).items()) + "."


def _general(subject: Subject) -> list[Field]:
    run = subject.run
    others = listed((other.name for other in subject.peers[1:]), 20)
    return [
        Field("1.1 Title", f"{METHODS[run.method].title} model of {run.dataset.endpoint.name}"),
        Field(
            "1.2 Related models",
            f"Trained on the same data: {others}." if others else "None in this project.",
        ),
        Field("1.3 Software", _software(run)),
        Field("2.1 Date of this draft", date.today().isoformat()),
        _open("2.2 Authors", "who wrote this document, with contact details"),
        _open("2.3–2.4 Updates", "dates and nature of any updates"),
        _open("2.5–2.6 Developers", "who built the model, and when"),
        _open("2.7 References", "publications on the model or its data"),
        _open("2.8–2.9 Availability", "whether the model and its data are public, and any other QMRF for it"),
    ]


def _endpoint(subject: Subject) -> list[Field]:
    dataset = subject.run.dataset
    endpoint = dataset.endpoint
    unit = "None: the endpoint is a class." if endpoint.classes else endpoint.unit
    variable = f"{endpoint.name}: {describe_endpoint(dataset)}."
    if endpoint.classes:
        variable += f" The positive class is {endpoint.classes[endpoint.positive]}."
    return [
        _open("3.1 Species", "the species or test system, if any"),
        _open("3.2–3.3 Endpoint", f"what “{endpoint.name}” measures, and under which conditions"),
        Field("3.4 Units", unit)
        if unit
        else _open("3.4 Units", f"the unit of “{endpoint.name}”, if it has one"),
        Field("3.5 Dependent variable", variable),
        _open("3.6 Protocol", "the test guideline or experimental method"),
        _open("3.7 Data quality", "the source of the measurements, and their variability"),
    ]


def _algorithm(run: Run, bibliography: Bibliography) -> list[Field]:
    dataset, method = run.dataset, METHODS[run.method]
    names = [descriptor.name for descriptor in dataset.descriptors]
    leading = [names[index] for index in ranked(run.model.importances(), 10)]
    used = f"The most important are {listed(leading, 10)}." if leading else ""
    return [
        Field("4.1 Type of model", f"{method.title}, for {dataset.endpoint.task}."),
        Field(
            "4.2 Explicit algorithm",
            f"{describe_algorithm(run, bibliography)} The seed was {run.seed}. The project file holds the "
            "whole fitted model.",
        ),
        Field(
            "4.3 Descriptors",
            sentences(f"{counted(len(names), 'descriptor')}.", used or listed(names, 20) + "."),
        ),
        Field("4.4 Descriptor selection", _selection(run)),
        Field("4.5 Descriptor generation", describe_origin(run, bibliography)),
        _open("4.6 Descriptor software", "the program and version behind the table's own descriptors")
        if any(not descriptor.computed_from for descriptor in dataset.descriptors)
        else Field("4.6 Descriptor software", _software(run)),
        Field(
            "4.7 Compounds per descriptor",
            f"{len(dataset):,} / {len(names):,} = {len(dataset) / len(names):.3g}",
        ),
    ]


def _selection(run: Run) -> str:
    if most := run.settings.get("most_descriptors"):
        return (
            f"Inside each fold, descriptors were ranked against the endpoint, and at most {most} were kept."
        )
    if not run.settings.get("screening"):
        return "None: the method was offered every descriptor."
    return (
        "Inside each fold, descriptors that were constant, repeated another or seemed unrelated were dropped."
    )


def _domain(subject: Subject, bibliography: Bibliography) -> list[Field]:
    run = subject.run
    limit = f"The limit is a distance of {number(run.trust.domain.cutoff)}." if run.trust else ""
    return [
        _open("5.1 Description", "the classes of chemicals that the training set represents"),
        Field("5.2 Method", sentences(describe_domain(run), limit, describe_calibration(run, bibliography))),
        Field("5.3 Software", f"Leafwise {run.versions.get('Leafwise', '')}."),
        Field("5.4 Limits", where_not_to_trust(run, subject.leaves)),
    ]


def _internal(run: Run) -> list[Field]:
    alone = replace(run, test_set=None, findings=())
    validated = sentences(describe_validation(alone), _figures(run, "validation"), caveats(alone))
    by_one = run.validation is not None and run.plan.scheme == "loo"
    by_many = run.validation is not None and not by_one
    interval = compare([run]).sentences
    dataset = run.dataset
    return [
        Field(
            "6.1–6.4 Training set",
            f"{counted(len(dataset), 'compound')} from {dataset.table.name}. {_IN_WORKBOOK}",
        ),
        Field(
            "6.5–6.6 Preprocessing",
            sentences(describe_preparation(dataset), *(each.message for each in dataset.findings[:10]))
            or "None.",
        ),
        Field("6.7 Goodness of fit", _figures(run, "training")),
        Field("6.8 Leave-one-out", validated if by_one else _NOT_DONE),
        Field(
            "6.9 Leave-many-out",
            validated if by_many else sentences(_NOT_DONE, HAND_EDITED * run.hand_edited),
        ),
        Field("6.10 Y-scrambling", describe_scrambling(run) or _NOT_DONE),
        Field(
            "6.11 Bootstrap",
            f"The held-out predictions were resampled, without refitting. {interval[0]}"
            if interval
            else _NOT_DONE,
        ),
    ]


def _external(run: Run) -> list[Field]:
    if run.test_set is None:
        return [Field("7.1 Test set", "None. The model has not been validated externally.")]
    criteria = golbraikh_tropsha(run, "test")
    met = f"It meets {sum(each.met for each in criteria)} of {len(criteria)} Golbraikh–Tropsha conditions."
    return [
        Field(
            "7.1–7.5 Test set",
            f"{counted(len(run.test_set), 'compound')} from {run.test_set.table.name} "
            f"({describe_endpoint(run.test_set)}). {_IN_WORKBOOK}",
        ),
        _open(
            "7.6 Design",
            "how the test compounds were chosen, and whether they influenced any choice of model",
        ),
        Field(
            "7.7 Statistics",
            sentences(_figures(run, "test"), met * bool(criteria), caveats(replace(run, validation=None))),
        ),
        Field("7.8 Coverage of the domain", domain_error(run, "test")),
        _open("7.9 Assessment", "whether the test set is large and varied enough for the intended use"),
    ]


def _mechanism(subject: Subject) -> list[Field]:
    return [
        _open("8.1 Mechanistic basis", "why the leading descriptors should bear on the endpoint"),
        _open("8.2 A priori or a posteriori", "whether that explanation came before the model or after it"),
        Field("8.3 What the model shows", what_drives(subject.run, subject.leaves)),
    ]


def _figures(run: Run, part: Part) -> str:
    if part not in run.parts:
        return ""
    text = stated(score(run, part), headline(run.dataset.endpoint.task))
    return f"{text[:1].upper()}{text[1:]}."
