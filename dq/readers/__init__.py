"""A file or frame becomes a DuckDB table. Nothing here knows of labels or roles.

archives, decoding, extents  bytes to lines of text, and whether a workbook is safe to load
delimited, arff, workbooks   lines or a sheet to rows of cells, whose table `layouts` finds
cells, surveys, columns      what a cell says, what a column holds, and so its type
grids, scanning, frames      those steps in order, for text and for typed sources
storing                      the statement that creates the table
"""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from duckdb import DuckDBPyConnection

from dq.errors import DqError
from dq.readers import archives, arff, decoding, delimited, frames, grids, limits
from dq.readers.faults import Fault, located
from dq.readers.layouts import Grid

_UNPACKED = (".csv", ".tsv", ".arff", ".parquet", ".xlsx")
SUFFIXES = (*_UNPACKED, ".csv.gz", ".tsv.gz", ".arff.gz", ".zip")
"""How the names of data files end. A `.txt` file is read too, but is more often prose."""


@dataclass(frozen=True)
class Loaded:
    """What `load` made."""

    columns: dict[str, str]
    """Each column but `row_id`, in order, with its type: BIGINT, DOUBLE, BOOLEAN or VARCHAR."""
    rows: int
    stem: str | None
    """What to name the dataset after. A frame has none."""
    notes: tuple[str, ...]
    """Sentences on what was skipped or assumed."""
    relation: str | None = None
    """The title that an ARFF file gives itself."""


def load(
    con: DuckDBPyConnection,
    source: Any,
    table: str,
    *,
    header: bool = True,
    text: Collection[str] = (),
    sheet: str | None = None,
) -> Loaded:
    """Create `table`, a quoted name, from a path or a Polars, pandas or Arrow frame.

    It has `row_id` and then every column of `source`. Without `header`, the first row of a CSV
    file or a sheet is data too. Columns named in `text` are VARCHAR whatever they hold. `sheet`
    chooses among those of a workbook. After a `DqError`, roll back the transaction.
    """
    if isinstance(source, str | os.PathLike):
        with _readable(Path(source)), TemporaryDirectory(prefix="dq-") as scratch:
            return _load_file(con, Path(source), table, header, text, sheet, Path(scratch))
    notes: list[str] = []
    with located("The frame", "row"):
        return Loaded(*frames.store_frame(con, source, table, text, notes), None, tuple(notes))


def stem(path: Path) -> str:
    """What `load` will give as `Loaded.stem`, without reading the data."""
    with _readable(path):
        return _stem(_data_name(path))


def _load_file(
    con: DuckDBPyConnection,
    path: Path,
    table: str,
    has_header: bool,
    text: Collection[str],
    sheet: str | None,
    scratch: Path,
) -> Loaded:
    name, file = _unpacked(path, scratch)
    suffix = name.suffix.lower()
    place = f"{name} in {path}" if _is_zip(path) else str(path)
    with located(place, "row" if suffix in (".parquet", ".xlsx") else "line"):
        if sheet and suffix != ".xlsx":
            raise Fault("it is no workbook, so it has no sheets. Leave out --sheet.")
        if suffix == ".parquet":
            notes: list[str] = []
            stored = frames.store_parquet(con, file, table, text, notes)
            return Loaded(*stored, _stem(name), tuple(notes))
        grid = _grid(file, suffix, path.stat().st_size, has_header, sheet)
        stored = grids.store(con, grid, table, text, scratch)
        return Loaded(*stored, _stem(name), tuple(grid.notes), grid.relation)


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        with located(str(path)):
            yield
    except OSError as error:
        raise DqError(f"Could not read {path}: {error.strerror or error}.") from error


def _stem(name: PurePosixPath) -> str:
    mdp = archives.MDP_METRICS.fullmatch(name.name)
    return mdp[1].lower() if mdp else name.stem


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _data_name(path: Path) -> PurePosixPath:
    """The name of the file once it is unpacked."""
    if _is_zip(path):
        return PurePosixPath(archives.data_file(path, _UNPACKED))
    return PurePosixPath(path.stem if path.suffix.lower() == ".gz" else path.name)


def _unpacked(path: Path, scratch: Path) -> tuple[PurePosixPath, Path]:
    """The name of the data file, and where its bytes are."""
    limits.check_bytes(path.stat().st_size)
    name, file = _data_name(path), scratch / "unpacked"
    if name.suffix.lower() not in (*_UNPACKED, ".txt"):
        raise Fault(f"dq reads files that end in {', '.join(SUFFIXES)}. Save it as one of those.")
    if _is_zip(path):
        archives.unzip(path, archives.data_file(path, _UNPACKED), file)
    elif path.suffix.lower() == ".gz":
        archives.gunzip(path, file)
    else:
        file = path
    return name, file


def _grid(file: Path, suffix: str, packed_size: int, has_header: bool, sheet: str | None) -> Grid:
    if suffix == ".xlsx":
        from dq.readers import workbooks

        return workbooks.read(file, has_header=has_header, sheet=sheet)
    if suffix == ".arff":
        return arff.read(decoding.decoded(file), packed_size)
    return delimited.read(decoding.decoded(file), has_header=has_header)
