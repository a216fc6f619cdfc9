"""The effort of a row, as SQL. Whoever wrote it, it is arithmetic on the row's own columns."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import duckdb

from dq.database import Connection
from dq.database.connection import explain
from dq.database.scripts import quoted
from dq.errors import DqError
from dq.ingestion.raw_columns import RawColumn, find

_SYNTAX = ("CONSTANT", "OPERATOR", "CASE", "CAST", "TYPE", "COMPARISON", "CONJUNCTION", "BETWEEN")
_FUNCTIONS = "+ - * / // % ^ ** abs ceil exp floor greatest least ln log log2 log10 nullif pow"
_FUNCTIONS += " power round sqrt"


def checked_sql(
    con: Connection, text: str, columns: Sequence[RawColumn], barred: Sequence[RawColumn]
) -> str:
    """`text` as an expression over `raw` in the current schema, which reads none of `barred`."""
    if text.lower() in (column.name.lower() for column in columns):
        text = quoted(text)
    try:
        query = f"select {duckdb.SQLExpression(text)}\n"
        [(parsed,)] = con.execute("select json_serialize_sql(?)", [query]).fetchall()
        tree = json.loads(parsed)
        for node in _expressions(tree):
            _resolve(node, columns, barred)
        [(query,)] = con.execute("select json_deserialize_sql(?)", [json.dumps(tree)]).fetchall()
        sql = str(query).removeprefix("SELECT ")
        con.execute(f"select ({sql})::double from raw limit 1000").fetchall()
    except (duckdb.Error, DqError) as error:
        reason = explain(error) if isinstance(error, duckdb.Error) else error
        raise DqError(
            f"The effort {text!r} is no expression such as 'la + ld'. {reason}"
        ) from error
    return sql


def _resolve(
    node: dict[str, Any], columns: Sequence[RawColumn], barred: Sequence[RawColumn]
) -> None:
    """Refuse all but arithmetic, and spell each column as `raw` does."""
    if node["class"] == "COLUMN_REF":
        column = find(columns, ".".join(node["column_names"]))
        if column in barred:
            raise DqError(f"{column.name} tells of the label, so a ranking by it would cheat.")
        node["column_names"] = [column.name]
    elif node["class"] not in _SYNTAX and node.get("function_name") not in _FUNCTIONS.split():
        raise DqError(f"It may hold columns, numbers, case, coalesce and these: {_FUNCTIONS}")


def _expressions(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        if "class" in tree:
            yield tree
        tree = list(tree.values())
    for branch in tree if isinstance(tree, list) else ():
        yield from _expressions(branch)
