"""Commands that check data: against rules, and for test rows seen in training."""

from typing import Annotated

from typer import Option, Typer

from dq.cli.options import Collection, Datasets, Db, Format, Seed, View
from dq.cli.printing import show

app = Typer()

Folds = Annotated[int, Option("--folds", metavar="K", help="Folds in each repeat.")]
Repeats = Annotated[int, Option(metavar="R", help="How many times to shuffle and deal.")]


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
