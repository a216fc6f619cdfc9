"""The static SQL files: reading and versioning them, and the scopes that they run in."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import duckdb

from dq import bundled
from dq.database.connection import Connection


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
    """The SQL of a bundled file, or of a whole folder."""
    return "\n".join(file.read_text(encoding="utf-8") for file in files(path))


def version(*paths: str) -> str:
    """A short digest that changes whenever the SQL at any of `paths` does."""
    return hashlib.sha256("".join(map(text, paths)).encode()).hexdigest()[:12]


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
