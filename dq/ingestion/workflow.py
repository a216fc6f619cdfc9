"""`dq ingest`: every source of a call is loaded, or none is."""

from collections.abc import Callable, Collection
from typing import Any, Unpack

import polars as pl

from dq import database
from dq.column_options import IngestOptions
from dq.database import Connection, Location, scripts, views
from dq.database.modules_view import create_modules
from dq.errors import DqError
from dq.ingestion import editions, given_options, name_conflicts, sources
from dq.ingestion.name_conflicts import Intake
from dq.ingestion.preparing import prepare
from dq.ingestion.sources import Source
from dq.notes import ingestion as notes
from dq.progress import silenced, track
from dq.readers.faults import NoRows
from dq.spelling import command, option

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
        "layout": pl.String(),
        "level": pl.String(),
        "module": pl.List(pl.String()),
        "time": pl.String(),
        "effort": pl.String(),
        "released": pl.Date(),
        "status": pl.String(),
    }
)

_Build = Callable[[Connection, str], object]


def ingest(
    paths: Any = None,
    *,
    collection: str | None = None,
    name: str | None = None,
    replace: bool = False,
    db: Location = None,
    **options: Unpack[IngestOptions],
) -> pl.DataFrame:
    """Load files, folders, a collection or a frame as datasets, and build their views.

    `paths` is one path, several, or a Polars, pandas or Arrow frame, which needs a `name`. With
    neither `paths` nor a `collection`, the bundled sample is loaded. Of a workbook, dq reads the
    largest sheet, or the `sheet` that you name.

    dq works out the `project` and the role of each column. To overrule it, name the `label`
    (`False` for none) with its `positive` values, the `size` metric, the identifiers (`ids`), and
    columns to `keep` as metrics or to `drop`. `names` maps columns to metric names: a dictionary,
    or a CSV file of `name,metric`. `module`, `time` and `effort` fill the view `modules`, and `by`
    makes a dataset of each value of a column.

    A dataset that is there already is written over only with `replace`, and keeps its file's
    options. The result has a row for each dataset, with its counts and roles.
    """
    options = given_options.checked(options)
    found = sources.gather(paths, collection, name)
    with database.writing(db, create=True) as con:
        statuses = _load_all(con, found, options, replace, views.build)
        rows = scripts.rows(con, "ingestion/ingested.sql", list(statuses))
        changed = [name for name, status in statuses.items() if status != "unchanged"]
        awkward = scripts.rows(con, "ingestion/awkward_names.sql", changed)

    made = pl.DataFrame([(*row, statuses[row[0]]) for row in rows], SCHEMA, orient="row")
    notes.decisions(made, editions.NOTES, wants_label=options.get("label") is not False)
    notes.names_need_quotes([name for (name,) in awkward])
    if (stem := database.locate(db).stem.lower()) in statuses:
        notes.named_like_database(stem)
    return made


def read_together(con: Connection, paths: Any, name: str | None) -> list[str]:
    """Read files or a frame into a scratch database as `ingest` would, but build no stage."""
    found = sources.gather(paths, None, name)
    try:
        names = sorted(_load_all(con, found, {}, False, create_modules))
    except DqError as error:
        advice = f"Options belong to {command('ingest')}: run it, and name the dataset."
        raise DqError(f"{error}\n{advice}") from error
    for dataset in names if len(names) > 1 else ():
        views.take_sample(con, dataset)
    return names


def _load_all(
    con: Connection, found: list[Source], options: IngestOptions, replace: bool, build: _Build
) -> dict[str, str]:
    """Load each source that is not there yet, and say of each dataset what became of it."""
    intakes, refusals = name_conflicts.plan(con, found, options, replace)
    statuses: dict[str, str] = {}
    for intake in track(intakes, "Ingesting"):
        try:
            if intake.status == "unchanged":
                statuses |= dict.fromkeys(intake.datasets, "unchanged")
            elif refusals:
                # The transaction is lost, and may be aborted. The rest are read for their faults.
                with database.scratch() as trial, silenced():
                    prepare(trial, intake.source, intake.options)
            else:
                statuses |= _load(con, intake, statuses, build)
        except DqError as error:
            # Published folders have such files: no row of KC4 passes Shepperd's checks.
            is_empty = isinstance(error.__cause__, NoRows) and intake.status == "new"
            if not (is_empty and (statuses or intake is not intakes[-1])):
                refusals.append(error if intake.options == options else _with_kept(error, intake))
            elif not refusals:
                notes.skipped(error)
                views.drop(con, intake.source.name)
    if refusals:
        raise refusals[0] if len(found) == 1 else _all_refused(refusals, len(found))
    return statuses


def _load(con: Connection, intake: Intake, taken: Collection[str], build: _Build) -> dict[str, str]:
    if intake.source.name in taken:
        raise DqError(
            f"{intake.source.origin} and a part of another file would both be named "
            f"{intake.source.name}. Ingest one of them on its own, with {option('name')}."
        )
    for name in intake.datasets:
        views.drop(con, name)
    made = prepare(con, intake.source, intake.options, replaced=intake.datasets)
    for name in made:
        build(con, name)
    notes.parts_gone([name for name in intake.datasets if name not in made])
    return {name: "replaced" if name in intake.datasets else "new" for name in made}


def _with_kept(error: DqError, intake: Intake) -> DqError:
    return DqError(
        f"{error} It keeps the options that it was ingested with. To start afresh, first run "
        f"{command('remove', *intake.datasets)}."
    )


def _all_refused(refusals: list[DqError], files: int) -> DqError:
    heading = (
        f"Nothing was loaded: dq refused {len(refusals)} of {files} files. Mend each, or ingest "
        "it on its own with its option, and then run this again."
    )
    return DqError("\n\n".join([heading, *map(str, refusals)]))
