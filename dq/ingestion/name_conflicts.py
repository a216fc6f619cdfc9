"""Whether each source is new, unchanged, or replaces the datasets that have its name."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from dq import database
from dq.column_options import IngestOptions
from dq.database import Connection, scripts, views
from dq.errors import DqError
from dq.ingestion import given_options, recording
from dq.ingestion.preparing import prepare
from dq.ingestion.sources import Source
from dq.notes import ingestion as notes
from dq.phrases import some
from dq.progress import silenced
from dq.spelling import option

_RESERVED = ("main", "temp", "system", "information_schema", "pg_catalog")


@dataclass(frozen=True)
class Intake:
    """What is to become of one source."""

    source: Source
    options: IngestOptions
    status: Literal["new", "replaced", "unchanged"]
    datasets: tuple[str, ...] = ()
    """Those that its name stands for now: one, or the parts of a file that was split."""


class _Stored(NamedTuple):
    dataset: str
    split_from: str | None
    source: str
    sha256: str | None
    options: str | None
    checksum: str | None
    is_edited: bool | None
    ingested_format: int


def plan(
    con: Connection, found: list[Source], options: IngestOptions, may_replace: bool
) -> tuple[list[Intake], list[DqError]]:
    """The sources that can have their names, and the reason why each of the others cannot."""
    rows = con.sql(f"select {', '.join(_Stored._fields)} from datasets order by rowid").fetchall()
    stored = defaultdict(list)
    for row in map(_Stored._make, rows):
        for name in filter(None, (row.dataset, row.split_from)):
            stored[name].append(row)
    schemas = con.sql("select lower(schema_name) from information_schema.schemata").fetchall()
    claims = Counter(source.name for source in found)
    known_as = {row.sha256: row.split_from or row.dataset for row in map(_Stored._make, rows)}
    # Of two files with one name, one that was ingested on its own keeps the name that it got.
    found = [
        replace(s, name=known_as.get(s.sha256, s.name)) if claims[s.name] > 1 else s for s in found
    ]
    owners: dict[str, Source] = {}
    intakes, refusals = [], []
    for source in found:
        try:
            _check_name(source, owners.setdefault(source.name, source))
            if source.name in stored:
                intakes.append(_again(con, source, options, stored[source.name], may_replace))
            elif (source.name,) in schemas:
                raise DqError(
                    f"The database has a schema {source.name} that is not one of dq's datasets, so "
                    f"dq leaves it alone. Give {source.origin} another name with {option('name')}."
                )
            else:
                intakes.append(Intake(source, options, "new"))
        except DqError as error:
            refusals.append(error)
    return intakes, refusals


def _check_name(source: Source, owner: Source) -> None:
    if source.name in _RESERVED or not source.name:
        raise DqError(
            f"The dataset of {source.origin} cannot be named {source.name!r}: DuckDB keeps that "
            f"name for itself. Give it another, such as {option('name', f'{source.name}_data')}"
        )
    if owner.sha256 != source.sha256:
        raise DqError(
            f"{owner.origin} and {source.origin} would both be named {source.name}. "
            f"Ingest one of them on its own, with {option('name')}."
        )


def _again(
    con: Connection, source: Source, given: IngestOptions, stored: list[_Stored], may_replace: bool
) -> Intake:
    """A file keeps its options. An edit goes only if its file is the one source that is named."""
    first, names = stored[0], tuple(row.dataset for row in stored)
    earlier: IngestOptions = json.loads(first.options or "{}")
    is_same_file = bool(source.sha256) and source.sha256 == first.sha256
    is_its_file = is_same_file or (source.path and source.path.name == Path(first.source).name)
    options = given_options.updated(earlier, given) if is_its_file else given
    is_same = is_same_file and options == earlier
    is_outdated = first.ingested_format < recording.FORMAT
    unchanged = Intake(source, options, "unchanged", names)
    if not may_replace:
        if not is_same:
            _check_unchanged(con, source, options, stored)
        if is_outdated:
            notes.ingested_by_older_dq(source.name)
        return unchanged

    if source.is_named_alone:
        notes.edits_discarded([row.dataset for row in stored if row.is_edited])
    elif is_same and not is_outdated:
        return unchanged
    elif edited := _edited(source, earlier, stored):
        remedy = f"ingest {source.origin} on its own, with {option('replace', True)}"
        if is_same:
            notes.edits_kept(edited, remedy)
            return unchanged
        raise DqError(
            f"{some(edited)} {'was' if first.is_edited is not None else 'may have been'} edited in "
            f"the database, and now its file or options differ. To discard the edits, {remedy}."
        )
    notes.options_kept(source.name, {k: v for k, v in options.items() if k not in given})
    return Intake(source, options, "replaced", names)


def _edited(source: Source, earlier: IngestOptions, stored: list[_Stored]) -> list[str]:
    """Format 1 did not record edits, so there the file itself must show that there were none."""
    first = stored[0]
    if first.is_edited is None and source.sha256 == first.sha256:
        with database.scratch() as trial, silenced():
            prepare(trial, source, earlier | {"by": False, "time": False})
            if views.checksum(trial, source.name) == first.checksum:
                return []
    return [row.dataset for row in stored if row.is_edited is not False]


def _check_unchanged(
    con: Connection, source: Source, options: IngestOptions, stored: list[_Stored]
) -> None:
    """Refuse a source, or options, that would make the stored datasets other ones."""

    def decisions(of: Connection, names: list[str]) -> list[tuple[Any, ...]]:
        return scripts.rows(of, "ingestion/decisions.sql", names)

    first = stored[0]
    taken = (
        f"There is a dataset {first.dataset} already, with other content than {source.origin}. "
        f"Give this one a {option('name')}, or add {option('replace', True)} to write over that."
    )
    if first.sha256 != source.sha256:
        raise DqError(taken)
    is_same_table = first.sha256 and options.get("sheet") == json.loads(first.options or "{}").get(
        "sheet"
    )
    with database.scratch() as trial, silenced():
        made = prepare(trial, source, options)
        checksums = {views.checksum(trial, name) for name in made}
        if not is_same_table and checksums != {row.checksum for row in stored}:
            raise DqError(taken)
        wanted = decisions(trial, made)
    if wanted != decisions(con, [row.dataset for row in stored]):
        raise DqError(
            f"{source.name} was ingested with other roles than these options give it. "
            f"Add {option('replace', True)} to ingest it anew."
        )
