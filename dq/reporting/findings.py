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
    with scripts.using(con, schema or "main"):
        table = Table.of(con.sql(scripts.text(file), params=params))
    use = f"use {scripts.quoted(schema)};\n\n" if schema else ""
    return Finding(table, use + statement(file, *params))


def statement(file: str, *params: str | int) -> str:
    """A bundled query with its parameters written in, less its heading and linter comments."""
    literals = [str(duckdb.ConstantExpression(value)) for value in params]
    query = re.sub(r"\A(--.*\n)+| +-- noqa.*", "", scripts.text(file)).strip()
    return re.sub(r"\$(\d)", lambda match: literals[int(match[1]) - 1], query)
