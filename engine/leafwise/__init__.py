"""Validated, readable structure-property models.

The public names are imported on first use, so that the window can show before NumPy has loaded.
"""

from importlib import import_module
from typing import Any

__version__ = "1.0.0"

_MODULES = {
    "DTRFClassifier": "estimators",
    "DTRFRegressor": "estimators",
    "InputError": "errors",
    "Plan": "validation.plan",
    "Progress": "progress",
    "Project": "project.state",
    "ReadOptions": "data.table",
    "RowFilter": "data.setup",
    "Setup": "data.setup",
    "build_dataset": "data.building",
    "build_report": "reports.building",
    "from_frame": "frames",
    "load_project": "project.file",
    "predict_table": "prediction.predict",
    "predict_text": "prediction.predict",
    "read_table": "data.reading",
    "save_document": "reports.saving",
    "save_project": "project.file",
    "score": "validation.metrics",
    "table_of": "data.reading",
    "to_frame": "frames",
    "train": "validation.training",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
