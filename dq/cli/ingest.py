"""`dq ingest`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from dq.cli import options, printing
from dq.cli.column_flags import with_column_flags
from dq.column_options import IngestOptions

app = typer.Typer()


@app.command(epilog="Example: dq ingest releases/ --label bugs --drop churn")
@with_column_flags
def ingest(
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="[PATH]...",
            help="CSV, TSV, ARFF, Parquet, JSON or Excel files, MDP archives, or folders of them.",
        ),
    ] = None,
    collection: options.Collection = None,
    name: Annotated[
        str | None, Option(metavar="N", help="The dataset's name, if not its file's.")
    ] = None,
    *,
    columns: IngestOptions,
    replace: options.Replace = False,
    db: options.Db = None,
    format: options.Format = "table",
) -> None:
    """Load files, folders or a collection, and build their views.

    With no argument, load the bundled synthetic sample. dq works out the label, identifiers, size
    metric and project of each file and prints them; the options overrule it.
    """
    from dq import ingestion
    from dq.presentation import summaries

    table = ingestion.ingest(
        paths or None, collection=collection, name=name, replace=replace, db=db, **columns
    )
    printing.show(table, format, summaries.of_ingest)
