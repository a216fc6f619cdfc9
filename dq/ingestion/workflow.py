"""`dq ingest`: every source of a call is loaded, or none is."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from dq import database
from dq.database import Connection, Location, scripts, views
from dq.errors import DqError
from dq.ingestion import names as metric_names
from dq.ingestion import notes, sources
from dq.ingestion.choices import Choices
from dq.ingestion.preparing import prepare
from dq.ingestion.sources import Source
from dq.progress import log, track
from dq.readers.faults import NoRows
from dq.table import Table

Columns = str | Iterable[str]


def ingest(
    paths: Any = None,
    *,
    collection: str | None = None,
    name: str | None = None,
    project: str | None = None,
    label: str | Literal[False] | None = None,
    positive: str | float | None = None,
    size: str | None = None,
    ids: Columns = (),
    keep: Columns = (),
    drop: Columns = (),
    header: bool = True,
    names: str | os.PathLike[str] | Mapping[str, str] | None = None,
    replace: bool = False,
    db: Location = None,
) -> Table:
    """Load files, folders, a collection or a frame as datasets, and build their views.

    `paths` is one path, several, or a Polars, pandas or Arrow frame, which needs a `name`. With
    neither `paths` nor a `collection`, the bundled sample is loaded.

    dq works out the `project` and the role of each column. To overrule it, name the `label`
    (`False` for none) with its `positive` values, the `size` metric, the identifiers (`ids`), and
    columns to `keep` as metrics or to `drop`. `names` maps columns to metric names: a dictionary,
    or a CSV file of `name,metric`. A dataset that is there already is written over only with
    `replace`. The result has a row for each dataset, with its counts and roles.
    """
    choices = Choices(
        project=project,
        label=label,
        positive=None if positive is None else str(positive).strip(),
        size=size,
        ids=_several(ids),
        keep=_several(keep),
        drop=_several(drop),
        header=header,
        names=dict(names)
        if isinstance(names, Mapping)
        else metric_names.read(Path(names))
        if names
        else {},
    )
    found = sources.gather(paths, collection, name)
    with database.writing(db, create=True) as con:
        statuses = _load_all(con, found, choices, replace)
        made = Table.of(con.sql(scripts.text("preparation/ingested.sql"), params=[list(statuses)]))

    records = [row | {"status": statuses[row["dataset"]]} for row in made.records()]
    for paragraph in notes.paragraphs(row for row in records if row["status"] != "unchanged"):
        log.info("%s", paragraph)
    if (stem := database.locate(db).stem.lower()) in statuses:
        log.warning(
            "%s is also the name of the database. dq does not mind, but the DuckDB shell needs "
            "the name twice: %s.%s.clean",
            *(stem, stem, stem),
        )
    return Table.of_records(records)


def _several(columns: Columns) -> tuple[str, ...]:
    return (columns,) if isinstance(columns, str) else tuple(columns)


def _load_all(
    con: Connection, found: list[Source], choices: Choices, replace: bool
) -> dict[str, str]:
    """Load each source that is not there yet, and say of each what became of it."""
    rows = con.sql("select dataset, sha256, options from datasets").fetchall()
    stored = {name: (digest, options) for name, digest, options in rows}
    schemas = con.sql("select lower(schema_name) from information_schema.schemata").fetchall()
    statuses = {}
    for source in found:
        if source.name in stored and replace:
            statuses[source.name] = "replaced"
        elif source.name in stored:
            _check_unchanged(con, source, choices, *stored[source.name])
            statuses[source.name] = "unchanged"
        elif (source.name,) in schemas:
            raise DqError(
                f"The database has a schema {source.name} that is not one of dq's datasets, so dq "
                f"leaves it alone. Give {source.origin} another name with --name."
            )
        else:
            statuses[source.name] = "new"

    for source in track([s for s in found if statuses[s.name] != "unchanged"], "Ingesting"):
        if statuses[source.name] == "replaced":
            views.drop(con, source.name)
        try:
            prepare(con, source, choices)
        except DqError as error:
            # Published folders have such files: no row of KC4 passes Shepperd's checks.
            is_empty = isinstance(error.__cause__, NoRows)
            if not (is_empty and statuses.pop(source.name) == "new" and statuses):
                raise
            log.warning("Skipped %s", error)
            views.drop(con, source.name)
        else:
            views.build(con, source.name)
    return statuses


def _check_unchanged(
    con: Connection, source: Source, choices: Choices, digest: str | None, options: str
) -> None:
    """Refuse a source, or options, that would make the stored dataset another one."""
    taken = (
        f"There is a dataset {source.name} already, with other content than {source.origin}. "
        "Add --replace to write over it, or give a --name."
    )
    if digest != source.sha256:
        raise DqError(taken)
    if digest and (choices == Choices() or choices.as_json() == options):
        return

    decisions = scripts.text("preparation/decisions.sql")
    with database.scratch() as trial:
        prepare(trial, source, choices)
        if not digest and views.checksum(trial, source.name) != views.checksum(con, source.name):
            raise DqError(taken)
        wanted = trial.execute(decisions, [source.name]).fetchall()
    if wanted != con.execute(decisions, [source.name]).fetchall():
        raise DqError(
            f"{source.name} was ingested with other roles than these options give it. "
            "Add --replace to ingest it anew."
        )
