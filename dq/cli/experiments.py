"""Commands that learn from the datasets: experiments, comparisons and predictions."""

import re
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from dq import defaults
from dq.cli.column_flags import with_column_flags
from dq.cli.options import Collection, Datasets, Db, Folds, Format, Include, Seed, View
from dq.cli.printing import show, show_titled
from dq.column_options import ColumnOptions
from dq.errors import DqError
from dq.learners.gis_settings import GisSettings

app = Typer()

_LEARNERS = "naive_bayes, logistic_regression and random_forest"
_GIS = ", ".join(
    f"{each.name}={','.join(each.default) if isinstance(each.default, tuple) else each.default}"
    for each in fields(GisSettings)
)

Metrics = Annotated[
    str,
    Option(
        metavar="M",
        help="all that are shared, auto (by AutoSpearman), ck_loc, or names such as wmc,loc.",
    ),
]
Repeats = Annotated[int, Option(metavar="R", help="Runs of each method that involves chance.")]
Learner = Annotated[str, Option(metavar="L", help=f"One of {_LEARNERS}.")]
Split = Annotated[
    Literal["folds", "forward", "bootstrap"] | None,
    Option(help="How a dataset is split.  [default: forward if its rows have a time, else folds]"),
]
Gap = Annotated[
    str | None, Option(metavar="90d", help="Going forward, leave out the latest training rows.")
]
Measure = Annotated[str, Option(metavar="M", help="The measure to show, such as f1 or auc.")]
Jobs = Annotated[int | None, Option(metavar="N", help="Threads to use.  [default: every core]")]
Scheduler = Annotated[
    str | None, Option(metavar="tcp://HOST:PORT", help="Run on the workers of a Dask scheduler.")
]


@app.command(epilog="Example: dq experiment --collection hosseini2016 --metrics ck_loc")
def experiment(
    datasets: Datasets = None,
    collection: Collection = None,
    method: Annotated[
        list[str] | None,
        Option(
            metavar="A,B",
            help="Any of gis, nn_filter, naive, within_project, recommended, effort_aware, "
            "previous_release, earlier_releases, log_naive_bayes, turhan, camargo_cruz, watanabe, "
            "cla and manual_up. The baselines manual_down and flag_all always run.  [default: "
            "those of the first seven that the data calls for]",
        ),
    ] = None,
    metrics: Metrics = defaults.METRICS,
    view: Annotated[
        str | None,
        Option(
            metavar="V",
            help="A view to test and train on, such as prepared or clean.  [default: test on what "
            "stages 1 to 4 keep, and train on what stage 5 leaves of that]",
        ),
    ] = None,
    allow_overlap: Annotated[
        bool,
        Option("--allow-overlap", help="Let test rows equal training rows, as most studies do."),
    ] = False,
    split: Split = None,
    gap: Gap = None,
    train: Annotated[
        list[str] | None, Option(metavar="A,B", help="With --test, the datasets to learn from.")
    ] = None,
    test: Annotated[
        list[str] | None, Option(metavar="C,D", help="The datasets to predict.")
    ] = None,
    train_label: Annotated[
        str | None, Option(metavar="COL", help="Learn from this column, and test on the label.")
    ] = None,
    train_view: Annotated[
        str | None, Option(metavar="V", help="Learn only from the rows of this view.")
    ] = None,
    repeats: Repeats = defaults.EXPERIMENT_REPEATS,
    folds: Folds = defaults.FOLDS,
    seed: Seed = defaults.SEED,
    learner: Annotated[
        str,
        Option(metavar="L,M", help=f"Any of {_LEARNERS}, each with every method that takes one."),
    ] = defaults.LEARNER,
    fitness: Annotated[
        str | None, Option(metavar="F", help="What GIS maximises: f1_gmean, mcc, precision or auc.")
    ] = None,
    gis: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help=f"A setting of GIS. Repeatable. Defaults: {_GIS}."),
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="METHOD.NAME=VALUE", help="A setting of any method. Repeatable."),
    ] = None,
    measure: Measure = defaults.MEASURE,
    sources: Annotated[
        bool, Option("--sources", help="Also show the datasets that each method learned from.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Predict each dataset in turn, and score the methods.

    Prints one measure on each dataset, then each method's means; CSV and JSON hold every measure.
    Results are stored as they finish, and the same command resumes.
    """
    from dq.analysis.comparing import choose_measure
    from dq.experiments.experiment import experiment
    from dq.presentation import score_tables

    measure = choose_measure(measure)
    of_gis = [*(gis or ()), *([f"fitness={fitness}"] if fitness else ())]
    medians = experiment(
        datasets,
        collection=collection,
        method=method or None,
        metrics=metrics,
        view=view,
        allow_overlap=allow_overlap,
        split=split,
        gap=gap,
        train=train or None,
        test=test or None,
        train_label=train_label,
        train_view=train_view,
        measure=measure,
        repeats=repeats,
        folds=folds,
        seed=seed,
        learner=learner,
        settings=_settings([*(settings or ()), *(f"gis.{text}" for text in of_gis)]),
        jobs=jobs,
        scheduler=scheduler,
        db=db,
    )
    titled = score_tables.of_experiment(medians, measure, narrow=format == "latex")
    show_titled(medians, format, titled | (score_tables.of_sources(medians) if sources else {}))


@app.command(epilog="Example: dq compare --measure auc --against manual_down --format latex")
def compare(
    experiment: Annotated[
        list[int] | None,
        Argument(metavar="N", help="Experiments on the same data; the last if not given."),
    ] = None,
    measure: Measure = defaults.MEASURE,
    against: Annotated[
        str | None, Option(metavar="METHOD", help="Test each method against this one alone.")
    ] = None,
    ranks: Annotated[
        bool, Option("--ranks", help="Rank the methods in groups, by Scott-Knott ESD.")
    ] = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Test the methods of stored experiments against each other."""
    from dq.analysis.comparing import compare
    from dq.presentation import score_tables

    found = compare(experiment or None, measure=measure, against=against, ranks=ranks, db=db)
    if ranks:
        show_titled(found, format, score_tables.of_ranks(found))
    else:
        narrow = format == "latex"
        show_titled(found, format, score_tables.of_comparison(found, against, narrow=narrow))


@app.command(epilog="Example: dq leak-cost mc1 pc5 --learner random_forest")
def leak_cost(
    datasets: Datasets = None,
    collection: Collection = None,
    learner: Learner = defaults.LEAK_COST_LEARNER,
    metrics: Metrics = defaults.METRICS,
    view: View = defaults.CHECKED_VIEW,
    split: Split = None,
    gap: Gap = None,
    repeats: Repeats = defaults.LEAK_COST_REPEATS,
    folds: Folds = defaults.FOLDS,
    seed: Seed = defaults.SEED,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Show what repeated rows add to a learner's scores.

    It runs under plain folds, and under leak-free ones. The difference is what the leak adds,
    and low to high is its 95 % interval over the repeats.
    """
    from dq.experiments.leak_cost import leak_cost
    from dq.presentation import score_tables, summaries

    table = leak_cost(
        datasets,
        collection=collection,
        learner=learner,
        metrics=metrics,
        view=view,
        split=split,
        gap=gap,
        repeats=repeats,
        folds=folds,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        db=db,
    )
    if format == "table":
        show(table, format, summaries.of_leak_cost)
    else:
        show_titled(table, format, score_tables.of_leak_cost(table))


@app.command(epilog="Examples: dq predict class.csv --budget 20% | dq predict .")
@with_column_flags
def predict(
    file: Annotated[
        Path,
        Argument(metavar="FILE|REPO", help="Metrics that ingest can read, or a git repository."),
    ],
    at: Annotated[
        str | None, Option(metavar="REV", help="The repository's revision, if not HEAD.")
    ] = None,
    include: Include = None,
    budget: Annotated[
        str | None,
        Option(metavar="LINES|N%", help="Flag as much code as you have time to review."),
    ] = None,
    *,
    columns: ColumnOptions,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Rank a file's modules or a repository's files, most suspect first.

    For a file of metrics, it learns from the labelled datasets of other projects that share them,
    or else ranks without labels. The database is not changed. A repository needs none, and takes
    only --at, --include and --budget.
    """
    from dq.prediction.workflow import predict
    from dq.presentation import summaries

    ranked = predict(file, at=at, include=include, budget=budget, db=db, **columns)
    show(ranked, format, partial(summaries.of_ranking, has_budget=bool(budget)))


def _settings(given: list[str]) -> dict[str, dict[str, str]]:
    settings: dict[str, dict[str, str]] = {}
    for text in given:
        if not (match := re.fullmatch(r"(\w+)\. *([\w-]+) *= *(.*?) *", text)):
            raise DqError(f"A setting is such as gis.population=50, not {text!r}.")
        settings.setdefault(match[1], {})[match[2]] = match[3]
    return settings
