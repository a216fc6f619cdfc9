"""Parquet files and data frames, whose columns come with types."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from dq.readers import columns, limits, storing
from dq.readers.columns import Column
from dq.readers.faults import Fault
from dq.readers.surveys import Survey, add_rows, batch_rows

_VIEW = "dq frame"
_INTEGERS = ("tinyint", "smallint", "integer", "bigint", "utinyint", "usmallint", "uinteger")
_LOSSLESS = dict.fromkeys(_INTEGERS, "BIGINT") | {
    "float": "DOUBLE",
    "double": "DOUBLE",
    "boolean": "BOOLEAN",
}
"""A column of any other type is read through its text, so that no digit is lost unnoticed."""


def store_parquet(
    con: DuckDBPyConnection, path: Path, table: str, text: Collection[str], notes: list[str]
) -> tuple[dict[str, str], int]:
    source = f"read_parquet({storing.literal_path(path)}, hive_partitioning = false)"
    with _readable("it is damaged, or not Parquet"):
        header = con.sql(f"from {source}").columns
        [(rows,)] = con.execute(f"select count(*) from {source}").fetchall()
        limits.check_cells(rows * len(header))
        return _store(con, source, header, table, text, notes)


def store_frame(
    con: DuckDBPyConnection, frame: Any, table: str, text: Collection[str], notes: list[str]
) -> tuple[dict[str, str], int]:
    arrow = _as_arrow(frame)
    if not arrow.num_columns:
        raise Fault("it has no columns.")
    with _readable("DuckDB cannot read one of its columns"):
        con.register(
            _VIEW, arrow.rename_columns(list(map(storing.field, range(arrow.num_columns))))
        )
        stored = _store(con, f'"{_VIEW}"', arrow.column_names, table, text, notes)
        con.unregister(_VIEW)
    return stored


def _as_arrow(frame: Any) -> Any:
    import pyarrow as pa

    library = type(frame).__module__.partition(".")[0]
    try:
        if library == "pandas" and frame.ndim == 2:
            return _from_pandas(frame)
        if library == "polars" and hasattr(frame, "lazy"):
            return frame.lazy().collect().to_arrow()
        if hasattr(frame, "__arrow_c_stream__"):
            return pa.table(frame)
    except pa.ArrowException as error:
        raise Fault(f"it is not a table of numbers and text ({error}).") from error
    raise Fault(f"give a path or a Polars, pandas or Arrow frame, not {type(frame).__name__}.")


def _from_pandas(frame: Any) -> Any:
    import pyarrow as pa

    # An unnamed index of integers is only left over from filtering. Any other names the rows.
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    arrays = [
        pa.array(values.astype("string") if values.dtype == object else values)
        for _, values in frame.items()
    ]
    return pa.table(arrays, names=list(map(str, frame.columns)))


def _store(
    con: DuckDBPyConnection,
    source: str,
    header: Sequence[str],
    table: str,
    text: Collection[str],
    notes: list[str],
) -> tuple[dict[str, str], int]:
    surveys = columns.surveys_for(header, text, notes)
    fields = list(map(storing.field, range(len(header))))
    source = f"{source} as source ({', '.join(fields)})"
    types = [_LOSSLESS.get(type_.id) for type_ in con.sql(f"from {source}").types]
    as_text = {i: s for i, s in enumerate(surveys) if not types[i] or s.kind == "text"}
    _survey(con, source, {i: s for i, s in as_text.items() if s.kind is None})

    surveyed = dict(zip(as_text, columns.typed(list(as_text.values()), notes), strict=True))
    found = {
        i: replace(surveyed.get(i) or Column(survey.name, str(types[i])), is_ready=False)
        for i, survey in enumerate(surveys)
    }
    values = (f"{f}::varchar as {f}" if i in as_text else f for i, f in enumerate(fields))
    return storing.create(con, table, found, f"(select {', '.join(values)} from {source})")


def _survey(con: DuckDBPyConnection, source: str, surveys: dict[int, Survey]) -> None:
    """Survey the numbered fields, each until it is known to be text."""
    done = 0
    while surveys:
        values = ", ".join(f"coalesce({storing.field(i)}::varchar, '')" for i in surveys)
        con.execute(f"select {values} from {source} offset {done}")
        while all(survey.kind is None for survey in surveys.values()):
            if not (rows := con.fetchmany(batch_rows(len(surveys)))):
                return
            add_rows(list(surveys.values()), range(done + 1, done + len(rows) + 1), rows)
            done += len(rows)
        surveys = {i: survey for i, survey in surveys.items() if survey.kind is None}


@contextmanager
def _readable(problem: str) -> Iterator[None]:
    try:
        yield
    except (duckdb.OutOfMemoryException, duckdb.InterruptException, duckdb.CatalogException):
        raise
    except duckdb.Error as error:
        raise Fault(f"{problem} ({str(error).splitlines()[0]}).") from error
