"""Whether a source may have the name that it asks for, and what that does to the database."""

import json
from collections import Counter
from dataclasses import replace
from typing import Literal

from dq import database
from dq.column_options import ColumnOptions
from dq.database import Connection, scripts, views
from dq.errors import DqError
from dq.ingestion.preparing import prepare
from dq.ingestion.sources import Source
from dq.spelling import option

Status = Literal["new", "replaced", "unchanged"]

_RESERVED = ("main", "temp", "system", "information_schema", "pg_catalog")


def statuses(
    con: Connection, found: list[Source], options: ColumnOptions, may_replace: bool
) -> tuple[list[tuple[Source, Status]], list[DqError]]:
    """The sources that can have their names, and the reason why each of the others cannot."""
    rows = con.sql("select dataset, sha256, options from datasets order by dataset").fetchall()
    stored = {name: (digest, options) for name, digest, options in rows}
    schemas = con.sql("select lower(schema_name) from information_schema.schemata").fetchall()
    claims = Counter(source.name for source in found)
    known_as = {digest: name for name, digest, _ in rows}
    # Of two files with one name, one that was ingested on its own keeps the name that it got.
    found = [
        replace(s, name=known_as.get(s.sha256, s.name)) if claims[s.name] > 1 else s for s in found
    ]
    owners: dict[str, Source] = {}
    accepted: list[tuple[Source, Status]] = []
    refusals = []
    for source in found:
        try:
            _check_name(source, owners.setdefault(source.name, source))
            if source.name in stored and may_replace:
                accepted.append((source, "replaced"))
            elif source.name in stored:
                _check_unchanged(con, source, options, *stored[source.name])
                accepted.append((source, "unchanged"))
            elif (source.name,) in schemas:
                raise DqError(
                    f"The database has a schema {source.name} that is not one of dq's datasets, "
                    f"so dq leaves it alone. Give {source.origin} another with {option('name')}."
                )
            else:
                accepted.append((source, "new"))
        except DqError as error:
            refusals.append(error)
    return accepted, refusals


def _check_name(source: Source, owner: Source) -> None:
    if source.name in _RESERVED or not source.name:
        raise DqError(
            f"The dataset of {source.origin} cannot be named {source.name!r}: DuckDB keeps "
            f"that name for itself. Give it another, such as "
            f"{option('name', f'{source.name}_data')}"
        )
    if owner.sha256 != source.sha256:
        raise DqError(
            f"{owner.origin} and {source.origin} would both be named {source.name}. "
            f"Ingest one of them on its own, with {option('name')}."
        )


def _check_unchanged(
    con: Connection, source: Source, options: ColumnOptions, digest: str | None, stored: str
) -> None:
    """Refuse a source, or options, that would make the stored dataset another one."""
    taken = (
        f"There is a dataset {source.name} already, with other content than {source.origin}. "
        f"Give this one a {option('name')}, or add {option('replace', True)} to write over that."
    )
    if digest != source.sha256:
        raise DqError(taken)
    if digest and options in ({}, json.loads(stored)):
        return

    is_same_table = digest and options.get("sheet") == json.loads(stored).get("sheet")
    decisions = scripts.text("ingestion/decisions.sql")
    with database.scratch() as trial:
        prepare(trial, source, options)
        if not is_same_table and views.checksum(trial, source.name) != views.checksum(
            con, source.name
        ):
            raise DqError(taken)
        wanted = trial.execute(decisions, [source.name]).fetchall()
    if wanted != con.execute(decisions, [source.name]).fetchall():
        raise DqError(
            f"{source.name} was ingested with other roles than these options give it. "
            f"Add {option('replace', True)} to ingest it anew."
        )
