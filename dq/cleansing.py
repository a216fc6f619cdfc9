"""Cleansing recipes: folders of SQL views over `prepared`, shipped with dq or a user's own."""

import os
from collections import Counter
from pathlib import Path

from dq import database
from dq.database import Connection, Location, catalog, definitions, scripts, views
from dq.database.catalog import Names
from dq.errors import DqError, unknown
from dq.progress import log, track
from dq.table import Table

Removed = Counter[tuple[int, str]]
"""Rows by the stage that removed them and the reason."""


def clean(
    datasets: Names = None,
    *,
    collection: str | None = None,
    recipe: str | os.PathLike[str] = views.DEFAULT_RECIPE,
    db: Location = None,
) -> Table:
    """Build a recipe's views, and count what each stage removed: one row per dataset.

    `recipe` is the name of one of dq's, or a folder of SQL files.
    """
    if recipe == views.DEFAULT_RECIPE:
        return _stored_summary(datasets, collection, db)

    name, own_sql = (recipe, None) if recipe in views.recipes() else _read_folder(Path(recipe))
    name = str(name)
    built = definitions.parse(own_sql or scripts.text(f"recipes/{name}"), name).views
    if f"{name}_removed" not in built:
        raise DqError(
            f"The recipe {name} must create a view {name}_removed, with the row_id, stage and "
            "reason of each row that it removes."
        )
    with database.writing(db) as con:
        counts = {}
        for dataset in track(catalog.select(con, datasets, collection), "Cleansing"):
            views.build_recipe(con, dataset.name, name, own_sql)
            counts[dataset.name] = _count_removed(con, dataset.name, name)
    log.info("Each dataset now has the views %s.", ", ".join(built))
    return _by_stage(counts)


def _by_stage(counts: dict[str, tuple[int, Removed]]) -> Table:
    everywhere = sum((removed for _, removed in counts.values()), Removed())
    # The commonest comes last, and so stays.
    reasons = dict(stage_and_reason for stage_and_reason, _ in reversed(everywhere.most_common()))
    stages = sorted(reasons)
    for stage in stages:
        log.info("The usual reason at stage %s: %s.", stage, reasons[stage])
    rows = []
    for dataset, (total, removed) in counts.items():
        lost = [sum(n for (at, _), n in removed.items() if at == stage) for stage in stages]
        rows.append((dataset, total, *lost, total - sum(lost)))
    return Table(["dataset", "rows", *(f"stage{s}_removed" for s in stages), "kept_rows"], rows)


def _stored_summary(datasets: Names, collection: str | None, db: Location) -> Table:
    """Ingest has built Gray's views, and opening the file brings them up to date."""
    with database.reading(db) as con:
        names = [dataset.name for dataset in catalog.select(con, datasets, collection)]
        query = "from cleansing_summary where list_contains(?, dataset) order by dataset"
        summary = Table.of(con.sql(query, params=[names]))
    for row in summary.records():
        if row["missing_left"]:
            log.warning(
                "%(dataset)s keeps %(missing_left)d missing values, which are not 0 / 0. "
                "See where: dq sql \"from metric_gaps('%(dataset)s.clean')\"",
                row,
            )
    return summary


def _read_folder(folder: Path) -> tuple[str, str]:
    """The name and the SQL of a user's recipe."""
    if not folder.is_dir():
        error = unknown("recipe", str(folder), views.recipes())
        raise DqError(f"{error} Or give the path of a folder of SQL files.")
    name = catalog.dataset_name(folder.resolve().name)
    if name in (*views.recipes(), views.RULES):
        raise DqError(f"dq has SQL of its own named {name}. Give the folder {folder} another name.")
    files = scripts.files(folder.resolve())
    if not files:
        raise DqError(f"{folder} holds no .sql file.")
    return name, "\n;\n".join(map(definitions.read, files))


def _count_removed(con: Connection, dataset: str, recipe: str) -> tuple[int, Removed]:
    removed = scripts.quoted(dataset, f"{recipe}_removed")
    if lacking := {"row_id", "stage", "reason"}.difference(con.sql(f"from {removed}").columns):
        raise DqError(f"The view {recipe}_removed lacks the column {min(lacking)}.")
    [(rows,)] = con.sql(f"select count(*) from {scripts.quoted(dataset, 'prepared')}").fetchall()
    stages = con.execute(scripts.text("datasets/removed_by_stage.sql"), [removed]).fetchall()
    if any(stage is None for stage, _, _ in stages):
        raise DqError(f"A row of {dataset}.{recipe}_removed has no stage. Give each row one.")
    return rows, Counter({(stage, reason): count for stage, reason, count in stages})
