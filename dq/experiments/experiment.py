"""`dq experiment`: methods side by side, with the baselines that they must beat."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

import polars as pl

from dq import defaults
from dq.analysis import means, stored
from dq.analysis.comparing import choose_measure
from dq.database import Location
from dq.database.catalog import Names
from dq.experiments import choices, running
from dq.experiments.design import Design
from dq.experiments.methods import METHODS, Split
from dq.notes import analysis as notes


def experiment(
    datasets: Names = None,
    *,
    collection: str | None = None,
    method: choices.MethodChoice | None = None,
    metrics: str | Iterable[str] = defaults.METRICS,
    view: str | None = None,
    allow_overlap: bool = False,
    split: Split | None = None,
    gap: str | timedelta | None = None,
    train: Names = None,
    test: Names = None,
    train_label: str | None = None,
    train_view: str | None = None,
    repeats: int = defaults.EXPERIMENT_REPEATS,
    folds: int = defaults.FOLDS,
    seed: int = defaults.SEED,
    learner: choices.MethodChoice = defaults.LEARNER,
    settings: Mapping[str, Mapping[str, Any]] | None = None,
    gis: Mapping[str, Any] | None = None,
    measure: str = defaults.MEASURE,
    jobs: int | None = None,
    scheduler: str | None = None,
    db: Location = None,
) -> pl.DataFrame:
    """Take each dataset as the target in turn: medians over repeats, by target and method.

    `method` lists dq's methods by name, and your own scikit-learn classifiers, each alone or as
    `("name", classifier)`, which are trained on the cross-project pool. Without it, dq runs those
    that the data allows. `flag_all` and `manual_down` are always added. `learner` is one or more
    names or classifiers, for the methods that take one. `settings` are by method, such as
    `{"gis": {"fitness": "mcc"}}`, for which `gis` is short. The verdict is on `measure`.

    Without a `view`, every row that stages 1 to 4 keep is tested, and stage 5 cleanses the training
    rows. Rows that have a time are predicted from their past, less the `gap`, unless `split` says
    otherwise. `train` and `test` name the datasets of each side. `train_label` is another column
    to learn from, and `train_view` a view of the only rows to learn from.

    The results are stored as they finish, and the same call resumes an interrupted one.
    """
    measure, settings = choose_measure(measure), dict(settings or {})
    if gis:
        settings["gis"] = {**settings.get("gis", {}), **gis}
    chosen = choices.methods(defaults.METHODS if method is None else method)
    chosen = choices.with_settings(chosen, settings)
    sides = choices.sides(train, test, datasets, collection)
    if sides:
        chosen = choices.on_given_datasets(chosen, is_default=method is None)
    wanted = choices.with_learners(chosen, learner)
    baselines = [*(how.baseline for how in wanted.values()), *means.baselines(measure)]
    methods = wanted | {name: METHODS[name] for name in baselines if name}
    design = Design(
        {name: replace(how, allow_overlap=allow_overlap) for name, how in methods.items()},
        frozenset(wanted),
        *choices.metrics(metrics),
        view=view,
        split=split,
        gap=choices.gap(gap),
        train=sides[0] if sides else (),
        test=sides[1] if sides else (),
        train_label=train_label,
        train_view=train_view,
        repeats=repeats,
        folds=folds,
        seed=seed,
        picks_methods=method is None,
        baselines=means.baselines(measure),
    )
    named = [*design.train, *design.test] if sides else datasets
    medians = running.run(
        "experiment", design, named, collection, stored.medians, jobs, scheduler, db
    )
    notes.verdict(medians, means.against_baselines(medians, measure))
    return medians
