"""Upgrades: stored tables are migrated, and everything else is rebuilt from its SQL file."""

import re
from pathlib import Path

import duckdb

from dq import bundled
from dq.database import batches, building, edits, scripts, views
from dq.database.connection import Connection
from dq.errors import DqError
from dq.progress import log, track
from dq.spelling import option


def is_empty(con: Connection) -> bool:
    """Whether the database holds no table or view at all."""
    return not con.sql("select 1 from information_schema.tables limit 1").fetchall()


def is_current(con: Connection, path: Path) -> bool:
    """Whether the file needs no upgrade. It is refused if it is not dq's, or is a newer dq's."""
    stored, latest = _format(con), len(_migrations())
    if stored == 0 and not is_empty(con):
        raise DqError(
            f"{path} is a DuckDB database, but not one of dq's, so dq leaves it alone. "
            f"Give {option('db')} another file."
        )
    if stored > latest:
        raise DqError(
            f"{path} was written by a newer dq: its format is {stored}, and this dq reads up to "
            f"{latest}. Upgrade dq to open it."
        )
    return stored == latest and _stored_versions(con) == _versions()


def upgrade(con: Connection) -> None:
    """Apply the migrations that the database lacks and rebuild its views, in one transaction."""
    stored, versions = _format(con), _versions()
    pending = _migrations()[stored:]
    if not pending and _stored_versions(con) == versions:
        return

    broken = edits.unreadable(con) if stored else []
    with scripts.transaction(con):
        for number, folder in enumerate(pending, start=stored + 1):
            con.execute(scripts.text(f"migrations/{folder}"))
            con.execute("insert into dq_migrations values (?, current_localtimestamp())", [number])
        views.build_main(con)
        # An edited dataset may be past building, which must not hold up the others.
        for name in broken:
            edits.mark_broken(con, name)
        edited = edits.find(con)
        names = [name for (name,) in con.sql("select dataset from datasets").fetchall()]
        steps = batches.in_steps([name for name in names if name not in edited])
        for step in track(steps, "Rebuilding views") if steps else ():
            building.build(con, step)
        con.execute("delete from dq_sql_files")
        con.execute(
            "insert into dq_sql_files select unnest(?), unnest(?)",
            [list(versions), list(versions.values())],
        )
    if stored:
        log.info("Upgraded the database for this version of dq.")


def tables() -> list[str]:
    """The tables of the schema main that are dq's."""
    sql = "".join(scripts.text(f"migrations/{folder}") for folder in _migrations())
    return re.findall(r"^create table (\w+)", sql, re.MULTILINE)


def _format(con: Connection) -> int:
    try:
        [(number,)] = con.execute("select max(migration) from main.dq_migrations").fetchall()
    except duckdb.CatalogException:
        return 0
    return int(number)


def _migrations() -> list[str]:
    return sorted(path.name for path in (bundled.SQL / "migrations").iterdir() if path.is_dir())


def _versions() -> dict[str, str]:
    """Each definition's code, on which stored results depend, then its text, comments and all."""
    return {
        path: f"{scripts.version(path)}-{scripts.digest(scripts.text(path))}"
        for path in scripts.definition_files()
    }


def _stored_versions(con: Connection) -> dict[str, str]:
    return dict(con.sql("select sql_file, sql_version from main.dq_sql_files").fetchall())
