"""What a leak costs: one learner on the same rows, under plain and under leak-free folds."""

import math
from collections.abc import Iterable
from dataclasses import replace

from dq.database import Connection, Location, scripts
from dq.database.catalog import Names
from dq.errors import DqError
from dq.experiments import methods, study, training
from dq.experiments.settings import Settings, choose_metrics
from dq.progress import log
from dq.table import Table

CONFIDENCE = 0.95
_ENOUGH_REPEATS = 5

_WITHIN = methods.named("within_project")
_METHODS = {
    "plain_folds": replace(_WITHIN, allow_overlap=True),
    "leak_free_folds": replace(_WITHIN, allow_overlap=False),
}


def leak_cost(
    datasets: Names = None,
    *,
    collection: str | None = None,
    learner: training.Learner = "random_forest",
    metrics: str | Iterable[str] = "all",
    view: str = "prepared",
    repeats: int = 5,
    folds: int = 10,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    db: Location = None,
) -> Table:
    """For each dataset and measure, the mean score under `plain` and `leak_free` folds.

    Their `difference` is what the leak adds, and `low` to `high` is its 95 % interval over repeats.
    """
    if repeats < 2:
        raise DqError(f"An interval needs at least 2 repeats, not {repeats}.")
    settings = Settings(
        _METHODS,
        choose_metrics(metrics),
        view,
        repeats=repeats,
        folds=folds,
        seed=seed,
        learner=learner,
        command="leak_cost",
    )
    wanted = ["leak_free_folds"]
    costs = study.run(datasets, collection, settings, wanted, differences, jobs, scheduler, db)
    if repeats < _ENOUGH_REPEATS:
        log.info(
            "With %d repeats the interval from low to high is very wide, and says little. "
            "Use --repeats %d or more.",
            *(repeats, _ENOUGH_REPEATS),
        )
    return costs


def differences(con: Connection, number: int) -> Table:
    """The table of `leak_cost` for a stored run. The interval is Student's."""
    from scipy.special import stdtrit

    rows = Table.of(con.sql(scripts.text("experiments/leak_cost.sql"), params=[number])).records()
    for row in rows:
        deviation, repeats = row.pop("deviation"), row.pop("repeats")
        row |= {"low": None, "high": None, "repeats": repeats}
        if repeats > 1:
            t = float(stdtrit(repeats - 1, (1 + CONFIDENCE) / 2))
            margin = t * deviation / math.sqrt(repeats)
            row |= {"low": row["difference"] - margin, "high": row["difference"] + margin}
    return Table.of_records(rows)
