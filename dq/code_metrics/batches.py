"""Many sources, measured on all cores, as Polars frames."""

from collections.abc import Iterable, Iterator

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

_BATCH_BYTES, _WORTH_PROCESSES = 8_000_000, 3_000_000
_MOST_BLOBS = 5000


def measure_all(
    blobs: Iterable[Blob], jobs: int = -1
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Frames of `FILE_SCHEMA` and `FUNCTION_SCHEMA` for each 8 MB of source, in the order given.

    `blobs` is read in this thread, a batch at a time.
    """
    size = 0
    for batch in _batches(blobs):
        size += sum(len(source) for _, _, source in batch)
        yield _frames(batch, _measured(batch, jobs if size >= _WORTH_PROCESSES else 1))


def _measured(batch: list[Blob], jobs: int) -> list[SourceMetrics]:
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


def _frames(batch: list[Blob], measured: list[SourceMetrics]) -> tuple[pl.DataFrame, pl.DataFrame]:
    pairs = [(key, each) for (key, _, _), each in zip(batch, measured, strict=True)]
    files = [(key, *each.file.values()) for key, each in pairs]
    functions = [(key, *row.values()) for key, each in pairs for row in each.functions]
    return (
        pl.DataFrame(files, FILE_SCHEMA, orient="row"),
        pl.DataFrame(functions, FUNCTION_SCHEMA, orient="row"),
    )
