"""Commands that check data: against rules, and for test rows seen in training."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Exit, Option, Typer

from dq import defaults
from dq.cli.options import Collection, Datasets, Db, Folds, Format, Replace, Seed, View
from dq.cli.printing import show
from dq.errors import DqError

app = Typer()

Repeats = Annotated[int, Option(metavar="R", help="How many times to shuffle and deal.")]


@app.command(epilog="Example: dq validate jm1 --suite nasa_integrity --failures broken.csv")
def validate(
    suite: Annotated[
        str,
        Option(
            metavar="S",
            help="nasa_integrity, shepperd, ck_integrity, understand_integrity, change_integrity, "
            "any_metric, ml_ready, or the path of your own suite.",
            show_default=False,
        ),
    ] = "",
    datasets: Datasets = None,
    collection: Collection = None,
    view: View = defaults.CHECKED_VIEW,
    parameters: Annotated[
        list[str] | None,
        Option("--param", metavar="NAME=VALUE", help="A parameter of the suite. Repeatable."),
    ] = None,
    strict: Annotated[
        bool, Option("--strict", help="Let warnings and skipped rules fail the run.")
    ] = False,
    failures: Annotated[
        Path | None, Option(metavar="FILE", help="Write the failing rows, as .csv or .parquet.")
    ] = None,
    junit: Annotated[
        Path | None, Option(metavar="FILE", help="Write the results as JUnit XML.")
    ] = None,
    replace: Replace = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Check datasets against a Great Expectations suite. Exits with 1 if a rule fails."""
    from dq.presentation import summaries
    from dq.validation.validate import exit_status, validate

    results = validate(
        datasets,
        suite=suite,
        collection=collection,
        view=view,
        parameters=dict(map(_parameter, parameters or [])),
        strict=strict,
        failures=failures,
        junit=junit,
        replace=replace,
        db=db,
    )
    show(results, format, summaries.of_validation)
    raise Exit(exit_status(results))


def _parameter(given: str) -> tuple[str, Any]:
    """A value is JSON, such as 50 or ["a", "b"], or else text."""
    name, is_paired, value = given.partition("=")
    if not is_paired:
        raise DqError(f"A parameter is such as max_loc=500, not {given!r}.")
    try:
        return name.strip(), json.loads(value)
    except ValueError:
        return name.strip(), value


@app.command(epilog="Example: dq folds pc5 --folds 10 --repeats 5")
def folds(
    datasets: Datasets = None,
    collection: Collection = None,
    view: View = defaults.CHECKED_VIEW,
    split: Annotated[
        Literal["folds", "forward"] | None,
        Option(help="Shuffled, or blocks of time.  [default: forward if the rows have a time]"),
    ] = None,
    folds: Folds = defaults.FOLDS,
    repeats: Repeats = defaults.FOLD_REPEATS,
    seed: Seed = defaults.SEED,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Make stratified folds that keep equal rows together. They are stored as DATASET.folds."""
    from dq.leakage import folds as leak_free

    table = leak_free.folds(
        datasets,
        collection=collection,
        view=view,
        split=split,
        folds=folds,
        repeats=repeats,
        seed=seed,
        db=db,
    )
    show(table, format)


@app.command(
    epilog="Examples: dq overlap --repeats 1000 | dq overlap --train train.csv --test test.csv"
)
def overlap(
    datasets: Datasets = None,
    collection: Collection = None,
    view: View = defaults.CHECKED_VIEW,
    folds: Folds = defaults.FOLDS,
    repeats: Repeats = defaults.OVERLAP_REPEATS,
    seed: Seed = defaults.SEED,
    train: Annotated[
        str | None, Option(metavar="A", help="With --test, check this split: a dataset or file.")
    ] = None,
    test: Annotated[
        str | None, Option(metavar="B", help="The split's test dataset or file.")
    ] = None,
    unseen: Annotated[
        Path | None, Option(metavar="FILE", help="Write the test rows that are not seen.")
    ] = None,
    replace: Replace = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Count the test rows that are also training rows.

    Under plain stratified folds of each dataset, or in a split of your own, given by --train and
    --test. A split that leaks exits with 1.
    """
    from dq.leakage.overlap import overlap
    from dq.presentation import summaries

    table = overlap(
        datasets,
        collection=collection,
        view=view,
        folds=folds,
        repeats=repeats,
        seed=seed,
        train=train,
        test=test,
        unseen=unseen,
        replace=replace,
        db=db,
    )
    show(table, format, summaries.of_overlap)
    if train and (table["seen_metrics"].item() or table["unchanged"].item()):
        raise Exit(1)
