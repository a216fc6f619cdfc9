"""What a leak costs: one learner on the same rows, under plain and under leak-free folds."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

import polars as pl

from dq import defaults
from dq.analysis import stored
from dq.database import Location
from dq.database.catalog import Names
from dq.errors import DqError
from dq.experiments import choices, classifiers, running
from dq.experiments.classifiers import Classifier
from dq.experiments.design import Design
from dq.experiments.methods import METHODS, Split
from dq.notes import analysis as notes


def leak_cost(
    datasets: Names = None,
    *,
    collection: str | None = None,
    learner: str | Classifier = defaults.LEAK_COST_LEARNER,
    metrics: str | Iterable[str] = defaults.METRICS,
    view: str = defaults.CHECKED_VIEW,
    split: Split | None = None,
    gap: str | timedelta | None = None,
    repeats: int = defaults.LEAK_COST_REPEATS,
    folds: int = defaults.FOLDS,
    seed: int = defaults.SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    db: Location = None,
) -> pl.DataFrame:
    """For each dataset and measure, the mean score under `plain` and `leak_free` folds.

    Their `difference` is what the leak adds, and `low` to `high` is its 95 % interval over repeats.
    Where rows have a time, `leak_free` goes forward in it, and `from_time` is the part of the
    difference that remains when equal rows are kept together but shuffled.
    """
    if repeats < 2:
        raise DqError(f"An interval needs at least 2 repeats, not {repeats}.")
    within = replace(METHODS["within_project"], learner=classifiers.choose(learner))
    shuffled = replace(within, split="bootstrap" if split == "bootstrap" else "folds")
    methods = {
        "plain_folds": replace(shuffled, allow_overlap=True),
        "leak_free_folds": within,
        "shuffled_folds": replace(shuffled, needs_time=True),
    }
    design = Design(
        methods,
        frozenset({"leak_free_folds"}),
        *choices.metrics(metrics),
        view=view,
        split=split,
        gap=choices.gap(gap),
        repeats=repeats,
        folds=folds,
        seed=seed,
        needs_both_classes=True,
    )
    costs = running.run(
        "leak_cost", design, datasets, collection, stored.leak_costs, jobs, scheduler, db
    )
    notes.width_of_intervals(repeats)
    return costs
