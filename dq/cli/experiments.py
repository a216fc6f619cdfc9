"""Commands that learn from the datasets: experiments, comparisons and predictions."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from dq.cli.column_flags import with_column_flags
from dq.cli.options import (
    Collection,
    Datasets,
    Db,
    Format,
    FormatName,
    Seed,
    View,
)
from dq.cli.printing import show
from dq.column_options import ColumnOptions
from dq.errors import DqError
from dq.formats import cell, markdown_text
from dq.progress import log
from dq.table import Table

app = Typer()

_MODULES_SHOWN = 20
_LONGEST_NAME = 44

Metrics = Annotated[
    str, Option(metavar="M", help="all that are shared, ck_loc, or names such as wmc,loc.")
]
Repeats = Annotated[int, Option(metavar="R", help="Runs of each method that involves chance.")]
Folds = Annotated[int, Option("--folds", metavar="K", help="Folds within a dataset.")]
Learner = Annotated[
    str, Option(metavar="L", help="naive_bayes, logistic_regression or random_forest.")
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
            help="Any of gis, nn_filter, naive, within_project, recommended (the default is these "
            "five), earlier_releases, log_naive_bayes, cla and manual_up. The baselines "
            "manual_down and flag_all always run.",
        ),
    ] = None,
    metrics: Metrics = "all",
    view: View = "clean",
    allow_overlap: Annotated[
        bool,
        Option("--allow-overlap", help="Let test rows equal training rows, as most studies do."),
    ] = False,
    repeats: Repeats = 10,
    folds: Folds = 10,
    seed: Seed = 0,
    learner: Learner = "naive_bayes",
    fitness: Annotated[
        str | None,
        Option(
            metavar="F", help="What GIS maximises: f1_gmean (the default), mcc, precision, auc."
        ),
    ] = None,
    gis: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUE",
            help="A setting of GIS, as often as needed. The defaults: parts=5, neighbours=5, "
            "distances=euclidean,manhattan,chebyshev, population=30, chromosome_share=0.05, "
            "generations=20, elites=2, tournament_size=2, mutation_probability=0.05, "
            "mutation_count=1, tolerance=0.0001, fitness=f1_gmean.",
        ),
    ] = None,
    measure: Measure = "mcc",
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Predict each dataset in turn, and score the methods.

    Prints one measure on each dataset, then each method's means; CSV and JSON hold every measure.
    Results are stored as they finish, and the same command resumes.
    """
    from dq.experiments import study, summary, tables

    measure = summary.choose_measure(measure)
    medians = study.experiment(
        datasets,
        collection=collection,
        method=method or study.DEFAULT_METHODS,
        metrics=metrics,
        view=view,
        allow_overlap=allow_overlap,
        repeats=repeats,
        folds=folds,
        seed=seed,
        learner=learner,
        gis=dict(map(_setting, gis or ())) | ({"fitness": fitness} if fitness else {}),
        jobs=jobs,
        scheduler=scheduler,
        db=db,
    )
    _present(medians, tables.of_experiment(medians, measure, narrow=format == "latex"), format)
    log.info(
        "The baselines learn nothing: manual_down flags the larger half of the modules, and "
        "flag_all every one."
    )
    for sentence in summary.verdict(medians):
        log.info("%s", sentence)


@app.command(epilog="Example: dq compare --measure auc --against manual_down --format latex")
def compare(
    experiment: Annotated[
        int | None, Argument(metavar="[EXPERIMENT]", help="Its number; the last one if not given.")
    ] = None,
    measure: Measure = "mcc",
    against: Annotated[
        str | None, Option(metavar="METHOD", help="Test each method against this one alone.")
    ] = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Test the methods of a stored experiment against each other."""
    from dq.experiments import summary, tables

    pairs = summary.compare(experiment, measure=measure, against=against, db=db)
    _present(pairs, tables.of_comparison(pairs, against, narrow=format == "latex"), format)


@app.command(epilog="Example: dq leak-cost mc1 pc5 --learner random_forest")
def leak_cost(
    datasets: Datasets = None,
    collection: Collection = None,
    learner: Learner = "random_forest",
    metrics: Metrics = "all",
    view: View = "prepared",
    repeats: Repeats = 5,
    folds: Folds = 10,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Score a learner under plain and under leak-free folds.

    The difference is what the leak adds, and low to high is its 95 % interval over the repeats.
    """
    from dq.experiments import tables
    from dq.experiments.leak_cost import leak_cost

    table = leak_cost(
        datasets,
        collection=collection,
        learner=learner,
        metrics=metrics,
        view=view,
        repeats=repeats,
        folds=folds,
        seed=seed,
        jobs=jobs,
        scheduler=scheduler,
        db=db,
    )
    if format == "table":
        show(table, format)
    else:
        _present(table, tables.of_leak_cost(table), format)


@app.command(epilog="Example: dq predict class.csv --budget 20%")
@with_column_flags
def predict(
    file: Annotated[Path, Argument(metavar="FILE", help="Metrics, in any form that ingest reads.")],
    budget: Annotated[
        str | None,
        Option(metavar="LINES|N%", help="Flag from the top until this much code is spent."),
    ] = None,
    *,
    columns: ColumnOptions,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Rank the modules of an unlabelled file, most suspect first.

    It learns from the labelled datasets of other projects that share the file's metrics, or else
    ranks without labels. The database is not changed.
    """
    from dq.experiments import prediction

    ranked = prediction.predict(file, budget=budget, db=db, **columns)
    flagged = sum(row["flagged"] for row in ranked.records()) if budget else 0
    top = [
        row | {"module": _tail(row["module"])}
        for row in ranked.records()[: max(_MODULES_SHOWN, flagged)]
    ]
    shown = Table.of_records(top).select("rank", "module", "score", "flagged", "size", "drivers")
    show(ranked, format, readable=shown)
    if format == "table" and len(top) < len(ranked.rows()):
        log.info("These are the first %d modules. --format csv gives them all.", len(top))


def _present(whole: Table, titled: dict[str, Table], format: FormatName) -> None:
    """Print the whole table for a program, and the titled ones for a reader."""
    if format in ("json", "csv"):
        show(whole, format)
        return
    for number, (title, table) in enumerate(titled.items()):
        line = cell("", title)
        titles = {"latex": f"% {line}", "markdown": f"{markdown_text(line)}\n"}
        print("\n" * bool(number) + titles.get(format, line))
        show(table, format)


def _tail(name: str) -> str:
    """The end of a long name, where the class is."""
    return name if len(name) <= _LONGEST_NAME else "…" + name[1 - _LONGEST_NAME :]


def _setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise DqError(f"--gis takes NAME=VALUE, such as population=50, not {text!r}.")
    return name.strip(), value.strip()
