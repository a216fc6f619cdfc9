"""Ranking the modules of a file that has no labels, by what other projects teach."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import polars as pl

from dq import database, ingestion
from dq.column_options import ColumnOptions
from dq.database import Location
from dq.database.catalog import Dataset
from dq.errors import DqError
from dq.experiments import pools, rows
from dq.experiments.rows import DatasetRows
from dq.learners import recommended
from dq.measures import Flags, Floats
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

    def covers(self, size: Floats) -> Flags:
        """Which modules are read in full, if they are read in this order."""
        read = size.clip(min=0).cumsum()
        limit = read[-1] * self.amount / 100 if self.is_percent else self.amount
        return read <= float(limit) * (1 + 1e-12)


def predict(
    file: Any,
    *,
    budget: str | float | None = None,
    db: Location = None,
    **options: Unpack[ColumnOptions],
) -> pl.DataFrame:
    """Rank the modules of a file or frame, the most suspect first. The database is only read.

    A `score` places a module within the file, and is not a probability. `drivers` are the metrics
    that raise it most. With a `budget`, in lines or such as "20%", the modules that fit in it are
    `flagged`; without, those whose scores stand apart. The other options are those of `ingest`.
    """
    limit = None if budget is None else Budget.of(budget)
    target, names = _read(file, {"label": False, **options})
    if limit and target.size is None and not limit.is_percent:
        raise DqError(f"A budget in lines needs each module's size. Name it with {option('size')}.")

    metrics, sources = training_data.find(target, names, options.get("project"), db)
    pool, values = pools.concatenate(sources, metrics), target.matrix(metrics)
    size_column = metrics.index(target.dataset.size) if target.dataset.size in metrics else None
    model = recommended.fit(pool.metrics, pool.defective, pool.datasets, pool.projects, size_column)
    scores, flags = recommended.predict(model, values)
    training_data.account_for(metrics, sources)
    notes.gaps_filled([m for m in target.gaps if m in (*metrics, target.dataset.size)])

    order = np.argsort(-scores, kind="stable")
    if limit:
        sizes = np.ones(len(order)) if target.size is None else target.size
        flags[order] = limit.covers(sizes[order])
    columns = {
        "rank": order.argsort() + 1,
        "row_id": target.row_ids,
        "module": names,
        "score": scores,
        "flagged": flags,
        "size": target.size,
        "drivers": _drivers(recommended.contributions(model, values), metrics),
    }
    ranked = pl.DataFrame(columns, SCHEMA).sort("rank")
    if limit:
        notes.budget_spent(ranked, limit.amount, is_percent=limit.is_percent)
    else:
        notes.split_in_two(ranked)
    return ranked


def _read(file: Any, options: ColumnOptions) -> tuple[DatasetRows, list[str]]:
    """The file as `dq ingest` would read it, and a name for each of its modules."""
    with database.scratch() as con:
        ingestion.read_file(con, file, "input", options)
        [(project, size)] = con.sql("select project, size from datasets").fetchall()
        frame = con.sql("from input.prepared order by row_id").pl()
        target = rows.of_frame(Dataset("input", project, size, "", False), frame, frame.columns)
        names = rows.names(con, target)
    if not target.columns:
        raise DqError("The file has no value of any metric.")
    return target, names


def _drivers(contributions: Floats, metrics: Sequence[str]) -> list[list[str]]:
    rounded = contributions.round(10)
    strongest = np.argsort(-rounded, axis=1, kind="stable")[:, :_DRIVERS]
    return [
        [metrics[m] for m in columns if row[m] > 0]
        for row, columns in zip(rounded, strongest.tolist(), strict=True)
    ]
