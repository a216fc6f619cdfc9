"""`dq ingest`, and the same reading for files that go into no database."""

from collections.abc import Sequence
from typing import Any, Unpack

import polars as pl

from dq import database
from dq.column_options import IngestOptions
from dq.database import Connection, Location, building, scripts
from dq.database.modules_view import create_modules
from dq.errors import DqError
from dq.ingestion import editions, given_options, sources
from dq.ingestion.loading import load_all
from dq.notes import ingestion as notes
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
        statuses = load_all(con, found, options, replace, building.build)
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

    def describe(con: Connection, names: Sequence[str]) -> None:
        for each in names:
            create_modules(con, each)
        if len(found) > 1 or len(names) > 1:
            building.take_samples(con, names)

    try:
        return sorted(load_all(con, found, {}, False, describe))
    except DqError as error:
        advice = f"Options belong to {command('ingest')}: run it, and name the dataset."
        raise DqError(f"{error}\n{advice}") from error
