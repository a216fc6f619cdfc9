"""A connection to the database file, or an error that says why there can be none."""

import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from weakref import WeakSet

import duckdb

from dq import defaults, scratch_folders
from dq.database import locks
from dq.errors import DqError
from dq.progress import log
from dq.spelling import option

Connection = duckdb.DuckDBPyConnection
Location = str | os.PathLike[str] | None

FILE = "dq file"
"""The name that the file is attached under. No dataset can have it, so none is ambiguous."""

MEMORY = "dq memory"
"""An in-memory database beside the file, for views that last as long as the connection."""

MEMORY_VARIABLE = "DQ_MEMORY_LIMIT"

UNREADABLE = (duckdb.ProgrammingError, duckdb.DataError)
"""What a query raises if a view is at fault, and not the disk, the memory or Ctrl-C."""

_PATIENCE_SECONDS = 10
_THIS_PROCESS = "a DuckDB connection of this process"
_connections: WeakSet[Connection] = WeakSet()


class LockedError(DqError):
    """Another process holds the file, or it is read-only."""


def locate(db: Location) -> Path:
    """The database file: `db`, else `$DQ_DB`, else `dq.duckdb`."""
    return Path(db or os.environ.get("DQ_DB") or defaults.DATABASE).expanduser()


@contextmanager
def in_memory(beside: Path | None = None) -> Iterator[Connection]:
    """A connection with dq's settings and no file. It spills into the folder `beside` if it can."""
    settings: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "python_enable_replacements": False,
        # So that an upgrade can step over a view of the user's that does not bind.
        "default_transaction_invalidation_policy": "SYNTACTIC_ERRORS_DO_NOT_INVALIDATE",
    }
    try:
        if limit := os.environ.get(MEMORY_VARIABLE):
            settings["memory_limit"] = limit
        con = duckdb.connect(config=settings)
    except duckdb.Error as error:
        raise DqError(f"{MEMORY_VARIABLE} is {limit!r}. Give a size, such as 1GB.") from error
    folder = beside if beside and os.access(beside, os.W_OK) else Path(tempfile.gettempdir())
    with ExitStack() as stack, closing(con):
        try:
            # DuckDB makes it if it needs it. Its own choice of name would be shared by all readers.
            spill = str(stack.enter_context(scratch_folders.reserved(folder, "spill")))
        except OSError:
            spill = ""  # A full disk has no room to spill, but can still be read.
        con.execute("set temp_directory = ?", [spill])
        con.execute(
            f"set enable_progress_bar = false; attach ':memory:' as \"{MEMORY}\"; "
            f'use "{MEMORY}"; detach memory'
        )
        _connections.add(con)
        yield con


@contextmanager
def connect(path: Path, *, read_only: bool) -> Iterator[Connection]:
    """Open `path`, waiting a little if another program, such as a second dq, holds it."""
    _check_place(path)
    if not read_only and path.exists() and not os.access(path, os.W_OK):
        raise LockedError(f"{path} is read-only. Copy it, or make it writable.")
    with in_memory(path.resolve().parent) as con:
        _attach(con, path, read_only)
        try:
            yield con
        finally:
            if read_only:
                with locks.keeping_read_lock(path):
                    con.close()


@contextmanager
def second_connection(con: Connection) -> Iterator[Connection]:
    """For another thread: it sees what `con` has committed, and Ctrl-C stops its queries too."""
    with closing(con.cursor()) as other:
        [(database,)] = con.execute("select current_database()").fetchall()
        other.execute(f'set enable_progress_bar = false; use "{database}"')
        _connections.add(other)
        yield other


def interrupt_all() -> None:
    """Stop every running query. Any thread may call this."""
    for con in list(_connections):
        with suppress(duckdb.ConnectionException):
            con.interrupt()


def explain(error: duckdb.Error) -> str:
    """DuckDB's message, without its echo of the query."""
    return str(error).split("\n\nLINE ")[0].strip()


def _attach(con: Connection, path: Path, read_only: bool) -> None:
    file = duckdb.ConstantExpression(str(path.resolve()))
    deadline = None
    while True:
        # Made in the older storage version, a new file opens in DuckDB 1.x shells too. Asked
        # at each try, as the dq that held the file may have failed and removed it.
        writable = "read_write" if path.exists() else "storage_version 'v1.4.0'"
        mode = "read_only" if read_only else writable
        try:
            con.execute(f'attach {file} as "{FILE}" (type duckdb, {mode}); use "{FILE}"')
            return
        except duckdb.Error as error:
            holder = _holder(path, error)
        # A shell is held open by a person, who will not close it in the next few seconds.
        is_staying = holder.startswith("duckdb") or holder == _THIS_PROCESS
        if is_staying or time.monotonic() > (deadline or float("inf")):
            raise LockedError(
                f"{path} is open in {holder}. Close it there and try again. A shell started with "
                "`duckdb -readonly` lets dq read, but not write."
            )
        if deadline is None:
            deadline = time.monotonic() + _PATIENCE_SECONDS
            log.info("Waiting for %s to close %s.", holder, path)
        time.sleep(0.05)


def _holder(path: Path, error: duckdb.Error) -> str:
    """The program that holds the lock, if that is what `error` is about."""
    message = str(error)
    if match := re.search(r"(?:lock is held in|already open in)\s+(.*?)\s*\(PID (\d+)\)", message):
        return f"{Path(match[1]).name or 'another program'} (process {match[2]})"
    if "Could not set lock" in message:
        return "another program"
    if "file handle conflict" in message:
        return _THIS_PROCESS
    if "not a valid DuckDB database" in message:
        remedy = f"Give {option('db')} another file."
        raise DqError(f"{path} is not a DuckDB database. {remedy}") from error
    raise DqError(f"Could not open {path}. {explain(error)}") from error


def _check_place(path: Path) -> None:
    if path.is_dir():
        raise DqError(f"{path} is a folder. Give {option('db')} the name of a file.")
    if not path.parent.is_dir():
        raise DqError(f"There is no folder {path.parent} for the database. Check {option('db')}.")
