"""Datasets whose `raw` or `prepared` was edited outside dq: their views and counts must follow."""

import duckdb

from dq.database import building, scripts, views
from dq.database.connection import UNREADABLE, Connection, explain
from dq.errors import DqError
from dq.progress import log


def find(con: Connection) -> list[str]:
    """The datasets whose rows or columns are not as dq last saw them."""
    stored = con.sql("select dataset, checksum from main.datasets order by dataset").fetchall()
    return [name for name, checksum in stored if not checksum or _checksum(con, name) != checksum]


def unreadable(con: Connection) -> list[str]:
    """The datasets whose `prepared` fails. That would abort a transaction, so ask outside one."""
    failed = []
    for (name,) in con.sql("select dataset from main.datasets").fetchall():
        try:
            con.sql(f"select max(columns(*)) from {scripts.quoted(name, 'prepared')}").fetchall()
        except UNREADABLE:
            failed.append(name)
    return failed


def mark_broken(con: Connection, name: str) -> None:
    """Have a dataset refused until it can be rebuilt."""
    con.execute("update main.datasets set checksum = null where dataset = ?", [name])


def follow(con: Connection) -> None:
    """Rebuild each edited dataset. One that cannot be rebuilt is marked, to be refused."""
    for name in find(con):
        con.execute("update main.datasets set is_edited = true where dataset = ?", [name])
        try:
            with scripts.transaction(con):
                _check_row_ids(con, name)
                building.build(con, [name])
        except (duckdb.Error, DqError) as error:
            mark_broken(con, name)
            reason = explain(error) if isinstance(error, duckdb.Error) else error
            log.warning("%s was edited, and its views cannot be rebuilt. %s", name, reason)
        else:
            log.warning(
                "%s.raw was edited, or prepared was redefined, so dq rebuilt its views, counts and "
                "folds. Its stored results describe the old rows: run them again.",
                name,
            )


def _checksum(con: Connection, name: str) -> str | None:
    try:
        return views.checksum(con, name)
    except UNREADABLE:
        return None


def _check_row_ids(con: Connection, name: str) -> None:
    raw = scripts.quoted(name, "raw")
    if con.sql(f"select count(distinct row_id) <> count(*) from {raw}").fetchall() == [(True,)]:
        raise DqError("Each row of raw needs a row_id of its own.")
