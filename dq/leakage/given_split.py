"""The leak in a given split: test rows that are also among the training rows."""

import os
from pathlib import Path
from typing import Any

import polars as pl

from dq import database, exporting, ingestion, outputs, readers
from dq.database import Connection, Location, catalog, scripts, views
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.notes import leakage as notes
from dq.spelling import command

SCHEMA = pl.Schema(
    {
        "train": pl.String,
        "test": pl.String,
        "metrics": pl.Int64,
        "test_rows": pl.Int64,
        "seen": pl.Int64,
        "seen_percent": pl.Float64,
        "seen_metrics": pl.Int64,
        "seen_metrics_percent": pl.Float64,
    }
)

Side = str | os.PathLike[str]
"""A dataset by its name, or a file by its path."""


def check(
    train: Side, test: Side, view: str, unseen: Path | None, replace: bool, db: Location
) -> pl.DataFrame:
    """One row of counts. `unseen` is a file for the test rows whose metrics are not in `train`."""
    if unseen:
        outputs.check_suffix(unseen, exporting.FORMATS)
        outputs.check_free(unseen, replace=replace, keep=database.locate(db))
    with database.scratch() as con:
        training = _bring(con, "train", train, view, db, with_raw=False)
        testing = _bring(con, "test", test, view, db, with_raw=unseen is not None)
        counts = count_seen(con, training, testing)
        if not counts:
            raise DqError(
                f"{train} and {test} have no metric in common, so they cannot be compared."
            )
        if unseen:
            con.execute(scripts.text("overlap/unseen.sql"))
            rows = exporting.write(con, "unseen", unseen, replace=replace)
            notes.unseen_written(rows, unseen)
    if counts["seen_metrics"]:
        notes.split_leaks(counts["seen_metrics"])
    return pl.DataFrame([{"train": Path(train).name, "test": Path(test).name, **counts}], SCHEMA)


def count_seen(con: Connection, train: str, test: str) -> dict[str, Any] | None:
    """How many rows of the view `test` are in the view `train`, on the metrics that they share.

    `seen` is equality in metrics and label, and `seen_metrics` in metrics alone. None if they share
    no metric. Each row's verdict is left in the temporary table "dq split".
    """
    in_train = set(con.sql(f"from {train}").columns)
    columns = [column for column in con.sql(f"from {test}").columns if column in in_train]
    metrics = len(columns) - len(("row_id", "defective"))
    if not metrics:
        return None
    for side, source in (("dq train", train), ("dq test", test)):
        shared = ", ".join(map(quoted, columns))
        con.execute(f"create or replace temp view {quoted(side)} as select {shared} from {source}")
    con.execute(
        'create or replace temp table "dq split" as ' + scripts.text("overlap/split.sql"),
        [quoted("dq train"), quoted("dq test")],
    )
    [counts] = scripts.frame(con, scripts.text("overlap/split_counts.sql")).to_dicts()
    return {"metrics": metrics, **counts}


def _bring(
    con: Connection, schema: str, side: Side, view: str, db: Location, *, with_raw: bool
) -> str:
    """Give the scratch database a side's view, and its `raw` if asked. Return the view's name."""
    path = Path(side).expanduser()
    if path.is_file():
        try:
            ingestion.read_file(con, path, schema, {})
        except DqError as error:
            raise DqError(
                f"{error}\nOptions belong to {command('ingest')}: run it, and name the dataset."
            ) from error
        if view != "prepared":
            views.build(con, schema)
        return catalog.view(con, schema, view)

    if path.name.lower().endswith(readers.SUFFIXES):
        raise DqError(f"{path} does not exist.")
    con.execute(f"create schema {schema}")
    with database.reading(db) as stored:
        dataset = catalog.one(stored, str(side))
        tables = {view: catalog.view(stored, dataset.name, view)}
        if with_raw:
            tables["raw"] = quoted(dataset.name, "raw")
        for name, table in tables.items():
            con.from_arrow(stored.sql(f"from {table}").to_arrow_table()).to_table(
                quoted(schema, name)
            )
    return quoted(schema, view)
