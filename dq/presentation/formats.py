"""Results as JSON, CSV, Markdown, LaTeX and for the terminal. In each, users' text stays text."""

import csv
import io
import json
import math
import re
import shutil
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import polars as pl

from dq.outputs import FORMULA_START
from dq.presentation import latex, terminal
from dq.presentation.cells import Cells, spelt

SYNTHETIC = "These results rest on synthetic data."


def as_json(frame: pl.DataFrame) -> str:
    """One array of row objects, at full precision."""
    rows = (json.dumps(_finite(row), default=_plain) for row in frame.iter_rows(named=True))
    return "[" + ",\n ".join(rows) + "]\n"


def as_csv(frame: pl.DataFrame) -> str:
    """CSV at full precision, safe to open in a spreadsheet."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        map(_csv_value, row) for row in (frame.columns, *frame.rows())
    )
    return text.getvalue()


def as_text(cells: Cells, title: str = "") -> str:
    width = shutil.get_terminal_size((100, 24)).columns
    return f"{spelt(title)}\n" * bool(title) + terminal.as_text(cells, width)


def as_markdown(cells: Cells, title: str = "") -> str:
    """A pipe table."""
    header, *rows = ([*map(_markdown_text, row)] for row in (cells.headings, *cells.rows))
    rule = ["---:" if is_numeric else "---" for is_numeric in cells.is_numeric]
    table = "".join(f"| {' | '.join(row)} |\n" for row in (header, rule, *rows))
    return f"{_markdown_text(spelt(title))}\n\n" * bool(title) + table


FOR_PROGRAMS: dict[str, Callable[[pl.DataFrame], str]] = {"json": as_json, "csv": as_csv}
FOR_READERS: dict[str, Callable[[Cells, str], str]] = {
    "table": as_text,
    "markdown": as_markdown,
    "latex": latex.table,
}
REMARKS = {"markdown": "\n*{}*\n", "latex": "\\par\\emph{{{}}}\n"}


def _markdown_text(text: str) -> str:
    # An underscore inside a word is not markup, and metric names are full of them.
    return re.sub(r"[\\`*\[\]<>|&~$!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, and no key but text."""
    if isinstance(value, dict):
        return {str(key): _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _plain(value: Any) -> float | str:
    """DuckDB sums integers in 128 bits, which reach Polars as decimals with no fraction."""
    if isinstance(value, Decimal):
        return float(value) if value.as_tuple().exponent else int(value)
    return str(value)


def _csv_value(value: Any) -> Any:
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    if isinstance(value, str):
        return re.sub(FORMULA_START, r"'\g<0>", value)
    return str(value).lower() if isinstance(value, bool) else value
