"""Results on standard output; notes and errors on standard error."""

import logging
import os
import shutil
import sys
import textwrap
from collections.abc import Iterator

from dq.cli.options import FormatName
from dq.formats import FORMATS, cells, numeric_columns, printable
from dq.progress import log
from dq.table import Tabular

_GAP = 2
_WIDEST_TEXT = 60
_NARROWEST_TEXT = 24
_STATUS_STYLES = {
    "pass": "green",
    "fail": "red",
    "error": "red",
    "warn": "yellow",
    "skipped": "dim",
}
_CLOSED_PIPE = 141


def show(table: Tabular, format: FormatName, *, readable: Tabular | None = None) -> None:
    """Print `table`. `readable` is a narrower form of it, for the `table` format alone."""
    try:
        if format == "table":
            _print_table(table if readable is None else readable)
        else:
            sys.stdout.write(FORMATS[format](table))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more on exit, and would complain there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(_CLOSED_PIPE)


def print_notes() -> None:
    """Send the library's notes to standard error from now on."""
    log.addHandler(_Notes())
    log.setLevel(logging.INFO)
    log.propagate = False


def print_error(error: Exception) -> None:
    _print_note(f"Error: {error}")


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _print_note(record.getMessage())


def _print_note(text: str) -> None:
    lines = printable(text).splitlines()
    if sys.stderr.isatty():
        wrapper = textwrap.TextWrapper(
            _width(), subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
        )
        lines = [wrapper.fill(line) for line in lines]
    # Looked up at each call: a progress bar swaps the stream to keep notes above itself.
    print("\n".join(lines), file=sys.stderr)


def _width() -> int:
    return shutil.get_terminal_size((100, 24)).columns


def _print_table(table: Tabular) -> None:
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(width=_width(), highlight=False)
    console.on_broken_pipe = _raise_broken_pipe  # type: ignore[method-assign]
    names, *rows = cells(table)
    values = [max((cell_len(row[i]) for row in rows), default=0) for i in range(len(names))]
    is_numeric = numeric_columns(table)
    headers, widths = _fit(names, values, console.width)
    # The longest text gives way, by wrapping, if that keeps the table in one piece.
    longest = max(range(len(names)), key=lambda i: 0 if is_numeric[i] else widths[i])
    left = console.width - sum(widths) - _GAP * (len(widths) - 1) + widths[longest]
    if left >= _NARROWEST_TEXT:
        widths[longest] = min(left, max(widths[longest], values[longest]))

    for number, block in enumerate(_blocks(widths, console.width)):
        drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1), pad_edge=False)
        for i in block:
            drawn.add_column(
                Text(headers[i]),
                justify="right" if is_numeric[i] else "left",
                max_width=widths[i],
                overflow="fold",
            )
        for row in rows:
            styles = [_STATUS_STYLES.get(row[i], "") * (names[i] == "status") for i in block]
            drawn.add_row(*map(Text, (row[i] for i in block), styles))
        console.print(*([""] if number else []), drawn)


def _fit(names: list[str], values: list[int], room: int) -> tuple[list[str], list[int]]:
    """Headers and column widths. In a table that is too wide, headers break between words.

    >>> _fit(["dataset", "seen_percent"], values=[3, 4], room=20)
    (['dataset', 'seen\\npercent'], [7, 7])
    """
    values = [min(width, _WIDEST_TEXT) for width in values]
    widths = [max(width, len(name)) for name, width in zip(names, values, strict=True)]
    if sum(widths) + _GAP * (len(widths) - 1) <= room:
        return names, widths
    spaced = [name.replace("_", " ") for name in names]
    widths = [
        max(width, *map(len, text.split(" "))) for text, width in zip(spaced, values, strict=True)
    ]
    return [
        textwrap.fill(text, max(width, 1)) for text, width in zip(spaced, widths, strict=True)
    ], widths


def _raise_broken_pipe() -> None:
    raise BrokenPipeError


def _blocks(widths: list[int], room: int) -> Iterator[list[int]]:
    """Split the columns into tables that fit, each led by the first, so that no value is cut.

    >>> list(_blocks([10, 30, 30, 30], room=80))
    [[0, 1, 2], [0, 3]]
    """
    block = [0]
    for column in range(1, len(widths)):
        if len(block) > 1 and sum(widths[i] + _GAP for i in block) + widths[column] > room:
            yield block
            block = [0]
        block.append(column)
    yield block
