"""A grid of text cells becomes a table."""

import csv
from collections.abc import Collection
from itertools import islice
from pathlib import Path

from duckdb import DuckDBPyConnection

from dq.readers import columns, scanning, storing
from dq.readers.columns import Column
from dq.readers.layouts import Grid
from dq.readers.scanning import Scan
from dq.readers.surveys import Survey, add_rows, batch_rows


def store(
    con: DuckDBPyConnection, grid: Grid, table: str, text: Collection[str], scratch: Path
) -> tuple[dict[str, str], int]:
    """Create `table`, and give the type of each column and the number of rows."""
    surveys = columns.surveys_for(grid.header, text, grid.notes, grid.declared)
    scan, surveys = _surveyed(con, grid, surveys, scratch)
    has_semicolons = grid.body is not None and grid.body.separator == ";"
    found = columns.typed(surveys, grid.notes, has_semicolons=has_semicolons)
    source = scan.sql([column.arrives_as for column in found], surveys)
    # A column with neither a name nor a value is a margin, or comes from a doubled separator.
    is_named = [bool(name.strip()) or not any(grid.header) for name in grid.header]
    kept: dict[int, Column] = {
        i: column for i, column in enumerate(found) if is_named[i] or not surveys[i].is_empty
    }
    return storing.create(con, table, kept, source)


def _surveyed(
    con: DuckDBPyConnection, grid: Grid, surveys: list[Survey], scratch: Path
) -> tuple[Scan, list[Survey]]:
    """Survey every cell, and give a file of the rows that DuckDB is sure to read right.

    That is the user's own if all its lines are like the first batch, and else a tidy copy.
    """
    size = batch_rows(len(surveys))
    copy = scratch / "rows"
    body = grid.body
    with copy.open("w", encoding="utf-8", newline="") as file:
        while batch := list(islice(grid.rows, size)):
            lines, rows = zip(*batch, strict=True)
            add_rows(surveys, lines, rows)
            if body and len(batch) == size:
                if proven := scanning.prove(con, body, surveys, scratch):
                    return proven
                body = None
            csv.writer(file).writerows(rows)
    return Scan(copy, len(surveys), is_copy=True), surveys
