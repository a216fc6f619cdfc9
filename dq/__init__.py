"""A SQL-centric data-quality toolkit over DuckDB for software defect data.

Each command is a function of the same name that returns a Polars frame (`dq list` is
`dq.datasets`). A name is imported on first use, so `import dq` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from dq.errors import DqError as DqError

__version__ = "0.1.0"

if TYPE_CHECKING:
    from dq.api import *  # noqa: F403
    from dq.demonstration import demo as demo
    from dq.estimators.gis import GIS as GIS
    from dq.estimators.naive_bayes import NaiveBayes as NaiveBayes
    from dq.estimators.nn_filter import NNFilter as NNFilter
    from dq.estimators.recommended import Recommended as Recommended
    from dq.estimators.splitter import LeakFreeKFold as LeakFreeKFold
    from dq.experiments.frames import compare as compare
    from dq.experiments.frames import experiment as experiment
    from dq.experiments.frames import leak_cost as leak_cost
    from dq.experiments.frames import predict as predict
    from dq.reporting.site import report as report
    from dq.reproduction.workflow import reproduce as reproduce

_NAMES = {
    "dq.estimators.splitter": ("LeakFreeKFold",),
    "dq.estimators.gis": ("GIS",),
    "dq.estimators.naive_bayes": ("NaiveBayes",),
    "dq.estimators.nn_filter": ("NNFilter",),
    "dq.estimators.recommended": ("Recommended",),
    "dq.demonstration": ("demo",),
    "dq.reporting.site": ("report",),
    "dq.reproduction.workflow": ("reproduce",),
    "dq.experiments.frames": ("compare", "experiment", "leak_cost", "predict"),
    "dq.api": (
        "clean",
        "datasets",
        "export",
        "folds",
        "ingest",
        "load",
        "overlap",
        "remove",
        "sql",
        "validate",
    ),
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names}
__all__ = ["DqError", *_MODULES]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'dq' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
