"""The audit for a terminal: findings under their checks, worst first."""

import shutil
import textwrap
from collections.abc import Iterator

import polars as pl
from rich.console import Console
from rich.text import Text

from dq.notes.audit import tally
from dq.phrases import heading, printable

_COLOURS = {"critical": "bold red", "warning": "yellow", "info": "dim"}
_MOST_SHOWN = 3
_WIDEST = 110


def as_text(found: pl.DataFrame) -> str:
    """Each check with its worst findings, their effect, and the remedy for the very worst."""
    width = min(shutil.get_terminal_size((100, 24)).columns, _WIDEST)
    is_long = found["dataset"].n_unique() > _MOST_SHOWN
    console = Console(highlight=False, soft_wrap=True)
    with console.capture() as captured:
        for (check,), rows in found.group_by("check", maintain_order=True):
            console.print(*_block(check, rows, width, is_long), sep="\n", end="\n\n")
        if is_long:
            console.print("Name a dataset for all of its findings. --format csv gives every one.")
    return captured.get()


def _block(check: str, rows: pl.DataFrame, width: int, is_long: bool) -> Iterator[Text]:
    def wrapped(text: str) -> Text:
        indents = {"initial_indent": "  ", "subsequent_indent": "    "}
        whole = {"break_long_words": False, "break_on_hyphens": False}
        return Text(textwrap.fill(printable(text), width, **indents, **whole))  # type: ignore[arg-type]

    worst = rows.row(0, named=True)
    yield Text.assemble(
        (worst["severity"].upper(), _COLOURS[worst["severity"]]),
        (f"  {heading(check)}", "bold"),
        f" (datasets: {tally(rows)})" if len(rows) > 1 else "",
    )
    shown = rows.filter(severity=worst["severity"]) if is_long else rows
    most = 1 if is_long and worst["severity"] == "info" else _MOST_SHOWN
    for dataset, finding in shown.select("dataset", "finding").head(most).rows():
        yield wrapped(f"{dataset}: {finding}")
    yield wrapped(f"Effect: {worst['effect']}")
    # On one line, so that it can be copied.
    yield Text.assemble("  Remedy: ", (printable(worst["remedy"]), "cyan"))
