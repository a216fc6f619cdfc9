"""Datasets that are built side by side, and stored in one transaction.

A transaction belongs to one connection. So each other connection builds its datasets in a database
of its own in memory, from which the first one copies them.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from dq.database import definitions, migrations, parallel, views
from dq.database.connection import Connection
from dq.database.scripts import quoted


@contextmanager
def side_by_side(con: Connection, jobs: int) -> Iterator[list[Connection]]:
    """`con`, and others that each see an empty database with dq's tables and macros."""
    with parallel.connections(con, jobs) as connections:
        target = _database(con)
        for number, other in enumerate(connections[1:]):
            other.execute(f'attach \':memory:\' as "dq stage {number}"; use "dq stage {number}"')
            for table in migrations.tables():
                other.execute(f"create table {table} as from {target}.main.{table} limit 0")
            views.build_main(other)
        yield connections


def store(con: Connection, other: Connection) -> None:
    """Copy what another connection has built. `con` must have no dataset of the same name."""
    stage = _database(other)
    # DuckDB copies a database only whole, and only if no name is in the way.
    definitions.drop(other, "main")
    for table in migrations.tables():
        other.execute(f'alter table {table} rename to "dq staged {table}"')
    con.execute(f"copy from database {stage} to {_database(con)}")
    for table in migrations.tables():
        con.execute(f'insert into {table} from "dq staged {table}"; drop table "dq staged {table}"')
    other.execute(f"use {_database(con)}; detach {stage}")


def _database(con: Connection) -> str:
    [(name,)] = con.execute("select current_database()").fetchall()
    return quoted(name)
