"""`dq experiment`: methods side by side, with the baselines that they must beat."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import polars as pl

from dq import defaults
from dq.analysis import means, stored
from dq.database import Location
from dq.database.catalog import Names
from dq.experiments import design, running
from dq.experiments.classifiers import Classifier
from dq.experiments.methods import METHODS
from dq.notes import analysis as notes


def experiment(
    datasets: Names = None,
    *,
    collection: str | None = None,
    method: design.MethodChoice = defaults.METHODS,
    metrics: str | Iterable[str] = defaults.METRICS,
    view: str = defaults.EXPERIMENT_VIEW,
    allow_overlap: bool = False,
    repeats: int = defaults.EXPERIMENT_REPEATS,
    folds: int = defaults.FOLDS,
    seed: int = defaults.SEED,
    learner: str | Classifier = defaults.LEARNER,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    gis: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    db: Location = None,
) -> pl.DataFrame:
    """Take each dataset as the target in turn: medians over repeats, by target and method.

    `method` lists dq's methods by name, and your own scikit-learn classifiers, each alone or as
    `("name", classifier)`, which are trained on the cross-project pool. `flag_all` and
    `manual_down` are always added. `learner` is a name or a classifier, for the methods that take
    one. `settings` are by method, such as `{"gis": {"fitness": "mcc"}}`; `gis` is short for that.

    The results are stored as they finish, and the same call resumes an interrupted one.
    """
    settings = dict(settings or {})
    if gis:
        settings["gis"] = {**settings.get("gis", {}), **gis}
    wanted = design.with_learner(design.choose_methods(method), learner)
    methods = design.with_settings(wanted, settings) | {n: METHODS[n] for n in means.BASELINES}
    asked = design.Design(
        {name: replace(how, allow_overlap=allow_overlap) for name, how in methods.items()},
        frozenset(wanted),
        design.choose_metrics(metrics),
        view,
        repeats=repeats,
        folds=folds,
        seed=seed,
    )
    medians = running.run(
        "experiment", asked, datasets, collection, stored.medians, jobs, scheduler, db
    )
    notes.verdict(medians, means.against_baselines(medians))
    return medians
