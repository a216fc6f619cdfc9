"""The groups of equal rows in a batch of datasets, which is all that folds and seen data need."""

import polars as pl

from dq.database import Connection, batches, scripts
from dq.database.batches import Batch

TABLE = scripts.quoted("dq groups")


def hold(con: Connection, batch: Batch) -> int:
    """Fill `TABLE` for this connection, and return its number of rows."""
    with batches.held(con, batch) as source:
        [(rows,)] = scripts.rows(con, "overlap/groups.sql", source, [*batch.offsets])
    return int(rows)


def ask(con: Connection, batch: Batch, query: str, *params: object) -> pl.DataFrame:
    """The result of a query on `TABLE`, with the name of each `dataset` in place of its number."""
    names = dict(enumerate(batch.offsets, start=1))
    found = scripts.frame(con, query, *params)
    return found.with_columns(pl.col("dataset").replace_strict(names, return_dtype=pl.String))


def expected_seen_data(con: Connection, batch: Batch, folds: int) -> pl.DataFrame:
    """The `repeated_percent` and `expected_percent` of each dataset of `TABLE`."""
    return ask(con, batch, "from main.expected_seen_by_dataset(?, ?)", TABLE, folds)
