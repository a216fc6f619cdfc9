"""The DuckDB file: opening it safely, and keeping its tables and views up to date."""

from dq.database.connection import Connection, Location, LockedError, locate
from dq.database.sessions import editing, reading, scratch, writing

__all__ = [
    "Connection",
    "Location",
    "LockedError",
    "editing",
    "locate",
    "reading",
    "scratch",
    "writing",
]
