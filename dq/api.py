"""The Python faces of the workflows that the command line runs without importing Polars."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import polars as pl

from dq import cleansing, exporting, ingestion, inventory
from dq.database import Location
from dq.inventory import load as load
from dq.leakage import folds as leak_free
from dq.leakage import overlap as seen_data
from dq.table import Table
from dq.validation import validate as validation

P = ParamSpec("P")


def as_frame(workflow: Callable[P, Table]) -> Callable[P, pl.DataFrame]:
    """The same function, returning a Polars frame."""

    @wraps(workflow)
    def run(*args: P.args, **kwargs: P.kwargs) -> pl.DataFrame:
        return workflow(*args, **kwargs).frame()

    return run


ingest = ingestion.ingest
datasets = as_frame(inventory.datasets)
remove = as_frame(inventory.remove)
clean = as_frame(cleansing.clean)
validate = as_frame(validation.validate)
folds = as_frame(leak_free.folds)
overlap = as_frame(seen_data.overlap)
export = as_frame(exporting.export)


def sql(query: str, *, db: Location = None) -> pl.DataFrame:
    """The result of a query."""
    with inventory.query(query, db) as result:
        frame: pl.DataFrame = result.pl()
    return frame
