"""The formats that dq reads. To add one, write its `load` and give it a row here."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dq.readers import arff, delimited, frames, json_records, workbooks
from dq.readers.storing import Loaded, LoadRequest


@dataclass(frozen=True)
class InputFormat:
    load: Callable[[Path, LoadRequest], Loaded]
    """Hands rows of text to `text_tables.store`, or, like `frames`, calls `storing.create`."""
    unit: str
    """What a refusal counts: `line` in a file of text, or else `row`."""
    has_sheets: bool = False
    is_surely_data: bool = True
    """If not, such a file is read when it is named, but passed over in a folder or an archive."""


FORMATS = {
    ".csv": InputFormat(delimited.load, "line"),
    ".tsv": InputFormat(delimited.load, "line"),
    ".txt": InputFormat(delimited.load, "line", is_surely_data=False),
    ".arff": InputFormat(arff.load, "line"),
    ".parquet": InputFormat(frames.load_parquet, "row"),
    ".xlsx": InputFormat(workbooks.load_xlsx, "row", has_sheets=True),
    ".xls": InputFormat(workbooks.load_xls, "row", has_sheets=True),
    ".json": InputFormat(json_records.load_document, "row", is_surely_data=False),
    ".jsonl": InputFormat(json_records.load_lines, "line"),
    ".ndjson": InputFormat(json_records.load_lines, "line"),
}

DATA_SUFFIXES = tuple(suffix for suffix, format_ in FORMATS.items() if format_.is_surely_data)
SUFFIXES = (
    *DATA_SUFFIXES,
    *(f"{suffix}.gz" for suffix in DATA_SUFFIXES if FORMATS[suffix].unit == "line"),
    ".zip",
)
"""How the names of data files end, packed or not."""
