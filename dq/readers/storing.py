"""The statement that creates the table, whatever its rows come from."""

import glob
import math
import re
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from duckdb import ConstantExpression, DuckDBPyConnection

from dq.database import memory
from dq.database.scripts import quoted
from dq.readers.columns import TypedColumn
from dq.readers.faults import Fault, shown

_TOTAL = r"(?i)(grand |sub)?totals?:?|sum:?"


@dataclass(frozen=True)
class LoadRequest:
    """The arguments of `load`, and what a reader of files needs besides."""

    con: DuckDBPyConnection
    table: str
    text: Collection[str]
    has_header: bool = True
    sheet: str | None = None
    encoding: str | None = None
    packed_size: int = 0
    """Of the file that the user has, which limits what it may unpack to."""
    scratch: Path = Path()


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


def field(position: int) -> str:
    """What a source calls a column, since the user's names may clash until they are made unique."""
    return f"c{position}"


def literal_path(path: Path) -> str:
    """SQL for the name of one file. DuckDB would take `*` or `[` for a pattern."""
    return str(ConstantExpression(glob.escape(str(path.absolute()))))


def create(
    request: LoadRequest,
    columns: dict[int, TypedColumn],
    source: str,
    notes: Sequence[str],
    *,
    in_parallel: bool,
) -> Loaded:
    """Fill the table from the numbered fields of `source`, a table expression."""
    con, table = request.con, request.table
    values = ", ".join(f"{column.value(field(i))} as {field(i)}" for i, column in columns.items())
    named = ", ".join(f"dq_rows.{field(i)} as {quoted(each.name)}" for i, each in columns.items())
    query, row_id = f"select {values} from {source}", "row_number() over ()"
    with memory.spilling_early(con, len(columns)) if in_parallel else nullcontext():
        if in_parallel:
            # `row_number()` holds parsing and compressing to one thread. Rows keep their order on
            # the way into a table, so the `rowid` of a temporary one numbers them, on every core.
            con.execute(f"create or replace temp table dq_rows as {query}")
            [(first,)] = con.execute("select coalesce(min(rowid), 0) from temp.dq_rows").fetchall()
            query, row_id = "select rowid, * from temp.dq_rows", f"dq_rows.rowid - {first} + 1"
        [(rows,)] = con.execute(
            f"create table {table} as select {row_id} as row_id, {named} from ({query}) as dq_rows"
        ).fetchall()
        if in_parallel:
            con.execute("drop table temp.dq_rows")
    if title := _totals_row(con, table, list(columns.values()), rows):
        con.execute(f"delete from {table} where row_id = {rows}")
        rows, notes = rows - 1, [*notes, f"Skipped the last row, {title}, which sums the others."]
    return Loaded({each.name: each.type for each in columns.values()}, rows, None, tuple(notes))


def _totals_row(
    con: DuckDBPyConnection, table: str, columns: Sequence[TypedColumn], rows: int
) -> str | None:
    """The title of a last row that is called a total, and holds the sums of several columns.

    One that holds a sum beside other figures, or one sum alone, may be a module, and is refused.
    """
    words = [quoted(column.name) for column in columns if column.type == "VARCHAR"][:3]
    numbers = [quoted(column.name) for column in columns if column.type in ("BIGINT", "DOUBLE")]
    if not words or not numbers:
        return None
    [last] = con.execute(f"select {', '.join(words)} from {table} where row_id = {rows}").fetchall()
    if title := next((word for word in last if word and re.fullmatch(_TOTAL, word)), None):
        shares = (f"sum({n}) filter (row_id = {rows}) / nullif(sum({n}), 0)" for n in numbers[:50])
        [found] = con.execute(f"select {', '.join(shares)} from {table}").fetchall()
        is_sum = [math.isclose(share, 0.5) for share in found if share is not None]
        if len(is_sum) > 1 and all(is_sum):
            return shown(title)
        if rows > 2 and any(is_sum):
            raise Fault(f"its last row, {shown(title)}, sums the rows above it. Remove that row.")
    return None
