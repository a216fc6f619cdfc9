"""Commands that show, cleanse, export and remove datasets."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from dq import defaults
from dq.cli.options import Collection, Datasets, Db, Format, Replace, View
from dq.cli.printing import show

app = Typer()


@app.command("list", epilog="Example: dq list --collection nasa_mdp --format latex")
def list_datasets(
    datasets: Datasets = None,
    collection: Collection = None,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Show the datasets, as they are before cleansing."""
    from dq import inventory

    show(inventory.datasets(datasets, collection=collection, db=db), format)


@app.command(epilog="Example: dq clean cm1 jm1 --recipe shepperd")
def clean(
    datasets: Datasets = None,
    collection: Collection = None,
    recipe: Annotated[
        str,
        Option(
            metavar="R",
            help="gray, keep_defective, boetticher, shepperd, shepperd_described, no_flips, or a "
            "folder of your own SQL files.",
        ),
    ] = defaults.RECIPE,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Cleanse datasets by a recipe, and show what each stage removed."""
    from dq import cleansing
    from dq.presentation import summaries

    counts = cleansing.clean(datasets, collection=collection, recipe=recipe, db=db)
    show(counts, format, summaries.of_cleansing)


@app.command(epilog="Example: dq export cm1 cm1_clean.arff")
def export(
    *,
    datasets: Datasets = None,
    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            help="Ending in .csv, .parquet or .arff. With {dataset} in it, one for each dataset.",
        ),
    ],
    view: View = defaults.EXPORTED_VIEW,
    identifiers: Annotated[
        bool, Option("--identifiers", help="Add the columns that name each module.")
    ] = False,
    module: Annotated[
        bool, Option("--module", help="Add the column module: its name across releases.")
    ] = False,
    replace: Replace = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Write datasets, by default as cleansed, to CSV, Parquet or ARFF."""
    from dq import exporting

    written = exporting.export(
        datasets, file, view=view, identifiers=identifiers, module=module, replace=replace, db=db
    )
    show(written, format)


@app.command(epilog='Example: dq sql "select reason, count(*) from jm1.removed group by all"')
def sql(
    query: Annotated[str, Argument(metavar="QUERY")], db: Db = None, format: Format = "table"
) -> None:
    """Run one query, as the DuckDB shell would."""
    from dq import inventory

    show(inventory.sql(query, db=db), format)


@app.command(epilog="Example: dq remove cm1")
def remove(
    datasets: Annotated[list[str], Argument(metavar="DATASET...")],
    db: Db = None,
    format: Format = "table",
) -> None:
    """Remove datasets from the database. Their files stay."""
    from dq import inventory

    show(inventory.remove(datasets, db=db), format)
