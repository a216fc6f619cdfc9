"""A dataset's table `folds`, which follows the view that it was made from."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import duckdb

from dq.database import modules_view, scripts
from dq.database.connection import Connection, explain
from dq.progress import log


def assign(
    con: Connection, name: str, view: str, folds: int, repeats: int, seed: int, split: str
) -> None:
    """Store leak-free folds of a view as the dataset's `folds` table, with their settings."""
    is_forward = split == "forward"
    asked = [folds, modules_view.name_of(con)(name)] if is_forward else [folds, repeats, seed]
    query, source = scripts.text(f"folds/store_{split}.sql"), scripts.quoted(name, view)
    with scripts.using(con, name):
        store(con, name, query, [source, *asked], (view, folds, repeats, seed, split))


def store(
    con: Connection,
    name: str,
    query: str,
    params: Sequence[object],
    settings: tuple[str, int, int, int, str],
) -> None:
    """As `assign`, from a query that gives what those `settings` would."""
    table = scripts.quoted(name, "folds")
    drop(con, name)
    con.execute(f"create table {table} as {query}", params)
    con.execute(f"comment on table {table} is 'The leak-free fold of each row, as last assigned'")
    record = scripts.parsed("insert into main.fold_settings values (?, ?, ?, ?, ?, ?)")
    con.execute(record, [name, *settings])


def drop(con: Connection, name: str) -> None:
    outdate(con, name)
    con.execute("delete from main.fold_settings where dataset = ?", [name])


def outdate(con: Connection, name: str) -> None:
    """Drop the table, and leave its settings for `renew`. Without any, it is the user's own."""
    if con.execute("from main.fold_settings where dataset = ?", [name]).fetchall():
        with suppress(duckdb.CatalogException):  # It is gone, or a user's view has its name.
            con.execute(f"drop table {scripts.quoted(name, 'folds')}")


def outdated(con: Connection) -> list[tuple[Any, ...]]:
    """The settings of the folds that have no table."""
    return scripts.rows(con, "folds/outdated.sql")


def renew(con: Connection) -> None:
    """Assign outdated folds anew, outside any other transaction: a view that fails aborts one."""
    for name, view, *others in outdated(con):
        try:
            with scripts.transaction(con):
                assign(con, name, view, *others)
        except duckdb.InterruptException:
            raise
        except duckdb.Error as error:
            drop(con, name)
            reason = explain(error)
            log.warning("Dropped the folds of %s.%s, as renewal failed. %s", name, view, reason)
