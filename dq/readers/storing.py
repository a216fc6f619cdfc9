"""The statement that creates the table, whatever its rows come from."""

import glob
import math
import re
from collections.abc import Sequence
from pathlib import Path

from duckdb import ConstantExpression, DuckDBPyConnection

from dq.database import memory
from dq.database.scripts import quoted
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
    values = ", ".join(f"{column.value(field(i))} as {field(i)}" for i, column in columns.items())
    named = ", ".join(f"dq_rows.{field(i)} as {quoted(each.name)}" for i, each in columns.items())
    # `row_number()` would hold parsing and compressing to one thread. Rows keep their order on
    # the way into a table, so the `rowid` of a temporary one numbers them, on every core.
    with memory.spilling_early(con, len(columns)):
        con.execute(f"create or replace temp table dq_rows as select {values} from {source}")
        [(rows, first)] = con.execute("select count(*), min(rowid) from temp.dq_rows").fetchall()
        if not rows:
            raise NoRows("it has no rows.")
        con.execute(
            f"create table {table} as select dq_rows.rowid - {first} + 1 as row_id, {named} "
            "from temp.dq_rows; drop table temp.dq_rows"
        )
    _refuse_totals(con, table, list(columns.values()), rows)
    return {column.name: column.type for column in columns.values()}, rows


def _refuse_totals(
    con: DuckDBPyConnection, table: str, columns: Sequence[Column], rows: int
) -> None:
    """A last row that is called a total, and holds the sum of a column, is no module."""
    words = [quoted(column.name) for column in columns if column.type == "VARCHAR"][:3]
    numbers = [quoted(column.name) for column in columns if column.type in ("BIGINT", "DOUBLE")]
    if not words or not numbers:
        return
    [last] = con.execute(f"select {', '.join(words)} from {table} where row_id = {rows}").fetchall()
    if title := next((word for word in last if word and re.fullmatch(_TOTAL, word)), None):
        shares = (f"sum({n}) filter (row_id = {rows}) / sum({n})" for n in numbers[:50])
        [found] = con.execute(f"select {', '.join(shares)} from {table}").fetchall()
        if rows > 2 and any(share and math.isclose(share, 0.5) for share in found):
            raise Fault(f"its last row, {shown(title)}, sums the rows above it. Remove that row.")
