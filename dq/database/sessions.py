"""The ways to hold the database open. Each yields a file whose views are up to date.

Threads that want the same file take turns.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from dq.database import edits, locks, migrations, scripts, stored_folds
from dq.database.connection import (
    Connection,
    Location,
    LockedError,
    connect,
    explain,
    in_memory,
    locate,
)
from dq.errors import DqError
from dq.spelling import command, option

_HEADER_BYTES = 3 * 4096


@contextmanager
def reading(db: Location) -> Iterator[Connection]:
    """Read-only, so that it works beside other readers. It never creates a file."""
    with _plain_errors(), _turn_at(db) as path:
        with connect(path, read_only=True) as con:
            if migrations.is_current(con, path) and (_is_as_left(con, path) or _is_in_step(con)):
                yield con
                return
        try:
            with writing(path):
                pass
        except LockedError as error:
            raise LockedError(f"dq must bring its views up to date first, but {error}") from error
        with connect(path, read_only=True) as con:
            yield con


@contextmanager
def writing(db: Location, *, create: bool = False) -> Iterator[Connection]:
    """One transaction, committed if the block succeeds. Failing, it leaves no new file behind."""
    with _plain_errors(), _turn_at(db, create=create) as path:
        is_new = not path.exists()
        with connect(path, read_only=False) as con:
            # A second dq may have filled the file while this one waited for it.
            is_new = is_new and migrations.is_empty(con)
            try:
                _bring_up_to_date(con, path)
                with scripts.transaction(con):
                    yield con
            except BaseException:
                if is_new:
                    _delete(con, path)
                raise
            if not _is_as_left(con, path):
                stored_folds.renew(con)
                _close_and_stamp(con, path)


@contextmanager
def editing(db: Location) -> Iterator[Connection]:
    """Writable, for a user's own statements. Like a shell's, they are checked at the next open."""
    with _plain_errors(), _turn_at(db) as path, connect(path, read_only=False) as con:
        _bring_up_to_date(con, path)
        yield con


@contextmanager
def scratch() -> Iterator[Connection]:
    """An in-memory database with dq's tables and macros, for data that is in no file."""
    with _plain_errors(), in_memory() as con:
        migrations.upgrade(con)
        yield con


@contextmanager
def bare(*folders: str) -> Iterator[Connection]:
    """As `scratch`, in a third of the time: no table, and only the macros of these SQL folders."""
    paths = (path for path in scripts.definition_files() if path.partition("/")[0] in folders)
    with _plain_errors(), in_memory() as con:
        con.execute(scripts.joined(paths))
        yield con


@contextmanager
def _turn_at(db: Location, *, create: bool = False) -> Iterator[Path]:
    path = locate(db)
    with locks.turn(path):
        if create:
            _clear_if_never_begun(path)
        elif not path.exists():
            raise DqError(
                f"There is no database at {path}. Check {option('db')}, or run "
                f"{command('ingest')} to start one."
            )
        yield path


def _clear_if_never_begun(path: Path) -> None:
    """Remove an empty file, or the half of a header that a kill left. DuckDB opens neither."""

    def is_unfinished() -> bool:
        is_short = path.is_file() and path.stat().st_size < _HEADER_BYTES
        return is_short and (path.stat().st_size == 0 or path.read_bytes()[8:12] == b"DUCK")

    if is_unfinished():
        time.sleep(0.5)  # Another dq may be writing that header this very moment.
        if is_unfinished():
            path.unlink()


def _bring_up_to_date(con: Connection, path: Path) -> None:
    is_as_left = migrations.is_current(con, path) and _is_as_left(con, path)
    if not is_as_left:
        migrations.upgrade(con)
        edits.follow(con)
        stored_folds.renew(con)


def _is_in_step(con: Connection) -> bool:
    return not (edits.find(con) or stored_folds.outdated(con))


def _is_as_left(con: Connection, path: Path) -> bool:
    """Whether nothing has written to the file since dq did, so that no table needs checking."""
    stamps = con.sql("select modified_ns from main.dq_last_write").fetchall()
    return stamps == [(path.stat().st_mtime_ns,)] and not _write_ahead_log(path).exists()


def _close_and_stamp(con: Connection, path: Path) -> None:
    """Give the file a modification time that is also recorded inside it."""
    now = time.time_ns()
    try:
        con.execute("update main.dq_last_write set modified_ns = ?", [now])
        con.close()
        os.utime(path, ns=(now, now))
    except (duckdb.Error, OSError):
        # The work is committed. Unstamped, the file is merely checked at the next open.
        return


def _delete(con: Connection, path: Path) -> None:
    # While the lock is held, where the system allows it, lest a waiting dq fill a doomed file.
    if os.name == "nt":
        con.close()
    _write_ahead_log(path).unlink(missing_ok=True)
    path.unlink(missing_ok=True)


def _write_ahead_log(path: Path) -> Path:
    return Path(f"{path.resolve()}.wal")


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.InterruptException as error:
        raise KeyboardInterrupt from error
    except duckdb.Error as error:
        raise DqError(explain(error)) from error
    except RuntimeError as error:
        # How DuckDB reports Ctrl-C during a query.
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt from error
        raise
