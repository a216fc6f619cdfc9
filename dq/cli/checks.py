"""Commands that check data: against rules, and for test rows seen in training."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option, Typer

from dq.cli.options import Collection, Datasets, Db, Format, Replace, Seed, View
from dq.cli.printing import show
from dq.progress import log
from dq.table import Table

app = Typer()

Folds = Annotated[int, Option("--folds", metavar="K", help="Folds in each repeat.")]
Repeats = Annotated[int, Option(metavar="R", help="How many times to shuffle and deal.")]

_MOST_RESULTS_SHOWN = 40
_OVERLAP_LEGEND = """\
seen: test rows that have a training row with the same metrics and label, under plain folds.
expected: the exact expectation of that. seen_metrics: the same metrics, whatever the label."""


@app.command(epilog="Example: dq validate jm1 --suite nasa_integrity --failures broken.csv")
def validate(
    suite: Annotated[
        str,
        Option(
            metavar="S",
            help="nasa_integrity, shepperd, ck_integrity, ml_ready, or the path of your own suite.",
            show_default=False,
        ),
    ] = "",
    datasets: Datasets = None,
    collection: Collection = None,
    view: View = "prepared",
    strict: Annotated[bool, Option("--strict", help="Let warnings fail the run.")] = False,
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
    """Run a Great Expectations suite. Exits with 1 if a rule fails."""
    from dq.validation.validate import conclude, validate

    results = validate(
        datasets,
        suite=suite,
        collection=collection,
        view=view,
        strict=strict,
        failures=failures,
        junit=junit,
        replace=replace,
        db=db,
    )
    readable = results.select("dataset", "rule", "status", "violations", "percent", "detail")
    if format == "table" and len(readable.rows()) > _MOST_RESULTS_SHOWN:
        log.info("Rules that passed or were skipped are left out; --format csv lists them all.")
        notable = [row for row in readable.rows() if row[2] not in ("pass", "skipped")]
        readable = Table(readable.columns, notable)
    if readable.rows():
        show(results, format, readable=readable)
    raise Exit(conclude(results))


@app.command(epilog="Example: dq folds pc5 --folds 10 --repeats 5")
def folds(
    datasets: Datasets = None,
    collection: Collection = None,
    view: View = "prepared",
    folds: Folds = 10,
    repeats: Repeats = 1,
    seed: Seed = 0,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Assign leak-free stratified folds, stored as DATASET.folds."""
    from dq.leakage import folds as leak_free

    table = leak_free.folds(
        datasets, collection=collection, view=view, folds=folds, repeats=repeats, seed=seed, db=db
    )
    show(table, format)


@app.command(
    epilog="Examples: dq overlap --repeats 1000 | dq overlap --train train.csv --test test.csv"
)
def overlap(
    datasets: Datasets = None,
    collection: Collection = None,
    view: View = "prepared",
    folds: Folds = 10,
    repeats: Repeats = 100,
    seed: Seed = 0,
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
    """Count test rows that are seen in training.

    Under plain stratified folds of each dataset, or in a split of your own, given by --train and
    --test. A split that leaks exits with 1.
    """
    from dq.leakage.overlap import overlap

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
    show(table, format)
    if format == "table" and not train:
        log.info(_OVERLAP_LEGEND)
    if train and table.records()[0]["seen_metrics"]:
        raise Exit(1)
