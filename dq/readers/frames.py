"""Parquet files and data frames, whose columns come with types."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from dq.readers import columns, inference, limits, storing
from dq.readers.columns import TypedColumn
from dq.readers.faults import Fault, NoRows
from dq.readers.inference import TypeEvidence
from dq.readers.storing import Loaded, LoadRequest

_VIEW = "dq frame"
_INTEGERS = ("tinyint", "smallint", "integer", "bigint", "utinyint", "usmallint", "uinteger")
_LOSSLESS = dict.fromkeys(_INTEGERS, "BIGINT") | {
    "float": "DOUBLE",
    "double": "DOUBLE",
    "boolean": "BOOLEAN",
}
"""A column of any other type is read through its text, so that no digit is lost unnoticed."""


def load_parquet(path: Path, request: LoadRequest) -> Loaded:
    source = f"read_parquet({storing.literal_path(path)}, hive_partitioning = false)"
    with _readable("it is damaged, or not Parquet"):
        header = request.con.sql(f"from {source}").columns
        [(rows,)] = request.con.execute(f"select count(*) from {source}").fetchall()
        limits.check_cells(rows * len(header))
        [(packed_text,)] = request.con.execute(
            "select coalesce(sum(total_compressed_size), 0) "
            f"from parquet_metadata({storing.literal_path(path)}) where type like '%BYTE_ARRAY'"
        ).fetchall()
        return _store(source, header, rows, replace(request, packed_size=packed_text))


def load_frame(frame: Any, request: LoadRequest) -> Loaded:
    import pyarrow as pa

    arrow = _as_arrow(frame)
    if not arrow.num_columns:
        raise Fault("it has no columns.")
    with _readable("DuckDB cannot read one of its columns"):
        fields = list(map(storing.field, range(arrow.num_columns)))
        request.con.register(_VIEW, arrow.rename_columns(fields))
        packed_text = sum(c.nbytes for c in arrow.columns if not pa.types.is_primitive(c.type))
        request = replace(request, packed_size=packed_text)
        loaded = _store(f'"{_VIEW}"', arrow.column_names, arrow.num_rows, request)
        request.con.unregister(_VIEW)
    return loaded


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


def _store(source: str, header: Sequence[str], rows: int, request: LoadRequest) -> Loaded:
    if not rows:
        raise NoRows("it has no rows.")
    notes: list[str] = []
    evidence = columns.evidence_for(header, request.text, notes)
    fields = list(map(storing.field, range(len(header))))
    source = f"{source} as source ({', '.join(fields)})"
    types = [_LOSSLESS.get(type_.id) for type_ in request.con.sql(f"from {source}").types]
    as_text = {i: seen for i, seen in enumerate(evidence) if not types[i] or seen.kind == "text"}
    _check_text(source, [fields[i] for i in as_text], request)
    _examine(request.con, source, as_text)

    inferred = dict(zip(as_text, columns.typed(list(as_text.values()), notes), strict=True))
    typed = {
        i: replace(inferred.get(i) or TypedColumn(seen.name, str(types[i])), is_ready=False)
        for i, seen in enumerate(evidence)
    }
    values = (f"{f}::varchar as {f}" if i in as_text else f for i, f in enumerate(fields))
    source = f"(select {', '.join(values)} from {source})"
    is_large = rows > 50_000
    return storing.create(request, typed, source, notes, in_parallel=is_large)


def _check_text(source: str, fields: list[str], request: LoadRequest) -> None:
    """Refuse texts that are repeated past the limit. The scan stops as soon as they are."""
    if not fields:
        return
    sizes = ", ".join(f"strlen({field}::varchar)" for field in fields)
    excess = f"greatest(list_sum([{sizes}]) - {limits.SHORT_TEXT}, 0)"
    so_far = f"sum({excess}) over (rows unbounded preceding)"
    most = limits.most_text(request.packed_size)
    query = f"from (select {so_far} as size from {source}) where size > {most} limit 1"
    for (size,) in request.con.execute(query).fetchall():
        limits.check_text(size, request.packed_size)


def _examine(con: DuckDBPyConnection, source: str, evidence: dict[int, TypeEvidence]) -> None:
    """Gather the evidence of the numbered fields, each until it is known to be text."""
    done = 0
    while evidence := {i: seen for i, seen in evidence.items() if seen.kind is None}:
        values = ", ".join(f"coalesce({storing.field(i)}::varchar, '')" for i in evidence)
        con.execute(f"select {values} from {source} offset {done}")
        while all(seen.kind is None for seen in evidence.values()):
            if not (rows := con.fetchmany(inference.batch_rows(len(evidence)))):
                return
            inference.add_rows(list(evidence.values()), range(done + 1, done + len(rows) + 1), rows)
            done += len(rows)


@contextmanager
def _readable(problem: str) -> Iterator[None]:
    try:
        yield
    except (duckdb.OutOfMemoryException, duckdb.InterruptException, duckdb.CatalogException):
        raise
    except duckdb.Error as error:
        raise Fault(f"{problem} ({str(error).splitlines()[0]}).") from error
