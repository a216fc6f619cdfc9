"""Many sources, measured on all cores, as Polars frames."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import polars as pl

from dq.code_metrics import halstead
from dq.code_metrics.measuring import FILE_COLUMNS, FUNCTION_COLUMNS, SourceMetrics, measure

# The caller's key, such as a blob's hash; the path; the bytes.
Blob = tuple[str, str, bytes]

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

_BATCH_BYTES = 8_000_000
_MOST_BLOBS = 5000


def measure_all(
    blobs: Iterable[Blob], jobs: int = -1
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Frames of `FILE_SCHEMA` and `FUNCTION_SCHEMA` for each 8 MB of source, in the order given.

    `blobs` is read in this thread, and at most one batch ahead.
    """
    batches = _batches(blobs)
    first = list(islice(batches, 2))
    if len(first) < 2 or jobs == 1:
        # Starting processes takes about as long as one batch.
        for batch in chain(first, batches):
            yield _frames(batch, [measure(path, source) for _, path, source in batch])
        return

    from joblib import Parallel, delayed  # It loads NumPy.

    with Parallel(jobs, batch_size=16) as parallel:
        for batch in chain(first, batches):
            calls = (delayed(measure)(path, source) for _, path, source in batch)
            yield _frames(batch, parallel(calls))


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


def _frames(batch: list[Blob], measured: list[SourceMetrics]) -> tuple[pl.DataFrame, pl.DataFrame]:
    pairs = [(key, each) for (key, _, _), each in zip(batch, measured, strict=True)]
    files = [(key, *each.file.values()) for key, each in pairs]
    functions = [(key, *row.values()) for key, each in pairs for row in each.functions]
    return (
        pl.DataFrame(files, FILE_SCHEMA, orient="row"),
        pl.DataFrame(functions, FUNCTION_SCHEMA, orient="row"),
    )
