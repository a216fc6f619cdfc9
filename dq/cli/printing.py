"""Results on standard output; notes and errors on standard error."""

import logging
import os
import shutil
import sys
import textwrap

import typer

from dq.cli.options import FormatName
from dq.formats import FORMATS, printable
from dq.progress import log
from dq.table import Tabular

_CLOSED_PIPE = 141


def show(table: Tabular, format: FormatName, *, readable: Tabular | None = None) -> None:
    """Print `table`. `readable` is a narrower form of it, for the `table` format alone."""
    try:
        if format == "table":
            from dq.cli import tables

            typer.echo("\n".join(tables.lines(table if readable is None else readable, _width())))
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
