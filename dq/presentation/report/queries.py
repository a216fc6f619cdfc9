"""A table together with the SQL that gives it, so that a page cannot show one without the other."""

import re
from dataclasses import dataclass

import duckdb
import polars as pl

from dq.database import Connection, scripts


@dataclass(frozen=True)
class Answer:
    table: pl.DataFrame
    sql: str
    """Ready to paste into the DuckDB shell."""


def answer(con: Connection, file: str, *params: str | int, schema: str | None = None) -> Answer:
    """Run a bundled query, with its unqualified names in `schema` if one is given."""
    with scripts.using(con, schema or "main"):
        table = con.sql(scripts.text(file), params=params).pl()
    return Answer(table, statement(file, *params, schema=schema))


def statement(file: str, *params: str | int, schema: str | None = None) -> str:
    """A bundled query with its parameters written in, less its heading and linter comments."""
    literals = [str(duckdb.ConstantExpression(value)) for value in params]
    query = re.sub(r"\A(--.*\n)+| +-- noqa.*", "", scripts.text(file)).strip()
    use = f"use {scripts.quoted(schema)};\n\n" if schema else ""
    return use + re.sub(r"\$(\d)", lambda match: literals[int(match[1]) - 1], query)
