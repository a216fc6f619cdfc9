"""Stored experiments, read back from an open connection."""

from typing import Any

import polars as pl

from dq import bundled
from dq.database import Connection, scripts
from dq.errors import DqError
from dq.spelling import command

_CONFIDENCE = 0.95


def method_version() -> str:
    """A digest of the code that computes scores, so that nobody can forget to raise a number."""
    return bundled.code_version(
        "measures.py", "leakage/folds.py", "learners/**/*.py", "experiments/*.py"
    )


def experiments(con: Connection, made_by: str = "experiment") -> list[dict[str, Any]]:
    """The rows of `experiments` that a command made, the last to be run first.

    Each also has its `datasets`, whether it `is_current`, and if not a `stale_reason`.
    """
    if not con.sql("select 1 from main.experiments limit 1").fetchall():
        return []  # The version takes a moment to work out.
    found = scripts.frame(con, scripts.text("analysis/experiments.sql"), method_version())
    return found.filter(command=made_by).to_dicts()


def experiment(con: Connection, number: int | None = None) -> dict[str, Any]:
    """One of `experiments`: that with this number, or else the last to be run."""
    found = {row["experiment"]: row for row in experiments(con)}
    if not found:
        raise DqError(f"The database holds no experiment. Run {command('experiment')} first.")
    if number is not None and number not in found:
        numbers = ", ".join(map(str, list(found)[:20]))
        raise DqError(f"There is no experiment {number}. The latest are: {numbers}.")
    return found[next(iter(found)) if number is None else number]


def results(con: Connection, number: int) -> pl.DataFrame:
    """A row for each target, method and repeat, with its confusion matrix and measures."""
    query = (
        "select * exclude (experiment) from main.experiment_results where experiment = ? "
        "order by dataset, method, repeat"
    )
    return scripts.frame(con, query, number)


def medians(con: Connection, number: int) -> pl.DataFrame:
    """A row for each target and method, with the median of each measure over the repeats."""
    return scripts.frame(con, scripts.text("analysis/medians.sql"), number)


def leak_costs(con: Connection, number: int) -> pl.DataFrame:
    """The result of a run of `leak_cost`. The interval is Student's."""
    from scipy.special import stdtrit

    costs = scripts.frame(con, scripts.text("analysis/leak_cost.sql"), number)
    t = pl.Series(stdtrit(costs["repeats"].to_numpy() - 1, (1 + _CONFIDENCE) / 2))
    margin = t * pl.col("deviation") / pl.col("repeats").sqrt()
    return costs.select(
        *("dataset", "measure", "plain", "leak_free", "difference"),
        low=pl.col("difference") - margin,
        high=pl.col("difference") + margin,
        **{name: name for name in ("from_time", "repeats", "is_synthetic")},
    )
