"""The statement that creates the table, whatever its rows come from."""

import glob
import math
import re
from collections.abc import Sequence
from pathlib import Path

from duckdb import ConstantExpression, DuckDBPyConnection

from dq.readers.columns import Column
from dq.readers.faults import Fault, NoRows, shown

_TOTAL = r"(?i)(grand |sub)?totals?:?|sum:?"


def field(position: int) -> str:
    """What a source calls a column, since the user's names may clash until they are made unique."""
    return f"c{position}"


def literal_path(path: Path) -> str:
    """SQL for the name of one file. DuckDB would take `*` or `[` for a pattern."""
    return str(ConstantExpression(glob.escape(str(path.absolute()))))


def create(
    con: DuckDBPyConnection, table: str, columns: dict[int, Column], source: str
) -> tuple[dict[str, str], int]:
    """Fill `table` from the numbered fields of `source`; give its types and its number of rows."""
    values = (
        f"{column.value(field(i))} as {_quoted(column.name)}" for i, column in columns.items()
    )
    [(rows,)] = con.execute(
        f"create table {table} as select row_number() over () as row_id, {', '.join(values)} "
        f"from {source}"
    ).fetchall()
    if not rows:
        raise NoRows("it has no rows.")
    _refuse_totals(con, table, list(columns.values()), rows)
    return {column.name: column.type for column in columns.values()}, rows


def _refuse_totals(
    con: DuckDBPyConnection, table: str, columns: Sequence[Column], rows: int
) -> None:
    """A last row that is called a total, and holds the sum of a column, is no module."""
    words = [_quoted(column.name) for column in columns if column.type == "VARCHAR"][:3]
    numbers = [_quoted(column.name) for column in columns if column.type in ("BIGINT", "DOUBLE")]
    if not words or not numbers:
        return
    [last] = con.execute(f"select {', '.join(words)} from {table} where row_id = {rows}").fetchall()
    if title := next((word for word in last if word and re.fullmatch(_TOTAL, word)), None):
        shares = (f"sum({n}) filter (row_id = {rows}) / sum({n})" for n in numbers[:50])
        [found] = con.execute(f"select {', '.join(shares)} from {table}").fetchall()
        if rows > 2 and any(share and math.isclose(share, 0.5) for share in found):
            raise Fault(f"its last row, {shown(title)}, sums the rows above it. Remove that row.")


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
