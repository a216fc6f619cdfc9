"""The static SQL files: reading, ordering and versioning them, and the scopes that they run in.

A file that begins with `create macro`, `create view` or `create type` is a definition, and dq keeps
its objects in the database. Any other file is a query, which a workflow runs by its path.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from dq import bundled
from dq.database.connection import Connection

_TOKEN = re.compile(r"""--[^\n]*|/\*.*?\*/|((?:'[^']*')+|"[^"]*"|\w+|\S)""", re.DOTALL)
_DESCRIPTION = re.compile(r"\bcomment on [^']*(?:'[^']*')+ ; ?")
_CREATE = re.compile(r"\bcreate (?:macro|view|type) (\w+)")
_DEFINITION = re.compile(rf"(?:\s|--.*)*+{_CREATE.pattern}")
_OWN_NAME = re.compile(r"(\w+) as (?:not )?(?:materialized )?\(")


def quoted(*identifiers: str) -> str:
    """A name that is safe in SQL whatever it holds.

    >>> print(quoted("cm1", 'a"b'))
    "cm1"."a""b"
    """
    return ".".join('"' + identifier.replace('"', '""') + '"' for identifier in identifiers)


def files(path: str | Path) -> list[Path]:
    """The file at `path`, or the SQL files of that folder in name order. Relative to `sql/`."""
    found = bundled.SQL / path
    return sorted(found.glob("*.sql")) if found.is_dir() else [found]


@cache
def text(path: str) -> str:
    """The SQL of a bundled file, or of a whole folder as `joined` gives it."""
    if (bundled.SQL / path).is_dir():
        return joined(f"{path}/{file.name}" for file in files(path))
    return (bundled.SQL / path).read_text(encoding="utf-8")


def joined(paths: Iterable[str]) -> str:
    """The SQL of some bundled files, each after those whose objects it names."""
    codes = {path: code(text(path)) for path in paths}
    makers = {name: path for path in codes for name in _CREATE.findall(codes[path])}
    order = TopologicalSorter(dict.fromkeys(codes, ()))
    for path, sql in codes.items():
        names = set(re.findall(r"\w+", sql)).difference(_OWN_NAME.findall(sql))
        order.add(path, *sorted({makers[name] for name in names & makers.keys()} - {path}))
    return "\n".join(map(text, order.static_order()))


@cache
def definition_files() -> tuple[str, ...]:
    """The path of each definition that ships with dq."""
    paths = (file.relative_to(bundled.SQL).as_posix() for file in bundled.SQL.rglob("*.sql"))
    return tuple(sorted(path for path in paths if _DEFINITION.match(text(path))))


@cache
def code(sql: str) -> str:
    """What `sql` does, without its layout, its comments and its `comment on` statements.

    >>> code("select  a,'--' -- Why.\\n; comment on view v is 'It''s; so';")
    "select a , '--' ;"
    """
    return _DESCRIPTION.sub("", " ".join(filter(None, _TOKEN.findall(sql)))).strip()


def version(*paths: str) -> str:
    """A short digest that changes whenever the `code` at any of `paths` does."""
    return digest("".join(code(text(path)) for path in paths))


def digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:12]


@cache
def parsed(sql: str) -> duckdb.Statement:
    """One statement that is run for many datasets. Parsing takes DuckDB a millisecond or two."""
    [statement] = duckdb.extract_statements(sql)
    return statement


def rows(con: Connection, path: str, *params: object) -> list[tuple[Any, ...]]:
    """Run the query in a bundled file."""
    return con.execute(parsed(text(path)), params).fetchall()


def frame(con: Connection, query: str, *params: object) -> pl.DataFrame:
    """The result of a query. Its schema is what the SQL declares, whatever the rows."""
    rows: pl.DataFrame = con.sql(query, params=params).pl()
    return rows


@contextmanager
def using(con: Connection, schema: str) -> Iterator[None]:
    """Within the block, unqualified names are those of `schema`."""
    con.execute(f"use {quoted(schema)}")
    try:
        yield
    finally:
        # An aborted transaction refuses even this, and must not hide its own cause.
        with suppress(duckdb.Error):
            con.execute("use main")


@contextmanager
def transaction(con: Connection) -> Iterator[None]:
    """Commit the block's work, or none of it."""
    con.begin()
    try:
        yield
    except BaseException:
        with suppress(duckdb.Error):
            con.rollback()
            con.execute("use main")
        raise
    con.commit()
