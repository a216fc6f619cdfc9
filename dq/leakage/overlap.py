"""Seen data: how many test rows plain stratified folds also put in the training set."""

import os
from functools import partial
from pathlib import Path

import polars as pl

from dq import database, defaults
from dq.database import Connection, Location, batches, catalog, parallel
from dq.database.batches import Batch
from dq.database.catalog import Names
from dq.errors import DqError
from dq.leakage import given_split, groups
from dq.leakage.folds import check_settings, describe_stored
from dq.notes import leakage as notes
from dq.spelling import option

_SHARES = ("repeated", "seen", "expected", "seen_metrics", "stored_folds")
SCHEMA = pl.Schema({"dataset": pl.String} | {f"{share}_percent": pl.Float64 for share in _SHARES})

_ROWS_SORTED_AT_ONCE = 1_000_000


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
    with database.reading(db) as con:
        names = catalog.shown(con, datasets, collection)
        query = "select dataset from main.fold_settings where view_name = ?"
        stored = {name for (name,) in con.execute(query, [view]).fetchall()}
        read = batches.of(con, names, view)
        count = partial(_shares, stored=stored, folds=folds, repeats=repeats, seed=seed)
        with parallel.connections(con, len(read)) as connections:
            found = parallel.each(
                connections, count, batches.dealt(read, len(connections)), "Counting seen data"
            )
    shares = pl.concat([pl.DataFrame(schema=SCHEMA), *found], how="diagonal")
    shares = pl.DataFrame({"dataset": names}).join(shares, "dataset", "left", maintain_order="left")
    for name in shares.filter(pl.col("seen_percent").is_null())["dataset"]:
        notes.no_rows(name, view)
    return shares


def _shares(
    con: Connection, batch: Batch, *, stored: set[str], folds: int, repeats: int, seed: int
) -> pl.DataFrame:
    """A row for each dataset of the batch that has any. Those `stored` have folds of this view."""
    at_once = max(1, _ROWS_SORTED_AT_ONCE // max(groups.hold(con, batch), 1))
    query, parts = "from main.seen_by_dataset(?, ?, ?, ?, done := ?)", []
    for done in range(0, repeats, at_once):
        count = min(at_once, repeats - done)
        part = groups.ask(con, batch, query, groups.TABLE, folds, count, seed, done)
        parts.append(part.with_columns(pl.exclude("dataset") * count / repeats))
    shares = groups.expected_seen_data(con, batch, folds).join(
        pl.concat(parts).group_by("dataset").sum(), "dataset"
    )
    if with_folds := sorted(stored.intersection(batch.offsets)):
        measured = describe_stored(con, batch, with_folds)
        shares = shares.join(
            measured.select("dataset", stored_folds_percent="seen_percent"), "dataset", "left"
        )
    return shares
