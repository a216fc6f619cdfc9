"""A table together with the SQL that gives it, so that a page cannot show one without the other."""

import re
from dataclasses import dataclass

import duckdb

from dq.database import Connection, scripts
from dq.table import Table


@dataclass(frozen=True)
class Finding:
    table: Table
    sql: str
    """Ready to paste into the DuckDB shell."""


def find(con: Connection, file: str, *params: str | int, schema: str | None = None) -> Finding:
    """Run a bundled query, with its unqualified names in `schema` if one is given."""
    query = scripts.text(file)
    with scripts.using(con, schema or "main"):
        table = Table.of(con.sql(query, params=params))
    literals = [str(duckdb.ConstantExpression(value)) for value in params]
    statement = re.sub(r"\A(--.*\n)+", "", query).strip()
    statement = re.sub(r"\$(\d)", lambda match: literals[int(match[1]) - 1], statement)
    return Finding(table, f"use {scripts.quoted(schema)};\n\n{statement}" if schema else statement)
