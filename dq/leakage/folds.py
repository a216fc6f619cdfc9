"""Leak-free folds, stored with a dataset or handed out for arrays. The SQL is the same:
`sql/folds/leak_free_folds.sql`.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dq import database, defaults
from dq.database import Connection, Location, batches, catalog, modules_view, scripts, stored_folds
from dq.database.batches import Batch
from dq.database.catalog import Names
from dq.errors import DqError, unknown
from dq.leakage import groups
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
    A dataset that cannot have such folds is skipped, unless that is true of all.
    """
    check_settings(folds, repeats, seed)
    if split not in (None, "folds", "forward"):
        raise unknown("split", str(split), ["folds", "forward"])
    described, faults = [], dict[str, str]()
    with database.writing(db) as con:
        names = catalog.shown(con, datasets, collection)
        timed = set() if split == "folds" else _timed(con, names)
        for batch in track(batches.of(con, names, view), "Assigning folds"):
            groups.hold(con, batch)
            untimed = [name for name in batch.offsets if name not in timed]
            if split == "forward":
                faults |= {name: _no_time(name) for name in untimed}
            elif untimed:
                faults |= _store_shuffled(con, batch, untimed, view, (folds, repeats, seed))
            for name in timed.intersection(batch.offsets):
                stored_folds.assign(con, name, view, folds, 1, seed, "forward")
            if stored := [name for name in batch.offsets if name not in faults]:
                described.append(describe_stored(con, batch, stored))
        if not described:
            raise DqError(faults[names[0]])
    split_of = pl.when(pl.col("dataset").is_in(timed)).then(pl.lit("forward"))
    assigned = pl.concat(described).sort("dataset")
    assigned.insert_column(1, split_of.otherwise(pl.lit("folds")).alias("split"))
    notes.no_folds(sorted(faults), folds, lack_time=split == "forward")
    notes.forward_folds(sorted(timed))
    return assigned


def describe_stored(con: Connection, batch: Batch, datasets: Sequence[str]) -> pl.DataFrame:
    """Sizes, defective counts and seen data of the stored folds of some datasets of a batch.

    Its groups are held.
    """
    stored = " union all ".join(
        f"select row_id + {batch.offsets[name]} as row_id, repeat, fold "
        f"from {scripts.quoted(name, 'folds')}"
        for name in datasets
    )
    con.execute(f'create or replace temp view "dq folds" as {stored}')
    return groups.ask(con, batch, scripts.text("folds/stored_folds.sql"))


def connection() -> AbstractContextManager[Connection]:
    """One that can make folds of arrays."""
    return database.bare("folds", "rows")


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

    `con` is any connection of dq's, such as `connection()`. Without `leak_free`, these are the
    plain stratified folds of published studies.
    """
    check_settings(folds, repeats, seed)
    columns = {f"metric_{i}": np.ascontiguousarray(values) for i, values in enumerate(metrics.T)}
    row_ids = np.arange(1, len(metrics) + 1)
    con.register("dq rows", {"row_id": row_ids, **columns, "defective": defective})
    source, macro = scripts.quoted("dq rows"), "leak_free_folds" if leak_free else "plain_folds"
    try:
        if leak_free:
            query = "select count(distinct group_id) from main.row_groups(?)"
            [(distinct,)] = con.execute(query, [source]).fetchall()
            if distinct < folds:
                raise DqError(_too_few("The data", distinct, folds))
        assigned = con.sql(
            f"select fold from main.{macro}(?, ?, ?, ?) order by repeat, row_id",
            params=[source, folds, repeats, seed],
        ).fetchnumpy()
    finally:
        con.unregister("dq rows")
    return np.asarray(assigned["fold"], dtype=np.int64).reshape(repeats, len(metrics))


def draw(
    con: Connection, group_ids: NDArray[np.integer], *, repeats: int, seed: int
) -> NDArray[np.int64]:
    """How often each bootstrap sample draws each row, with its group: repeats by rows."""
    con.register(
        "dq rows", pl.DataFrame({"own": group_ids, "defective": False}).with_row_index("row_id")
    )
    query = "select draws from main.bootstrap_draws(?, ?, ?) order by repeat, row_id"
    drawn = scripts.frame(con, query, scripts.quoted("dq rows"), repeats, seed)
    return drawn["draws"].to_numpy().reshape(repeats, len(group_ids))


def check_settings(folds: int, repeats: int, seed: int) -> None:
    for name, value, least, most in (
        ("folds", folds, 2, MOST_FOLDS),
        ("repeats", repeats, 1, MOST_REPEATS),
        ("seed", seed, 0, LARGEST_SEED),
    ):
        if not least <= value <= most:
            raise DqError(f"{option(name)} must be from {least} to {most:,}, not {value}.")


def _store_shuffled(
    con: Connection, batch: Batch, datasets: list[str], view: str, asked: tuple[int, int, int]
) -> dict[str, str]:
    """Assign the folds, repeats and seed that are `asked`, and say why any dataset has none."""
    query = f"select dataset, count(distinct group_id) from {groups.TABLE} group by all"
    distinct = dict.fromkeys(datasets, 0) | dict(groups.ask(con, batch, query).rows())
    numbers = {name: number for number, name in enumerate(batch.offsets, start=1)}
    enough = {name: numbers[name] for name in datasets if distinct[name] >= asked[0]}
    if enough:
        scripts.rows(con, "folds/assign_batch.sql", [*enough.values()], *asked)
    for name, number in enough.items():
        rows, params = scripts.text("folds/of_batch.sql"), [number, batch.offsets[name]]
        stored_folds.store(con, name, rows, params, (view, *asked, "folds"))
    return {
        name: _too_few(f"{name}.{view}", distinct[name], asked[0])
        for name in datasets
        if name not in enough
    }


def _timed(con: Connection, datasets: list[str]) -> set[str]:
    """Those whose rows have more than one time."""
    dated = "select dataset from main.datasets where time_column is not null and dataset in ?"
    spread = "select min(time) < max(time) from query_table(?)"
    modules = modules_view.name_of(con)
    return {
        name
        for (name,) in con.execute(dated, [datasets]).fetchall()
        if con.execute(spread, [scripts.quoted(name, modules(name))]).fetchall() == [(True,)]
    }


def _too_few(what: str, distinct: int, folds: int) -> str:
    return (
        f"{what} has {counted(distinct, 'distinct row')} of metrics, too few for "
        f"{folds} leak-free folds. Ask for fewer with {option('folds')}, or leave it out."
    )


def _no_time(dataset: str) -> str:
    return f"The rows of {dataset} have no time. Ingest it with {option('time')}."
