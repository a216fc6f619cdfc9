"""Ranking the modules of a file that has no labels, by what other projects teach."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from dq import database, ingestion
from dq.column_options import ColumnOptions
from dq.database import Connection, Location, building, catalog, scripts
from dq.errors import DqError
from dq.experiments import loading
from dq.experiments.methods import METHODS
from dq.experiments.rows import DatasetRows
from dq.learners import effort_aware, recommended
from dq.measures import Floats
from dq.notes import prediction as notes
from dq.prediction import training_data
from dq.prediction.ordering import Budget, ordered
from dq.spelling import option

_DRIVERS = 3


def rank_file(
    file: Any, limit: Budget | None, db: Location, options: ColumnOptions
) -> pl.DataFrame:
    """The modules of a file or frame, the most suspect first."""
    with database.scratch() as con:
        target, names = _read(con, file, {"label": False, **options})
        has_cost = not np.isnan(target.cost).any()
        if limit and not (has_cost or limit.is_percent):
            raise DqError(
                f"A budget in lines needs each module's size. Name it with {option('size')}."
            )
        metrics, sources = training_data.find(con, target, bool(options.get("project")), db)

    pool, values = training_data.pool(metrics, sources), target.matrix(metrics)
    size_column = metrics.index(target.dataset.size) if target.dataset.size in metrics else None
    ranking = recommended.from_sums(pool.sums(), len(metrics), size_column)
    model = effort_aware.calibrate(ranking, pool.coded(), pool.defective)
    ranked = ordered(
        model,
        values,
        target.cost if has_cost else None,
        limit,
        row_id=target.row_ids,
        module=names,
        drivers=_drivers(recommended.contributions(model.ranking, values), metrics),
    )
    methods = {name: METHODS[name] for name in ("recommended", "manual_down")}
    share = limit.share_of(target.cost if has_cost else np.ones(len(values))) if limit else None
    if share is not None and has_cost:
        settings = effort_aware.EffortSettings(budget=share)
        methods = {"effort_aware": replace(METHODS["effort_aware"], settings=settings)}
    notes.learned_from([each.dataset for each in sources], metrics)
    if sources:
        notes.held_out(training_data.held_out(methods, metrics, sources), share)
    notes.gaps_filled(
        [m for m, n in target.gaps.items() if n and m in (*metrics, target.dataset.size)]
    )
    return ranked


def _read(con: Connection, file: Any, options: ColumnOptions) -> tuple[DatasetRows, pl.Series]:
    """The file as `dq ingest` would read it, and a name for each of its modules."""
    ingestion.read_file(con, file, "input", options, one_project=True)
    building.take_samples(con, ["input"])
    frame = scripts.frame(con, "from input.prepared order by row_id")
    dataset = catalog.described(con, ["input"])[0]
    whole = replace(training_data.EVERY_METRIC, split="folds")  # It is ranked at once, not in time.
    target = loading.of_frame(con, dataset, frame, whole)
    if not target.columns:
        raise DqError("The file has no value of any metric.")
    [(column,)] = con.sql("select coalesce(identifiers[1], 'row_id') from datasets").fetchall()
    name = f"coalesce(modules.module, raw.{scripts.quoted(column)}::varchar, row_id::varchar)"
    query = f"select {name} from input.raw join input.modules using (row_id) order by row_id"
    return target, scripts.frame(con, query).to_series()


def _drivers(contributions: Floats, metrics: Sequence[str]) -> list[list[str]]:
    rounded = contributions.round(10)
    strongest = np.argsort(-rounded, axis=1, kind="stable")[:, :_DRIVERS]
    return [
        [metrics[m] for m in columns if row[m] > 0]
        for row, columns in zip(rounded, strongest.tolist(), strict=True)
    ]
