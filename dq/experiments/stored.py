"""Stored experiments, read back from an open connection."""

from typing import Any

from dq.database import Connection, scripts
from dq.errors import DqError
from dq.experiments.version import method_version
from dq.table import Table


def experiments(con: Connection, command: str = "experiment") -> list[dict[str, Any]]:
    """The rows of `experiments` that a command made, the last to be run first.

    Each also has its `datasets`, whether it `is_current`, and if not a `stale_reason`.
    """
    found = Table.of(con.sql(scripts.text("experiments/list.sql"), params=[method_version()]))
    return [row for row in found.records() if row["command"] == command]


def experiment(con: Connection, number: int | None = None) -> dict[str, Any]:
    """One of `experiments`: that with this number, or else the last to be run."""
    found = {row["experiment"]: row for row in experiments(con)}
    if not found:
        raise DqError("The database holds no experiment. Run `dq experiment` first.")
    if number is not None and number not in found:
        numbers = ", ".join(map(str, list(found)[:20]))
        raise DqError(f"There is no experiment {number}. The latest are: {numbers}.")
    return found[next(iter(found)) if number is None else number]


def results(con: Connection, number: int) -> Table:
    """A row for each target, method and repeat, with its confusion matrix and measures."""
    query = (
        "select * exclude (experiment) from main.experiment_results where experiment = ? "
        "order by dataset, method, repeat"
    )
    return Table.of(con.sql(query, params=[number]))


def medians(con: Connection, number: int) -> Table:
    """A row for each target and method, with the median of each measure over the repeats."""
    return Table.of(con.sql(scripts.text("experiments/medians.sql"), params=[number]))
