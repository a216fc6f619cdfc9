"""The leak in a given split: test rows that are also among the training rows."""

import os
from pathlib import Path
from typing import Any

import polars as pl

from dq import database, exporting, ingestion, outputs, readers
from dq.database import Connection, Location, batches, building, catalog, modules_view, scripts
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.leakage import unchanged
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
        "unchanged": pl.Int64,
    }
)

Side = str | os.PathLike[str]
"""A dataset by its name, or a file by its path."""


def check(
    train: Side, test: Side, view: str, unseen: Path | None, replace: bool, db: Location
) -> pl.DataFrame:
    """One row of counts. `unseen` is a file for the test rows neither seen nor unchanged."""
    if unseen:
        unseen = outputs.free_file(
            unseen, exporting.FORMATS, replace=replace, db=database.locate(db)
        )
    with database.scratch() as con:
        _bring(con, "train", train, view, db, with_raw=False)
        _bring(con, "test", test, view, db, with_raw=unseen is not None)
        counts = _count_seen(con, view)
        if not counts:
            raise DqError(
                f"{train} and {test} have no metric in common, so they cannot be compared."
            )
        if unseen:
            con.execute(scripts.text("overlap/unseen.sql"))
            rows = exporting.write(con, "unseen", unseen, replace=replace)
            notes.unseen_written(rows, unseen)
    notes.split_leaks(counts["seen_metrics"], counts["unchanged"])
    return pl.DataFrame([{"train": Path(train).name, "test": Path(test).name, **counts}], SCHEMA)


def _count_seen(con: Connection, view: str) -> dict[str, Any] | None:
    """How many rows of a view of the schema `test` are in that of `train`, on their shared metrics.

    `seen` is equality in metrics and label, `seen_metrics` in metrics alone, and `unchanged` in the
    module's name and all metrics but those of its history. None if they share no metric. Each row's
    verdicts are left in "dq split", and the unchanged rows in "dq unchanged".
    """
    in_train = set(con.sql(f"from {quoted('train', view)}").columns)
    shared = [name for name in con.sql(f"from {quoted('test', view)}").columns if name in in_train]
    if not (metrics := len(shared) - len(("row_id", "defective"))):
        return None
    for side in ("train", "test"):
        rows = f"select {', '.join(map(quoted, shared))} from {quoted(side, view)}"
        con.execute(f"create or replace temp view {quoted(f'dq {side}')} as {rows}")
    marking = f'create or replace temp table "dq split" as {scripts.text("overlap/split.sql")}'
    con.execute(marking, [quoted("dq train"), quoted("dq test")])
    with unchanged.named_modules(con, batches.of(con, ["train", "test"], view)) as modules:
        code = modules.comparisons([("test", "train")]).rename({"not_of_history": "metrics"})
        same = modules.same(code.drop("own")).select("row_id").pl()
    con.register("dq unchanged", same)
    [counts] = scripts.frame(con, scripts.text("overlap/split_counts.sql")).to_dicts()
    is_named = con.sql("select count(module) from test.modules").fetchall() != [(0,)]
    can_tell = is_named and len(code["metrics"][0])
    return {"metrics": metrics, **counts, "unchanged": len(same) if can_tell else None}


def _bring(
    con: Connection, schema: str, side: Side, view: str, db: Location, *, with_raw: bool
) -> None:
    """Give the scratch database a side's view, modules and roles, and its `raw` if asked."""
    path = Path(side).expanduser()
    if path.is_file():
        try:
            ingestion.read_file(con, path, schema, {})
        except DqError as error:
            raise DqError(
                f"{error}\nOptions belong to {command('ingest')}: run it, and name the dataset."
            ) from error
        if view != "prepared":
            building.build(con, [schema])
        catalog.view(con, schema, view)
        return

    if path.name.lower().endswith(readers.SUFFIXES):
        raise DqError(f"{path} does not exist.")
    con.execute(f"create schema {schema}")
    with database.reading(db) as stored:
        [dataset] = catalog.select(stored, str(side))
        tables = {
            view: catalog.view(stored, dataset.name, view),
            "modules": quoted(dataset.name, modules_view.name_of(stored)(dataset.name)),
        }
        if with_raw:
            tables["raw"] = quoted(dataset.name, "raw")
        for name, table in tables.items():
            con.from_arrow(stored.sql(f"from {table}").to_arrow_table()).to_table(
                quoted(schema, name)
            )
        roles = "select * replace (? as dataset) from main.column_roles where dataset = ?"
        con.from_arrow(
            stored.sql(roles, params=[schema, dataset.name]).to_arrow_table()
        ).insert_into("column_roles")
