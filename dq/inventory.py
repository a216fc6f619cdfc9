"""Looking at what the database holds, and taking a dataset out of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import duckdb

from dq import database
from dq.database import Location, catalog, scripts, views
from dq.database.catalog import Names
from dq.errors import DqError
from dq.table import Table

if TYPE_CHECKING:
    import polars as pl

_READING = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)


def datasets(
    datasets: Names = None, *, collection: str | None = None, db: Location = None
) -> Table:
    """One row per dataset, before cleansing: Table I of Gray et al."""
    with database.reading(db) as con:
        names = catalog.names(con, datasets, collection)
        return Table.of(con.sql(scripts.text("datasets/list.sql"), params=[names]))


def remove(datasets: Names, *, db: Location = None) -> Table:
    """Remove datasets, with their views and validation results. Their files are not touched."""
    if not datasets:
        raise DqError("Name the datasets to remove.")
    with database.writing(db) as con:
        names = catalog.names(con, datasets)
        for name in names:
            views.drop(con, name)
    return Table(["removed"], [(name,) for name in names])


def load(dataset: str, view: str = "clean", *, db: Location = None) -> pl.DataFrame:
    """The rows of one view of a dataset, in file order."""
    with database.reading(db) as con:
        [found] = catalog.select(con, dataset)
        rows = con.sql(f"from {catalog.view(con, found.name, view, needs_label=False)}")
        frame: pl.DataFrame = (rows.order("row_id") if "row_id" in rows.columns else rows).pl()
    return frame


@contextmanager
def query(sql: str, db: Location = None) -> Iterator[duckdb.DuckDBPyRelation]:
    """Yield the result of the last statement of `sql`. Only one that writes locks the file."""
    with database.reading(db) as con:
        statements = con.extract_statements(sql)
        if not statements:
            raise DqError('The query is empty. Try: dq sql "from cleansing_summary"')
        if all(statement.type in _READING for statement in statements):
            yield _named_apart(_select(con, sql))
            return
    with database.editing(db) as con:
        result = con.sql(sql)
        yield con.sql("select true as done") if result is None else _named_apart(result)


def _named_apart(result: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Of two columns with one name, as a join can give, a JSON object would keep only one."""
    return result if len(set(result.columns)) == len(result.columns) else result.select("*")


def _select(con: database.Connection, sql: str) -> duckdb.DuckDBPyRelation:
    try:
        return con.sql(sql)
    except duckdb.CatalogException as error:
        for (name,) in con.sql("select dataset from main.datasets").fetchall():
            if f"table with name {name} does not exist" in str(error).lower():
                raise DqError(
                    f"{name} is a dataset. Name one of its views: {name}.raw, {name}.prepared, "
                    f"{name}.clean or {name}.removed."
                ) from error
        raise
