"""The methods paragraph: what was done, in the past tense, with numbered citations."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from scipy import sparse

from leafwise.data.dataset import Dataset
from leafwise.data.filters import describe_filter
from leafwise.data.wording import counted
from leafwise.methods.registry import METHODS, parameters_of
from leafwise.phrases import listed
from leafwise.reports.wording import describe_descriptors, sentences, structure_kinds
from leafwise.tabular import Cell
from leafwise.validation.comparison import RESAMPLES
from leafwise.validation.domain import COVERED, NEIGHBOURS
from leafwise.validation.permutation import GROUP_CORRELATION
from leafwise.validation.plan import describe
from leafwise.validation.run import Run

_RDKIT = "RDKit: Open-source cheminformatics, https://www.rdkit.org."
_SCIKIT_LEARN = (
    "F. Pedregosa et al., Scikit-learn: Machine Learning in Python, J. Mach. Learn. Res. 12, 2825–2830 "
    "(2011)."
)
_PLATT = (
    "J. Platt, Probabilistic Outputs for Support Vector Machines and Comparisons to Regularized Likelihood "
    "Methods, in Advances in Large Margin Classifiers, MIT Press, 61–74 (1999)."
)
_CONFORMAL = (
    "V. Vovk, A. Gammerman and G. Shafer, Algorithmic Learning in a Random World, Springer, New York (2005)."
)
OECD_PRINCIPLES = (
    "OECD, Principles for the validation, for regulatory purposes, of (quantitative) structure–activity "
    "relationship models, https://www.oecd.org/chemicalsafety/risk-assessment/37849783.pdf (2004)."
)


@dataclass
class Bibliography:
    """Numbers references in the order in which they are first cited."""

    references: list[str] = field(default_factory=list)

    def cite(self, citation: str) -> str:
        """Return " [1, 2]" for a citation of one reference a line; "" for an empty one."""
        cited = list(filter(None, citation.splitlines()))
        self.references += [each for each in cited if each not in self.references]
        numbers = sorted(self.references.index(each) + 1 for each in cited)
        return f" {numbers}" if numbers else ""


def methods_paragraph(run: Run, runs: Sequence[Run], bibliography: Bibliography) -> str:
    """Describe the run, and name the other methods that were trained on the same data and folds."""
    circumstances = run.fingerprint, run.plan, run.seed
    alike = (other.method for other in runs if (other.fingerprint, other.plan, other.seed) == circumstances)
    data = sentences(
        describe_data(run), describe_preparation(run.dataset), describe_origin(run, bibliography)
    )
    model = describe_algorithm(run, bibliography)
    others = [METHODS[key] for key in dict.fromkeys(alike) if key != run.method]
    others = others if len(run.parts) > 1 else []
    compared = listed((method.title + bibliography.cite(method.citation) for method in others), len(METHODS))
    return sentences(
        data,
        model,
        describe_validation(run),
        f"The model was compared with {compared} on the same held-out compounds, by a paired bootstrap "
        f"with {RESAMPLES:,} resamples." * bool(compared),
        _describe_analyses(run),
        describe_domain(run),
        describe_calibration(run, bibliography),
        f"Calculations used Leafwise {run.versions.get('Leafwise', '')} with scikit-learn "
        f"{run.versions.get('scikit-learn', '')}{bibliography.cite(_SCIKIT_LEARN)}. "
        f"The random seed was {run.seed}.",
    )


def describe_data(run: Run) -> str:
    endpoint = run.dataset.endpoint
    text = (
        f"A {endpoint.task} model of {endpoint.name} was built from {counted(len(run.dataset), 'compound')}"
    )
    if endpoint.classes:
        text += f", with {endpoint.classes[endpoint.positive]} as the positive class"
    return text + "."


def describe_preparation(dataset: Dataset) -> str:
    """Say what the user did to the table; "" if nothing."""
    setup, cut = dataset.setup, dataset.setup.class_threshold
    kept = listed(map(describe_filter, setup.filters))
    return sentences(
        f"Only rows with {kept} were kept." if kept else "",
        f"The user excluded {counted(len(setup.excluded_rows), 'row')}." if setup.excluded_rows else "",
        "The endpoint's decimal logarithm was taken." if setup.log_endpoint else "",
        "" if cut is None else f"The endpoint was cut into two classes at {cut:g}.",
    )


def describe_origin(run: Run, bibliography: Bibliography) -> str:
    kinds, how = structure_kinds(run.dataset), []
    if "smiles" in kinds:
        how.append(f"RDKit {run.versions.get('rdkit', '')}{bibliography.cite(_RDKIT)}")
    if "formula" in kinds:
        how.append("atomic fractions, their pairwise products and the average atomic weight")
    text = f"Each compound was described by {describe_descriptors(run.dataset)}"
    return f"{text}, using {listed(how)}." if how else f"{text}."


def describe_algorithm(run: Run, bibliography: Bibliography) -> str:
    method = METHODS[run.method]
    given = [
        (parameter.title, run.settings.get(parameter.name))
        for parameter in parameters_of(method, run.dataset.endpoint.task)
        if parameter in method.parameters or run.settings.get(parameter.name) != parameter.default
    ]
    values = {title: value for title, value in (*given, *run.chosen.items()) if value is not None}
    settings = "; ".join(f"{_uncapitalised(title)} = {_value(value)}" for title, value in values.items())
    phrases = _phrases()
    description = (phrases | phrases[run.dataset.endpoint.task]).get(run.method)
    named = method.title + bibliography.cite(method.citation)
    return sentences(
        f"The method was {named}, {description}." if description else f"The method was {named}.",
        f"The final model had these settings: {settings}." if settings else "",
        _describe_gaps(run),
        "The tree was then edited by hand with all the training data in view, and its leaves were refitted."
        * run.hand_edited,
    )


def describe_importance(run: Run) -> str:
    """Say how the model's own importances were measured; "" if it has none."""
    if run.model.importances() is None:
        return ""
    kinds = _phrases()["importance"]
    return f"A descriptor's importance is its share of {kinds.get(run.method, kinds['default'])}."


def _describe_gaps(run: Run) -> str:
    X = run.dataset.X
    if not np.isnan(X.data if sparse.issparse(X) else X).any():
        return ""
    kinds = _phrases()["missing"]
    return str(kinds.get(run.method, kinds["default"]))


def _describe_analyses(run: Run) -> str:
    rounds = 0 if run.scrambling is None else len(run.scrambling.scores)
    return sentences(
        f"Chance correlation was tested by {counted(rounds, 'round')} of Y-scrambling." * bool(rounds),
        "Permutation importances were measured on held-out compounds, with descriptors of rank correlation "
        f"{GROUP_CORRELATION} or more shuffled together." * (run.held_out_importance is not None),
    )


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads(
        (files("leafwise_resources") / "report" / "methods.toml").read_text(encoding="utf-8")
    )


def describe_validation(run: Run) -> str:
    text = "No cross-validation was carried out."
    if run.validation is not None:
        plan = describe(replace(run.plan, split_column=""))
        text = (
            f"Predictive ability was estimated by {plan}; every step of fitting, "
            "including any screening and tuning, was repeated without the held-out compounds."
        )
    if run.test_set is not None:
        text += f" The final model was tested on {counted(len(run.test_set), 'further compound')}."
    return text


def describe_domain(run: Run) -> str:
    if run.trust is None:
        return ""
    elements = "A new compound with an element absent from the training set was always considered outside."
    return sentences(
        f"A compound was considered inside the applicability domain if its mean Euclidean distance to its "
        f"{NEIGHBOURS} nearest training compounds was within the {COVERED * 100:.0f}th percentile of that "
        "distance in the training set, on descriptors that were scaled and then weighted by their importance "
        "in a small forest.",
        elements * bool(structure_kinds(run.dataset)),
    )


def describe_calibration(run: Run, bibliography: Bibliography) -> str:
    if run.trust is None or run.trust.basis == "none":
        return ""
    source = "held-out" if run.trust.basis == "validation" else "out-of-bag"
    if run.dataset.endpoint.classes:
        cited = bibliography.cite(_PLATT)
        return f"Class probabilities were calibrated on {source} predictions by Platt scaling{cited}."
    cited = bibliography.cite(_CONFORMAL)
    return f"Conformal 90% prediction intervals{cited} were calibrated on {source} residuals."


def _value(value: Cell) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else str(value)


def _uncapitalised(text: str) -> str:
    return text[0].lower() + text[1:] if text[1:2].islower() else text
