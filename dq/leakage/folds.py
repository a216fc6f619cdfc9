"""Leak-free folds, stored with a dataset or handed out for arrays. The SQL is the same:
`sql/folds/leak_free_folds.sql`.
"""

from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dq import database, defaults
from dq.database import Connection, Location, catalog, scripts, views
from dq.database.catalog import Names
from dq.errors import DqError, unknown
from dq.notes import leakage as notes
from dq.phrases import counted
from dq.progress import track
from dq.spelling import option

MOST_FOLDS = 100_000
MOST_REPEATS = 100_000
LARGEST_SEED = 2**32 - 1


def folds(
    datasets: Names = None,
    *,
    collection: str | None = None,
    view: str = defaults.CHECKED_VIEW,
    split: Literal["folds", "forward"] | None = None,
    folds: int = defaults.FOLDS,
    repeats: int = defaults.FOLD_REPEATS,
    seed: int = defaults.SEED,
    db: Location = None,
) -> pl.DataFrame:
    """Store stratified folds that keep rows with equal metrics together, as each `<dataset>.folds`.

    Where rows have a time, the folds are blocks of it, each to be predicted from those before,
    unless `split` is "folds". Returns how even the folds are, and the seen data measured in them.
    """
    check_settings(folds, repeats, seed)
    if split not in (None, "folds", "forward"):
        raise unknown("split", str(split), ["folds", "forward"])
    described = []
    with database.writing(db) as con:
        for dataset in track(
            catalog.marked(catalog.select(con, datasets, collection)), "Assigning folds"
        ):
            source = catalog.view(con, dataset.name, view)
            if _goes_forward(con, dataset.name, split):
                views.assign_folds(con, dataset.name, view, folds, 1, seed, "forward")
            else:
                _check_enough_groups(con, source, folds, f"{dataset.name}.{view}")
                views.assign_folds(con, dataset.name, view, folds, repeats, seed, "folds")
            described.append(describe_stored(con, dataset.name, source))
    assigned = pl.concat(described)
    notes.forward_folds(assigned.filter(split="forward")["dataset"].to_list())
    return assigned


def describe_stored(con: Connection, dataset: str, source: str) -> pl.DataFrame:
    """Sizes, defective counts and seen data of a dataset's stored folds of the view `source`."""
    query, stored = scripts.text("folds/stored_folds.sql"), scripts.quoted(dataset, "folds")
    return scripts.frame(con, query, source, stored, dataset)


def assign(
    con: Connection,
    metrics: NDArray[np.float64],
    defective: NDArray[np.bool_],
    *,
    folds: int = defaults.FOLDS,
    repeats: int = defaults.FOLD_REPEATS,
    seed: int = defaults.SEED,
    leak_free: bool = True,
) -> NDArray[np.int64]:
    """The fold, from 1, of each row in each repeat: an array of repeats by rows.

    `con` is any connection of dq's, such as `database.scratch()`. Without `leak_free`, these are
    the plain stratified folds of published studies.
    """
    check_settings(folds, repeats, seed)
    columns = {f"metric_{i}": np.ascontiguousarray(values) for i, values in enumerate(metrics.T)}
    row_ids = np.arange(1, len(metrics) + 1)
    con.register("dq rows", {"row_id": row_ids, **columns, "defective": defective})
    source, macro = scripts.quoted("dq rows"), "leak_free_folds" if leak_free else "plain_folds"
    try:
        if leak_free:
            _check_enough_groups(con, source, folds, "The data")
        assigned = con.sql(
            f"select fold from main.{macro}(?, ?, ?, ?) order by repeat, row_id",
            params=[source, folds, repeats, seed],
        ).fetchnumpy()
    finally:
        con.unregister("dq rows")
    return np.asarray(assigned["fold"], dtype=np.int64).reshape(repeats, len(metrics))


def draw(
    con: Connection, groups: NDArray[np.integer], *, repeats: int, seed: int
) -> NDArray[np.int64]:
    """How often each bootstrap sample draws each row, with its group: repeats by rows."""
    con.register(
        "dq rows", pl.DataFrame({"own": groups, "defective": False}).with_row_index("row_id")
    )
    query = "select draws from main.bootstrap_draws(?, ?, ?) order by repeat, row_id"
    drawn = scripts.frame(con, query, scripts.quoted("dq rows"), repeats, seed)
    return drawn["draws"].to_numpy().reshape(repeats, len(groups))


def check_settings(folds: int, repeats: int, seed: int) -> None:
    for name, value, least, most in (
        ("folds", folds, 2, MOST_FOLDS),
        ("repeats", repeats, 1, MOST_REPEATS),
        ("seed", seed, 0, LARGEST_SEED),
    ):
        if not least <= value <= most:
            raise DqError(f"{option(name)} must be from {least} to {most:,}, not {value}.")


def _check_enough_groups(con: Connection, source: str, folds: int, what: str) -> None:
    query = "select count(distinct group_id) from main.row_groups(?)"
    [(groups,)] = con.execute(query, [source]).fetchall()
    if groups < folds:
        raise DqError(
            f"{what} has {counted(groups, 'distinct row')} of metrics, too few for "
            f"{folds} leak-free folds. Ask for fewer with {option('folds')}, or leave it out."
        )


def _goes_forward(con: Connection, dataset: str, split: str | None) -> bool:
    query = f"select min(time) < max(time) from {scripts.quoted(dataset, 'modules')}"
    [(has_time,)] = con.execute(query).fetchall()
    if split == "forward" and not has_time:
        raise DqError(f"The rows of {dataset} have no time. Ingest it with {option('time')}.")
    return bool(has_time) and split != "folds"
