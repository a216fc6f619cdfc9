"""`dq audit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from dq.cli.options import Collection, Db, Format, Replace
from dq.cli.printing import show, write

app = Typer()


@app.command(epilog="Examples: dq audit mine.csv | dq audit releases/ | dq audit jm1 pc5")
def audit(
    datasets: Annotated[
        list[str] | None,
        Argument(
            metavar="DATASET or FILE",
            help="Files and folders, which need no database, or datasets; all if none is named.",
        ),
    ] = None,
    collection: Collection = None,
    failures: Annotated[
        Path | None, Option(metavar="FILE", help="Write the rows at fault, as .csv or .parquet.")
    ] = None,
    replace: Replace = False,
    db: Db = None,
    format: Format = "table",
) -> None:
    """Say what is wrong with the data, worst first. Exits with 1 on a critical finding."""
    from dq.auditing.workflow import audit
    from dq.presentation import audit_text, formats

    found = audit(datasets, collection=collection, failures=failures, replace=replace, db=db)
    if format == "table":
        write(audit_text.as_text(found))
    else:
        is_whole = format in formats.FOR_PROGRAMS
        show(found if is_whole else found.drop("effect", "remedy", "query"), format)
    raise Exit(int("critical" in found["severity"]))
