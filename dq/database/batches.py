"""Datasets that have the same columns, read as one table.

On a small dataset a query takes longer to plan than to run, so one query serves many.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass

import duckdb
from duckdb import ConstantExpression

from dq.database import catalog, modules_view
from dq.database.connection import Connection
from dq.database.scripts import quoted

_MOST_CELLS_HELD = 20_000_000
_MOST_DATASETS = 50
_SIZES = (
    "select schema_name, max(estimated_size) from duckdb_tables() "
    "where database_name = current_database() group by schema_name"
)
_EDITED = "select dataset from main.datasets where is_edited is not false"


@dataclass(frozen=True)
class Batch:
    offsets: dict[str, int]
    """Each dataset, with the multiple of 2**32 that is added to its row ids."""
    metrics: list[str]
    cells: int
    """About how many values it has."""
    rows: str
    """A query for the view's rows, with "its dataset". As one more metric, that column keeps
    equal rows of two datasets apart."""
    modules: str
    """A query for the `row_id`, `module`, `time` and `effort` of each row, and its `own_id`."""


def of(
    con: Connection,
    datasets: Sequence[str],
    view: str = "prepared",
    *,
    is_alone: Callable[[list[str]], bool] = lambda _: False,
) -> list[Batch]:
    """A view of some datasets, in batches. `is_alone` is asked of a dataset's metrics."""
    sizes = dict(con.execute(_SIZES).fetchall())
    [(database,)] = con.execute("select current_database()").fetchall()
    edited = {name for (name,) in con.execute(_EDITED).fetchall()}
    planned: list[tuple[list[str], dict[str, int], list[int]]] = []
    unfilled: dict[Hashable, tuple[dict[str, int], list[int]]] = {}
    for number, name in enumerate(datasets):
        columns = tuple(catalog.view_columns(con, name, view).items())
        metrics = [column for column, _ in columns if column not in ("row_id", "defective")]
        # A table has no estimate until it is committed.
        size = sizes.get(name) or len(con.sql(f"select row_id from {quoted(name, view)}"))
        own = size * len(metrics)
        kin = name if name in edited and _has_wide_ids(con, name) else columns
        offsets, cells = unfilled.get(kin, ({}, []))
        if not 0 < len(offsets) < _MOST_DATASETS or is_alone(metrics) or not _fit(*cells, own):
            offsets, cells = unfilled[kin] = {}, []
            planned.append((metrics, offsets, cells))
        offsets[name] = number << 32
        cells.append(own)

    def union(offsets: dict[str, int], source: Callable[[str], str], columns: str) -> str:
        return " union all ".join(
            f"select {columns.format(name=ConstantExpression(name), offset=offset)} "
            f"from {quoted(database, name, source(name))}"
            for name, offset in offsets.items()
        )

    rows = '{name} as "its dataset", * replace (row_id + {offset} as row_id)'
    modules = "row_id + {offset} as row_id, row_id as own_id, module, time, effort"
    viewed, named = (lambda _: view), modules_view.name_of(con)
    return [
        Batch(each, metrics, sum(cells), union(each, viewed, rows), union(each, named, modules))
        for metrics, each, cells in planned
    ]


def in_steps(datasets: Sequence[str]) -> list[Sequence[str]]:
    """Runs of datasets that could each fill a batch."""
    return [datasets[i : i + _MOST_DATASETS] for i in range(0, len(datasets), _MOST_DATASETS)]


def dealt(batches: Sequence[Batch], hands: int) -> list[Batch]:
    """In such an order that the runs of `parallel.each` have about as much to read."""
    by_size = sorted(batches, key=lambda batch: -batch.cells)
    return [batch for hand in range(hands) for batch in by_size[hand::hands]]


def kind(*batches: Batch) -> str:
    """What to create to name these rows. If they are too many to hold, they are read each time."""
    return "table" if _fit(*(batch.cells for batch in batches)) else "view"


@contextmanager
def temporary(con: Connection, name: str, query: str, *batches: Batch) -> Iterator[str]:
    """Within the block, a query over some batches has this quoted name on this connection."""
    con.execute(f"create temp {kind(*batches)} {name} as {query}")
    try:
        yield name
    finally:
        with suppress(duckdb.Error):  # An aborted transaction refuses it.
            con.execute(f"drop {kind(*batches)} {name}")


def held(con: Connection, batch: Batch) -> AbstractContextManager[str]:
    """Within the block, the batch's rows have a name on this connection."""
    return temporary(con, quoted("dq batch"), batch.rows, batch)


def _has_wide_ids(con: Connection, name: str) -> bool:
    """Whether an edit has left row ids that an offset would not keep apart from another's."""
    query = f"from {quoted(name, 'prepared')} where row_id not between 0 and 2^32 - 1 limit 1"
    return bool(con.execute(query).fetchall())


def _fit(*cells: int) -> bool:
    return sum(cells) <= _MOST_CELLS_HELD
