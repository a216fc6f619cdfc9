"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from dq import bundled, defaults

_COLLECTIONS = sorted(
    {name for row in bundled.rows("collections.csv") for name in row["collections"].split()}
)

Datasets = Annotated[
    list[str] | None,
    Argument(metavar="DATASET", help="Datasets by name; all of them if none is named."),
]
Collection = Annotated[
    str | None,
    Option(metavar="C", help=f"Public datasets: {', '.join(_COLLECTIONS)}."),
]
View = Annotated[
    str,
    Option(
        metavar="V", help="The rows to read: prepared (all), clean (cleansed), or another view."
    ),
]
Folds = Annotated[int, Option("--folds", metavar="K", help="Folds within a dataset.")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same result.")]
Replace = Annotated[bool, Option("--replace", help="Write over what is there.")]
Include = Annotated[
    list[str] | None,
    Option(
        metavar="KIND",
        help="Also take a repository's tests, vendored, generated or other text files. Repeatable.",
    ),
]
Db = Annotated[
    Path | None,
    Option(metavar="FILE", help=f"The database.  [default: $DQ_DB, or {defaults.DATABASE}]"),
]
FormatName = Literal["table", "json", "csv", "markdown", "latex"]
Format = Annotated[FormatName, Option("--format", help="How to print the result.")]
