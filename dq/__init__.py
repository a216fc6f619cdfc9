"""A SQL-centric data-quality toolkit over DuckDB for software defect data.

Each command is a function of the same name that returns a Polars frame (`dq list` is
`dq.datasets`). A name is imported on first use, so `import dq` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from dq.errors import DqError as DqError

__version__ = "0.1.0"

if TYPE_CHECKING:
    from dq.analysis.comparing import compare as compare
    from dq.auditing.workflow import audit as audit
    from dq.cleansing import clean as clean
    from dq.estimators.autospearman import AutoSpearman as AutoSpearman
    from dq.estimators.forward_splitter import ForwardSplit as ForwardSplit
    from dq.estimators.gis import GIS as GIS
    from dq.estimators.naive_bayes import NaiveBayes as NaiveBayes
    from dq.estimators.nn_filter import NNFilter as NNFilter
    from dq.estimators.recommended import Recommended as Recommended
    from dq.estimators.splitter import LeakFreeKFold as LeakFreeKFold
    from dq.experiments.experiment import experiment as experiment
    from dq.experiments.leak_cost import leak_cost as leak_cost
    from dq.exporting import export as export
    from dq.ingestion import ingest as ingest
    from dq.inventory import datasets as datasets
    from dq.inventory import load as load
    from dq.inventory import remove as remove
    from dq.inventory import sql as sql
    from dq.leakage.folds import folds as folds
    from dq.leakage.overlap import overlap as overlap
    from dq.mining.workflow import mine as mine
    from dq.prediction.workflow import predict as predict
    from dq.presentation.demo import demo as demo
    from dq.presentation.report.site import report as report
    from dq.presentation.reproductions import reproduce as reproduce
    from dq.validation.validate import validate as validate
else:
    # Hidden from type checkers, which would take any name for one that `__getattr__` gives.
    _MODULES = {
        "compare": "analysis.comparing",
        "audit": "auditing.workflow",
        "clean": "cleansing",
        "AutoSpearman": "estimators.autospearman",
        "ForwardSplit": "estimators.forward_splitter",
        "GIS": "estimators.gis",
        "NaiveBayes": "estimators.naive_bayes",
        "NNFilter": "estimators.nn_filter",
        "Recommended": "estimators.recommended",
        "LeakFreeKFold": "estimators.splitter",
        "experiment": "experiments.experiment",
        "leak_cost": "experiments.leak_cost",
        "export": "exporting",
        "ingest": "ingestion",
        **dict.fromkeys(("datasets", "load", "remove", "sql"), "inventory"),
        "folds": "leakage.folds",
        "overlap": "leakage.overlap",
        "mine": "mining.workflow",
        "predict": "prediction.workflow",
        "demo": "presentation.demo",
        "report": "presentation.report.site",
        "reproduce": "presentation.reproductions",
        "validate": "validation.validate",
    }
    __all__ = ["DqError", *_MODULES]

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'dq' has no attribute {name!r}")
        return getattr(import_module(f"dq.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
