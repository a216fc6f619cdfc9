"""Ranking the modules of a file that has no labels, by what other projects teach."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import polars as pl

from dq import database, ingestion
from dq.column_options import ColumnOptions
from dq.database import Connection, Location, catalog, scripts, views
from dq.errors import DqError
from dq.experiments import rows
from dq.experiments.methods import METHODS
from dq.experiments.rows import DatasetRows
from dq.learners import effort_aware, recommended
from dq.measures import Floats
from dq.notes import prediction as notes
from dq.prediction import training_data
from dq.spelling import option

SCHEMA = pl.Schema(
    {
        "rank": pl.Int64(),
        "row_id": pl.Int64(),
        "module": pl.String(),
        "score": pl.Float64(),
        "flagged": pl.Boolean(),
        "size": pl.Float64(),
        "drivers": pl.List(pl.String),
    }
)

_DRIVERS = 3


@dataclass(frozen=True)
class Budget:
    """How much code can be reviewed."""

    amount: float
    is_percent: bool

    @classmethod
    def of(cls, given: str | float) -> "Budget":
        """From lines, or a percentage of them.

        >>> Budget.of("20%"), Budget.of(5000)
        (Budget(amount=20.0, is_percent=True), Budget(amount=5000.0, is_percent=False))
        """
        match = re.fullmatch(r"(\d+\.?\d*|\.\d+) *(%?)", str(given).strip())
        if match and (0 < float(match[1]) <= 100 if match[2] else float(match[1]) >= 1):
            return cls(float(match[1]), bool(match[2]))
        raise DqError(
            f"The budget is {given!r}. Give a number of lines, such as 5000, or a share of them "
            "up to 100%, such as 20%."
        )

    def share_of(self, size: Floats) -> float:
        return self.amount / (100 if self.is_percent else max(size.clip(min=0).sum(), self.amount))


def predict(
    file: Any,
    *,
    budget: str | float | None = None,
    db: Location = None,
    **options: Unpack[ColumnOptions],
) -> pl.DataFrame:
    """Rank the modules of a file or frame, the most suspect first. The database is only read.

    A `score` places a module within the file, and is not a probability. `drivers` are the metrics
    that raise it most. With a `budget`, in lines or such as "20%", modules are ranked by their risk
    for each line, and those that fit in it are `flagged`; without, those whose scores stand apart.
    The other options are those of `ingest`.
    """
    limit = None if budget is None else Budget.of(budget)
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
    model = effort_aware.fit(*pool.arrays, size_column)
    scores, flags = recommended.predict(model.ranking, values)
    methods = {name: METHODS[name] for name in ("recommended", "manual_down")}
    if limit:
        cost = target.cost if has_cost else np.ones(len(values))
        settings = effort_aware.EffortSettings(budget=limit.share_of(cost))
        if has_cost:
            per_line = effort_aware.scores(effort_aware.probability(model, values), cost, settings)
            scores = per_line / (1 + per_line)
            methods = {"effort_aware": replace(METHODS["effort_aware"], settings=settings)}
        flags = effort_aware.within(settings.budget * cost.sum(), scores, cost)

    columns = {
        "rank": np.argsort(-scores, kind="stable").argsort() + 1,
        "row_id": target.row_ids,
        "module": names,
        "score": scores,
        "flagged": flags,
        "size": target.cost if has_cost else None,
        "drivers": _drivers(recommended.contributions(model.ranking, values), metrics),
    }
    ranked = pl.DataFrame(columns, SCHEMA).sort("rank")
    notes.learned_from([each.dataset for each in sources], metrics)
    if sources:
        notes.held_out(
            training_data.held_out(methods, metrics, sources), settings.budget if limit else None
        )
    notes.gaps_filled(
        [m for m, n in target.gaps.items() if n and m in (*metrics, target.dataset.size)]
    )
    if limit:
        notes.budget_spent(ranked, limit.amount, is_percent=limit.is_percent)
    else:
        notes.split_in_two(ranked)
    return ranked


def _read(con: Connection, file: Any, options: ColumnOptions) -> tuple[DatasetRows, pl.Series]:
    """The file as `dq ingest` would read it, and a name for each of its modules."""
    ingestion.read_file(con, file, "input", options, one_project=True)
    views.take_sample(con, "input")
    frame = scripts.frame(con, "from input.prepared order by row_id")
    dataset = catalog.described(con, ["input"])[0]
    target = rows.of_frame(con, dataset, frame, frame.columns, training_data.EVERY_METRIC)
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
