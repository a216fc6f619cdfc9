"""What a user can say about the columns of a file. dq works out the rest.

This is the one list of those options: `dq.ingest` and `dq.predict` take them as keywords, and the
command line makes its flags from it.
"""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Literal, TypedDict

ColumnNames = str | Iterable[str] | None


@dataclass(frozen=True)
class Usage:
    """How an option appears on the command line."""

    metavar: str | None = None
    help: str | None = None
    is_repeatable: bool = False
    if_false: str | None = None
    """The help of its `--no-` flag, if it has one."""


class ColumnOptions(TypedDict, total=False):
    """Options that overrule what dq would make of a file."""

    project: Annotated[
        str | None, Usage("P", "The project. Cross-project methods never learn from it.")
    ]
    label: Annotated[
        str | Literal[False] | None,
        Usage(
            "COL",
            "The column that tells which rows are defective.",
            if_false="The file has no label.",
        ),
    ]
    positive: Annotated[
        str | float | None, Usage("VALUES", "The labels that mean defective: high,medium or '>=2'.")
    ]
    size: Annotated[str | None, Usage("COL", "The metric of module size.")]
    ids: Annotated[ColumnNames, Usage("COL", "An identifier.", is_repeatable=True)]
    keep: Annotated[ColumnNames, Usage("COL", "A column that is a metric.", is_repeatable=True)]
    drop: Annotated[ColumnNames, Usage("COL", "A column to leave out.", is_repeatable=True)]
    module: Annotated[
        ColumnNames, Usage("COL", "A module's name in every release.", is_repeatable=True)
    ]
    time: Annotated[
        str | Literal[False] | None,
        Usage("COL", "The date or time of each row.", if_false="The rows have no time."),
    ]
    time_format: Annotated[
        str | None, Usage("FORMAT", "How dates are spelt: dmy, mdy, ymd, unix, or as in %d.%m.%Y.")
    ]
    effort: Annotated[
        str | None, Usage("SQL", "The cost of reviewing a row, if not its size: 'la + ld'.")
    ]
    released: Annotated[str | date | None, Usage("DATE", "The date of the release.")]
    layout: Annotated[
        str | os.PathLike[str] | None,
        Usage("NAME|FILE", "A known layout, or a TOML file with your own."),
    ]
    header: Annotated[bool, Usage(if_false="The first row is data.")]
    sheet: Annotated[str | None, Usage("NAME", "A workbook's sheet, if not the largest.")]
    encoding: Annotated[str | None, Usage("NAME", "A text file's encoding, such as cp1250.")]
    level: Annotated[
        str | None,
        Usage("LEVEL", "Of a file that mixes them, only its file, class or function rows."),
    ]
    names: Annotated[
        str | os.PathLike[str] | Mapping[str, str] | None,
        Usage("FILE", "Your own metric names: a CSV of name,metric."),
    ]


class IngestOptions(ColumnOptions, total=False):
    """Those, and one that can make several datasets of a file."""

    by: Annotated[
        ColumnNames | Literal[False],
        Usage(
            "COL",
            "Make a dataset of each value.",
            is_repeatable=True,
            if_false="Keep a file of several projects or releases whole.",
        ),
    ]


def usages(options: type) -> dict[str, Usage]:
    """The usage of each option of one of those classes."""
    return {name: field.__metadata__[0] for name, field in options.__annotations__.items()}


def several(columns: ColumnNames | Literal[False]) -> list[str]:
    """The names of columns, of which a caller may give just one."""
    return [columns] if isinstance(columns, str) else list(columns or ())
