"""Seen data: how many test rows plain stratified folds also put in the training set."""

from dq import database
from dq.database import Connection, Location, catalog, scripts
from dq.database.catalog import Names
from dq.leakage.folds import check_settings, describe_stored
from dq.progress import track
from dq.table import Table


def overlap(
    datasets: Names = None,
    *,
    collection: str | None = None,
    view: str = "prepared",
    folds: int = 10,
    repeats: int = 100,
    seed: int = 0,
    db: Location = None,
) -> Table:
    """The share of test rows that are seen in training under plain stratified folds.

    `seen_percent` is equality in metrics and label, averaged over `repeats`; `expected_percent`
    its exact expectation; `seen_metrics_percent` equality in metrics alone. Where `dq.folds` has
    stored folds of the same view, `stored_folds_percent` is measured in those.
    """
    check_settings(folds, repeats, seed)
    records = []
    with database.reading(db) as con:
        stored = con.sql("select dataset, view_name from main.fold_settings").fetchall()
        for dataset in track(catalog.select(con, datasets, collection), "Counting seen data"):
            source = catalog.view(con, dataset.name, view)
            record = {"dataset": dataset.name, **_seen_data(con, source, folds, repeats, seed)}
            if (dataset.name, view) in stored:
                described = describe_stored(con, dataset.name, source)
                record["stored_folds_percent"] = described["seen_percent"]
            records.append(record)
    return Table.of_records(records)


def _seen_data(
    con: Connection, source: str, folds: int, repeats: int, seed: int
) -> dict[str, float]:
    query = scripts.text("leakage/overlap.sql")
    return Table.of(con.sql(query, params=[source, folds, repeats, seed])).records()[0]
