"""`dq ingest`: every source of a call is loaded, or none is."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from dq import database
from dq.database import Connection, Location, scripts, views
from dq.errors import DqError
from dq.ingestion import admission, notes, sources
from dq.ingestion import names as metric_names
from dq.ingestion.choices import Choices, Columns, several
from dq.ingestion.preparing import prepare
from dq.ingestion.sources import Source
from dq.phrases import some
from dq.progress import log, only_warnings, track
from dq.readers.faults import NoRows
from dq.table import Table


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
    sheet: str | None = None,
    names: str | os.PathLike[str] | Mapping[str, str] | None = None,
    replace: bool = False,
    db: Location = None,
) -> Table:
    """Load files, folders, a collection or a frame as datasets, and build their views.

    `paths` is one path, several, or a Polars, pandas or Arrow frame, which needs a `name`. With
    neither `paths` nor a `collection`, the bundled sample is loaded. Of a workbook, dq reads the
    largest sheet, or the `sheet` that you name.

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
        ids=several(ids),
        keep=several(keep),
        drop=several(drop),
        header=header,
        sheet=sheet,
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
        changed = [name for name, status in statuses.items() if status != "unchanged"]
        awkward = con.execute(scripts.text("preparation/awkward_names.sql"), [changed]).fetchall()

    records = [row | {"status": statuses[row["dataset"]]} for row in made.records()]
    described = (row for row in records if row["dataset"] in changed)
    for paragraph in notes.paragraphs(described, wants_label=label is not False):
        log.info("%s", paragraph)
    if awkward:
        listed = some([name for (name,) in awkward])
        log.info('In SQL, put quotes around %s: from "%s".clean', listed, awkward[0][0])
    if (stem := database.locate(db).stem.lower()) in statuses:
        log.warning(
            "%s is also the name of the database. dq does not mind, but the DuckDB shell needs "
            "the name twice: %s.%s.clean",
            *(stem, stem, stem),
        )
    return Table.of_records(records)


def _load_all(
    con: Connection, found: list[Source], choices: Choices, replace: bool
) -> dict[str, str]:
    """Load each source that is not there yet, and say of each what became of it."""
    admitted, refusals = admission.admit(con, found, choices, replace)
    statuses: dict[str, str] = {source.name: status for source, status in admitted}
    for source, status in track([a for a in admitted if a[1] != "unchanged"], "Ingesting"):
        try:
            if refusals:
                # The transaction is lost, and may be aborted. The rest are read for their faults.
                with database.scratch() as trial, only_warnings():
                    prepare(trial, source, choices)
            else:
                if status == "replaced":
                    views.drop(con, source.name)
                prepare(con, source, choices)
                views.build(con, source.name)
        except DqError as error:
            del statuses[source.name]
            # Published folders have such files: no row of KC4 passes Shepperd's checks.
            if not (isinstance(error.__cause__, NoRows) and status == "new" and statuses):
                refusals.append(error)
            elif not refusals:
                log.warning("Skipped %s", error)
                views.drop(con, source.name)
    if refusals:
        raise refusals[0] if len(found) == 1 else _all_refused(refusals, len(found))
    return statuses


def _all_refused(refusals: list[DqError], files: int) -> DqError:
    heading = (
        f"Nothing was loaded: dq refused {len(refusals)} of {files} files. Mend each, or ingest "
        "it on its own with its option, and then run this again."
    )
    return DqError("\n\n".join([heading, *map(str, refusals)]))
