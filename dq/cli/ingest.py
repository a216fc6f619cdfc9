"""`dq ingest` and `dq mine`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from dq import defaults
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
            metavar="PATH",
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
    """Load files, folders or a public collection as datasets.

    With no argument, load the bundled synthetic sample. dq works out the label, identifiers, size
    metric and project of each file and prints them; the options overrule it.
    """
    from dq import ingestion
    from dq.presentation import summaries

    table = ingestion.ingest(
        paths or None, collection=collection, name=name, replace=replace, db=db, **columns
    )
    printing.show(table, format, summaries.of_ingest)


@app.command(epilog="Example: dq mine . --level function --tag v1.0 --tag v1.1")
def mine(
    repository: Annotated[Path, Argument(metavar="REPO", help="The folder of a git repository.")],
    tag: Annotated[
        list[str] | None,
        Option(metavar="T", help="A tag or other revision, if not every release. Repeatable."),
    ] = None,
    level: Annotated[
        str, Option(metavar="L", help="What a row is: file, function or change.")
    ] = defaults.MINED_LEVEL,
    bugs: Annotated[
        Path | None, Option(metavar="FILE", help="Jira's or GitHub's issues, to tell the fixes by.")
    ] = None,
    project: Annotated[
        str | None, Option(metavar="P", help="The project's name, if not its folder's.")
    ] = None,
    include: options.Include = None,
    replace: options.Replace = False,
    db: options.Db = None,
    format: options.Format = "table",
) -> None:
    """Make a dataset of each release of a git repository, labelled by its later fixes.

    The repository is only read. Mining again does only the new work.
    """
    from dq.mining import workflow

    table = workflow.mine(
        repository,
        tag=tag,
        level=level,
        bugs=bugs,
        project=project,
        include=include,
        replace=replace,
        db=db,
    )
    printing.show(table, format)
