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


def answer(con: Connection, file: str, *params: str | int) -> Answer:
    """Run a bundled query."""
    return Answer(scripts.frame(con, scripts.text(file), *params), statement(file, *params))


def of_dataset(con: Connection, dataset: str, file: str, *params: str) -> Answer:
    """A few rows to show, from a query on the dataset whose schema is in use.

    The values give the types: to learn those that the query declares, DuckDB would bind it twice.
    """
    result = con.execute(scripts.parsed(scripts.text(file)), params)
    columns = [name for name, *_ in result.description]
    table = pl.DataFrame(result.fetchall(), columns, orient="row", infer_schema_length=None)
    return Answer(table, statement(file, *params, schema=dataset))


def statement(file: str, *params: str | int, schema: str | None = None) -> str:
    """A bundled query with its parameters written in, less its heading and linter comments."""
    literals = [str(duckdb.ConstantExpression(value)) for value in params]
    query = re.sub(r"\A(--.*\n)+| +-- noqa.*", "", scripts.text(file)).strip()
    use = f"use {scripts.quoted(schema)};\n\n" if schema else ""
    return use + re.sub(r"\$(\d)", lambda match: literals[int(match[1]) - 1], query)
