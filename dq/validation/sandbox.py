"""A connection for SQL that someone else may have written, and the view that it runs on."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from dq import database
from dq.database import Connection, Location, definitions, scripts, views
from dq.database.connection import FILE, MEMORY
from dq.errors import DqError
from dq.validation.columns import RAW, Nameable, under_dq_names
from dq.validation.suites import Suite

_SHIPPED, _OWN = scripts.quoted(MEMORY, "dq rules"), scripts.quoted(MEMORY, "own rules")
_ABSENT = re.compile(r'(?:Referenced column|does not have a column named) "([^"]+)"')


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


def absent_column(error: Exception) -> str | None:
    """The column for want of which a query could not be bound, if that is why."""
    found = isinstance(error, duckdb.BinderException) and _ABSENT.search(str(error))
    return found[1] if found else None


def for_the_shell(query: str | None) -> str | None:
    """A rule's query as it runs on the database file, unless it needs a view made in memory."""
    if not query or _SHIPPED in query or _OWN in query:
        return None
    return query.replace(f"{scripts.quoted(FILE)}.", "")


@contextmanager
def batch(suite: Suite, dataset: str, columns: Nameable) -> Iterator[str]:
    """Yield the name of what `{batch}` stands for.

    Rule views read `prepared`. To check another view, they are made anew in a schema in memory,
    where that view's rows go by the name `prepared`.
    """
    con, is_prepared = columns.con, under_dq_names(columns.view) == "prepared"
    if suite.is_of_macro:
        source = duckdb.ConstantExpression(scripts.quoted(dataset, under_dq_names(columns.view)))
        yield f"main.{suite.rule_view}({source})"
        return
    if not suite.rule_view or (is_prepared and not suite.own_sql):
        yield scripts.quoted(dataset, suite.rule_view or columns.view)
        return

    # Rules read their source several times, and later stages are costly to compute.
    kind = "view" if is_prepared else "table"
    con.execute(f"create schema {_SHIPPED}; create schema {_OWN}")
    try:
        con.execute(f"create {kind} {_SHIPPED}.prepared as from {columns.rows}")
        con.execute(f"create view {_SHIPPED}.{RAW} as from {columns.raw}")
        _define(con, scripts.text(views.RULES), suite.name, _SHIPPED)
        if suite.own_sql:
            _define_own(suite, columns, f"{_SHIPPED}.prepared")
        yield f"{_OWN if suite.own_sql else _SHIPPED}.{scripts.quoted(suite.rule_view)}"
    finally:
        con.execute(f"use {scripts.quoted(FILE)}")
        con.execute(f"drop schema {_OWN} cascade; drop schema {_SHIPPED} cascade")


def _define_own(suite: Suite, columns: Nameable, prepared: str) -> None:
    """Its `prepared` gains the file's columns as it asks for them, so `*` takes in no others."""
    con = columns.con
    con.execute(f"create view {_OWN}.prepared as from {prepared}")
    try:
        _define(con, suite.own_sql, suite.name, _OWN, _SHIPPED)
    except duckdb.BinderException as error:
        if not (wider := columns.widened(prepared, absent_column(error))):
            raise
        con.execute(f"use {scripts.quoted(FILE)}; drop schema {_OWN} cascade; create schema {_OWN}")
        _define_own(suite, columns, wider)


def _define(con: Connection, sql: str, origin: str, *schemas: str) -> None:
    con.execute("set search_path = ?", [",".join([*schemas, scripts.quoted(FILE, "main")])])
    con.execute("\n;".join(statement for statement, _ in definitions.parse(sql, origin).statements))
