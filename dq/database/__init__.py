"""The DuckDB file: opening it safely, and keeping its tables and views up to date."""

from dq.database.connection import Connection, Location, LockedError, locate
from dq.database.sessions import bare, editing, reading, scratch, writing

__all__ = [
    "Connection",
    "Location",
    "LockedError",
    "bare",
    "editing",
    "locate",
    "reading",
    "scratch",
    "writing",
]
