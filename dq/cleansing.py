"""Cleansing recipes: folders of SQL views over `prepared`, shipped with dq or a user's own.

The stages themselves are in `sql/recipes/`, and Gray's five in `sql/recipes/gray/`.
"""

import os
from pathlib import Path

import polars as pl

from dq import database, defaults
from dq.database import Connection, Location, catalog, definitions, scripts, views
from dq.database.catalog import Names
from dq.errors import DqError, unknown
from dq.leakage import unchanged
from dq.notes import cleansing as notes
from dq.progress import track


def clean(
    datasets: Names = None,
    *,
    collection: str | None = None,
    recipe: str | os.PathLike[str] = defaults.RECIPE,
    db: Location = None,
) -> pl.DataFrame:
    """Build a recipe's views, and count what each stage removed: one row per dataset.

    `recipe` is the name of one of dq's, or a folder of SQL files.
    """
    if recipe == defaults.RECIPE:
        return _stored_summary(datasets, collection, db)

    name, own_sql = (recipe, None) if recipe in views.recipes() else _read_folder(recipe)
    name = str(name)
    built = definitions.parse(own_sql or scripts.text(f"recipes/{name}"), name).views
    if f"{name}_removed" not in built:
        raise DqError(
            f"The recipe {name} must create a view {name}_removed, with the row_id, stage and "
            "reason of each row that it removes."
        )
    with database.writing(db) as con:
        chosen = catalog.shown(con, datasets, collection)
        if name == unchanged.RECIPE:
            unchanged.store_flipped_rows(con, chosen)
        counts = []
        for dataset in track(chosen, "Cleansing"):
            views.build_recipe(con, dataset, name, own_sql)
            if own_sql:
                _check_columns(con, dataset, name)
            counts.append(_count_removed(con, dataset, name))
        query = "select dataset, rows from cleansing_summary where dataset in ? order by dataset"
        totals = scripts.frame(con, query, chosen)
    removed = pl.concat(counts).sort("stage")
    notes.recipe_built(built, removed)
    by_stage = removed.with_columns(stage=pl.format("stage{}_removed", "stage")).pivot(
        "stage", index="dataset", values="removed_rows", aggregate_function="sum"
    )
    return (
        totals.join(by_stage, "dataset", "left", maintain_order="left")
        .fill_null(0)
        .with_columns(kept_rows=pl.col("rows") - pl.sum_horizontal(0, *by_stage.columns[1:]))
    )


def _stored_summary(datasets: Names, collection: str | None, db: Location) -> pl.DataFrame:
    """Ingest has built Gray's views, and opening the file brings them up to date."""
    with database.reading(db) as con:
        query = "from cleansing_summary where dataset in ? order by dataset"
        summary = scripts.frame(con, query, catalog.shown(con, datasets, collection))
    notes.gaps_left(summary)
    return summary


def _read_folder(given: str | os.PathLike[str]) -> tuple[str, str]:
    """The name and the SQL of a user's recipe."""
    folder = Path(given).expanduser()
    if not folder.is_dir():
        error = unknown("recipe", str(folder), views.recipes())
        raise DqError(f"{error} Or give the path of a folder of SQL files.")
    name = catalog.dataset_name(folder.resolve().name)
    if name in (*views.recipes(), *views.NOT_RECIPES):
        raise DqError(f"dq has SQL of its own named {name}. Give the folder {folder} another name.")
    files = scripts.files(folder.resolve())
    if not files:
        raise DqError(f"{folder} holds no .sql file.")
    return name, "\n;\n".join(map(definitions.read, files))


def _check_columns(con: Connection, dataset: str, recipe: str) -> None:
    removed = scripts.quoted(dataset, f"{recipe}_removed")
    if lacking := {"row_id", "stage", "reason"}.difference(con.sql(f"from {removed}").columns):
        raise DqError(f"The view {recipe}_removed lacks the column {min(lacking)}.")


def _count_removed(con: Connection, dataset: str, recipe: str) -> pl.DataFrame:
    removed = scripts.quoted(dataset, f"{recipe}_removed")
    counts = scripts.frame(con, scripts.text("datasets/removed_by_stage.sql"), removed)
    if counts["stage"].has_nulls():
        raise DqError(f"A row of {dataset}.{recipe}_removed has no stage. Give each row one.")
    return counts.with_columns(dataset=pl.lit(dataset))
