"""`dq ingest`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from dq.cli import options, printing
from dq.errors import DqError

app = typer.Typer()


@app.command(epilog="Example: dq ingest releases/ --label bugs --drop churn")
def ingest(
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="[PATH]...",
            help="CSV, TSV, ARFF, Parquet or xlsx files, MDP archives, or folders of them.",
        ),
    ] = None,
    collection: options.Collection = None,
    name: Annotated[
        str | None, Option(metavar="N", help="The dataset's name, if not its file's.")
    ] = None,
    project: Annotated[
        str | None, Option(metavar="P", help="The project. Its releases never share a pool.")
    ] = None,
    label: Annotated[
        str | None, Option(metavar="COL", help="The column that tells which rows are defective.")
    ] = None,
    no_label: Annotated[bool, Option("--no-label", help="The file has no label.")] = False,
    positive: Annotated[
        str | None,
        Option(metavar="VALUES", help="The labels that mean defective: high,medium or '>=2'."),
    ] = None,
    size: options.Size = None,
    ids: options.Ids = None,
    keep: options.Keep = None,
    drop: options.Drop = None,
    no_header: options.NoHeader = False,
    sheet: options.Sheet = None,
    names: Annotated[
        Path | None, Option(metavar="FILE", help="Your own metric names: a CSV of name,metric.")
    ] = None,
    replace: options.Replace = False,
    db: options.Db = None,
    format: options.Format = "table",
) -> None:
    """Load files, folders or a collection, and build their views.

    With no argument, load the bundled synthetic sample. dq works out the label, identifiers, size
    metric and project of each file and prints them; the options overrule it.
    """
    from dq import ingestion

    if no_label and label:
        raise DqError("Give --label or --no-label, not both.")
    table = ingestion.ingest(
        paths or None,
        collection=collection,
        name=name,
        project=project,
        label=False if no_label else label,
        positive=positive,
        size=size,
        ids=ids or (),
        keep=keep or (),
        drop=drop or (),
        header=not no_header,
        sheet=sheet,
        names=names,
        replace=replace,
        db=db,
    )
    readable = table.select("dataset", "project", "metrics", "rows", "defective", "status")
    printing.show(table, format, readable=readable)
