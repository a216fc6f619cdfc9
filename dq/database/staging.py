"""Datasets that are built side by side, and stored in one transaction.

A transaction belongs to one connection. So other connections build the datasets, each in a database
of its own in memory, and that one copies them in.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count

from dq.database import definitions, migrations, parallel, views
from dq.database.connection import Connection, second_connection
from dq.database.scripts import quoted

_JOBS_A_STAGE = 6
"""To set up a stage and copy it takes as long as a few small datasets do."""

_numbers = count()
"""A transaction remembers a detached database by its name, so no name is used twice."""


@contextmanager
def side_by_side(con: Connection, jobs: int) -> Iterator[list[Connection]]:
    """Connections to build new datasets on, which `con` has when the block ends.

    Each sees an empty database with dq's tables and macros, or there is only `con` itself. Leave
    `con` alone meanwhile: once it lists a stage's objects, it sees no later change to them.
    """
    cores = parallel.cores(con)
    if (hands := min(cores, jobs // _JOBS_A_STAGE)) < 2:
        yield [con]
        return
    target = _database(con)
    with ExitStack() as stack:
        stages = [stack.enter_context(second_connection(con)) for _ in range(hands)]
        for stage in stages:
            name = quoted(f"dq stage {next(_numbers)}")
            stage.execute(f"attach ':memory:' as {name}; use {name}")
            for table in migrations.tables():
                stage.execute(f"create table {table} as from {target}.main.{table} limit 0")
            views.build_main(stage)
        # DuckDB's own threads would only take turns with those of the stages.
        con.execute("set threads = ?", [cores // hands])
        yield stages
        con.execute("set threads = ?", [cores])
        # DuckDB copies a database only whole, and only if no name is in the way.
        for stage in stages:
            definitions.drop(stage, "main")
            for table in migrations.tables():
                stage.execute(f'alter table {table} rename to "dq staged {table}"')
        for stage in stages:
            _store(con, stage)


def _store(con: Connection, stage: Connection) -> None:
    source, target = _database(stage), _database(con)
    con.execute(f"copy from database {source} to {target}")
    for table in migrations.tables():
        con.execute(f'insert into {table} from "dq staged {table}"; drop table "dq staged {table}"')
    stage.execute(f"use {target}; detach {source}")


def _database(con: Connection) -> str:
    [(name,)] = con.execute("select current_database()").fetchall()
    return quoted(name)
