"""What a leak costs: one learner on the same rows, under plain and under leak-free folds."""

from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from dq import defaults
from dq.analysis import stored
from dq.database import Location
from dq.database.catalog import Names
from dq.errors import DqError
from dq.experiments import design, running
from dq.experiments.classifiers import Classifier
from dq.experiments.methods import METHODS
from dq.notes import analysis as notes

_METHODS = {
    "plain_folds": replace(METHODS["within_project"], allow_overlap=True),
    "leak_free_folds": METHODS["within_project"],
}


def leak_cost(
    datasets: Names = None,
    *,
    collection: str | None = None,
    learner: str | Classifier = defaults.LEAK_COST_LEARNER,
    metrics: str | Iterable[str] = defaults.METRICS,
    view: str = defaults.CHECKED_VIEW,
    repeats: int = defaults.LEAK_COST_REPEATS,
    folds: int = defaults.FOLDS,
    seed: int = defaults.SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    db: Location = None,
) -> pl.DataFrame:
    """For each dataset and measure, the mean score under `plain` and `leak_free` folds.

    Their `difference` is what the leak adds, and `low` to `high` is its 95 % interval over repeats.
    """
    if repeats < 2:
        raise DqError(f"An interval needs at least 2 repeats, not {repeats}.")
    asked = design.Design(
        design.with_learner(_METHODS, learner),
        frozenset({"leak_free_folds"}),
        design.choose_metrics(metrics),
        view,
        repeats=repeats,
        folds=folds,
        seed=seed,
        needs_both_classes=True,
    )
    costs = running.run(
        "leak_cost", asked, datasets, collection, stored.leak_costs, jobs, scheduler, db
    )
    notes.width_of_intervals(repeats)
    return costs
