"""`dq ingest`: every source of a call is loaded, or none is."""

from collections.abc import Callable, Collection
from typing import Any, Unpack

import polars as pl

from dq import database
from dq.column_options import IngestOptions
from dq.database import Connection, Location, parallel, scripts, views
from dq.database.modules_view import create_modules
from dq.errors import DqError
from dq.ingestion import editions, given_options, name_conflicts, sources, splitting
from dq.ingestion.name_conflicts import Intake
from dq.ingestion.preparing import prepare
from dq.ingestion.sources import Source
from dq.notes import ingestion as notes
from dq.progress import silenced
from dq.readers.faults import NoRows
from dq.spelling import command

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

_SMALL_BYTES = 50_000_000
"""Files up to this size are read side by side. One that is larger keeps all cores busy alone."""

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
        with scripts.transaction(con):
            names = sorted(_load_all(con, found, {}, False, create_modules))
    except DqError as error:
        advice = f"Options belong to {command('ingest')}: run it, and name the dataset."
        raise DqError(f"{error}\n{advice}") from error
    if len(names) > 1:
        with parallel.readers(con, len(names)) as connections:
            parallel.each(connections, views.take_sample, names, "Comparing")
    return names


def _load_all(
    con: Connection, found: list[Source], options: IngestOptions, replace: bool, build: _Build
) -> dict[str, str]:
    """Load each source that is not there yet, and say of each dataset what became of it."""
    intakes, refusals = name_conflicts.plan(con, found, options, replace)
    taken: set[str] = set()
    is_lost = bool(refusals)

    def attempt(con: Connection, intake: Intake) -> dict[str, str] | DqError:
        nonlocal is_lost
        try:
            if intake.status == "unchanged":
                return dict.fromkeys(intake.datasets, "unchanged")
            if is_lost:
                # The transaction may be aborted. The rest are read for their faults.
                with database.scratch() as trial, silenced():
                    prepare(trial, intake.source, intake.options)
                return {}
            made = _load(con, intake, taken, build)
        except DqError as error:
            if not _is_empty(error, intake):
                is_lost = True
            elif not is_lost:
                views.drop(con, intake.source.name)
            return error
        taken.update(made)
        return made

    files = [each.source.path for each in intakes if each.status != "unchanged"]
    are_small = all(file and file.stat().st_size <= _SMALL_BYTES for file in files)
    statuses: dict[str, str] = {}
    with parallel.writers(con, len(files) if are_small else 1) as connections:
        outcomes = parallel.each(connections, attempt, intakes, "Ingesting")
        for intake, outcome in zip(intakes, outcomes, strict=True):
            if not isinstance(outcome, DqError):
                statuses |= outcome
            elif not (_is_empty(outcome, intake) and (statuses or intake is not intakes[-1])):
                is_as_given = intake.options == options
                refusals.append(outcome if is_as_given else _with_kept(outcome, intake))
            elif not is_lost:
                notes.skipped(outcome)
        if refusals:
            raise refusals[0] if len(found) == 1 else _all_refused(refusals, len(found))
    return statuses


def _load(con: Connection, intake: Intake, taken: Collection[str], build: _Build) -> dict[str, str]:
    if intake.source.name in taken:
        raise DqError(f"{intake.source.origin}: {splitting.name_taken(intake.source.name)}")
    for name in intake.datasets:
        views.drop(con, name)
    made = prepare(con, intake.source, intake.options, replaced=intake.datasets)
    for name in made:
        build(con, name)
    notes.parts_gone([name for name in intake.datasets if name not in made])
    return {name: "replaced" if name in intake.datasets else "new" for name in made}


def _is_empty(error: DqError, intake: Intake) -> bool:
    """Published folders have files with no rows: none of KC4's passes Shepperd's checks."""
    return isinstance(error.__cause__, NoRows) and intake.status == "new"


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
