"""Seen data: how many test rows plain stratified folds also put in the training set."""

import os
from pathlib import Path

import polars as pl

from dq import database, defaults
from dq.database import Connection, Location, catalog
from dq.database.catalog import Names
from dq.errors import DqError
from dq.leakage import given_split
from dq.leakage.folds import check_settings, describe_stored
from dq.notes import leakage as notes
from dq.progress import track
from dq.spelling import option

_SHARES = ("repeated", "seen", "expected", "seen_metrics", "stored_folds")
SCHEMA = pl.Schema({"dataset": pl.String} | {f"{share}_percent": pl.Float64 for share in _SHARES})

_ROWS_SORTED_AT_ONCE = 4_000_000


def overlap(
    datasets: Names = None,
    *,
    collection: str | None = None,
    view: str = defaults.CHECKED_VIEW,
    folds: int = defaults.FOLDS,
    repeats: int = defaults.OVERLAP_REPEATS,
    seed: int = defaults.SEED,
    train: str | os.PathLike[str] | None = None,
    test: str | os.PathLike[str] | None = None,
    unseen: str | os.PathLike[str] | None = None,
    replace: bool = False,
    db: Location = None,
) -> pl.DataFrame:
    """The share of test rows that are seen in training under plain stratified folds.

    `seen_percent` is equality in metrics and label, averaged over `repeats`; `expected_percent`
    its exact expectation; `seen_metrics_percent` equality in metrics alone. Where `dq.folds` has
    stored folds of the same view, `stored_folds_percent` is measured in those.

    With `train` and `test`, each a dataset or a file, it counts the leak in that split instead,
    and can write the test rows that are not seen to the file `unseen`.
    """
    if train or test or unseen:
        if not (train and test) or datasets is not None or collection:
            sides = f"{option('train')} and {option('test')}"
            raise DqError(f"To check a split, give both {sides}, and no other dataset.")
        return given_split.check(train, test, view, Path(unseen) if unseen else None, replace, db)

    check_settings(folds, repeats, seed)
    records = []
    with database.reading(db) as con:
        stored = con.sql("select dataset, view_name from main.fold_settings").fetchall()
        for dataset in track(
            catalog.marked(catalog.select(con, datasets, collection)), "Counting seen data"
        ):
            source = catalog.view(con, dataset.name, view)
            record = {"dataset": dataset.name, **_seen_data(con, source, folds, repeats, seed)}
            if record["seen_percent"] is None:
                notes.no_rows(dataset.name, view)
            if (dataset.name, view) in stored:
                described = describe_stored(con, dataset.name, source)
                record["stored_folds_percent"] = described["seen_percent"].item()
            records.append(record)
    return pl.DataFrame(records, SCHEMA)


def _seen_data(
    con: Connection, source: str, folds: int, repeats: int, seed: int
) -> dict[str, float | None]:
    """All None if the view has no rows."""
    # With its group for its only metric, a row has the twins that it had.
    [(rows,)] = con.execute(
        "create or replace temp table dq_groups as from main.row_groups(?)", [source]
    ).fetchall()
    [(repeated, expected)] = con.execute(
        "from main.expected_seen_data('dq_groups', ?)", [folds]
    ).fetchall()
    batch = max(1, _ROWS_SORTED_AT_ONCE // max(rows, 1))
    seen = in_metrics = 0.0
    for done in range(0, repeats if rows else 0, batch):
        count = min(batch, repeats - done)
        query = "from main.seen_data('dq_groups', ?, ?, ?, done := ?)"
        [(with_label, without)] = con.execute(query, [folds, count, seed, done]).fetchall()
        seen += with_label * count / repeats
        in_metrics += without * count / repeats
    return {
        "repeated_percent": repeated,
        "seen_percent": seen if rows else None,
        "expected_percent": expected,
        "seen_metrics_percent": in_metrics if rows else None,
    }
