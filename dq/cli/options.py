"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Datasets = Annotated[
    list[str] | None,
    Argument(metavar="[DATASET]...", help="Datasets by name; all of them if none is named."),
]
Collection = Annotated[
    str | None,
    Option(metavar="C", help="A collection: nasa_mdp, hosseini2016, herbold2018 or jureczko."),
]
View = Annotated[
    str, Option(metavar="V", help="The view of each dataset to read, such as prepared or clean.")
]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same result.")]
Replace = Annotated[bool, Option("--replace", help="Write over what is there.")]
Db = Annotated[
    Path | None, Option(metavar="FILE", help="The database.  [default: $DQ_DB, or dq.duckdb]")
]
FormatName = Literal["table", "json", "csv", "markdown", "latex"]
Format = Annotated[FormatName, Option("--format", help="How to print the result.")]

# How to read a file's columns.
Size = Annotated[str | None, Option(metavar="COL", help="The metric of module size.")]
Ids = Annotated[list[str] | None, Option("--id", metavar="COL", help="An identifier. Repeatable.")]
Keep = Annotated[
    list[str] | None, Option(metavar="COL", help="A column that is a metric. Repeatable.")
]
Drop = Annotated[list[str] | None, Option(metavar="COL", help="A column to leave out. Repeatable.")]
NoHeader = Annotated[bool, Option("--no-header", help="The first row is data.")]
Sheet = Annotated[
    str | None, Option(metavar="NAME", help="A workbook's sheet, if not the largest.")
]
