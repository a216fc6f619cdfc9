"""Looking at what the database holds, and taking a dataset out of it."""

import itertools
import re

import duckdb
import polars as pl

from dq import database, defaults
from dq.database import Location, catalog, parallel, scripts, views
from dq.database.catalog import Names
from dq.errors import DqError
from dq.spelling import command

_READING = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)
_NOT_IN_POLARS = r"\b(INTERVAL|UNION|VARIANT|BIT|BIGNUM|TIME WITH TIME ZONE)\b"


def datasets(
    datasets: Names = None, *, collection: str | None = None, db: Location = None
) -> pl.DataFrame:
    """One row per dataset, before cleansing: Table I of Gray et al."""
    with database.reading(db) as con:
        names = catalog.names(con, datasets, collection)
        return scripts.frame(con, scripts.text("datasets/list.sql"), names)


def remove(datasets: Names, *, db: Location = None) -> pl.DataFrame:
    """Remove datasets, with their views and validation results. Their files are not touched."""
    if datasets is None:
        raise DqError("Name the datasets to remove.")
    with database.writing(db) as con:
        names = catalog.names(con, datasets)
        views.drop(con, names)
        views.drop_unused_history(con)
    return pl.DataFrame({"removed": names}, {"removed": pl.String})


def load(
    dataset: Names, view: str = defaults.EXPORTED_VIEW, *, db: Location = None
) -> pl.DataFrame:
    """The rows of one view of a dataset, in file order.

    Given a list of datasets, or `None` for all, it stacks them under a first column `dataset`. A
    column that some lack is null in their rows.
    """

    def rows_of(con: database.Connection, name: str) -> pl.DataFrame:
        is_numbered = "row_id" in catalog.view_columns(con, name, view, needs_label=False)
        order = " order by row_id" * is_numbered
        return scripts.frame(con, f"from {scripts.quoted(name, view)}{order}")

    with database.reading(db) as con:
        names = [each.name for each in catalog.select(con, dataset)]
        with parallel.connections(con, len(names)) as connections:
            found = parallel.each(connections, rows_of, names, "Loading")
    if isinstance(dataset, str):
        return found[0]
    for name, rows in zip(names, found, strict=True):
        if "dataset" in rows:
            raise DqError(f"{name}.{view} has a column named dataset of its own. Load it alone.")
        rows.insert_column(0, pl.lit(name).alias("dataset"))
    return pl.concat(found, how="diagonal_relaxed")


def sql(query: str, *, db: Location = None) -> pl.DataFrame:
    """The result of the last statement of `query`. Only one that writes locks the file.

    A type that Polars lacks, such as an interval, comes as text.
    """
    with database.reading(db) as con:
        statements = con.extract_statements(query)
        if not statements:
            raise DqError(f"The query is empty. Try {command('sql', 'from cleansing_summary')}.")
        if all(statement.type in _READING for statement in statements):
            return _frame(_select(con, query))
    with database.editing(db) as con:
        result = con.sql(query)
        return pl.DataFrame({"done": True}) if result is None else _frame(result)


def _frame(result: duckdb.DuckDBPyRelation) -> pl.DataFrame:
    foreign = [re.search(_NOT_IN_POLARS, str(type_)) for type_ in result.types]
    if any(foreign):
        result = result.select("*")  # This names apart the columns that a join left alike.
        names = map(scripts.quoted, itertools.compress(result.columns, foreign))
        result = result.select(f"* replace ({', '.join(f'{n}::varchar as {n}' for n in names)})")
    frame: pl.DataFrame = result.pl()
    return frame


def _select(con: database.Connection, query: str) -> duckdb.DuckDBPyRelation:
    try:
        return con.sql(query)
    except duckdb.CatalogException as error:
        for (name,) in con.sql("select dataset from main.datasets").fetchall():
            if f"table with name {name} does not exist" in str(error).lower():
                raise DqError(
                    f"{name} is a dataset. Name one of its views: {name}.raw, {name}.prepared, "
                    f"{name}.clean or {name}.removed."
                ) from error
        raise
