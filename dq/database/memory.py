"""A lower limit on DuckDB's memory while a whole table passes through it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb

from dq.database.connection import MEMORY_VARIABLE, Connection

_BASE, _EACH_THREAD, _EACH_COLUMN_OF_A_THREAD = 1_500_000_000, 200_000_000, 1_000_000


@contextmanager
def spilling_early(con: Connection, columns: int) -> Iterator[None]:
    """DuckDB would fill 80 % of the machine with rows that it needs only once more.

    Spilling them costs next to no time. A limit of the user's stands as it is.
    """
    [(threads, limit)] = con.execute(
        "select current_setting('threads'), parse_formatted_bytes(current_setting('memory_limit'))"
    ).fetchall()
    enough = _BASE + threads * (_EACH_THREAD + columns * _EACH_COLUMN_OF_A_THREAD)
    if os.environ.get(MEMORY_VARIABLE) or limit <= enough:
        yield
        return
    con.execute(f"set memory_limit = '{enough} bytes'")
    try:
        yield
    finally:
        with suppress(duckdb.Error):  # An aborted transaction refuses it.
            con.execute("reset memory_limit")
