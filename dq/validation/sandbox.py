"""A connection for SQL that someone else may have written, and the view that it runs on."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from dq import database
from dq.database import Connection, Location, definitions, scripts, views
from dq.database.connection import FILE, MEMORY
from dq.errors import DqError
from dq.validation.suites import Suite

_SCHEMA = scripts.quoted(MEMORY, "dq rules")


@contextmanager
def confined(db: Location) -> Iterator[Connection]:
    """The database, read-only, with no way to other files, extensions or settings."""
    with database.reading(db) as con:
        con.execute(
            "set autoload_known_extensions = false; set enable_external_access = false; "
            "set lock_configuration = true"
        )
        yield con


def check_is_one_query(con: Connection, sql: str) -> None:
    """Refuse all but a single `select`: DuckDB lets other statements reach the database's files."""
    statements = con.extract_statements(sql)
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise DqError("A rule must be a single select.")


def stored_batch(suite: Suite, dataset: str, view: str) -> str | None:
    """The view in the file that `{batch}` stands for, if there is one."""
    if not suite.rule_view:
        return scripts.quoted(dataset, view)
    is_stored = view == "prepared" and not suite.own_sql
    return scripts.quoted(dataset, suite.rule_view) if is_stored else None


@contextmanager
def batch(con: Connection, suite: Suite, dataset: str, view: str) -> Iterator[str]:
    """Yield the name of what `{batch}` stands for.

    Rule views read `prepared`. To check another view, they are made anew in a schema in memory,
    where that view's rows go by the name `prepared`.
    """
    if stored := stored_batch(suite, dataset, view):
        yield stored
        return

    rules = definitions.parse(f"{scripts.text(views.RULES)}\n{suite.own_sql}", suite.name)
    # Rules read their source several times, and later stages are costly to compute.
    kind = "view" if view == "prepared" else "table"
    con.execute(f"create schema {_SCHEMA}")
    try:
        con.execute(
            f"create {kind} {_SCHEMA}.prepared as from {scripts.quoted(FILE, dataset, view)}"
        )
        con.execute("set search_path = ?", [f"{_SCHEMA},{scripts.quoted(FILE, 'main')}"])
        con.execute("\n;".join(statement for statement, _ in rules.statements))
        yield f"{_SCHEMA}.{scripts.quoted(str(suite.rule_view))}"
    finally:
        con.execute(f"use {scripts.quoted(FILE)}; drop schema {_SCHEMA} cascade")
