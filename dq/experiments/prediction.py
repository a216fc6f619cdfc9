"""Ranking the modules of a file that has no labels, by what other projects teach."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from dq import database, ingestion
from dq.column_options import ColumnOptions
from dq.database import Location
from dq.database.catalog import Dataset
from dq.errors import DqError
from dq.experiments import modules, pools, teachers
from dq.experiments.modules import Modules
from dq.learners import recommended
from dq.measures import Flags, Floats
from dq.phrases import counted, listed
from dq.progress import log
from dq.table import Table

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
) -> Table:
    """Rank the modules of a file or frame, the most suspect first. The database is only read.

    A `score` places a module within the file, and is not a probability. `drivers` are the metrics
    that raise it most. With a `budget`, in lines or such as "20%", the modules that fit in it are
    `flagged`; without, those whose scores stand apart. The other options are those of `ingest`.
    """
    limit = None if budget is None else Budget.of(budget)
    target, names = _read(file, {"label": False, **options})
    if limit and target.size is None and not limit.is_percent:
        raise DqError("A budget in lines needs the size of each module. Name it with --size.")

    metrics, taught_by = teachers.find(target, names, options.get("project"), db)
    pool, values = pools.concatenate(taught_by, metrics), target.matrix(metrics)
    size_column = metrics.index(target.dataset.size) if target.dataset.size in metrics else None
    model = recommended.fit(pool.metrics, pool.defective, pool.datasets, pool.projects, size_column)
    scores, flags = recommended.predict(model, values)
    drivers = _drivers(recommended.contributions(model, values), metrics)
    teachers.explain(metrics, taught_by)
    if filled := [m for m in target.gaps if m in (*metrics, target.dataset.size)]:
        log.warning("Missing and infinite values get the file's median: %s.", listed(filled))

    order = np.argsort(-scores, kind="stable")
    if limit:
        flags[order] = limit.covers(
            np.ones(len(order)) if target.size is None else target.size[order]
        )
        _check_budget(limit, target, flags)
    _summarise(target, flags, limit)
    sizes = _sizes(target)
    return Table(
        ["rank", "row_id", "module", "score", "flagged", "size", "drivers"],
        [
            (rank, i + 1, names[i], float(scores[i]), bool(flags[i]), sizes[i], drivers[i])
            for rank, i in enumerate(order.tolist(), start=1)
        ],
    )


def _read(file: Any, options: ColumnOptions) -> tuple[Modules, list[str]]:
    """The file as `dq ingest` would read it, and a name for each of its modules."""
    with database.scratch() as con:
        ingestion.read_file(con, file, "input", options)
        [(project, size)] = con.sql("select project, size from datasets").fetchall()
        rows = con.sql("from input.prepared order by row_id").pl()
        target = modules.of_frame(Dataset("input", project, size, "", False), rows, rows.columns)
        names = modules.names(con, target)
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


def _sizes(target: Modules) -> list[float | None]:
    if target.size is None:
        return [None] * len(target.defective)
    return [int(size) if size.is_integer() else size for size in target.size.tolist()]


def _check_budget(limit: Budget, target: Modules, flags: Flags) -> None:
    if target.size is None:
        log.warning(
            "No metric is known to be the size, so the budget is %g%% of the modules, not of the "
            "lines. Name the size with --size.",
            limit.amount,
        )
    if not flags.any():
        log.warning("The first module alone is larger than the budget.")
    if not limit.is_percent and limit.amount <= 100:
        log.warning("The budget is %g lines. Did you mean %g%%?", limit.amount, limit.amount)


def _summarise(target: Modules, flags: Flags, limit: Budget | None) -> None:
    lines = ""
    if target.size is not None:
        lines = f", with {target.size[flags].sum():,.0f} of {target.size.sum():,.0f} lines"
    rule = (
        "from the top, as far as the budget goes"
        if limit
        else "the scores are split into a high and a low group, and the high one is flagged. "
        "--budget flags what you have time to read"
    )
    log.info(
        "Flagged %s of %s%s: %s.", f"{flags.sum():,}", counted(len(flags), "module"), lines, rule
    )
