"""`dq ingest`: every source of a call is loaded, or none is."""

from typing import Any, Unpack

import polars as pl

from dq import database
from dq.column_options import ColumnOptions
from dq.database import Connection, Location, scripts, views
from dq.errors import DqError
from dq.ingestion import editions, given_options, name_conflicts, sources
from dq.ingestion.preparing import prepare
from dq.ingestion.sources import Source
from dq.notes import ingestion as notes
from dq.progress import silenced, track
from dq.readers.faults import NoRows

SCHEMA = pl.Schema(
    {
        "dataset": pl.String(),
        "project": pl.String(),
        "metrics": pl.Int64(),
        "rows": pl.Int64(),
        "defective": pl.Int64(),
        "label": pl.String(),
        "positive": pl.String(),
        "size": pl.String(),
        "identifiers": pl.List(pl.String()),
        "left_out": pl.List(pl.String()),
        "reasons": pl.List(pl.String()),
        "edition": pl.String(),
        "edition_note": pl.String(),
        "status": pl.String(),
    }
)


def ingest(
    paths: Any = None,
    *,
    collection: str | None = None,
    name: str | None = None,
    replace: bool = False,
    db: Location = None,
    **options: Unpack[ColumnOptions],
) -> pl.DataFrame:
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
    options = given_options.checked(options)
    found = sources.gather(paths, collection, name)
    with database.writing(db, create=True) as con:
        statuses = _load_all(con, found, options, replace)
        rows = con.execute(scripts.text("ingestion/ingested.sql"), [list(statuses)]).fetchall()
        changed = [name for name, status in statuses.items() if status != "unchanged"]
        awkward = con.execute(scripts.text("ingestion/awkward_names.sql"), [changed]).fetchall()

    made = pl.DataFrame([(*row, statuses[row[0]]) for row in rows], SCHEMA, orient="row")
    notes.decisions(made, editions.NOTES, wants_label=options.get("label") is not False)
    notes.names_need_quotes([name for (name,) in awkward])
    if (stem := database.locate(db).stem.lower()) in statuses:
        notes.named_like_database(stem)
    return made


def _load_all(
    con: Connection, found: list[Source], options: ColumnOptions, replace: bool
) -> dict[str, str]:
    """Load each source that is not there yet, and say of each what became of it."""
    accepted, refusals = name_conflicts.statuses(con, found, options, replace)
    statuses: dict[str, str] = {source.name: status for source, status in accepted}
    for source, status in track([a for a in accepted if a[1] != "unchanged"], "Ingesting"):
        try:
            if refusals:
                # The transaction is lost, and may be aborted. The rest are read for their faults.
                with database.scratch() as trial, silenced():
                    prepare(trial, source, options)
            else:
                if status == "replaced":
                    views.drop(con, source.name)
                prepare(con, source, options)
                views.build(con, source.name)
        except DqError as error:
            del statuses[source.name]
            # Published folders have such files: no row of KC4 passes Shepperd's checks.
            if not (isinstance(error.__cause__, NoRows) and status == "new" and statuses):
                refusals.append(error)
            elif not refusals:
                notes.skipped(error)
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
