"""A file or frame becomes a DuckDB table. Nothing here knows of labels or roles.

formats                             which reader takes which suffix
archives, decoding, sheet_sizes     bytes to lines of text, and whether a workbook is safe to load
delimited, arff, json_records,      the readers
  workbooks, frames
headers, text_tables, large_files   where a table of text lies, and how DuckDB gets its cells
cells, inference, columns           what a cell says, what a column holds, and so its type
storing                             the statements that create the table, for every reader
"""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import gettempdir
from typing import Any

from duckdb import DuckDBPyConnection

from dq import scratch_folders
from dq.errors import DqError
from dq.readers import archives, frames, limits
from dq.readers.archives import MDP_METRICS
from dq.readers.faults import Fault, NoHeader, NoRows, located
from dq.readers.formats import DATA_SUFFIXES, FORMATS, SUFFIXES
from dq.readers.storing import Loaded, LoadRequest
from dq.spelling import option

__all__ = ["MDP_METRICS", "SUFFIXES", "Loaded", "NoHeader", "NoRows", "load", "stem"]


def load(
    con: DuckDBPyConnection,
    source: Any,
    table: str,
    *,
    header: bool = True,
    text: Collection[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> Loaded:
    """Create `table`, a quoted name, from a path or a Polars, pandas or Arrow frame.

    It has `row_id` and then every column of `source`. Without `header`, the first row of a CSV
    file or a sheet is data too. Columns named in `text` are VARCHAR whatever they hold. `sheet`
    chooses among those of a workbook, and `encoding` is that of a text file. After a `DqError`,
    roll back the transaction.
    """
    if not isinstance(source, str | os.PathLike):
        with located("The frame", "row"):
            return frames.load_frame(source, LoadRequest(con, table, text))
    path = Path(source)
    with _readable(path), scratch_folders.reserved(Path(gettempdir()), "reading") as scratch:
        scratch.mkdir(mode=0o700)
        size = path.stat().st_size
        limits.check_bytes(size)
        request = LoadRequest(con, table, text, header, sheet, encoding, size, scratch)
        return _load_file(path, request)


def stem(path: Path) -> str:
    """What `load` will give as `Loaded.stem`, without reading the data."""
    with _readable(path):
        return _stem(archives.data_name(path, DATA_SUFFIXES))


def _load_file(path: Path, request: LoadRequest) -> Loaded:
    name = archives.data_name(path, DATA_SUFFIXES)
    if not (format_ := FORMATS.get(PurePosixPath(name).suffix.lower())):
        raise Fault(
            f"dq reads files that end in {', '.join(FORMATS)}, also inside a .gz or .zip. "
            "Save it as one of those."
        )
    file = archives.unpacked(path, name, request.scratch / "unpacked")
    with located(f"{name} in {path}" if archives.is_zip(path) else str(path), format_.unit):
        if request.sheet and not format_.has_sheets:
            raise Fault(f"it is no workbook, so it has no sheets. Leave out {option('sheet')}.")
        return replace(format_.load(file, request), stem=_stem(name))


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        with located(str(path)):
            yield
    except OSError as error:
        raise DqError(f"Could not read {path}: {error.strerror or error}.") from error


def _stem(name: str) -> str:
    mdp = MDP_METRICS.fullmatch(PurePosixPath(name).name)
    return mdp[1].lower() if mdp else PurePosixPath(name).stem
