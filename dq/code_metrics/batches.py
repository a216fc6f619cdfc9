"""Many sources, measured on all cores, as Polars frames."""

from collections.abc import Callable, Iterable, Iterator

import polars as pl

from dq.code_metrics import halstead
from dq.code_metrics.measuring import (
    FILE_COLUMNS,
    FUNCTION_COLUMNS,
    Row,
    measure_file,
    measure_functions,
)

# The caller's key, such as a blob's hash; the path; the bytes.
Blob = tuple[str, str, bytes]
_Measure = Callable[[str, bytes], list[Row]]

_TYPES = {
    "blob": pl.String,
    "language": pl.String,
    "function": pl.String,
    "has_parse_errors": pl.Boolean,
    **dict.fromkeys(halstead.DERIVED, pl.Float64),
}
FILE_SCHEMA, FUNCTION_SCHEMA = (
    pl.Schema({name: _TYPES.get(name, pl.Int64) for name in ("blob", *columns)})
    for columns in (FILE_COLUMNS, FUNCTION_COLUMNS)
)

_BATCH_BYTES, _WORTH_PROCESSES = 8_000_000, 3_000_000
_MOST_BLOBS = 5000


def of_files(blobs: Iterable[Blob], jobs: int = -1) -> pl.DataFrame:
    """A row of `FILE_SCHEMA` for each blob, in the order given."""
    return _measure_all(blobs, _file_rows, FILE_SCHEMA, jobs)


def of_functions(blobs: Iterable[Blob], jobs: int = -1) -> pl.DataFrame:
    """A row of `FUNCTION_SCHEMA` for each function of each blob, in the order given."""
    return _measure_all(blobs, measure_functions, FUNCTION_SCHEMA, jobs)


def _file_rows(path: str, source: bytes) -> list[Row]:
    return [measure_file(path, source)]


def _measure_all(
    blobs: Iterable[Blob], measure: _Measure, schema: pl.Schema, jobs: int
) -> pl.DataFrame:
    """`blobs` is read in this thread, and only a batch of them is held at a time."""
    size, frames = 0, [schema.to_frame()]
    for batch in _batches(blobs):
        size += sum(len(source) for _, _, source in batch)
        measured = _measured(batch, measure, jobs if size >= _WORTH_PROCESSES else 1)
        pairs = zip(batch, measured, strict=True)
        rows = [(key, *row.values()) for (key, _, _), each in pairs for row in each]
        frames.append(pl.DataFrame(rows, schema, orient="row"))
    return pl.concat(frames)


def _measured(batch: list[Blob], measure: _Measure, jobs: int) -> list[list[Row]]:
    if jobs == 1:
        return [measure(path, source) for _, path, source in batch]
    from joblib import Parallel, delayed  # It loads NumPy.

    # joblib keeps its processes for the next batch.
    return list(Parallel(jobs)(delayed(measure)(path, source) for _, path, source in batch))


def _batches(blobs: Iterable[Blob]) -> Iterator[list[Blob]]:
    batch, size = [], 0
    for blob in blobs:
        batch.append(blob)
        size += len(blob[2])
        if size >= _BATCH_BYTES or len(batch) >= _MOST_BLOBS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
