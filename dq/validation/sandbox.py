"""A connection for SQL that someone else may have written, and the view that it runs on."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

import duckdb

from dq import database
from dq.database import Connection, Location, definitions, scripts
from dq.database.connection import FILE, MEMORY
from dq.errors import DqError
from dq.validation import rule_views
from dq.validation.columns import RAW, Nameable, under_dq_names
from dq.validation.suites import Suite

_ABSENT = re.compile(r'(?:Referenced column|does not have a column named) "([^"]+)"')


@contextmanager
def confined(db: Location) -> Iterator[Connection]:
    """The database, read-only, with no way to other files, extensions or settings."""
    with database.reading(db) as con:
        con.execute(
            "set autoload_known_extensions = false; set enable_external_access = false; "
            "set allowed_configs = ['enable_progress_bar']; set lock_configuration = true"
        )
        yield con


@cache
def check_is_one_query(sql: str) -> None:
    """Refuse all but a single `select`: DuckDB lets other statements reach the database's files."""
    statements = duckdb.extract_statements(sql)
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise DqError("A rule must be a single select.")


def absent_column(error: Exception) -> str | None:
    """The column for want of which a query could not be bound, if that is why."""
    found = isinstance(error, duckdb.BinderException) and _ABSENT.search(str(error))
    return found[1] if found else None


def for_the_shell(query: str | None) -> str | None:
    """A rule's query as it runs on the database file, unless it needs a view made in memory."""
    if not query or scripts.quoted(MEMORY) in query or rule_views.COPY in query:
        return None
    return query.replace(f"{scripts.quoted(FILE)}.", "")


@contextmanager
def batch(suite: Suite, columns: Nameable, copy: str | None) -> Iterator[str]:
    """Yield the name of what `{batch}` stands for. `copy` has the same rows, if it is given."""
    con, dataset, view = columns.con, columns.dataset, under_dq_names(columns.view)
    if not suite.rule_view:
        yield scripts.quoted(dataset, columns.view)
    elif suite.is_of_macro or (view == "prepared" and not suite.own_sql):
        yield rule_views.name(suite, scripts.quoted(dataset), view)
    elif copy:
        yield copy
    else:
        is_late = view != "prepared"
        with rule_views.shipped(con, f"rules of {dataset}", columns.rows, copy=is_late) as shipped:
            con.execute(f"create view {RAW} as from {columns.raw}")
            own = _own(suite, columns, f"{shipped}.prepared")
            with own if suite.own_sql else nullcontext(shipped) as schema:
                yield rule_views.name(suite, schema)


@contextmanager
def _own(suite: Suite, columns: Nameable, prepared: str) -> Iterator[str]:
    """Yield the schema of the suite's own views.

    Their `prepared` gains the file's columns as they ask for them, so `*` takes in no others.
    """
    with rule_views.searched_first(columns.con, f"own rules of {columns.dataset}") as schema:
        try:
            columns.con.execute(f"create view prepared as from {prepared}")
            for statement, _ in definitions.parse(suite.own_sql, suite.name).statements:
                columns.con.execute(statement)
        except duckdb.BinderException as error:
            if not (wider := columns.widened(prepared, absent_column(error))):
                raise
        else:
            yield schema
            return
    with _own(suite, columns, wider) as schema:
        yield schema
