"""Rule views over any rows.

A rule view reads `prepared`. To check other rows, it is made anew in a schema in memory, where
those rows go by that name.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb

from dq.database import Connection, batches, definitions, scripts, views
from dq.database.batches import Batch
from dq.database.connection import MEMORY
from dq.validation.suites import Suite

COPY = scripts.quoted("dq rules of one")


@contextmanager
def shipped(con: Connection, schema: str, rows: str, *, copy: bool = False) -> Iterator[str]:
    """Within the block, the names of dq's rule views mean views of `rows`. Yields their schema.

    `copy` is for rows that are costly to compute: rules read their source several times.
    """
    with searched_first(con, schema) as qualified:
        con.execute(f"create {'table' if copy else 'view'} prepared as from {rows}")
        for statement, made in definitions.parse(scripts.text(views.RULES), views.RULES).statements:
            if made:
                con.execute(definitions.unbound(statement))
        yield qualified


def of_batch(con: Connection, macro: str, batch: Batch) -> Iterator[tuple[str, str]]:
    """Each dataset of a batch, with a name for its rule view that holds until the next."""
    rules = scripts.quoted("dq rules")
    with batches.held(con, batch) as rows:
        con.execute(f"create or replace temp table {rules} as from main.{macro}(?)", [rows])
    for dataset, offset in batch.offsets.items():
        con.execute(
            f"create or replace temp view {COPY} as "
            f'select * exclude ("its dataset") replace (row_id - {offset} as row_id) from {rules} '
            f'where "its dataset" = {duckdb.ConstantExpression(dataset)}'
        )
        yield dataset, COPY


def name(suite: Suite, schema: str, view: str = "prepared") -> str:
    """The rule view of a suite in a quoted schema, or the call on `view` that stands in for it."""
    if suite.is_of_macro:
        source = duckdb.ConstantExpression(f"{schema}.{scripts.quoted(view)}")
        return f"main.{suite.rule_view}({source})"
    return f"{schema}.{scripts.quoted(str(suite.rule_view))}"


@contextmanager
def searched_first(con: Connection, schema: str) -> Iterator[str]:
    """A schema in memory for the length of the block, in which new objects go. Yields it quoted."""
    qualified = scripts.quoted(MEMORY, schema)
    [(path,)] = con.execute("select current_setting('search_path')").fetchall()
    con.execute(f"create schema {qualified}")
    try:
        con.execute("set search_path = ?", [f"{qualified},{path}"])
        yield qualified
    finally:
        with suppress(duckdb.Error):  # An aborted transaction refuses it.
            con.execute("set search_path = ?", [path])
            con.execute(f"drop schema {qualified} cascade")
