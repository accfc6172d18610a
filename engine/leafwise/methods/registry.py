"""Every method, and the reading of its settings."""

from __future__ import annotations

from typing import Any

import numpy as np

from leafwise.data.setup import Task
from leafwise.errors import InputError
from leafwise.methods.adaboost import ADABOOST
from leafwise.methods.base import Method, Parameter, Settings
from leafwise.methods.blend_best import BLEND_BEST
from leafwise.methods.blends import BLEND_ANY, BLEND_LINEAR, BLEND_UNIFORM
from leafwise.methods.c50 import C50
from leafwise.methods.cart import CART
from leafwise.methods.da import DA
from leafwise.methods.dt_rf import DT_RF
from leafwise.methods.dt_rf_plus import DT_RF_PLUS
from leafwise.methods.fitting import COMMON_PARAMETERS
from leafwise.methods.forests import BALANCED_RT, EXTRA_TREES, RANDOM_FOREST
from leafwise.methods.gbm import GBM
from leafwise.methods.knn import KNN
from leafwise.methods.pls import PLS
from leafwise.methods.svm import SVM

#: In the order in which they are offered.
METHODS: dict[str, Method] = {
    method.key: method
    for method in (
        DT_RF,
        DT_RF_PLUS,
        CART,
        RANDOM_FOREST,
        EXTRA_TREES,
        ADABOOST,
        GBM,
        BLEND_UNIFORM,
        BLEND_LINEAR,
        BLEND_ANY,
        BLEND_BEST,
        BALANCED_RT,
        C50,
        PLS,
        SVM,
        KNN,
        DA,
    )
}

_AUTOMATIC = ("", "auto", "automatic", "none")
_SWITCH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def default_methods(task: Task) -> tuple[str, ...]:
    """Return the methods that are trained unless the user chooses others. The first is the one shown."""
    return tuple(key for key in ("dt-rf-plus", "dt-rf", "random-forest") if task in METHODS[key].tasks)


def parameters_of(method: Method, task: Task) -> tuple[Parameter, ...]:
    """Return the method's own settings for a task, and then those that all methods have."""
    return tuple(it for it in (*method.parameters, *COMMON_PARAMETERS) if task in it.tasks)


def resolve_settings(method: Method, task: Task, given: Settings) -> Settings:
    """Return a value for every parameter: the one given, as a value or as text, or else the default."""
    parameters = {parameter.name: parameter for parameter in parameters_of(method, task)}
    for name in given:
        if name not in parameters:
            raise InputError(
                f"{method.title} has no setting “{name}” for {task}. Choose from {', '.join(parameters)}."
            )
    return {name: _read(it, given[name]) if name in given else it.default for name, it in parameters.items()}


def _read(parameter: Parameter, value: Any) -> bool | int | float | str | None:
    text = str(value).strip().lower()
    if parameter.kind == "bool":
        wanted = "true or false"
        if text in _SWITCH:
            return _SWITCH[text]
    elif parameter.kind == "choice":
        wanted = "one of " + ", ".join(parameter.choices)
        for choice in parameter.choices:
            if choice.lower() == text:
                return choice
    else:
        whole = parameter.kind == "int"
        wanted = (
            f"a {'whole ' if whole else ''}number from {parameter.minimum:.10g} to {parameter.maximum:.10g}"
        )
        number = _number(text)
        if parameter.minimum <= number <= parameter.maximum and (not whole or number.is_integer()):
            return int(number) if whole else number
    if parameter.default is None:
        if text in _AUTOMATIC:
            return None
        wanted += ", or “auto”"
    raise InputError(f"The setting “{parameter.name}” must be {wanted}, not “{value}”.")


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan
